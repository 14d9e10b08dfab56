//! No file verifies but the one that was signed, white space at its end aside.

use std::sync::LazyLock;

use skillsite_sign::{is_signed, verify};

use crate::files;

static SIGNED: LazyLock<Vec<u8>> =
    LazyLock::new(|| files::read("tests/fixtures/signed-1/dist/index.json"));

pub(super) fn seeds() -> Vec<Vec<u8>> {
    assert!(verify("index.json", &SIGNED).unwrap().is_some());
    vec![SIGNED.clone(), files::read("tests/fixtures/signed-1/dist/skills/notes/versions.json")]
}

pub(super) fn check(input: &[u8]) {
    match verify("index.json", input) {
        Ok(Some(_)) => assert_eq!(input.trim_ascii_end(), SIGNED.trim_ascii_end()),
        Ok(None) => assert!(!is_signed(input)),
        Err(_) => assert!(is_signed(input)),
    }
}
