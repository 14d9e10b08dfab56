//! The preview against what `release` and `build` then make of the same source.

use super::{SOURCE, comes_to_show, dev, errors, notes, state};
use crate::harness::{Project, Server, eventually, skill};

/// Releases and builds, and holds what the preview served before that against dist.
#[track_caller]
fn assert_foretells(project: &Project, version: &str) {
    let paths = [
        "index.json".to_owned(),
        "words.json".to_owned(),
        "llms-full.txt".to_owned(),
        "skills/notes/versions.json".to_owned(),
        format!("skills/notes/{version}.json"),
        format!("skills/notes/{version}/SKILL.md"),
    ];
    let mut command = project.command(&["dev", "--listen", "127.0.0.1:0", "--date", "2030-01-01"]);
    let server = Server::start(project, &mut command);
    let served =
        paths.each_ref().map(|path| server.get(&format!("/{path}")).is(200).text().to_owned());
    project.ok("release --date 2030-01-01").ok("build --date 2030-01-01");
    for (path, served) in paths.iter().zip(served) {
        assert_eq!(served, project.read(&format!("dist/{path}")), "{path}");
    }
    project.holds_nowhere("dist", "_preview");
    project.holds_nowhere("dist", "preview-marks");
}

#[test]
fn it_serves_the_bytes_that_a_release_then_publishes() {
    let project = Project::new();
    // A preview has no zips, which the list of versions would name.
    project.write("skillsite.toml", "[outputs]\ndiscovery = false\nmarketplace = false");
    project.skill("base", "").skill("notes", "version: 1.0.0\ndepends_on: {base: ^1}");
    assert_foretells(&project, "1.0.0");
    assert_foretells(project.edit(SOURCE, "The body", "A new body"), "1.0.1");
    assert_foretells(project.edit(SOURCE, "1.0.1", "2.0.0-rc.1"), "2.0.0-rc.1");
}

#[test]
fn it_has_errors_exactly_when_a_release_is_refused() {
    let cases = [
        ("", "^1", true),
        ("", "^0", false),
        ("draft: true", "'*'", false),
        ("version: 1.0.0-rc.1", "^1", false),
        ("version: 1.0.0-rc.1", "^1.0.0-rc.1", true),
    ];
    for has_ledger in [false, true] {
        for (keys, range, is_accepted) in cases {
            let project = notes();
            if has_ledger {
                project.ok("release");
            }
            project.skill("base", keys).skill("user", &format!("depends_on: {{base: {range}}}"));
            assert_eq!(errors(&dev(&project)).is_empty(), is_accepted, "{keys} {range}");
            project.run("release --dry-run").exits(i32::from(!is_accepted));
        }
    }
}

#[test]
fn a_draft_beside_its_skill_is_no_duplicate_and_deprecates_nothing() {
    let project = notes();
    project.write("skills/next/SKILL.md", skill("notes", "draft: true\nversion: 2.0.0"));
    let server = dev(&project);
    assert_eq!(errors(&server), "");
    let list = server.get("/skills/notes/versions.json").json();
    assert_eq!(list["versions"][0]["version"], "2.0.0");
    assert_eq!(list["versions"][1]["status"], "active");
}

#[test]
fn a_broken_draft_holds_the_preview_back_only_to_keep_its_page() {
    let project = notes();
    project.skill("sketch", "draft: true").skill("junk", "draft: true\nname: again");
    let server = dev(&project);
    project.edit(SOURCE, "The body", "A new body");
    comes_to_show(&server, "/browse/notes/", "A new body");
    assert!(errors(&server).contains("junk/SKILL.md"));

    // Replaced whole, as an empty file would be neither a draft nor sound.
    project.write("new", skill("sketch", "draft: true\nname: again"));
    std::fs::rename(project.path("new"), project.path("skills/sketch/SKILL.md")).unwrap();
    eventually("the error is shown", || errors(&server).contains("sketch/SKILL.md"));
    assert!(state(&server)["headline"].as_str().unwrap().contains("last good page"));
    server.get("/browse/sketch/").is(200);
}

#[test]
fn a_breaking_change_names_the_flag_and_whom_it_leaves_behind() {
    let project = Project::new();
    project.skill("notes", "inputs: [{name: a, type: string}]");
    project.skill("user", "depends_on: {notes: ^1}").ok("release");
    let server = dev(project.edit(SOURCE, "type: string", "type: integer"));
    assert!(server.get("/browse/notes/").text().contains("release --only notes --major"));
    assert!(server.get("/_preview/state/notes").text().contains("leaves behind user 1.0.0"));
    assert!(!server.get("/_preview/state/user").text().contains("leaves behind"));
}

#[test]
fn pages_that_are_made_on_request_answer_as_built_ones_do() {
    let project = notes();
    let server = dev(&project);
    server.get("/browse/notes").is(302);
    server.get("/browse/notes/nothing.html").is(404);
    server.get("/browse/notes/deep/").is(404);
    let page = server.get("/browse/notes/index.html").is(200);
    assert!(page.header("content-security-policy").is_some());
}

#[test]
fn a_second_prerelease_is_not_said_to_follow_the_stable_version() {
    let project = Project::new();
    project.skill("notes", "version: 2.0.0").ok("release");
    project.skill("notes", "version: 2.1.0-beta.1").ok("release");
    let server = dev(project.edit(SOURCE, "The body", "A new body"));
    let page = server.get("/browse/notes/").is(200);
    let mark = "would make it 2.1.0-beta.2, with its changes counted from 2.0.0.";
    assert!(page.text().contains(mark), "{}", page.text());
}
