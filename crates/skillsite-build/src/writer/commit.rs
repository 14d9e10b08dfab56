//! Moves the staged files into place, and removes the stale ones.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
};

use rayon::prelude::*;
use skillsite_model::{DIST_FORMAT, Manifest, RelativePath, layout, to_json};

use super::{Dist, JOURNAL, Mode, Part, RefusedOutput, absent_is_fine, folders_of};
use crate::{Error, Report};

/// The whole of a new dist, staged.
pub(crate) struct Draft {
    pub(crate) manifest: Manifest,
    changed: Vec<RelativePath>,
}

impl Draft {
    /// Tells `placed` the number of each file's part, and the file's position in the manifest.
    pub(crate) fn join(
        parts: Vec<Part>,
        ledger: bool,
        mut placed: impl FnMut(usize, usize),
    ) -> Self {
        let mut files = Vec::with_capacity(parts.iter().map(|part| part.files.len()).sum());
        let mut changed = Vec::new();
        for (number, part) in parts.into_iter().enumerate() {
            files.extend(part.files.into_iter().map(|(path, entry)| (path, entry, number)));
            changed.extend(part.changed);
        }
        files.par_sort_by(|a, b| a.0.cmp(&b.0));
        let files = files.into_iter().enumerate().map(|(position, (path, entry, part))| {
            placed(part, position);
            (path, entry)
        });
        Self { manifest: Manifest { format: DIST_FORMAT, ledger, files: files.collect() }, changed }
    }
}

impl Dist {
    pub(crate) fn commit(&self, draft: &Draft, report: &mut Report) -> Result<(), Error> {
        let manifest = &draft.manifest;
        let output = self.output();
        output.put(layout::MANIFEST.to_owned(), &to_json(manifest))?;
        let last = output.finish().changed;

        let is_stale = |path: &&RelativePath| {
            !manifest.files.contains_key(*path) && path.as_str() != layout::MANIFEST
        };
        let mut stale: Vec<&str> =
            self.owned.paths().filter(is_stale).map(RelativePath::as_str).collect();
        stale.sort_unstable();
        let mut changed: Vec<&str> =
            draft.changed.iter().chain(&last).map(RelativePath::as_str).collect();
        changed.sort_by_key(|path| !path.starts_with("skills/"));

        if self.mode == Mode::Write {
            self.apply(&changed, &stale)?;
        }
        report.files = manifest.files.len() + 1;
        report.written = changed.into_iter().map(str::to_owned).collect();
        report.removed = stale.into_iter().map(str::to_owned).collect();
        Ok(())
    }

    fn apply(&self, changed: &[&str], stale: &[&str]) -> Result<(), Error> {
        let is_the_users = |path: &&&str| {
            !path.contains('/') && !self.owned.contains(path) && self.root.join(path).exists()
        };
        if let Some(path) = changed.iter().find(is_the_users) {
            return Err(RefusedOutput::InTheWay(self.root.join(path)).into());
        }
        if !changed.is_empty() {
            self.write_journal(changed, stale)?;
        }
        let (blocking, stale) = split_blocking(stale, changed);
        self.remove(&blocking)?;
        self.move_into_place(changed)?;
        self.remove(&stale)?;
        Ok(absent_is_fine(fs_err::remove_file(self.root.join(JOURNAL)))?)
    }

    /// The old manifest vouches for its paths until the new one replaces it, and the new one for
    /// its own from then on. The journal covers the paths that only one of them has.
    fn write_journal(&self, changed: &[&str], stale: &[&str]) -> io::Result<()> {
        let earlier = fs::read_to_string(self.root.join(JOURNAL)).unwrap_or_default();
        let paths: Vec<&str> =
            earlier.lines().chain(changed.iter().chain(stale).copied()).collect();
        let staged = self.staging.join(".journal");
        fs_err::write(&staged, paths.join("\n"))?;
        fs_err::rename(staged, self.root.join(JOURNAL))
    }

    /// A folder that dist does not have yet moves whole, so a first build is a few renames.
    fn move_into_place(&self, changed: &[&str]) -> io::Result<()> {
        let rename = |path: &str| fs_err::rename(self.staging.join(path), self.root.join(path));
        let mut moved_whole: HashMap<&str, bool> = HashMap::new();
        'paths: for path in changed {
            for folder in folders_of(path) {
                let is_known = moved_whole.contains_key(folder);
                if *moved_whole.entry(folder).or_insert_with(|| !self.root.join(folder).exists()) {
                    if !is_known {
                        rename(folder)?;
                    }
                    continue 'paths;
                }
            }
            rename(path)?;
        }
        Ok(())
    }

    /// Removes files, and the folders that this leaves empty.
    fn remove(&self, paths: &[&str]) -> io::Result<()> {
        for path in paths {
            let on_disk = self.root.join(path);
            if !on_disk.is_dir() {
                absent_is_fine(fs_err::remove_file(on_disk))?;
            }
            for folder in folders_of(path).rev() {
                if absent_is_fine(fs::remove_dir(self.root.join(folder))).is_err() {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Splits off the stale paths that must go first: a file where a folder is to be, a folder where a
/// file is to be, and a name that changes only in case, which some file systems take for the same.
fn split_blocking<'a>(stale: &[&'a str], changed: &[&str]) -> (Vec<&'a str>, Vec<&'a str>) {
    if stale.is_empty() {
        return Default::default();
    }
    let files: HashSet<String> = changed.iter().map(|path| path.to_lowercase()).collect();
    let folders: HashSet<&str> = files.iter().flat_map(|path| folders_of(path)).collect();
    stale.iter().partition(|path| {
        let path = path.to_lowercase();
        files.contains(&path)
            || folders.contains(path.as_str())
            || folders_of(&path).any(|folder| files.contains(folder))
    })
}
