//! The state of a skill, which is what its events add up to.
//!
//! Applying an event decides nothing: each lists the versions that it is about. So a change to how
//! the commands choose cannot alter what a stored history means.

use std::{collections::BTreeMap, sync::Arc};

use skillsite_model::{Change, Deprecation, Sha256, Version, lifecycle::Lifecycle, to_json};

use super::{
    event::{Event, Notice, Postponed, Purged, Reach, Released, Restored, Severity},
    release::{Release, Restoration},
};
use crate::snapshot::Snapshot;

/// Everything that happened to one skill. It only grows.
#[derive(Debug, Clone, Default)]
pub(crate) struct History {
    events: Vec<Event>,
    /// Boxed, since a map makes room for eleven at a time, and most skills have few.
    releases: BTreeMap<Version, Box<Release>>,
    standing: Standing,
}

/// The notices that later releases take over.
pub(crate) type Standing = BTreeMap<Reach, Lifecycle>;

impl History {
    pub(crate) fn of(events: Vec<Event>) -> Self {
        let mut history = Self { events: Vec::with_capacity(events.len()), ..Self::default() };
        for event in events {
            history.push(event);
        }
        history
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// Newest version first.
    pub(crate) fn releases(&self) -> impl DoubleEndedIterator<Item = &Release> + Clone {
        self.releases.values().rev().map(Box::as_ref)
    }

    /// Newest version first, from this one down.
    pub(crate) fn releases_from(&self, version: &Version) -> impl Iterator<Item = &Release> {
        self.releases.range(..=version).rev().map(|(_, release)| release.as_ref())
    }

    /// For attaching what is stored beside the events.
    pub(crate) fn releases_mut(&mut self) -> impl Iterator<Item = &mut Release> {
        self.releases.values_mut().map(Box::as_mut)
    }

    pub(crate) fn release(&self, version: &Version) -> Option<&Release> {
        self.releases.get(version).map(Box::as_ref)
    }

    pub(crate) fn release_mut(&mut self, version: &Version) -> Option<&mut Release> {
        self.releases.get_mut(version).map(Box::as_mut)
    }

    pub(crate) fn standing(&self) -> &Standing {
        &self.standing
    }

    pub(crate) fn push(&mut self, event: Event) {
        self.apply(&event);
        self.events.push(event);
    }

    /// Adds a release with its content, from which the rest of its event follows.
    pub(crate) fn push_release(
        &mut self,
        mut record: Released,
        snapshot: Option<Snapshot>,
        changes: Vec<Change>,
    ) {
        if let Some(snapshot) = &snapshot {
            record.snapshot = Some(snapshot.hash);
            record.needs = snapshot.skill.definition.dependencies().collect();
        }
        if !changes.is_empty() {
            record.changes = Some(Sha256::of(&to_json(&changes)));
            record.breaking = changes.iter().any(|change| change.breaking);
        }
        let version = record.version.clone();
        self.push(Event::Released(record));
        if let Some(release) = self.releases.get_mut(&version) {
            release.snapshot = snapshot.map(Arc::new);
            release.changes = changes;
        }
    }

    /// Adds a deprecation or a retirement, unless the history says all of that already. Gives the
    /// versions that it changed.
    pub(crate) fn push_notice(&mut self, mut notice: Notice, severity: Severity) -> Vec<Version> {
        let changes = |lifecycle: &Lifecycle| {
            let mut changed = lifecycle.clone();
            give_notice(&mut changed, &notice.terms, severity);
            changed != *lifecycle
        };
        let mut changed = notice.versions.clone();
        changed.retain(|version| self.release(version).is_some_and(|it| changes(&it.lifecycle)));
        let is_new_standing =
            notice.reach.is_some_and(|reach| self.standing.get(&reach).is_none_or(changes));
        if !is_new_standing {
            notice.versions.clone_from(&changed);
        }
        if is_new_standing || !changed.is_empty() {
            self.push(severity.event(notice));
        }
        changed
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Released(released) => self.add(released),
            Event::Deprecated(notice) => self.withdraw(notice, Severity::Deprecated),
            Event::Retired(notice) => self.withdraw(notice, Severity::Retired),
            Event::Postponed(postponed) => self.postpone(postponed),
            Event::Purged(purged) => self.purge(purged),
            Event::Restored(restored) => self.restore(restored),
        }
    }

    fn add(&mut self, released: &Released) {
        let version = &released.version;
        let mut release = Release::new(released.clone());
        // A fix to an old major lasts as long as the version that it mends.
        if let Some(mended) = self.releases_from(version).next()
            && mended.version().major() == version.major()
        {
            release.terms.outlasts_major = mended.terms.outlasts_major;
            release.terms.not_before = mended.terms.not_before;
        }
        self.releases.entry(version.clone()).or_insert(Box::new(release));
    }

    fn withdraw(&mut self, notice: &Notice, severity: Severity) {
        if let Some(reach) = notice.reach {
            give_notice(self.standing.entry(reach).or_default(), &notice.terms, severity);
        }
        for version in &notice.versions {
            let Some(release) = self.releases.get_mut(version) else { continue };
            let sunset = release.lifecycle.sunset();
            let is_authors = notice.date.is_some() || notice.reach.is_some();
            if is_authors && !release.lifecycle.retired {
                release.has_general_notice = notice.reach.is_some();
            }
            give_notice(&mut release.lifecycle, &notice.terms, severity);
            if release.lifecycle.sunset() != sunset {
                release.terms.announced = notice.date;
            }
        }
    }

    fn postpone(&mut self, postponed: &Postponed) {
        for version in &postponed.versions {
            if let Some(release) = self.releases.get_mut(version) {
                release.terms.not_before = release.terms.not_before.max(Some(postponed.until));
            }
        }
    }

    fn purge(&mut self, purged: &Purged) {
        for release in self.releases.values_mut() {
            if let Some(trace) = purged.versions.get(&release.record.version) {
                release.is_purged = true;
                release.lifecycle.retired = true;
                release.trace.clone_from(trace);
                release.snapshot = None;
                release.lose_changes();
            } else if let Some(quoted) = &release.record.compared_with
                && purged.versions.contains_key(quoted)
            {
                release.lose_changes();
            }
        }
    }

    fn restore(&mut self, restored: &Restored) {
        self.standing.retain(|reach, _| !restored.ends.contains(reach));
        let position = self.events.len();
        for version in &restored.versions {
            let Some(release) = self.releases.get_mut(version).filter(|it| !it.is_purged) else {
                continue;
            };
            release.lifecycle.deprecation = None;
            release.lifecycle.retired = false;
            release.has_general_notice = false;
            release.terms.announced = None;
            release.terms.outlasts_major =
                release.terms.outlasts_major.max(restored.outlasts_major);
            release.restored = restored.date.map(|date| Restoration { date, position });
        }
    }
}

/// The first notice dates the deprecation, and nothing puts off a retirement.
fn give_notice(lifecycle: &mut Lifecycle, terms: &Deprecation, severity: Severity) {
    let notice = lifecycle.deprecation.get_or_insert_default();
    notice.since = notice.since.or(terms.since);
    notice.reason = terms.reason.clone().or(notice.reason.take());
    notice.successor = terms.successor.clone().or(notice.successor.take());
    if lifecycle.retired {
        return;
    }
    let retires = severity == Severity::Retired;
    notice.sunset = match (notice.sunset, terms.sunset) {
        (Some(old), Some(new)) if retires => Some(old.min(new)),
        (old, new) => new.or(old),
    };
    lifecycle.retired = retires;
}
