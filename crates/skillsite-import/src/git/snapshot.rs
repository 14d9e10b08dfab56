//! The files of one upstream revision or folder. Links are followed in this listing and never on
//! disk, so none can lead to a file of the user's.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use skillsite_model::RelativePath;

use super::{
    error::Error,
    fetch::Repository,
    files::File,
    location::{Location, Revision},
    paths,
};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;
const MAX_LINK_BYTES: u64 = 4096;

/// A repository that was fetched, or a plain folder.
pub(super) enum Store {
    Git(Repository),
    Folder(PathBuf),
}

impl Store {
    pub(super) fn open(location: &Location, revisions: &[Option<Revision>]) -> Result<Self, Error> {
        match location {
            Location::Local(path) if path.is_dir() && !is_repository(path) => {
                Ok(Self::Folder(path.clone()))
            }
            _ => Repository::fetch(location, revisions).map(Self::Git),
        }
    }

    pub(super) fn snapshot(&self, revision: &Option<Revision>) -> Result<Snapshot<'_>, Error> {
        match self {
            Self::Git(repository) => {
                let commit = repository.commit(revision)?;
                let entries = list_commit(repository, &commit)?;
                Ok(Snapshot { store: self, commit: Some(commit), entries })
            }
            Self::Folder(path) if revision.is_some() => Err(Error::Address(format!(
                "{} is not the top of a repository, so it has no revisions",
                path.display()
            ))),
            Self::Folder(path) => {
                Ok(Snapshot { store: self, commit: None, entries: list_folder(path)? })
            }
        }
    }
}

pub(super) enum Entry {
    /// `key` is git's name for the object, or the path in a folder.
    File {
        key: String,
        size: u64,
        executable: bool,
    },
    Link(String),
    Submodule,
}

/// What a path leads to.
pub(super) enum Target {
    File(String),
    Folder(String),
    Submodule(String),
    /// Nothing, or something outside the repository.
    Missing,
}

pub(super) struct Snapshot<'a> {
    store: &'a Store,
    pub(super) commit: Option<String>,
    pub(super) entries: BTreeMap<String, Entry>,
}

impl Snapshot<'_> {
    /// Everything in a folder and below it.
    pub(super) fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let following = self.entries.range(start.clone()..).map(|(path, _)| path.as_str());
        following.take_while(move |path| path.starts_with(&start))
    }

    pub(super) fn submodules(&self) -> impl Iterator<Item = &str> {
        let found = self.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Submodule));
        found.map(|(path, _)| path.as_str())
    }

    /// Follows a path from the top, through its dots and links.
    pub(super) fn resolve(&self, path: &str) -> Target {
        let mut pending: Vec<&str> = path.rsplit('/').collect();
        let mut reached = String::new();
        let mut links = 0;
        while let Some(part) = pending.pop() {
            match part {
                "" | "." => continue,
                ".." if reached.is_empty() => return Target::Missing,
                ".." => {
                    reached.truncate(paths::split(&reached).0.len());
                    continue;
                }
                _ => {}
            }
            let next = paths::join(&reached, part);
            match self.entries.get(&next) {
                Some(Entry::Link(target)) if target.starts_with('/') || links == MAX_LINKS => {
                    return Target::Missing;
                }
                Some(Entry::Link(target)) => {
                    links += 1;
                    pending.extend(target.rsplit('/'));
                }
                Some(Entry::Submodule) => return Target::Submodule(next),
                _ => reached = next,
            }
        }
        if self.entries.contains_key(&reached) {
            Target::File(reached)
        } else if self.under(&reached).next().is_some() {
            Target::Folder(reached)
        } else {
            Target::Missing
        }
    }

    /// Reads a file that [`Snapshot::resolve`] gave, if it has at most `limit` bytes.
    pub(super) fn read(&self, path: &str, limit: u64) -> Result<File, Error> {
        let Some(Entry::File { key, size, executable }) = self.entries.get(path) else {
            return Err(Error::file(path, "this is not a file"));
        };
        if *size > limit {
            return Err(Error::file(path, format!("it is {size} bytes, and the limit is {limit}")));
        }
        let bytes = match self.store {
            Store::Git(repository) => repository.blob(key)?,
            Store::Folder(folder) => fs_err::read(folder.join(key))?,
        };
        Ok(File { bytes, executable: *executable })
    }
}

/// Whether a path stays in the folder that it is joined to, and out of any repository's own files.
pub(super) fn is_safe(path: &str) -> bool {
    let is_git = |part: &str| {
        let name = part.trim_end_matches(['.', ' ']);
        name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
    };
    path.parse::<RelativePath>().is_ok() && !path.split('/').any(is_git)
}

fn is_repository(path: &Path) -> bool {
    path.join(".git").exists() || (path.join("HEAD").is_file() && path.join("objects").is_dir())
}

fn list_commit(repository: &Repository, commit: &str) -> io::Result<BTreeMap<String, Entry>> {
    let mut entries = BTreeMap::new();
    for listed in repository.list(commit)? {
        let entry = match listed.mode.as_str() {
            "160000" => Entry::Submodule,
            // It is not read, and is reported like any link that leads out of the repository.
            "120000" if listed.size > MAX_LINK_BYTES => Entry::Link("/".to_owned()),
            "120000" => {
                Entry::Link(String::from_utf8_lossy(&repository.blob(&listed.object)?).into_owned())
            }
            mode => {
                Entry::File { key: listed.object, size: listed.size, executable: mode == "100755" }
            }
        };
        entries.insert(listed.path, entry);
    }
    Ok(entries)
}

/// Leaves out what the folder's `.gitignore` files keep private.
fn list_folder(folder: &Path) -> io::Result<BTreeMap<String, Entry>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).git_exclude(true).parents(true);
    walk.filter_entry(|found| found.file_name() != ".git" && found.file_name() != "node_modules");
    let mut entries = BTreeMap::new();
    for found in walk.build() {
        let found = found.map_err(io::Error::other)?;
        let inside = found.path().strip_prefix(folder).map_err(io::Error::other)?;
        let path = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let metadata = fs_err::symlink_metadata(found.path())?;
        if metadata.is_symlink() {
            let target = fs_err::read_link(found.path())?;
            entries.insert(path, Entry::Link(target.to_string_lossy().into_owned()));
        } else if metadata.is_file() {
            let executable = skillsite_fs::is_executable(&metadata).unwrap_or(false);
            entries
                .insert(path.clone(), Entry::File { key: path, size: metadata.len(), executable });
        }
    }
    Ok(entries)
}
