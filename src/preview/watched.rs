//! Which files a build reads, and so which folders to watch and what a change in them means.

use std::{
    collections::BTreeSet,
    env, fs, io,
    path::{Path, PathBuf},
};

use crate::{project::Project, settings};

/// What a change to a path calls for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// Reading again.
    Saved,
    /// Watching anew too, as other files or folders may matter now.
    Moved,
}

/// All of them are absolute.
#[derive(PartialEq)]
pub(super) struct Watched {
    pub(super) root: PathBuf,
    /// The folders besides the source whose own entries matter.
    pub(super) outer_folders: BTreeSet<PathBuf>,
    out: PathBuf,
    /// The files that decide how the source is read, whether they exist or not.
    control_files: BTreeSet<PathBuf>,
}

impl Watched {
    pub(super) fn of(project: &Project) -> io::Result<Self> {
        let here = fs::canonicalize(env::current_dir()?)?;
        let root = fs_err::canonicalize(&project.root)?;
        let mut named = skillsite_source::control_files(&root)?;
        named.extend([here.join(settings::FILE), here.join(&project.root)]);
        let mut control_files = BTreeSet::new();
        for file in named {
            // If it is a link, both the link and its target can change.
            control_files.extend(fs::canonicalize(&file));
            control_files.insert(in_real_folder(&file));
        }
        let outer_folders = outer_folders(&control_files, &root);
        Ok(Self { root, outer_folders, out: here.join(&project.out), control_files })
    }

    /// `None` for a path that no build reads.
    pub(super) fn change_at(&self, path: &Path) -> Option<Change> {
        if self.control_files.contains(path) {
            // Git rewrites its index all the time. Any other may name or link to further files.
            return Some(if path.ends_with("index") { Change::Saved } else { Change::Moved });
        }
        let leads_to = |inner: &PathBuf| inner.starts_with(path);
        if leads_to(&self.root) || self.control_files.iter().any(leads_to) {
            return Some(Change::Moved);
        }
        let inside = path.strip_prefix(&self.root).ok()?;
        (!inside.starts_with(".git") && !path.starts_with(&self.out)).then_some(Change::Saved)
    }
}

/// Editors replace a file rather than write to it, so a file is watched through its folder, or the
/// nearest one that exists.
fn outer_folders(files: &BTreeSet<PathBuf>, root: &Path) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for file in files {
        let nearest = file.ancestors().skip(1).find(|folder| folder.is_dir());
        folders.extend(nearest.filter(|folder| !folder.starts_with(root)).map(Path::to_owned));
    }
    folders
}

/// The path as events name it: without links or `..` in the folders that exist.
fn in_real_folder(file: &Path) -> PathBuf {
    for folder in file.ancestors().skip(1) {
        if let (Ok(real), Ok(rest)) = (fs::canonicalize(folder), file.strip_prefix(folder)) {
            return real.join(rest);
        }
    }
    file.to_owned()
}
