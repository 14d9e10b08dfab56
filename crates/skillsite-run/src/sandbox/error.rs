//! Why a script was not started.

use std::{io, path::PathBuf};

use skillsite_model::RelativePath;

/// Why a script was not started. A script that started and failed is a [`Finished`](super::Finished).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system cannot enforce every part of the sandbox.
    #[error("the script was not run, as this system cannot confine it: {0}")]
    Unsupported(String),
    /// A granted path cannot be found.
    #[error("cannot grant {}: {cause}", path.display())]
    Grant {
        /// The path, as it was given.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A path that is granted for writing does not exist yet.
    #[error("cannot grant {}, as it does not exist; to let a script create it, grant its folder", .0.display())]
    NotYetThere(PathBuf),
    /// A variable is granted as `NAME=value`. The value may be a key, so it is not kept.
    #[error("a variable is granted by its name, without `=` and a value")]
    NotAVariable,
    /// A file of the skill is not the one that its document lists.
    #[error("{0} does not have the hash that the skill's document gives")]
    Altered(RelativePath),
    /// Nothing says which program runs the file.
    #[error("{0} is not a script: it has no `#!` line, and no ending such as .py or .sh")]
    NotAScript(RelativePath),
    /// The sandbox, or the program in it, could not be started.
    #[error("cannot start the script: {0}")]
    Start(String),
    /// A temporary file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
