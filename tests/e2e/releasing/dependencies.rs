//! Skills that need other skills.

use super::{NOTES, statuses};
use crate::harness::Project;

fn report_needs_notes() -> Project {
    let project = Project::new();
    project.skill("notes", "").skill("report", "steps:\n  - skill: notes@^1");
    project.ok("release --date 2027-01-01");
    project
}

#[test]
fn an_unmet_need_is_an_error_at_its_line() {
    for (needs, place, cause) in [
        ("depends_on:\n  note: ^1", "report/SKILL.md:5:3", "did you mean `notes`?"),
        ("depends_on:\n  notes: ^2", "report/SKILL.md:5:3", "ask for one of 1.0.0"),
        ("steps:\n  - Read\n  - skill: memo@1", "report/SKILL.md:6:12", "no valid skill `memo`"),
        ("depends_on:\n  report: '*'", "report/SKILL.md:5:3", "report -> report"),
    ] {
        let project = Project::new();
        project.skill("notes", "version: 1.0.0").skill("report", needs);
        for command in ["build", "release"] {
            project.run(command).fails().says(place).says(cause);
        }
    }
}

#[test]
fn a_cycle_is_spelled_out() {
    let project = report_needs_notes();
    project.skill("notes", "depends_on: {report: ^1}");
    project.run("release").fails().says("notes/SKILL.md:4:14").says("notes -> report -> notes");
}

#[test]
fn an_old_major_stays_while_an_active_version_needs_it() {
    let project = report_needs_notes();
    project.edit(NOTES, "body", "text");
    (project.run("release --major --date 2027-02-01").ok())
        .says("notes 2.0.0 leaves behind report 1.0.0 (needs notes@^1)");
    project.run("build --date 2028-01-01").ok().says("deprecated-dependency");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.0 deprecated"]);

    project.edit("skills/report/SKILL.md", "^1", "^2").ok("release").ok("retire report@1.0.0");
    project.ok("build --date 2028-01-01");
    assert_eq!(statuses(&project, "notes"), ["2.0.0 active", "1.0.0 retired"]);
}

#[test]
fn retire_breaks_a_dependant_only_by_force() {
    let project = report_needs_notes();
    project.run("retire notes").fails().says("report 1.0.0 (needs notes@^1)").says("--force");
    project.run("retire notes --force").ok().says("loses what it needs");
    assert_eq!(statuses(project.ok("build"), "notes"), ["1.0.0 retired"]);
}
