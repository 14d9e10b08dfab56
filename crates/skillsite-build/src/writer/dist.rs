//! The output folder, locked for the length of one build.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use skillsite_fs::FolderLock;
use skillsite_model::RelativePath;

use super::ownership::{Owned, WORK_FOLDER};
use crate::error::Error;

const STAGING: &str = ".skillsite/new";

/// Whether a build writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Bring dist up to date.
    Write,
    /// Only report what is out of date.
    Check,
}

/// Whose the output folder is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Folder {
    /// The user's, who may have changed any file.
    Users,
    /// A preview's. Nobody else writes there, so its manifest can be trusted.
    Scratch,
}

/// The output folder, for the length of one build.
pub(crate) struct Dist {
    pub(super) root: PathBuf,
    pub(super) staging: PathBuf,
    pub(super) mode: Mode,
    pub(super) folder: Folder,
    pub(super) owned: Owned,
    staged_folders: Mutex<HashSet<Box<str>, foldhash::fast::RandomState>>,
    was_created: bool,
    _lock: Option<FolderLock>,
}

impl Dist {
    pub(crate) fn open(root: &Path, folder: Folder, mode: Mode) -> Result<Self, Error> {
        let was_created = mode == Mode::Write && !root.exists();
        if was_created {
            fs_err::create_dir_all(root)?;
        }
        let lock = root.exists().then(|| FolderLock::acquire(root)).transpose()?;
        let dist = Self {
            root: root.to_owned(),
            staging: root.join(STAGING),
            mode,
            folder,
            owned: if root.exists() { Owned::read(root)? } else { Owned::default() },
            staged_folders: Mutex::default(),
            was_created,
            _lock: lock,
        };
        if mode == Mode::Write {
            remove_tree(&dist.staging)?;
        }
        Ok(dist)
    }

    /// Creates the file that is to take the place of `path`, and has `write` fill it.
    ///
    /// Identical files are never hard links. Tools such as `cp` overwrite a file in place, so
    /// copying a new dist over an old one would change a pinned file along with its alias.
    pub(super) fn stage<T>(
        &self,
        path: &RelativePath,
        executable: bool,
        write: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> io::Result<T> {
        let written = self.create_staged(path, executable).and_then(|mut file| write(&mut file));
        written.map_err(|error| {
            let message = format!("cannot write {}: {error}", self.root.join(path).display());
            io::Error::new(error.kind(), message)
        })
    }

    fn create_staged(&self, path: &RelativePath, executable: bool) -> io::Result<File> {
        let made = || self.staged_folders.lock().unwrap_or_else(PoisonError::into_inner);
        let innermost_first = folders_of(path.as_str()).rev().chain([""]);
        let missing: Vec<&str> = innermost_first.take_while(|it| !made().contains(*it)).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(self.staging.join(folder))?;
            made().insert(folder.into());
        }
        // The message of a failed write names the file's place in dist, and not the staged one.
        Ok(skillsite_fs::create_new(&self.staging.join(path), executable)?.into_file())
    }
}

/// However the build ended, nothing staged stays. The journal stays until its commit is through.
impl Drop for Dist {
    fn drop(&mut self) {
        if self.mode == Mode::Write {
            let _ = remove_tree(&self.staging);
            let _ = fs::remove_dir(self.root.join(WORK_FOLDER));
            if self.was_created {
                let _ = fs::remove_dir(&self.root);
            }
        }
    }
}

fn remove_tree(path: &Path) -> io::Result<()> {
    ignore_missing(fs_err::remove_dir_all(path))
}

pub(super) fn ignore_missing(removed: io::Result<()>) -> io::Result<()> {
    match removed {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(())
        }
        removed => removed,
    }
}

/// The folders that hold a path, outermost first.
pub(super) fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
