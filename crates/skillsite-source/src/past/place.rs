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
        Mirror, Patterns, Private, authors_files,
        git::log::{self, FileChange, Revision},
        is_skill_file, join_path, split_path,
    },
};

pub(super) struct Place {
    /// From the top of the work tree.
    pub(super) folder: String,
    mirror: Mirror,
    reader: Reader,
    /// Those of each revision that is yet to come.
    changes: VecDeque<Vec<FileChange>>,
    /// Those of its skills and drafts when it was last read, from the top of the work tree.
    main_files: Vec<String>,
    /// The files that today's work tree would ignore where they then lay.
    ignored_today: HashSet<String>,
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
        Ok(Self {
            folder: folder.to_owned(),
            mirror,
            reader: Reader::default(),
            changes,
            main_files: Vec::new(),
            ignored_today: HashSet::new(),
        })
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

    /// Leaves out the files that today's ignore files name where they then lay. The main files for
    /// which `is_followed` holds stay, so that the user can be told what is skipped.
    pub(super) fn leave_out_ignored(
        &mut self,
        today: &mut Patterns,
        is_followed: impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        let paths = self.changes.iter().flatten().map(|change| change.path.as_str());
        let paths = paths.filter(|path| self.mirror.in_source(path).is_some());
        self.ignored_today = today.ignored_among(paths.collect::<HashSet<_>>())?;
        for changes in &mut self.changes {
            changes.retain(|it| !self.ignored_today.contains(&it.path) || is_followed(&it.path));
        }
        Ok(())
    }

    /// The main files, from the top of the work tree, that an ignore file names now or today. A
    /// source is read even if it is ignored as a whole, but this folder may never have been one.
    pub(super) fn ignored_main_files(&self) -> HashSet<&str> {
        let mut then = self.mirror.patterns();
        let paths = self.main_files.iter().map(String::as_str);
        paths.filter(|path| self.ignored_today.contains(*path) || then.is_ignored(path)).collect()
    }

    /// Whether it has a skill after the next revision, if only a draft or a new one. The skills for
    /// which `is_followed` holds have merely gone into a folder within it. `None` after the last.
    pub(super) fn keeps_a_skill(&self, is_followed: impl Fn(&str) -> bool) -> Option<bool> {
        let changes = self.changes.front()?;
        let (removals, writes): (Vec<_>, Vec<_>) = changes.iter().partition(|it| it.is_removal());
        let removed: HashSet<&String> = removals.iter().map(|change| &change.path).collect();
        let is_new = |path: &str| {
            self.mirror.in_source(path).is_some_and(is_main_file) && !is_followed(path)
        };
        let has_old = self.main_files.iter().any(|path| !removed.contains(path));
        Some(has_old || writes.iter().any(|change| is_new(&change.path)))
    }

    /// The same of the work tree, in which the skills have gone to `source`.
    pub(super) fn has_a_skill_today(&self, top: &Path, source: &str) -> bool {
        let on_disk = top.join(&self.folder);
        // A link in its place only points to where the skills went.
        if on_disk.is_symlink() {
            return false;
        }
        let is_apart = !Path::new(source).starts_with(&self.folder);
        self.main_files.iter().any(|path| top.join(path).exists())
            || (is_apart && authors_files(&on_disk).any(|(path, _)| is_main_file(&path)))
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
        let (source, read_anew) = self.reader.read(&tree, &changed, options, ids, found);
        let skills = source.skills.iter().map(|skill| &skill.file.path);
        let paths = skills.chain(source.drafts.iter().map(|draft| &draft.path));
        self.main_files = paths.map(|path| join_path(&self.folder, path)).collect();
        Ok((source, read_anew))
    }
}

fn is_main_file(path: &str) -> bool {
    is_skill_file(split_path(path).1)
}
