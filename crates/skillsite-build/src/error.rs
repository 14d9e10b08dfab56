//! Why a build fails.

use std::{io, path::PathBuf};

use skillsite_model::DIST_FORMAT;

/// Why dist was not built. What was there is still whole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output folder is not one to write to.
    #[error(transparent)]
    Refused(#[from] RefusedOutput),
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why a folder is not written to.
#[derive(Debug, thiserror::Error)]
pub enum RefusedOutput {
    /// It holds the sources, or lies in their ledger.
    #[error("the output folder {} would overwrite the sources in {}", .0.display(), .1.display())]
    OverSources(PathBuf, PathBuf),
    /// It holds other files, and was never built to.
    #[error("{} is not empty and is not a dist", .0.display())]
    NotADist(PathBuf),
    /// Without the manifest, stale files cannot be told from the user's.
    #[error("{} is not the manifest of a dist ({}); restore it, or remove the folder and build again", .0.display(), .1)]
    DamagedManifest(PathBuf, serde_json::Error),
    /// A later skillsite wrote it.
    #[error("{} has format {}, and this skillsite writes format {DIST_FORMAT}; upgrade skillsite", .0.display(), .1)]
    NewerFormat(PathBuf, u32),
    /// It has this released version with other content.
    #[error("{} has another {} than the source, and a number is never used twice", .0.display(), .1)]
    ReplacesRelease(PathBuf, String),
    /// It has this released version, whose number the ledger would give out again.
    #[error("{} has the release {}, which the source has lost", .0.display(), .1)]
    DropsRelease(PathBuf, String),
    /// It has this version deprecated or retired, and the ledger neither says so nor restored it.
    #[error("{} has {} deprecated or retired, and the ledger undoes that without a `restore`", .0.display(), .1)]
    UndoesNotice(PathBuf, String),
    /// It was built for this audience, and the build is for another or for everyone.
    #[error("{} is the site of the audience `{}`", .0.display(), .1)]
    OtherAudience(PathBuf, String),
    /// It is signed by the key with this fingerprint, and the build has neither it nor a successor.
    #[error("{} is signed by {}, and its clients would refuse a build without that key", .0.display(), .1)]
    OtherKey(PathBuf, String),
    /// A file of the user's stands where one of ours belongs.
    #[error("{} was not written by skillsite and is in the way", .0.display())]
    InTheWay(PathBuf),
}
