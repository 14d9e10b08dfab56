//! Brings imported skills up to date. A skill that cannot be updated costs no other.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
};

use rayon::prelude::*;
use serde::Serialize;
use skillsite_model::SkillId;
use skillsite_source::Diagnostic;

use super::{
    adapt::{Origin, Renames},
    changes::{self, FileChange},
    error::Error,
    gather::gather,
    local::Imported,
    location::{Location, Revision},
    merge::Plan,
    record::{self, Base, Record},
    snapshot::Store,
    stage::Destination,
    upstream::{Upstream, place},
};

/// Whether the project is changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It is.
    Write,
    /// The result is only reported.
    DryRun,
}

/// What to update.
pub struct UpdateRequest {
    /// The skills, by their ids here. Empty for all that were imported.
    pub skills: Vec<String>,
    /// The revision to follow from now on.
    pub revision: Option<Revision>,
    /// Whether to write.
    pub mode: Mode,
}

/// How the update of one skill ended, or would end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Upstream has not changed it, whatever else it has committed.
    #[default]
    Current,
    /// Upstream's changes were merged, or its move was recorded.
    Updated,
    /// It has conflicts, from this update or an earlier one.
    Conflict,
    /// Upstream no longer has it. It is left as it is.
    Vanished,
    /// It cannot be updated.
    Failed,
}

/// The update of one skill.
#[derive(Debug, Default, Serialize)]
pub struct Update {
    /// Its id, or its folder if its record cannot be read.
    pub id: String,
    /// Its folder in the source.
    pub folder: String,
    /// How it ended.
    pub status: Status,
    /// The commit that it was last taken from.
    pub old_commit: Option<String>,
    /// The commit that upstream is at.
    pub new_commit: Option<String>,
    /// Its new path upstream.
    pub moved_to: Option<String>,
    /// The scripts, tools, hooks and permissions that changed.
    pub review: Vec<String>,
    /// Every file that upstream changed.
    pub files: Vec<FileChange>,
    /// The files that mark a conflict.
    pub conflicts: Vec<String>,
    /// The upstream skills that it names, and that are not imported.
    pub mentions: Vec<SkillId>,
    /// What could not be brought along.
    pub warnings: Vec<String>,
    /// Why it failed.
    pub error: Option<String>,
    /// The findings for which the checks refused it.
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
}

impl Update {
    fn of(skill: &Imported) -> Self {
        Self {
            id: skill.record.id.to_string(),
            folder: skill.folder.clone(),
            old_commit: skill.record.commit.clone(),
            ..Self::default()
        }
    }

    fn failed(self, error: &Error) -> Self {
        let findings = if let Error::Checks(found) = error { found.clone() } else { Vec::new() };
        Self { status: Status::Failed, error: Some(error.to_string()), findings, ..self }
    }
}

/// Fetches each repository once, and merges what changed. The result is sorted by id.
pub fn update(destination: &Destination, request: &UpdateRequest) -> Result<Vec<Update>, Error> {
    let is_wanted =
        |id: &str| request.skills.is_empty() || request.skills.iter().any(|it| it == id);
    let mut updates = Vec::new();
    let mut by_repository: BTreeMap<String, Vec<Imported>> = BTreeMap::new();
    let mut known = HashSet::new();
    for folder in record::imported_folders(destination.root)? {
        match Imported::read(destination.root, folder.clone()) {
            Ok(skill) => {
                known.insert(skill.record.id.to_string());
                by_repository.entry(skill.record.from.clone()).or_default().push(skill);
            }
            Err(error) if is_wanted(&folder) => {
                known.insert(folder.clone());
                updates.push(
                    Update { id: folder.clone(), folder, ..Update::default() }.failed(&error),
                );
            }
            Err(_) => {}
        }
    }
    if let Some(unknown) = request.skills.iter().find(|id| !known.contains(*id)) {
        return Err(Error::NotImported(unknown.clone()));
    }

    for (from, siblings) in &by_repository {
        let mut wanted: BTreeMap<Option<Revision>, Vec<&Imported>> = BTreeMap::new();
        for skill in siblings.iter().filter(|skill| is_wanted(skill.record.id.as_str())) {
            let revision = request.revision.clone().or_else(|| skill.record.revision.clone());
            wanted.entry(revision).or_default().push(skill);
        }
        if wanted.is_empty() {
            continue;
        }
        let revisions: Vec<_> = wanted.keys().cloned().collect();
        let (location, store) = match open(from, destination, &revisions) {
            Ok(opened) => opened,
            Err(error) => {
                updates.extend(wanted.values().flatten().map(|it| Update::of(it).failed(&error)));
                continue;
            }
        };
        for (revision, skills) in wanted {
            let limits = destination.options.limits;
            match store.snapshot(&revision).and_then(|it| Upstream::read(it, &location, limits)) {
                Ok(upstream) => {
                    let location = &location;
                    let mode = request.mode;
                    let updater =
                        Updater { destination, location, revision, upstream, siblings, mode };
                    updates.extend(updater.update_all(skills));
                }
                Err(error) => updates.extend(skills.iter().map(|it| Update::of(it).failed(&error))),
            }
        }
    }
    updates.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(updates)
}

