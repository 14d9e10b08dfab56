//! A remote site as a [`Registry`].

use std::{borrow::Cow, time::Duration};

use skillsite_model::{
    Date, FileEntry, IndexEntry, SkillId, Version, VersionEntry, VersionList, layout,
    registry::{self, Registry},
    search::{CueFile, SearchAnswer, WordFile},
};

use super::{FileCache, Site, in_parallel, is_absence};
use crate::{Error, Result};

impl Registry for Site {
    type Error = Error;

    fn today(&self) -> Date {
        self.options.today
    }

    fn list(&self, tags: &[&str]) -> Result<Vec<Cow<'_, IndexEntry>>> {
        // The tags are in a second file, which a plain listing need not fetch.
        let cues = if tags.is_empty() { CueFile::default() } else { self.cues()? };
        let profiles = self.profiles_with(cues, WordFile::default())?;
        let tagged = profiles.into_iter().filter(|profile| profile.has_tags(tags));
        Ok(tagged.map(|profile| Cow::Owned(profile.entry)).collect())
    }

    fn ids(&self) -> Result<Vec<SkillId>> {
        if self.trust.expects_signatures() { self.signed_ids() } else { self.published_ids() }
    }

    /// A server ranks the skills itself; any other site is ranked here, as is every site with a model.
    fn search(&self, request: &str, limit: usize, tags: &[&str]) -> Result<SearchAnswer> {
        if !self.options.ranking.has_model()
            && let Some(answer) = self.ask_server(request, limit, tags)?
        {
            return Ok(answer);
        }
        let ranker = self.options.ranking.ranker(self.profiles()?);
        Ok(ranker.search_among(request, limit, |profile| profile.has_tags(tags)))
    }

    fn versions(&self, id: &SkillId) -> Result<Cow<'_, VersionList>> {
        self.version_list(id).map(Cow::Owned)
    }

    fn document(&self, id: &SkillId, entry: &VersionEntry) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Owned(self.version(id, entry)?.json))
    }

    fn file(&self, id: &SkillId, version: &Version, file: &FileEntry) -> Result<Vec<u8>> {
        // A dist folder is as near as the cache.
        if self.address().url().is_none() {
            return self.download(id, version, file);
        }
        let cache = FileCache::new(&self.options);
        if let Some(kept) = cache.get(&file.sha256) {
            return Ok(kept.bytes);
        }
        let bytes = self.download(id, version, file)?;
        cache.put(file, &bytes);
        Ok(bytes)
    }

    fn locked_version(&self, id: &SkillId) -> Result<Option<Version>> {
        (self.options.locked_versions)(self.address(), id)
    }

    fn fresh_versions(&self, id: &SkillId, error: &Error) -> Result<Option<VersionList>> {
        // The cached list may be from before the last deployment.
        if self.store.cache().is_some() && may_be_outdated(error) {
            return self.versions_within(id, Duration::ZERO).map(Some);
        }
        Ok(None)
    }

    fn prefetch_latest(&self, entries: &[&IndexEntry]) {
        // Without a cache that will be believed, everything would be fetched twice.
        if self.store.cache().is_none() || self.options.max_age.is_zero() {
            return;
        }
        // An error shows when the skill is asked for.
        let _ = in_parallel(entries, |entry| {
            let release = registry::load(self, &self.version_list(&entry.id)?, None)?;
            let main = release.file::<Error>(layout::SKILL_FILE)?;
            self.file(&entry.id, &release.entry.version, &main).map(drop)
        });
    }
}

fn may_be_outdated(error: &Error) -> bool {
    match error {
        Error::Problem(problem) => matches!(problem.status, 409 | 410),
        other => matches!(other, Error::Mismatch { .. }) || is_absence(other),
    }
}
