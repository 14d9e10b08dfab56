//! Whatever a script prints, the grant that is suggested for it exists and would be a new one.

use std::{env, fs};

use crate::{
    files,
    sandbox::{self, Denial},
};

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "cat: ../other/file: Permission denied\n",
        "sh: 1: cannot create ../other/new: Permission denied\n",
        "touch: cannot touch '../own/file': Permission denied\n",
        "PermissionError: [Errno 13] Permission denied: 'file'\n",
        "Error: EACCES: permission denied, open '../other/file'\n",
        "curl: (6) Could not resolve host: example.com\n",
        "env: ‘node’: No such file or directory\n",
        "KeyError: 'HOME'\n",
    ])
}

pub(super) fn check(input: &[u8]) {
    let [granted, own, other] =
        ["granted", "own", "other"].map(|name| env::current_dir().unwrap().join(name));
    if !other.exists() {
        for folder in [&granted, &own, &other] {
            files::write(folder.join("file"), "");
        }
    }
    match sandbox::denial(&String::from_utf8_lossy(input), &granted, &own) {
        Some(Denial::Read(path) | Denial::Write(path)) => {
            assert_eq!(fs::canonicalize(&path).unwrap(), path);
            assert!(!path.starts_with(&granted) && !path.starts_with(&own), "{path:?}");
        }
        Some(Denial::Variable(name)) => assert!(name != "PATH" && env::var_os(name).is_some()),
        Some(Denial::Network) | None => {}
    }
}
