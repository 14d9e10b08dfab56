//! Lists a source folder on disk, in parallel, without following links. Every exclusion is applied here.

use std::{
    ffi::OsString,
    fs::{self, FileType},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use skillsite_model::{RelativePath, layout};

use super::{
    LEDGER_FOLDER, OPENAPI_RECORD, SETTINGS_FILE, ancestors, exclusions,
    git::{self, Mode, Repository},
    ignore_file, join_path,
    scope::{PathKind, Scope},
    tree::{Item, Kind, Omission, Tree, left_out, misnamed},
};
use crate::{Diagnostic, Options, disk, rules};

/// The project's own paths. Where it is its own source, they are part of no skill, and not worth a word.
const OWN_FILES: [&str; 5] =
    [LEDGER_FOLDER, ".git", ".gitignore", ".github/workflows/skills.yml", SETTINGS_FILE];

/// Deeper than any real skill, and shallow enough for every stack and file system.
const MAX_DEPTH: usize = 64;

/// The longest target that a link can have on Linux.
const MAX_LINK_BYTES: u64 = 4096;

impl Tree {
    pub(crate) fn list(
        root: &Path,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> io::Result<Self> {
        let root = fs::canonicalize(root)?;
        fs::read_dir(&root)?;
        let repository = Repository::around(&root)?;
        Ok(Self::list_in(root, repository, options, found))
    }

    /// `root` is absolute, and without links.
    pub(super) fn list_in(
        root: PathBuf,
        repository: Option<Repository>,
        options: &Options,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let walk = Walk {
            root: &root,
            skip: options.skip.as_ref().and_then(|skip| fs::canonicalize(skip).ok()),
            keep: options
                .keep
                .iter()
                .map(|kept| kept.trim_start_matches("./").trim_end_matches('/'))
                .collect(),
        };
        let mut scope = Scope::above(&root, found);
        scope.repository = repository.map(Arc::new);
        let mut listing = walk.folder("", scope, 0);
        listing.items.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing.omissions.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        found.append(&mut listing.found);
        found.extend(listing.omissions.iter().map(|it| left_out(&it.path, it.reason)));
        found.extend(other_ledger(&root, listing.ledgers));
        let tree = Self { root, items: listing.items, omissions: listing.omissions };
        found.extend(listing.sparse.iter().filter_map(|path| missing_from_skill(&tree, path)));
        tree
    }
}

#[derive(Default)]
struct Listing {
    items: Vec<Item>,
    omissions: Vec<Omission>,
    found: Vec<Diagnostic>,
    ledgers: Vec<String>,
    /// What a sparse checkout may lack.
    sparse: Vec<String>,
}

struct Walk<'a> {
    root: &'a Path,
    skip: Option<PathBuf>,
    keep: Vec<&'a str>,
}

/// One name in a folder.
struct Entry {
    name: OsString,
    file_type: FileType,
}

impl Walk<'_> {
    fn folder(&self, folder: &str, scope: Scope, depth: usize) -> Listing {
        let mut listing = Listing::default();
        if let Err(problem) = self.fill(&mut listing, folder, scope, depth) {
            listing.found.push(*problem);
        }
        listing
    }

    fn fill(
        &self,
        listing: &mut Listing,
        folder: &str,
        mut scope: Scope,
        depth: usize,
    ) -> Result<(), Box<Diagnostic>> {
        let entries = self.entries(folder, depth)?;
        let has = |name: &str| {
            entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name.as_ref())).is_ok()
        };
        let is_site = has(layout::MANIFEST)
            && has(layout::INDEX)
            && (has(layout::LLMS) || (has("skills") && !has(layout::SKILL_FILE)));
        if depth > 0 && is_site {
            listing.omissions.push(Omission { path: folder.into(), reason: "it is a built site" });
            return Ok(());
        }
        let on_disk = self.root.join(folder);
        let starts_repository = depth > 0 && has(".git") && git::is_top(&on_disk);
        if starts_repository && self.is_second_work_tree(folder, &scope) {
            let reason = "it is another git work tree";
            listing.omissions.push(Omission { path: folder.into(), reason });
            return Ok(());
        }
        if depth > 0 && has(LEDGER_FOLDER) {
            listing.ledgers.push(join_path(folder, LEDGER_FOLDER));
        }
        if starts_repository {
            let repository =
                Repository::open(self.root, folder).map_err(|error| unlisted(folder, &error))?;
            scope.repository = Some(Arc::new(repository));
        }
        if let Some(repository) = &scope.repository {
            if starts_repository || depth == 0 {
                listing.sparse.clone_from(&repository.sparse);
            } else if repository.mode(folder) == Some(Mode::Submodule) {
                let problem =
                    rules::INCOMPLETE_CHECKOUT.on(folder, "this submodule is not checked out");
                return Err(problem
                    .with_fix(
                        "run `git submodule update --init --recursive`, or name it in .skillignore",
                    )
                    .into());
            }
        }
        scope.enter(&on_disk, folder, has, &mut listing.found);

        let is_project = has(SETTINGS_FILE);
        let mut folders = Vec::new();
        for entry in &entries {
            let name = entry.name.to_string_lossy();
            let path = join_path(folder, &name);
            let is_folder = entry.file_type.is_dir();
            let is_output =
                is_folder && self.skip.as_ref().is_some_and(|it| *it == self.root.join(&path));
            let is_ours = name == ignore_file::NAME || name == OPENAPI_RECORD;
            if is_output || is_ours || OWN_FILES.contains(&path.as_str()) {
                continue;
            }
            let by_name = if exclusions::original_of(&name).is_some_and(|original| has(&original)) {
                Some("it is a copy of its neighbour")
            } else if name == "target" && on_disk.join("target").join(layout::SKILL_FILE).exists() {
                // A skill of that name, and not Cargo's or Maven's output.
                None
            } else if is_project && !is_folder {
                exclusions::reason_in_project(&name)
            } else {
                exclusions::reason(&name)
            };
            let exclusion = self.exclusion(&path, entry.file_type, by_name, &scope);
            if let Some(reason) = exclusion.map_err(|error| unlisted(folder, &error))? {
                listing.omissions.push(Omission { path, reason });
            } else if entry.name.to_str().is_none_or(|name| name.parse::<RelativePath>().is_err()) {
                let problem = misnamed(&path);
                if is_folder {
                    listing.found.push(problem);
                } else {
                    listing.items.push(Item { path, kind: Kind::Unfit(problem.into()) });
                }
            } else if is_folder {
                folders.push(path);
            } else {
                listing.items.push(Item { kind: self.kind(&path, entry.file_type, &scope), path });
            }
        }
        let nested: Vec<Listing> =
            folders.par_iter().map(|path| self.folder(path, scope.clone(), depth + 1)).collect();
        for Listing { items, omissions, found, ledgers, sparse } in nested {
            listing.items.extend(items);
            listing.omissions.extend(omissions);
            listing.found.extend(found);
            listing.ledgers.extend(ledgers);
            listing.sparse.extend(sparse);
        }
        Ok(())
    }

    fn entries(&self, folder: &str, depth: usize) -> Result<Vec<Entry>, Box<Diagnostic>> {
        if depth > MAX_DEPTH {
            let problem =
                rules::LIMIT.on(folder, format!("folders are nested more than {MAX_DEPTH} deep"));
            return Err(problem.with_fix("flatten them, or name one in .skillignore").into());
        }
        read_entries(&self.root.join(folder)).map_err(|error| unlisted(folder, &error))
    }

    /// Whether a folder holds another branch's unfinished work, inside the work tree that is read.
    fn is_second_work_tree(&self, folder: &str, scope: &Scope) -> bool {
        scope.repository.is_some()
            && !self.keep.contains(&folder)
            && git::is_linked_work_tree(&self.root.join(folder))
    }

    /// Why a path is left out, if it is. `by_name` is what its name alone says.
    fn exclusion(
        &self,
        path: &str,
        file_type: FileType,
        by_name: Option<&'static str>,
        scope: &Scope,
    ) -> io::Result<Option<&'static str>> {
        let kind = if file_type.is_dir() { PathKind::Folder } else { PathKind::File };
        let reason = if scope.is_ignored(self.root, path, kind) {
            Some(".skillignore names it")
        } else if self.keep.contains(&path) {
            None
        } else if by_name.is_some() {
            by_name
        } else if scope.is_installed(self.root, path) {
            Some("an installer's lock file names it, so it was published elsewhere")
        } else if self.is_ignored_by_git(path, file_type, scope)? {
            Some("git ignores it")
        } else {
            None
        };
        Ok(reason)
    }

    fn is_ignored_by_git(
        &self,
        path: &str,
        file_type: FileType,
        scope: &Scope,
    ) -> io::Result<bool> {
        let Some(repository) = &scope.repository else { return Ok(false) };
        if repository.counts(path)? {
            return Ok(false);
        }
        // A folder that is kept brings its files, and a file that is kept needs its folders.
        let holds = |outer: &str, inner: &str| ancestors(inner).any(|above| above == outer);
        if self.keep.iter().any(|kept| holds(kept, path) || holds(path, kept)) {
            return Ok(false);
        }
        // Git lists no pipe and no empty folder, although it ignores neither.
        if file_type.is_dir() {
            let mut within = walkdir::WalkDir::new(self.root.join(path)).into_iter();
            Ok(within.any(|entry| !entry.is_ok_and(|entry| entry.file_type().is_dir())))
        } else {
            Ok(file_type.is_file() || file_type.is_symlink())
        }
    }

    fn kind(&self, path: &str, file_type: FileType, scope: &Scope) -> Kind {
        let target = if file_type.is_symlink() {
            fs::read_link(self.root.join(path))
        } else if !file_type.is_file() {
            let message = "this is a pipe, a socket or a device, and is not published";
            return Kind::Unfit(rules::SKIPPED_FILE.on(path, message).into());
        } else if scope.repository.as_ref().is_some_and(|it| it.is_link_as_text(path)) {
            read_link_as_text(&self.root.join(path))
        } else {
            return Kind::File(scope.repository.clone());
        };
        match target {
            Ok(target) => Kind::Link(target),
            Err(error) => Kind::Unfit(
                rules::UNREADABLE.on(path, format!("cannot read this link: {error}")).into(),
            ),
        }
    }
}

