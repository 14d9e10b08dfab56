//! Telling that a file in dist can stay.
//!
//! Only in a preview's own folder is the manifest trusted to say so. Elsewhere, a file may have
//! been edited by hand.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use skillsite_model::{ManifestEntry, RelativePath};

use super::{
    dist::{Dist, Mode},
    measured::Measured,
};

/// What a file is to be.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) entry: ManifestEntry,
    pub(super) executable: bool,
    /// If they are at hand, since comparing is quicker than hashing.
    pub(super) bytes: Option<&'a [u8]>,
}

impl Dist {
    /// Whether the file at that path is just what is wanted.
    pub(super) fn holds(&self, path: &RelativePath, wanted: Wanted) -> bool {
        let may_be_there = match self.owned.manifest.get(path) {
            Some(earlier) => *earlier == wanted.entry,
            // Only the top level can hold a file that is the user's and just what we would write.
            None => self.owned.contains(path.as_str()) || !path.as_str().contains('/'),
        };
        may_be_there && is_on_disk(&self.root.join(path), wanted, self.mode).unwrap_or(false)
    }
}

fn is_on_disk(path: &Path, wanted: Wanted, mode: Mode) -> io::Result<bool> {
    let metadata = fs::symlink_metadata(path)?;
    let has_mode =
        skillsite_fs::is_executable(&metadata).is_none_or(|bit| bit == wanted.executable);
    if !metadata.is_file() || metadata.len() != wanted.entry.size || !has_mode {
        return Ok(false);
    }
    // A hard link may join a pinned file to one that changes, so a build that writes replaces it.
    if mode == Mode::Write && skillsite_fs::is_hard_linked(&metadata) {
        return Ok(false);
    }
    if let Some(bytes) = wanted.bytes {
        return Ok(fs::read(path)? == bytes);
    }
    let mut found = Measured::new(io::sink());
    io::copy(&mut File::open(path)?, &mut found)?;
    Ok(found.finish() == wanted.entry)
}
