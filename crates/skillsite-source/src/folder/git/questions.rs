//! Single questions about a work tree, which need no listing of its files.

use std::{io, path::Path};

use super::command::{self, NEW, TRACKED, ask};
use crate::folder::LEDGER_FOLDER;

/// Whether a folder is the top of a work tree. In a submodule or a linked one, `.git` is a file.
pub(in crate::folder) fn is_top(folder: &Path) -> bool {
    let marker = folder.join(".git");
    marker.is_file() || (marker.is_dir() && marker.join("HEAD").try_exists().unwrap_or(true))
}

/// Whether a folder was made by `git worktree add`. A submodule's own folder has no `commondir`.
pub(in crate::folder) fn is_linked_work_tree(folder: &Path) -> bool {
    let marker = std::fs::read_to_string(folder.join(".git")).unwrap_or_default();
    let own_folder = marker.trim_end().strip_prefix("gitdir: ");
    own_folder.is_some_and(|own_folder| folder.join(own_folder).join("commondir").is_file())
}

/// Whether git records a link under this name, whatever the checkout has made of it.
pub(in crate::folder) fn records_link(folder: &Path, name: &str) -> io::Result<bool> {
    Ok(top_of(folder).is_some()
        && ask(folder, &["ls-files", "--stage", "--", name])?.starts_with("120000 "))
}

/// The top of the work tree that holds an absolute path.
pub(crate) fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_top(folder))
}

/// Whether git ignores a folder, and tracks nothing in it.
pub(super) fn is_ignored(folder: &Path) -> io::Result<bool> {
    // Asked from within, git would match `folder/*` against the folder itself.
    match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(name)) if !is_top(folder) => {
            let path = format!("./{}", name.to_string_lossy());
            Ok(!ask(parent, &["check-ignore", "--", &path])?.is_empty())
        }
        _ => Ok(false),
    }
}

/// Those of the paths that git would ignore if they were new. They need not exist.
pub(in crate::folder) fn would_ignore(root: &Path, paths: &[&str]) -> io::Result<Vec<String>> {
    // `./` keeps a name that starts with a colon from being read as a pattern.
    let input: String = paths.iter().flat_map(|path| ["./", path, "\0"]).collect();
    let args = ["check-ignore", "--no-index", "--stdin", "-z"];
    let output = command::run(root, &args, input.as_bytes())?;
    let output = String::from_utf8_lossy(&output);
    let ignored = output.split_terminator('\0');
    Ok(ignored.map(|path| path.trim_start_matches("./").to_owned()).collect())
}

/// Whether a commit of the source would lack its ledger, or a part of it.
pub fn ignores_ledger(root: &Path) -> io::Result<bool> {
    let root = fs_err::canonicalize(root)?;
    if top_of(&root).is_none() {
        return Ok(false);
    }
    let args = ["ls-files", "--others", "--ignored", "--exclude-standard", "--", LEDGER_FOLDER];
    Ok(!ask(&root, &args)?.is_empty() && !is_ignored(&root)?)
}

/// Writes the source's ledger, as a branch or commit has it, into the folder `copy`. If the
/// revision has none, nothing is written.
pub fn copy_ledger_at(root: &Path, revision: &str, copy: &Path) -> io::Result<()> {
    let root = fs_err::canonicalize(root)?;
    let top = top_of(&root).ok_or_else(|| io::Error::other("the source is not in git"))?;
    let resolve = |name: String| -> io::Result<Option<String>> {
        let hash = ask(&root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name])?;
        Ok(hash.lines().next().map(str::to_owned))
    };
    let commit = resolve(format!("{revision}^{{commit}}"))?
        .ok_or_else(|| io::Error::other("git knows no such branch or commit"))?;
    let Some(tree) = resolve(format!("{commit}:./{LEDGER_FOLDER}"))? else { return Ok(()) };
    let archive = std::path::absolute(copy.join("ledger.tar"))?;
    ask(top, &["archive", "--output", &archive.to_string_lossy(), &tree])?;
    tar::Archive::new(fs_err::File::open(archive)?).unpack(copy.join(LEDGER_FOLDER))
}

/// Whether git tracks anything in a folder.
pub(crate) fn tracks(folder: &Path) -> io::Result<bool> {
    let folder = fs_err::canonicalize(folder)?;
    Ok(top_of(&folder).is_some() && !ask(&folder, &["ls-files"])?.is_empty())
}

/// Whether a file lies in the work tree around `root`, and git tracks it or would add it.
pub fn would_commit(root: &Path, file: &Path) -> io::Result<bool> {
    let root = fs_err::canonicalize(root)?;
    // A pipe has no path.
    let (Some(top), Ok(file)) = (top_of(&root), file.canonicalize()) else { return Ok(false) };
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return Ok(false) };
    if !folder.starts_with(top) || folder.starts_with(top.join(".git")) {
        return Ok(false);
    }
    let path = format!(":(literal){}", name.to_string_lossy());
    Ok(!ask(folder, &[&["ls-files"], TRACKED, NEW, &["--", &path]].concat())?.is_empty())
}
