//! Compiles a catalog of skills into dist.
//!
//! dist is a pure function of the catalog, the options and the date: it holds no build time and no
//! machine path. Each output is one small emitter, and one writer puts their files in place.
//! Skills pass through on all cores, one at a time, so memory holds no more than their sources.

mod base_url;
mod change_list;
mod compare;
mod emit;
mod error;
mod options;
mod overlay;
mod pipeline;
mod preview;
mod profiles;
mod published;
mod purge;
mod report;
mod writer;

use std::path::Path;

pub use base_url::BaseUrl;
pub use compare::{Difference, differences};
pub use emit::ecosystem::MarketplaceName;
pub use error::{Error, RefusedOutput};
pub use options::{Options, Outputs};
pub use preview::preview_file;
pub use profiles::profiles;
pub use purge::paths_that_show;
use rayon::prelude::*;
pub use report::Report;
use skillsite_ledger::Catalog;
use skillsite_model::{DIST_FORMAT, Manifest, RelativePath};
use skillsite_source::Progress;
pub use writer::{Mode, check_paths};

use crate::{
    emit::Site,
    pipeline::Pipeline,
    writer::{Dist, Folder, Output, Part},
};

/// Brings the folder `out` in line with the catalog.
pub fn build(
    catalog: &Catalog,
    options: &Options,
    out: &Path,
    mode: Mode,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let site = Site { catalog, options };
    let folder = if options.is_preview { Folder::Scratch } else { Folder::Users };
    let dist = Dist::open(out, folder, mode)?;
    if mode == Mode::Write && folder == Folder::Users {
        dist.check_audience(options.audience.as_deref())?;
        dist.check_key(options.signer.as_deref())?;
        dist.check_releases(catalog, options.date)?;
    }
    let pipeline = Pipeline::new(site);
    let skills = pipeline.all_skills(|| Output::to_dist(&dist), progress)?;

    let output = Output::to_dist(&dist);
    pipeline.listings(&skills, &output)?;
    pipeline.timeline(&output)?;
    // A preview is rebuilt on every save, and is gone long before any sunset.
    if !options.is_preview {
        overlay::put_all(site, &skills, &output)?;
    }

    let parts = skills.into_iter().map(|skill| skill.part).chain([output.finish()]);
    let (manifest, changed) = join(parts, site);
    let mut report = dist.commit(&manifest, changed)?;
    let served = catalog.versions.iter().filter_map(|it| published::served(it, options.date));
    report.versions = served.count();
    report.warnings = emit::ecosystem::warnings(options, &manifest.files);
    pipeline.report(&mut report);
    Ok(report)
}

/// The manifest of all the parts, and their staged paths in order.
fn join(parts: impl Iterator<Item = Part>, site: Site) -> (Manifest, Vec<RelativePath>) {
    let mut files = Vec::new();
    let mut changed = Vec::new();
    for part in parts {
        files.extend(part.files);
        changed.extend(part.changed);
    }
    files.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let files = files.into_iter().collect();
    let audience = site.options.audience.clone();
    (Manifest { format: DIST_FORMAT, ledger: site.catalog.has_ledger, audience, files }, changed)
}
