//! Any lock is refused, or restores to folders that have its files and then stays as it is.

use std::{fs, sync::Once};

use serde_json::Value;
use skillsite_client::{
    Options,
    install::{self, DriftKind, LOCK_FILE, Request},
};

use crate::files;

const FOLDER: &str = ".agents/skills";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    copy_site();
    let request = Request {
        site: Some("dist".parse().unwrap()),
        skills: vec!["report@^2".parse().unwrap(), "notes".parse().unwrap()],
        ..Request::default()
    };
    install::install(&request, &options()).unwrap();
    let written = fs::read(LOCK_FILE).unwrap();
    assert!(stays_here(&serde_json::from_slice(&written).unwrap()));
    let mut seeds = files::read_all("tests/e2e/agent", ".lock");
    seeds.push(written);
    seeds
}

pub(super) fn check(input: &[u8]) {
    copy_site();
    files::write(LOCK_FILE, input);
    let is_read = install::locked_sites().is_ok();
    if !is_read || !serde_json::from_slice(input).is_ok_and(|lock| stays_here(&lock)) {
        return;
    }
    files::remove(".agents");
    let request = Request::default();
    // A skill that cannot be restored is a notice, and the others still are.
    if !install::install(&request, &options()).is_ok_and(|report| report.notices.is_empty()) {
        return;
    }
    for drift in install::check(&request.target).unwrap().drift {
        assert!(matches!(drift.kind, DriftKind::Unmet(_)), "{drift:?}");
    }
    let restored = fs::read(LOCK_FILE).unwrap();
    install::install(&request, &options()).unwrap();
    assert_eq!(fs::read(LOCK_FILE).unwrap(), restored);
}

fn copy_site() {
    static COPY: Once = Once::new();
    COPY.call_once(|| files::copy("tests/fixtures/format-2/dist", "dist"));
}

fn options() -> Options {
    Options { today: "2027-03-20".parse().unwrap(), ..Options::default() }
}

/// Whether a restore would read only the copied site, and write only the usual folder.
fn stays_here(lock: &Value) -> bool {
    let is_usual = |(name, content): (&String, &Value)| {
        let entries: Vec<&Value> = match content {
            Value::Object(entries) => entries.values().collect(),
            Value::Array(selections) => selections.iter().collect(),
            _ => return false,
        };
        name == FOLDER && entries.iter().all(|entry| entry["site"] == "dist")
    };
    let is_all_usual = |part: &Value| part.as_object().is_some_and(|it| it.iter().all(is_usual));
    is_all_usual(&lock["folders"]) && (lock["follow"].is_null() || is_all_usual(&lock["follow"]))
}
