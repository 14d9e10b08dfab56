//! Takes the emitters' files, from any thread, and stages those that differ from what is in dist.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;
use skillsite_model::{FileEntry, ManifestEntry, RelativePath, Sha256};

use super::{
    dist::{Dist, Folder, Mode},
    measured::Measured,
    unchanged::Wanted,
};

const BUFFER_BYTES: usize = 64 << 10;

/// What a large file is written to.
pub(crate) type Stream<'a> = BufWriter<Measured<&'a mut dyn Write>>;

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
        self.add(path, bytes, ManifestEntry { size: bytes.len() as u64, sha256 }, false)
    }

    /// For a skill's own file, which keeps its executable bit.
    pub(crate) fn put_file(&self, path: String, file: &FileEntry, bytes: &[u8]) -> io::Result<()> {
        let entry = ManifestEntry { size: file.size, sha256: file.sha256 };
        self.add(path, bytes, entry, file.executable)
    }

    /// For JSON that grows with the site.
    pub(crate) fn put_json(&self, path: String, value: &impl Serialize) -> io::Result<()> {
        self.put_streamed(path, |stream| Ok(serde_json::to_writer(stream, value)?))
    }

    /// For a file that grows with the site, and so is never held whole. `write` may run twice: to
    /// see whether dist has the file already, and then to stage it.
    pub(crate) fn put_streamed(
        &self,
        path: String,
        write: impl Fn(&mut Stream) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(dist) = self.dist else {
            let mut bytes = Vec::new();
            let entry = stream_to(&mut bytes, write)?;
            return self.add(path, &bytes, entry, false);
        };
        let path = RelativePath::try_from(path).map_err(io::Error::other)?;
        if dist.root.join(&path).exists() {
            let entry = stream_to(&mut io::sink(), &write)?;
            if dist.holds(&path, Wanted { entry, executable: false, bytes: None }) {
                lock(&self.part).files.push((path, entry));
                return Ok(());
            }
        }
        let entry = match dist.mode {
            Mode::Write => dist.stage(&path, false, |file| stream_to(file, write))?,
            Mode::Check => stream_to(&mut io::sink(), write)?,
        };
        let mut part = lock(&self.part);
        part.changed.push(path.clone());
        part.files.push((path, entry));
        Ok(())
    }

    /// Visits the files that have been put so far.
    pub(crate) fn for_each_file(&self, mut visit: impl FnMut(&str, &ManifestEntry)) {
        for (path, entry) in &lock(&self.part).files {
            visit(path.as_str(), entry);
        }
    }

    /// Takes over a file that a scratch folder has already, without its bytes, and says whether it did.
    pub(crate) fn keep(&self, path: &str, entry: ManifestEntry) -> bool {
        let Some(dist) = self.dist.filter(|dist| dist.folder == Folder::Scratch) else {
            return false;
        };
        match dist.owned.manifest.get_key_value(path) {
            Some((path, earlier)) if *earlier == entry => {
                lock(&self.part).files.push((path.clone(), entry));
                true
            }
            _ => false,
        }
    }

    pub(crate) fn finish(self) -> Part {
        let mut part = self.part.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Every skill's part is kept until the end of the build.
        part.files.shrink_to_fit();
        part
    }

    fn add(
        &self,
        path: String,
        bytes: &[u8],
        entry: ManifestEntry,
        executable: bool,
    ) -> io::Result<()> {
        if self.keep(&path, entry) {
            return Ok(());
        }
        let path = RelativePath::try_from(path).map_err(io::Error::other)?;
        let Some(dist) = self.dist else {
            let mut part = lock(&self.part);
            part.contents.insert(path.clone(), (entry, bytes.to_vec()));
            part.files.push((path, entry));
            return Ok(());
        };
        if !dist.holds(&path, Wanted { entry, executable, bytes: Some(bytes) }) {
            if dist.mode == Mode::Write {
                dist.stage(&path, executable, |file| file.write_all(bytes))?;
            }
            lock(&self.part).changed.push(path.clone());
        }
        lock(&self.part).files.push((path, entry));
        Ok(())
    }
}

fn stream_to(
    sink: &mut dyn Write,
    write: impl FnOnce(&mut Stream) -> io::Result<()>,
) -> io::Result<ManifestEntry> {
    let mut stream = BufWriter::with_capacity(BUFFER_BYTES, Measured::new(sink));
    write(&mut stream)?;
    Ok(stream.into_inner()?.finish())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
