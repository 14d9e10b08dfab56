//! `list`, `search`, `get`, `install` `call`, `site` and `mcp`.

mod access;
mod cache;
#[cfg(target_os = "linux")]
mod call_commands;
mod call_engine;
#[cfg(target_os = "linux")]
mod call_grants;
mod call_input;
mod call_keys;
#[cfg(target_os = "linux")]
mod call_mcp;
mod call_places;
mod call_sending;
mod costs;
mod deploying;
mod distance;
mod drift;
mod faults;
pub(crate) mod host;
mod install;
mod lock;
mod locked_versions;
mod logins;
mod named;
mod places;
mod previews;
mod reading;
pub(crate) mod signing;
pub(crate) mod stdio;
mod updates;
mod user_files;

use std::{
    fs::File,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use skillsite_model::Sha256;

use crate::harness::fixtures::add_version;
use crate::harness::fixtures::site_with_a_dependency;
use crate::harness::{Project, Run};
use host::{Host, Reply};

const CACHE: &str = ".home/.cache/skillsite";
const CHART: &str = ".agents/skills/chart/SKILL.md";
const INSTALLED: &str = ".agents/skills";

/// Each locked skill of the default folder, as `id version`.
fn locked(project: &Project) -> Vec<String> {
    let lock = project.json("skillsite.lock");
    let entries = lock["folders"][INSTALLED].as_object().into_iter().flatten();
    entries.map(|(id, entry)| format!("{id} {}", entry["version"].as_str().unwrap())).collect()
}

/// Changes a published document, and its hash in `versions.json` to match.
fn forge(project: &Project, id: &str, version: &str, old: &str, new: &str) {
    let path = format!("dist/skills/{id}/{version}.json");
    let etag = || Sha256::of(project.read(&path).as_bytes()).etag();
    let before = etag();
    project.edit(&path, old, new);
    project.edit(&format!("dist/skills/{id}/versions.json"), &before, &etag());
}

/// Makes everything in the cache so many minutes old.
fn age_cache(project: &Project, minutes: u64) {
    let then = SystemTime::now() - Duration::from_mins(minutes);
    for path in project.files(CACHE).keys() {
        let file = File::options().write(true).open(project.path(CACHE).join(path));
        file.unwrap().set_modified(then).unwrap();
    }
}

/// The ids in a listing or a search answer.
fn ids(run: &Run) -> Vec<String> {
    let id = |skill: &Value| skill["id"].as_str().unwrap().to_owned();
    run.json()["skills"].as_array().unwrap().iter().map(id).collect()
}

/// A static host with one skill, `weather`, which only reads. Its endpoint is the host's `/run`.
fn callable(endpoint: &str, more: &str) -> (Project, Host) {
    host_skill(endpoint, &format!("side_effects: none\n{more}"))
}

fn host_skill(endpoint: &str, more: &str) -> (Project, Host) {
    let project = Project::new();
    project.skill("weather", &format!("endpoint: {{url: /run, {endpoint}}}\n{more}")).ok("build");
    let host = Host::start(&project);
    (project, host)
}

fn call(project: &Project, host: &Host, input: &str, flags: &[&str]) -> Run {
    project.run_args(&[&["call", &host.url(), "weather", "--input", input], flags].concat())
}
