//! A TOML file that both people and commands edit.

use std::{io, path::Path};

use serde::de::DeserializeOwned;
use skillsite_fs::{FolderLock, Readers};
use toml_edit::DocumentMut;

use crate::{Error, Result, read_text};

/// The file's value, or the default if there is no such file.
pub(super) fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse_toml(&text_of(path)?).map_err(|cause| Error::invalid(path.display(), cause))
}

/// The value of a TOML text, or the number of the line with a mistake and its cause.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> std::result::Result<T, String> {
    toml::from_str(text).map_err(|error: toml::de::Error| {
        // The library's own message quotes the line, which may hold a secret.
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        format!("line {line}: {}", error.message())
    })
}

/// Changes the file, or makes it. Its comments, its order and its kind of line ends stay.
pub(super) fn edit(
    path: &Path,
    readers: Readers,
    change: impl FnOnce(&mut DocumentMut),
) -> Result<()> {
    // A file among someone's dotfiles is often a link, which must stay one.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs_err::create_dir_all(folder)?;
    let _turn = FolderLock::acquire(folder).ok();

    let old = text_of(&path)?;
    let mut document: DocumentMut = old
        .parse()
        .map_err(|error: toml_edit::TomlError| Error::invalid(path.display(), error.message()))?;
    change(&mut document);
    let mut new = document.to_string();
    if old.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if new != old {
        skillsite_fs::replace(&path, new.as_bytes(), readers)?;
    }
    Ok(())
}

fn text_of(path: &Path) -> io::Result<String> {
    match read_text(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text,
    }
}
