//! Decides, for each working skill, whether it is a new version and which number it gets.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;
use skillsite_model::{Bump, SkillId, Version};
use skillsite_source::{Diagnostic, Skill, WorkingSkill, rules};

use crate::{
    changes::{Changes, trace},
    history::{History, Release},
    ledger::Ledger,
};

/// Where one working skill stands against the ledger.
pub(crate) enum Plan {
    /// It equals this release.
    Unchanged(Version),
    Changed(Box<Next>),
}

/// The release that a changed skill would be.
pub(crate) struct Next {
    pub(crate) version: Version,
    /// The release that it follows.
    pub(crate) previous: Option<Version>,
    pub(crate) changes: Changes,
    /// The release from which the changes are counted, which a purge makes an earlier one.
    pub(crate) compared_with: Option<Version>,
    /// Whether it is a major that the author has neither declared nor asked for.
    pub(crate) needs_consent: bool,
    /// Why the number that the author chose will not do.
    pub(crate) objection: Option<Diagnostic>,
    /// Whether no newer file of the same skill stands beside it.
    pub(crate) is_newest_file: bool,
}

/// For each skill, the numbers that a branch gave to releases which a merge has dropped.
pub(crate) type DroppedNumbers = BTreeMap<SkillId, Vec<Version>>;

/// What a plan is made for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To tell whether the ledger is up to date. Line ends do not count, as a ledger that was
    /// written from a CRLF checkout must build from every other one.
    Build,
    /// To record changes, a script's mended line ends among them.
    Release { asked: Option<Bump>, dropped: Option<&'a DroppedNumbers> },
}

/// Plans every skill; they are sorted by id, newest first.
pub(crate) fn all(skills: &[Arc<WorkingSkill>], ledger: &Ledger, purpose: Purpose) -> Vec<Plan> {
    let no_history = History::default();
    let plan = |(position, skill): (usize, &Arc<WorkingSkill>)| {
        let newer = skills[..position].last().filter(|newer| newer.id == skill.id);
        let history = ledger.history(&skill.id).unwrap_or(&no_history);
        Planner { skill, history, ceiling: newer.map(|newer| newer.version()), purpose }.plan()
    };
    skills.par_iter().enumerate().map(plan).collect()
}

struct Planner<'a> {
    skill: &'a WorkingSkill,
    history: &'a History,
    /// The version of a newer file of the same skill that stands beside this one.
    ceiling: Option<Version>,
    purpose: Purpose<'a>,
}

