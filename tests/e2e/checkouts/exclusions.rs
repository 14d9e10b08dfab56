//! What is never released, in git or outside it.

use super::published;
use crate::harness::{Project, Run, skill};

#[test]
fn backups_and_editors_folders_are_left_out_and_a_first_release_names_the_rest() {
    let project = Project::new();
    project.skill("notes", "");
    for name in [
        "a.md.bak",
        "a.orig",
        "#a.md#",
        "a.save.1",
        ".a.md.swn",
        ".history/a",
        ".idea/a",
        "bakery.md",
    ] {
        project.write(&format!("skills/notes/{name}"), "x");
    }
    project.run("release").ok().prints("notes 1.0.0 (first release)\n  includes bakery.md\n");
    assert_eq!(published(project.ok("build"), "notes"), ["bakery.md"]);
}

#[test]
fn a_release_from_inside_the_source_takes_the_same_files() {
    let project = Project::new();
    project.skill("notes", "").write(".skillignore", "private.md\n");
    project.write("skillsite.toml", "keep = ['notes/test.pem']");
    project.write("skills/notes/private.md", "x").write("skills/notes/test.pem", "x");
    Run::of(project.command(&["release", "."]).current_dir(project.path("skills"))).ok();
    assert_eq!(published(project.ok("build"), "notes"), ["test.pem"]);
}

#[test]
fn installed_skills_are_not_adopted() {
    let site = Project::new();
    site.skill("runbook", "").ok("build");
    let project = Project::new();
    project.ok(&format!("install {} runbook", site.path("dist").display()));
    project.write("skills-lock.json", r#"{"version":1,"skills":{"Their Tool":{},"mine":{}}}"#);
    project.write(".claude/skills/their-tool/SKILL.md", skill("their-tool", ""));
    project.write("mine/SKILL.md", skill("mine", "")).ok("init").ok("build");
    assert_eq!(project.json("dist/index.json")["skills"].as_array().unwrap().len(), 1);
    assert!(project.has("dist/skills/mine.json"));
    project.write("skills-lock.json", "<<<<<<<").run("build").fails().says("skills-lock.json");
}

#[test]
fn an_untouched_template_is_not_released() {
    let project = Project::new();
    project.skill("notes", "").ok("new plain").ok("new formal --structured");
    project.run("release --only plain").fails().says("template's description");
    project.run("release").ok().says("plain is left out").says("formal is left out");
    project.ok("build").holds_nowhere("dist", "TODO");
    project.skill("plain", "").run("release").ok().prints("plain 1.0.0");
}

#[test]
fn an_earlier_site_and_the_token_file_are_no_part_of_the_source() {
    let project = Project::new();
    project.write("SKILL.md", skill("notes", "")).write("tokens", "PRIVATE");
    project.write("skillsite.toml", "source = '.'\n[outputs]\nllms = false\n");
    project.write(".skillignore", ".home\n").ok("build --out old").ok("build");
    assert_eq!(published(&project, "notes"), [""; 0]);
}

#[test]
fn a_file_that_is_named_and_left_out_stays_a_warning_after_init() {
    let project = Project::new();
    project.skill("notes", "").edit(
        "skills/notes/SKILL.md",
        "The body",
        "Run ./target/a.py. See [it](doc/a.md)",
    );
    project.write("skills/notes/doc/a.md", "Use `../my cert.pem`.");
    for name in ["target/a.py", "my cert.pem", "unnamed.pem"] {
        project.write(&format!("skills/notes/{name}"), "x");
    }
    project.run("init").ok().says("warning[needed-file]");
    let check = project.run("check --strict").fails();
    assert_eq!(check.stdout.matches("[needed-file]").count(), 2, "{}", check.stdout);
}

#[test]
fn init_chooses_a_source_that_holds_what_the_skills_link_to() {
    let project = Project::new();
    project.skill("notes", "").write("docs/api.md", "API").link("skills/notes/docs", "../../docs");
    project.run("check").ok().prints("choose a source folder that also holds its target");
    assert_eq!(published(project.ok("init").ok("build"), "notes"), ["docs/api.md"]);
}

#[test]
fn copies_and_personal_notes_are_left_out_and_their_lookalikes_are_not() {
    let project = Project::new();
    project.skill("notes", "").skill("target", "");
    project.write("skills/notes copy/SKILL.md", skill("notes", "license: MIT"));
    let left_out = [
        "SKILL copy 2.md",
        "SKILL - Copy (2).md",
        "SKILL (1).md",
        "SKILL.old.md",
        "SKILL_BACKUP_4711.md",
        "SKILL_REMOTE_4711.md",
        "a (Kim's conflicted copy 2026-01-01).md",
        "a.sync-conflict-20260101-101010-ABCDEFG.md",
        "a.md:Zone.Identifier",
        "CLAUDE.local.md",
        "nohup.out",
    ];
    let kept = ["ad copy.md", "db.sh", "db_backup.sh", "figure (2).png", "figure.png"];
    for name in left_out.iter().chain(&kept) {
        project.write(&format!("skills/notes/{name}"), "x");
    }
    assert_eq!(published(project.ok("build"), "notes"), kept);
    assert!(project.has("dist/skills/target.json"));
}

#[test]
fn the_locks_of_other_installers_count_too() {
    for (lock, source) in [
        (".clawhub/lock.json", "skills"),
        (".agents/.skill-lock.json", ".agents/skills"),
        (".agents/.skill-lock.json", ".claude/skills"),
    ] {
        let project = Project::new();
        project.write(lock, r#"{"version":1,"skills":{"theirs":{}}}"#);
        for id in ["mine", "theirs"] {
            project.write(&format!("{source}/{id}/SKILL.md"), skill(id, ""));
        }
        project.ok(&format!("build {source} --out dist"));
        assert!(project.has("dist/skills/mine.json") && !project.has("dist/skills/theirs.json"));
    }
}

#[test]
fn init_leaves_room_for_a_second_plugin() {
    let project = Project::new();
    project.write("plugins/mail/skills/send/SKILL.md", skill("send", "")).ok("init");
    project.write("plugins/db/skills/query/SKILL.md", skill("query", ""));
    project.run("release").ok().prints("query 1.0.0");
}
