//! A work tree as `git add` would store it: which files count, their modes and their line ends.
//!
//! The bytes come from the disk, so uncommitted work counts. Everything else is asked of the `git`
//! program, in a few runs for each repository, however many files it has.

pub(crate) mod blobs;
pub(crate) mod command;
mod config;
pub(super) mod control;
mod flags;
pub(crate) mod log;
mod questions;
mod unstored;

use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
    thread,
};

use foldhash::{HashMap, HashSet};

use super::{ancestors, names};
use command::{NEW, TRACKED, ask};
use config::Config;
use flags::{Attributes, Flag};
use questions::is_ignored;
pub use questions::{copy_ledger_at, ignores_ledger, would_commit};
pub(super) use questions::{is_linked_work_tree, is_top, records_link, would_ignore};
pub(crate) use questions::{top_of, tracks};

/// The ledger is large, and is no part of any skill.
const ALL_BUT_THE_LEDGER: [&str; 3] = ["--", ".", ":(exclude).releases"];

/// What git's index says of a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    Executable,
    Link,
    Submodule,
    /// It holds something that is tracked.
    Folder,
}

impl Mode {
    /// From the number that git prints.
    fn of(octal: &str) -> Self {
        match octal {
            "100755" => Self::Executable,
            "120000" => Self::Link,
            "160000" => Self::Submodule,
            _ => Self::File,
        }
    }
}

/// The part of one repository that lies in the source. Its paths start from the source.
#[derive(Debug)]
pub(super) struct Repository {
    /// Where git is run: the source, or a repository within it.
    folder: PathBuf,
    /// That folder's path in the source, with a final `/` unless it is empty.
    prefix: String,
    config: Config,
    modes: HashMap<String, Mode>,
    /// The paths that are neither tracked nor ignored, with their folders. Git lists every folder to
    /// answer this, so it is asked only once an untracked path is met.
    new_paths: OnceLock<io::Result<HashSet<String>>>,
    /// The tracked files that a sparse checkout may have kept off the disk.
    pub(super) sparse: Vec<String>,
    /// Git reads every file to answer this, so it is asked only once a file with CRLF is met.
    stored_with_lf: OnceLock<io::Result<HashSet<String>>>,
    /// The few files of which the index says more than their mode.
    flags: HashMap<String, Flag>,
    /// Asked for only where a filter is set up, or a file holds an expanded `$Id$`.
    attributes: OnceLock<io::Result<HashMap<String, Attributes>>>,
}

impl Repository {
    /// The repository around the source, unless there is none or it ignores the source itself.
    pub(super) fn around(root: &Path) -> io::Result<Option<Self>> {
        if top_of(root).is_none() {
            return Ok(None);
        }
        let repository = Self::open(root, "")?;
        if repository.modes.is_empty() && is_ignored(root)? {
            return Ok(None);
        }
        Ok(Some(repository))
    }

    /// The repository that holds `path`, a folder in the source.
    pub(super) fn open(root: &Path, path: &str) -> io::Result<Self> {
        let folder = root.join(path);
        let (config, listing) = thread::scope(|scope| {
            let config = scope.spawn(|| Config::read(&folder));
            let listing = list_files(&folder, &[TRACKED, &["-v", "--stage"]]);
            (config.join(), listing)
        });
        let listing = listing?;
        let mut repository = Self {
            folder,
            prefix: super::join_path(path, ""),
            config: config.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            modes: HashMap::default(),
            new_paths: OnceLock::new(),
            sparse: Vec::new(),
            stored_with_lf: OnceLock::new(),
            flags: HashMap::default(),
            attributes: OnceLock::new(),
        };
        for record in listing.split_terminator('\0') {
            repository.add(record);
        }
        Ok(repository)
    }

