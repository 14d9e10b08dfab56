//! The zip of one version, with SKILL.md at its root.
//!
//! The same files give the same bytes on every machine and with every skillsite. That is why
//! nothing is compressed: a deflater's output is its own choice, and installers take a new hash for
//! a new skill. It also keeps a zip about as cheap as a copy.

use std::io::{self, Cursor, Write};

use skillsite_model::{Sha256, discovery::MAX_ARCHIVE_BYTES, layout};
use zip::{CompressionMethod, DateTime, System, ZipWriter, write::SimpleFileOptions};

use crate::{
    emit::{Emitter, Listed},
    published::PublishedVersion,
    writer::Output,
};

/// Room for a file's two headers.
const BYTES_PER_ENTRY: usize = 256;

/// A zip that has been put.
pub(super) struct Archive {
    pub(super) path: String,
    pub(super) sha256: Sha256,
}

/// Puts a zip of every version, be it needed or not.
pub(crate) struct AllArchives;

impl Emitter for AllArchives {
    fn version(&self, version: &PublishedVersion, output: &Output) -> io::Result<()> {
        put(version, output).map(drop)
    }
}

/// The zip that was put for a skill's latest version.
pub(super) fn find(&Listed { document, files, .. }: &Listed) -> Option<Archive> {
    let mut zips = files.iter().filter(|(path, _)| path.as_str().ends_with(".zip"));
    zips.find_map(|(found, entry)| {
        let path = layout::archive(&document.id, &document.version, &entry.sha256);
        (path == found.as_str()).then_some(Archive { path, sha256: entry.sha256 })
    })
}

/// Puts the zip, unless it is too large to be unpacked: `npx skills` downloads every zip of a site
/// to install any one skill, so such a zip would only slow down the others.
pub(super) fn put(version: &PublishedVersion, output: &Output) -> io::Result<Option<Archive>> {
    let size: u64 = version.files.iter().map(|file| file.entry.size).sum();
    if size > MAX_ARCHIVE_BYTES {
        return Ok(None);
    }
    let buffer = Vec::with_capacity(size as usize + version.files.len() * BYTES_PER_ENTRY);
    let mut zip = ZipWriter::new(Cursor::new(buffer));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    for file in &version.files {
        let mode = if file.entry.executable { 0o755 } else { 0o644 };
        zip.start_file(file.entry.path.as_str(), options.unix_permissions(mode))?;
        zip.write_all(&file.bytes()?)?;
    }
    let bytes = zip.finish()?.into_inner();
    let sha256 = Sha256::of(&bytes);
    let path = layout::archive(&version.document.id, &version.document.version, &sha256);
    output.put_hashed(path.clone(), &bytes, sha256)?;
    Ok(Some(Archive { path, sha256 }))
}
