//! No refusal of a git address repeats its password, and no revision can pass for an option.

use skillsite_import::git::{Address, Revision};

use crate::files;

/// It has a letter that no mutation is likely to make, so it is in a message only if it leaked.
const PASSWORD: &str = "pässw0rd";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "https://example.com/a/b.git@v1.0",
        "https://example.com:8443/@scope/skills?x=1#y",
        "ssh://git@[::1]:22/a@fix/x",
        "git@example.com:a/b@pkg@1.0",
        "file:///no/such%20folder",
        "ext::sh",
        "./up@main",
    ])
}

pub(super) fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let _ = text.parse::<Address>();
    if text.parse::<Revision>().is_ok() {
        assert!(!text.starts_with(['-', '+']) && !text.contains([':', ' ', '\n', '\0']));
    }
    if !text.contains(PASSWORD)
        && let Err(refusal) = format!("https://me:{PASSWORD}@{text}").parse::<Address>()
    {
        assert!(!refusal.to_string().contains(PASSWORD), "{refusal}");
    }
}
