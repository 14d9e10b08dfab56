//! Reads a whole source folder: every skill, and every problem.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use skillsite_model::SkillId;

use crate::{
    Diagnostic, Limits, Options, Policy, Progress, ReleasedId, ReleasedIds, SourceFile,
    WorkingSkill,
    folder::{self, Bundler, KnownTexts, MainFile, Tree},
    header::Header,
    identity::{self, Parsed},
    parse::{self, Naming},
    rules, scan,
};

/// The working skills of a folder.
#[derive(Debug)]
pub struct Source {
    /// The folder, as it was given.
    pub root: PathBuf,
    /// Sorted by id, newest version first. [`Source::judge`] removes those that have an error.
    pub skills: Vec<Arc<WorkingSkill>>,
    /// Every finding. [`Source::judge`] gives each the level that the settings ask for.
    pub diagnostics: Vec<Diagnostic>,
    /// The skills that their authors withhold.
    pub drafts: Vec<folder::Draft>,
}

/// The source folder itself cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the source folder {}: {cause}", root.display())]
pub struct ReadError {
    root: PathBuf,
    cause: io::Error,
}

impl Source {
    /// Reads every skill under `root`. One that continues a release keeps its id from `released`.
    pub fn read(
        root: &Path,
        options: &Options,
        released: &ReleasedIds,
        progress: &dyn Progress,
    ) -> Result<Self, ReadError> {
        Self::read_chosen(root, options, released, progress, |_| true)
    }

    /// Reads the skills that this source withholds, as if they were its only ones.
    pub fn read_drafts(
        &self,
        options: &Options,
        released: &ReleasedIds,
    ) -> Result<Self, ReadError> {
        let paths: HashSet<&str> = self.drafts.iter().map(|draft| draft.path.as_str()).collect();
        let options = Options { include_withheld: true, ..options.clone() };
        let is_draft = |path: &str| paths.contains(path);
        let mut drafts = Self::read_chosen(&self.root, &options, released, &(), is_draft)?;
        // What concerns the folder as a whole was found the first time.
        drafts.diagnostics.retain(|finding| finding.skill.as_deref().is_some_and(is_draft));
        Ok(drafts)
    }

    fn read_chosen(
        root: &Path,
        options: &Options,
        released: &ReleasedIds,
        progress: &dyn Progress,
        is_chosen: impl Fn(&str) -> bool,
    ) -> Result<Self, ReadError> {
        let mut diagnostics = Vec::new();
        let tree = Tree::list(root, options, &mut diagnostics)
            .map_err(|cause| ReadError { root: root.to_owned(), cause })?;
        let (mut mains, boundaries) =
            folder::discover(&tree, options, &newest_texts(released), &mut diagnostics);
        mains.retain(|main| is_chosen(&main.file.path));
        let bundler = Bundler { tree: &tree, boundaries: &boundaries, options };

        progress.start("Reading", mains.len());
        let (skills, findings): (Vec<_>, Vec<_>) = mains
            .into_par_iter()
            .map(|main| {
                let read = read_skill(main, &bundler);
                progress.step();
                read
            })
            .unzip();
        diagnostics.extend(findings.into_iter().flatten());
        let parsed = skills.into_iter().flatten().collect();
        let skills = identity::settle(root, &tree, parsed, released, &mut diagnostics);
        let mut drafts = boundaries.drafts;
        identity::settle_drafts(&tree, &mut drafts, released, &mut diagnostics);
        Ok(Self { root: root.to_owned(), skills, diagnostics, drafts })
    }

    /// Gives each finding its level, and removes the skills that then have an error.
    pub fn judge(&mut self, policy: &Policy) {
        policy.judge(&mut self.diagnostics);
        remove_invalid(&mut self.skills, &self.diagnostics);
    }
}

fn newest_texts(released: &ReleasedIds) -> KnownTexts<'_> {
    let mut texts = KnownTexts::new();
    for ReleasedId { path, newest, .. } in released.values() {
        if let (Some(path), Some(newest)) = (path, newest) {
            texts.insert(path, &newest.text);
        }
    }
    texts
}

/// Removes each skill with an error. Of duplicates only one has it, and neither is published.
fn remove_invalid(skills: &mut Vec<Arc<WorkingSkill>>, found: &[Diagnostic]) {
    let mut invalid = HashSet::new();
    let mut duplicates = HashSet::new();
    for error in found.iter().filter(|finding| finding.is_error()) {
        invalid.extend(error.skill.as_deref());
        if error.rule == &rules::DUPLICATE_SKILL {
            duplicates.insert(error.path.as_str());
        }
    }
    let duplicates = skills.iter().filter(|skill| duplicates.contains(skill.file.path.as_str()));
    let disputed: HashSet<_> = duplicates.map(|skill| skill.id.clone()).collect();
    skills.retain(|skill| {
        !invalid.contains(skill.file.path.as_str()) && !disputed.contains(&skill.id)
    });
}

/// What reading would find in a main file for the skill `id`, before that file is written.
pub fn check_text(id: &SkillId, file: SourceFile, limits: &Limits) -> Vec<Diagnostic> {
    if file.text.len() as u64 > limits.skill_bytes {
        let message = format!("the file is larger than {} bytes", limits.skill_bytes);
        return vec![rules::LIMIT.on(&file.path, message)];
    }
    let header = match Header::read(&file, limits) {
        Ok(header) => header,
        Err(problem) => return vec![*problem],
    };
    let mut found = Vec::new();
    scan::text(&file, &mut found);
    scan::header(&file, &header.entries, &mut found);
    parse::skill(file, header, Vec::new(), Naming::Settled(id), &mut found);
    found
}

pub(crate) fn read_skill(main: MainFile, bundler: &Bundler) -> (Option<Parsed>, Vec<Diagnostic>) {
    let mut found = Vec::new();
    let files = bundler.files(&main, &mut found);
    let MainFile { file, header, place, .. } = main;
    let path = file.path.clone();
    found.extend(crate::conflict::check(&path, file.text.as_bytes()));
    scan::text(&file, &mut found);
    let skill = match header {
        Ok(header) => {
            scan::header(&file, &header.entries, &mut found);
            parse::skill(file, header, files, Naming::Derived(&place), &mut found)
        }
        Err(problem) => {
            found.push(*problem);
            None
        }
    };
    let skill = skill.map(|skill| Parsed { skill: Arc::new(skill), place });
    (skill, found.into_iter().map(|finding| finding.of_skill(&path)).collect())
}
