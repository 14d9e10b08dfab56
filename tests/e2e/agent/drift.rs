//! Folders that differ from the lock: `install --check`, and the restore that mends them.

use super::{CACHE, CHART, Host, INSTALLED, site_with_a_dependency};
use crate::harness::Project;

const LOCK: &str = "skillsite.lock";

/// The check must fail with that line, and change nothing.
#[track_caller]
fn drifts(project: &Project, line: &str) {
    let before = project.files("");
    project.run("install --check").fails().says(line);
    assert!(project.files("") == before);
}

#[test]
fn a_check_fails_on_each_kind_of_drift_and_needs_no_site() {
    let project = site_with_a_dependency();
    project.run("install --check").fails().says("does not exist");
    project.ok("install dist report").remove("dist");
    project.write(".agents/skills/chart/.env", "").write(".agents/skills/own/SKILL.md", "Mine.");
    project.run("install --check").ok().says("2 skills as locked");

    drifts(project.write(CHART, "Mine."), "chart/SKILL.md has changed");
    project.ok("install --offline --force");
    drifts(project.remove(".agents/skills/report/references"), "a+b.md is missing");
    project.ok("install --offline").ok("install --check");
    drifts(project.write(".agents/skills/chart/run.sh", ""), "chart/run.sh is not in the lock");
    drifts(project.edit(LOCK, "chart@^1", "chart@^2"), "needs chart@^2");
    drifts(project.remove(".agents"), "skills/report is missing");
    assert!(!project.has(".agents"));
}

#[cfg(unix)]
#[test]
fn an_executable_bit_is_checked_and_restored_offline() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let project = site_with_a_dependency();
    let chmod =
        |path, mode| fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode));
    project.write("skills/chart-1.1.0/run.sh", "#!/bin/sh\n");
    chmod("skills/chart-1.1.0/run.sh", 0o755).unwrap();
    project.ok("build").ok("install dist chart");
    chmod(".agents/skills/chart/run.sh", 0o644).unwrap();
    drifts(&project, "run.sh has another executable bit");
    project.ok("install --offline").ok("install --check");
}

#[test]
fn a_restore_removes_what_a_pulled_lock_has_dropped() {
    for folder in [INSTALLED, "custom"] {
        let (project, teammate) = (site_with_a_dependency(), site_with_a_dependency());
        for project in [&project, &teammate] {
            project.ok(&format!("install dist report chart --dir {folder}"));
        }
        project.write(&format!("{folder}/own/SKILL.md"), "Mine.");
        for id in ["report", "chart"] {
            project.write(LOCK, teammate.ok(&format!("install --remove {id}")).read(LOCK));
            drifts(&project, &format!("{id} is not in the lock"));
            project.run("install").ok().says(&format!("Removed {id}"));
            assert!(!project.ok("install --check").has(&format!("{folder}/{id}")));
        }
        assert!(project.has(&format!("{folder}/own")));
    }
}

#[test]
fn a_restore_empties_an_agents_folder_that_the_lock_has_dropped_but_for_edits() {
    let project = site_with_a_dependency();
    let before = project.ok("install dist chart").read(LOCK);
    project
        .ok("install dist report --agent cursor")
        .write(".cursor/skills/chart/SKILL.md", "Mine.");
    project.write(LOCK, &before).run("install").ok().says("chart has local edits");
    assert!(!project.has(".cursor/skills/report") && project.has(".cursor/skills/chart"));
    assert_eq!(project.read(LOCK), before);
}

#[test]
fn offline_restores_from_the_cache_and_believes_no_damaged_file() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} report", host.url())).remove(".agents");
    host.requests();
    project.ok("install --offline").ok("install --check").remove(".agents");
    assert!(host.requests().is_empty());

    for path in project.files(&format!("{CACHE}/files")).keys() {
        project.write(&format!("{CACHE}/files/{path}"), "Damaged.");
    }
    project.run("install --offline").fails().says("the cache lacks files of chart 1.1.0");
    assert!(!project.has(CHART));
    project.ok("install").remove(".agents").ok("install --offline").ok("install --check");
}

#[test]
fn a_file_is_downloaded_once_for_all_folders_and_projects() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let downloads = |args: &str| {
        project.ok(&format!("install {} chart {args}", host.url()));
        host.requests().iter().filter(|request| !request.target.ends_with(".json")).count()
    };
    assert_eq!(downloads("--dir a --dir b"), 1);
    assert_eq!(downloads("--global"), 0);
}