fn open(
    from: &str,
    destination: &Destination,
    revisions: &[Option<Revision>],
) -> Result<(Location, Store), Error> {
    let location = Location::parse(from, destination.root)?;
    let store = Store::open(&location, revisions)?;
    Ok((location, store))
}

/// Updates the skills that follow one revision of one repository.
struct Updater<'a> {
    destination: &'a Destination<'a>,
    location: &'a Location,
    revision: Option<Revision>,
    upstream: Upstream<'a>,
    /// Every skill that came from the repository.
    siblings: &'a [Imported],
    mode: Mode,
}

impl Updater<'_> {
    fn update_all(&self, mut skills: Vec<&Imported>) -> Vec<Update> {
        let mut updates = Vec::new();
        skills.sort_by_key(|skill| prefix(&skill.record));
        for family in skills.chunk_by(|a, b| prefix(&a.record) == prefix(&b.record)) {
            let renames = self.renames(prefix(&family[0].record));
            let imported = renames.values().cloned().collect();
            updates.par_extend(family.par_iter().map(|it| self.update(it, &renames, &imported)));
        }
        updates
    }

    fn update(&self, skill: &Imported, renames: &Renames, imported: &HashSet<SkillId>) -> Update {
        let mut update =
            Update { new_commit: self.upstream.snapshot.commit.clone(), ..Update::of(skill) };
        match self.merge(skill, renames, imported, &mut update) {
            Ok(status) => Update { status, ..update },
            Err(error) => update.failed(&error),
        }
    }

    fn merge(
        &self,
        skill: &Imported,
        renames: &Renames,
        imported: &HashSet<SkillId>,
        update: &mut Update,
    ) -> Result<Status, Error> {
        let old = &skill.record;
        update.conflicts = skill.unresolved()?;
        if !update.conflicts.is_empty() {
            return Ok(Status::Conflict);
        }
        self.upstream.require_readable(|path| path == old.path)?;
        let Some(theirs) = self.upstream.successor(old) else { return Ok(Status::Vanished) };
        // Two of ours may follow one upstream skill, and each must keep naming itself.
        let mut renames = Cow::Borrowed(renames);
        if renames.get(&theirs.id) != Some(&old.id) {
            renames.to_mut().insert(theirs.id.clone(), old.id.clone());
        }
        let mut gathered = gather(&self.upstream, theirs, &old.id, &renames)?;
        self.destination.check(&skill.folder, &mut gathered, imported)?;

        let new = Record {
            revision: self.revision.clone(),
            commit: self.upstream.snapshot.commit.clone(),
            path: place(theirs).to_owned(),
            license: gathered.license,
            upstream_id: theirs.id.clone(),
            files: Base::of_all(&gathered.files),
            ..old.clone()
        };
        update.moved_to = (new.path != old.path).then(|| new.path.clone());
        update.files = changes::files(&old.files, &new.files);
        update.warnings = gathered.warnings.into_iter().collect();
        let is_same_source = (&new.path, &new.revision, &new.upstream_id)
            == (&old.path, &old.revision, &old.upstream_id);
        if update.files.is_empty() && is_same_source {
            return Ok(Status::Current);
        }

        // While the files are the same, the origin in SKILL.md is still true, and no release is due.
        let mut plan = Plan::default();
        if !update.files.is_empty() {
            update.review = changes::review(Some(old), &new);
            update.mentions = gathered.mentions.into_iter().collect();
            let origin = Origin { url: self.location.published(), record: &new };
            plan = skill.plan(gathered.files, &update.files, &origin)?;
        }
        if self.mode == Mode::Write {
            skill.apply(&plan, &new)?;
        }
        update.conflicts = plan.conflicts;
        Ok(if update.conflicts.is_empty() { Status::Updated } else { Status::Conflict })
    }

    /// Our ids for upstream's skills. Of two imports of one skill, the one with this prefix counts.
    fn renames(&self, preferred: Option<&str>) -> Renames {
        let mut renames = Renames::new();
        for sibling in self.siblings.iter().map(|sibling| &sibling.record) {
            if let Some(theirs) = self.upstream.successor(sibling)
                && (prefix(sibling) == preferred || !renames.contains_key(&theirs.id))
            {
                renames.insert(theirs.id.clone(), sibling.id.clone());
            }
        }
        renames
    }
}

fn prefix(record: &Record) -> Option<&str> {
    record.id.as_str().strip_suffix(record.upstream_id.as_str())
}
