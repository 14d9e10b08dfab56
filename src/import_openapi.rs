//! Imports an API description into a project's source folder.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use skillsite_fs::FolderLock;
use skillsite_import::openapi::{self, Document, DocumentError, Import, Mode, Options, Report};
use skillsite_source::{Progress, disk};

use crate::{
    new_skill,
    project::{Project, Purpose, Selection},
    settings::Settings,
};

const MAX_BYTES: u64 = 128 << 20;

/// Why nothing was imported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The description cannot be opened.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// It is past the limit.
    #[error("{} is larger than the {MAX_BYTES} bytes allowed", .0.display())]
    TooLarge(PathBuf),
    /// It is no description that can be imported.
    #[error("cannot import {}: {}", .0.display(), .1)]
    Document(PathBuf, DocumentError),
    /// The source folder cannot be used.
    #[error(transparent)]
    Source(#[from] new_skill::Error),
    /// The import stopped.
    #[error(transparent)]
    Import(openapi::Error),
}

/// Imports the description in `file` into `source`, or the folder in the settings.
pub fn run(
    file: &Path,
    source: Option<PathBuf>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let content = disk::read_up_to(file, MAX_BYTES)
        .map_err(|cause| Error::Unreadable(file.to_owned(), cause))?
        .map_err(|_| Error::TooLarge(file.to_owned()))?;
    let refused = |cause| Error::Document(file.to_owned(), cause);
    let document = Document::parse(&content.bytes).map_err(refused)?;
    match import(&document, &from_here(file), source, options, progress)? {
        Ok(report) => Ok(report),
        Err(openapi::Error::Document(cause)) => Err(refused(cause)),
        Err(error) => Err(Error::Import(error)),
    }
}

/// Fails if the source folder cannot be used, and otherwise gives the import's own result.
fn import(
    document: &Document,
    file: &str,
    source: Option<PathBuf>,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Result<Report, openapi::Error>, new_skill::Error> {
    let root = &source.map_or_else(new_skill::usual_source, Ok)?;
    if options.mode == Mode::DryRun && !root.exists() {
        let limits = &Settings::load().map_err(crate::project::Error::from)?.limits;
        return Ok(Import { document, file, options, root, taken: &HashSet::new(), limits }.run());
    }
    fs_err::create_dir_all(root)?;
    let _lock = FolderLock::acquire(root)?;
    // A draft holds its id too, and only a preview reads drafts.
    let selection = Selection { source: Some(root.clone()), date: None };
    let project = Project::open(selection, Purpose::ReadWithDrafts)?;
    let taken = &project.ids(progress)?;
    Ok(Import { document, file, options, root, taken, limits: &project.options.limits }.run())
}

/// The path as every checkout of the project has it, if it is within the working folder.
fn from_here(file: &Path) -> String {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let here = std::env::current_dir().unwrap_or_default();
    whole.strip_prefix(here).unwrap_or(&whole).to_string_lossy().replace('\\', "/")
}
