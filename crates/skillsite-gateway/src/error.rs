//! Why the gateway cannot start, or cannot take up a change.

use std::{io, path::PathBuf};

/// Why the gateway cannot start, or cannot take up a change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings cannot be read. The message names the file.
    #[error(transparent)]
    Unreadable(io::Error),
    /// The settings, or a token file that they name, have a mistake.
    #[error("{} is not valid: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and on which line if that is known.
        cause: String,
    },
    /// The site cannot be read.
    #[error(transparent)]
    Site(#[from] skillsite_client::Error),
    /// A token file, the audit log or the socket cannot be used.
    #[error(transparent)]
    Server(#[from] skillsite_serve::Error),
}

impl Error {
    pub(crate) fn invalid(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Invalid { path: path.into(), cause: cause.to_string() }
    }
}
