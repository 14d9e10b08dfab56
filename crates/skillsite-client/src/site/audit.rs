//! Fetches and hashes every file of a site.
//!
//! Each is held to the best word there is for it: a version list's or a document's, which a
//! signature may cover, and otherwise the manifest's, which is only the host's.

use std::{collections::BTreeMap, time::Duration};

use serde::de::IgnoredAny;
use skillsite_model::{
    Document, IndexEntry, Range, Sha256, SkillId, Status, Unresolved, Version, VersionEntry,
    VersionList,
    layout::{self, DistPath, SkillPart},
    resolve,
};

use super::{
    MAX_DOCUMENT, MAX_FILE, Site, in_parallel, is_absence, parse, parse_list, store::Wanted,
};
use crate::{
    Error, Result,
    trust::{OnOutdated, PublicKey},
};

/// What a site sent, and what was wrong with it.
#[derive(Debug, Default)]
pub struct Audit {
    /// The key that signed it.
    pub key: Option<PublicKey>,
    /// The version lists that could be read, as of today.
    pub lists: Vec<VersionList>,
    /// The hash of each file, by path.
    pub sent: BTreeMap<String, Sha256>,
    /// Each file that is missing, altered or not trusted.
    pub faults: Vec<Error>,
}

/// The hash that each path must have, for the paths that are yet to be fetched.
type Expected = BTreeMap<String, Sha256>;

impl Site {
    /// Reads all of the site, never from the cache. Fails only if there is no point in going on:
    /// the site is down, or its index is not trusted.
    pub fn audit(&self) -> Result<Audit> {
        let mut site = self.without_cache();
        site.options.trust.on_outdated = OnOutdated::Fail;
        let manifest = site.manifest()?;
        let index = site.stored_index(Duration::ZERO)?;

        let mut of_site = Expected::new();
        let mut of_skills: BTreeMap<SkillId, Expected> = BTreeMap::new();
        for (path, entry) in &manifest.files {
            let id = DistPath::parse(path.as_str()).skill().and_then(|(id, _)| id.parse().ok());
            match id {
                Some(id) => of_skills.entry(id).or_default().insert(path.to_string(), entry.sha256),
                None => of_site.insert(path.to_string(), entry.sha256),
            };
        }
        let indexed: BTreeMap<&SkillId, &IndexEntry> =
            index.skills.iter().map(|entry| (&entry.id, entry)).collect();
        for &id in indexed.keys() {
            of_skills.entry(id.clone()).or_default();
        }
        // The catalogue has folders of its own, whose names could be ids.
        let is_skill = |id: &SkillId, paths: &Expected| {
            indexed.contains_key(id) || paths.keys().any(|path| path.starts_with(layout::SKILLS))
        };
        let (skills, others): (Vec<_>, Vec<_>) =
            of_skills.into_iter().partition(|(id, paths)| is_skill(id, paths));
        of_site.extend(others.into_iter().flat_map(|(_, paths)| paths));
        of_site.retain(|path, _| !is_for_the_host(path));

        let mut parts = in_parallel(&skills, |(id, expected)| {
            site.audit_skill(id, indexed.get(id).copied(), expected.clone())
        })?;
        parts.extend(in_parallel(&Vec::from_iter(of_site), |(path, hash)| {
            site.audit_file_of_site(path, hash)
        })?);

        let mut audit = Audit { key: site.pin().map(|pin| pin.key), ..Audit::default() };
        for part in parts {
            audit.lists.extend(part.lists);
            audit.sent.extend(part.sent);
            audit.faults.extend(part.faults);
        }
        // A host that leaves a file out can leave it out of the manifest too.
        let lists_words = manifest.files.keys().any(|path| path.as_str() == layout::WORDS);
        if audit.key.is_some() && !lists_words {
            audit.or_fault(site.cues().and_then(|cues| site.words(&cues)))?;
        }
        if audit.faults.is_empty() {
            let outcome = site.audit_packages(&audit.sent);
            audit.or_fault(outcome)?;
        }
        Ok(audit)
    }