    /// Takes in `TAG MODE HASH STAGE<tab>PATH`.
    fn add(&mut self, record: &str) {
        let Some((fields, path)) = record.split_once('\t') else { return };
        let mode = Mode::of(fields.split(' ').nth(1).unwrap_or_default());
        let path = [&self.prefix, path].concat();
        let key = self.key(&path).into_owned();
        for folder in ancestors(&key) {
            if self.modes.contains_key(folder) {
                break;
            }
            self.modes.insert(folder.to_owned(), Mode::Folder);
        }
        if let Some(flag) = Flag::of(record) {
            self.flags.insert(key.clone(), flag);
        }
        self.modes.insert(key, mode);
        if record.starts_with(['S', 's']) {
            self.sparse.push(path);
        }
    }

    fn key<'a>(&self, path: &'a str) -> Cow<'a, str> {
        if self.config.folds_names { names::folded(path).into() } else { path.into() }
    }

    /// Whether git tracks a path, or would if it were added.
    pub(super) fn counts(&self, path: &str) -> io::Result<bool> {
        if self.mode(path).is_some() {
            return Ok(true);
        }
        let new_paths = ask_once(&self.new_paths, || self.list_new_paths())?;
        Ok(new_paths.contains(&*self.key(path)))
    }

    fn list_new_paths(&self) -> io::Result<HashSet<String>> {
        let mut paths = HashSet::default();
        for path in list_files(&self.folder, &[NEW])?.split_terminator('\0') {
            // A repository within this one is listed as a folder.
            let path = [&self.prefix, path.trim_end_matches('/')].concat();
            let key = self.key(&path);
            paths.extend(ancestors(&key).map(str::to_owned));
            paths.insert(key.into_owned());
        }
        Ok(paths)
    }

    /// `None` for a path that git does not track.
    pub(super) fn mode(&self, path: &str) -> Option<Mode> {
        self.modes.get(&*self.key(path)).copied()
    }

    /// Whether a regular file on disk stands for a link, and holds its target.
    pub(super) fn is_link_as_text(&self, path: &str) -> bool {
        !self.config.has_links && self.mode(path) == Some(Mode::Link)
    }

    /// A file's executable bit, where the one on disk does not count.
    pub(super) fn executable(&self, path: &str) -> Option<bool> {
        if self.config.has_modes { None } else { Some(self.mode(path) == Some(Mode::Executable)) }
    }

    /// Whether git would turn this file's CRLF into LF.
    pub(super) fn stores_with_lf(&self, path: &str) -> io::Result<bool> {
        let paths = ask_once(&self.stored_with_lf, || self.list_stored_with_lf())?;
        Ok(paths.contains(&*self.key(path)))
    }

    fn list_stored_with_lf(&self) -> io::Result<HashSet<String>> {
        let mut paths = HashSet::default();
        for record in list_files(&self.folder, &[TRACKED, NEW, &["--eol"]])?.split_terminator('\0')
        {
            if let Some((fields, path)) = record.split_once('\t')
                && is_converted(fields, &self.config)
            {
                paths.insert(self.key(&[&self.prefix, path].concat()).into_owned());
            }
        }
        Ok(paths)
    }
}

/// The answer to a costly question, which only the first caller puts to git.
fn ask_once<T>(
    answer: &OnceLock<io::Result<T>>,
    question: impl FnOnce() -> io::Result<T>,
) -> io::Result<&T> {
    answer.get_or_init(question).as_ref().map_err(|error| io::Error::other(error.to_string()))
}

fn list_files(folder: &Path, options: &[&[&str]]) -> io::Result<String> {
    ask(folder, &[&["ls-files", "-z"], &options.concat()[..], &ALL_BUT_THE_LEDGER].concat())
}

/// Git's rule for line ends, on fields such as `i/lf w/crlf attr/text=auto eol=crlf`: those of the
/// index, those of the work tree, and the attributes.
fn is_converted(fields: &str, config: &Config) -> bool {
    let has = |wanted: &str| fields.split(' ').any(|field| field == wanted);
    if has("attr/text") {
        return true;
    }
    let is_automatic = has("attr/text=auto") || (has("attr/") && config.converts_line_ends);
    // Left to decide, git spares a binary file, and one that was committed with CRLF.
    is_automatic && !has("w/-text") && !has("i/crlf") && !has("i/mixed")
}
