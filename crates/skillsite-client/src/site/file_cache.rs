//! The files of skills, kept by hash for every command and project, and for offline restores.
//!
//! It is only ever a saving. A file that is damaged counts as absent, and one that cannot be
//! written is left out. Past a size, the files that have gone unused for longest are removed.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Once,
    time::{Duration, SystemTime},
};

use skillsite_fs::Readers;
use skillsite_model::{FileEntry, Sha256};
use walkdir::WalkDir;

use super::Options;

/// Marks a program, for the sake of a lock of format 1, which does not say.
const EXECUTABLE: &str = "x";

const MAX_BYTES: u64 = 1 << 30;
/// What even the smallest file takes on a disk.
const BLOCK_BYTES: u64 = 4096;

/// Its time is that of the last trim, which lists every file and so is not made at each write.
const TRIM_STAMP: &str = "trimmed";
const TRIM_INTERVAL: Duration = Duration::from_secs(60 * 60);

pub(crate) struct FileCache {
    folder: Option<PathBuf>,
    first_write: Once,
}

pub(crate) struct CachedFile {
    pub(crate) bytes: Vec<u8>,
    pub(crate) was_executable: bool,
}

impl FileCache {
    pub(crate) fn new(options: &Options) -> Self {
        let folder = options.cache.as_ref().map(|cache| cache.join("files"));
        Self { folder, first_write: Once::new() }
    }

    pub(crate) fn get(&self, hash: &Sha256) -> Option<CachedFile> {
        let plain = path_of(self.folder.as_ref()?, hash);
        for (path, was_executable) in [(plain.with_extension(EXECUTABLE), true), (plain, false)] {
            if let Ok(bytes) = fs::read(&path)
                && Sha256::of(&bytes) == *hash
            {
                // Many systems keep no time of access.
                let file = fs::File::options().write(true).open(&path);
                let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
                return Some(CachedFile { bytes, was_executable });
            }
        }
        None
    }

    /// Keeps a file that was verified against its entry.
    pub(crate) fn put(&self, file: &FileEntry, bytes: &[u8]) {
        let Some(folder) = &self.folder else { return };
        self.first_write.call_once(|| trim_if_due(folder));
        let mut path = path_of(folder, &file.sha256);
        if file.executable {
            path.set_extension(EXECUTABLE);
        }
        if path.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok()) {
            let _ = skillsite_fs::replace(&path, bytes, Readers::Owner);
        }
    }
}

fn path_of(folder: &Path, hash: &Sha256) -> PathBuf {
    let name = hash.to_string();
    folder.join(&name[..2]).join(&name[2..])
}

fn trim_if_due(folder: &Path) {
    let stamp = folder.join(TRIM_STAMP);
    let age = stamp.metadata().and_then(|stamp| stamp.modified()).ok().map(|time| time.elapsed());
    if matches!(age, Some(Ok(age)) if age < TRIM_INTERVAL) {
        return;
    }
    let _ = skillsite_fs::replace(&stamp, b"", Readers::Owner);

    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(2).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata()
            && let Ok(last_used) = metadata.modified()
        {
            files.push((last_used, metadata.len().max(BLOCK_BYTES), entry.into_path()));
        }
    }
    files.sort_unstable();
    let mut total = 0;
    for (_, size, path) in files.into_iter().rev() {
        total += size;
        if total > MAX_BYTES {
            let _ = fs::remove_file(path);
        }
    }
}
