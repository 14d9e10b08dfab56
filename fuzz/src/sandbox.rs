//! The sandbox's two readers, compiled from its own files. They are private there, and the only
//! other way to them is to run the input as a script.

#![allow(dead_code, reason = "the rest of the sandbox is left out")]

#[path = "../../crates/skillsite-run/src/sandbox/denial.rs"]
mod denial;
#[path = "../../crates/skillsite-run/src/sandbox/environment.rs"]
mod environment;
#[path = "../../crates/skillsite-run/src/sandbox/error.rs"]
mod error;
#[path = "../../crates/skillsite-run/src/sandbox/interpreter.rs"]
mod interpreter;
#[path = "../../crates/skillsite-run/src/sandbox/policy.rs"]
mod policy;

use std::{ffi::OsString, path::Path};

pub(crate) use denial::Denial;
use policy::Grants;

pub(crate) fn command_line(folder: &Path, script: &str) -> Option<Vec<OsString>> {
    interpreter::command_line(folder, &script.parse().unwrap()).ok()
}

/// What a script that could write only to `granted` is thought to have lacked.
pub(crate) fn denial(stderr: &str, granted: &Path, own_folder: &Path) -> Option<Denial> {
    let context = denial::Context {
        grants: &Grants { write: vec![granted.to_owned()], ..Grants::default() },
        working_folder: granted,
        own_folders: [own_folder; 2],
        variables: vec!["PATH"],
    };
    denial::guess(stderr, &context)
}
