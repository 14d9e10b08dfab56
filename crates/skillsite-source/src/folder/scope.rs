//! The exclusions that hold in a folder, from files in it and above it. They depend on where the
//! source is, and never on where a command is run.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::Gitignore;

use super::{
    SETTINGS_FILE,
    git::{self, Repository},
    ignore_file,
    installed::{self, Installed},
};
use crate::Diagnostic;

/// A pattern that ends with a slash matches only a folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathKind {
    File,
    Folder,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    /// The `.skillignore` files, outermost first.
    ignores: Vec<Arc<Gitignore>>,
    locks: Vec<Arc<Installed>>,
    pub(super) repository: Option<Arc<Repository>>,
}

impl Scope {
    /// What the folders above the source say of it.
    pub(super) fn above(root: &Path, found: &mut Vec<Diagnostic>) -> Self {
        let mut scope = Self::default();
        for (position, folder) in folders_above(root).into_iter().enumerate().rev() {
            let shown = vec![".."; position + 1].join("/");
            scope.enter(folder, &shown, |name| folder.join(name).exists(), found);
        }
        scope
    }

    /// Adds the files of a folder, which findings call `shown`. `has` tells which names it holds.
    pub(super) fn enter(
        &mut self,
        folder: &Path,
        shown: &str,
        has: impl Fn(&str) -> bool,
        found: &mut Vec<Diagnostic>,
    ) {
        if has(ignore_file::NAME) {
            match ignore_file::read(folder, shown) {
                Ok(patterns) => self.ignores.push(Arc::new(patterns)),
                Err(problem) => found.push(*problem),
            }
        }
        let has_lock = |path: &&str| match path.split_once('/') {
            Some((inner, _)) => has(inner) && folder.join(path).exists(),
            None => has(path),
        };
        for name in installed::LOCK_FILES.into_iter().filter(has_lock) {
            match Installed::read(folder, shown, name) {
                Ok(lock) => self.locks.push(Arc::new(lock)),
                Err(problem) => found.push(*problem),
            }
        }
    }

    /// Whether `.skillignore` names a path. The innermost file that speaks of it decides.
    pub(super) fn is_ignored(&self, root: &Path, path: &str, kind: PathKind) -> bool {
        for patterns in self.ignores.iter().rev() {
            let verdict = patterns.matched(root.join(path), kind == PathKind::Folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }

    pub(super) fn is_installed(&self, root: &Path, path: &str) -> bool {
        self.locks.iter().any(|lock| lock.names(&root.join(path)))
    }
}

/// The folders above the source, innermost first, up to the top of its work tree or of its
/// project, whichever is further out. With neither, nothing marks an end.
fn folders_above(root: &Path) -> Vec<&Path> {
    let project = root.ancestors().position(|folder| folder.join(SETTINGS_FILE).is_file());
    let work_tree = root.ancestors().position(git::is_top);
    root.ancestors().skip(1).take(project.max(work_tree).unwrap_or(usize::MAX)).collect()
}

/// The files outside the source's own that decide what is read of it, whether they exist or not.
/// `root` is absolute, and without links.
pub fn control_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = git::control::files(root)?;
    // These mark the top of a project and of a work tree.
    for folder in [root].into_iter().chain(folders_above(root)) {
        files.extend([folder.join(SETTINGS_FILE), folder.join(".git/HEAD")]);
    }
    for folder in folders_above(root) {
        let names = [ignore_file::NAME, ".gitignore", ".gitattributes"];
        files.extend(names.iter().chain(&installed::LOCK_FILES).map(|name| folder.join(name)));
    }
    Ok(files)
}
