//! The user's edits and own files, in the folders of installed skills.

use super::{CHART, Host, Reply, add_version, locked, site_with_a_dependency};
use crate::harness::Project;

const PLACE: &str = ".agents/skills/chart";
const OWN: [&str; 4] = [".env", "assets/mine.md", "node_modules/a/index.js", "templates/mine.md"];

/// `chart` 1.1.0 is installed and has the user's files. The site has 1.2.0, with other assets.
fn before_update() -> Project {
    let project = site_with_a_dependency();
    project
        .write("skills/chart-1.1.0/assets/old.md", "Old.\n")
        .ok("build")
        .ok("install dist chart");
    for path in OWN {
        project.write(&format!("{PLACE}/{path}"), "Mine.");
    }
    add_version(&project, "chart", "1.2.0", "");
    project.write("skills/chart-1.2.0/assets/new.md", "New.\n").ok("build");
    project
}

/// Whether the skill's place has that version, all of the user's files, and nothing else.
fn holds(project: &Project, version: &str) -> bool {
    let mut expected = project.files(&format!("skills/chart-{version}"));
    expected.extend(OWN.map(|path| (path.to_owned(), b"Mine.".to_vec())));
    project.files(PLACE) == expected
}

#[test]
fn added_files_outlast_a_restore_an_update_and_a_removal() {
    let project = before_update();
    assert!(holds(project.ok("install").ok("install --force"), "1.1.0"));
    assert!(holds(project.ok("install --update"), "1.2.0"));
    project.write(&format!("{PLACE}/__pycache__/a.pyc"), "");
    project.run("install --remove chart").ok().says("Kept your files");
    assert!(project.files(PLACE).keys().eq(OWN));
    assert!(holds(project.ok("install dist chart"), "1.2.0"));
}

#[cfg(unix)]
#[test]
fn added_links_and_permissions_outlast_an_update() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let project = before_update();
    project.link(&format!("{PLACE}/data"), "../../../skills");
    let private = project.path(PLACE).join("templates");
    fs::set_permissions(&private, fs::Permissions::from_mode(0o700)).unwrap();
    let before = private.metadata().unwrap().permissions();
    project.ok("install --update");
    assert!(project.path(PLACE).join("data").is_symlink() && holds(&project, "1.2.0"));
    assert_eq!(private.metadata().unwrap().permissions(), before);
}

#[cfg(unix)]
#[test]
fn a_killed_update_leaves_one_whole_version_and_every_added_file() {
    let project = before_update();
    for moment in project.moments("install --update", 25) {
        project.ok("install dist chart@1.1.0").kill_after(moment, "install dist chart@1.2.0");
        assert!(holds(&project, "1.1.0") || holds(&project, "1.2.0"));
        assert!(holds(project.ok("install dist chart@1.2.0"), "1.2.0"));
    }
}

#[test]
fn a_file_that_an_interrupted_exchange_set_aside_comes_back() {
    let project = before_update();
    project.copy(&project.path(PLACE), ".agents/skills/.skillsite/swap/chart.old").remove(PLACE);
    assert!(holds(project.ok("install --update"), "1.2.0"));
}

#[test]
fn a_file_added_during_the_download_is_kept() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} chart@1.0.0", host.url()));
    let file = Reply::ok(project.read("skills/chart-1.1.0/SKILL.md"));
    let added = project.path(PLACE).join(".env");
    host.script("skills/chart/1.1.0/SKILL.md", [Reply::AfterEdit(added.clone(), file.into())]);
    project.ok(&format!("install {} chart", host.url()));
    assert!(added.exists());
}

#[test]
fn an_edit_stops_an_install_and_force_keeps_a_copy() {
    let project = site_with_a_dependency();
    project.ok("install dist chart@1.0.0").write(CHART, "Mine.");
    project.run("install").fails().says("has local edits").says("--force");
    project.run("install dist chart@1.1.0").fails().says("has local edits");
    project.run("install --update").ok().says("was left alone");
    assert_eq!((&*project.read(CHART), &*locked(&project)[0]), ("Mine.", "chart 1.0.0"));
    project.run("install --force").ok().says("Saved your edits");
    assert_eq!(project.files(PLACE), project.files("skills/chart-1.0.0"));
    assert_eq!(project.read(".agents/skills/.skillsite/saved/chart.1/SKILL.md"), "Mine.");
}

#[test]
fn a_users_file_in_the_way_of_a_new_one_is_an_edit() {
    for own in ["assets/new.md", "assets/new.md/a"] {
        let project = before_update();
        project.write(&format!("{PLACE}/{own}"), "First.");
        project.run("install --update").fails().says("has local edits: assets/new.md");
        assert!(holds(project.ok("install --update --force"), "1.2.0"));
        assert_eq!(
            project.read(&format!(".agents/skills/.skillsite/saved/chart.1/{own}")),
            "First."
        );
    }
}

#[test]
fn other_line_ends_are_no_edit() {
    let project = site_with_a_dependency();
    project.write("skills/chart-1.1.0/run.bat", "a\r\nb\r\n").ok("build").ok("install dist chart");
    // As in a clone of a project that commits its skills.
    project.remove(".agents/skills/.skillsite").write(&format!("{PLACE}/run.bat"), "a\nb\n");
    project.write(CHART, project.read(CHART).replace('\n', "\r\n"));
    project.ok("install --check").run("install").ok().says("1 skill unchanged");
    add_version(&project, "chart", "1.2.0", "");
    project.ok("build").ok("install --update");
    assert_eq!(project.files(PLACE), project.files("skills/chart-1.2.0"));
}

#[test]
fn mixed_line_ends_that_git_converted_are_no_edit() {
    let project = site_with_a_dependency();
    let notes = format!("{PLACE}/notes.txt");
    project.write("skills/chart-1.1.0/notes.txt", "a\r\nb\n").ok("build").ok("install dist chart");
    project.ok("install dist report").ok("install --update");
    project.remove(".agents/skills/.skillsite").remove(super::CACHE);
    for converted in ["a\nb\n", "a\r\nb\r\n"] {
        project.write(&notes, converted).ok("install --check");
    }
    project.write(&notes, "a\nc\n").run("install --check").fails();
    add_version(&project, "chart", "1.2.0", "");
    project.write(&notes, "a\nb\n").ok("build").ok("install --update");
    assert!(!project.has(&notes));
}

#[test]
fn remove_takes_what_only_that_skill_needed_but_no_edits() {
    let project = site_with_a_dependency();
    project.ok("install dist report").write(".agents/skills/report/SKILL.md", "Mine.");
    project.run("install --remove chart").fails().says("no chart that was installed by name");
    project.run("install --remove report").fails().says("SKILL.md").says("--force");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
    project.run("install --remove report --force").ok().says("Removed chart");
    assert!(locked(&project).is_empty() && !project.has(".agents/skills/report"));

    project.ok("install dist report").write(CHART, "Mine.");
    project.run("install --remove report").ok().says("chart has local edits and was left alone");
    assert_eq!(project.read(CHART), "Mine.");
}
