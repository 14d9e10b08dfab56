//! `release`: records every changed skill as a new version, or none if any has an error.

use std::{io, sync::Arc};

use skillsite_model::{Bump, Change, Date, RelativePath, SkillId, Status, Version};
use skillsite_source::{
    Diagnostic, LEDGER_FOLDER, Level, Policy, Progress, Source, WorkingSkill, ignores_ledger, rules,
};

use super::{
    error::{Dependant, Error, check_remark},
    reconcile::Reconciled,
};
use crate::{
    calendar::Calendar,
    catalog::{Assembly, Goal, Recording, dependencies::Graph},
    forward::Consequences,
    inherit::Heritage,
    ledger::Ledger,
    record::Addition,
    version::{self, CatalogVersion},
};

/// What to release.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// These skills only; all if empty.
    pub only: Vec<SkillId>,
    /// The least that each changed skill moves. `Major` also consents to breaking changes.
    pub bump: Option<Bump>,
    /// What to say of each new version.
    pub note: Option<String>,
    /// The merge that the ledger has just been through, if any.
    pub reconciled: Option<Reconciled>,
    /// Decide everything, and write nothing.
    pub dry_run: bool,
}

/// What was released, or would be.
#[derive(Debug)]
pub struct Summary {
    /// The new versions, by id.
    pub released: Vec<Released>,
    /// What that means for other versions, besides what each new one deprecates.
    pub consequences: Consequences,
    /// The warnings and notes about the source.
    pub diagnostics: Vec<Diagnostic>,
}

/// One new version.
#[derive(Debug)]
pub struct Released {
    /// The skill.
    pub id: SkillId,
    /// The release that it follows.
    pub previous: Option<Version>,
    /// The new version.
    pub version: Version,
    /// Where it stands from its first day.
    pub status: Status,
    /// What it owes to the notices on earlier versions.
    pub heritage: Option<Heritage>,
    /// Its files, but for the main one.
    pub files: Vec<RelativePath>,
    /// Why the version moved as far as it did.
    pub changes: Vec<Change>,
    /// For a new major: the newest version that it deprecates, and when that retires.
    pub deprecates: Option<(Version, Option<Date>)>,
    /// For a new major: the active versions that still need an older one.
    pub left_behind: Vec<Dependant>,
    /// Whether it is a major that nobody asked for, which only a preview lets through.
    pub needs_consent: bool,
    working: Arc<WorkingSkill>,
}

/// Records what has changed in a source that was read and judged, and saves the ledger.
///
/// The caller holds the source folder's lock from before it loads the ledger and reads the source,
/// so that a second command sees all that the first one did.
pub fn release(
    source: Source,
    ledger: Option<Ledger>,
    policy: &Policy,
    calendar: Calendar,
    request: &Request,
    progress: &dyn Progress,
) -> Result<Summary, Error> {
    let root = source.root.clone();
    let mut ledger = ledger.unwrap_or_default();
    let mut summary = record(source, &mut ledger, policy, calendar, request)?;
    if !request.dry_run {
        // The author's file gets its new number before the event is written. A run that stops in
        // between leaves a declared version, which the next run releases under the same number.
        let write_versions = |id: &SkillId| -> io::Result<()> {
            let first = summary.released.partition_point(|new| new.id < *id);
            for new in summary.released[first..].iter().take_while(|new| new.id == *id) {
                new.working.write_version(&root, &new.version)?;
            }
            Ok(())
        };
        ledger.save_with(&root, progress, &write_versions)?;
    }
    if ignores_ledger(&root)? {
        let message = "git ignores this ledger, or a part of it";
        let mut found = vec![rules::IGNORED_LEDGER.on(LEDGER_FOLDER, message)];
        policy.judge(&mut found);
        // The versions are recorded by now, so this can stop nothing.
        found.iter_mut().for_each(|finding| finding.level = finding.level.min(Level::Warning));
        summary.diagnostics.extend(found);
    }
    Ok(summary)
}

