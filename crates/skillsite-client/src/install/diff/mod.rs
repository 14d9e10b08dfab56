//! What changes between two versions of a skill: first its contract, then every file.

mod side;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use skillsite_model::{Change, Document, Range, RelativePath, SkillId, Version, VersionEntry};

use super::{
    Error, Network, Result, Target, choose::choose, folder::Folder, lock::Lock, names,
    request::Task, sites::Sites,
};
use crate::{Address, Options, site::FileCache};
use side::{File, Side};

/// After this long on one file, the diff is still right but may not be the shortest.
const MAX_SEARCH: Duration = Duration::from_secs(2);

/// Two versions of a skill to compare.
#[derive(Debug)]
pub struct Comparison {
    /// The folders whose lock gives the defaults.
    pub target: Target,
    /// The site; by default the locked one.
    pub site: Option<Address>,
    /// The skill's id or name.
    pub skill: String,
    /// The older side; by default the locked version, or nothing if there is none.
    pub from: Option<Range>,
    /// The newer side; by default what an update would bring, or else the latest.
    pub to: Option<Range>,
}

/// The differences between two versions. Its texts are the site's, and may hold any character.
#[derive(Debug)]
pub struct Diff {
    /// The skill.
    pub id: SkillId,
    /// The older side; none for a skill that is not installed, all of which is new.
    pub from: Option<Version>,
    /// The newer side.
    pub to: Version,
    /// What the author said of the releases after `from`, up to `to`, oldest first.
    pub notes: Vec<(Version, String)>,
    /// What the site says of each release after `from`, up to `to`. Breaking changes come first.
    pub summary: Vec<(Version, Change)>,
    /// The hunks of a unified diff of the contract, as JSON. None if the older version is retired,
    /// and so has no document.
    pub contract: Option<String>,
    /// The files that differ, by path.
    pub files: Vec<FileDiff>,
    /// Why the site could not be reached, if the cache answered in its place.
    pub outages: Vec<String>,
}

/// One file that differs.
#[derive(Debug)]
pub struct FileDiff {
    /// Its path in the skill.
    pub path: RelativePath,
    /// Whether the older version has it.
    pub is_in_old: bool,
    /// Whether the newer version has it.
    pub is_in_new: bool,
    /// Whether it is now a program, if that has changed.
    pub executable: Option<bool>,
    /// The hunks of a unified diff; none if either side is not text.
    pub hunks: Option<String>,
}

/// Compares two versions of a skill.
pub fn diff(comparison: &Comparison, options: &Options) -> Result<Diff> {
    let (project, target) = comparison.target.by_lock()?.remove(0);
    let lock = Lock::read(&project.lock_path())?.unwrap_or_default();
    let named = comparison.site.as_ref().map(|site| project.address_of(site, &lock));
    let sites = Sites::new(&project, &lock, named.as_ref(), options, Network::Online);
    let id = match &named {
        Some(site) => names::id_on_site(&comparison.skill, site, &sites)?,
        None => names::id_in_lock(&comparison.skill, &lock, &sites)?,
    };
    let folders = target.folders_to_read(&project, &lock)?;
    let locked = folders.iter().find_map(|name| Some((name, lock.entries(name).get(&id)?)));
    let not_locked = || Error::NotLocked { what: id.to_string() };
    let site = named.as_ref().or(locked.map(|(_, entry)| &entry.site)).ok_or_else(not_locked)?;

    let old = match (&comparison.from, locked) {
        (Some(range), Some((name, entry))) if *range == Range::exactly(&entry.version) => {
            Some(Side::locked(&id, entry, Folder::read(&project, name), &sites)?)
        }
        (Some(range), _) => Some(Side::published(&id, site, range, &sites)?),
        (None, Some((name, entry))) => {
            Some(Side::locked(&id, entry, Folder::read(&project, name), &sites)?)
        }
        (None, None) => None,
    };
    let to = match (&comparison.to, locked) {
        (Some(range), _) => range.clone(),
        (None, Some((name, entry))) if entry.site == *site => next(&id, name, &lock, &sites)?,
        (None, _) => Range::LATEST,
    };
    let new = Side::published(&id, site, &to, &sites)?;

    let paths = match &old {
        Some(old) => changed_paths(old, &new),
        None => new.entry.files.keys().cloned().collect(),
    };
    let cache = FileCache::new(options);
    let mut old_files = match &old {
        Some(old) => old.read(&paths, &sites, &cache)?,
        None => BTreeMap::new(),
    };
    let mut new_files = new.read(&paths, &sites, &cache)?;
    let mut files = Vec::new();
    for path in paths {
        let (before, after) = (old_files.remove(&path), new_files.remove(&path));
        files.push(compare_file(path, before, after));
    }
    let (old_contract, releases) = match &old {
        Some(old) => (
            old.document.as_ref().map(contract),
            releases_between(&id, site, &old.entry.version, &new.entry.version, &sites)?,
        ),
        None => (Some(String::new()), Vec::new()),
    };
    let contracts = old_contract.zip(new.document.as_ref().map(contract));
    Ok(Diff {
        notes: notes(&releases),
        summary: summary(&releases),
        contract: contracts.map(|(old, new)| hunks(&old, &new)),
        from: old.map(|old| old.entry.version),
        to: new.entry.version,
        id,
        files,
        outages: sites.outages(),
    })
}