    fn audit_file_of_site(&self, path: &str, hash: &Sha256) -> Result<Audit> {
        let mut audit = Audit::default();
        if path != layout::INDEX && layout::SIGNED_LISTINGS.contains(&path) {
            let wanted = Wanted { target: path, limit: MAX_FILE, max_age: Duration::ZERO };
            audit.or_fault(self.signed_json(wanted, parse::<IgnoredAny>))?;
        }
        self.audit_file(&mut audit, path, hash)?;
        Ok(audit)
    }

    fn audit_skill(
        &self,
        id: &SkillId,
        indexed: Option<&IndexEntry>,
        mut expected: Expected,
    ) -> Result<Audit> {
        let mut audit = Audit::default();
        let path = layout::versions(id);
        let wanted = Wanted { target: &path, limit: MAX_DOCUMENT, max_age: Duration::ZERO };
        let read = self.signed_json(wanted, |json, location| {
            Ok((parse_list(id, json, location)?, Sha256::of(json)))
        });
        let Some((mut list, hash)) = audit.or_fault(read)? else { return Ok(audit) };
        if expected.remove(&path).is_some_and(|listed| listed != hash) {
            audit.faults.push(self.mismatch(&path));
        }
        audit.sent.insert(path, hash);

        self.audit_documents(&mut audit, &list, indexed, &mut expected)?;
        list.advance_to(self.options.today);
        let statuses: BTreeMap<String, Status> =
            list.versions.iter().map(|entry| (entry.version.to_string(), entry.status)).collect();
        for (path, hash) in &expected {
            let version = DistPath::parse(path).skill().and_then(|(_, part)| part.version());
            match version.map(|version| statuses.get(version)) {
                Some(None) => {
                    let cause = "it belongs to no version that the site lists";
                    audit.faults.push(Error::invalid(self.address().locate(path), cause));
                }
                // A static host has these until the next build, and a server refuses them.
                Some(Some(Status::Retired)) => {}
                // Of a skill that has ended, a server sends even the page with status 410.
                None if list.available(self.options.today).next().is_none() => {}
                _ => {
                    self.audit_file(&mut audit, path, hash)?;
                }
            }
        }
        audit.lists.push(list);
        Ok(audit)
    }

    /// Checks each version's document, and the index against the latest one. What the documents
    /// say of their files replaces the manifest's word in `expected`.
    fn audit_documents(
        &self,
        audit: &mut Audit,
        list: &VersionList,
        indexed: Option<&IndexEntry>,
        expected: &mut Expected,
    ) -> Result<()> {
        let mut aliases = aliases(list);
        let mut is_indexed_rightly = indexed.map(|entry| &entry.version) == list.latest.as_ref();
        for entry in &list.versions {
            for alias in aliases.remove(&entry.version).unwrap_or_default() {
                expected.remove(&alias);
                self.audit_document(audit, &alias, entry)?;
            }
            let path = layout::document(&list.id, &entry.version);
            expected.remove(&path);
            let Some(document) = self.audit_document(audit, &path, entry)? else { continue };
            expect_files(&document, expected);
            if list.latest.as_ref() == Some(&entry.version) {
                expect_legacy_copies(&document, expected);
                is_indexed_rightly = indexed.is_some_and(|entry| entry.describes(&document));
            }
        }
        if !is_indexed_rightly {
            let cause = format!("it does not describe the latest version of {}", list.id);
            audit.faults.push(Error::invalid(self.address().locate(layout::INDEX), cause));
        }
        Ok(())
    }

    /// Checks a path that holds an entry's document or tombstone. Gives a document that is sound.
    fn audit_document(
        &self,
        audit: &mut Audit,
        path: &str,
        entry: &VersionEntry,
    ) -> Result<Option<Document>> {
        let is_retired = entry.status_on(self.options.today) == Status::Retired;
        let fetched = self.store.bytes(path, MAX_DOCUMENT);
        // A server answers for a tombstone with status 410.
        if is_retired && matches!(fetched, Err(Error::Problem(_))) {
            return Ok(None);
        }
        match self.compare(audit, path, fetched, |bytes| entry.is_hash_of(bytes))? {
            Some(json) if !is_retired => audit.or_fault(parse(&json, &self.address().locate(path))),
            _ => Ok(None),
        }
    }

