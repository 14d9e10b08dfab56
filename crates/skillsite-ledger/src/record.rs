//! Turns planned releases into events, in memory.

use std::{io, sync::Arc};

use rayon::prelude::*;
use skillsite_model::{Date, Deprecation, Status, Version, lifecycle::Lifecycle};
use skillsite_source::{Skill, WorkingSkill};

use crate::{
    calendar::Calendar,
    history::{History, Notice, Reach, Released, Severity},
    inherit::{self, Heritage},
    ledger::Ledger,
    plan::Next,
    snapshot::Snapshot,
};

/// A release to add.
pub(crate) struct Addition {
    pub(crate) working: Arc<WorkingSkill>,
    /// The skill as it is released, which may differ from the working one in its version line.
    pub(crate) skill: Arc<Skill>,
    pub(crate) next: Next,
    pub(crate) note: Option<String>,
}

/// A release with the notices that go with it.
struct Prepared {
    record: Released,
    snapshot: Snapshot,
    notices: Vec<(Severity, Notice)>,
    heritage: Option<Heritage>,
}

/// Adds the releases, and gives what each one inherited.
pub(crate) fn add_all(
    ledger: &mut Ledger,
    additions: &[Addition],
    calendar: Calendar,
) -> io::Result<Vec<Option<Heritage>>> {
    // All are prepared first, so that versions which stand side by side pass nothing to each other.
    let no_history = History::default();
    let prepared: Vec<Prepared> = additions
        .par_iter()
        .map(|new| prepare(ledger.history(&new.skill.id).unwrap_or(&no_history), new, calendar))
        .collect::<io::Result<_>>()?;

    let mut heritages = Vec::with_capacity(additions.len());
    for (addition, prepared) in additions.iter().zip(prepared) {
        let history = ledger.histories.entry(addition.skill.id.clone()).or_default();
        let changes = addition.next.changes.listed();
        history.push_release(prepared.record, Some(prepared.snapshot), changes);
        for (severity, notice) in prepared.notices {
            history.push_notice(notice, severity);
        }
        heritages.push(prepared.heritage);
    }
    Ok(heritages)
}

fn prepare(history: &History, addition: &Addition, calendar: Calendar) -> io::Result<Prepared> {
    let Addition { working, skill, next, note } = addition;
    let version = &next.version;
    // A `released` date counts only when a skill enters the ledger. Later it is stale, and would
    // backdate a retirement.
    let is_first = history.events().is_empty();
    let date = skill.lifecycle.released.filter(|_| is_first).unwrap_or(calendar.today);
    let record = Released {
        path: Some(working.file.path.clone()),
        retire_after_days: calendar.retire_after_days,
        compared_with: next.compared_with.clone(),
        ..Released::new(version.clone(), date, skill.digest)
    };

    let inherited = inherit::find(history, skill, version)?;
    let mut notices = Vec::new();
    for (reach, lifecycle) in &inherited.notices {
        let mut terms = lifecycle.deprecation.clone().unwrap_or_default();
        // A sunset that has passed is passed on as a retirement, which no other notice puts off.
        let mut severity = Severity::Deprecated;
        if lifecycle.status_on(date) == Status::Retired {
            severity = Severity::Retired;
            terms.sunset = Some(date);
        }
        let notice = Notice { versions: vec![version.clone()], reach: *reach, date: None, terms };
        notices.push((severity, notice));
    }
    let mut heritage = inherited.heritage;
    if let Some(terms) = terms_of(&skill.lifecycle, calendar.today) {
        let binds_major = next.is_newest_file && !version.is_prerelease();
        let notice = Notice {
            versions: covered_by_frontmatter(history, version, calendar.today),
            reach: binds_major.then_some(Reach::Major(version.major())),
            date: (!is_first).then_some(calendar.today),
            terms,
        };
        notices.push((Severity::of(&skill.lifecycle), notice));
        // The author needs no telling of what the file says itself.
        if skill.lifecycle.retired || inherited.notices.iter().all(|(_, it)| !it.retired) {
            heritage = None;
        }
    }
    let snapshot = Snapshot::take(skill.clone(), version, note.clone())?;
    Ok(Prepared { record, snapshot, notices, heritage })
}

/// The notice in a frontmatter, if it has one. `retired: true` means today at the latest.
fn terms_of(lifecycle: &Lifecycle, today: Date) -> Option<Deprecation> {
    let mut terms = lifecycle.deprecation.clone()?;
    if lifecycle.retired {
        terms.sunset = Some(terms.sunset.map_or(today, |sunset| sunset.min(today)));
    }
    Some(terms)
}

/// What the frontmatter says holds for the earlier releases of its major too. Otherwise
/// `retired: true` would only make the release before it the latest.
fn covered_by_frontmatter(history: &History, version: &Version, today: Date) -> Vec<Version> {
    let mut versions = vec![version.clone()];
    if version.is_prerelease() {
        return versions;
    }
    for earlier in history.releases_from(version) {
        if earlier.version().major() != version.major() {
            break;
        }
        if earlier.lifecycle.status_on(today) != Status::Retired {
            versions.push(earlier.version().clone());
        }
    }
    versions
}
