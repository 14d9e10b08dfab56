//! Whatever a skill's files are called, git's listings of the work tree and of the history give
//! the files that are read without git. An input is one name a line.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, path::Path, process::Command};

use skillsite_model::Digest;
use skillsite_source::{Options, Policy, Source, past::Past};

use crate::files;

const SKILL: &str = "---\nname: a\ndescription: Use when asked.\n---\nText.\n";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "guide.txt\nscripts/run",
        "指南 1.txt\ncafe\u{301}",
        "? new\nH 100644 0\n-x",
        ":(exclude)a\n[a]*\n\"quoted\"",
        "tab\there\nback\\slash",
    ])
}

pub(super) fn check(input: &[u8]) {
    files::remove("work");
    files::write("work/a/SKILL.md", SKILL);
    for name in input.split(|&byte| byte == b'\n').take(8) {
        let mut parts = name.split(|&byte| byte == b'/');
        // Names that start with a dot could lead out of the folder, or steer git itself.
        if parts.all(|part| !part.is_empty() && !part.starts_with(b".")) {
            let path = Path::new("work/a").join(OsStr::from_bytes(name));
            let folder = fs::create_dir_all(path.parent().unwrap());
            // The file system refuses some names, and git would not see the empty folder.
            if folder.and_then(|()| fs::File::create_new(path)).is_err() {
                return;
            }
        }
    }
    let without_git = digests(&judged());

    git(&["init", "--quiet", "--template="]);
    assert_eq!(digests(&judged()), without_git, "before the files are added");
    if !git(&["add", "--all"]) {
        return;
    }
    assert!(git(&["commit", "--quiet", "--message=One"]));
    let source = judged();
    assert_eq!(digests(&source), without_git, "after they are committed");

    let last_day = "2999-01-01".parse().unwrap();
    let judge = |source: &mut Source| source.judge(&Policy::default());
    let past = Past::read(&source, &Options::default(), last_day, &judge, &()).unwrap();
    let in_history = past.steps.iter().flat_map(|step| &step.skills).map(|skill| skill.digest);
    assert_eq!(in_history.collect::<Vec<_>>(), without_git, "in the history");
}

fn judged() -> Source {
    let mut source = files::source("work");
    source.judge(&Policy::default());
    source
}

/// None if there is an error, as nothing would then be released.
fn digests(source: &Source) -> Vec<Digest> {
    if source.diagnostics.iter().any(|finding| finding.is_error()) {
        return Vec::new();
    }
    source.skills.iter().map(|skill| skill.digest).collect()
}

fn git(arguments: &[&str]) -> bool {
    let mut git = Command::new("git");
    git.args(["-C", "work", "-c", "user.name=a", "-c", "user.email=a@example.com"]);
    git.args(["-c", "maintenance.auto=false"]).args(arguments).output().unwrap().status.success()
}
