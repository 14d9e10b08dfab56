//! `outdated` and `diff`.

use serde_json::json;

use super::{CACHE, add_version, site_with_a_dependency};
use crate::harness::Project;

#[test]
fn outdated_gives_locked_wanted_latest_and_what_is_ending() {
    let project = site_with_a_dependency();
    project.ok("install dist report").ok("install dist --tag visual --dir b");
    assert_eq!(project.run("outdated").ok().json(), json!({"skills": []}));
    add_version(&project, "chart", "1.2.0", "tags: [visual]");
    add_version(&project, "chart", "2.0.0", "tags: [visual]");
    add_version(&project, "map", "1.0.0", "tags: [visual]");
    let ending = "deprecated: true\nsunset: 2999-01-01\nsuccessor: map\ndepends_on: {chart: ^1}";
    add_version(&project, "report", "1.0.0", ending);
    let before = project.ok("build").read("skillsite.lock");

    let table = project.run("outdated --format table").ok().stdout;
    let expected = [
        "SKILL   LOCKED  WANTED  LATEST  FOLDER          NOTE",
        "chart   1.1.0   1.2.0   2.0.0   .agents/skills  deprecated; use chart@^2.0.0",
        "report  1.0.0   1.0.0   1.0.0   .agents/skills  retires on 2999-01-01; use map; rewritten on the site",
        "chart   1.1.0   2.0.0   2.0.0   b               deprecated; use chart@^2.0.0",
        "map             1.0.0   1.0.0   b               new",
    ];
    assert_eq!(Vec::from_iter(table.lines()), expected);
    let new =
        json!({"id": "map", "folder": "b", "site": "dist", "wanted": "1.0.0", "latest": "1.0.0"});
    assert_eq!(project.run("outdated --dir b").ok().json()["skills"][1], new);
    assert_eq!(project.read("skillsite.lock"), before);
}

/// `tool` 1.0.0 is installed, and the site has 2.0.0.
fn released_twice() -> Project {
    let project = Project::new();
    project.skill("tool", "").write("skills/tool/gone.md", "Gone.\n");
    project.write("skills/tool/same.md", "Same.\n").write("skills/tool/logo.png", b"\0\x01");
    project.ok("release").ok("build").ok("install dist tool@^1");
    project.skill("tool", "permissions: [net]").remove("skills/tool/gone.md");
    project.write("skills/tool/new.md", "New.\n").write("skills/tool/logo.png", b"\0\x02");
    project.ok("release --only tool --major").ok("build");
    project
}

#[test]
fn a_diff_has_the_contract_first_and_then_every_file() {
    let project = released_twice();
    let diff = project.run("diff tool").ok().never_says("same.md").stdout;
    let in_order = [
        "tool 1.0.0 -> 2.0.0\n  2.0.0 breaking: ",
        "The contract:\n@@ -0,0 +1,3 @@\n+permissions: [\n+  \"net\"\n+]\n",
        "--- a/SKILL.md\n+++ b/SKILL.md\n",
        "--- a/gone.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-Gone.\n",
        "--- a/logo.png\n+++ b/logo.png\nIt is not text.\n",
        "--- /dev/null\n+++ b/new.md\n@@ -0,0 +1 @@\n+New.\n",
    ];
    assert!(in_order.map(|part| diff.find(part).expect(&diff)).is_sorted(), "{diff}");
    project.run("diff tool 2 1").ok().prints("+Gone.");
    project.run("diff tool 1 1").ok().says("have the same files");
    project.remove("skillsite.lock").run("diff tool").fails().says("skillsite.lock has no tool");
    assert_eq!(project.run("diff tool 1.0.0 2.0.0 --site dist").ok().stdout, diff);
}

#[test]
fn a_skill_that_is_not_installed_is_shown_whole() {
    let project = released_twice();
    project.remove("skillsite.lock").remove(".agents").run("diff tool").fails().says("--site");
    let run = project.run("diff tool --site dist").ok().prints("tool (not installed) -> 2.0.0");
    let whole = run.prints("+permissions: [").prints("--- /dev/null\n+++ b/same.md").stdout;
    assert_eq!(project.ok("site add team dist").run("diff tool").ok().stdout, whole);
    assert!(!project.has(".agents") && !project.has("skillsite.lock"));
}

#[test]
fn a_retired_version_is_compared_from_what_is_installed() {
    let project = released_twice();
    project.ok("retire tool@1.0.0").ok("build").remove(CACHE);
    project.run("diff tool").ok().prints("breaking").prints("-Gone.");
}

#[test]
fn a_diff_spells_out_what_would_steer_a_terminal() {
    let project = site_with_a_dependency();
    project.ok("install dist chart");
    let text = "a\u{1B}[2Jb\rc\u{202E}\n";
    let hash = skillsite_model::Sha256::of(text.as_bytes());
    project.write("skills/chart-1.1.0/notes.md", "x".repeat(text.len())).ok("build");
    let old = skillsite_model::Sha256::of("x".repeat(text.len()).as_bytes());
    project.write("dist/skills/chart/1.1.0/notes.md", text);
    super::forge(&project, "chart", "1.1.0", &old.to_string(), &hash.to_string());
    project.run("diff chart").ok().prints("+a\\u{1b}[2Jb\\rc\\u{202e}\n");
}

#[test]
fn a_diff_has_the_notes_of_the_releases_that_it_spans() {
    let project = Project::new();
    for (version, note) in [("1.0.0", "First"), ("1.1.0", "Second"), ("1.2.0", "Third")] {
        project.skill("tool", &format!("version: {version}")).write("skills/tool/news.md", version);
        project.ok(&format!("release -m {note}"));
    }
    project.ok("build").ok("install dist tool@1.0.0");
    let whole = project.run("diff tool").ok().never_says("First");
    whole.prints("  1.1.0 note: Second\n  1.2.0 note: Third\n");
    project.run("diff tool 1.0.0 1.1.0").ok().never_says("Third");
    project.run("diff tool@1.1.0").exits(2).says("diff ID FROM TO");
}
