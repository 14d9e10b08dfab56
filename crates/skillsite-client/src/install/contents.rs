//! What stands in a skill's place: which files an install put there, and which are the user's.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use skillsite_model::Sha256;

use super::{
    line_ends::{self, MixedFiles},
    lock::LockEntry,
    receipts::KnownFiles,
};

/// What merely using a skill leaves behind.
const LITTER: [&str; 3] = ["__pycache__", ".DS_Store", "Thumbs.db"];
/// No site publishes a larger file, so a larger one is an edit without being read.
const MAX_FILE: u64 = 512 << 20;

/// Paths are relative to the skill's place.
#[derive(Default)]
pub(super) struct Contents {
    /// The files that are as some install left them.
    pub(super) installed: BTreeMap<String, Installed>,
    /// Installed files that were changed, and the user's that are in the way of the new version.
    /// The empty path is the place itself, where that is no folder.
    pub(super) edited: Vec<PathBuf>,
    /// The user's other files and folders. What is inside such a folder is not listed.
    pub(super) added: Vec<PathBuf>,
    /// The folders that installs made, each before those inside it.
    pub(super) folders: Vec<PathBuf>,
}

pub(super) struct Installed {
    /// The published hashes that the file has, line ends aside.
    hashes: Vec<Sha256>,
    /// None where the system has no such bit.
    is_executable: Option<bool>,
}

impl Contents {
    /// `known` has the files of every version that may be here, those of `wanted` included.
    pub(super) fn read(
        place: &Path,
        known: &KnownFiles,
        mixed: &MixedFiles,
        wanted: Option<&LockEntry>,
    ) -> io::Result<Self> {
        let mut contents = Self::default();
        match place.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => {}
            Ok(_) => return Ok(Self { edited: vec![PathBuf::new()], ..contents }),
            Err(_) => return Ok(contents),
        }
        let mut hashes: BTreeMap<&str, Vec<Sha256>> = BTreeMap::new();
        for (path, hash) in known {
            hashes.entry(path).or_default().push(*hash);
        }
        let known_folders: BTreeSet<&str> = hashes.keys().flat_map(|it| folders_of(it)).collect();
        let wanted_files: BTreeSet<&str> =
            wanted.iter().flat_map(|entry| entry.files.keys()).map(|it| it.as_str()).collect();
        let wanted_folders: BTreeSet<_> =
            wanted_files.iter().flat_map(|it| folders_of(it)).collect();

        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            for entry in fs_err::read_dir(place.join(&folder))? {
                let entry = entry?;
                let path = folder.join(entry.file_name());
                let name = with_slashes(&path);
                let is_folder = entry.file_type()?.is_dir();
                let is_in_the_way = wanted_folders.contains(&*name)
                    || folders_of(&name).chain([&*name]).any(|it| wanted_files.contains(it));
                if is_folder && known_folders.contains(&*name) {
                    pending.push(path);
                } else if let Some(hashes) = hashes.get(&*name).filter(|_| !is_folder) {
                    match Installed::read(&entry.path(), hashes, mixed)? {
                        Some(file) => drop(contents.installed.insert(name, file)),
                        None => contents.edited.push(path),
                    }
                } else if !is_in_the_way {
                    contents.added.push(path);
                } else if !is_litter(&entry.file_name()) {
                    contents.edited.push(path);
                }
            }
            contents.folders.push(folder);
        }
        contents.edited.sort();
        contents.added.sort();
        Ok(contents)
    }

    /// Whether no file of any version is here, changed or not.
    pub(super) fn is_vacant(&self) -> bool {
        self.installed.is_empty() && self.edited.is_empty()
    }

    /// Whether that version is here whole, with nothing of another.
    pub(super) fn are(&self, entry: &LockEntry) -> bool {
        self.edited.is_empty()
            && self.installed.len() == entry.files.len()
            && self.installed.iter().all(|(path, file)| file.is_as_in(entry, path))
    }

    /// What the user added, without litter.
    pub(super) fn users_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.added.iter().filter(|path| !path.file_name().is_some_and(is_litter))
    }
}

impl Installed {
    /// The file, if it is a plain one with any of these hashes.
    fn read(path: &Path, published: &[Sha256], mixed: &MixedFiles) -> io::Result<Option<Self>> {
        let metadata = fs_err::symlink_metadata(path)?;
        if !metadata.is_file() || metadata.len() > MAX_FILE {
            return Ok(None);
        }
        let hashes = line_ends::matching(&fs_err::read(path)?, published, mixed);
        let is_executable = skillsite_fs::is_executable(&metadata);
        Ok((!hashes.is_empty()).then_some(Self { hashes, is_executable }))
    }

    pub(super) fn has_text_in(&self, entry: &LockEntry, path: &str) -> bool {
        entry.files.get(path).is_some_and(|hash| self.hashes.contains(hash))
    }

    pub(super) fn is_as_in(&self, entry: &LockEntry, path: &str) -> bool {
        let bits = self.is_executable.zip(entry.is_executable(path));
        self.has_text_in(entry, path) && bits.is_none_or(|(found, locked)| found == locked)
    }
}

pub(super) fn is_litter(name: &OsStr) -> bool {
    LITTER.iter().any(|litter| name == *litter)
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `a` and `a/b` for `a/b/c`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}
