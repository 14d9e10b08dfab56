//! What the work tree keeps out today, asked of paths that may no longer exist.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
};

use super::{
    ancestors,
    discover::Draft,
    git, ignore_file, is_skill_file,
    scope::{PathKind, Scope},
    split_path,
    tree::Tree,
};
use crate::{Diagnostic, rules};

pub(crate) struct Private {
    tree: Tree,
    /// The files and folders that are there, and are left out.
    left_out: HashSet<String>,
    /// By folder; `None` for one that is excluded as a whole.
    scopes: HashMap<String, Option<Scope>>,
}

impl Private {
    /// `found` are the findings of reading `tree`, before the settings drop any.
    pub(crate) fn new(tree: Tree, found: &[Diagnostic], drafts: &[Draft]) -> Self {
        let notes = found.iter().filter(|finding| finding.rule == &rules::LEFT_OUT);
        let mut left_out: HashSet<String> = notes.map(|note| note.path.clone()).collect();
        for draft in drafts {
            let (folder, name) = split_path(&draft.path);
            if is_skill_file(name) && !folder.is_empty() {
                left_out.insert(folder.to_owned());
            }
        }
        Self { tree, left_out, scopes: HashMap::new() }
    }

    /// Those of these files that would not be published if they were put back. It runs git once.
    pub(crate) fn among(&mut self, paths: BTreeSet<&str>) -> io::Result<HashSet<String>> {
        let mut private = HashSet::new();
        let mut for_git = Vec::new();
        // An ignore file is never published, and only adds to what is left out.
        for path in paths.into_iter().filter(|path| split_path(path).1 != ignore_file::NAME) {
            if ancestors(path).chain([path]).any(|part| self.left_out.contains(part)) {
                private.insert(path.to_owned());
            } else if self.tree.kind(path).is_some() {
                // It is published today, whatever a pattern says.
            } else if self.is_ignored(path) {
                private.insert(path.to_owned());
            } else if self.can_ask_git(path) {
                for_git.push(path);
            }
        }
        private.extend(git::would_ignore(&self.tree.root, &for_git)?);
        Ok(private)
    }

    /// Git refuses to speak of a path beyond a link.
    fn can_ask_git(&self, path: &str) -> bool {
        !ancestors(path).any(|folder| self.tree.root.join(folder).is_symlink())
    }

    fn is_ignored(&mut self, file: &str) -> bool {
        let scope = self.scope_of(split_path(file).0);
        scope.is_none_or(|scope| scope.is_ignored(&self.tree.root, file, PathKind::File))
    }

    fn scope_of(&mut self, folder: &str) -> Option<Scope> {
        if let Some(known) = self.scopes.get(folder) {
            return known.clone();
        }
        let root = self.tree.root.clone();
        // What is wrong with these files was reported when the work tree was read.
        let mut found = Vec::new();
        let mut scope = if folder.is_empty() {
            Some(Scope::above(&root, &mut found))
        } else {
            self.scope_of(split_path(folder).0).filter(|outer| {
                !outer.is_ignored(&root, folder, PathKind::Folder)
                    && !outer.is_installed(&root, folder)
            })
        };
        if let Some(scope) = &mut scope {
            let on_disk = root.join(folder);
            scope.enter(&on_disk, folder, |name| on_disk.join(name).exists(), &mut found);
        }
        self.scopes.insert(folder.to_owned(), scope.clone());
        scope
    }
}
