//! Learning of skills ahead of being asked, which saves an install round trips.

use std::{
    collections::BTreeMap,
    sync::{MutexGuard, PoisonError},
    time::Duration,
};

use serde::Deserialize;
use skillsite_model::{
    Document, Package, Packages, Sha256, SkillId, Version, VersionEntry, VersionList, layout,
};

use super::{
    MAX_DOCUMENT, MAX_FILE, Site, catalogue::parse_dist, in_parallel, is_absence, known::Known,
    parse_list, store::Wanted,
};
use crate::{Error, Result};

/// For fewer skills, their own files come in one round anyway.
const MIN_SKILLS: usize = 7;
/// The most of `packages.json` that is worth fetching for each wanted skill. A larger one is mostly
/// about others.
const BYTES_PER_SKILL: u64 = 32 << 10;

#[derive(Deserialize)]
struct Versioned {
    version: Version,
}

impl Site {
    /// Prepares to be asked about so many skills, with one request if there are enough of them.
    /// If that fails, each skill is fetched by itself, and any fault of the site shows then.
    pub(crate) fn prefetch(&self, skills: usize) {
        if skills < MIN_SKILLS || self.address().url().is_none() {
            return;
        }
        self.prefetched.call_once(|| {
            let limit = BYTES_PER_SKILL.saturating_mul(skills as u64).min(MAX_FILE);
            let wanted = Wanted { target: layout::PACKAGES, limit, max_age: self.options.max_age };
            let Ok(Packages { skills, .. }) = self.signed_json(wanted, parse_dist) else { return };
            for Package { versions, etag, latest } in skills {
                // In an outage this file is from the cache, where a list itself may be newer.
                if self.outage().is_none() {
                    self.store.preload(layout::versions(&latest.id), versions.into_bytes());
                }
                if !self.store.counts_loads() {
                    self.known().outlines.insert(latest.id.clone(), (etag, latest));
                }
            }
        });
    }

    /// Fetches a skill's latest document by the path that names no version, so that it need not
    /// wait for the version list. It is used only if it has the hash that the list then gives.
    pub(crate) fn prefetch_document(&self, id: &SkillId) {
        if self.address().url().is_some()
            && let Ok(json) = self.store.bytes(&layout::latest(id), MAX_DOCUMENT)
            && let Ok(Versioned { version }) = serde_json::from_slice(&json)
        {
            self.store.preload(layout::document(id, &version), json);
        }
    }

    /// The document of a version, perhaps without its `detail`.
    pub(crate) fn outline(&self, id: &SkillId, entry: &VersionEntry) -> Result<Document> {
        if let Some((etag, latest)) = self.known().outlines.get(id)
            && (etag, &latest.version, latest.digest) == (&entry.etag, &entry.version, entry.digest)
        {
            return Ok(Document::clone(latest));
        }
        Ok(self.version(id, entry)?.document)
    }

    /// Fails if `packages.json` differs from the skills' own files, for which an install takes it.
    /// `sent` has the hash of each of those.
    pub(super) fn audit_packages(&self, sent: &BTreeMap<String, Sha256>) -> Result<()> {
        let wanted = Wanted { target: layout::PACKAGES, limit: MAX_FILE, max_age: Duration::ZERO };
        let packages: Packages = match self.signed_json(wanted, parse_dist) {
            Err(error) if is_absence(&error) => return Ok(()),
            packages => packages?,
        };
        let location = self.address().locate(layout::PACKAGES);
        in_parallel(&packages.skills, |Package { versions, latest, .. }| {
            let id = &latest.id;
            let differs =
                || Error::invalid(&location, format!("it differs from the files of {id}"));
            if sent.get(&layout::versions(id)) != Some(&Sha256::of(versions.as_bytes())) {
                return Err(differs());
            }
            let list = parse_list(id, versions.as_bytes(), &location)?;
            let entry = list.versions.iter().find(|entry| entry.version == latest.version);
            let own = self.version(id, entry.ok_or_else(differs)?)?.document;
            if (Document { detail: String::new(), ..own }) != **latest {
                return Err(differs());
            }
            Ok(())
        })?;
        Ok(())
    }

    pub(super) fn note_archives(&self, list: &VersionList) {
        let mut known = self.known();
        for entry in &list.versions {
            if let Some(hash) = entry.archive {
                known.archives.insert((list.id.clone(), entry.version.clone()), hash);
            }
        }
    }

    pub(super) fn archive_of(&self, id: &SkillId, version: &Version) -> Option<Sha256> {
        self.known().archives.get(&(id.clone(), version.clone())).copied()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
