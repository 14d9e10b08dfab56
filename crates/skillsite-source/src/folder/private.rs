//! What the work tree keeps out today, asked of paths that may no longer exist.

use std::{
    collections::{BTreeSet, HashSet},
    io,
};

use walkdir::{DirEntry, WalkDir};

use super::{
    ancestors, discover::Draft, ignore_file, is_skill_file, path_from, patterns::Patterns,
    split_path, tree::Tree,
};
use crate::{Diagnostic, rules};

pub(crate) struct Private {
    tree: Tree,
    /// The files and folders that are there, and are left out.
    left_out: BTreeSet<String>,
    patterns: Patterns,
}

impl Private {
    /// `found` are the findings of reading `tree`, before the settings drop any.
    pub(crate) fn new(tree: Tree, found: &[Diagnostic], drafts: &[Draft]) -> Self {
        let notes = found.iter().filter(|finding| finding.rule == &rules::LEFT_OUT);
        let mut left_out: BTreeSet<String> = notes.map(|note| note.path.clone()).collect();
        for draft in drafts {
            let (folder, name) = split_path(&draft.path);
            if is_skill_file(name) && !folder.is_empty() {
                left_out.insert(folder.to_owned());
            }
        }
        Self { patterns: Patterns::new(&tree.root), tree, left_out }
    }

    /// Those of these files that would not be published if they were put back. It runs git once.
    pub(crate) fn among(&mut self, paths: BTreeSet<&str>) -> io::Result<HashSet<String>> {
        let mut private = HashSet::new();
        let mut absent = Vec::new();
        // An ignore file is never published, and only adds to what is left out.
        for path in paths.into_iter().filter(|path| split_path(path).1 != ignore_file::NAME) {
            if ancestors(path).chain([path]).any(|part| self.left_out.contains(part)) {
                private.insert(path.to_owned());
            } else if self.tree.kind(path).is_none() {
                // One that is published today stays so, whatever a pattern says.
                absent.push(path);
            }
        }
        private.extend(self.patterns.ignored_among(absent)?);
        Ok(private)
    }

    /// Each file that is there and is left out, with its path in the source.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, DirEntry)> {
        let root = &self.tree.root;
        let walk = |path| WalkDir::new(root.join(path)).follow_root_links(false);
        let entries = self.left_out.iter().flat_map(walk).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| (path_from(root, entry.path()), entry))
    }
}
