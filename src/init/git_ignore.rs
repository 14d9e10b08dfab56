//! Keeps the output and the private files of a project out of git.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
};

use skillsite_source::starter;

use crate::new_file;

/// The token file, the signing key and the logs, as the manual names them.
const PRIVATE_FILES: [&str; 4] = ["/tokens", "/site-key", "/access.jsonl*", "/calls.jsonl*"];

/// What became of `.gitignore`.
#[derive(Debug)]
pub enum GitIgnore {
    /// There was none, and now there is.
    Created,
    /// It speaks of every path already.
    Kept,
    /// These lines were added to it.
    Extended(Vec<String>),
    /// It is a link or UTF-16, which git does not read, and it lacks these lines.
    Unreadable(Vec<String>),
}

/// Adds the output and the private files to `.gitignore`, unless it speaks of them already.
pub(super) fn update(out: &Path) -> io::Result<GitIgnore> {
    let path = Path::new(".gitignore");
    let mut wanted = Vec::new();
    // Where the site is committed on purpose, its new files must be too.
    if !starter::is_committed(out)? {
        let out = out.to_string_lossy();
        wanted.push(format!("/{}/", out.trim_start_matches("./").trim_end_matches('/')));
    }
    wanted.extend(PRIVATE_FILES.map(str::to_owned));
    if path.symlink_metadata().is_err() {
        let is_new = new_file::create(path, (wanted.join("\n") + "\n").as_bytes())?;
        return Ok(if is_new { GitIgnore::Created } else { GitIgnore::Kept });
    }

    let saved = String::from_utf8_lossy(&fs_err::read(path)?).into_owned();
    let present: BTreeSet<&str> = saved.lines().map(bare_pattern).collect();
    wanted.retain(|line| !present.contains(bare_pattern(line)));
    if wanted.is_empty() {
        return Ok(GitIgnore::Kept);
    }
    if saved.contains('\0') || path.is_symlink() {
        return Ok(GitIgnore::Unreadable(wanted));
    }
    let line_end = if saved.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if saved.is_empty() || saved.ends_with('\n') { "" } else { line_end };
    let addition = format!("{start}{}{line_end}", wanted.join(line_end));
    fs_err::OpenOptions::new().append(true).open(path)?.write_all(addition.as_bytes())?;
    Ok(GitIgnore::Extended(wanted))
}

/// The path that a line speaks of, whether it ignores or keeps it.
fn bare_pattern(line: &str) -> &str {
    line.trim().trim_matches(['\u{feff}', '!', '/'])
}