fn unlisted(folder: &str, error: &io::Error) -> Box<Diagnostic> {
    rules::UNREADABLE.on(folder, format!("cannot list this folder: {error}")).into()
}

/// Sorted by name.
fn read_entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push(Entry { name: entry.file_name(), file_type: entry.file_type()? });
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn read_link_as_text(path: &Path) -> io::Result<PathBuf> {
    match disk::read_up_to(path, MAX_LINK_BYTES)? {
        Ok(content) => Ok(String::from_utf8_lossy(&content.bytes).into_owned().into()),
        Err(_) => Err(io::Error::other("git records a link here, and the file holds no path")),
    }
}

/// The error for a file of a skill that a sparse checkout does not have.
fn missing_from_skill(tree: &Tree, path: &str) -> Option<Diagnostic> {
    let mut main_files = ancestors(path).map(|folder| join_path(folder, layout::SKILL_FILE));
    let main_file = main_files.find(|main_file| tree.kind(main_file).is_some())?;
    if tree.root.join(path).symlink_metadata().is_ok() {
        return None;
    }
    let problem = rules::INCOMPLETE_CHECKOUT.on(path, "the sparse checkout lacks this file");
    Some(problem.with_fix("widen it with `git sparse-checkout add`").of_skill(&main_file))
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
