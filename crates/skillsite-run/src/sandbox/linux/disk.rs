//! Keeps a script from filling a disk, and removes what it leaves in its temporary folder.

use std::{
    fs,
    io::{self, ErrorKind},
    os::{fd::OwnedFd, unix::fs::MetadataExt},
    path::Path,
};

use rustix::fs::{Mode, OFlags, fstatvfs};

/// The unit of a file's `st_blocks`.
pub(super) const BLOCK_BYTES: u64 = 512;
/// What even an empty file counts for, so that their number is limited too.
const MIN_FILE_BYTES: u64 = 4096;

/// Half of what was free on one file system when the script started.
///
/// A granted folder may be too large to measure, and a script can hold files where no listing
/// shows them. Free space shows them all, but also what other programs write. So it cannot tell
/// the script's own use, and serves only to stop it before the disk is full.
pub(super) struct Reserve {
    /// Held open, as the script may rename the path.
    place: OwnedFd,
    blocks: u64,
    files: u64,
}

impl Reserve {
    /// That of the file system which holds this path.
    pub(super) fn at(path: &Path) -> io::Result<Self> {
        let place = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let free = fstatvfs(&place)?;
        Ok(Self { place, blocks: free.f_bavail / 2, files: free.f_favail / 2 })
    }

    pub(super) fn is_reached(&self) -> bool {
        fstatvfs(&self.place)
            .is_ok_and(|free| free.f_bavail < self.blocks || free.f_favail < self.files)
    }
}

/// The space that a folder's content takes, counted no further than just past `limit`.
pub(super) fn bytes_in(folder: &Path, limit: u64) -> u64 {
    let mut bytes = 0;
    let mut pending = vec![folder.to_owned()];
    while let Some(next) = pending.pop() {
        let entries = match fs::read_dir(next) {
            Ok(entries) => entries,
            Err(error) if has_gone(&error) => continue,
            // A folder that is closed or too deep to list could hold anything.
            Err(_) => return u64::MAX,
        };
        for entry in entries.flatten() {
            let file = match entry.metadata() {
                Ok(file) => file,
                Err(error) if has_gone(&error) => continue,
                Err(_) => return u64::MAX,
            };
            // Each name of a file counts for its share.
            let share = file.blocks() * BLOCK_BYTES / file.nlink().max(1);
            bytes += share.max(MIN_FILE_BYTES);
            if bytes > limit {
                return bytes;
            }
            if file.is_dir() {
                pending.push(entry.path());
            }
        }
    }
    bytes
}

/// The script goes on working while its files are listed.
fn has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Removes a folder, also where parts of it were made unreadable or read-only. No process of the
/// script may be left, or it could put a link in a folder's place.
pub(super) fn remove(folder: &Path) -> io::Result<()> {
    if fs::remove_dir_all(folder).is_ok() {
        return Ok(());
    }
    let mut closed = vec![folder.to_owned()];
    while let Some(next) = closed.pop() {
        rustix::fs::chmod(&next, Mode::RWXU)?;
        for entry in fs::read_dir(next)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                closed.push(entry.path());
            }
        }
    }
    fs::remove_dir_all(folder)
}
