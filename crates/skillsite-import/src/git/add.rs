//! The first import: all the chosen skills are checked, and only then is any of them written.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;
use skillsite_model::SkillId;
use skillsite_source::{Diagnostic, IMPORT_RECORD, WorkingSkill};

use super::{
    adapt::{Origin, Renames},
    changes,
    error::Error,
    files::Files,
    gather::gather,
    location::{Address, Location},
    record::{self, Base, Record},
    snapshot::Store,
    stage::Destination,
    update::Mode,
    upstream::{Upstream, place},
    write,
};

/// Which skills to take, and under which ids.
pub struct Selection {
    /// Each by its id or its path upstream. Empty for all.
    pub skills: Vec<String>,
    /// Gives each the id `PREFIX-ID`.
    pub prefix: Option<SkillId>,
}

/// A skill that was imported.
#[derive(Debug, Serialize)]
pub struct Added {
    /// Its id here, which is also the name of its folder.
    pub id: SkillId,
    /// Where it is upstream.
    pub path: String,
    /// `None` from a plain folder.
    pub commit: Option<String>,
    /// Its licence, if upstream states one.
    pub license: Option<String>,
    /// What it may do and run.
    pub review: Vec<String>,
    /// The upstream skills that it names, and that are not imported.
    pub mentions: Vec<SkillId>,
    /// What could not be brought along.
    pub warnings: Vec<String>,
    /// The advice of the checks.
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
}

/// Copies skills into new folders of the source.
pub fn add(
    destination: &Destination,
    address: &Address,
    selection: &Selection,
    mode: Mode,
) -> Result<Vec<Added>, Error> {
    let Address { location, revision } = address;
    let store = Store::open(location, std::slice::from_ref(revision))?;
    let upstream = Upstream::read(store.snapshot(revision)?, location, destination.options.limits)?;
    let chosen = choose(&upstream, location, &selection.skills)?;
    let from = location.recorded(destination.root)?;

    let mut renames = earlier_imports(destination, &from)?;
    let mut arriving = HashSet::new();
    for skill in &chosen {
        let id = match &selection.prefix {
            Some(prefix) => skill.id.with_prefix(prefix),
            None => skill.id.clone(),
        };
        let is_taken = destination.root.join(id.as_str()).symlink_metadata().is_ok();
        if is_taken || destination.ids.contains(&id) || !arriving.insert(id.clone()) {
            return Err(Error::Exists(id));
        }
        renames.insert(skill.id.clone(), id);
    }

    let import = Import { destination, address, upstream: &upstream, from, renames, arriving };
    let prepared: Vec<_> = chosen.par_iter().map(|skill| import.prepare(skill)).collect();
    let mut ready = Vec::new();
    let mut refusals = None;
    for outcome in prepared {
        match outcome {
            Err(Error::Checks(found)) => refusals.get_or_insert_with(Vec::new).extend(found),
            outcome => ready.push(outcome?),
        }
    }
    if let Some(found) = refusals {
        return Err(Error::Checks(found));
    }

    if mode == Mode::Write {
        for (added, files) in &ready {
            write::add_folder(&destination.root.join(added.id.as_str()), files)?;
        }
    }
    Ok(ready.into_iter().map(|(added, _)| added).collect())
}

/// What the skills of one import share.
struct Import<'a> {
    destination: &'a Destination<'a>,
    address: &'a Address,
    upstream: &'a Upstream<'a>,
    /// The location, as it is recorded.
    from: String,
    renames: Renames,
    arriving: HashSet<SkillId>,
}

impl Import<'_> {
    /// Gathers and checks a skill, and gives the files of its new folder.
    fn prepare(&self, skill: &WorkingSkill) -> Result<(Added, Files), Error> {
        let id = &self.renames[&skill.id];
        let mut gathered = gather(self.upstream, skill, id, &self.renames)?;
        let findings = self.destination.check(id.as_str(), &mut gathered, &self.arriving)?;
        let record = Record {
            format: record::FORMAT,
            id: id.clone(),
            from: self.from.clone(),
            revision: self.address.revision.clone(),
            commit: self.upstream.snapshot.commit.clone(),
            path: place(skill).to_owned(),
            license: gathered.license,
            upstream_id: skill.id.clone(),
            files: Base::of_all(&gathered.files),
        };
        let mut files = gathered.files;
        Origin { url: self.address.location.published(), record: &record }.stamp_files(&mut files);
        files.insert(IMPORT_RECORD.to_owned(), record.to_file()?);
        let added = Added {
            review: changes::review(None, &record),
            id: record.id,
            path: record.path,
            commit: record.commit,
            license: record.license,
            mentions: gathered.mentions.into_iter().collect(),
            warnings: gathered.warnings.into_iter().collect(),
            findings,
        };
        Ok((added, files))
    }
}

fn choose<'a>(
    upstream: &'a Upstream,
    location: &Location,
    names: &[String],
) -> Result<Vec<&'a WorkingSkill>, Error> {
    let mut chosen = Vec::new();
    if names.is_empty() {
        upstream.require_readable(|_| true)?;
        // To take all but the skills in a submodule would pass for taking all.
        let may_hold_skills =
            |path: &&str| upstream.skills.is_empty() || path.split('/').any(|it| it == "skills");
        if let Some(submodule) = upstream.snapshot.submodules().find(may_hold_skills) {
            return Err(Error::Submodule(submodule.to_owned()));
        }
        for skill in &upstream.skills {
            chosen.push(upstream.named(skill.id.as_str())?);
        }
    }
    for name in names {
        chosen.push(upstream.named(name)?);
    }
    chosen.sort_by_key(|&skill| (&skill.id, place(skill)));
    chosen.dedup_by_key(|skill| place(skill).to_owned());
    if chosen.is_empty() { Err(Error::NoSkills(location.to_string())) } else { Ok(chosen) }
}

/// The skills that came from the same place before, to which the new ones may refer.
fn earlier_imports(destination: &Destination, from: &str) -> Result<Renames, Error> {
    let mut renames = Renames::new();
    for folder in record::imported_folders(destination.root)? {
        // A damaged record is no concern of this import, and an update reports it.
        if let Ok(record) = Record::read(destination.root, &folder)
            && record.from == from
        {
            renames.insert(record.upstream_id, record.id);
        }
    }
    Ok(renames)
}
