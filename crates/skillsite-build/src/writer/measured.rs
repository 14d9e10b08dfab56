//! A writer that works out the manifest's entry for what passes through it.

use std::io::{self, Write};

use skillsite_model::{ManifestEntry, Sha256Writer};

pub(crate) struct Measured<W> {
    inner: W,
    size: u64,
    hash: Sha256Writer,
}

impl<W: Write> Measured<W> {
    pub(super) fn new(inner: W) -> Self {
        Self { inner, size: 0, hash: Sha256Writer::default() }
    }

    pub(super) fn finish(self) -> ManifestEntry {
        ManifestEntry { size: self.size, sha256: self.hash.finish() }
    }
}

impl<W: Write> Write for Measured<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.size += written as u64;
        self.hash.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
