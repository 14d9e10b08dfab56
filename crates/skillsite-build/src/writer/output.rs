//! Takes the emitters' files, from any thread, and stages those that differ from what is in dist.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use skillsite_model::{FileEntry, ManifestEntry, RelativePath, Sha256, Sha256Writer};

use super::{Dist, Mode, STAGING, folders_of};

const BUFFER_BYTES: usize = 256 << 10;

pub(crate) struct Output<'a> {
    dist: &'a Dist,
    /// Every file of the new dist.
    pub(super) entries: Mutex<Vec<(RelativePath, ManifestEntry)>>,
    /// Those that are staged, in the order in which they were put.
    pub(super) changed: Mutex<Vec<RelativePath>>,
    staged_folders: Mutex<HashSet<Box<str>, foldhash::fast::RandomState>>,
}

impl<'a> Output<'a> {
    pub(super) fn new(dist: &'a Dist) -> Self {
        Self {
            dist,
            entries: Mutex::default(),
            changed: Mutex::default(),
            staged_folders: Mutex::default(),
        }
    }

    pub(crate) fn put(&self, path: String, bytes: &[u8]) -> io::Result<()> {
        self.put_hashed(path, bytes, Sha256::of(bytes))
    }

    /// For bytes that go to several paths, and need hashing only once.
    pub(crate) fn put_hashed(&self, path: String, bytes: &[u8], sha256: Sha256) -> io::Result<()> {
        self.add(path, &[bytes], ManifestEntry { size: bytes.len() as u64, sha256 }, false)
    }

    /// For a skill's own file, which keeps its executable bit.
    pub(crate) fn put_file(&self, path: String, file: &FileEntry, bytes: &[u8]) -> io::Result<()> {
        self.add(
            path,
            &[bytes],
            ManifestEntry { size: file.size, sha256: file.sha256 },
            file.executable,
        )
    }

    /// For a file too large to be worth joining in memory.
    pub(crate) fn put_pieces(&self, path: String, pieces: &[&[u8]]) -> io::Result<()> {
        let mut hash = Sha256Writer::default();
        pieces.iter().for_each(|piece| hash.update(piece));
        let size = pieces.iter().map(|piece| piece.len() as u64).sum();
        self.add(path, pieces, ManifestEntry { size, sha256: hash.finish() }, false)
    }

    /// Every file put so far.
    pub(crate) fn entries(&self) -> MutexGuard<'_, Vec<(RelativePath, ManifestEntry)>> {
        lock(&self.entries)
    }

    fn add(
        &self,
        path: String,
        pieces: &[&[u8]],
        entry: ManifestEntry,
        executable: bool,
    ) -> io::Result<()> {
        let path = RelativePath::try_from(path).map_err(io::Error::other)?;
        // Only the top level can hold a file that is the user's and just what we would write.
        let may_exist = self.dist.owned.contains(&path) || !path.as_str().contains('/');
        if !(may_exist && holds(&self.dist.root.join(&path), pieces, entry.size, executable)) {
            if self.dist.mode == Mode::Write {
                self.stage(path.as_str(), pieces, executable).map_err(|error| {
                    io::Error::new(
                        error.kind(),
                        format!("cannot write {}: {error}", self.dist.root.join(&path).display()),
                    )
                })?;
            }
            lock(&self.changed).push(path.clone());
        }
        self.entries().push((path, entry));
        Ok(())
    }

    fn stage(&self, path: &str, pieces: &[&[u8]], executable: bool) -> io::Result<()> {
        let staging = self.dist.root.join(STAGING);
        for folder in [""].into_iter().chain(folders_of(path)) {
            if !lock(&self.staged_folders).contains(folder) {
                fs::create_dir_all(staging.join(folder))?;
                lock(&self.staged_folders).insert(folder.into());
            }
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if executable { 0o777 } else { 0o666 },
        );
        let mut file = options.write(true).create_new(true).open(staging.join(path))?;
        if let [whole] = pieces {
            return file.write_all(whole);
        }
        let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, file);
        pieces.iter().try_for_each(|piece| buffered.write_all(piece))?;
        buffered.flush()
    }
}

/// Whether the file on disk is exactly this. The manifest is not trusted to say so, since a file
/// may have been edited by hand.
fn holds(path: &Path, pieces: &[&[u8]], size: u64, executable: bool) -> bool {
    let compare = || -> io::Result<bool> {
        let metadata = fs::symlink_metadata(path)?;
        if !metadata.is_file() || metadata.len() != size || !has_mode(&metadata, executable) {
            return Ok(false);
        }
        let capacity = BUFFER_BYTES.min(size as usize);
        let mut file = io::BufReader::with_capacity(
            if pieces.len() > 1 { capacity } else { 0 },
            File::open(path)?,
        );
        let mut buffer = vec![0; capacity];
        for expected in pieces.iter().flat_map(|piece| piece.chunks(BUFFER_BYTES)) {
            file.read_exact(&mut buffer[..expected.len()])?;
            if buffer[..expected.len()] != *expected {
                return Ok(false);
            }
        }
        Ok(true)
    };
    compare().unwrap_or(false)
}

#[cfg(unix)]
fn has_mode(metadata: &fs::Metadata, executable: bool) -> bool {
    (std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0) == executable
}

#[cfg(not(unix))]
fn has_mode(_: &fs::Metadata, _: bool) -> bool {
    true
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
