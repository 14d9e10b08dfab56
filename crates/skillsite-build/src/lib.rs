//! Compiles a catalog of skills into dist.
//!
//! dist is a pure function of the catalog, the options and the date: it holds no build time and no
//! machine path. Each output is one small emitter, and one writer puts their files in place.
//! Skills pass through on all cores, one at a time, so memory holds no more than their sources.

mod detail;
mod emit;
mod options;
mod published;
mod writer;

use std::{io, path::Path};

pub use options::{BaseUrl, Options, Outputs};
use rayon::prelude::*;
use skillsite_model::Status;
use skillsite_source::{Catalog, CatalogVersion, Progress};
pub use writer::{Mode, RefusedOutput, check_paths};

use crate::{
    emit::Site,
    writer::{Dist, Output},
};

/// What a build did, or in [`Mode::Check`] would do.
#[derive(Debug, Default)]
pub struct Report {
    /// The skills in the index.
    pub skills: usize,
    /// The versions that are served.
    pub versions: usize,
    /// An estimate of what `index.json` costs to read.
    pub index_tokens: u64,
    /// The files of dist, changed or not.
    pub files: usize,
    /// The paths that are new or changed.
    pub written: Vec<String>,
    /// The paths that are no longer part of dist.
    pub removed: Vec<String>,
    /// What a host or a client will not take.
    pub warnings: Vec<String>,
}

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

/// Brings the folder `out` in line with the catalog.
pub fn build(
    catalog: &Catalog,
    options: &Options,
    out: &Path,
    mode: Mode,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let dist = Dist::open(out, mode)?;
    let mut report = Report::default();
    let output = dist.output();
    emit_all(Site { catalog, options }, &output, &mut report, progress)?;
    report.warnings = emit::ecosystem::warnings(options, &output.entries());
    let is_served =
        |version: &&CatalogVersion| version.lifecycle.status_on(options.date) != Status::Retired;
    report.versions = catalog.versions.iter().filter(is_served).count();
    dist.commit(output, catalog.has_ledger, &mut report)?;
    Ok(report)
}

fn emit_all(
    site: Site,
    output: &Output,
    report: &mut Report,
    progress: &dyn Progress,
) -> io::Result<()> {
    let emitters = emit::all(site);
    let skills: Vec<&[CatalogVersion]> = site.catalog.skills().collect();
    progress.start("Building", skills.len());
    skills.into_par_iter().try_for_each(|versions| {
        let skill = published::publish(versions, site.options.date, |version| {
            emitters.iter().try_for_each(|emitter| emitter.version(version, output))
        })?;
        progress.step();
        emitters.iter().try_for_each(|emitter| emitter.skill(&skill, output))
    })?;
    emitters.par_iter().with_max_len(1).try_for_each(|emitter| emitter.finish(output))?;
    emitters.iter().for_each(|emitter| emitter.report(report));
    Ok(())
}
