//! Whatever an import's record holds, an update keeps the author's edit, and a second update finds
//! nothing more to do.

use std::{collections::HashSet, fs, path::Path};

use serde_json::Value;
use skillsite_import::git::{Destination, Mode, Status, UpdateRequest, update};
use skillsite_source::{Options, Policy, Source};

use crate::files;

const FIXTURE: &str = "tests/fixtures/import-record-1";
const SKILL: &str = "project/skills/pdf/SKILL.md";
const EDIT: &str = "The author's own line.\n";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::read_all(FIXTURE, ".json")
}

pub(super) fn check(input: &[u8]) {
    // An update fetches whatever the record names, so that must stay the folder beside it.
    let Ok(record) = serde_json::from_slice::<Value>(input) else { return };
    if record["from"] != "./../up" {
        return;
    }
    files::copy(FIXTURE, "project");
    files::write("project/skills/pdf/.skillsite-import.json", input);
    files::write(SKILL, fs::read_to_string(SKILL).unwrap() + "\n" + EDIT);
    files::write("project/up/pdf/new.txt", "New upstream.\n");

    let destination = Destination {
        root: Path::new("project/skills"),
        options: &Options::default(),
        ids: HashSet::from(["pdf".parse().unwrap()]),
        judge: &|source: &mut Source| source.judge(&Policy::default()),
    };
    let request = UpdateRequest { skills: Vec::new(), revision: None, mode: Mode::Write };
    let first = update(&destination, &request).unwrap();
    assert!(fs::read_to_string(SKILL).unwrap().contains(EDIT));
    if first[0].status == Status::Updated {
        assert_eq!(update(&destination, &request).unwrap()[0].status, Status::Current);
    }
}
