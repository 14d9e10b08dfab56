//! Joins the working skills with the ledger. `build` and `release` both come through here, so
//! `release` cannot record what `build` would refuse, and `dev` shows what `release` would record.

use std::{collections::HashSet, mem, path::Path, sync::Arc};

use skillsite_model::{Date, Version};
use skillsite_source::{Diagnostic, LEDGER_FOLDER, Level, Policy, Source, WorkingSkill, rules};

use super::{
    admit::{Goal, Unreleased},
    dependencies, unfinished,
};
use crate::{
    calendar::Calendar,
    forward,
    inherit::Heritage,
    ledger::Ledger,
    plan::{self, Plan},
    record::{self, Addition},
    version::{self, CatalogVersion},
};

/// The versions that a source comes to, and how they came about.
#[derive(Default)]
pub(crate) struct Assembly {
    /// With the additions, and without what an error made invalid.
    pub(crate) versions: Vec<CatalogVersion>,
    /// The versions before the additions; empty if there was nothing to add.
    pub(crate) before: Vec<CatalogVersion>,
    /// The releases that were added to the ledger in memory, each with what it inherited.
    pub(crate) added: Vec<(Addition, Option<Heritage>)>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Assembly {
    pub(super) fn without_ledger(source: Source, policy: &Policy, calendar: Calendar) -> Self {
        let skills = source.skills.into_iter();
        let mut assembly = Self {
            versions: skills.map(|skill| CatalogVersion::of_working(skill, calendar)).collect(),
            diagnostics: source.diagnostics,
            ..Self::default()
        };
        version::schedule(&mut assembly.versions);
        assembly.check_dependencies(policy, calendar.today);
        assembly
    }

    /// Adds each changed skill that the goal admits to the ledger, in memory.
    pub(crate) fn new(
        source: Source,
        ledger: &mut Ledger,
        policy: &Policy,
        calendar: Calendar,
        goal: Goal,
    ) -> Self {
        let Source { root, mut skills, diagnostics, drafts } = source;
        let mut assembly = Self { diagnostics, ..Self::default() };
        assembly.diagnostics.extend(ledger.problems());
        if !matches!(goal, Goal::Build(Unreleased::AsReleased)) {
            assembly.hold_back_templates(&mut skills, ledger, policy, goal);
        }
        // A skill that is left out for an error, or for not being asked for, was not removed.
        let is_whole = goal.only().is_empty() && !assembly.has_errors();

        let (unchanged, additions) = assembly.plan(&root, &skills, ledger, goal);
        assembly.add(ledger, additions, calendar, goal);
        assembly.point_to_source(unchanged);
        assembly.check_dependencies(policy, calendar.today);
        if is_whole {
            let versions = &assembly.versions;
            let removed = unfinished::removed_skills(&root, versions, &skills, calendar.today);
            let served = unfinished::served_drafts(&drafts, versions, &skills, calendar.today);
            assembly.diagnostics.extend(removed.into_iter().chain(served));
        }
        assembly
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Makes a prerelease of each added version, and takes back what it meant for the others.
    pub(super) fn label_drafts(&mut self) {
        if self.added.is_empty() {
            return;
        }
        let mut drafts = mem::replace(&mut self.versions, mem::take(&mut self.before));
        drafts.retain(|version| !version.is_frozen);
        for draft in &mut drafts {
            draft.version = draft.version.as_draft();
            draft.snapshot = None;
        }
        drafts.dedup_by(|a, b| a.id == b.id && a.version == b.version);
        self.versions.append(&mut drafts);
        version::schedule(&mut self.versions);
        // A draft is dated only so that it brings no retired dependency back.
        for draft in self.versions.iter_mut().filter(|version| !version.is_frozen) {
            draft.lifecycle.released = None;
        }
    }

    /// A range that takes a release does not take its draft, so the needs are checked once more.
    pub(super) fn check_drafts(&mut self, policy: &Policy, today: Date) {
        let (mut found, invalid) =
            dependencies::check(&self.versions, &self.diagnostics, policy, today);
        // The first check has given the warnings.
        found.retain(Diagnostic::is_error);
        self.leave_out(&invalid, found);
    }

    fn hold_back_templates(
        &mut self,
        skills: &mut Vec<Arc<WorkingSkill>>,
        ledger: &Ledger,
        policy: &Policy,
        goal: Goal,
    ) {
        let mut templates = unfinished::hold_back_templates(skills, ledger, policy);
        let was_asked_for = goal.only().iter().any(|id| skills.iter().all(|skill| skill.id != *id));
        if was_asked_for {
            templates.iter_mut().for_each(|finding| finding.level = Level::Error);
        }
        self.diagnostics.extend(templates);
    }

    /// Gives the skills that equal a release, each with its version, and the releases to add.
    fn plan(
        &mut self,
        root: &Path,
        skills: &[Arc<WorkingSkill>],
        ledger: &Ledger,
        goal: Goal,
    ) -> (Vec<(Arc<WorkingSkill>, Version)>, Vec<Addition>) {
        let mut unchanged = Vec::new();
        let mut additions = Vec::new();
        // Against a history that cannot be read, a skill would look new.
        if !ledger.is_readable() {
            return (unchanged, additions);
        }
        for (skill, plan) in skills.iter().zip(plan::all(skills, ledger, goal.purpose())) {
            match plan {
                Plan::Unchanged(version) => unchanged.push((skill.clone(), version)),
                Plan::Changed(_) if !goal.only().is_empty() && !goal.only().contains(&skill.id) => {
                }
                Plan::Changed(next) => match goal.admit(root, skill, *next) {
                    Ok(addition) => additions.push(addition),
                    Err(problem) => self.diagnostics.push(*problem),
                },
            }
        }
        (unchanged, additions)
    }

    fn add(
        &mut self,
        ledger: &mut Ledger,
        additions: Vec<Addition>,
        calendar: Calendar,
        goal: Goal,
    ) {
        let published = match goal {
            Goal::Build(_) | Goal::Preview => None,
            Goal::Release(recording) => recording.published,
        };
        self.versions = version::all_released(ledger);
        if additions.is_empty() && published.is_none() {
            return;
        }
        let heritages = match record::add_all(ledger, &additions, calendar) {
            Ok(heritages) => heritages,
            Err(error) => {
                self.diagnostics.push(rules::LEDGER.on(LEDGER_FOLDER, error.to_string()));
                return;
            }
        };
        self.before = published.map_or_else(|| mem::take(&mut self.versions), <[_]>::to_vec);
        self.versions = forward::enforce(ledger, &self.before, calendar);
        self.added = additions.into_iter().zip(heritages).collect();
    }

    /// Gives each version that stands in the source its working skill.
    fn point_to_source(&mut self, unchanged: Vec<(Arc<WorkingSkill>, Version)>) {
        for (working, version) in unchanged {
            if let Some(at) = version::position(&self.versions, &working.id, &version) {
                self.versions[at].working = Some(working);
            }
        }
        for (Addition { working, next, .. }, _) in &self.added {
            if let Some(at) = version::position(&self.versions, &working.id, &next.version) {
                self.versions[at].working = Some(working.clone());
                self.versions[at].is_frozen = false;
            }
        }
    }

    /// Drops the unreleased versions whose needs cannot be met.
    fn check_dependencies(&mut self, policy: &Policy, today: Date) {
        let (found, invalid) =
            dependencies::check(&self.versions, &self.diagnostics, policy, today);
        self.leave_out(&invalid, found);
    }

    fn leave_out(&mut self, invalid: &HashSet<usize>, found: Vec<Diagnostic>) {
        if !invalid.is_empty() {
            let all = mem::take(&mut self.versions).into_iter().enumerate();
            self.versions = all.filter(|(at, _)| !invalid.contains(at)).map(|(_, it)| it).collect();
            version::schedule(&mut self.versions);
        }
        self.diagnostics.extend(found);
        self.diagnostics.sort_by_cached_key(|finding| {
            (finding.path.clone(), finding.location.as_ref().map(|at| (at.line, at.column)))
        });
        self.diagnostics.dedup();
    }
}
