//! What `install` writes, and what it leaves alone.

use std::thread;

use super::{CHART, Host, Reply, add_version, locked, site_with_a_dependency};
use crate::harness::{Project, repository, skill};

#[test]
fn a_skill_and_its_dependencies_come_whole_from_every_kind_of_site() {
    let project = site_with_a_dependency();
    let server = project.serve("");
    for site in ["dist".to_owned(), Host::start(&project).url(), server.url()] {
        project.run(&format!("install {site} report")).ok().says("Installed chart 1.1.0");
        assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
        assert_eq!(project.files(".agents/skills/report"), project.files("skills/report-1.0.0"));
        assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.1.0"));
        project.remove(".agents").remove("skillsite.lock");
    }
}

#[cfg(unix)]
#[test]
fn a_script_is_executable_and_is_never_run() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let project = site_with_a_dependency();
    let script = "skills/chart-1.1.0/install.sh";
    project.write(script, format!("#!/bin/sh\ntouch {}\n", project.path("ran").display()));
    fs::set_permissions(project.path(script), fs::Permissions::from_mode(0o755)).unwrap();
    project.ok("build").ok(&format!("install {} chart", Host::start(&project).url()));
    let is_executable =
        |path| project.path(path).metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert!(is_executable(".agents/skills/chart/install.sh") && !is_executable(CHART));
    assert!(!project.has("ran"));
}

#[test]
fn agents_and_folders_can_be_named() {
    let project = site_with_a_dependency();
    project.ok("install dist --all --agent claude-code,cursor --dir ./my/skills/");
    for folder in [".claude", ".cursor", "my"] {
        assert!(project.remove(folder).ok("install").has(&format!("{folder}/skills/report")));
    }
    assert!(!project.has(".agents"));
    project.run("install dist chart --agent clade").exits(2).says("claude-code");
}

#[cfg(unix)]
#[test]
fn a_folder_that_a_link_leads_to_is_one_folder() {
    let project = site_with_a_dependency();
    project.write(".claude/settings.json", "{}");
    project.link(".claude/skills", "../.agents/skills");
    let install = "install dist chart --agent claude-code,codex";
    project.run(install).fails().says(".claude/skills leads to a folder that this install");
    project.ok(install);
    assert_eq!(project.json("skillsite.lock")["folders"].as_object().unwrap().len(), 1);
}

#[test]
fn update_moves_within_the_ranges_and_nothing_else_moves() {
    let project = site_with_a_dependency();
    project.ok("install dist report@1");
    for (name, version) in [("chart", "1.2.0"), ("chart", "2.0.0"), ("report", "2.0.0")] {
        add_version(&project, name, version, "");
    }
    project.skill("other", "").ok("build").ok("install").ok("install dist other");
    assert_eq!(locked(&project), ["chart 1.1.0", "other 0.0.0", "report 1.0.0"]);
    project.run("install --update").ok().says("Updated chart 1.1.0 -> 1.2.0").says("deprecated");
    assert_eq!(locked(&project), ["chart 1.2.0", "other 0.0.0", "report 1.0.0"]);
    project.run("install dist report@2").ok().says("Removed chart 1.2.0");
    assert!(!project.has(CHART));
}

#[test]
fn a_version_suits_every_range_or_the_conflict_is_named() {
    let project = site_with_a_dependency();
    add_version(&project, "chart", "2.0.0", "");
    project.ok("build");
    let conflict =
        "  you asked for chart@^2\n  you asked for report\n  report 1.0.0 needs chart@^1\n";
    project.run("install dist report chart@^2").fails().says(conflict);
    project.run("install dist report chrat").fails().says("Did you mean chart?");
    assert!(!project.has(".agents") && !project.has("skillsite.lock"));
    project.ok("install dist report chart");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
}

#[test]
fn dependencies_may_go_256_deep() {
    let project = Project::new();
    for depth in 0..256 {
        project.skill(&format!("s{depth}"), &format!("depends_on: {{s{}: '*'}}", depth + 1));
    }
    project.skill("s256", "").ok("build");
    project.run("install dist s0").fails().says("is longer than 256 skills");
    assert_eq!(locked(project.ok("install dist s1")).len(), 256);
}

#[test]
fn adding_a_skill_in_a_fresh_clone_brings_its_locked_dependency() {
    let project = site_with_a_dependency();
    project.ok("install dist chart@1.0.0").remove(".agents").ok("install dist report");
    assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.0.0"));
}