impl Planner<'_> {
    fn plan(&self) -> Plan {
        let base = self.base();
        let declared = self.declared().and_then(|declared| self.history.release(declared));
        let current = declared.filter(|release| release.version().is_prerelease()).or(base);
        match current.filter(|release| self.is_unchanged_since(release)) {
            Some(release) => Plan::Unchanged(release.version().clone()),
            None => Plan::Changed(Box::new(self.next(base))),
        }
    }

    fn asked(&self) -> Option<Bump> {
        match self.purpose {
            Purpose::Build => None,
            Purpose::Release { asked, .. } => asked,
        }
    }

    fn was_dropped(&self, version: &Version) -> bool {
        let Purpose::Release { dropped: Some(dropped), .. } = self.purpose else { return false };
        dropped.get(&self.skill.id).is_some_and(|numbers| numbers.contains(version))
    }

    fn is_unchanged_since(&self, release: &Release) -> bool {
        if !self.has_digest_of(release) {
            return false;
        }
        match (self.purpose, release.skill()) {
            (Purpose::Release { .. }, Some(old)) => self.skill.mended_scripts(old).next().is_none(),
            _ => true,
        }
    }

    /// `0.0.0` promises nothing, and counts as no version.
    fn declared(&self) -> Option<&Version> {
        self.skill.declared_version.as_ref().filter(|version| **version != Version::new(0, 0, 0))
    }

    /// The release that this file continues: the newest, unless the file is an older line that
    /// stands beside a newer one, or its author went back after retiring what came later.
    fn base(&self) -> Option<&Release> {
        let mut stable = self.history.releases().filter(|it| !it.version().is_prerelease());
        stable.find(|release| {
            let is_ahead = self.declared().is_some_and(|declared| release.version() > declared);
            !(is_ahead && (self.ceiling.is_some() || release.lifecycle.retired))
        })
    }

    /// Outside git, Windows has no executable bit, so a file keeps the one that it was released with.
    fn has_digest_of(&self, release: &Release) -> bool {
        let matches =
            |skill: &Skill| skill.digests_in_ledger().any(|it| it == release.record.digest);
        let has_guess = self.skill.files.iter().any(|file| file.is_mode_guessed);
        let Some(released) = release.skill().filter(|_| has_guess) else {
            return matches(self.skill);
        };
        let mut files = self.skill.files.clone();
        for (file, old) in files.iter_mut().zip(&released.files) {
            if file.is_mode_guessed {
                file.entry.executable = old.entry.executable;
            }
        }
        matches(&Skill::clone(self.skill).with_files(files))
    }

    fn next(&self, base: Option<&Release>) -> Next {
        let previous = base.map(|base| base.version().clone());
        let (changes, compared_with) = base.map(|it| self.changes_since(it)).unwrap_or_default();
        let bump = changes.bump().max(self.asked().unwrap_or(Bump::Patch));
        let least = previous.as_ref().map(|previous| previous.bumped(bump));

        // The number of a dropped release was `release`'s own choice, which it may make again.
        let is_stale = |declared: &Version| {
            self.was_dropped(declared) && least.as_ref().is_some_and(|least| declared < least)
        };
        let chosen = self.declared().filter(|it| Some(*it) != previous.as_ref() && !is_stale(it));
        let version = match chosen {
            Some(declared) if declared.is_prerelease() => {
                self.first_free(declared.clone(), |taken| taken.next_prerelease().ok())
            }
            Some(declared) => declared.clone(),
            None => {
                let first = least.clone().unwrap_or(Version::new(1, 0, 0));
                self.first_free(first, |taken| Some(taken.bumped(bump)))
            }
        };
        let mut next = Next {
            needs_consent: bump == Bump::Major
                && previous.is_some()
                && chosen.is_none()
                && self.asked().is_none(),
            objection: None,
            is_newest_file: self.ceiling.is_none(),
            version,
            previous,
            changes,
            compared_with,
        };
        next.objection = self.objection(&next, least.filter(|_| chosen.is_some()));
        next
    }

    /// The changes, and the release that they are counted from. A purged release has no text, so
    /// an earlier one of its major stands in, and its trace must show that this hides no break.
    fn changes_since(&self, base: &Release) -> (Changes, Option<Version>) {
        let earlier = self.history.releases_from(base.version());
        let stand_in = earlier
            .take_while(|release| release.version().major() == base.version().major())
            .filter(|release| !release.version().is_prerelease())
            .find_map(|release| Some((release.version(), release.skill()?)));
        let mut changes = match stand_in {
            Some((_, old)) => Changes::between(old, self.skill),
            None => Changes::default(),
        };
        if base.is_purged {
            let is_kept_by = |skill: &Skill| {
                let promised = base.trace.as_ref().map(|trace| &trace.interface);
                promised.is_some_and(|promised| promised.is_subset(&trace::interface(skill)))
            };
            if !is_kept_by(self.skill) && !stand_in.is_some_and(|(_, old)| is_kept_by(old)) {
                changes.assume_break(format!(
                    "{} was purged, and this cannot be shown to be compatible with it",
                    base.version()
                ));
            }
        }
        (changes, stand_in.map(|(version, _)| version.clone()))
    }

    /// A number is never used twice, even if its version was purged.
    fn first_free(&self, first: Version, after: impl Fn(&Version) -> Option<Version>) -> Version {
        std::iter::successors(Some(first.clone()), after)
            .find(|version| self.history.release(version).is_none())
            .unwrap_or(first)
    }

    /// `least` is what a declared version must reach.
    fn objection(&self, next: &Next, least: Option<Version>) -> Option<Diagnostic> {
        let Next { version, changes, .. } = next;
        let id = &self.skill.id;
        let needed = changes.bump();
        let reason = changes.reason();
        let (message, fix) = if let Some(asked) = self.asked().filter(|asked| *asked < needed) {
            (
                format!("{id} needs a {needed} release, not a {asked}: {reason}"),
                format!("pass --{needed}"),
            )
        } else if let Some(least) = least.filter(|least| version.without_prerelease() < *least) {
            let previous = next.previous.as_ref()?;
            let why = if version < previous {
                format!("{previous} is released already")
            } else {
                reason.to_owned()
            };
            (
                format!("{id} {version} is too small a version: {why}"),
                format!("declare {least} or higher"),
            )
        } else if self.history.release(version).is_some() || version.is_draft() {
            (
                format!("{id} {version} is taken, and a number is never used twice"),
                "declare a higher version".to_owned(),
            )
        } else if let Some(ceiling) = self.ceiling.as_ref().filter(|ceiling| version >= ceiling) {
            (
                format!("{id} would become {version}, but {ceiling} stands beside it: {reason}"),
                "make the change in the newer file".to_owned(),
            )
        } else {
            return None;
        };
        let file = &self.skill.file;
        let problem = rules::VERSION_BUMP.at(file, self.skill.version_span(), message);
        Some(problem.with_fix(fix).of_skill(&file.path))
    }
}
