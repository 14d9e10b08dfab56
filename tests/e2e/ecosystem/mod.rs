//! Other people's clients and hosts: what dist holds for them, and the real programs at work on it.

mod command_reference;
mod commands;
mod gateways;
mod headers;
mod hosts;
mod installers;
mod installing;
mod journey;
mod listings;
mod marketplace;
mod openapi;
mod outside;
mod protocol;
mod runner;
mod schemas;
mod teams;
mod uploads;
mod workflows;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::fixtures::built_from_corpus;
use crate::harness::fixtures::released;
use crate::harness::{Project, repository};

const DISCOVERY: &str = "dist/.well-known/agent-skills/index.json";
const LEGACY: &str = "dist/.well-known/skills/index.json";
const MARKETPLACE: &str = "dist/marketplace.json";

type Files = BTreeMap<String, Vec<u8>>;

/// A project with the example skills, released as they stand.
fn examples() -> Project {
    let project = Project::new();
    project.copy(&repository("skills"), "skills").remove("skills/.releases").ok("release");
    project
}

fn corpus() -> impl Iterator<Item = Project> {
    ["wshobson", "ai-research", "marketingskills", "sentry"].into_iter().map(built_from_corpus)
}

#[track_caller]
fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|entry| text(&entry["name"])).collect()
}

/// The id and version of each skill in the index.
fn latest(project: &Project) -> Vec<(String, String)> {
    let index = project.json("dist/index.json");
    let pair = |entry: &Value| (text(&entry["id"]).to_owned(), text(&entry["version"]).to_owned());
    items(&index["skills"]).iter().map(pair).collect()
}

/// The files that an installer must deliver for one version.
fn files_of(project: &Project, id: &str, version: &str) -> Files {
    let mut files = project.files(&format!("dist/skills/{id}/{version}"));
    files.remove(".well-known/agent-skills/index.json");
    files
}

/// The path that a relative link in the file at `from` leads to.
fn follow(from: &str, link: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in link.split('/') {
        match part {
            ".." => drop(parts.pop().expect("a link that stays in the site")),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
