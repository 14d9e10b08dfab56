//! One file is edited, and every version stays.

use serde_json::json;

use super::{NOTES, statuses, three_releases};
use crate::harness::{Project, credential, skill};

#[test]
fn every_release_is_published_with_its_own_files_and_changes() {
    let project = three_releases();
    project.ok("build --date 2027-03-02");
    assert_eq!(
        statuses(&project, "notes"),
        ["2.0.0 active", "1.0.1 deprecated", "1.0.0 deprecated"]
    );
    assert_eq!(project.read("dist/skills/notes/1.0.0/guide.txt"), "first guide\n");
    assert_eq!(project.read("dist/skills/notes/1.0.1/guide.txt"), "second guide\r\n");
    assert_eq!(
        project.json("dist/skills/notes/versions.json")["versions"][0]["changes"],
        json!([
            {"summary": "input `path` was removed", "breaking": true},
            {"summary": "input `file` was added"},
        ])
    );
    project.ok("build --date 2027-03-31");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.1 retired", "1.0.0 retired"]);
}

#[test]
fn a_dry_run_and_a_run_with_no_change_write_nothing() {
    let project = Project::new();
    let before = project.skill("notes", "version: 1.0.0").files("");
    project.run("release --dry-run").ok().prints("notes 1.0.0 (first release)");
    assert!(project.files("") == before);

    let before = project.ok("release").files("");
    assert_eq!(project.run("release --major").ok().says("Nothing has changed").stdout, "");
    assert!(project.files("") == before);
}

#[test]
fn only_the_version_is_edited_in_the_authors_file() {
    for (declared, bumped) in [
        ("version: 'v1.2'  # ours", "version: 'v1.2.1'  # ours"),
        ("metadata:\n  version: \"1.2.0\"", "metadata:\n  version: \"1.2.1\""),
        ("note: no version", "note: no version"),
    ] {
        let saved = |more| format!("\u{FEFF}{}", skill("notes", more).replace('\n', "\r\n"));
        let project = Project::new();
        project.write(NOTES, saved(declared)).ok("release").edit(NOTES, "body", "text");
        project.run("release").ok().prints("the instructions changed");
        assert_eq!(project.read(NOTES), saved(bumped).replace("body", "text"));
        project.ok("build");
    }
}

#[test]
fn build_refuses_an_unreleased_change_with_the_command_that_releases_it() {
    let project = three_releases();
    project.edit(NOTES, "file: string", "name: string");
    let command = "release skills --only notes --major";
    project.run("build").fails().says(&format!("`skillsite {command}`"));

    project.run("build --drafts").ok().says("notes@3.0.0-draft is a draft");
    assert_eq!(project.json("dist/skills/notes.json")["version"], "2.0.0");
    assert_eq!(statuses(&project, "notes")[..2], ["3.0.0-draft active", "2.0.0 active"]);
    assert_eq!(statuses(project.ok(command).ok("build"), "notes")[0], "3.0.0 active");
}

#[test]
fn only_releases_the_named_skill() {
    let project = Project::new();
    project.skill("a", "").skill("notes", "");
    project.run("release --only notes").ok().prints("notes 1.0.0").never_says("a 1.0.0");
    project.run("release --only note").fails().says("did you mean `notes`?");
}

#[test]
fn a_credential_never_enters_the_ledger() {
    let project = three_releases();
    project.write("skills/notes/run.sh", credential()).skill("other", "");
    let before = project.files("skills");
    project.run("release").fails().says("credential").says("nothing was released");
    assert!(project.files("skills") == before);
}

#[test]
fn a_prerelease_is_in_no_index_and_retires_nothing() {
    let project = Project::new();
    project.skill("notes", "version: 1.0.0").ok("release");
    project.skill("notes", "version: 2.0.0-beta.1").ok("release").edit(NOTES, "body", "text");
    project.ok("release").ok("build --date 2099-01-01");
    assert_eq!(project.json("dist/index.json")["skills"][0]["version"], "1.0.0");
    assert_eq!(
        statuses(&project, "notes"),
        ["2.0.0-beta.2 active", "2.0.0-beta.1 active", "1.0.0 active"]
    );
}

#[test]
fn a_stricter_rule_does_not_reject_an_old_release() {
    let project = Project::new();
    project
        .write(NOTES, "---\nname: notes\ndescription: Use when: asked\n---\nText.\n")
        .ok("release");
    project.skill("notes", "").ok("release");
    project.write("skillsite.toml", "rules.unquoted-value = 'error'").ok("build");
    assert_eq!(statuses(&project, "notes"), ["1.0.1 active", "1.0.0 active"]);
}
