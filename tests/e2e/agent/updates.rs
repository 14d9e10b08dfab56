//! Which skills an update moves, brings and takes away.

use super::{CHART, add_version, locked, site_with_a_dependency};
use crate::harness::Project;

#[test]
fn a_named_skill_moves_in_every_folder_and_no_other_does() {
    for args in ["install --update chart", "install dist chart --update"] {
        let project = site_with_a_dependency();
        project.ok("install dist report --agent claude-code,codex");
        add_version(&project, "chart", "1.2.0", "");
        add_version(&project, "report", "1.1.0", "depends_on: {chart: ^1}");
        project.ok("build").ok(args);
        assert_eq!(locked(&project), ["chart 1.2.0", "report 1.0.0"]);
        assert_eq!(project.files(".claude/skills/chart"), project.files("skills/chart-1.2.0"));
        // It is still only a dependency.
        project.run("install --remove report").ok().says("Removed chart");
        project.run("install --update chart").fails().says("skillsite.lock has no chart");
    }
}

#[test]
fn a_named_skill_takes_along_only_what_its_new_version_needs() {
    let project = site_with_a_dependency();
    project.ok("install dist report chart");
    add_version(&project, "chart", "1.2.0", "");
    add_version(&project, "report", "1.1.0", "depends_on: {chart: ^1}");
    project.ok("build").ok("install --update report");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.1.0"]);
    add_version(&project, "report", "1.2.0", "depends_on: {chart: ^1.2}");
    project.ok("build").ok("install --update report");
    assert_eq!(locked(&project), ["chart 1.2.0", "report 1.2.0"]);
}

#[test]
fn a_retired_skill_holds_back_no_other_and_its_successor_is_offered() {
    let project = Project::new();
    project
        .skill("old", "")
        .skill("keep", "")
        .ok("release")
        .ok("build")
        .ok("install dist old keep");
    project.skill("new", "").edit("skills/keep/SKILL.md", "The body", "More").ok("release");
    project.ok("retire old --successor new").ok("build");

    let way_out = "install dist new --remove old";
    project.run("install --update").ok().says("old 1.0.0 is retired").says(way_out);
    assert_eq!(locked(&project), ["keep 1.0.1", "old 1.0.0"]);
    project.remove(".agents").run("install").fails().says("1 skill could not be restored");
    assert!(project.has(".agents/skills/keep") && !project.has(".agents/skills/old"));
    assert_eq!(locked(project.ok(way_out)), ["keep 1.0.1", "new 1.0.0"]);
}

#[test]
fn a_replacement_goes_where_the_removed_skill_was() {
    let project = site_with_a_dependency();
    project.ok("install dist chart --agent cursor").skill("map", "").ok("build");
    project.ok("install dist map --remove chart");
    assert!(project.has(".cursor/skills/map") && !project.has(".cursor/skills/chart"));
    assert!(!project.has(".agents"));
}

#[test]
fn a_skill_that_the_site_has_dropped_holds_back_no_other() {
    let project = site_with_a_dependency();
    project.ok("install dist report chart").remove("skills/report-1.0.0");
    add_version(&project, "chart", "1.2.0", "");
    project.ok("build").run("install --update").ok().says("install --remove report");
    assert_eq!(locked(&project), ["chart 1.2.0", "report 1.0.0"]);
}

#[test]
fn all_brings_later_skills_but_not_deprecated_or_removed_ones() {
    let project = site_with_a_dependency();
    project.skill("plot", "deprecated: true").ok("build");
    project.run("install dist --all").ok().says("Left out plot");
    project.ok("install --remove report").skill("later", "").ok("build").ok("install");
    assert_eq!(locked(&project), ["chart 1.1.0"]);
    project.run("install --update").ok().says("Installed later");
    assert_eq!(locked(&project), ["chart 1.1.0", "later 0.0.0"]);

    project.skill("later", "deprecated: true").ok("build").ok("install --update");
    assert_eq!(locked(&project), ["chart 1.1.0", "later 0.0.0"]);
    project.skill("later", "retired: true").ok("build");
    project.run("install --update").ok().says("Removed later").says("later 0.0.0 is retired");
}

#[test]
fn a_tag_is_followed_until_that_is_stopped() {
    let project = site_with_a_dependency();
    project.run("install dist --tag nothing").fails().says("no active skill tagged nothing");
    project.ok("install dist --tag visual").skill("map", "tags: [visual]").skill("other", "");
    project.ok("build").ok("install --update").ok("install dist map@*");
    assert_eq!(locked(&project), ["chart 1.1.0", "map 0.0.0"]);
    project.run("install dist --all --unfollow").fails().says("no such selection");
    project.ok("install dist --tag Visual --unfollow").ok("install --update");
    assert!(locked(&project) == ["map 0.0.0"] && !project.has(CHART));
}

#[test]
fn a_new_skill_of_a_followed_site_holds_back_no_other() {
    let project = site_with_a_dependency();
    project.ok("install dist --all");
    add_version(&project, "chart", "2.0.0", "");
    add_version(&project, "report", "1.0.1", "depends_on: {chart: ^1}");
    project.skill("poster", "depends_on: {chart: ^2}").skill("slides", "version: 1.0.0");
    project.ok("build").run("outdated").ok().prints("slides");
    project.run("install --update").ok().says("left out poster").says("needs chart@^2");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.1", "slides 1.0.0"]);
    // Where both are new, nothing says which of the two to prefer.
    project.run("install dist --all --dir other").fails().says("no choice of versions");
}

#[test]
fn following_passes_over_a_skill_whose_dependency_has_retired() {
    let project = Project::new();
    project.skill("chart", "").skill("report", "depends_on: {chart: ^1}").skill("slides", "");
    project.ok("release").ok("retire chart --force").ok("build");
    project.run("install dist report").fails().says("retired");
    project.run("install dist --all").ok().says("left out report");
    assert_eq!(locked(&project), ["slides 1.0.0"]);
}

#[test]
fn a_removed_skill_that_another_needs_is_said_to_stay() {
    let project = site_with_a_dependency();
    project.ok("install dist report chart");
    project.run("install --remove chart").ok().says("chart stays");
    project.run("install --remove report").ok().says("Removed chart").never_says("stays");
}
