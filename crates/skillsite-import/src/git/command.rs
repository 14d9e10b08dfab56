//! Runs the user's `git`, with their credentials and proxies, in a folder of our own.

use std::{
    io,
    path::Path,
    process::{Command, Output, Stdio},
};

/// Nothing is ever checked out, so no filter runs. These turn off what a fetch could still start.
const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "protocol.ext.allow=never",
    "protocol.fd.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
    "safe.bareRepository=all",
];

pub(super) fn git(folder: &Path) -> Command {
    let mut git = skillsite_source::git_in(folder);
    for setting in SETTINGS {
        git.args(["-c", setting]);
    }
    git.stdin(Stdio::null());
    git
}

/// How git ended, and what it printed.
pub(super) fn output(git: &mut Command) -> io::Result<Output> {
    git.output().map_err(|error| io::Error::other(format!("git cannot be run: {error}")))
}

/// What git printed. If it failed, the error is its complaint.
pub(super) fn run(git: &mut Command) -> io::Result<Vec<u8>> {
    let output = output(git)?;
    if output.status.success() { Ok(output.stdout) } else { Err(complaint(&output)) }
}

pub(super) fn complaint(output: &Output) -> io::Error {
    let said = String::from_utf8_lossy(&output.stderr);
    let words: Vec<&str> = said.split_whitespace().collect();
    io::Error::other(format!("git says: {}", words.join(" ")))
}
