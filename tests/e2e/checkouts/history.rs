//! `init --history`.

use super::{clone, repository, set_mode};
use crate::harness::{Project, Run, credential, fixtures::today, skill};

pub(super) fn commit_on(project: &Project, day: &str) {
    project.git("add --all").ok();
    let mut git = project.program("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", day]);
    Run::of(git.env("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z"))).ok();
}

/// Adds a line to the skill `notes`, and commits.
fn edit_on(project: &Project, day: &str, line: &str) {
    let path = "skills/notes/SKILL.md";
    commit_on(project.write(path, format!("{}{line}\n", project.read(path))), day);
}

/// `VERSION DAY` for each version in the built site, oldest first.
#[track_caller]
pub(super) fn releases(project: &Project, id: &str) -> Vec<String> {
    let list = project.ok("build").json(&format!("dist/skills/{id}/versions.json"));
    let entries = list["versions"].as_array().unwrap().iter().rev();
    entries.map(|it| format!("{} {}", it["version"], it["released"]).replace('"', "")).collect()
}

#[test]
fn each_commit_that_changed_a_skill_is_a_release_and_dates_never_go_back() {
    let project = repository();
    commit_on(project.skill("other", "").write("skills/notes/a.txt", "one"), "2020-01-01");
    commit_on(project.write("README.md", "No skill."), "2020-02-01");
    project.git("switch --create side").ok();
    edit_on(&project, "2020-03-01", "Half done.");
    commit_on(project.write("skills/notes/a.txt", "two"), "2020-03-02");
    project.git("switch main").ok();
    project.git("merge --no-ff --no-commit side").ok();
    commit_on(&project, "2020-04-01");
    edit_on(&project, "2019-01-01", "A slow clock.");
    project.write("skills/notes/b.txt", "not committed");

    project.run("init --history --dry-run").ok().prints("notes 1.0.2: the instructions changed");
    assert!(!project.has("skillsite.toml") && !project.has("skills/.releases"));
    project.run("init --history").ok().prints("other 1.0.0").says("Released 5 versions");
    let last = format!("1.1.0 {}", today());
    let expected = ["1.0.0 2020-01-01", "1.0.1 2020-04-01", "1.0.2 2020-04-01", &last];
    assert_eq!(releases(&project, "notes"), expected);
    assert_eq!(releases(&project, "other"), ["1.0.0 2020-01-01"]);
    assert_eq!(project.read("dist/skills/notes/1.0.0/a.txt"), "one");
    assert_eq!(project.read("dist/skills/notes/1.0.1/a.txt"), "two");
}

#[test]
fn where_there_are_tags_only_they_count() {
    let project = repository();
    commit_on(&project, "2020-01-01");
    edit_on(&project, "2020-02-01", "One.");
    project.git("tag v1").ok();
    edit_on(&project, "2020-03-01", &credential());
    project.edit("skills/notes/SKILL.md", &credential(), "Two.");
    commit_on(&project, "2020-04-01");
    project.git("tag --annotate --message two v2").ok();
    project.run("init --history").ok().prints("2020-04-01  v2").never_says("skipped");
    assert_eq!(releases(&project, "notes"), ["1.0.0 2020-02-01", "1.0.1 2020-04-01"]);
}

#[test]
fn a_revision_with_a_credential_or_an_error_is_named_and_never_stored() {
    let project = repository();
    project.write("skillsite.toml", "[allow]\ncredential = ['notes/']");
    commit_on(&project, "2020-01-01");
    project.write("skills/notes/key.txt", credential()).skill("other", "");
    commit_on(&project, "2020-02-01");
    let commit = project.git("rev-parse --short=10 HEAD").ok().stdout;
    project.remove("skills/notes/key.txt").write("skills/notes/SKILL.md", "---\nname: [broken\n");
    commit_on(&project, "2020-03-01");
    commit_on(project.skill("notes", "depends_on: {absent: ^1}"), "2020-04-01");
    commit_on(project.skill("notes", "depends_on: {other: ^1}"), "2020-05-01");

    let run = project.run("init --history").ok().never_says(&credential());
    let run = run.says(&format!("skipped {} of 2020-02-01: skills/notes/key.txt", commit.trim()));
    run.says("of 2020-03-01: skills/notes/SKILL.md").says("no valid skill `absent`");
    assert_eq!(releases(&project, "notes"), ["1.0.0 2020-01-01", "1.1.0 2020-05-01"]);
    assert_eq!(releases(&project, "other"), ["1.0.0 2020-02-01"]);
    for text in [&credential(), "broken", "absent"] {
        project.holds_nowhere("skills/.releases", text);
    }
}

