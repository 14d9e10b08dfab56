//! Puts files into dist so that it is whole at every moment.
//!
//! A file that differs from what is there is first written under `dist/.skillsite/`. Only when all
//! are written are they renamed into place: skills first, then what lists them, the manifest last.
//! Before the first rename, a journal notes which paths are ours, so the build after a killed one
//! can tell its leftovers from the user's files.

mod commit;
mod draft;
mod output;
mod ownership;
mod unchanged;

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Mutex,
};

pub(crate) use draft::Draft;
pub(crate) use output::{Output, Part};
use ownership::Owned;
pub use ownership::{RefusedOutput, check_paths};
use skillsite_source::FolderLock;
pub(crate) use unchanged::Stamp;

use crate::Error;

/// Marks a folder as a dist while a build runs in it, and after one was killed.
const WORK_FOLDER: &str = ".skillsite";
const STAGING: &str = ".skillsite/new";
const JOURNAL: &str = ".skillsite/journal";

const BUFFER_BYTES: usize = 256 << 10;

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
    root: PathBuf,
    staging: PathBuf,
    mode: Mode,
    owned: Owned,
    staged_folders: Mutex<HashSet<Box<str>, foldhash::fast::RandomState>>,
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

    /// The folder's real path, if this build writes to it.
    pub(crate) fn written_folder(&self) -> Option<PathBuf> {
        self.root.canonicalize().ok().filter(|_| self.mode == Mode::Write)
    }

    pub(crate) fn output(&self) -> Output<'_> {
        Output::new(self)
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
    absent_is_fine(fs_err::remove_dir_all(path))
}

fn absent_is_fine(removed: io::Result<()>) -> io::Result<()> {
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
fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
