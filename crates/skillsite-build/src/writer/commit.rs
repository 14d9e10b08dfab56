//! Moves the staged files into place, and removes the stale ones.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
};

use skillsite_model::{Manifest, RelativePath, layout};

use super::{
    dist::{Dist, Mode, folders_of, ignore_missing},
    output::{Output, Part},
    ownership::JOURNAL,
};
use crate::{
    error::{Error, RefusedOutput},
    report::Report,
};

impl Dist {
    /// `changed` are the staged paths, each after what it links to.
    pub(crate) fn commit(
        &self,
        manifest: &Manifest,
        mut changed: Vec<RelativePath>,
    ) -> Result<Report, Error> {
        changed.extend(self.put_manifest(manifest)?.changed);
        let is_stale = |path: &&RelativePath| {
            !manifest.files.contains_key(*path) && path.as_str() != layout::MANIFEST
        };
        let stale: Vec<RelativePath> = self.owned.paths().filter(is_stale).cloned().collect();
        if self.mode == Mode::Write {
            let (mut in_order, listings): (Vec<&str>, Vec<&str>) = changed
                .iter()
                .map(RelativePath::as_str)
                .partition(|path| folders_of(path).next() == Some(layout::SKILLS));
            in_order.extend(listings);
            self.apply(&in_order, &stale.iter().map(RelativePath::as_str).collect::<Vec<_>>())?;
        }
        let files = manifest.files.len() + 1;
        Ok(Report { files, written: changed, removed: stale, ..Report::default() })
    }

    fn put_manifest(&self, manifest: &Manifest) -> io::Result<Part> {
        let output = Output::to_dist(self);
        output.put_json(layout::MANIFEST.to_owned(), manifest)?;
        Ok(output.finish())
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
        Ok(ignore_missing(fs_err::remove_file(self.root.join(JOURNAL)))?)
    }

    /// The old manifest vouches for its paths until the new one replaces it, and the new one for
    /// its own from then on. The journal covers the paths that only one of them has.
    fn write_journal(&self, changed: &[&str], stale: &[&str]) -> io::Result<()> {
        let earlier = fs::read_to_string(self.root.join(JOURNAL)).unwrap_or_default();
        let paths: Vec<&str> =
            earlier.lines().chain(changed.iter().chain(stale).copied()).collect();
        skillsite_fs::replace_via(
            &self.root.join(JOURNAL),
            &self.staging.join(".journal"),
            |file| file.write_all(paths.join("\n").as_bytes()),
        )
    }

    /// A folder that dist does not have yet moves whole, so a first build is a few renames.
    fn move_into_place(&self, changed: &[&str]) -> io::Result<()> {
        let mut existing_folders = HashSet::new();
        let mut moved = HashSet::new();
        for &path in changed {
            // The outermost folder of the path that dist lacked, or else the file itself.
            let mut unit = path;
            for folder in folders_of(path) {
                if existing_folders.contains(folder) {
                    continue;
                }
                if moved.contains(folder) || !self.root.join(folder).exists() {
                    unit = folder;
                    break;
                }
                existing_folders.insert(folder);
            }
            if moved.insert(unit) {
                skillsite_fs::rename(self.staging.join(unit), self.root.join(unit))?;
            }
        }
        Ok(())
    }

    /// Removes files, and the folders that this leaves empty.
    fn remove(&self, paths: &[&str]) -> io::Result<()> {
        for path in paths {
            let on_disk = self.root.join(path);
            if !on_disk.is_dir() {
                ignore_missing(fs_err::remove_file(on_disk))?;
            }
            for folder in folders_of(path).rev() {
                if ignore_missing(fs::remove_dir(self.root.join(folder))).is_err() {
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