#[test]
fn nothing_comes_back_that_is_gone_or_kept_out_today() {
    let project = repository();
    for name in ["gone", "hidden", "reborn"] {
        project.write(&format!("skills/{name}/SKILL.md"), skill(name, "") + "PRIVATE\n");
    }
    project.write("skills/late/SKILL.md", skill("late", "draft: true") + "PRIVATE\n");
    project.write("skills/old/SKILL.md", skill("moved", ""));
    for path in ["notes/a.log", "notes/inner/b.txt", "notes/.env", "old/c.txt", "notes/then.txt"] {
        project.write(&format!("skills/{path}"), "PRIVATE");
    }
    commit_on(project.write(".skillignore", "then.txt\n"), "2020-01-01");
    for path in ["gone", "reborn", "old", "notes/a.log", "notes/inner", "notes/then.txt"] {
        project.remove(&format!("skills/{path}"));
    }
    commit_on(project.skill("moved", "").skill("late", "").remove(".skillignore"), "2020-02-01");
    commit_on(project.skill("reborn", ""), "2020-03-01");
    project.skill("hidden", "draft: true").write(".gitignore", "/.home\n*.log\n");
    project.write("skills/.skillignore", "inner/\n/moved/c.txt\n");

    project.run("init --history").ok().says("skipped what reborn was");
    project.holds_nowhere("skills/.releases", "PRIVATE");
    for (id, day) in [("notes", "01"), ("moved", "01"), ("late", "02"), ("reborn", "03")] {
        assert_eq!(releases(&project, id), [format!("1.0.0 2020-{day}-01")], "{id}");
    }
    assert!(!project.has("dist/skills/gone") && !project.has("dist/skills/hidden"));
}

#[test]
fn nothing_retires_on_arrival() {
    for (settings, days) in [("", 30), ("retire_after_days = 0", 1)] {
        let project = repository();
        project.write("skillsite.toml", settings).write("skills/notes/run", "#!/bin/sh\n");
        set_mode(&project, "skills/notes/run", 0o755);
        commit_on(&project, "2015-01-01");
        commit_on(project.skill("notes", "retired: true"), "2015-06-01");
        commit_on(project.skill("notes", "").remove("skills/notes/run"), "2016-01-01");

        let sunset = today().plus_days(days).to_string();
        project.run("init --history").ok().says(&format!("none retires before {sunset}"));
        assert_eq!(releases(&project, "notes").last().unwrap(), "2.0.0 2016-01-01");
        let list = project.json("dist/skills/notes/versions.json");
        assert_eq!(list["versions"][0]["status"], "active");
        for old in [&list["versions"][1], &list["versions"][2]] {
            assert_eq!(old["status"], "deprecated");
            assert_eq!(old["sunset"], sunset);
        }
    }
}

#[test]
fn a_declared_version_holds_where_it_is_high_enough() {
    let project = repository();
    commit_on(project.skill("notes", "version: 1.2.0"), "2020-01-01");
    edit_on(&project, "2020-02-01", "One.");
    edit_on(&project, "2020-03-01", "Two.");
    commit_on(project.edit("skills/notes/SKILL.md", "1.2.0", "1.5.0"), "2020-04-01");
    edit_on(&project, "2020-05-01", "Three.");

    project.run("init --history").ok().says("skills/notes/SKILL.md becomes 1.5.1");
    let numbers: Vec<String> =
        releases(&project, "notes").iter().map(|it| it[..5].into()).collect();
    assert_eq!(numbers, ["1.2.0", "1.2.1", "1.2.2", "1.5.0", "1.5.1"]);
    assert_eq!(project.run("release").ok().stdout, "");
}

#[test]
fn a_linked_file_counts_and_a_skill_has_todays_id_from_the_start() {
    let project = repository();
    project.remove("skills").write("plugins/common.txt", "one");
    project.write("skillsite.toml", "source = 'plugins'");
    project.write("plugins/mail/skills/setup/SKILL.md", skill("setup", ""));
    project.link("plugins/mail/skills/setup/common.txt", "../../../common.txt");
    commit_on(&project, "2020-01-01");
    commit_on(project.write("plugins/common.txt", "two"), "2020-02-01");
    commit_on(
        project.write("plugins/chat/skills/setup/SKILL.md", skill("setup", "")),
        "2020-03-01",
    );

    project.ok("init --history");
    assert_eq!(releases(&project, "mail-setup"), ["1.0.0 2020-01-01", "1.0.1 2020-02-01"]);
    assert_eq!(releases(&project, "chat-setup"), ["1.0.0 2020-03-01"]);
    assert_eq!(project.read("dist/skills/mail-setup/1.0.0/common.txt"), "one");
}

#[test]
fn what_has_no_whole_history_or_has_a_ledger_is_refused_and_left_as_it_is() {
    let project = repository();
    project.run("init --history").fails().says("no commit");
    commit_on(&project, "2020-01-01");
    edit_on(&project, "2020-02-01", "One.");
    let shallow = clone(&project, "--no-local --depth 1");
    shallow.run("init --history").fails().says("shallow clone").says("--unshallow");
    assert!(!shallow.has("skillsite.toml"));
    project.skill("notes", "depends_on: {absent: ^1}").run("init --history").fails().says("absent");
    assert!(!project.has("skillsite.toml"));

    let ledger = project.skill("notes", "").ok("init").files("skills");
    project.run("init --history").fails().says("has a ledger already");
    assert_eq!(project.files("skills"), ledger);
    Project::new().run("init --history").fails().says("no skills here");
    Project::new().skill("notes", "").run("init --history").fails().says("not in a git repository");
}

#[test]
fn a_file_that_was_deleted_since_is_named_once() {
    let project = repository();
    project.write("skills/notes/kept.txt", "kept").write("skills/notes/customers.csv", "a,b");
    commit_on(&project, "2020-01-01");
    edit_on(&project, "2020-02-01", "More.");
    commit_on(project.remove("skills/notes/customers.csv"), "2020-03-01");
    let shown = project.run("init --history --dry-run").ok().never_says("kept.txt").stdout;
    assert_eq!(shown.matches("  publishes customers.csv, since deleted\n").count(), 1, "{shown}");
}
