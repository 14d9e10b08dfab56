//! Why the server cannot start, or cannot take up a change.

use std::{io, net::SocketAddr, path::PathBuf};

use skillsite_model::text::count;

const MAX_NAMED: usize = 10;

/// Why the server cannot start, or cannot take up a change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder has no manifest.
    #[error("{} is not a built site: it has no manifest.json", .0.display())]
    NotBuilt(PathBuf),
    /// A file of dist is missing, altered or malformed.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Several files of dist cannot be used.
    #[error("{}", name_each(.0))]
    Several(Vec<Self>),
    /// The dist was built by a later skillsite.
    #[error("{} has format {format}, which needs a newer skillsite", path.display())]
    Format {
        /// The manifest.
        path: PathBuf,
        /// Its format number.
        format: u32,
    },
    /// A file cannot be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// An audience's name cannot be a path.
    #[error("cannot serve an audience as `{name}`: {cause}")]
    Name {
        /// The name.
        name: String,
        /// Why not.
        cause: &'static str,
    },
    /// A dist holds other skills than its audience may see.
    #[error("cannot serve {} as `{name}`: it was built for {}", dist.display(), audience(built_for.as_deref()))]
    Audience {
        /// The folder.
        dist: PathBuf,
        /// The name that it would be served under.
        name: String,
        /// The audience in its manifest.
        built_for: Option<String>,
    },
    /// The address cannot be bound.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address.
        address: SocketAddr,
        /// Why not.
        cause: io::Error,
    },
    /// The system refused a thread or a signal handler.
    #[error("cannot start the server: {0}")]
    System(io::Error),
}

impl Error {
    pub(crate) fn damaged(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Damaged { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn file(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self::File { path: path.into(), cause }
    }
}

fn audience(name: Option<&str>) -> String {
    name.map_or("no audience, and holds every skill".to_owned(), |name| {
        format!("the audience `{name}`")
    })
}

fn name_each(faults: &[Error]) -> String {
    let (named, others) = faults.split_at(faults.len().min(MAX_NAMED));
    let more = (!others.is_empty()).then(|| format!("and {} more", others.len()));
    let lines: Vec<String> = named.iter().map(Error::to_string).chain(more).collect();
    format!("{} cannot be served:\n  {}", count(faults.len(), "file"), lines.join("\n  "))
}
