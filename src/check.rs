//! Gathers the findings about a source folder, and about the promises of its published site.

use skillsite_client::{Error, Site};
use skillsite_ledger::{Catalog, Ledger, Unreleased, release};
use skillsite_source::{Diagnostic, Progress, ReadError};

use crate::{
    build,
    project::{Project, Strictness},
};

/// A source that was read and linted.
pub struct Check<'a> {
    project: &'a Project,
    catalog: Catalog,
}

/// What a check came to.
#[derive(Debug)]
pub struct Checked {
    /// The findings about the source, then those about the published site.
    pub findings: Vec<Diagnostic>,
    /// How many skills have no error.
    pub skills: usize,
}

/// What was found at the address of the published site.
#[derive(Debug)]
pub enum Published {
    /// No site is there, as before the first deployment. The error says how that shows.
    Nothing(Error),
    /// This many versions, which were all compared.
    Versions(usize),
}

/// What becomes of a release that the site lacks, and that is not the text in the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Superseded {
    /// It may be published.
    Allowed,
    /// It is an error, as it may never have passed a review.
    Refused,
}

impl<'a> Check<'a> {
    /// Reads and lints the source.
    pub fn read(project: &'a Project, progress: &dyn Progress) -> Result<Self, ReadError> {
        // What is not released yet is what an author checks, so that alone is no finding.
        let catalog = project.catalog(Unreleased::AsReleased, progress)?;
        Ok(Self { project, catalog })
    }

    /// Whether a comparison would be fair. A skill with an error seems to vanish from a source
    /// without a ledger, and no audience's site can be worked out beside it.
    pub fn is_comparable(&self) -> bool {
        let is_whole_ledger = self.catalog.has_ledger && self.project.audience.is_none();
        is_whole_ledger || !self.catalog.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Keeps only what the project's audience may see, as a build for it would.
    pub fn narrow_to_audience(&mut self) -> Result<(), build::Error> {
        if self.project.audience.is_some() && self.is_comparable() {
            self.catalog = build::for_audience(self.project, self.catalog.clone())?;
        }
        Ok(())
    }

    /// Adds a finding for each promise of the published site that a build would break, and
    /// for each of its documents that lists other files than were released.
    pub fn compare_with(
        &mut self,
        site: &Site,
        superseded: Superseded,
    ) -> Result<Published, Error> {
        let ids = match site.published_ids() {
            Err(absent @ Error::NoSite { .. }) => return Ok(Published::Nothing(absent)),
            ids => ids?,
        };
        let lists = site.version_lists(&ids)?;
        let documents = site.served_documents(&lists)?;

        let Project { policy, calendar, .. } = self.project;
        let breaches = release::compare_with_published(&self.catalog, &lists, policy, *calendar);
        self.catalog.diagnostics.extend(breaches);
        let altered = release::compare_published_files(&self.catalog, &documents, policy);
        self.catalog.diagnostics.extend(altered);
        if superseded == Superseded::Refused {
            self.add(release::superseded_unpublished(&self.catalog, &lists));
        }
        Ok(Published::Versions(lists.iter().map(|list| list.versions.len()).sum()))
    }

    /// Adds a finding for each history on a base branch that the ledger does not continue, and for
    /// each release since then that is not the text in the source.
    pub fn compare_with_base(&mut self, revision: &str) -> Result<(), release::Error> {
        let project = self.project;
        let (base, _files) = project.ledger_at(revision)?;
        let ledger = Ledger::load(&project.root, project.calendar, &());
        self.add(release::rewritten_histories(ledger.as_ref(), &base));
        self.add(release::superseded_since(&self.catalog, &base));
        Ok(())
    }

    fn add(&mut self, mut findings: Vec<Diagnostic>) {
        self.project.policy.judge(&mut findings);
        self.catalog.diagnostics.extend(findings);
    }

    /// Gives the findings their final levels.
    ///
    /// Strictness applies only now: a skill that it made invalid while reading would seem missing
    /// to those that need it.
    pub fn finish(self, strictness: Strictness) -> Checked {
        let skills = self.catalog.skills().count();
        let mut findings = self.catalog.diagnostics;
        for finding in &mut findings {
            finding.level = strictness.apply(finding.level);
        }
        Checked { findings, skills }
    }
}
