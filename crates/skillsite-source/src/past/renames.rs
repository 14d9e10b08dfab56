//! Asks git which files were renamed, anywhere in the repository.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io::{self, Seek, Write},
    path::Path,
    process::Stdio,
};

use skillsite_model::RelativePath;

use crate::folder::{
    ancestors,
    git::{command::git_in, log::Revision},
    is_skill_file, join_path, path_from, split_path,
};

/// A low likeness will do, since a skill's id decides whose past a file is.
const DIFF_OPTIONS: [&str; 7] = [
    "-r",
    "-z",
    "--name-status",
    "--find-renames=30%",
    "-l2000",
    "--diff-filter=ACDR",
    "--no-ext-diff",
];

/// Both paths are from the top of the work tree.
pub(super) struct Rename {
    pub(super) from: String,
    pub(super) to: String,
}

/// What git lists for one revision.
#[derive(Default)]
struct Changes<'a> {
    renamed: Vec<(&'a str, &'a str)>,
    deleted: Vec<&'a str>,
    added: HashSet<&'a str>,
}

impl Changes<'_> {
    /// Git takes a file that was rewritten as it moved for a deleted one and a new one. It was
    /// renamed all the same if a skill made the same move from one folder to another.
    fn into_renames(mut self) -> Vec<Rename> {
        let mut destinations: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for (from, to) in self.renamed.iter().filter(|(_, to)| is_skill_file(split_path(to).1)) {
            let (old_folder, new_folder) = without_common_end(from, to);
            destinations.entry(old_folder).or_default().insert(new_folder);
        }
        let mut pairs = self.renamed;
        for from in self.deleted {
            let to = ancestors(from).find_map(|old_folder| {
                let rest = path_from(Path::new(old_folder), Path::new(from));
                let mut new_folders = destinations.get(old_folder)?.iter();
                new_folders.find_map(|folder| self.added.take(join_path(folder, &rest).as_str()))
            });
            pairs.extend(to.map(|to| (from, to)));
        }
        // A commit can hold any path, and this one's folder will be made on disk.
        pairs.retain(|(from, _)| from.parse::<RelativePath>().is_ok());
        pairs.into_iter().map(|(from, to)| Rename { from: from.into(), to: to.into() }).collect()
    }
}

fn without_common_end<'a>(mut a: &'a str, mut b: &'a str) -> (&'a str, &'a str) {
    while !a.is_empty() && split_path(a).1 == split_path(b).1 {
        (a, b) = (split_path(a).0, split_path(b).0);
    }
    (a, b)
}

/// The paths that files had in a series of revisions.
pub(super) struct Trails {
    /// For each path, the positions at which a file left it, in order, and where that went.
    departures: HashMap<String, Vec<(usize, String)>>,
    /// By commit.
    positions: HashMap<String, usize>,
}

impl Trails {
    pub(super) fn read(top: &Path, revisions: &[Revision]) -> io::Result<Self> {
        let mut departures: HashMap<String, Vec<_>> = HashMap::new();
        // This also finds a file that went elsewhere while a new one took its path.
        let renames = all(top, revisions, &["--break-rewrites"])?;
        for (position, renames) in renames.into_iter().enumerate() {
            for Rename { from, to } in renames {
                departures.entry(from).or_default().push((position, to));
            }
        }
        let positions = revisions.iter().map(|it| it.commit.clone()).zip(0..).collect();
        Ok(Self { departures, positions })
    }

    /// The path that a file had in one of the revisions, and each that it had later.
    pub(super) fn follow<'a>(&'a self, mut path: &'a str, start: &Revision) -> Vec<&'a str> {
        let mut position = self.positions[&start.commit];
        let mut trail = vec![path];
        while let Some(departures) = self.departures.get(path)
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
    all(top, revisions, &["--", ":(icase)*.md"])
}

/// The renames that lead to each revision, and last those from the newest one to the index.
fn all(top: &Path, revisions: &[Revision], last_args: &[&str]) -> io::Result<Vec<Vec<Rename>>> {
    let mut pairs = tempfile::tempfile()?;
    for pair in revisions.windows(2) {
        writeln!(pairs, "{} {}", pair[1].commit, pair[0].commit)?;
    }
    pairs.rewind()?;
    let mut by_commit = ask(top, &["diff-tree", "--stdin"], last_args, pairs.into())?;

    let mut all = Vec::new();
    for revision in revisions {
        all.push(by_commit.remove(&revision.commit).unwrap_or_default());
    }
    if let Some(newest) = revisions.last() {
        let staged =
            ask(top, &["diff-index", "--cached", &newest.commit], last_args, Stdio::null())?;
        all.push(staged.into_values().flatten().collect());
    }
    Ok(all)
}

/// Git may name a commit, and follows it with `A\0PATH\0`, `D\0PATH\0` or `R100\0FROM\0TO\0` for each
/// file. A rename has `C` for `R` if a new file took the old path.
fn ask(
    top: &Path,
    command: &[&str],
    last_args: &[&str],
    input: Stdio,
) -> io::Result<HashMap<String, Vec<Rename>>> {
    let output =
        git_in(top).args(command).args(DIFF_OPTIONS).args(last_args).stdin(input).output()?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("git says: {}", complaint.trim())));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    let mut fields = text.split('\0');
    let mut by_commit: HashMap<&str, Changes> = HashMap::new();
    let mut commit = "";
    while let Some(field) = fields.next() {
        let changes = by_commit.entry(commit).or_default();
        match field.chars().next() {
            Some('A') => changes.added.extend(fields.next()),
            Some('D') => changes.deleted.extend(fields.next()),
            Some('C' | 'R') => changes.renamed.extend(fields.next().zip(fields.next())),
            _ => commit = field,
        }
    }
    Ok(by_commit.into_iter().map(|(commit, it)| (commit.to_owned(), it.into_renames())).collect())
}
