//! Runs the `git` program, only ever to ask.

use std::{
    io::{self, Write},
    path::Path,
    process::{Command, Output, Stdio},
    thread,
};

/// The options of `git ls-files` for the files that git tracks.
pub(super) const TRACKED: &[&str] = &["--cached"];
/// Those for the files that are neither tracked nor ignored.
pub(super) const NEW: &[&str] = &["--others", "--exclude-standard", "--exclude=.releases"];

/// A hook sets some of these for its own working folder. In another folder they would name the
/// wrong repository or the wrong paths, so git is left to find the repository by itself.
const MISLEADING_VARIABLES: [&str; 15] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
    "GIT_CEILING_DIRECTORIES",
    "GIT_CONFIG",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// The text that git prints when it is run in `folder`.
pub(super) fn ask(folder: &Path, args: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&run(folder, args, b"")?).into_owned())
}

/// What git prints, given this input. Exit code 1 is git's "no match", and no failure.
pub(super) fn run(folder: &Path, args: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let Output { status, stdout, stderr } = output_of(&mut git(folder, args), input)
        .map_err(|error| failure(&format!("git cannot be run: {error}")))?;

    let complaint = String::from_utf8_lossy(&stderr);
    let has_answered = status.success() || (status.code() == Some(1) && complaint.is_empty());
    // Git only warns of a `.gitignore` that it cannot read, and then lists what that file hides.
    if !has_answered || complaint.contains(".gitignore': Permission denied") {
        let words: Vec<&str> = complaint.split_whitespace().collect();
        return Err(failure(&format!("git says: {}", words.join(" "))));
    }
    Ok(stdout)
}

/// The user's `git`, ready to be started in `folder` whatever hook or language we run under.
pub fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for name in MISLEADING_VARIABLES {
        git.env_remove(name);
    }
    git.env("LC_ALL", "C");
    git.env("GIT_NO_LAZY_FETCH", "1");
    // A file monitor is a program that the repository names, and reading must run none.
    git.args(["-c", "core.fsmonitor="]).current_dir(folder);
    git
}

/// A question about the repository that holds `folder`.
pub(super) fn git(folder: &Path, args: &[&str]) -> Command {
    let mut git = git_in(folder);
    git.env("GIT_DISCOVERY_ACROSS_FILESYSTEM", "1").args(args);
    git
}

fn output_of(git: &mut Command, input: &[u8]) -> io::Result<Output> {
    if input.is_empty() {
        return git.stdin(Stdio::null()).output();
    }
    let mut child =
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so one thread doing both would fill a pipe and wait for ever.
    // If git stops reading, its exit code says why.
    thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}

fn failure(cause: &str) -> io::Error {
    io::Error::other(format!(
        "it is in a git work tree, so only git can tell which files are private, and {cause}"
    ))
}