/// What updating a locked skill would bring or, if nothing, the latest version.
fn next(id: &SkillId, folder: &str, lock: &Lock, sites: &Sites) -> Result<Range> {
    let skills = [(id.clone(), Range::LATEST)].into();
    let task = Task { skills, update: true, ..Task::default() };
    let locked = &lock.entries(folder)[id];
    let chosen = choose(&task, lock, folder, sites, &mut Vec::new())?.skills;
    if let Some(choice) = chosen.get(id).filter(|choice| choice.version != locked.version) {
        return Ok(Range::exactly(&choice.version));
    }
    // A locked prerelease may be ahead of the latest.
    let latest = sites.listing(&locked.site, id)??.latest.clone();
    Ok(Range::exactly(latest.as_ref().unwrap_or(&locked.version).max(&locked.version)))
}

fn changed_paths(old: &Side, new: &Side) -> BTreeSet<RelativePath> {
    let (old, new) = (&old.entry, &new.entry);
    let differs = |path: &&RelativePath| {
        let bits = old.is_executable(path.as_str()).zip(new.is_executable(path.as_str()));
        old.files.get(*path) != new.files.get(*path) || bits.is_some_and(|(old, new)| old != new)
    };
    old.files.keys().chain(new.files.keys()).filter(differs).cloned().collect()
}

fn compare_file(path: RelativePath, old: Option<File>, new: Option<File>) -> FileDiff {
    let was_executable = old.as_ref().map_or(Some(false), |file| file.is_executable);
    let is_executable = new.as_ref().and_then(|file| file.is_executable);
    let bits = was_executable.zip(is_executable);
    FileDiff {
        path,
        is_in_old: old.is_some(),
        is_in_new: new.is_some(),
        executable: bits.filter(|(was, is)| was != is).map(|(_, is)| is),
        hunks: text_of(old.as_ref()).zip(text_of(new.as_ref())).map(|(old, new)| hunks(old, new)),
    }
}

/// A file that is not there is an empty text.
fn text_of(file: Option<&File>) -> Option<&str> {
    skillsite_diff::as_text(file.map_or(&[][..], |file| &file.bytes))
}

fn hunks(old: &str, new: &str) -> String {
    skillsite_diff::hunks(old, new, Some(MAX_SEARCH))
}

fn contract(document: &Document) -> String {
    skillsite_diff::contract(&document.definition, &document.extra)
}

/// The releases after `from`, up to `to`, oldest first.
fn releases_between(
    id: &SkillId,
    site: &Address,
    from: &Version,
    to: &Version,
    sites: &Sites,
) -> Result<Vec<VersionEntry>> {
    let list = sites.listing(site, id)??;
    let between = list.versions.iter().rev().filter(|it| it.version > *from && it.version <= *to);
    Ok(between.cloned().collect())
}

fn notes(releases: &[VersionEntry]) -> Vec<(Version, String)> {
    releases.iter().filter_map(|it| Some((it.version.clone(), it.note.clone()?))).collect()
}

fn summary(releases: &[VersionEntry]) -> Vec<(Version, Change)> {
    let mut summary = Vec::new();
    for entry in releases {
        summary.extend(entry.changes.iter().map(|it| (entry.version.clone(), it.clone())));
    }
    summary.sort_by_key(|(_, change)| !change.breaking);
    summary
}
