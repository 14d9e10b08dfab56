//! From a source folder to a site, in two steps, so that the findings are known before the writing.

use std::collections::BTreeSet;

use skillsite_build::{Mode, Report};
use skillsite_ledger::{AudienceError, Catalog, Unreleased};
use skillsite_source::{Diagnostic, Progress, ReadError};

use crate::project::{ChosenAudience, Project};

/// What a build does about skills that have errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvalidSkills {
    /// Nothing is built.
    Refuse,
    /// The other skills are built.
    Skip,
}

/// Why the site was not built. What was there is still whole.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The source folder cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The source has errors, which are among these findings.
    #[error("the source has errors")]
    Invalid(Vec<Diagnostic>),
    /// The site would be empty, which would take down all that is published.
    #[error("there is no skill to publish")]
    NoSkills,
    /// The audience with this name cannot have a site.
    #[error("cannot build for the audience `{0}`: {1}")]
    Audience(String, AudienceError),
    /// The output folder is refused, or cannot be written.
    #[error(transparent)]
    Output(#[from] skillsite_build::Error),
}

/// A source that was read, and has no error that stops a build.
pub struct Build<'a> {
    project: &'a Project,
    /// What will be published, and the findings about it.
    pub catalog: Catalog,
    /// The main files of the skills that are left out for their errors.
    pub skipped: BTreeSet<String>,
}

impl<'a> Build<'a> {
    /// Reads the source, and decides whether it may be built.
    pub fn prepare(
        project: &'a Project,
        unreleased: Unreleased,
        invalid: InvalidSkills,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        skillsite_build::check_paths(&project.root, &project.out)
            .map_err(skillsite_build::Error::from)?;
        let catalog = project.catalog(unreleased, progress)?;
        let skipped = match skills_with_errors(&catalog.diagnostics) {
            Some(skipped) if skipped.is_empty() || invalid == InvalidSkills::Skip => skipped,
            _ => return Err(Error::Invalid(catalog.diagnostics)),
        };
        let mut catalog = for_audience(project, catalog)?;
        // No finding is to come, and the parsed sources would be a tenth of the build's memory.
        for version in &mut catalog.versions {
            version.working = None;
        }
        Ok(Self { project, catalog, skipped })
    }

    /// Writes the site, or only compares it with the output folder.
    pub fn finish(&self, mode: Mode, progress: &dyn Progress) -> Result<Report, Error> {
        if self.catalog.versions.is_empty() {
            return Err(Error::NoSkills);
        }
        let Project { build_options, out, .. } = self.project;
        Ok(skillsite_build::build(&self.catalog, build_options, out, mode, progress)?)
    }
}

/// The part of a catalog that the project's audience may see; all of it if there is no audience.
pub fn for_audience(project: &Project, catalog: Catalog) -> Result<Catalog, Error> {
    let Some(ChosenAudience { name, audience, shared_texts }) = &project.audience else {
        return Ok(catalog);
    };
    let narrowed = catalog.for_audience(audience, shared_texts, project.calendar.today);
    narrowed.map_err(|cause| Error::Audience(name.clone(), cause))
}

/// The main files of the skills that have errors; `None` if an error concerns the whole site.
fn skills_with_errors(found: &[Diagnostic]) -> Option<BTreeSet<String>> {
    let mut skills = BTreeSet::new();
    for error in found.iter().filter(|finding| finding.is_error()) {
        skills.insert(error.skill.as_deref()?.to_owned());
    }
    Some(skills)
}
