//! `skillsite.lock`, and the bare `install` that restores it.

use serde_json::json;

use super::{Host, INSTALLED, Reply, add_version, forge, site_with_a_dependency};
use crate::harness::Project;

const LOCK: &str = "skillsite.lock";
/// Users have committed locks like this one, so it is never edited or made again.
const FORMAT_1: &str = include_str!("format-1.lock");
const FORMAT_2: &str = include_str!("format-2.lock");

fn assert_restored(project: &Project) {
    assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.1.0"));
    assert_eq!(project.files(".agents/skills/report"), project.files("skills/report-1.0.0"));
}

#[test]
fn a_lock_of_format_1_is_restored_exactly_and_left_as_it_is() {
    let utf16 = "\u{FEFF}".encode_utf16().chain(FORMAT_1.encode_utf16()).flat_map(u16::to_le_bytes);
    let windows = format!("\u{FEFF}{}\r\n", FORMAT_1.replace('\n', "\r\n"));
    for saved in [FORMAT_1.into(), windows.into_bytes(), utf16.collect()] {
        let project = site_with_a_dependency();
        add_version(&project, "chart", "1.2.0", "");
        assert_restored(project.write(LOCK, &saved).ok("build").ok("install"));
        project.run("install").ok().says("2 skills unchanged").says("newer releases of 1 skill");
        project.ok("install --check").ok("outdated").remove(".agents").ok("install --offline");
        assert_restored(&project);
        assert_eq!(std::fs::read(project.path(LOCK)).unwrap(), saved);
    }
}

#[test]
fn a_restore_pins_a_key_even_in_a_lock_of_format_1() {
    let project = site_with_a_dependency();
    super::signing::write_key(&project, "key");
    project.write(LOCK, FORMAT_1).ok("build --sign key").ok("install").remove("dist").ok("build");
    project.run("install").fails().says("it is not signed");
}

#[test]
fn a_lock_of_format_2_is_restored_and_is_what_an_install_writes() {
    let project = site_with_a_dependency();
    assert_restored(project.write(LOCK, FORMAT_2).ok("install"));
    assert_eq!(project.ok("install --update").read(LOCK), FORMAT_2);
    project.remove(LOCK).ok("install dist report@^1").ok("install dist --tag Visual");
    assert_eq!(project.read(LOCK), FORMAT_2);
}

#[test]
fn a_change_moves_a_lock_to_format_2_with_all_that_it_held() {
    let project = site_with_a_dependency();
    let old = project.write(LOCK, FORMAT_1).json(LOCK);
    let new = project.ok("install dist chart --dir other").json(LOCK);
    assert_eq!((&new["format"], &new["sites"]), (&json!(2), &json!({"dist": {}})));
    assert_eq!(new["folders"][INSTALLED], old["folders"][INSTALLED]);
    assert_restored(project.ok("install"));
}

