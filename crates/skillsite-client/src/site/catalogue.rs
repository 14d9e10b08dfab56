//! A site as a whole: its index, search, and all that it has ever published.

use std::time::Duration;

use serde::de::DeserializeOwned;
use skillsite_model::{
    DIST_FORMAT, Index, IndexEntry, Manifest, SkillId, VersionList, layout,
    rank::{self, CueFile, Profile, Ranker, SearchAnswer},
};
use url::form_urlencoded;

use super::{MAX_DOCUMENT, MAX_FILE, Site, in_parallel, is_absence, parse, store::Wanted};
use crate::{Error, Result, files::parse_versioned};

const SEARCH: &str = "api/search";

impl Site {
    /// The latest version of every skill, as of today.
    pub fn index(&self) -> Result<Index> {
        let mut index = self.stored_index(self.options.max_age)?;
        // A static index does not know that a sunset has passed. Only a deprecated version has one.
        let ending: Vec<&IndexEntry> = index.skills.iter().filter(|it| it.deprecated).collect();
        let mut current = in_parallel(&ending, |entry| self.as_of_today(entry))?.into_iter();
        index.skills = (index.skills.into_iter())
            .filter_map(|entry| if entry.deprecated { current.next()? } else { Some(entry) })
            .collect();
        Ok(index)
    }

    /// The skills that fit a request. A server ranks them itself; any other site is ranked here.
    pub fn search(&self, request: &str, limit: usize) -> Result<SearchAnswer> {
        let answer = match self.ask_server(request, limit) {
            Ok(answer) => answer,
            Err(error @ Error::Unavailable { .. })
                if self.has_cached(layout::INDEX, Duration::MAX) =>
            {
                self.store.note_outage(&error);
                None
            }
            Err(error) => return Err(error),
        };
        answer.map_or_else(|| Ok(Ranker::new(self.profiles()?).search(request, limit)), Ok)
    }

    /// All that the ranker needs to know of the site's skills.
    pub fn profiles(&self) -> Result<Vec<Profile>> {
        let index = self.index()?;
        let cues: Option<CueFile> = self.optional(CueFile::PATH, CueFile::PATH, MAX_FILE)?;
        let mut cues = cues.unwrap_or_default().skills;
        let profile = |entry: IndexEntry| match cues.remove(&entry.id) {
            Some(cues) => Profile { entry, cues },
            None => entry.into(),
        };
        Ok(index.skills.into_iter().map(profile).collect())
    }

    /// Every skill that the site has ever published, retired ones too. Fails with
    /// [`Error::NoSite`] where nothing is published yet, and in another way for any other cause.
    pub fn published_ids(&self) -> Result<Vec<SkillId>> {
        let wanted = Wanted { target: layout::MANIFEST, limit: MAX_FILE, max_age: Duration::ZERO };
        let manifest: Manifest = match self.store.json(wanted, parse_dist) {
            // A site that lacks only its manifest is not an empty one.
            Err(missing @ Error::Missing { .. }) => {
                return self.stored_index(Duration::ZERO).and(Err(missing));
            }
            manifest => manifest?,
        };
        let id = |path: &str| {
            let id: SkillId = path.split('/').nth(1)?.parse().ok()?;
            (layout::versions(&id) == path).then_some(id)
        };
        Ok(manifest.files.keys().filter_map(|path| id(path.as_str())).collect())
    }

    /// The versions of each of these skills, in their order, fetched in parallel.
    pub fn version_lists(&self, ids: &[SkillId]) -> Result<Vec<VersionList>> {
        in_parallel(ids, |id| self.versions(id))
    }

    pub(super) fn stored_index(&self, max_age: Duration) -> Result<Index> {
        let wanted = Wanted { target: layout::INDEX, limit: MAX_FILE, max_age };
        self.store.json(wanted, parse_dist).map_err(|error| match error {
            Error::Missing { .. } => Error::NoSite { site: self.address().to_string() },
            error => error,
        })
    }

    fn as_of_today(&self, entry: &IndexEntry) -> Result<Option<IndexEntry>> {
        let list = self.versions(&entry.id)?;
        match list.versions.iter().find(|it| Some(&it.version) == list.latest.as_ref()) {
            Some(latest) if latest.version == entry.version => Ok(Some(entry.clone())),
            Some(latest) => Ok(Some((&self.version(&entry.id, latest)?.document).into())),
            None => Ok(None),
        }
    }

    fn ask_server(&self, request: &str, limit: usize) -> Result<Option<SearchAnswer>> {
        if self.address().url().is_none() || request.trim().is_empty() {
            return Ok(None);
        }
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair("q", &request.chars().take(rank::MAX_REQUEST).collect::<String>())
            .append_pair("limit", &limit.to_string())
            .finish();
        self.optional(SEARCH, &format!("{SEARCH}?{query}"), MAX_DOCUMENT)
    }

    /// Reads something that not every site offers. That it does not is cached too.
    fn optional<T: DeserializeOwned>(
        &self,
        feature: &str,
        target: &str,
        limit: u64,
    ) -> Result<Option<T>> {
        let (absent, max_age) = (format!("no {feature}"), self.options.max_age);
        if self.has_cached(&absent, if self.outage().is_some() { Duration::MAX } else { max_age }) {
            return Ok(None);
        }
        match self.store.json(Wanted { target, limit, max_age }, parse) {
            Err(error) if is_absence(&error) => {
                self.store.cache().inspect(|cache| cache.put(&absent, None, b""));
                Ok(None)
            }
            Err(Error::Unavailable { .. }) if self.outage().is_some() => Ok(None),
            found => found.map(Some),
        }
    }

    fn has_cached(&self, target: &str, max_age: Duration) -> bool {
        let entry = self.store.cache().and_then(|cache| cache.get(target));
        entry.is_some_and(|entry| entry.age < max_age)
    }
}

fn parse_dist<T: DeserializeOwned>(json: &[u8], location: &str) -> Result<T> {
    parse_versioned(json, DIST_FORMAT, location)
}
