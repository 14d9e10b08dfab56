//! Takes the emitters' files, from any thread, and stages those that differ from what is in dist.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, BufWriter, Write},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;
use skillsite_model::{FileEntry, ManifestEntry, RelativePath, Sha256, Sha256Writer};

use super::{
    blocks::Blocks,
    dist::{Dist, Mode, folders_of},
    unchanged::holds,
};

const BUFFER_BYTES: usize = 256 << 10;

/// The bytes of files, by path.
pub(crate) type Contents = BTreeMap<RelativePath, (ManifestEntry, Vec<u8>)>;

/// One part of dist while it is made: the files of one skill, or some of the whole site's.
pub(crate) struct Output<'a> {
    /// `None` keeps the files in memory.
    dist: Option<&'a Dist>,
    part: Mutex<Part>,
}

/// What an [`Output`] took.
#[derive(Default)]
pub(crate) struct Part {
    pub(crate) files: Vec<(RelativePath, ManifestEntry)>,
    /// Those that are staged, in the order in which they were put.
    pub(crate) changed: Vec<RelativePath>,
    /// Filled only by [`Output::in_memory`].
    pub(crate) contents: Contents,
}

impl<'a> Output<'a> {
    pub(crate) fn to_dist(dist: &'a Dist) -> Self {
        Self { dist: Some(dist), part: Mutex::default() }
    }

    /// For finding out what the emitters would write, on another day or from other skills.
    pub(crate) fn in_memory() -> Self {
        Self { dist: None, part: Mutex::default() }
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
        let entry = ManifestEntry { size: file.size, sha256: file.sha256 };
        self.add(path, &[bytes], entry, file.executable)
    }

    /// For a file too large to be worth joining in memory.
    pub(crate) fn put_pieces(&self, path: String, pieces: &[&[u8]]) -> io::Result<()> {
        let mut hash = Sha256Writer::default();
        pieces.iter().for_each(|piece| hash.update(piece));
        let size = pieces.iter().map(|piece| piece.len() as u64).sum();
        self.add(path, pieces, ManifestEntry { size, sha256: hash.finish() }, false)
    }

    /// For JSON that grows with the site.
    pub(crate) fn put_json(&self, path: String, value: &impl Serialize) -> io::Result<()> {
        let mut blocks = Blocks::default();
        serde_json::to_writer(&mut blocks, value)?;
        self.put_pieces(path, &blocks.pieces())
    }

    /// Visits the files that have been put so far.
    pub(crate) fn for_each_file(&self, mut visit: impl FnMut(&str, &ManifestEntry)) {
        for (path, entry) in &lock(&self.part).files {
            visit(path.as_str(), entry);
        }
    }

    /// Takes over a file that a scratch folder has already, without its bytes, and says whether it did.
    pub(crate) fn keep(&self, path: &str, entry: ManifestEntry) -> bool {
        let Some(dist) = self.dist.filter(|dist| dist.is_scratch) else { return false };
        match dist.owned.manifest.get_key_value(path) {
            Some((path, earlier)) if *earlier == entry => {
                lock(&self.part).files.push((path.clone(), entry));
                true
            }
            _ => false,
        }
    }

    pub(crate) fn finish(self) -> Part {
        self.part.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(
        &self,
        path: String,
        pieces: &[&[u8]],
        entry: ManifestEntry,
        executable: bool,
    ) -> io::Result<()> {
        if self.keep(&path, entry) {
            return Ok(());
        }
        let path = RelativePath::try_from(path).map_err(io::Error::other)?;
        let Some(dist) = self.dist else {
            let mut part = lock(&self.part);
            part.contents.insert(path.clone(), (entry, pieces.concat()));
            part.files.push((path, entry));
            return Ok(());
        };
        let on_disk = || dist.root.join(&path);
        let may_be_there = match dist.owned.manifest.get(&path) {
            Some(earlier) => *earlier == entry,
            // Only the top level can hold a file that is the user's and just what we would write.
            None => dist.owned.contains(path.as_str()) || !path.as_str().contains('/'),
        };
        let can_stay = may_be_there
            && holds(&on_disk(), pieces, entry.size, executable, dist.mode).unwrap_or(false);
        if !can_stay {
            if dist.mode == Mode::Write {
                Self::stage(dist, &path, pieces, executable).map_err(|error| {
                    let message = format!("cannot write {}: {error}", on_disk().display());
                    io::Error::new(error.kind(), message)
                })?;
            }
            lock(&self.part).changed.push(path.clone());
        }
        lock(&self.part).files.push((path, entry));
        Ok(())
    }

    /// Identical files are never hard links. Tools such as `cp` overwrite a file in place, so
    /// copying a new dist over an old one would change a pinned file along with its alias.
    fn stage(
        dist: &Dist,
        path: &RelativePath,
        pieces: &[&[u8]],
        executable: bool,
    ) -> io::Result<()> {
        Self::make_folders(dist, path.as_str())?;
        create(&dist.staging.join(path), pieces, executable)
    }

    fn make_folders(dist: &Dist, path: &str) -> io::Result<()> {
        let made = &dist.staged_folders;
        let innermost_first = folders_of(path).rev().chain([""]);
        let missing: Vec<&str> = {
            let made = lock(made);
            innermost_first.take_while(|folder| !made.contains(*folder)).collect()
        };
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(dist.staging.join(folder))?;
            lock(made).insert(folder.into());
        }
        Ok(())
    }
}

fn create(path: &Path, pieces: &[&[u8]], executable: bool) -> io::Result<()> {
    // The caller's message names the file's place in dist, and not the staged one.
    let mut file = skillsite_fs::create_new(path, executable)?.into_file();
    if let [whole] = pieces {
        return file.write_all(whole);
    }
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, file);
    pieces.iter().try_for_each(|piece| buffered.write_all(piece))?;
    buffered.flush()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