#[test]
fn a_skill_that_the_user_wrote_is_not_overwritten() {
    let project = site_with_a_dependency();
    project.write(CHART, "Mine.").run("install dist report").fails().says("has local edits");
    assert!(project.read(CHART) == "Mine." && !project.has(".agents/skills/report"));
}

#[cfg(unix)]
#[test]
fn a_link_in_a_skills_place_is_never_followed() {
    let project = site_with_a_dependency();
    project.write("mine/SKILL.md", "Mine.").write(".agents/skills/README", "");
    project.link(".agents/skills/chart", "../../mine");
    project.run("install dist chart").fails().says("it is not a folder");
    project.ok("install dist chart --force");
    assert_eq!(project.read("mine/SKILL.md"), "Mine.");
    assert!(project.read(CHART).contains("1.1.0"));
}

#[cfg(unix)]
#[test]
fn installs_at_the_same_time_all_reach_the_lock() {
    let project = &Project::new();
    let names = ["a", "b", "c", "d"];
    names.iter().fold(project, |project, name| project.skill(name, "")).ok("build");
    thread::scope(|scope| {
        for name in names {
            scope.spawn(move || project.ok(&format!("install dist {name}")));
        }
    });
    assert_eq!(locked(project).len(), 4);
}

#[test]
fn an_edit_made_during_the_download_is_kept() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} chart@1.0.0", host.url()));
    let file = Reply::ok(project.read("skills/chart-1.1.0/SKILL.md"));
    host.script(
        "skills/chart/1.1.0/SKILL.md",
        [Reply::AfterEdit(project.path(CHART), file.into())],
    );
    project.run(&format!("install {} chart", host.url())).fails().says("has local edits: SKILL.md");
    assert_eq!((&*project.read(CHART), &*locked(&project)[0]), ("My notes.", "chart 1.0.0"));
}

#[cfg(unix)]
#[test]
fn an_installed_file_shares_nothing_with_dist() {
    let project = site_with_a_dependency();
    let before = project.files("dist");
    std::fs::write(project.ok("install dist chart").path(CHART), "My notes.").unwrap();
    assert_eq!(project.files("dist"), before);
}

#[test]
fn a_dependant_is_moved_back_to_make_room() {
    let project = site_with_a_dependency();
    add_version(&project, "chart", "2.0.0", "");
    add_version(&project, "slides", "1.0.0", "depends_on: {chart: ^1}");
    add_version(&project, "slides", "1.0.1", "depends_on: {chart: ^2}");
    project.ok("build").ok("install dist slides");
    assert_eq!(locked(&project), ["chart 2.0.0", "slides 1.0.1"]);
    project.ok("install dist report").ok("install --update");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0", "slides 1.0.0"]);
}

#[test]
fn adding_or_removing_a_skill_asks_nothing_about_the_others() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.skill("other", "").ok("build").ok(&format!("install {} report", host.url()));
    host.requests();
    project.ok(&format!("install {} other", host.url()));
    assert!(host.requests().iter().all(|request| request.target.starts_with("skills/other")));
    project.ok("install --remove other");
    assert!(host.requests().is_empty());
}

#[test]
fn a_skill_goes_by_its_authors_name_too() {
    let project = Project::new();
    for (folder, name) in [("team-review", "team:review"), ("lint", "team:lint")] {
        project.write(&format!("skills/{folder}/SKILL.md"), skill(name, ""));
    }
    project.ok("build").ok("install dist team:review team:lint@*");
    assert_eq!(locked(&project), ["lint 0.0.0", "team-review 0.0.0"]);
    project.run("install dist team:reveiw").fails().says("Did you mean team-review?");
    project.ok("install --remove team:review --remove team:lint");
    assert!(locked(&project).is_empty());
}

#[test]
fn a_dry_run_says_what_would_be_done_and_writes_nothing() {
    let project = site_with_a_dependency();
    let empty = project.files("");
    project.run("install dist report --dry-run").ok().says("Would install chart 1.1.0");
    assert!(project.files("") == empty && !project.has(".agents"));

    project.ok("install dist report");
    add_version(&project, "chart", "1.2.0", "");
    let before = project.ok("build").files("");
    project.run("install --update --dry-run").ok().says("Would update chart 1.1.0 -> 1.2.0");
    project.run("install --remove report --dry-run").ok().says("Would remove report 1.0.0");
    assert!(project.files("") == before);
}

#[test]
fn a_dist_of_the_first_release_installs() {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/format-1/dist"), "dist");
    project.ok(&format!("install {} --all", Host::start(&project).url())).ok("install --check");
    let published = project.read("dist/skills/notes/2.0.0/SKILL.md");
    assert_eq!(project.read(".agents/skills/notes/SKILL.md"), published);
}
