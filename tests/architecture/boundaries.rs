//! What each crate never knows, as far as its dependencies and the paths in its code show it.

use crate::workspace::{Crate, crates};

/// The crates, and the starts of paths, that give a subject away.
type Subject = &'static [&'static str];

const FILES: Subject = &["std::fs", "tokio::fs", "fs_err", "walkdir", "tempfile", "skillsite_fs"];
const HTTP: Subject =
    &["std::net", "tokio::net", "hyper", "ureq", "skillsite_serve", "skillsite_client"];
const CLOCK: Subject =
    &["std::time::SystemTime::now", "std::time::Instant", "jiff::Timestamp::now"];
const YAML: Subject = &["skillsite_frontmatter", "granit_parser", "serde_yaml"];
const SOURCES: Subject =
    &["skillsite_source", "skillsite_lint", "skillsite_ledger", "skillsite_build"];
const DIST: Subject =
    &["skillsite_build", "skillsite_model::layout::DistPath", "skillsite_model::Manifest"];
const SKILLS: Subject =
    &["skillsite_model::SkillId", "skillsite_model::Definition", "skillsite_model::Document"];
const DIALECTS: Subject = &["skillsite_source::Dialect"];
/// Only the root reads arguments and prints.
const TERMINAL: Subject = &["clap", "anstream", "indicatif"];

const NEVER_KNOWS: &[(&str, &[Subject])] = &[
    ("skillsite-model", &[FILES, HTTP, CLOCK, SOURCES, YAML]),
    ("skillsite-frontmatter", &[&["skillsite_model"], FILES, HTTP, SOURCES]),
    ("skillsite-fs", &[&["skillsite_model"], HTTP, SOURCES]),
    ("skillsite-sign", &[&["skillsite_model"], FILES, HTTP, CLOCK, SOURCES]),
    ("skillsite-schema", &[SKILLS, FILES, HTTP, SOURCES]),
    ("skillsite-search", &[FILES, HTTP, SOURCES]),
    ("skillsite-diff", &[FILES, HTTP, SOURCES]),
    ("skillsite-solve", &[FILES, HTTP, CLOCK, SOURCES]),
    ("skillsite-embed", &[SKILLS, SOURCES, &["skillsite_serve", "skillsite_client"]]),
    ("skillsite-log", &[FILES, HTTP, SOURCES]),
    ("skillsite-source", &[DIST, HTTP, &["skillsite_lint", "skillsite_ledger"]]),
    ("skillsite-lint", &[FILES, DIST, HTTP]),
    ("skillsite-ledger", &[HTTP, DIALECTS]),
    ("skillsite-build", &[HTTP, DIALECTS, YAML]),
    ("skillsite-gateway", &[SOURCES, &["ureq", "std::process::Command"]]),
    ("skillsite-import", &[DIST, HTTP]),
    ("skillsite-mcp", &[FILES, HTTP, SOURCES]),
    (
        "skillsite-serve",
        &[SOURCES, &["std::process::Command", "skillsite_client", "skillsite_run"]],
    ),
    ("skillsite-client", &[SOURCES, &["skillsite_serve"]]),
    ("skillsite-run", &[SOURCES]),
];

/// Each dependency of the crate, and each path in it, that belongs to one of the subjects.
fn breaches(krate: &Crate, subjects: &[Subject]) -> Vec<String> {
    let is_banned = |path: &str| {
        let mut banned = subjects.iter().copied().flatten();
        banned.any(|start| path == *start || path.starts_with(&format!("{start}::")))
    };
    let mut found = Vec::new();
    for dependency in &krate.dependencies {
        if is_banned(&dependency.replace('-', "_")) {
            found.push(format!("{} depends on {dependency}", krate.name));
        }
    }
    for (name, module) in &krate.modules {
        for path in module.uses.iter().filter(|path| path.len() > 1) {
            let whole = match module.imports.get(&path[0]) {
                Some(import) => [import, &path[1..]].concat().join("::"),
                None => path.join("::"),
            };
            if is_banned(&whole) {
                found.push(format!("{}: /{} uses {whole}", krate.name, name.join("/")));
            }
        }
    }
    found
}

#[test]
fn no_crate_knows_what_it_must_not() {
    let mut found = Vec::new();
    for krate in crates().iter().filter(|krate| krate.name != "skillsite") {
        let row = NEVER_KNOWS.iter().find(|(name, _)| *name == krate.name);
        let (_, subjects) =
            row.unwrap_or_else(|| panic!("give {} a row in NEVER_KNOWS", krate.name));
        found.extend(breaches(krate, subjects));
        found.extend(breaches(krate, &[TERMINAL]));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_breach_is_found_in_a_manifest_or_behind_an_import() {
    let count = |manifest: &str, code: &str| {
        breaches(&Crate::new("example", manifest, &[("lib.rs", code)]), &[FILES, CLOCK]).len()
    };
    assert_eq!(count("[dev-dependencies]\nfs-err = '3'", "use std::time::SystemTime;"), 0);
    assert_eq!(count("[target.'cfg(unix)'.dependencies]\nfs-err = '3'", ""), 1);
    assert_eq!(count("", "use std::{fmt, fs::File};"), 1);
    assert_eq!(count("", "use std::time::{self as t}; fn f() { t::SystemTime::now(); }"), 1);
}
