//! Guesses from a failed script's messages what it was refused.
//!
//! The kernel tells only the script. Shells, Python and Node all print the system's words for the
//! error beside the path, which is usually enough.

use std::{
    env,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use super::{environment, policy::Grants};

/// Python's `multiprocessing` keeps its locks here, and its error does not say so.
const SHARED_MEMORY: &str = "/dev/shm";

static NETWORK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)name resolution|resolve host|getaddrinfo|(connect|listen|bind) EACCES",
        r"|couldn't connect|could not connect|fetch failed|urlopen error",
        r"|socket\.py(?su:.)*Errno 13|socket: Permission denied",
    ))
});

/// As in `cat: PATH: Permission denied`, and `sh: 1: cannot create PATH: Permission denied`.
static PATH_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r": (?:cannot (?:create|open) )?([^:'‘\n]+): Permission denied(?m:$)")
});

/// As in `Permission denied: 'PATH'`, and `cannot touch 'PATH': Permission denied`.
static PATH_QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[Pp]ermission denied[^'\n]*'([^'\n]+)'|['‘]([^'’\n]+)['’][^'\n]*Permission denied")
});

static WRITING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"cannot (create|touch|remove|move)|for writing"));

static MISSING_PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([A-Za-z0-9._-]+)['’]?: (?:(?:command )?not found|No such file or directory)")
});

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]{3,}"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A grant that a script lacked. It comes from the script's own words, so a person must judge it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Denial {
    /// To read this path.
    Read(PathBuf),
    /// To write this path.
    Write(PathBuf),
    /// The network.
    Network,
    /// This environment variable.
    Variable(String),
}

/// What the sandbox knew when the script ran.
pub(super) struct Context<'a> {
    /// Resolved.
    pub(super) grants: &'a Grants,
    pub(super) working_folder: &'a Path,
    /// The folders that last only as long as the run, and so cannot be granted.
    pub(super) own_folders: [&'a Path; 2],
    /// The names of the variables that the script saw.
    pub(super) variables: Vec<&'a str>,
}

/// The grant that the end of a script's standard error points to, if any.
pub(super) fn guess(stderr: &str, context: &Context) -> Option<Denial> {
    if !context.grants.network && NETWORK.is_match(stderr) {
        return Some(Denial::Network);
    }
    let shared_memory = Path::new(SHARED_MEMORY);
    if stderr.contains("SemLock") && !context.grants.covers(shared_memory) {
        return Some(Denial::Write(shared_memory.to_owned()));
    }
    stderr.lines().rev().find_map(|line| {
        refused_path(line, context)
            .or_else(|| missing_program(line, context.grants))
            .or_else(|| missing_variable(line, context))
    })
}

fn refused_path(line: &str, context: &Context) -> Option<Denial> {
    let found = PATH_QUOTED.captures(line).or_else(|| PATH_BEFORE.captures(line))?;
    let named = context.working_folder.join(found.iter().skip(1).flatten().next()?.as_str());
    let existing = named.ancestors().find(|path| path.exists())?;
    let path = existing.canonicalize().ok()?;
    // No grant is meant to open another process.
    if path.starts_with("/proc") || context.own_folders.iter().any(|it| path.starts_with(it)) {
        return None;
    }
    let is_new = existing != named;
    if !is_new && !context.grants.covers(&path) && !WRITING.is_match(line) {
        return Some(Denial::Read(path));
    }
    let is_granted = context.grants.write.iter().any(|granted| path.starts_with(granted));
    (!is_granted).then_some(Denial::Write(path))
}

/// A program that the caller has outside the system's folders, as version managers install them.
fn missing_program(line: &str, grants: &Grants) -> Option<Denial> {
    let name = MISSING_PROGRAM.captures(line)?.get(1)?.as_str();
    let folders = environment::callers_program_folders();
    let folder = folders.iter().find(|folder| folder.join(name).is_file())?;
    if grants.covers(folder) || folder.starts_with("/usr") {
        return None;
    }
    // A program's libraries lie beside its `bin`. But `~/bin` must not ask for the home folder.
    let installation = folder.parent().filter(|parent| {
        parent.join("lib").is_dir() && env::home_dir().is_none_or(|home| !home.starts_with(parent))
    });
    Some(Denial::Read(installation.unwrap_or(folder).to_owned()))
}

fn missing_variable(line: &str, context: &Context) -> Option<Denial> {
    let mut names = VARIABLE.find_iter(line).map(|name| name.as_str());
    let name =
        names.find(|name| env::var_os(name).is_some() && !context.variables.contains(name))?;
    Some(Denial::Variable(name.to_owned()))
}
