//! Whatever the record of an OpenAPI import holds, the next import keeps the author's edit, and
//! the one after it changes nothing.

use std::{fs, sync::LazyLock};

use skillsite_import::openapi::{Document, Options};

use super::openapi::{DESCRIPTION, assert_settled, import};
use crate::files;

const FIXTURE: &str = "tests/fixtures/openapi-record-1";
const SKILL: &str = "skills/list-pets/SKILL.md";
const EDIT: &str = "The author's own line.\n";

static DOCUMENT: LazyLock<Document> =
    LazyLock::new(|| Document::parse(&files::read(DESCRIPTION)).unwrap());

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::read_all(FIXTURE, ".json")
}

pub(super) fn check(input: &[u8]) {
    files::remove("skills");
    files::copy(FIXTURE, "skills/list-pets");
    files::write("skills/list-pets/.skillsite-openapi.json", input);
    files::write(SKILL, fs::read_to_string(SKILL).unwrap() + "\n" + EDIT);

    let options = Options { operations: vec!["GET /pets".to_owned()], ..Options::default() };
    if import(&DOCUMENT, &options).is_ok() {
        assert_settled(&DOCUMENT, &options);
    }
    assert!(fs::read_to_string(SKILL).unwrap().contains(EDIT));
}
