//! `release`, `deprecate`, `retire` and `restore`: the ledger, and what `build` makes of it.

mod amended;
mod bumps;
mod damage;
mod dependencies;
mod forward;
mod frozen;
mod git;
mod history;
mod identity;
#[cfg(unix)]
mod installable;
mod interrupted;
mod migrating;
mod withdrawing;

use crate::harness::Project;

const NOTES: &str = "skills/notes/SKILL.md";

/// `notes` with three releases: 1.0.0, a patch, and on 2027-03-01 a major.
fn three_releases() -> Project {
    let project = Project::new();
    project.skill("notes", "version: 1.0.0\ninputs:\n  path: string");
    project.write("skills/notes/guide.txt", "first guide\n").ok("release --date 2027-01-01");
    project.write("skills/notes/guide.txt", "second guide\r\n").ok("release --date 2027-02-01");
    project.edit(NOTES, "path: string", "file: string").ok("release --major --date 2027-03-01");
    project
}

/// Each built version with its status, newest first.
fn statuses(project: &Project, id: &str) -> Vec<String> {
    let list = project.json(&format!("dist/skills/{id}/versions.json"));
    let entries = list["versions"].as_array().unwrap().iter();
    entries
        .map(|entry| format!("{} {}", entry["version"], entry["status"]).replace('"', ""))
        .collect()
}
