//! The GitHub workflows: linted, and the publishing one run step by step on a local remote.

use std::path::Path;

use serde_json::Value;

use super::{items, text};
use crate::harness::{Project, Run, repository};

const PUBLISH: &str = "starter/workflow.yml";

fn workflow() -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(repository(PUBLISH)).unwrap()).unwrap()
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_every_workflow() {
    let own = std::fs::read_dir(repository(".github/workflows")).unwrap();
    let workflows = own.map(|entry| entry.unwrap().path()).chain([repository(PUBLISH)]);
    Run::of(Project::new().program("actionlint").args(workflows)).ok();
}

#[test]
fn the_workflow_installs_this_version() {
    assert_eq!(workflow()["env"]["SKILLSITE_VERSION"], env!("CARGO_PKG_VERSION"));
}

fn bash(project: &Project, script: &str, site: &str) -> Run {
    let folder = Path::new(env!("CARGO_BIN_EXE_skillsite")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut bash = project.program("bash");
    bash.args(["-eo", "pipefail", "-c", script]).env("PATH", path).env("SITE", site);
    Run::of(bash.env("RUNNER_TEMP", project.path("")))
}

/// Runs the scripts of the job that publishes on a fresh clone of `origin`, into `dist`.
fn publish(project: &Project, site: &str) -> Run {
    let workflow = workflow();
    let steps = items(&workflow["jobs"]["publish"]["steps"]).iter();
    let steps = steps.filter(|step| step["run"].is_string() && step["name"] != "Install skillsite");
    let scripts: Vec<&str> = steps.map(|step| text(&step["run"])).collect();
    let checkout = "rm -rf runner; git clone -q origin runner; cd runner";
    bash(project, &format!("{checkout}\n{}", scripts.join("\n")), site)
}

#[test]
#[ignore = "needs git and bash"]
fn the_workflow_pushes_its_releases_and_stops_at_a_lost_ledger() {
    let project = Project::new();
    let as_author = |script: &str| {
        let commit = "git add -A; git -c user.name=a -c user.email=a@example.com commit -qm Edit";
        bash(&project, &format!("cd author; {script}; {commit}; git push -qu origin HEAD"), "").ok()
    };
    let subjects = || bash(&project, "git -C origin log --format=%s", "").ok().stdout;
    bash(&project, "git init -q --bare origin; git clone -q origin author", "").ok();
    project.write("author/skills/a/SKILL.md", crate::harness::skill("a", ""));
    as_author("true");

    // A host on which nothing is published yet.
    let elsewhere = Project::new();
    let empty = elsewhere.skill("b", "").ok("build").serve("");
    publish(&project, &format!("{}/nothing", empty.url())).ok();
    assert_eq!(subjects(), "Release skills\nEdit\n");

    let live = project.serve("");
    publish(&project, &live.url()).ok();
    assert_eq!(subjects(), "Release skills\nEdit\n");

    as_author("git pull -q; rm -r skills/.releases; echo More. >> skills/a/SKILL.md");
    publish(&project, &live.url()).fails().prints("a 1.0.0 is published, and would change");
    assert_eq!(subjects(), "Edit\nRelease skills\nEdit\n");
}
