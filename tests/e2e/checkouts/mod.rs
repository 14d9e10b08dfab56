//! Which files go out, on the checkouts that people really have.

mod exclusions;
mod faults;
mod history;
mod history_files;
mod history_moves;
mod ignored;
mod stored;
mod unstored;

use crate::harness::Project;

/// A repository with the skill `notes`, and nothing committed.
fn repository() -> Project {
    let project = Project::new();
    project.git("init --initial-branch main").ok();
    project.skill("notes", "").write(".gitignore", "/.home\n/dist\n");
    project
}

fn commit(project: &Project) {
    project.git("add --all").ok();
    project.git("commit --message work").ok();
}

/// A clone, made with settings such as `-c core.autocrlf=true`.
fn clone(origin: &Project, settings: &str) -> Project {
    let clone = Project::new();
    clone.git(&format!("clone {settings} {} .", origin.path("").display())).ok();
    clone
}

/// The bundled files of a skill's latest built version.
#[track_caller]
fn published(project: &Project, id: &str) -> Vec<String> {
    let document = project.json(&format!("dist/skills/{id}.json"));
    let files = &document["files"].as_array().unwrap()[1..];
    files.iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

fn set_mode(project: &Project, path: &str, mode: u32) {
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
    std::fs::set_permissions(project.path(path), permissions).unwrap();
}
