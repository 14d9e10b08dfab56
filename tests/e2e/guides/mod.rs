//! The manual: each guide's commands print what the page shows, and its links lead somewhere.

mod pages;
mod shell;
mod steps;

use crate::harness::{Project, fixtures::PETS_API, repository};
use shell::Shell;
use steps::Blocks;

#[test]
fn the_authors_guide_works() {
    let project = Project::new();
    Shell::new(&project, "").follow("docs/guides/author.md", Blocks::All);
}

#[test]
fn the_developers_guide_works() {
    follow_the_developers_guide(Blocks::SelfContained);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Landlock, python3 and curl"]
fn the_developers_guide_works_with_outside_programs() {
    follow_the_developers_guide(Blocks::All);
}

#[test]
fn the_platform_guide_works() {
    follow_the_platform_guide(Blocks::SelfContained);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Landlock, ssh-keygen and curl"]
fn the_platform_guide_works_with_outside_programs() {
    follow_the_platform_guide(Blocks::All);
}

/// The reader has the example site running, as the README starts it, and an empty project.
fn follow_the_developers_guide(blocks: Blocks) {
    let examples = Project::new();
    examples.copy(&repository("skills"), "skills").ok("build");
    let project = Project::new();
    let mut shell = Shell::new(&project, "");
    shell.add_server("127.0.0.1:8080", examples.serve(""));
    shell.follow("docs/guides/developer.md", blocks);
}

/// The reader has a repository of skills with a past, a vendor's beside it, and an API description.
fn follow_the_platform_guide(blocks: Blocks) {
    let project = Project::new();
    let write_skill = |repository: &str, name: &str, more: &str| {
        let path = format!("{repository}/skills/{name}/SKILL.md");
        project.write(&path, crate::harness::skill(name, more));
    };
    write_skill("vendor-skills", "pdf", "license: MIT");
    commit(&project, "vendor-skills");
    write_skill("team", "close-books", "tags: [finance]");
    write_skill("team", "write-quote", "tags: [sales]");
    commit(&project, "team");
    project.edit("team/skills/write-quote/SKILL.md", "The body", "The new body");
    commit(&project, "team");
    project.write("team/pets.yaml", PETS_API).write(".home/.keep", "");

    Shell::new(&project, "team").follow("docs/guides/platform.md", blocks);
}

fn commit(project: &Project, folder: &str) {
    for args in ["init", "add --all", "commit --message Edit"] {
        project.git(&format!("-C {folder} {args}")).ok();
    }
}
