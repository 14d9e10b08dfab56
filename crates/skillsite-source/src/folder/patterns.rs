//! What the ignore files of a folder say of paths within it, which need not exist.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use super::{
    ancestors, git, ignore_file,
    scope::{PathKind, Scope},
    split_path,
};

pub(crate) struct Patterns {
    root: PathBuf,
    /// By folder; `None` for one that is excluded as a whole.
    scopes: HashMap<String, Option<Scope>>,
}

impl Patterns {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), scopes: HashMap::new() }
    }

    /// Those of these files that git or a `.skillignore` would ignore. It runs git once.
    pub(crate) fn ignored_among<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a str>,
    ) -> io::Result<HashSet<String>> {
        let mut ignored = HashSet::new();
        let mut for_git = Vec::new();
        // An ignore file is never published, and only adds to what is left out.
        for file in files.into_iter().filter(|file| split_path(file).1 != ignore_file::NAME) {
            if self.is_ignored(file) {
                ignored.insert(file.to_owned());
            } else if self.can_ask_git(file) {
                for_git.push(file);
            }
        }
        ignored.extend(git::would_ignore(&self.root, &for_git)?);
        Ok(ignored)
    }

    /// Whether a `.skillignore` names the file, or it lies in an installed skill.
    pub(crate) fn is_ignored(&mut self, file: &str) -> bool {
        let scope = self.scope_of(split_path(file).0);
        scope.is_none_or(|scope| scope.is_ignored(&self.root, file, PathKind::File))
    }

    /// Git refuses to speak of a path beyond a link.
    fn can_ask_git(&self, path: &str) -> bool {
        !ancestors(path).any(|folder| self.root.join(folder).is_symlink())
    }

    fn scope_of(&mut self, folder: &str) -> Option<Scope> {
        if let Some(known) = self.scopes.get(folder) {
            return known.clone();
        }
        // What is wrong with these files is reported when the source is read.
        let mut found = Vec::new();
        let mut scope = if folder.is_empty() {
            Some(Scope::above(&self.root, &mut found))
        } else {
            self.scope_of(split_path(folder).0).filter(|outer| {
                !outer.is_ignored(&self.root, folder, PathKind::Folder)
                    && !outer.is_installed(&self.root, folder)
            })
        };
        if let Some(scope) = &mut scope {
            let on_disk = self.root.join(folder);
            scope.enter(&on_disk, folder, |name| on_disk.join(name).exists(), &mut found);
        }
        self.scopes.insert(folder.to_owned(), scope.clone());
        scope
    }
}
