//! What the work tree keeps out today, asked of paths that may no longer exist.

use std::{
    collections::{BTreeSet, HashSet},
    io,
    path::Path,
};

use walkdir::{DirEntry, WalkDir};

use super::{
    ancestors, discover::Draft, exclusions, ignore_file, is_skill_file, path_from,
    patterns::Patterns, split_path, tree::Tree,
};
use crate::{Diagnostic, rules};

pub(crate) struct Private {
    tree: Tree,
    /// The files and folders that are there, and are left out.
    left_out: HashSet<String>,
    patterns: Patterns,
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
}

/// The path and size of each file under a folder, but for those in the folders of tools.
pub(crate) fn authors_files(root: &Path) -> impl Iterator<Item = (String, u64)> {
    let is_authors = |entry: &DirEntry| {
        entry.depth() == 0 || !exclusions::belongs_to_a_tool(&entry.file_name().to_string_lossy())
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_authors);
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some((path_from(root, file.path()), file.metadata().ok()?.len())))
}
