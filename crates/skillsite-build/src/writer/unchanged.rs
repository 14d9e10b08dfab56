//! Telling that a file in dist can stay.
//!
//! Only in a preview's own folder is the manifest trusted to say so. Elsewhere, a file may have
//! been edited by hand.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use super::Mode;

/// Whether the file on disk is exactly these pieces, which together have `size` bytes.
pub(super) fn holds(
    path: &Path,
    pieces: &[&[u8]],
    size: u64,
    executable: bool,
    mode: Mode,
) -> io::Result<bool> {
    let metadata = fs::symlink_metadata(path)?;
    let has_mode = skillsite_fs::is_executable(&metadata).is_none_or(|bit| bit == executable);
    if !metadata.is_file() || metadata.len() != size || !has_mode {
        return Ok(false);
    }
    // A hard link may join a pinned file to one that changes, so a build that writes replaces it.
    if mode == Mode::Write && skillsite_fs::is_hard_linked(&metadata) {
        return Ok(false);
    }
    let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
    for mut expected in pieces.iter().copied() {
        while !expected.is_empty() {
            let found = file.fill_buf()?;
            let length = found.len().min(expected.len());
            if length == 0 || found[..length] != expected[..length] {
                return Ok(false);
            }
            file.consume(length);
            expected = &expected[length..];
        }
    }
    Ok(true)
}
