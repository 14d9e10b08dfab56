//! skillsite itself, installed the ways that users install it.

use std::{fs, path::Path, process::Command};

use super::journey;
use crate::harness::{Project, Run, repository};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The workspace's crates besides the root.
fn libraries() -> Vec<String> {
    let folders = fs::read_dir(repository("crates")).unwrap();
    folders.map(|folder| folder.unwrap().file_name().into_string().unwrap()).collect()
}

/// Cargo, set to reuse the compiled dependencies but to leave the binary under test alone.
fn cargo(project: &Project, folder: &Path) -> Command {
    let mut cargo = Command::new("nice");
    cargo.arg(env!("CARGO")).current_dir(folder).env("CARGO_INCREMENTAL", "0");
    cargo.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    cargo.env("CARGO_TARGET_DIR", project.path("target"));
    // A profile of its own keeps the root package from sharing the checkout's build script output.
    cargo.args(["--config", "profile.dev.package.skillsite.codegen-units=17"]);
    cargo
}

fn install(project: &Project, source: &[&str]) {
    let mut cargo = cargo(project, &project.path(""));
    Run::of(cargo.args(["install", "--locked", "--debug", "--root", "."]).args(source)).ok();
}

#[test]
#[ignore = "compiles the last commit, and needs Linux 6.12 with Landlock"]
fn cargo_installs_from_a_git_url() {
    let project = Project::new();
    install(&project, &["--git", &format!("file://{}", repository("").display()), "skillsite"]);
    journey::take_all(&project.path("bin/skillsite"));
}

#[test]
#[ignore = "compiles the workspace again, and needs Linux 6.12 with Landlock"]
fn cargo_installs_from_the_packages() {
    let project = Project::new();
    let package = ["package", "--workspace", "--locked", "--no-verify", "--allow-dirty"];
    Run::of(cargo(&project, &repository("")).args(package)).ok();

    // The libraries come from their packages too, as they would from a registry.
    let libraries = libraries();
    for name in libraries.iter().map(String::as_str).chain(["skillsite"]) {
        let package = format!("target/package/{name}-{VERSION}.crate");
        Run::of(project.program("tar").args(["-xzmf", &package])).ok();
    }
    let patches: String =
        libraries.iter().map(|name| format!("{name}.path = '{name}-{VERSION}'\n")).collect();
    project.write(".cargo/config.toml", format!("[patch.crates-io]\n{patches}"));
    let root = format!("skillsite-{VERSION}");
    // This points the lock file at the patches, and moves no other version.
    Run::of(cargo(&project, &project.path(&root)).args(["update", "--workspace"])).ok();

    install(&project, &["--path", &root]);
    journey::take_all(&project.path("bin/skillsite"));
}
