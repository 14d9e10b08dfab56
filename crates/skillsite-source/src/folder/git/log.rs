//! The revisions that lead up to `HEAD`, and what each changed. It takes a few runs of git,
//! however many there are, and only commands whose output no setting alters.

use std::{
    collections::HashMap,
    io,
    path::Path,
    time::{Duration, SystemTime},
};

use skillsite_model::Date;

use super::{
    Mode,
    command::{ask, run},
};

/// A commit on the first-parent line.
#[derive(Debug, Clone)]
pub struct Revision {
    /// Its full hash.
    pub commit: String,
    /// Its tag, if it has one.
    pub tag: Option<String>,
    /// The day on which it was committed, and never earlier than that of the revision before.
    pub date: Date,
    tree: String,
}

/// What a revision made of one path.
pub(crate) struct FileChange {
    /// From the top of the work tree. A name that is not UTF-8 has a control character in its place.
    pub(crate) path: String,
    /// Its mode and object; `None` if it was removed.
    pub(in crate::folder) entry: Option<(Mode, String)>,
}

impl FileChange {
    pub(crate) fn is_removal(&self) -> bool {
        self.entry.is_none()
    }
}

pub(crate) fn is_shallow(top: &Path) -> io::Result<bool> {
    Ok(ask(top, &["rev-parse", "--is-shallow-repository"])?.trim() == "true")
}

/// Oldest first, from the first tag if there is one.
pub(crate) fn revisions(top: &Path, today: Date) -> io::Result<Vec<Revision>> {
    if ask(top, &["rev-parse", "--verify", "--quiet", "HEAD"])?.is_empty() {
        return Ok(Vec::new());
    }
    let mut tags = tags(top)?;
    let args = ["rev-list", "--first-parent", "--reverse", "--format=%H %T %ct", "HEAD", "--"];
    let mut revisions: Vec<Revision> = Vec::new();
    for line in ask(top, &args)?.lines() {
        // Every other line is `commit HASH`.
        let [commit, tree, seconds] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
        let previous = revisions.last().map(|revision| revision.date);
        // A clock that ran ahead must not drag all later commits along.
        let date = match day_of(seconds).filter(|date| *date <= today) {
            Some(date) => previous.map_or(date, |previous| previous.max(date)),
            None => previous.unwrap_or(today),
        };
        let tag = tags.remove(commit);
        revisions.push(Revision { commit: commit.to_owned(), tag, date, tree: tree.to_owned() });
    }
    revisions.drain(..revisions.iter().position(|it| it.tag.is_some()).unwrap_or(0));
    Ok(revisions)
}

fn day_of(seconds: &str) -> Option<Date> {
    let since_1970 = Duration::from_secs(seconds.parse().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_1970).map(Date::at)
}

/// One tag for each commit that has any.
fn tags(top: &Path) -> io::Result<HashMap<String, String>> {
    let mut tags = HashMap::new();
    // An annotated tag has a second line, for its commit.
    for line in ask(top, &["show-ref", "--tags", "--dereference"])?.lines() {
        if let Some((object, name)) = line.split_once(" refs/tags/") {
            tags.insert(object.to_owned(), name.trim_end_matches("^{}").to_owned());
        }
    }
    Ok(tags)
}

/// For each revision, how it differs under these paths from the one before. No path means all.
pub(crate) fn changes(
    top: &Path,
    revisions: &[Revision],
    paths: &[String],
) -> io::Result<Vec<Vec<FileChange>>> {
    let empty_tree = ask(top, &["hash-object", "-t", "tree", "--stdin"])?;
    let mut previous = empty_tree.trim();
    let mut pairs = String::new();
    for revision in revisions {
        pairs += &format!("{previous} {}\n", revision.tree);
        previous = &revision.tree;
    }
    let mut args =
        vec!["--literal-pathspecs", "diff-tree", "--stdin", "-r", "-z", "--no-renames", "--"];
    args.extend(paths.iter().map(String::as_str));
    let changes = parse_changes(&run(top, &args, pairs.as_bytes())?);
    changes
        .filter(|changes| changes.len() == revisions.len())
        .ok_or_else(|| io::Error::other("git did not list the changes of every revision"))
}

/// Git repeats each pair on a line, and follows it with `:MODE MODE HASH HASH STATUS\0PATH\0`.
fn parse_changes(mut output: &[u8]) -> Option<Vec<Vec<FileChange>>> {
    let mut all: Vec<Vec<FileChange>> = Vec::new();
    while !output.is_empty() {
        if !output.starts_with(b":") {
            take_until(&mut output, b'\n')?;
            all.push(Vec::new());
            continue;
        }
        let fields = str::from_utf8(take_until(&mut output, 0)?).ok()?;
        let [_, mode, _, object, _] = fields.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let path = take_until(&mut output, 0)?;
        let path = match str::from_utf8(path) {
            Ok(path) => path.to_owned(),
            Err(_) => String::from_utf8_lossy(path).replace(char::REPLACEMENT_CHARACTER, "\u{1a}"),
        };
        let entry = (mode != "000000").then(|| (Mode::of(mode), object.to_owned()));
        all.last_mut()?.push(FileChange { path, entry });
    }
    Some(all)
}

fn take_until<'a>(bytes: &mut &'a [u8], end: u8) -> Option<&'a [u8]> {
    let (taken, rest) = bytes.split_at(memchr::memchr(end, bytes)?);
    *bytes = &rest[1..];
    Some(taken)
}
