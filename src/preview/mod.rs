//! A site that shows what `release` would make of the skills, rebuilt on every save.

mod saves;
mod watched;

use std::{
    collections::{HashMap, HashSet},
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use saves::Saves;
pub use saves::Watching;
use skillsite_build::Mode;
use skillsite_ledger::{
    Catalog,
    release::{self, DraftVersion, Summary},
};
use skillsite_model::{Date, SkillId};
use skillsite_source::{Diagnostic, ReadError};

use crate::project::{self, Project, Purpose, Selection};

/// Why the preview was not built.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The settings or the source folder cannot be used.
    #[error(transparent)]
    Project(#[from] project::Error),
    /// The source folder cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The source folder cannot be watched.
    #[error(transparent)]
    Watch(#[from] io::Error),
    /// The site cannot be written.
    #[error(transparent)]
    Output(#[from] skillsite_build::Error),
}

/// Keeps one folder in line with a project's working skills.
pub struct Preview {
    selection: Selection,
    out: PathBuf,
    saves: Saves,
    /// The day of the last reading.
    day: Date,
    /// The main files of the drafts that the folder shows.
    shown_drafts: HashSet<String>,
}

/// What one reading of the source came to.
pub struct Rebuild {
    /// The source folder, which the settings may have changed.
    pub root: PathBuf,
    /// What `release` would find.
    pub findings: Vec<Diagnostic>,
    /// The findings about drafts, which stop no release.
    pub draft_findings: Vec<Diagnostic>,
    /// What `release` would record.
    pub summary: Summary,
    /// What is shown although `release` would leave it out.
    pub drafts: Vec<DraftVersion>,
    /// The id of each skill without errors, by its main file.
    pub ids: HashMap<String, SkillId>,
    /// The site that this reading gives. A large one takes a while to free.
    pub site: Arc<PreviewSite>,
    /// What became of the folder.
    pub effect: Effect,
}

/// What a rebuild did to the folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The source has errors, so the last good site stays.
    HeldBack,
    /// It was up to date.
    Unchanged,
    /// Files were written.
    Changed,
}

/// All that is needed to make the files that a preview's folder lacks.
pub struct PreviewSite {
    catalog: Catalog,
    options: skillsite_build::Options,
    out: PathBuf,
}

impl PreviewSite {
    /// Whether it has no version of any skill.
    pub fn is_empty(&self) -> bool {
        self.catalog.versions.is_empty()
    }

    /// The file at a path, if it is one of those that are made only on request.
    pub fn make_file(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        // It reads only from the folder, so a failure means that a later rebuild has changed that.
        skillsite_build::preview_file(&self.catalog, &self.options, &self.out, path)
            .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

impl Preview {
    /// Starts to watch the project, and builds it into `out`.
    pub fn start(selection: Selection, out: &Path) -> Result<(Self, Rebuild, Watching), Error> {
        let day = selection.day();
        let project = Project::open(selection.clone(), Purpose::Preview)?;
        // Watching starts before reading, so that no save falls between the two.
        let (saves, watching) = Saves::watch(&project)?;
        let mut preview =
            Self { selection, out: out.to_owned(), saves, day, shown_drafts: HashSet::new() };
        let mut first = preview.read(project)?;
        // There is no last good site yet, so the skills without errors stand in for it.
        first.effect = preview.write(&first)?;
        Ok((preview, first, watching))
    }

    /// Waits for a save, or for midnight, when dates move on and versions may retire. It is false
    /// once [`Watching`] is dropped.
    pub fn wait_for_change(&mut self) -> bool {
        self.saves.wait(|| self.selection.day() != self.day)
    }

    /// Reads the settings and the source again, and writes the site unless they have errors.
    pub fn rebuild(&mut self) -> Result<Rebuild, Error> {
        self.day = self.selection.day();
        let project = Project::open(self.selection.clone(), Purpose::Preview)?;
        self.saves.follow(&project)?;
        let mut rebuild = self.read(project)?;
        if !rebuild.findings.iter().any(Diagnostic::is_error) && !self.would_lose_draft(&rebuild) {
            rebuild.effect = self.write(&rebuild)?;
        }
        Ok(rebuild)
    }

    fn read(&self, project: Project) -> Result<Rebuild, ReadError> {
        let release::Preview { mut catalog, summary, drafts, draft_findings } =
            project.preview()?;
        let working = catalog.versions.iter().filter_map(|version| version.working.as_ref());
        let ids = working.map(|skill| (skill.file.path.clone(), skill.id.clone())).collect();
        let findings = mem::take(&mut catalog.diagnostics);
        let site = PreviewSite { catalog, options: project.build_options, out: self.out.clone() };
        Ok(Rebuild {
            root: project.root,
            findings,
            draft_findings,
            summary,
            drafts,
            ids,
            site: Arc::new(site),
            effect: Effect::HeldBack,
        })
    }

    /// A broken draft stops no release, so it holds the preview back only to keep its own page.
    fn would_lose_draft(&self, rebuild: &Rebuild) -> bool {
        let errors = rebuild.draft_findings.iter().filter(|finding| finding.is_error());
        errors.filter_map(|error| error.skill.as_ref()).any(|path| self.shown_drafts.contains(path))
    }

    fn write(&mut self, rebuild: &Rebuild) -> Result<Effect, Error> {
        let PreviewSite { catalog, options, out } = &*rebuild.site;
        let report = skillsite_build::build(catalog, options, out, Mode::Write, &())?;
        self.shown_drafts = rebuild.drafts.iter().map(|draft| draft.path.clone()).collect();
        Ok(if report.written.is_empty() { Effect::Unchanged } else { Effect::Changed })
    }
}
