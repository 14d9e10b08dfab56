//! A folder that holds some of today's skills, or once did, as each revision has it.

use std::{
    collections::{HashSet, VecDeque},
    io,
    path::Path,
};

use super::reader::Reader;
use crate::{
    Options, ReleasedIds, Source,
    folder::{
        Mirror, Private,
        git::log::{self, FileChange, Revision},
    },
};

pub(super) struct Place {
    /// From the top of the work tree.
    pub(super) folder: String,
    mirror: Mirror,
    reader: Reader,
    /// Those of each revision that is yet to come.
    changes: VecDeque<Vec<FileChange>>,
}

impl Place {
    /// Its copy goes in a folder of its own within `scratch`.
    pub(super) fn new(
        scratch: &Path,
        top: &Path,
        folder: &str,
        revisions: &[Revision],
    ) -> io::Result<Self> {
        let mirror = Mirror::new(&tempfile::tempdir_in(scratch)?.keep(), top, folder)?;
        let changes = log::changes(top, revisions, &mirror.paths_to_follow())?.into();
        Ok(Self { folder: folder.to_owned(), mirror, reader: Reader::default(), changes })
    }

    /// Leaves out a folder within it, which is read as a place of its own.
    pub(super) fn leave_out_folder(&mut self, folder: &str) {
        for changes in &mut self.changes {
            changes.retain(|change| !Path::new(&change.path).starts_with(folder));
        }
    }

    /// Leaves out the files that today's source would not publish under the same paths.
    pub(super) fn leave_out_private(&mut self, private: &mut Private) -> io::Result<()> {
        let mirror = &self.mirror;
        let paths = self.changes.iter().flatten().filter_map(|it| mirror.in_source(&it.path));
        let excluded = private.among(paths.collect())?;
        for changes in &mut self.changes {
            changes.retain(|it| mirror.in_source(&it.path).is_none_or(|it| !excluded.contains(it)));
        }
        Ok(())
    }

    /// Whether it has been through all of its revisions.
    pub(super) fn is_finished(&self) -> bool {
        self.changes.is_empty()
    }

    /// What the next revision changes in it.
    pub(super) fn next_changes(&mut self) -> Vec<FileChange> {
        self.changes.pop_front().unwrap_or_default()
    }

    /// Gives the skills after these changes, and the main files of those that were read anew.
    pub(super) fn read(
        &mut self,
        changes: &[FileChange],
        options: &Options,
        ids: &ReleasedIds,
    ) -> io::Result<(Source, HashSet<String>)> {
        self.mirror.apply(changes)?;
        let changed: Vec<&str> =
            changes.iter().filter_map(|change| self.mirror.in_source(&change.path)).collect();
        let mut found = Vec::new();
        let tree = self.mirror.tree(options, &mut found)?;
        Ok(self.reader.read(&tree, &changed, options, ids, found))
    }
}
