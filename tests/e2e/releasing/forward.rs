//! A lifecycle only moves forward, and `restore` is the one way back.

use serde_json::json;

use super::{NOTES, statuses, three_releases};
use crate::harness::{Project, credential};

fn reformat(project: &Project) -> &Project {
    project.write(NOTES, project.read(NOTES) + "\n")
}

fn newest(project: &Project) -> serde_json::Value {
    project.ok("build").json("dist/skills/notes/versions.json")["versions"][0].clone()
}

#[test]
fn no_edit_undoes_a_notice_on_the_whole_skill() {
    for (command, status) in [("deprecate", "deprecated"), ("retire", "retired")] {
        let project = Project::new();
        project.skill("notes", "").skill("memo", "").ok("release");
        project.ok(&format!("{command} notes --reason Unsafe"));
        project.edit(NOTES, "body", "text").run("release --major").ok().says("restore notes");
        assert_eq!(newest(&project)["status"], status);
        assert_eq!(newest(&project)["reason"], "Unsafe");

        project.run("restore notes").ok().prints("notes 2.0.0 is active");
        project.edit(NOTES, "text", "prose").run("release").ok().never_says("restore");
        assert_eq!(newest(&project)["status"], "active");
    }
}

#[test]
fn removing_a_notice_from_the_frontmatter_does_not_lift_it() {
    let project = Project::new();
    project.skill("notes", "deprecated: true").ok("release").skill("notes", "").ok("release");
    assert_eq!(newest(&project)["status"], "deprecated");
    assert_eq!(newest(project.ok("restore notes"))["status"], "active");
}

#[test]
fn a_retired_text_comes_back_only_when_it_is_mended_or_restored() {
    for flag in ["", "--purge"] {
        let project = Project::new();
        project.skill("notes", "").write("skills/notes/guide.txt", "one").ok("release");
        project.edit(NOTES, "body", "bad").ok("release").ok(&format!("retire notes@1.0.1 {flag}"));
        reformat(&project).run("release").ok().says("1.0.2 is retired: it still has the text");
        project.write("skills/notes/guide.txt", "two").ok("release").ok("build");
        assert_eq!(project.json("dist/skills/notes.json")["version"], "1.0.0");
        project.edit(NOTES, "bad", "good").ok("release");
        assert_eq!(newest(&project)["status"], "active");
        project.run("restore notes@1.0.3").ok().prints("notes 1.0.3 is active");
    }
}

#[test]
fn retiring_a_major_brings_no_older_one_back() {
    let project = three_releases();
    project.run("retire notes@2 --date 2027-06-01").ok().says("notes has no version left");
    project.ok("build --date 2027-06-01");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 retired", "1.0.1 retired", "1.0.0 retired"]);
}

#[test]
fn a_prerelease_that_is_still_served_is_named_when_the_last_release_ends() {
    let project = Project::new();
    project.skill("notes", "version: 1.0.0").ok("release");
    project.skill("notes", "version: 2.0.0-rc.1\ntags: [new]").ok("release");
    let left = "only prereleases left (the newest is 2.0.0-rc.1)";
    let run = project.run("deprecate notes@1 --sunset 2099-01-01").ok();
    run.says(&format!("notes will have {left} from 2099-01-01"));
    let run = project.run("retire notes@1").ok();
    run.says(&format!("notes has {left}")).never_says("no version left");
    project.ok("build").ok("get dist notes@2.0.0-rc.1");
}

#[test]
fn an_old_major_outlives_a_new_one_that_is_retired_in_time() {
    let project = three_releases();
    project.ok("retire notes@2 --date 2027-03-05").ok("build --date 2028-01-01");
    assert_eq!(statuses(&project, "notes")[1], "1.0.1 deprecated");
    project.run("restore notes@2 --date 2028-01-01").ok().says("now retire on 2028-01-31");
}

#[test]
fn neither_a_later_sunset_nor_a_setting_undoes_the_clock() {
    let project = three_releases();
    project.ok("deprecate notes@1 --sunset 2099-01-01 --date 2027-06-01");
    project.write("skillsite.toml", "retire_after_days = 'never'").ok("build --date 2027-06-01");
    assert_eq!(statuses(&project, "notes")[1], "1.0.1 retired");
    project.ok("restore notes@1.0.1 --date 2027-06-01").ok("build --date 2099-01-01");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.1 active", "1.0.0 retired"]);
}

#[test]
fn restoring_a_skill_leaves_out_what_went_by_number() {
    let project = three_releases();
    project.ok("retire notes@1.0.1 --date 2027-03-02").ok("retire notes --date 2027-03-03");
    project.run("restore notes --date 2027-03-04").ok().says("restore notes@1.0.1");
    project.ok("build --date 2027-03-04");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.1 retired", "1.0.0 deprecated"]);
    project.ok("retire notes@1.0.1 --purge").run("restore notes@1.0.1").fails().says("purged");
}

#[test]
fn a_major_that_loses_its_last_dependant_gets_full_notice() {
    let project = Project::new();
    project.skill("notes", "").skill("report", "depends_on: {notes: ^1}");
    project.ok("release --date 2027-01-01").edit(NOTES, "body", "text");
    project.ok("release --major --date 2027-02-01");
    let run = project.run("retire report --date 2027-06-01").ok();
    run.says("notes 1.0.0 and earlier now retire on 2027-07-01");
    project.ok("restore report --date 2027-08-01").ok("build --date 2027-08-01");
    assert_eq!(statuses(&project, "notes")[1], "1.0.0 retired");
}