/// Adds what has changed to a ledger in memory, on the calendar's day, and writes nothing. It may
/// be called for many days before one [`Ledger::save`], which reads the skills' bundled files.
/// After an error the ledger may hold a part of the releases, and must not be saved.
pub fn record(
    source: Source,
    ledger: &mut Ledger,
    policy: &Policy,
    calendar: Calendar,
    request: &Request,
) -> Result<Summary, Error> {
    check_remark("note", request.note.as_deref())?;
    let ids = || source.skills.iter().map(|skill| &skill.id);
    // A skill with an error is not among the ids, and the error says more.
    if !source.diagnostics.iter().any(Diagnostic::is_error)
        && let Some(id) = request.only.iter().find(|wanted| ids().all(|id| id != *wanted))
    {
        return Err(Error::unknown("skill", id, ids()));
    }
    let merge = request.reconciled.as_ref();
    let recording = Recording {
        only: &request.only,
        bump: request.bump,
        note: request.note.as_deref(),
        published: merge.map(|merge| merge.published.as_slice()),
        dropped: merge.map(|merge| &merge.dropped),
        dropped_notes: merge.map(|merge| &merge.notes),
    };
    let assembly = Assembly::new(source, ledger, policy, calendar, Goal::Release(&recording));
    if assembly.has_errors() {
        return Err(Error::Invalid(assembly.diagnostics));
    }
    let (summary, _) = summarize(assembly, calendar.today);
    Ok(summary)
}

/// What an assembly adds, and all its versions.
pub(super) fn summarize(assembly: Assembly, today: Date) -> (Summary, Vec<CatalogVersion>) {
    let Assembly { versions, before, added, diagnostics } = assembly;
    let mut released = Vec::with_capacity(added.len());
    for (addition, heritage) in added {
        released.push(describe(addition, heritage, &versions, today));
    }
    name_dependants(&mut released, &versions, today);
    let mut consequences = Consequences::between(&before, &versions, today);
    consequences.sunsets.retain(|(id, ..)| new_major(&released, id).is_none());
    (Summary { released, consequences, diagnostics }, versions)
}

fn describe(
    addition: Addition,
    heritage: Option<Heritage>,
    versions: &[CatalogVersion],
    today: Date,
) -> Released {
    let Addition { working, next, .. } = addition;
    let own = version::of_skill(versions, &working.id);
    let new = version::find(own, &working.id, &next.version);
    let older = own.iter().find(|known| known.version < next.version);
    let replaced = older.filter(|older| {
        older.version.major() < next.version.major()
            && !next.version.is_prerelease()
            && !older.lifecycle.retired
    });
    Released {
        id: working.id.clone(),
        status: new.map_or(Status::Active, |new| new.lifecycle.status_on(today)),
        heritage,
        files: working.files.iter().map(|file| file.entry.path.clone()).collect(),
        changes: next.changes.listed(),
        deprecates: replaced.map(|old| (old.version.clone(), old.lifecycle.sunset())),
        left_behind: Vec::new(),
        needs_consent: next.needs_consent,
        previous: next.previous,
        version: next.version,
        working,
    }
}

/// The position of a skill's newest release, if that deprecates an older major.
fn new_major(released: &[Released], id: &SkillId) -> Option<usize> {
    let position = released.partition_point(|new| new.id < *id);
    let new = released.get(position)?;
    (new.id == *id && new.deprecates.is_some()).then_some(position)
}

fn name_dependants(released: &mut [Released], versions: &[CatalogVersion], today: Date) {
    let graph = Graph::new(versions, today);
    for (dependant, edges) in versions.iter().zip(&graph.edges) {
        if dependant.lifecycle.status_on(today) != Status::Active {
            continue;
        }
        for (need, target) in edges {
            if let Some(position) = new_major(released, &need.id)
                && versions[*target].version.major() < released[position].version.major()
            {
                released[position].left_behind.push(Dependant {
                    id: dependant.id.clone(),
                    version: dependant.version.clone(),
                    need: need.clone(),
                });
            }
        }
    }
}
