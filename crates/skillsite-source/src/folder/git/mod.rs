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
mod unstored;

use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
    thread,
};

use foldhash::{HashMap, HashSet};

use super::{LEDGER_FOLDER, ancestors, names};
use command::ask;
use config::Config;
use flags::{Attributes, Flag};

/// The ledger is large, and is no part of any skill.
const ALL_BUT_THE_LEDGER: [&str; 3] = ["--", ".", ":(exclude).releases"];

const TRACKED: &[&str] = &["--cached"];
/// The files that are neither tracked nor ignored.
const NEW: &[&str] = &["--others", "--exclude-standard", "--exclude=.releases"];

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

/// Whether a folder is the top of a work tree. In a submodule or a linked one, `.git` is a file.
pub(super) fn is_top(folder: &Path) -> bool {
    let marker = folder.join(".git");
    marker.is_file() || (marker.is_dir() && marker.join("HEAD").try_exists().unwrap_or(true))
}

/// Whether a folder was made by `git worktree add`. A submodule's own folder has no `commondir`.
pub(super) fn is_linked_work_tree(folder: &Path) -> bool {
    let marker = std::fs::read_to_string(folder.join(".git")).unwrap_or_default();
    let own_folder = marker.trim_end().strip_prefix("gitdir: ");
    own_folder.is_some_and(|own_folder| folder.join(own_folder).join("commondir").is_file())
}

/// Whether git records a link under this name, whatever the checkout has made of it.
pub(super) fn records_link(folder: &Path, name: &str) -> io::Result<bool> {
    Ok(top_of(folder).is_some()
        && ask(folder, &["ls-files", "--stage", "--", name])?.starts_with("120000 "))
}

/// The top of the work tree that holds an absolute path.
pub(crate) fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_top(folder))
}

/// Whether git ignores a folder, and tracks nothing in it.
fn is_ignored(folder: &Path) -> io::Result<bool> {
    // Asked from within, git would match `folder/*` against the folder itself.
    match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(name)) if !is_top(folder) => {
            let path = format!("./{}", name.to_string_lossy());
            Ok(!ask(parent, &["check-ignore", "--", &path])?.is_empty())
        }
        _ => Ok(false),
    }
}

/// Those of the paths that git would ignore if they were new. They need not exist.
pub(super) fn would_ignore(root: &Path, paths: &[&str]) -> io::Result<Vec<String>> {
    // `./` keeps a name that starts with a colon from being read as a pattern.
    let input: String = paths.iter().flat_map(|path| ["./", path, "\0"]).collect();
    let args = ["check-ignore", "--no-index", "--stdin", "-z"];
    let output = command::run(root, &args, input.as_bytes())?;
    let output = String::from_utf8_lossy(&output);
    let ignored = output.split_terminator('\0');
    Ok(ignored.map(|path| path.trim_start_matches("./").to_owned()).collect())
}

/// Whether a commit of the source would lack its ledger, or a part of it.
pub fn ignores_ledger(root: &Path) -> io::Result<bool> {
    let root = fs_err::canonicalize(root)?;
    if top_of(&root).is_none() {
        return Ok(false);
    }
    let args = ["ls-files", "--others", "--ignored", "--exclude-standard", "--", LEDGER_FOLDER];
    Ok(!ask(&root, &args)?.is_empty() && !is_ignored(&root)?)
}

/// Writes the source's ledger, as a branch or commit has it, into the folder `copy`. If the
/// revision has none, nothing is written.
pub fn copy_ledger_at(root: &Path, revision: &str, copy: &Path) -> io::Result<()> {
    let root = fs_err::canonicalize(root)?;
    let top = top_of(&root).ok_or_else(|| io::Error::other("the source is not in git"))?;
    let resolve = |name: String| -> io::Result<Option<String>> {
        let hash = ask(&root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name])?;
        Ok(hash.lines().next().map(str::to_owned))
    };
    let commit = resolve(format!("{revision}^{{commit}}"))?
        .ok_or_else(|| io::Error::other("git knows no such branch or commit"))?;
    let Some(tree) = resolve(format!("{commit}:./{LEDGER_FOLDER}"))? else { return Ok(()) };
    let archive = std::path::absolute(copy.join("ledger.tar"))?;
    ask(top, &["archive", "--output", &archive.to_string_lossy(), &tree])?;
    tar::Archive::new(fs_err::File::open(archive)?).unpack(copy.join(LEDGER_FOLDER))
}

/// Whether git tracks anything in a folder.
pub(crate) fn tracks(folder: &Path) -> io::Result<bool> {
    let folder = fs_err::canonicalize(folder)?;
    Ok(top_of(&folder).is_some() && !ask(&folder, &["ls-files"])?.is_empty())
}

/// Whether a file lies in the work tree around `root`, and git tracks it or would add it.
pub fn would_commit(root: &Path, file: &Path) -> io::Result<bool> {
    let root = fs_err::canonicalize(root)?;
    // A pipe has no path.
    let (Some(top), Ok(file)) = (top_of(&root), file.canonicalize()) else { return Ok(false) };
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return Ok(false) };
    if !folder.starts_with(top) || folder.starts_with(top.join(".git")) {
        return Ok(false);
    }
    let path = format!(":(literal){}", name.to_string_lossy());
    Ok(!ask(folder, &[&["ls-files"], TRACKED, NEW, &["--", &path]].concat())?.is_empty())
}
