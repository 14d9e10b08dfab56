//! What `install` writes, and what it leaves alone.

use std::thread;

use super::{Host, INSTALLED, Reply, add_version, site};
use crate::harness::Project;

const CHART: &str = ".agents/skills/chart/SKILL.md";

/// Each locked skill of the default folder, as `id version`.
fn locked(project: &Project) -> Vec<String> {
    let lock = project.json("skillsite.lock");
    let entries = lock["folders"][INSTALLED].as_object().into_iter().flatten();
    entries.map(|(id, entry)| format!("{id} {}", entry["version"].as_str().unwrap())).collect()
}

#[test]
fn a_skill_and_its_dependencies_come_whole_from_every_kind_of_site() {
    let project = site();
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

    let project = site();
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
    let project = site();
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
    let project = site();
    project.write(".claude/settings.json", "{}");
    project.link(".claude/skills", "../.agents/skills");
    let install = "install dist chart --agent claude-code,codex";
    project.run(install).fails().says(".claude/skills leads to a folder that this install");
    project.ok(install);
    assert_eq!(project.json("skillsite.lock")["folders"].as_object().unwrap().len(), 1);
}

#[test]
fn update_moves_within_the_ranges_and_nothing_else_moves() {
    let project = site();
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
    let project = site();
    add_version(&project, "chart", "2.0.0", "");
    project.ok("build");
    let conflict = "you asked for ^2, and report 1.0.0 needs ^1";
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
    project.run("install dist s0").fails().says("do not settle within 256 steps");
    assert_eq!(locked(project.ok("install dist s1")).len(), 256);
}

#[test]
fn adding_a_skill_in_a_fresh_clone_brings_its_locked_dependency() {
    let project = site();
    project.ok("install dist chart@1.0.0").remove(".agents").ok("install dist report");
    assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.0.0"));
}

#[test]
fn local_edits_are_kept_unless_forced() {
    for edited in [CHART, ".agents/skills/chart/mine.md"] {
        let project = site();
        project.ok("install dist chart@1.0.0").write(edited, "Mine.");
        project.run("install").fails().says("has local edits").says("--force");
        project.run("install dist chart@1.1.0").fails().says("has local edits");
        project.run("install --update").ok().says("was left alone");
        assert_eq!(
            (project.read(edited), locked(&project)),
            ("Mine.".into(), vec!["chart 1.0.0".into()])
        );
        project.ok("install --force");
        assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.0.0"));
    }
}

#[test]
fn a_skill_that_the_user_wrote_is_not_overwritten() {
    let project = site();
    project.write(CHART, "Mine.").run("install dist report").fails().says("has local edits");
    assert!(project.read(CHART) == "Mine." && !project.has(".agents/skills/report"));
}

#[cfg(unix)]
#[test]
fn a_link_in_a_skills_place_is_never_followed() {
    let project = site();
    project.write("mine/SKILL.md", "Mine.").write(".agents/skills/README", "");
    project.link(".agents/skills/chart", "../../mine");
    project.run("install dist chart").fails().says("it is not a folder");
    project.ok("install dist chart --force");
    assert_eq!(project.read("mine/SKILL.md"), "Mine.");
    assert!(project.read(CHART).contains("1.1.0"));
}

#[test]
fn remove_takes_what_only_that_skill_needed_but_no_edits() {
    let project = site();
    project.ok("install dist report").write(".agents/skills/report/mine.md", "Mine.");
    project.run("install --remove chart").fails().says("no chart that was installed by name");
    project.run("install --remove report").fails().says("mine.md").says("--force");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
    project.run("install --remove report --force").ok().says("Removed chart");
    assert!(locked(&project).is_empty() && !project.has(CHART));

    project.ok("install dist report").write(CHART, "Mine.");
    project.run("install --remove report").ok().says("chart has local edits and was left alone");
    assert_eq!(project.read(CHART), "Mine.");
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
    let project = site();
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

#[test]
fn all_leaves_out_what_is_deprecated() {
    let project = site();
    project.skill("plot", "deprecated: true").ok("build");
    project.run("install dist --all").ok().says("Left out plot");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
}

#[cfg(unix)]
#[test]
fn an_installed_file_shares_nothing_with_dist() {
    let project = site();
    let before = project.files("dist");
    std::fs::write(project.ok("install dist chart").path(CHART), "My notes.").unwrap();
    assert_eq!(project.files("dist"), before);
}
