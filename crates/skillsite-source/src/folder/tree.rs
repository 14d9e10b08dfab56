//! Lists the source folder, in parallel, without following links.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use ignore::gitignore::Gitignore;
use rayon::prelude::*;
use skillsite_model::{RelativePath, layout};

use super::{LEDGER_FOLDER, exclusions, ignore_file, join_path};
use crate::{Diagnostic, Options, rules};

/// The project's own paths. Where it is its own source, they are part of no skill, and not worth a word.
const OWN_FILES: [&str; 5] =
    [LEDGER_FOLDER, ".git", ".gitignore", ".github/workflows/skills.yml", "skillsite.toml"];

/// Deeper than any real skill, and shallow enough for every stack and file system.
const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub(super) enum Kind {
    File,
    Link,
    /// Not published, for a reason that is worth a word only inside a skill.
    Unfit(Box<Diagnostic>),
}

#[derive(Debug)]
pub(super) struct Item {
    pub(super) path: String,
    pub(super) kind: Kind,
}

/// Everything in the source that is not excluded, sorted by path.
pub(crate) struct Tree {
    /// The source folder, with every link in its path resolved.
    pub(super) root: PathBuf,
    pub(super) items: Vec<Item>,
}

/// Where a link leads.
pub(super) enum Target {
    File(String),
    Folder(String),
}

impl Tree {
    pub(crate) fn list(
        root: &Path,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> io::Result<Self> {
        let root = fs::canonicalize(root)?;
        fs::read_dir(&root)?;
        let skip = options.skip.as_ref().and_then(|skip| fs::canonicalize(skip).ok());
        let project = options.project.as_ref().map(fs::canonicalize).transpose()?;
        let ignores = ignore_file::above(&root, project.as_ref().unwrap_or(&root), found);
        let walk = Walk { root: &root, skip, keep: &options.keep };
        let mut listing = walk.folder("", &Vec::from_iter(&ignores), 0);
        listing.items.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        found.append(&mut listing.found);
        found.extend(other_ledger(&root, listing.ledgers));
        Ok(Self { root, items: listing.items })
    }

    /// Everything under a folder, at any depth.
    pub(super) fn under(&self, folder: &str) -> &[Item] {
        let prefix = join_path(folder, "");
        let rest = &self.items[self.items.partition_point(|item| item.path < prefix)..];
        &rest[..rest.partition_point(|item| item.path.starts_with(&prefix))]
    }

    /// Follows a link, or says why it is not followed.
    pub(super) fn follow(&self, link: &str) -> Result<Target, Box<Diagnostic>> {
        let skipped = |why: &str| {
            Box::new(rules::SKIPPED_FILE.on(link, format!("this link is not published: {why}")))
        };
        let target =
            fs::canonicalize(self.root.join(link)).map_err(|_| skipped("it leads nowhere"))?;
        let inside = target
            .strip_prefix(&self.root)
            .map_err(|_| skipped("it leads out of the source folder"))?;
        let path = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        match self
            .items
            .binary_search_by(|item| item.path.cmp(&path))
            .map(|at| &self.items[at].kind)
        {
            Ok(Kind::File) => Ok(Target::File(path)),
            Err(_) if !self.under(&path).is_empty() => Ok(Target::Folder(path)),
            _ => Err(skipped("what it leads to is left out")),
        }
    }
}

#[derive(Default)]
struct Listing {
    items: Vec<Item>,
    found: Vec<Diagnostic>,
    ledgers: Vec<String>,
}

struct Walk<'a> {
    root: &'a Path,
    skip: Option<PathBuf>,
    keep: &'a [String],
}

