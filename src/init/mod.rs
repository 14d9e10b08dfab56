//! Starts a project in the working folder, or adopts the skills that are already there.

mod git_ignore;
mod settings_file;
mod workflow;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

pub use git_ignore::GitIgnore;
use skillsite_ledger::release::{self, Request, Summary};
use skillsite_source::{Diagnostic, Progress, ReadError, Source, starter};
pub use workflow::Branch;

use crate::{
    new_file,
    project::{self, Project, Purpose, Selection},
    settings::{self, Settings},
};

/// Each file of the starter skills, by its path in the source folder.
const SKILLS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starter_skills.rs"));

/// One thing that was done, told at once so that a later failure does not hide it.
#[derive(Debug)]
pub enum Step<'a> {
    /// A file was written.
    Created(&'a Path),
    /// A file was there already, and is as it was.
    Kept(&'a Path),
    /// The skills in this folder are the project's source.
    Adopted(&'a Path),
    /// The workflow cannot run until this advice is followed.
    WorkflowUnpinned(&'static str),
    /// `.gitignore` was looked at.
    GitIgnore(GitIgnore),
    /// The settings make notes of this many rules, which the adopted skills do not follow.
    SoftenedRules(usize),
}

/// Why a project was not set up.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The settings or the source folder cannot be used.
    #[error(transparent)]
    Project(#[from] project::Error),
    /// The source folder cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The first release cannot be written.
    #[error(transparent)]
    Release(release::Error),
}

/// A project that has everything but, perhaps, a ledger.
pub struct NewProject {
    /// The project, opened.
    pub project: Project,
    source: Source,
}

/// What became of the ledger.
#[derive(Debug)]
pub enum FirstRelease {
    /// There was a ledger already.
    NotNeeded,
    /// It is left to the author, because it would write a version into this file.
    WouldEdit(PathBuf),
    /// The skills have errors, which are among these findings.
    Refused(Vec<Diagnostic>),
    /// The skills were released as they stand.
    Made(Summary),
}

/// Writes the starter skills, the settings, the workflow and `.gitignore`, where they are missing.
///
/// `progress` is dropped once the skills are read, so that a bar is gone before the next step.
pub fn set_up(
    branch: Branch,
    progress: impl Progress,
    tell: &dyn Fn(Step),
) -> Result<NewProject, Error> {
    let has_settings = Path::new(settings::FILE).exists();
    let settings = Settings::load().map_err(project::Error::from)?;
    let adopted = skills_to_adopt()?;
    if adopted.is_none() {
        for (path, content) in SKILLS {
            offer(&settings.source.join(path), content, tell)?;
        }
    }
    let selection = Selection { source: adopted.clone(), date: None };
    let project = Project::open(selection, Purpose::Check { audience: None })?;
    let source = project.read(&progress)?;
    drop(progress);
    if let Some(folder) = &adopted {
        tell(Step::Adopted(folder));
    }

    let softened =
        if has_settings { BTreeSet::new() } else { settings_file::warned_rules(&source) };
    let text = settings_file::settings_for(&source, &softened);
    offer(Path::new(settings::FILE), text.as_bytes(), tell)?;
    offer(Path::new(".github/workflows/skills.yml"), workflow::text(branch).as_bytes(), tell)?;
    if let Some(advice) = workflow::missing_source() {
        tell(Step::WorkflowUnpinned(advice));
    }
    tell(Step::GitIgnore(git_ignore::update(&project.out)?));
    if !softened.is_empty() {
        tell(Step::SoftenedRules(softened.len()));
    }
    Ok(NewProject { project, source })
}

/// The folder of the skills that are already in the working folder, if there are any.
pub fn skills_to_adopt() -> Result<Option<PathBuf>, Error> {
    let source = Settings::load().map_err(project::Error::from)?.source;
    if Path::new(settings::FILE).exists() {
        Ok(has_skills_or_ledger(&source)?.then_some(source))
    } else {
        Ok(find_skills(&source)?)
    }
}

impl NewProject {
    /// Releases the skills as they stand, unless that would change a file of theirs.
    pub fn start_ledger(&self, progress: &dyn Progress) -> Result<FirstRelease, Error> {
        let root = &self.project.root;
        if starter::has_ledger(root) {
            return Ok(FirstRelease::NotNeeded);
        }
        for skill in &self.source.skills {
            if starter::is_renumbered_by_release(skill) {
                return Ok(FirstRelease::WouldEdit(root.join(&skill.file.path)));
            }
        }
        match self.project.release(&Request::default(), progress) {
            Ok(summary) => Ok(FirstRelease::Made(summary)),
            Err(release::Error::Invalid(found)) => Ok(FirstRelease::Refused(found)),
            Err(error) => Err(Error::Release(error)),
        }
    }
}

fn has_skills_or_ledger(folder: &Path) -> io::Result<bool> {
    let has_skills = folder.exists() && starter::folder_of_skills(folder)?.is_some();
    Ok(has_skills || starter::has_ledger(folder))
}

/// The source folder of a project that has no settings to name it, if it has any skills.
fn find_skills(usual: &Path) -> io::Result<Option<PathBuf>> {
    let here = Path::new(".");
    let found = if has_skills_or_ledger(usual)? {
        Some(usual.to_owned())
    } else {
        starter::folder_of_skills(here)?
    };
    let Some(mut folder) = found else { return Ok(None) };
    if !starter::has_ledger(&folder) {
        folder = starter::with_link_targets(here, &folder)?;
    }
    // A ledger further up has the history of these skills.
    for above in folder.ancestors() {
        let above = if above == "" { here } else { above };
        if starter::has_ledger(above) {
            return Ok(Some(above.to_owned()));
        }
    }
    Ok(Some(folder))
}

fn offer(path: &Path, content: &[u8], tell: &dyn Fn(Step)) -> io::Result<()> {
    let is_new = new_file::create(path, content)?;
    tell(if is_new { Step::Created(path) } else { Step::Kept(path) });
    Ok(())
}