#[test]
fn a_purge_hides_no_break() {
    let project = three_releases();
    project.ok("retire notes@2 --purge").edit(NOTES, "body", "text");
    project.run("release --dry-run").ok().prints("2.0.0 -> 2.0.1");
    project.edit(NOTES, "file: string", "name: string");
    project.run("release").fails().says("cannot be shown to be compatible");

    let project = three_releases();
    project.ok("retire notes@1 --purge").holds_nowhere("skills/.releases", "`path`");
    assert_eq!(newest(&project)["changes"][0]["breaking"], true);
}

#[test]
fn a_range_takes_the_prereleases_within_it_and_names_those_at_its_edge() {
    let project = Project::new();
    for version in ["1.0.0", "1.1.0-rc.1", "1.1.0", "1.2.0-rc.1"] {
        project.skill("notes", &format!("version: {version}")).ok("release");
    }
    let run = project.run("retire notes@<1.2.0 --purge").ok();
    run.prints("notes 1.1.0-rc.1 is retired and purged").says("1.2.0-rc.1 is a prerelease");
}

#[test]
fn a_note_is_published_with_its_version_and_never_holds_a_credential() {
    let project = Project::new();
    project.skill("notes", "");
    let secret = credential();
    project.run_args(&["release", "-m", &secret]).fails().says("note").never_says(secret.trim());
    project.run_args(&["release", "-m", &"é".repeat(1001)]).fails().says("1000 characters");
    project.run_args(&["release", "--dry-run", "-m", &"é".repeat(1000)]).ok();
    project.run_args(&["release", "-m", "Keeps the last line."]).ok();
    assert_eq!(newest(&project)["note"], json!("Keeps the last line."));
    project.run_args(&["retire", "notes", "--reason", &secret]).fails().says("reason");
    project.ok("retire notes --purge").ok("build").holds_nowhere("", "Keeps the last line");
}

#[test]
fn a_retired_passage_is_known_whatever_else_is_edited() {
    for (old, new, status) in [
        ("The body", "The text", "retired"),
        ("Tips\n====\nWipe the", "# Tips\n\nWipe\nthe", "retired"),
        ("name: notes", "name: notes\ntags: [x]", "retired"),
        ("Wipe", "Keep", "active"),
    ] {
        let project = Project::new();
        project.skill("notes", "").ok("release");
        project.write(NOTES, project.read(NOTES) + "\nTips\n====\nWipe the disk. Smile.\n");
        project.ok("release").ok("retire notes@1.0.1");
        project.edit(NOTES, old, new).run("release").ok().says("1.0.1").says("the text of");
        assert_eq!(newest(&project)["status"], status, "{new}");
    }
}

#[test]
fn neither_a_rename_nor_a_late_revert_brings_a_retired_text_back() {
    let project = Project::new();
    project.skill("notes", "").ok("release").write("skills/notes/a.txt", "bad").ok("release");
    project.ok("retire notes@1.1.0").remove("skills/notes/a.txt");
    assert_eq!(
        newest(project.write("skills/notes/b.txt", "bad").ok("release"))["status"],
        "retired"
    );
    assert_eq!(
        newest(project.write("skills/notes/b.txt", "good").ok("release"))["status"],
        "active"
    );
    project.skill("notes", "tags: [x]").write("skills/notes/b.txt", "bad").ok("release");
    assert_eq!(newest(&project)["status"], "retired");
}

#[test]
fn a_new_tag_does_not_undo_the_notice_on_a_first_version() {
    let project = Project::new();
    project.skill("notes", "").ok("release").ok("deprecate notes@1.0.0");
    assert_eq!(newest(project.skill("notes", "tags: [x]").ok("release"))["status"], "deprecated");
    project.write(NOTES, project.read(NOTES) + "Ask first.\n").ok("release");
    assert_eq!(newest(&project)["status"], "active");
}

#[test]
fn a_build_refuses_a_ledger_that_has_lost_a_notice_or_a_skill() {
    for command in ["deprecate notes", "retire notes"] {
        let project = Project::new();
        project.skill("notes", "").skill("memo", "").ok("release");
        project.copy(&project.path("skills"), "before").ok(command).ok("build");
        project.remove("skills").copy(&project.path("before"), "skills");
        project.run("build").fails().says("notes 1.0.0").says("without a `restore`");
        project.remove("skills/notes").remove("skills/.releases/skills/notes");
        project.run("build").fails().says("notes 1.0.0, which the source has lost");
    }
}

#[test]
fn a_late_merge_brings_no_version_back() {
    let project = Project::new();
    project.write(".gitignore", "dist\n").git("init -q -b main").ok();
    let commit = || {
        project.git("add -A").ok();
        project.git("commit -qm work").ok();
    };
    project.skill("notes", "").ok("release --date 2027-01-01");
    commit();
    project.git("checkout -qb late").ok();
    project.skill("report", "depends_on: {notes: '>=1 <2'}").ok("release --date 2027-01-05");
    commit();
    project.git("checkout -q main").ok();
    project.edit(NOTES, "body", "text").ok("release --major --date 2027-02-01");
    commit();
    project.ok("build --date 2027-06-01").git("merge -q --no-edit late").ok();
    project.run("build --date 2027-06-02").fails().says("notes 1.0.0").says("--reconcile");

    project.edit("skills/report/SKILL.md", ">=1 <2", "^2");
    project.ok("release --reconcile HEAD~1 --date 2027-06-02").ok("build --date 2027-06-02");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.0 retired"]);
}
