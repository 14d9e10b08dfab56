//! Reading and writing the client's own files.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use serde::{Deserialize, de::DeserializeOwned};

use crate::{Error, Result};

const MAX_TEXT: u64 = 256 << 20;

/// A text file in UTF-8, or in the encoding that its BOM names. The path `-` is stdin.
pub fn read_text(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(fs_err::File::open(path)?) };
    let mut bytes = Vec::new();
    if file.take(MAX_TEXT + 1).read_to_end(&mut bytes)? as u64 > MAX_TEXT {
        return Err(io::Error::other(format!("{} is over {MAX_TEXT} bytes", path.display())));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other(format!("{} is not text in UTF-8", path.display()))),
    }
}

/// Reads JSON that has a format number, which must be at most `newest`.
pub(crate) fn parse_versioned<T: DeserializeOwned>(
    json: &[u8],
    newest: u32,
    location: &str,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let invalid = |cause| Error::invalid(location, cause);
    let Header { format } = serde_json::from_slice(json).map_err(invalid)?;
    if format > newest {
        return Err(Error::NewerFormat { location: location.to_owned(), format });
    }
    serde_json::from_slice(json).map_err(invalid)
}

/// Who may read a file. It matters on Unix only.
#[derive(Clone, Copy)]
pub(crate) enum Readers {
    Owner = 0o600,
    Anyone = 0o666,
}

/// Replaces a file in one step, so that a reader sees the old bytes or the new ones.
#[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
pub(crate) fn replace(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(readers as u32));
    let write = || {
        let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}