    fn audit_file(&self, audit: &mut Audit, path: &str, hash: &Sha256) -> Result<()> {
        let fetched = self.store.bytes(path, MAX_FILE);
        if fetched.as_ref().is_err_and(is_absence) && may_be_left_out(path) {
            return Ok(());
        }
        self.compare(audit, path, fetched, |bytes| Sha256::of(bytes) == *hash).map(drop)
    }

    /// Notes what was fetched from a path, and gives the bytes if they are right.
    fn compare(
        &self,
        audit: &mut Audit,
        path: &str,
        fetched: Result<Vec<u8>>,
        is_right: impl Fn(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let fetched = fetched.map_err(|error| self.trust.without_hosts_words(error, path));
        let Some(bytes) = audit.or_fault(fetched)? else { return Ok(None) };
        audit.sent.insert(path.to_owned(), Sha256::of(&bytes));
        if !is_right(&bytes) {
            audit.faults.push(self.mismatch(path));
            return Ok(None);
        }
        Ok(Some(bytes))
    }

    fn mismatch(&self, path: &str) -> Error {
        Error::Mismatch { location: self.address().locate(path) }
    }
}

impl Audit {
    /// The value, or none and one more fault. An outage says nothing of a file, and ends the audit.
    fn or_fault<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error @ Error::Unavailable { .. }) => Err(error),
            Err(error) => {
                self.faults.push(error);
                Ok(None)
            }
        }
    }
}

fn expect_files(document: &Document, expected: &mut Expected) {
    for file in &document.files {
        let path = layout::file(&document.id, &document.version, file.path.as_str());
        expected.insert(path, file.sha256);
        if let Some(spare) = layout::spare_copy(&document.id, &document.version, file)
            && let Some(hash) = expected.get_mut(&spare)
        {
            *hash = file.sha256;
        }
    }
}

/// A site may have turned these off, so only those that it lists are looked for.
fn expect_legacy_copies(latest: &Document, expected: &mut Expected) {
    for file in &latest.files {
        if let Some(hash) = expected.get_mut(&layout::legacy_file(&latest.id, file.path.as_str())) {
            *hash = file.sha256;
        }
    }
}

/// The other paths that held each version's document on the day of the build.
fn aliases(list: &VersionList) -> BTreeMap<&Version, Vec<String>> {
    let mut candidates = vec![(layout::latest(&list.id), Range::LATEST, &list.versions[..])];
    for entries in list.versions.chunk_by(|a, b| a.version.major() == b.version.major()) {
        let major = entries[0].version.major();
        candidates.push((layout::major_pin(&list.id, major), Range::major(major), entries));
    }
    let mut aliases: BTreeMap<&Version, Vec<String>> = BTreeMap::new();
    for (path, range, entries) in candidates {
        if let Ok(entry) | Err(Unresolved::Retired(entry)) =
            resolve(entries, &[&range], |&it| (&it.version, it.status))
        {
            aliases.entry(&entry.version).or_default().push(path);
        }
    }
    aliases
}

/// Whether it is a bundled file that hosts drop from an upload, and that has a spare copy for that.
fn may_be_left_out(path: &str) -> bool {
    match DistPath::parse(path) {
        DistPath::Skill(_, SkillPart::File { path, .. } | SkillPart::LegacyFile(path)) => {
            layout::is_left_out_by_hosts(path)
        }
        _ => false,
    }
}

/// Hosts read these as their settings, and do not send them at their own paths.
fn is_for_the_host(path: &str) -> bool {
    path == "404.html" || (!path.contains('/') && path.starts_with(['_', '.']))
}
