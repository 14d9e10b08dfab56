//! A skill site, read through dist's own paths.
//!
//! Trust runs down a chain: a key may sign `versions.json`, which gives the hash of each document,
//! and a document the hash of each file. Nothing is returned that does not match the link above it.

mod address;
mod audit;
mod cache;
mod catalogue;
mod credentials;
mod download;
mod file_cache;
mod joined;
mod known;
mod names;
mod options;
mod packages;
mod parallel;
mod ranking;
mod registry;
mod remote;
mod signed;
mod store;
mod throttle;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, Once, PoisonError},
    time::Duration,
};

use serde::de::DeserializeOwned;
use skillsite_model::{
    Document, Problem, Range, SkillId, SkillRef, Status, Version, VersionEntry, VersionList,
    layout, registry::load,
};

use crate::{Error, Result, trust::Trust};
pub use address::Address;
pub use audit::Audit;
pub use cache::default_cache_folder;
pub use credentials::{Credentials, Scope, Secret};
pub(crate) use file_cache::FileCache;
pub use joined::Sites;
pub use options::{LockedVersions, Options};
pub(crate) use parallel::in_parallel;
pub use ranking::Ranking;
use store::{MAX_FILE, Store, Wanted};

/// The limit for a document, a version list or a search.
const MAX_DOCUMENT: u64 = 32 << 20;

/// By id, version and ETag.
type Documents = BTreeMap<(SkillId, Version, String), Skill>;

/// A server, a static host or a dist folder. Threads can share it.
pub struct Site {
    store: Store,
    options: Options,
    trust: Arc<Trust>,
    /// The documents fetched so far, where they are kept.
    documents: Option<Mutex<Documents>>,
    known: Mutex<known::Known>,
    prefetched: Once,
}

/// One version of a skill, verified.
#[derive(Debug, Clone)]
pub struct Skill {
    /// Its document.
    pub document: Document,
    /// The document, byte for byte as the site has it.
    pub json: Vec<u8>,
}

impl Site {
    /// Nothing is read until it is asked for.
    pub fn new(address: Address, options: Options) -> Self {
        let trust = Arc::new(Trust::new(&address, &options.trust));
        Self {
            store: Store::new(address, &options),
            options,
            trust,
            documents: None,
            known: Mutex::default(),
            prefetched: Once::new(),
        }
    }

    /// Fetches each document only once. An install into several folders needs it for each, and the
    /// site's operator should count one load.
    pub(crate) fn keeping_documents(self) -> Self {
        Self { documents: Some(Mutex::default()), ..self }
    }

    /// Where the site is.
    pub fn address(&self) -> &Address {
        self.store.address()
    }

    /// How it is reached.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Why the site could not be reached, if the cache has answered in its place.
    pub fn outage(&self) -> Option<&str> {
        self.store.outage()
    }

    /// The highest version in the range that is not retired.
    pub fn skill(&self, wanted: &SkillRef) -> Result<Skill> {
        self.skill_in(&wanted.id, Some(&wanted.range))
    }

    /// The same, where no range means the locked version, or else the latest.
    pub fn skill_in(&self, id: &SkillId, range: Option<&Range>) -> Result<Skill> {
        let list = self.version_list(id)?;
        let release = load(self, &list, range.map(Range::as_str))?;
        Ok(Skill { document: release.parse::<_, Error>()?, json: release.json.into_owned() })
    }

    pub(crate) fn version_list(&self, id: &SkillId) -> Result<VersionList> {
        self.versions_within(id, self.options.max_age)
    }

    pub(crate) fn version(&self, id: &SkillId, entry: &VersionEntry) -> Result<Skill> {
        let Some(documents) = &self.documents else { return self.fetch_version(id, entry) };
        let key = (id.clone(), entry.version.clone(), entry.etag.clone());
        if let Some(skill) = documents.lock().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(skill.clone());
        }
        let skill = self.fetch_version(id, entry)?;
        documents.lock().unwrap_or_else(PoisonError::into_inner).insert(key, skill.clone());
        Ok(skill)
    }

    fn fetch_version(&self, id: &SkillId, entry: &VersionEntry) -> Result<Skill> {
        // A copy with the listed hash is right at any age. Asking again tells the site's operator
        // that the version is still in use.
        let target = &layout::document(id, &entry.version);
        let wanted = Wanted { target, limit: MAX_DOCUMENT, max_age: self.options.max_age };
        let skill = self.store.json(wanted, |copy, location| {
            let mismatch = || Error::Mismatch { location: location.to_owned() };
            let Some(json) = entry.document_from(copy) else {
                let tombstone = parse::<Problem>(copy, location).ok();
                return Err(tombstone
                    .filter(|it| it.status == 410)
                    .map_or_else(mismatch, Into::into));
            };
            let document: Document = parse(&json, location)?;
            let is_listed = (&document.id, &document.version, document.digest)
                == (id, &entry.version, entry.digest);
            is_listed.then(|| Skill { document, json: json.into_owned() }).ok_or_else(mismatch)
        });
        skill.map_err(|error| self.trust.without_hosts_words(error, target))
    }

    fn versions_within(&self, id: &SkillId, max_age: Duration) -> Result<VersionList> {
        let list = self.signed_list(id, max_age);
        let mut list = list.map_err(|error| self.explain_absence(id, error))?;
        list.advance_to(self.options.today);
        self.note_archives(&list);
        if let Some(cache) = self.store.cache() {
            for retired in list.versions.iter().filter(|entry| entry.status == Status::Retired) {
                cache.remove(&layout::document(id, &retired.version));
            }
        }
        Ok(list)
    }

    /// Tells an unknown skill from a missing site, by whether the index is there.
    fn explain_absence(&self, id: &SkillId, error: Error) -> Error {
        if !is_absence(&error) {
            return error;
        }
        match self.stored_index(Duration::ZERO) {
            Ok(index) if index.skills.iter().any(|entry| entry.id == *id) => error,
            Ok(index) => {
                // Only the site's own index, just fetched, shows that the skill is gone.
                if let (Some(cache), None) = (self.store.cache(), self.outage()) {
                    cache.remove(&layout::versions(id));
                }
                Problem::unknown_skill(id.as_str(), index.skills.iter().map(|it| &it.id)).into()
            }
            Err(error) => error,
        }
    }
}

/// The ways in which hosts say that a path is not there. S3 says 403.
fn is_absence(error: &Error) -> bool {
    matches!(
        error,
        Error::Missing { .. } | Error::WebPage { .. } | Error::Refused { status: 403, .. }
    )
}

fn parse<T: DeserializeOwned>(json: &[u8], location: &str) -> Result<T> {
    serde_json::from_slice(json).map_err(|cause| Error::invalid(location, cause))
}

fn parse_list(id: &SkillId, json: &[u8], location: &str) -> Result<VersionList> {
    let list: VersionList = parse(json, location)?;
    if list.id == *id && list.versions.is_sorted_by(|a, b| a.version > b.version) {
        Ok(list)
    } else {
        Err(Error::invalid(location, format!("it is not {id}'s list, newest first")))
    }
}
