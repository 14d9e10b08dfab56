//! Finds the files whose content on disk is not what `git add` would store.
//!
//! People keep private text out of a repository that way: an encrypting filter, a filter that
//! strips a notebook's output, or an edit that git is told to overlook. What git would store cannot
//! be published in its place, since a filter is a program, and reading a source must run none.

use std::io;

use foldhash::HashMap;
use memchr::memmem;

use super::{
    Repository, ask_once,
    command::{self, NEW, TRACKED},
    flags::{Attributes, Flag},
    list_files,
};
use crate::{Diagnostic, disk, rules};

impl Repository {
    /// The error for a file that holds `bytes`, if git would not store them.
    pub(in crate::folder) fn unstored(
        &self,
        path: &str,
        bytes: &[u8],
    ) -> io::Result<Option<Diagnostic>> {
        match self.flags.get(&*self.key(path)) {
            Some(Flag::Unmerged) if has_conflict_marker(bytes) => {
                let problem = rules::INCOMPLETE_CHECKOUT.on(path, "this file has a merge conflict");
                return Ok(Some(problem.with_fix("resolve it")));
            }
            Some(Flag::EditsOverlooked(hash)) if self.differs_from_blob(path, hash)? => {
                let message = "this file has edits that git is told to overlook";
                let fix = "undo them, or own them with `git update-index --no-skip-worktree` or `--no-assume-unchanged`";
                return Ok(Some(rules::LOCAL_CONTENT.on(path, message).with_fix(fix)));
            }
            _ => {}
        }

        let has_expanded_id = memmem::find(bytes, b"$Id: ").is_some();
        if self.config.filters.is_empty() && !has_expanded_id {
            return Ok(None);
        }
        let Some(attributes) = self.attributes_of(path)? else { return Ok(None) };
        if let Some(filter) = &attributes.filter {
            let message = format!("git stores this file only through the filter `{filter}`");
            return Ok(Some(rules::LOCAL_CONTENT.on(path, message)));
        }
        if attributes.has_ident && has_expanded_id {
            let message = "git expands `$Id$` in this file, so checkouts of it differ";
            let fix = "mark it `-ident` in .gitattributes, and write `$Id$` again";
            return Ok(Some(rules::LOCAL_CONTENT.on(path, message).with_fix(fix)));
        }
        Ok(None)
    }

    fn differs_from_blob(&self, path: &str, hash: &str) -> io::Result<bool> {
        let stored = command::run(&self.folder, &["cat-file", "blob", hash], b"")?;
        let saved = fs_err::read(self.folder.join(&path[self.prefix.len()..]))?;
        Ok(disk::with_lf(&stored) != disk::with_lf(&saved))
    }

    fn attributes_of(&self, path: &str) -> io::Result<Option<&Attributes>> {
        let attributes = ask_once(&self.attributes, || self.list_attributes())?;
        Ok(attributes.get(&*self.key(path)))
    }

    fn list_attributes(&self) -> io::Result<HashMap<String, Attributes>> {
        let paths = list_files(&self.folder, &[TRACKED, NEW])?;
        let args = ["check-attr", "-z", "--stdin", "filter", "ident"];
        let answer = command::run(&self.folder, &args, paths.as_bytes())?;
        let answer = String::from_utf8_lossy(&answer);
        let fields: Vec<&str> = answer.split_terminator('\0').collect();

        let mut all: HashMap<String, Attributes> = HashMap::default();
        for &[path, name, value] in fields.as_chunks().0 {
            let key = || self.key(&[&self.prefix, path].concat()).into_owned();
            if name == "ident" && value == "set" {
                all.entry(key()).or_default().has_ident = true;
            } else if name == "filter" && self.config.filters.iter().any(|it| it == value) {
                all.entry(key()).or_default().filter = Some(value.to_owned());
            }
        }
        Ok(all)
    }
}

/// An author may well run a command after resolving a conflict, and before `git add`.
fn has_conflict_marker(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"<<<<<<< "))
}
