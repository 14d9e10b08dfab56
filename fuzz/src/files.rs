//! The repository's files as seeds, and scratch copies of them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use skillsite_source::{Options, ReleasedIds, Source};
use walkdir::WalkDir;

/// A path from the top of the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(&env::var_os("FUZZ_REPOSITORY").unwrap()).join(path)
}

pub(crate) fn read(path: &str) -> Vec<u8> {
    fs::read(repository(path)).unwrap()
}

/// The files under a folder, by their paths from it, in order.
pub(crate) fn list(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in WalkDir::new(&folder).sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(&folder).unwrap().to_owned());
        }
    }
    files
}

/// The content of each file under a folder of the repository whose name has this ending.
pub(crate) fn read_all(folder: &str, ending: &str) -> Vec<Vec<u8>> {
    let folder = repository(folder);
    let mut files = list(&folder);
    files.retain(|path| path.to_string_lossy().ends_with(ending));
    files.iter().map(|path| fs::read(folder.join(path)).unwrap()).collect()
}

pub(crate) fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

/// Writes a file, and the folders that lead to it.
pub(crate) fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub(crate) fn remove(folder: &str) {
    if Path::new(folder).exists() {
        fs::remove_dir_all(folder).unwrap();
    }
}

/// Makes `to` a fresh copy of a folder of the repository.
pub(crate) fn copy(from: &str, to: &str) {
    remove(to);
    let from = repository(from);
    for path in list(&from) {
        let copy = Path::new(to).join(&path);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(from.join(path), copy).unwrap();
    }
}

/// Reads a folder of skills that has no ledger.
pub(crate) fn source(folder: &str) -> Source {
    Source::read(Path::new(folder), &Options::default(), &ReleasedIds::new(), &()).unwrap()
}

/// For a target of several files: the first byte of an input says which file the rest replaces.
pub(crate) fn choose<'a, T>(files: &'a [T], input: &'a [u8]) -> Option<(&'a T, &'a [u8])> {
    let (&choice, content) = input.split_first()?;
    Some((&files[usize::from(choice) % files.len()], content))
}

/// The inputs for [`choose`] that give each file the content that it has.
pub(crate) fn numbered(contents: impl IntoIterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    (0..).zip(contents).map(|(number, content)| [vec![number], content].concat()).collect()
}