#[test]
fn a_lock_follows_a_site_that_moved_and_keeps_its_versions() {
    let project = site_with_a_dependency();
    project.copy(&project.path("dist"), "old").ok("install old report");
    project
        .edit(LOCK, r#""old": {}"#, r#""old": {"states": {"chart": 7}}"#)
        .remove("old")
        .remove(".agents");
    add_version(&project, "chart", "1.2.0", "");
    let before = project.ok("build").read(LOCK);
    project.run("install").fails().says("no skill site is published at old");

    assert_restored(project.ok("install dist --mirror"));
    assert_eq!(project.read(LOCK), before);
    project.remove(".agents").run("install dist").ok().says("now has dist in place of old");
    assert_restored(&project);
    assert_eq!(project.json(LOCK)["sites"], json!({"dist": {"states": {"chart": 7}}}));
}

#[test]
fn a_lock_does_not_follow_a_site_that_only_has_the_same_names() {
    let project = site_with_a_dependency();
    let before = project.copy(&project.path("dist"), "own").ok("install own report").read(LOCK);
    project.edit("skills/chart-1.1.0/SKILL.md", "The body", "Another body").ok("build");
    for args in ["install dist", "install dist --update"] {
        project.run(args).fails().says("no copy of a locked site: it lacks chart 1.1.0");
    }
    assert_eq!(project.read(LOCK), before);
}

#[test]
fn a_skill_changes_its_site_only_when_it_is_named() {
    let project = site_with_a_dependency();
    project.copy(&project.path("dist"), "own").ok("install own chart");
    project.run("install dist report").fails().says("chart would come both from dist and from own");
    project.skill("other", "").remove("skills/report-1.0.0").ok("build");
    project
        .run("install dist --all")
        .ok()
        .says("left out chart, as the folder has the chart of own");
    assert_eq!(
        project.ok("install --update").json(LOCK)["folders"][INSTALLED]["chart"]["site"],
        "own"
    );
    project.run("install dist chart").ok().says("takes the place of chart from own");
    assert_eq!(project.json(LOCK)["sites"], json!({"dist": {}}));
}

#[test]
fn a_changed_digest_fails_until_it_is_accepted() {
    let project = site_with_a_dependency();
    let before = project.ok("install dist report").files(INSTALLED);
    project.edit("skills/chart-1.1.0/SKILL.md", "The body", "Another body").ok("build");
    for args in ["install", "install --force", "install dist chart"] {
        project.run(args).fails().says("chart 1.1.0 on dist does not have the digest");
    }
    assert_eq!(project.files(INSTALLED), before);
    assert_restored(project.ok("install --update"));
}

#[test]
fn other_files_under_the_same_digest_fail_too() {
    let project = site_with_a_dependency();
    project.ok("install dist report").remove(".agents");
    forge(&project, "report", "1.0.0", "a+b.md", "c.md");
    // The same source never gives other files, so there is nothing to accept.
    for args in ["install", "install --update --force"] {
        let run =
            project.run(args).fails().says("does not have the file hashes that skillsite.lock");
        run.never_says("--update");
    }
}

#[test]
fn a_locked_version_that_has_retired_fails_with_the_way_out() {
    let project = site_with_a_dependency();
    project.ok("install dist report");
    add_version(&project, "chart", "1.1.0", "retired: true");
    project.ok("build").run("install").fails().says("1.1.0 is retired").says("install --update");
    project.run("install --update").ok().says("Updated chart 1.1.0 -> 1.0.0");
}

#[test]
fn a_pulled_lock_replaces_the_older_version_without_force() {
    let project = site_with_a_dependency();
    assert_restored(project.ok("install dist chart@1.0.0").write(LOCK, FORMAT_1).ok("install"));
}

#[test]
fn a_lock_that_cannot_be_used_is_named_and_kept() {
    let project = site_with_a_dependency();
    project.run("install").fails().says("skillsite.lock has no skills, or does not exist");
    project.run("install dist").fails().says("skillsite.lock has no skills from dist");
    for (old, new, message) in [
        (r#""format": 1"#, r#""format": 3"#, "has format 3, which is newer"),
        (
            "  \"folders\"",
            "<<<<<<< HEAD\n  \"folders\"",
            "is not valid: a merge conflict starts at line 3",
        ),
        (r#""chart": {"#, r#""../chart": {"#, "is not valid: `../chart` is not a skill id"),
    ] {
        let lock = project.write(LOCK, FORMAT_1).edit(LOCK, old, new).read(LOCK);
        project.run("install dist chart").fails().says(&format!("skillsite.lock {message}"));
        assert_eq!(project.read(LOCK), lock);
    }
}

#[cfg(unix)]
#[test]
fn a_lock_alone_cannot_install_outside_its_project() {
    let (project, outside) = (site_with_a_dependency(), Project::new());
    let absolute = outside.path("skills");
    let climbing = format!("../{}", outside.path("").file_name().unwrap().display());
    project.link("link", outside.path("").to_str().unwrap());
    for folder in [absolute.to_str().unwrap(), &climbing, "link/skills"] {
        project.write(LOCK, FORMAT_1.replace(INSTALLED, folder));
        project.run("install").fails().says("outside this project");
        assert!(outside.files("").is_empty());
    }
    project.ok("install --dir link/skills");
    assert!(outside.has("skills/report/SKILL.md"));
}

#[cfg(unix)]
#[test]
fn a_lock_cannot_install_where_git_runs_things() {
    let project = site_with_a_dependency();
    project.write(".git/HEAD", "").link("link", ".git");
    for folder in [".git", "link", "vendor/.GIT/modules"] {
        project.write(LOCK, FORMAT_1.replace(INSTALLED, folder));
        project.run("install").fails().says("is inside .git");
    }
    assert_eq!(project.files(".git").len(), 1);
}

#[test]
fn a_denial_says_whether_the_token_was_missing_withheld_or_rejected() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.write("token", "secret").ok(&format!("install {} chart", host.url()));
    host.script("*", [Reply::status(401)]);
    let named = format!("--token-for {}", host.url());
    project.run("install").fails().says("give a token");
    project.run("install --token-file token").fails().says("withheld").says(&named);
    project.run(&format!("install --token-file token {named}")).fails().says("rejected the token");
}
