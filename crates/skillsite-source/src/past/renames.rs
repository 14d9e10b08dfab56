//! Asks git which files were renamed, anywhere in the repository.

use std::{
    collections::HashMap,
    io::{self, Seek, Write},
    path::Path,
    process::Stdio,
};

use skillsite_model::RelativePath;

use crate::folder::git::{command::git_in, log::Revision};

/// A low likeness will do, since a skill's id decides whose past a file is.
const ONLY_RENAMES: [&str; 7] = [
    "-r",
    "-z",
    "--name-status",
    "--find-renames=30%",
    "-l2000",
    "--diff-filter=R",
    "--no-ext-diff",
];

/// Both paths are from the top of the work tree.
pub(super) struct Rename {
    pub(super) from: String,
    pub(super) to: String,
}

/// For each path, the positions at which a file left it, in order, and where that went.
pub(super) struct Trails(HashMap<String, Vec<(usize, String)>>);

impl Trails {
    pub(super) fn read(top: &Path, revisions: &[Revision]) -> io::Result<Self> {
        let mut trails: HashMap<String, Vec<_>> = HashMap::new();
        for (position, renames) in all(top, revisions, ".")?.into_iter().enumerate() {
            for Rename { from, to } in renames {
                trails.entry(from).or_default().push((position, to));
            }
        }
        Ok(Self(trails))
    }

    /// The path that a file had at that position, and each that it had later.
    pub(super) fn follow<'a>(&'a self, mut path: &'a str, mut position: usize) -> Vec<&'a str> {
        let mut trail = vec![path];
        while let Some(departures) = self.0.get(path)
            && let Some((when, to)) = departures.iter().find(|(when, _)| *when > position)
        {
            (path, position) = (to, *when);
            trail.push(path);
        }
        trail
    }
}

/// Enough to follow main files, and much less work for git.
pub(super) fn of_markdown(top: &Path, revisions: &[Revision]) -> io::Result<Vec<Vec<Rename>>> {
    all(top, revisions, ":(icase)*.md")
}

/// The renames that lead to each revision, and last those from the newest one to the index.
fn all(top: &Path, revisions: &[Revision], pathspec: &str) -> io::Result<Vec<Vec<Rename>>> {
    let mut pairs = tempfile::tempfile()?;
    for pair in revisions.windows(2) {
        writeln!(pairs, "{} {}", pair[1].commit, pair[0].commit)?;
    }
    pairs.rewind()?;
    let mut by_commit = ask(top, &["diff-tree", "--stdin"], pathspec, pairs.into())?;

    let mut all = Vec::new();
    for revision in revisions {
        all.push(by_commit.remove(&revision.commit).unwrap_or_default());
    }
    if let Some(newest) = revisions.last() {
        let staged =
            ask(top, &["diff-index", "--cached", &newest.commit], pathspec, Stdio::null())?;
        all.push(staged.into_values().flatten().collect());
    }
    Ok(all)
}

/// Git may name a commit, and follows it with `R100\0FROM\0TO\0` for each rename.
fn ask(
    top: &Path,
    command: &[&str],
    pathspec: &str,
    input: Stdio,
) -> io::Result<HashMap<String, Vec<Rename>>> {
    let output = git_in(top)
        .args(command)
        .args(ONLY_RENAMES)
        .args(["--", pathspec])
        .stdin(input)
        .output()?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("git says: {}", complaint.trim())));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    let mut fields = text.split('\0');
    let mut by_commit: HashMap<String, Vec<Rename>> = HashMap::new();
    let mut commit = "";
    while let Some(field) = fields.next() {
        if !field.starts_with('R') {
            commit = field;
        } else if let Some((from, to)) = fields.next().zip(fields.next()) {
            // A commit can hold any path, and this one's folder will be made on disk.
            if from.parse::<RelativePath>().is_err() {
                continue;
            }
            let rename = Rename { from: from.to_owned(), to: to.to_owned() };
            by_commit.entry(commit.to_owned()).or_default().push(rename);
        }
    }
    Ok(by_commit)
}
