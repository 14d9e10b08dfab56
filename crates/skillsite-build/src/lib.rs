//! Compiles a catalog of skills into dist.
//!
//! dist is a pure function of the catalog, the options and the date: it holds no build time and no
//! machine path. Each output is one small emitter, and one writer puts their files in place.
//! Skills pass through on all cores, one at a time, so memory holds no more than their sources.

mod detail;
mod emit;
mod markdown;
mod memo;
mod options;
mod published;
mod writer;

use std::{io, path::Path};

pub use options::{BaseUrl, Options, Outputs};
use rayon::prelude::*;
use skillsite_model::{Document, Status};
use skillsite_source::{Catalog, CatalogVersion, Progress};
pub use writer::{Mode, RefusedOutput, check_paths};

use crate::{
    emit::{Emitter, Emitters, Listed, Site},
    memo::{Built, Memo},
    writer::{Dist, Draft, Output, Part},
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
    let site = Site { catalog, options };
    let dist = Dist::open(out, mode)?;
    let build =
        Build { site, emitters: emit::all(site), memo: Memo::open(site, &dist), dist: &dist };

    let (skills, started) =
        rayon::join(|| build.skills(progress), || build.whole_site(|it, output| it.start(output)));
    let (mut parts, mut built): (Vec<Part>, Vec<Built>) = skills?;
    parts.extend([started?, build.whole_site(|it, output| it.finish(output))?]);
    let draft = Draft::join(parts, catalog.has_ledger, |part, position| {
        built.get_mut(part).into_iter().for_each(|skill| skill.files.push(position));
    });

    let is_served =
        |version: &&CatalogVersion| version.lifecycle.status_on(options.date) != Status::Retired;
    let mut report = Report::default();
    let (committed, warnings) = rayon::join(
        || dist.commit(&draft, &mut report),
        || emit::ecosystem::warnings(options, &draft.manifest.files),
    );
    committed?;
    report.warnings = warnings;
    report.versions = catalog.versions.iter().filter(is_served).count();
    build.emitters.iter().for_each(|emitter| emitter.report(&mut report));
    build.memo.save(built);
    Ok(report)
}

struct Build<'a> {
    site: Site<'a>,
    emitters: Emitters<'a>,
    dist: &'a Dist,
    memo: Memo<'a>,
}

impl Build<'_> {
    fn skills(&self, progress: &dyn Progress) -> io::Result<(Vec<Part>, Vec<Built>)> {
        let skills: Vec<&[CatalogVersion]> = self.site.catalog.skills().collect();
        progress.start("Building", skills.len());
        // In short runs, so that no core is left alone with a long one at the end.
        let skills = skills.into_par_iter().enumerate().with_max_len(16);
        let built = skills.map(|(position, versions)| self.skill(position, versions));
        built.inspect(|_| progress.step()).collect()
    }

    /// Puts or keeps one skill's files, and lists its latest version.
    fn skill(&self, position: usize, versions: &[CatalogVersion]) -> io::Result<(Part, Built)> {
        let inputs = memo::inputs(versions);
        let latest = published::latest(versions, self.site.options.date);
        let (part, document) = match self.memo.recall(position, inputs) {
            Some((part, tokens)) => {
                let outline = |(version, skill)| published::outline(version, skill, tokens);
                (part, latest.map(outline).transpose()?)
            }
            None => self.put_skill(versions)?,
        };
        if let Some(((_, skill), document)) = latest.zip(document.as_ref()) {
            let listed = Listed { skill, document, files: &part.files };
            self.emitters.iter().for_each(|emitter| emitter.list(&listed));
        }
        let tokens = document.map_or(0, |document| document.tokens);
        let files = Vec::with_capacity(part.files.len());
        Ok((part, Built { inputs, tokens, files }))
    }

    /// Gives the files, and the latest document.
    fn put_skill(&self, versions: &[CatalogVersion]) -> io::Result<(Part, Option<Document>)> {
        let output = self.dist.output();
        let skill = published::publish(versions, self.site.options.date, |version| {
            self.emitters.iter().try_for_each(|emitter| emitter.version(version, &output))
        })?;
        self.emitters.iter().try_for_each(|emitter| emitter.skill(&skill, &output))?;
        Ok((output.finish(), skill.latest.map(|latest| latest.document)))
    }

    /// Runs one stage of all the emitters side by side.
    fn whole_site(
        &self,
        stage: impl Fn(&dyn Emitter, &Output) -> io::Result<()> + Sync,
    ) -> io::Result<Part> {
        let output = self.dist.output();
        self.emitters.par_iter().with_max_len(1).try_for_each(|it| stage(it.as_ref(), &output))?;
        Ok(output.finish())
    }
}
