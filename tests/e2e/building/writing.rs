//! What a build does to the folder that it writes to.

use std::{
    fs::File,
    time::{Duration, SystemTime},
};

use crate::harness::Project;

fn built() -> Project {
    let project = Project::new();
    project.skill("kept", "").skill("edited", "").skill("removed", "").ok("build");
    project
}

#[test]
fn a_rebuild_touches_only_what_changed() {
    let project = built();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let before = project.files("dist");
    let open =
        |path: &str| File::options().write(true).open(project.path("dist").join(path)).unwrap();
    before.keys().for_each(|path| open(path).set_modified(long_ago).unwrap());

    project.edit("skills/edited/SKILL.md", "body", "text").remove("skills/removed").ok("build");
    let after = project.files("dist");
    for (path, bytes) in &after {
        let is_untouched = open(path).metadata().unwrap().modified().unwrap() == long_ago;
        assert_eq!(is_untouched, before.get(path) == Some(bytes), "{path}");
    }
    assert!(after == project.ok("build --out fresh").files("fresh"));
    assert!(!project.has("dist/skills/removed"));
}

#[test]
fn the_users_files_stay_and_ours_are_mended() {
    let project = built();
    let ours = project.read("dist/skills/kept.json");
    project.write("dist/CNAME", "skills.example").write("dist/skills/removed/mine.txt", "mine");
    project.write("dist/skills/kept.json", "x".repeat(ours.len())).remove("dist/llms.txt");
    project.remove("skills/removed").ok("build");
    assert_eq!(project.read("dist/skills/kept.json"), ours);
    assert_eq!(project.read("dist/skills/removed/mine.txt"), "mine");
    assert!(project.has("dist/CNAME") && project.has("dist/llms.txt"));
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let project = built();
    for path in ["notes", "notes/a.md", "notes"] {
        project.remove("skills/kept").skill("kept", "").write(&format!("skills/kept/{path}"), "x");
        assert!(project.ok("build").has(&format!("dist/skills/kept/0.0.0/{path}")));
    }
}

#[test]
fn a_bad_file_leaves_dist_as_it_was() {
    let project = built();
    let before = project.files("dist");
    project.edit("skills/edited/SKILL.md", "body", "text").write("skills/bad/SKILL.md", "---\n");
    project.run("build").fails().says("skills/bad/SKILL.md:1:1").says("dist is as it was");
    assert!(project.files("dist") == before);
}

#[test]
fn check_writes_nothing_and_names_what_is_stale() {
    let project = built();
    let before = project.ok("build --check").files("dist");
    project.edit("skills/edited/SKILL.md", "body", "text");
    project.run("build --check").fails().says("out of date").says("edited").never_says("kept");
    project.run("build --check --out absent").fails();
    assert!(project.files("dist") == before && !project.has("absent"));
}

#[test]
fn a_folder_that_is_not_a_dist_is_refused() {
    let project = built();
    project.write("photos/cat.jpg", "x").write("app/manifest.json", r#"{"name":"app"}"#);
    project.write("later/manifest.json", r#"{"format":2}"#);
    let before = project.files("");
    for (out, cause) in [
        ("photos", "is not a dist"),
        ("app", "is not the manifest of a dist"),
        ("later", "upgrade skillsite"),
        (".", "would overwrite the sources"),
        ("skills", "would overwrite the sources"),
        ("skills/kept", "is not a dist"),
        ("photos/cat.jpg", "photos/cat.jpg"),
    ] {
        project.run(&format!("build --out {out}")).fails().says(cause);
    }
    assert!(project.files("") == before);
    project.write("pages/CNAME", "skills.example").write("pages/.git", "x").ok("build --out pages");
}
