//! A scratch copy of the source as a past revision had it, moved on one revision at a time.
//!
//! It is read by the same walk as a work tree, so every exclusion holds for the past too. It has
//! no links on disk: nothing that a revision holds can lead a write out of it.

use std::{
    collections::{BTreeMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use skillsite_model::RelativePath;

use super::{
    LEDGER_FOLDER, Patterns, SETTINGS_FILE, ancestors,
    git::{Mode, blobs::Blobs, log::FileChange},
    ignore_file, installed, join_path,
    tree::{Item, Kind, Tree, misnamed},
};
use crate::{Diagnostic, Options, rules};

pub(crate) struct Mirror {
    /// Stands for the top of the work tree.
    top: PathBuf,
    /// The source's path from there.
    source: String,
    blobs: Blobs,
    /// The paths that stand on disk as plain files, and are something else.
    stand_ins: BTreeMap<String, StandIn>,
    /// The paths that cannot be written.
    misnamed: HashSet<String>,
}

enum StandIn {
    /// The file holds the link's target.
    Link,
    Submodule,
}

impl Mirror {
    /// An empty copy, in the folder `scratch`, of the source at that path in the work tree `top`.
    pub(crate) fn new(scratch: &Path, top: &Path, source: &str) -> io::Result<Self> {
        // This ends the search for ignore files above the source.
        fs_err::write(scratch.join(SETTINGS_FILE), "")?;
        // A skill at the very top may be named after its folder.
        let copy = scratch.join("mirror").join(top.file_name().unwrap_or_default());
        fs_err::create_dir_all(&copy)?;
        Ok(Self {
            top: fs_err::canonicalize(copy)?,
            source: source.to_owned(),
            blobs: Blobs::open(top)?,
            stand_ins: BTreeMap::new(),
            misnamed: HashSet::new(),
        })
    }

    /// The source, and the files above it that exclude parts of it. Empty if the source is the top.
    pub(crate) fn paths_to_follow(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for folder in ancestors(&self.source) {
            let names = installed::LOCK_FILES.into_iter().chain([ignore_file::NAME]);
            paths.extend(names.map(|name| join_path(folder, name)));
        }
        paths.extend((!self.source.is_empty()).then(|| self.source.clone()));
        paths
    }

    /// A path of the work tree as a path in the source, if it lies there.
    pub(crate) fn in_source<'a>(&self, path: &'a str) -> Option<&'a str> {
        if self.source.is_empty() {
            return Some(path);
        }
        path.strip_prefix(&self.source)?.strip_prefix('/')
    }

    /// What the revision's ignore files say of paths from the top of the work tree.
    pub(crate) fn patterns(&self) -> Patterns {
        Patterns::new(&self.top)
    }

    pub(crate) fn apply(&mut self, changes: &[FileChange]) -> io::Result<()> {
        // All removals come first, since a file may take the place of a folder.
        for change in changes {
            self.remove(&change.path);
        }
        for FileChange { path, entry } in changes {
            let is_history = path.split('/').any(|part| {
                part.eq_ignore_ascii_case(".git") || part.eq_ignore_ascii_case(LEDGER_FOLDER)
            });
            // The source itself may once have been a link or a submodule.
            if let Some((mode, object)) = entry
                && !is_history
                && *path != self.source
            {
                self.write(path, *mode, object)?;
            }
        }
        Ok(())
    }

    fn remove(&mut self, path: &str) {
        self.stand_ins.remove(path);
        self.misnamed.remove(path);
        // A new file is not there yet, and one that will not go fails to be written.
        if path.parse::<RelativePath>().is_err()
            || std::fs::remove_file(self.top.join(path)).is_err()
        {
            return;
        }
        for folder in ancestors(path).filter(|folder| !folder.is_empty()) {
            if std::fs::remove_dir(self.top.join(folder)).is_err() {
                break;
            }
        }
    }

    fn write(&mut self, path: &str, mode: Mode, object: &str) -> io::Result<()> {
        if path.parse::<RelativePath>().is_err() {
            self.misnamed.insert(path.to_owned());
            return Ok(());
        }
        let on_disk = self.top.join(path);
        fs_err::create_dir_all(on_disk.parent().unwrap_or(&self.top))?;
        let mut file = skillsite_fs::create_new(&on_disk, mode == Mode::Executable)?;
        if mode == Mode::Submodule {
            self.stand_ins.insert(path.to_owned(), StandIn::Submodule);
            return Ok(());
        }
        if mode == Mode::Link {
            self.stand_ins.insert(path.to_owned(), StandIn::Link);
        }
        self.blobs.copy(object, &mut file)
    }

    /// What the source now holds. No file of a skill is read for that.
    pub(crate) fn tree(&self, options: &Options, found: &mut Vec<Diagnostic>) -> io::Result<Tree> {
        let root = self.top.join(&self.source);
        fs_err::create_dir_all(&root)?;
        let mut tree = Tree::list_in(root, None, options, found);
        for item in &mut tree.items {
            match self.stand_ins.get(&join_path(&self.source, &item.path)) {
                Some(StandIn::Link) => {
                    let target = fs_err::read(tree.root.join(&item.path))?;
                    item.kind = Kind::Link(String::from_utf8_lossy(&target).into_owned().into());
                }
                Some(StandIn::Submodule) => {
                    let message = "the past of a submodule is not read";
                    item.kind =
                        Kind::Unfit(rules::INCOMPLETE_CHECKOUT.on(&item.path, message).into());
                }
                None => {}
            }
        }
        for path in self.misnamed.iter().filter_map(|path| self.in_source(path)) {
            let kind = Kind::Unfit(misnamed(path).into());
            let position = tree.items.partition_point(|item| item.path.as_str() < path);
            tree.items.insert(position, Item { path: path.to_owned(), kind });
        }
        Ok(tree)
    }
}
