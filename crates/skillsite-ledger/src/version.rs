//! One version of one skill as a site would publish it, and the schedule of all of them.

use std::{io, sync::Arc};

use rayon::prelude::*;
use skillsite_model::{
    Change, Date, Digest, SkillId, SkillRef, Status, Version, VersionEntry,
    lifecycle::{self, Declared, Lifecycle, Terms},
};
use skillsite_source::{Skill, WorkingSkill};

use crate::{
    calendar::Calendar,
    history::{Release, Restoration},
    ledger::Ledger,
    render::RenderedDocument,
    snapshot::Snapshot,
};

/// One version of one skill.
#[derive(Debug, Clone)]
pub struct CatalogVersion {
    /// The skill.
    pub id: SkillId,
    /// The version.
    pub version: Version,
    /// The identity of its files.
    pub digest: Digest,
    /// Its lifecycle, with what newer majors and dependants imply.
    pub lifecycle: Lifecycle,
    /// How it differs from the release before.
    pub changes: Vec<Change>,
    /// What its author said of the release.
    pub note: Option<String>,
    /// The skills that it needs.
    pub needs: Vec<SkillRef>,
    /// Its content; `None` if it was purged.
    pub skill: Option<Arc<Skill>>,
    /// The working skill that stands for it in the source, where findings can point.
    pub working: Option<Arc<WorkingSkill>>,
    /// The release whose text its changes may quote.
    pub compared_with: Option<Version>,
    /// `None` if it was purged or is not released.
    pub(crate) snapshot: Option<Arc<Snapshot>>,
    /// Its lifecycle as the author declared it.
    pub(crate) declared: Lifecycle,
    pub(crate) terms: Terms,
    pub(crate) restored: Option<Restoration>,
    /// Whether it was released before this command.
    pub(crate) is_frozen: bool,
    /// Whether it was released into a ledger of format 1.
    pub(crate) is_migrated: bool,
}

impl CatalogVersion {
    /// Whether the ledger on disk has it.
    pub fn is_released(&self) -> bool {
        self.is_frozen
    }

    /// Reads its document as it was released; `None` if it was purged or is not released.
    pub fn released_document(&self) -> io::Result<Option<RenderedDocument>> {
        self.snapshot.as_deref().map(Snapshot::document).transpose()
    }

    /// What the resolver asks of a candidate.
    pub fn version_and_status(&self, today: Date) -> (&Version, Status) {
        (&self.version, self.lifecycle.status_on(today))
    }

    /// Whether an earlier build had it deprecated or retired, and that is undone with no `restore`.
    /// What a build for a later day foresaw does not count.
    pub fn undoes(&self, built: &VersionEntry, today: Date) -> bool {
        match built.status {
            Status::Active => false,
            Status::Deprecated => self.lifecycle.deprecation.is_none() && self.restored.is_none(),
            Status::Retired => {
                let was_restored = self.restored.is_some_and(|it| Some(it.date) >= built.sunset);
                built.sunset <= Some(today) && !self.is_retired_on(today) && !was_restored
            }
        }
    }

    pub(crate) fn is_retired_on(&self, day: Date) -> bool {
        self.lifecycle.status_on(day) == Status::Retired
    }

    /// Whether its author has retired it, or given it a sunset.
    pub(crate) fn has_own_end(&self) -> bool {
        self.declared.retired || self.declared.sunset().is_some()
    }

    /// A skill of a source that has no ledger.
    pub(crate) fn of_working(working: Arc<WorkingSkill>, calendar: Calendar) -> Self {
        Self {
            id: working.id.clone(),
            version: working.version(),
            digest: working.digest,
            lifecycle: Lifecycle::default(),
            changes: Vec::new(),
            compared_with: None,
            note: None,
            needs: working.definition.dependencies().collect(),
            skill: Some(working.skill.clone()),
            snapshot: None,
            declared: working.lifecycle.clone(),
            terms: Terms { retire_after_days: calendar.retire_after_days, ..Terms::default() },
            restored: None,
            is_frozen: false,
            is_migrated: false,
            working: Some(working),
        }
    }

    pub(crate) fn of_release(id: &SkillId, release: &Release) -> Self {
        let snapshot = release.snapshot.as_deref();
        Self {
            id: id.clone(),
            version: release.version().clone(),
            digest: release.record.digest,
            lifecycle: Lifecycle::default(),
            changes: release.changes.clone(),
            compared_with: release.record.compared_with.clone(),
            note: snapshot.and_then(|snapshot| snapshot.note.clone()),
            needs: release.record.needs.clone(),
            skill: release.skill().cloned(),
            snapshot: release.snapshot.clone(),
            working: None,
            declared: release.lifecycle.clone(),
            terms: release.terms,
            restored: release.restored,
            is_frozen: true,
            is_migrated: release.record.path.is_none(),
        }
    }
}

/// Every release of a ledger, scheduled.
pub(crate) fn all_released(ledger: &Ledger) -> Vec<CatalogVersion> {
    let histories = ledger.histories.par_iter();
    let mut versions: Vec<CatalogVersion> = histories
        .flat_map_iter(|(id, history)| {
            history.releases().map(|release| CatalogVersion::of_release(id, release))
        })
        .collect();
    schedule(&mut versions);
    versions
}

/// Sorts the versions by id, newest first, and works out the lifecycle of each.
pub(crate) fn schedule(versions: &mut [CatalogVersion]) {
    versions.sort_by(|a, b| a.id.cmp(&b.id).then_with(|| b.version.cmp(&a.version)));
    let mut declared = Vec::with_capacity(versions.len());
    for CatalogVersion { id, version, declared: lifecycle, terms, needs, .. } in &*versions {
        declared.push(Declared { id, version, lifecycle, terms: *terms, needs });
    }
    let lifecycles = lifecycle::schedule(&declared);
    for (version, lifecycle) in versions.iter_mut().zip(lifecycles) {
        version.lifecycle = lifecycle;
    }
}

/// Where a version stands among sorted ones.
pub(crate) fn position(
    versions: &[CatalogVersion],
    id: &SkillId,
    version: &Version,
) -> Option<usize> {
    versions.binary_search_by(|known| known.id.cmp(id).then(version.cmp(&known.version))).ok()
}

pub(crate) fn find<'a>(
    versions: &'a [CatalogVersion],
    id: &SkillId,
    version: &Version,
) -> Option<&'a CatalogVersion> {
    Some(&versions[position(versions, id, version)?])
}

/// One skill's versions among sorted ones.
pub(crate) fn of_skill<'a>(versions: &'a [CatalogVersion], id: &SkillId) -> &'a [CatalogVersion] {
    let from_here = &versions[versions.partition_point(|version| version.id < *id)..];
    &from_here[..from_here.partition_point(|version| version.id == *id)]
}
