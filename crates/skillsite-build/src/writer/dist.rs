//! The output folder, locked for the length of one build.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Mutex,
};

use skillsite_fs::FolderLock;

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

/// The output folder, for the length of one build.
pub(crate) struct Dist {
    pub(super) root: PathBuf,
    pub(super) staging: PathBuf,
    pub(super) mode: Mode,
    /// Whether nobody else writes here, so that the manifest can be trusted.
    pub(crate) is_scratch: bool,
    pub(super) owned: Owned,
    pub(super) staged_folders: Mutex<HashSet<Box<str>, foldhash::fast::RandomState>>,
    was_created: bool,
    _lock: Option<FolderLock>,
}

impl Dist {
    pub(crate) fn open(root: &Path, mode: Mode) -> Result<Self, Error> {
        let was_created = mode == Mode::Write && !root.exists();
        if was_created {
            fs_err::create_dir_all(root)?;
        }
        let lock = root.exists().then(|| FolderLock::acquire(root)).transpose()?;
        let dist = Self {
            root: root.to_owned(),
            staging: root.join(STAGING),
            mode,
            is_scratch: false,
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
