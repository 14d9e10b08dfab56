//! Fetches revisions into a temporary bare repository, and reads its objects.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, Stdio},
    sync::{Mutex, PoisonError},
};

use tempfile::TempDir;

use super::{
    command::{git, run},
    error::Error,
    location::{Location, Revision},
};

/// How git says that a server will not give just one commit, or knows it under no such name.
const NEEDS_HISTORY: [&str; 4] =
    ["couldn't find remote ref", "shallow", "not our ref", "unadvertised object"];

const ALL_REFS: [&str; 2] = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

/// One line of a commit's listing.
pub(super) struct TreeEntry {
    pub(super) mode: String,
    pub(super) object: String,
    pub(super) size: u64,
    pub(super) path: String,
}

pub(super) struct Repository {
    /// One `git cat-file` serves every read.
    reader: Mutex<Child>,
    /// The name here of each revision that was asked for. `None` is the default branch.
    names: BTreeMap<Option<Revision>, String>,
    folder: TempDir,
}

impl Repository {
    /// Fetches the tips of all these revisions at once, or else the whole history.
    pub(super) fn fetch(
        location: &Location,
        revisions: &[Option<Revision>],
    ) -> Result<Self, Error> {
        let folder = tempfile::tempdir()?;
        run(git(folder.path()).args(["init", "--quiet", "--bare", "--template="]))?;
        let mut names = BTreeMap::new();
        let mut refspecs = Vec::new();
        for (position, revision) in revisions.iter().enumerate() {
            let name = format!("refs/import/{position}");
            refspecs.push(format!("+{}:{name}", remote_name(revision.as_ref())));
            names.insert(revision.clone(), name);
        }
        let mut fetched = fetch(folder.path(), location, &["--depth=1"], &refspecs);
        if fetched.as_ref().is_err_and(needs_history) {
            let mut refspecs = ALL_REFS.map(str::to_owned).to_vec();
            for (revision, name) in &mut names {
                match revision {
                    Some(revision) => revision.as_str().clone_into(name),
                    None => refspecs.push(format!("+HEAD:{name}")),
                }
            }
            fetched = fetch(folder.path(), location, &[], &refspecs);
        }
        fetched.map_err(|error| Error::Fetch {
            location: location.to_string(),
            cause: location.redact(&error.to_string()),
        })?;

        let mut reader = git(folder.path());
        reader.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        Ok(Self { reader: Mutex::new(reader.spawn()?), names, folder })
    }

    /// The commit of a revision that was fetched.
    pub(super) fn commit(&self, revision: &Option<Revision>) -> Result<String, Error> {
        let name = self.names.get(revision).map_or("", String::as_str);
        let mut parse = git(self.folder.path());
        parse.args(["rev-parse", "--verify", &format!("{name}^{{commit}}")]);
        let Ok(commit) = run(&mut parse) else {
            let name = remote_name(revision.as_ref());
            return Err(Error::Address(format!("upstream has no branch, tag or commit `{name}`")));
        };
        Ok(String::from_utf8_lossy(&commit).trim().to_owned())
    }

    pub(super) fn list(&self, commit: &str) -> io::Result<Vec<TreeEntry>> {
        let listing = run(git(self.folder.path()).args(["ls-tree", "-r", "-l", "-z", commit]))?;
        let mut entries = Vec::new();
        for line in String::from_utf8_lossy(&listing).split('\0') {
            let Some((facts, path)) = line.split_once('\t') else { continue };
            if let [mode, _, object, size] = facts.split_whitespace().collect::<Vec<_>>()[..] {
                entries.push(TreeEntry {
                    mode: mode.to_owned(),
                    object: object.to_owned(),
                    size: size.parse().unwrap_or(0),
                    path: path.to_owned(),
                });
            }
        }
        Ok(entries)
    }

    /// The bytes of a file as they are stored.
    pub(super) fn blob(&self, object: &str) -> io::Result<Vec<u8>> {
        let unreadable = || io::Error::other(format!("git cannot read the object {object}"));
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(reader.stdin.as_mut().ok_or_else(unreadable)?, "{object}")?;
        // The answer is `OBJECT blob SIZE`, the bytes and a line break, and then git waits.
        let mut answer = BufReader::new(reader.stdout.as_mut().ok_or_else(unreadable)?);
        let mut heading = String::new();
        answer.read_line(&mut heading)?;
        let size = heading.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut bytes = vec![0; size.ok_or_else(unreadable)? + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        // It must let go of the folder before that is removed. Killing fails only if it has ended.
        let reader = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner);
        let _ = reader.kill();
        let _ = reader.wait();
    }
}

fn remote_name(revision: Option<&Revision>) -> &str {
    revision.map_or("HEAD", Revision::as_str)
}

fn needs_history(error: &io::Error) -> bool {
    let said = error.to_string();
    NEEDS_HISTORY.iter().any(|words| said.contains(words))
}

fn fetch(folder: &Path, from: &Location, options: &[&str], refspecs: &[String]) -> io::Result<()> {
    let url: &OsStr = match from {
        Location::Remote(url) => url.as_ref(),
        Location::Local(path) => path.as_ref(),
    };
    let mut fetch = git(folder);
    fetch.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow"]);
    run(fetch.args(options).arg("--").arg(url).args(refspecs)).map(drop)
}
