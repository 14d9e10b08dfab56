//! A rebuild writes only what changed, and still gives what a first build gives.

use crate::harness::Project;
use crate::harness::fixtures::six_skills;

#[track_caller]
fn assert_rebuilds_as_new(project: &Project, flags: &str) {
    project.ok(&format!("build {flags}")).ok(&format!("build {flags} --check"));
}

#[test]
fn each_kind_of_change_reaches_dist() {
    let project = six_skills();
    project.edit("skills/s1/SKILL.md", "The body", "[See](../later/SKILL.md)").ok("build");
    for (path, old, new) in [
        ("skills/s2/SKILL.md", "body", "text"),
        ("skills/s3/guide.txt", "\n", "\r\n"),
        ("skills/s4/SKILL.md", "tags: [a]", "deprecated: true\nsunset: 2999-01-01"),
    ] {
        assert_rebuilds_as_new(project.edit(path, old, new), "");
    }
    assert_rebuilds_as_new(project.skill("later", ""), "");
    assert_rebuilds_as_new(&project, "--base-url https://skills.example");
    assert_rebuilds_as_new(
        project.edit("skills/s2/SKILL.md", "text", "body"),
        "--base-url https://skills.example",
    );
    assert_rebuilds_as_new(project.ok("release"), "");
    assert_rebuilds_as_new(project.ok("deprecate s5 --reason Old"), "");
    assert_rebuilds_as_new(&project, "--date 2999-01-01");
}

#[test]
fn a_file_of_an_unchanged_skill_is_mended() {
    let project = six_skills();
    project
        .ok("build")
        .edit("dist/browse/s1/index.html", "body", "ydob")
        .remove("dist/skills/s2/v0.json");
    assert_rebuilds_as_new(&project, "");
}

#[test]
fn a_build_with_nothing_to_do_leaves_the_folder_untouched() {
    let project = six_skills();
    let modified = || project.ok("build").path("dist").metadata().unwrap().modified().unwrap();
    assert_eq!(modified(), modified());
}

#[test]
fn a_listing_that_was_edited_to_the_same_size_is_named_and_mended() {
    let project = six_skills();
    project.ok("build");
    for path in ["dist/words.json", "dist/llms-full.txt", "dist/packages.json"] {
        project.edit(path, "s1", "S1").run("build --check").fails().says(path).says("in 1 file");
        project.run("build").ok().says("; 1 of ");
    }
    assert_rebuilds_as_new(&project, "");
}

#[test]
fn a_dist_from_elsewhere_is_not_taken_for_the_last_build() {
    let (project, other) = (six_skills(), six_skills());
    other.edit("skills/s1/SKILL.md", "body", "text").ok("build");
    assert_rebuilds_as_new(
        project.ok("build").remove("dist").copy(&other.path("dist"), "dist"),
        "",
    );
}

#[test]
fn a_build_writes_nothing_outside_the_project() {
    let project = six_skills();
    assert!(!project.ok("build").has(".home") || project.files(".home").is_empty());
}
