//! What the source holds: its paths, with their modes and their bytes.
//!
//! Discovery and bundling see the source only through this type. [`super::walk`] fills it from a
//! folder on disk.

use std::{
    borrow::Cow,
    collections::HashSet,
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use super::{ancestors, git::Repository, join_path, split_path};
use crate::{
    Diagnostic,
    disk::{self, Content},
    rules,
};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub(super) enum Kind {
    /// A regular file, with the repository that has the say over its mode and line ends.
    File(Option<Arc<Repository>>),
    /// A link, with its target as written.
    Link(PathBuf),
    /// Not published, for a reason that is worth a word only inside a skill.
    Unfit(Box<Diagnostic>),
}

#[derive(Debug)]
pub(super) struct Item {
    pub(super) path: String,
    pub(super) kind: Kind,
}

/// A file or folder that is there, and is excluded.
#[derive(Debug)]
pub(super) struct Omission {
    pub(super) path: String,
    pub(super) reason: &'static str,
}

/// Everything in the source that is not excluded.
pub(crate) struct Tree {
    /// The source folder, with every link in its path resolved.
    pub(crate) root: PathBuf,
    /// Sorted by path.
    pub(super) items: Vec<Item>,
    /// Sorted by path. What lies within an excluded folder is not listed.
    pub(super) omissions: Vec<Omission>,
}

/// Where a link leads.
pub(super) enum Target {
    File(String),
    Folder(String),
}

impl Tree {
    /// Everything under a folder, at any depth.
    pub(super) fn under(&self, folder: &str) -> &[Item] {
        range_under(&self.items, folder, |item| &item.path)
    }

    /// What is excluded under a folder, at any depth.
    pub(super) fn omissions_under(&self, folder: &str) -> &[Omission] {
        range_under(&self.omissions, folder, |omission| &omission.path)
    }

    /// The folders that hold a name which starts with a dot, be it excluded or not.
    pub(crate) fn folders_with_hidden_names(&self) -> HashSet<&str> {
        let listed = self.items.iter().map(|item| item.path.as_str());
        let omitted = self.omissions.iter().map(|omission| omission.path.as_str());
        let mut folders = HashSet::new();
        for path in listed.chain(omitted) {
            if path.starts_with('.') {
                folders.insert("");
            }
            folders.extend(path.match_indices("/.").map(|(end, _)| &path[..end]));
        }
        folders
    }

    pub(super) fn kind(&self, path: &str) -> Option<&Kind> {
        let at = self.items.binary_search_by(|item| item.path.as_str().cmp(path)).ok()?;
        Some(&self.items[at].kind)
    }

    /// A file as it is published. One of more than `limit` bytes is not read, and gives its size.
    pub(super) fn read(&self, path: &str, limit: u64) -> io::Result<Result<Content, u64>> {
        let mut read = self.read_as_saved(path, limit)?;
        if let Ok(content) = &mut read
            && let Some(Kind::File(Some(repository))) = self.kind(path)
        {
            content.executable = repository.executable(path).or(content.executable);
            if let Cow::Owned(text) = disk::with_lf(&content.bytes)
                && repository.stores_with_lf(path)?
            {
                content.bytes = text;
            }
        }
        Ok(read)
    }

    /// The same, for a reader to which line ends and modes mean nothing. It never waits for git.
    pub(super) fn read_as_saved(&self, path: &str, limit: u64) -> io::Result<Result<Content, u64>> {
        disk::read_up_to(&self.root.join(path), limit)
    }

    /// The error for a file that holds `bytes`, if git would not store them.
    pub(super) fn unstored(&self, path: &str, bytes: &[u8]) -> Option<Diagnostic> {
        let Some(Kind::File(Some(repository))) = self.kind(path) else { return None };
        repository.unstored(path, bytes).unwrap_or_else(|error| {
            Some(rules::UNREADABLE.on(path, format!("cannot read this file: {error}")))
        })
    }

    /// The first bytes of a file.
    pub(super) fn read_start(&self, path: &str, length: u64) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        File::open(self.root.join(path))?.take(length).read_to_end(&mut start)?;
        Ok(start)
    }

    /// Follows a link, or says why it is not followed.
    pub(super) fn follow(&self, link: &str) -> Result<Target, Box<Diagnostic>> {
        let skipped =
            |why: &str| rules::SKIPPED_FILE.on(link, format!("this link is not published: {why}"));
        let mut target = self.root.join(split_path(link).0);
        let mut links_left = MAX_LINKS;
        if self.resolve(&mut target, Path::new(split_path(link).1), &mut links_left).is_none() {
            return Err(skipped("it leads nowhere").into());
        }
        let Some(path) = self.path_of(&target) else {
            if !target.exists() {
                return Err(skipped("it leads nowhere").into());
            }
            let fix =
                "choose a source folder that also holds its target, or replace it with a real file";
            return Err(skipped("it leads out of the source folder").with_fix(fix).into());
        };
        match self.kind(&path) {
            Some(Kind::File(_)) => Ok(Target::File(path)),
            None if !self.under(&path).is_empty() => Ok(Target::Folder(path)),
            None if !self.is_omitted(&path) => Err(skipped("it leads nowhere").into()),
            _ => Err(skipped("what it leads to is left out").into()),
        }
    }

    /// Moves `place` along a path. Links in the source are looked up here and not on disk, where a
    /// checkout may hold them as text. `None` if they go round in a circle.
    fn resolve(&self, place: &mut PathBuf, path: &Path, links_left: &mut usize) -> Option<()> {
        for part in path.components() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => _ = place.pop(),
                part => place.push(part),
            }
            let target = match self.path_of(place) {
                Some(inside) => match self.kind(&inside) {
                    Some(Kind::Link(target)) => Some(target.clone()),
                    _ => None,
                },
                None => place.read_link().ok(),
            };
            if let Some(target) = target {
                *links_left = links_left.checked_sub(1)?;
                place.pop();
                self.resolve(place, &target, links_left)?;
            }
        }
        Some(())
    }

    fn path_of(&self, absolute: &Path) -> Option<String> {
        let inside = absolute.strip_prefix(&self.root).ok()?;
        Some(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    fn is_omitted(&self, path: &str) -> bool {
        let is_listed = |part: &str| {
            self.omissions.binary_search_by(|omission| omission.path.as_str().cmp(part)).is_ok()
        };
        ancestors(path).chain([path]).any(is_listed) || !self.omissions_under(path).is_empty()
    }

    /// Where the links under a folder lead, as far as they are followed.
    pub(crate) fn link_targets(&self, folder: &str) -> Vec<String> {
        let mut targets = Vec::new();
        for item in self.under(folder) {
            if matches!(item.kind, Kind::Link(_))
                && let Ok(Target::File(target) | Target::Folder(target)) = self.follow(&item.path)
            {
                targets.push(target);
            }
        }
        targets
    }
}

fn range_under<'a, T>(sorted: &'a [T], folder: &str, path: fn(&T) -> &String) -> &'a [T] {
    let prefix = join_path(folder, "");
    let rest = &sorted[sorted.partition_point(|entry| *path(entry) < prefix)..];
    &rest[..rest.partition_point(|entry| path(entry).starts_with(&prefix))]
}

pub(super) fn left_out(path: &str, reason: &str) -> Diagnostic {
    rules::LEFT_OUT.on(path, format!("left out: {reason}"))
}

pub(super) fn misnamed(path: &str) -> Diagnostic {
    rules::FILE_NAME.on(path, "this name is not UTF-8, or holds a backslash or a control character")
}

/// The error for a file that holds only Git LFS's pointer to its content.
pub(super) fn lfs_pointer(path: &str, bytes: &[u8]) -> Option<Diagnostic> {
    let is_pointer = bytes.len() < 1024
        && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && memchr::memmem::find(bytes, b"\noid sha256:").is_some();
    is_pointer.then(|| {
        let problem =
            rules::INCOMPLETE_CHECKOUT.on(path, "this is a Git LFS pointer, not the file");
        problem.with_fix("run `git lfs pull`")
    })
}