impl Walk<'_> {
    /// `ignores` are the `.skillignore` files above the folder, outermost first.
    fn folder(&self, folder: &str, ignores: &[&Gitignore], depth: usize) -> Listing {
        let mut listing = Listing::default();
        let entries = match self.entries(folder, depth) {
            Ok(entries) => entries,
            Err(problem) => return Listing { found: vec![*problem], ..listing },
        };
        let has = |name: &str| entries.iter().any(|(known, _)| known == name);
        if depth > 0 && [layout::MANIFEST, layout::INDEX, layout::LLMS].into_iter().all(has) {
            listing.found.push(left_out(folder, "it is a built site"));
            return listing;
        }
        if depth > 0 && has(LEDGER_FOLDER) {
            listing.ledgers.push(join_path(folder, LEDGER_FOLDER));
        }
        let own_ignore = has(ignore_file::NAME).then(|| {
            ignore_file::read(&self.root.join(folder), folder)
                .map_err(|e| listing.found.push(*e))
                .ok()
        });
        let ignores: Vec<&Gitignore> =
            ignores.iter().copied().chain(own_ignore.iter().flatten()).collect();

        let mut folders = Vec::new();
        for (name, file_type) in &entries {
            let lossy_name = name.to_string_lossy();
            let path = join_path(folder, &lossy_name);
            if name == ignore_file::NAME || OWN_FILES.contains(&path.as_str()) {
                continue;
            }
            if let Some(reason) = self.exclusion(&path, &lossy_name, file_type.is_dir(), &ignores) {
                listing.found.push(left_out(&path, reason));
            } else if name.to_str().is_none_or(|name| name.parse::<RelativePath>().is_err()) {
                let problem = rules::FILE_NAME.on(
                    &path,
                    "this name is not UTF-8, or holds a backslash or a control character",
                );
                if file_type.is_dir() {
                    listing.found.push(problem);
                } else {
                    listing.items.push(Item { path, kind: Kind::Unfit(problem.into()) });
                }
            } else if !file_type.is_dir() {
                listing.items.push(Item { kind: kind(&path, *file_type), path });
            } else if self.skip.as_ref().is_none_or(|skip| *skip != self.root.join(&path)) {
                folders.push(path);
            }
        }
        let nested: Vec<Listing> =
            folders.par_iter().map(|path| self.folder(path, &ignores, depth + 1)).collect();
        for Listing { items, found, ledgers } in nested {
            listing.items.extend(items);
            listing.found.extend(found);
            listing.ledgers.extend(ledgers);
        }
        listing
    }

    fn entries(
        &self,
        folder: &str,
        depth: usize,
    ) -> Result<Vec<(OsString, fs::FileType)>, Box<Diagnostic>> {
        if depth > MAX_DEPTH {
            let problem =
                rules::LIMIT.on(folder, format!("folders are nested more than {MAX_DEPTH} deep"));
            return Err(problem.with_fix("flatten them, or name one in .skillignore").into());
        }
        let describe = |entry: io::Result<fs::DirEntry>| {
            entry.and_then(|e| Ok((e.file_name(), e.file_type()?)))
        };
        (fs::read_dir(self.root.join(folder)).and_then(|entries| entries.map(describe).collect()))
            .map_err(|error| {
                rules::UNREADABLE.on(folder, format!("cannot list this folder: {error}")).into()
            })
    }

    fn exclusion(
        &self,
        path: &str,
        name: &str,
        is_folder: bool,
        ignores: &[&Gitignore],
    ) -> Option<&'static str> {
        let mut verdicts =
            ignores.iter().rev().map(|ignore| ignore.matched(self.root.join(path), is_folder));
        if verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore()) {
            return Some(".skillignore names it");
        }
        exclusions::reason(name)
            .filter(|_| !self.keep.iter().any(|kept| kept.trim_end_matches('/') == path))
    }
}

fn kind(path: &str, file_type: fs::FileType) -> Kind {
    if file_type.is_file() {
        Kind::File
    } else if file_type.is_symlink() {
        Kind::Link
    } else {
        Kind::Unfit(
            rules::SKIPPED_FILE
                .on(path, "this is a pipe, a socket or a device, and is not published")
                .into(),
        )
    }
}

pub(super) fn left_out(path: &str, reason: &str) -> Diagnostic {
    rules::LEFT_OUT.on(path, format!("left out: {reason}"))
}

/// The finding for a source without a ledger, if there is one above it or among those `within`.
fn other_ledger(root: &Path, within: Vec<String>) -> Option<Diagnostic> {
    let path = match root.ancestors().position(|folder| folder.join(LEDGER_FOLDER).is_dir()) {
        Some(0) => return None,
        Some(levels) => "../".repeat(levels) + LEDGER_FOLDER,
        None => within.into_iter().min()?,
    };
    Some(rules::OTHER_LEDGER.on(&path, "the releases in this ledger would be ignored"))
}
