//! The list of skills.

use super::{between, site_of, site_with_a_structured_skill, text_of};

fn ids(html: &str) -> Vec<&str> {
    html.lines()
        .filter_map(|line| line.strip_prefix("<li data-skill=\"")?.split('"').next())
        .collect()
}

#[test]
fn the_list_has_what_the_index_has_and_counts_tags_whatever_their_case() {
    let project = site_with_a_structured_skill();
    let html = project.read("dist/browse/index.html");
    assert_eq!(ids(&html), ["audit", "file-read", "old-reader", "read"]);
    assert!(between(&html, "data-skill=\"old-reader\"", "</li>").contains(">deprecated<"));
    assert_eq!(text_of(between(&html, "aria-label=\"Tags\"", "</nav>")), "Tags C++ 2 文件 1");
    let entrance = project.read("dist/index.html");
    assert!(between(&entrance, "\nAGENT-BRIEF\n", "\nAGENT-BRIEF-END\n").contains("./llms.txt"));
}

#[test]
fn next_leads_through_every_skill_once() {
    let project = site_of(201);
    let (mut seen, mut next) = (Vec::new(), Some("index.html".to_owned()));
    while let Some(name) = next {
        let html = project.read(&format!("dist/browse/{name}"));
        seen.push(ids(&html).join(" "));
        let link = r#"rel="next" href=""#;
        next = html.contains(link).then(|| between(&html, link, "\"").to_owned());
    }
    let all: Vec<_> = (0..201).map(|number| format!("skill-{number:04}")).collect();
    assert_eq!(seen, all.chunks(100).map(|page| page.join(" ")).collect::<Vec<_>>());
}

#[test]
fn the_catalogue_can_be_turned_off() {
    let project = site_of(1);
    project.write("skillsite.toml", "[outputs]\nbrowse = false\n").ok("build");
    assert!(!project.has("dist/browse") && !project.has("dist/index.html"));
}

#[test]
fn skills_without_a_row_are_named_for_the_search_box() {
    let project = site_with_a_structured_skill();
    project.skill("beta", "version: 1.0.0-beta.1").ok("release --date 2030-02-02");
    project.ok("build --date 2030-02-02");
    let unlisted = project.json("dist/browse/unlisted.json");
    assert_eq!(unlisted, serde_json::json!({"beta": "prerelease", "gone": "retired"}));
}

#[test]
fn a_skill_is_called_retired_only_once_its_prerelease_is_too() {
    let project = site_of(1);
    project.skill("notes", "version: 1.0.0").ok("release --date 2020-01-01");
    project.skill("notes", "version: 2.0.0-beta.1").ok("release --date 2020-01-01");
    project.ok("retire notes@1.0.0 --date 2020-01-02");
    project.ok("deprecate notes@2.0.0-beta.1 --sunset 2020-06-01 --date 2020-01-02");
    project.ok("build --date 2020-01-02");
    assert_eq!(project.json("dist/browse/unlisted.json")["notes"], "prerelease");
    // The server goes by the clock, by which the sunset has passed.
    assert_eq!(project.serve("").get("/browse/unlisted.json").json()["notes"], "retired");
}
