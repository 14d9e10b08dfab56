//! The one place that joins the ledger, the source and the lints: read, lint, judge, assemble.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    io,
};

use skillsite_fs::FolderLock;
use skillsite_ledger::{
    Catalog, Ledger, Unreleased,
    release::{self, Request, Summary},
};
use skillsite_model::SkillId;
use skillsite_source::{Edit, Policy, Progress, ReadError, Source, edit_file};

use crate::project::Project;

/// One repair can uncover another, as when two copies of a skill were read as one.
const MAX_REPAIR_ROUNDS: usize = 8;

impl Project {
    /// The working skills that have no error, and every finding about them.
    pub fn read(&self, progress: &dyn Progress) -> Result<Source, ReadError> {
        let (source, _) = self.read_with_ledger(&self.policy, progress)?;
        Ok(source)
    }

    /// The id of each working skill, also of one that has an error.
    pub(crate) fn ids(&self, progress: &dyn Progress) -> Result<HashSet<SkillId>, ReadError> {
        let (source, _) = self.read_with_ledger(&self.policy.clone().without_errors(), progress)?;
        Ok(source.skills.iter().map(|skill| skill.id.clone()).collect())
    }

    /// Reads the working skills and joins them with the ledger.
    pub fn catalog(
        &self,
        unreleased: Unreleased,
        progress: &dyn Progress,
    ) -> Result<Catalog, ReadError> {
        let (source, ledger) = self.read_with_ledger(&self.policy, progress)?;
        let mut catalog =
            Catalog::assemble(source, ledger, &self.policy, self.calendar, unreleased);
        catalog.warn_of_released_credentials(&self.policy, self.calendar.today);
        Ok(catalog)
    }

    /// Checks the source as a build would, and records what has changed.
    pub fn release(
        &self,
        request: &Request,
        progress: &dyn Progress,
    ) -> Result<Summary, release::Error> {
        // Taken before anything is read, so that a second command sees all that the first one did.
        let _lock = FolderLock::acquire(&self.root)?;
        let (source, ledger) = self.read_with_ledger(&self.policy, progress)?;
        release::release(source, ledger, &self.policy, self.calendar, request, progress)
    }

    /// What `release` would make of the source, with the drafts beside it. Nothing is written.
    pub(crate) fn preview(&self) -> Result<release::Preview, ReadError> {
        let (source, ledger) = self.read_with_ledger(&self.policy, &())?;
        let mut drafts = None;
        if !source.drafts.is_empty() {
            let released = ledger.as_ref().map(Ledger::released_ids).unwrap_or_default();
            let mut read = source.read_drafts(&self.options, &released)?;
            self.judge(&mut read, &self.policy);
            drafts = Some(read);
        }
        let mut preview = release::preview(source, drafts, ledger, &self.policy, self.calendar);
        preview.catalog.warn_of_released_credentials(&self.policy, self.calendar.today);
        Ok(preview)
    }

    /// Makes the repairs that findings carry, and counts them for each file that changed.
    pub fn repair(&self, progress: &dyn Progress) -> io::Result<BTreeMap<String, usize>> {
        let _lock = FolderLock::acquire(&self.root)?;
        // A skill with an error is left out of what is read, and it needs its repairs the most.
        let policy = self.policy.clone().without_errors();
        let mut repaired = BTreeMap::new();
        for _ in 0..MAX_REPAIR_ROUNDS {
            let (source, _) = self.read_with_ledger(&policy, progress).map_err(io::Error::other)?;
            let round = apply_repairs(&source)?;
            if round.is_empty() {
                break;
            }
            for (path, repairs) in round {
                *repaired.entry(path).or_default() += repairs;
            }
        }
        Ok(repaired)
    }

    /// The ledger comes first, because a skill keeps the id that it was released under.
    pub(crate) fn read_with_ledger(
        &self,
        policy: &Policy,
        progress: &dyn Progress,
    ) -> Result<(Source, Option<Ledger>), ReadError> {
        let ledger = Ledger::load(&self.root, self.calendar, progress);
        Ok((self.read_beside(ledger.as_ref(), policy, progress)?, ledger))
    }

    pub(crate) fn read_beside(
        &self,
        ledger: Option<&Ledger>,
        policy: &Policy,
        progress: &dyn Progress,
    ) -> Result<Source, ReadError> {
        let released = ledger.map(Ledger::released_ids).unwrap_or_default();
        let mut source = Source::read(&self.root, &self.options, &released, progress)?;
        self.judge(&mut source, policy);
        Ok(source)
    }

    /// Adds the lints' findings, and gives each finding its level.
    pub(crate) fn judge(&self, source: &mut Source, policy: &Policy) {
        let advice = skillsite_lint::check(&source.skills, &self.lint, policy);
        source.diagnostics.extend(advice);
        source.judge(policy);
    }
}

/// Gives the path of each file that was edited, and the number of its edits.
fn apply_repairs(source: &Source) -> io::Result<Vec<(String, usize)>> {
    let mut edits_by_path: HashMap<&str, Vec<Edit>> = HashMap::new();
    for finding in source.diagnostics.iter().filter(|finding| !finding.edits.is_empty()) {
        edits_by_path.entry(&finding.path).or_default().extend_from_slice(&finding.edits);
    }
    let mut edited = Vec::new();
    for skill in &source.skills {
        let file = &skill.as_written().file;
        if let Some(edits) = edits_by_path.get(file.path.as_str()) {
            edit_file(&source.root, file, edits)?;
            edited.push((file.path.clone(), edits.len()));
        }
    }
    Ok(edited)
}
