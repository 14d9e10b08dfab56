//! What a site must be able to fetch.

use std::borrow::Cow;

use crate::{
    Date, FileEntry, IndexEntry, Problem, SkillId, Version, VersionEntry, VersionList,
    search::SearchAnswer,
};

/// A skill site. Its methods may block. A site in memory lends its answers; others own them.
pub trait Registry {
    /// Why it gives no answer.
    type Error: RegistryError;

    /// The day by which sunsets are judged.
    fn today(&self) -> Date;

    /// The latest version of every skill that has all these tags, by id.
    fn list(&self, tags: &[&str]) -> Result<Vec<Cow<'_, IndexEntry>>, Self::Error>;

    /// Every skill that was ever published, also those that have no latest version.
    fn ids(&self) -> Result<Vec<SkillId>, Self::Error>;

    /// The skills that fit a request and have all these tags, best first.
    fn search(
        &self,
        request: &str,
        limit: usize,
        tags: &[&str],
    ) -> Result<SearchAnswer, Self::Error>;

    /// Every version that a skill has had, with today's statuses, or [`Problem::unknown_skill`].
    fn versions(&self, id: &SkillId) -> Result<Cow<'_, VersionList>, Self::Error>;

    /// The document of a listed version that is not retired, byte for byte as it was published.
    fn document(&self, id: &SkillId, entry: &VersionEntry) -> Result<Cow<'_, [u8]>, Self::Error>;

    /// One of the files that a version's document lists.
    fn file(
        &self,
        id: &SkillId,
        version: &Version,
        file: &FileEntry,
    ) -> Result<Vec<u8>, Self::Error>;

    /// For a client: the version of the skill that its user has locked.
    fn locked_version(&self, _id: &SkillId) -> Result<Option<Version>, Self::Error> {
        Ok(None)
    }

    /// For a site behind a cache: the versions as the site has them now, if an outdated copy of
    /// them could have caused that error.
    fn fresh_versions(
        &self,
        _id: &SkillId,
        _error: &Self::Error,
    ) -> Result<Option<VersionList>, Self::Error> {
        Ok(None)
    }

    /// Says that the latest document and SKILL.md of each of these will be asked for in turn, so
    /// that a distant site can fetch them all at once.
    fn prefetch_latest(&self, _entries: &[&IndexEntry]) {}

    /// For a registry that joins several sites: the one with that name.
    fn site_named(&self, _name: &str) -> Option<&dyn Registry<Error = Self::Error>> {
        None
    }

    /// For a registry that joins several sites: the name of the only one that has the skill.
    fn site_of(&self, _id: &SkillId) -> Result<Option<&str>, Self::Error> {
        Ok(None)
    }
}

/// A registry's error: a [`Problem`] with the question, or a failure of the registry's own.
pub trait RegistryError: From<Problem> + Send + 'static {
    /// The problem with the question, if that is what this is.
    fn problem_mut(&mut self) -> Option<&mut Problem>;

    /// Either kind, as a program is told of it.
    fn into_problem(self) -> Box<Problem>;
}
