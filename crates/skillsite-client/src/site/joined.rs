//! Several sites, asked as one. A skill's id means the one site that has it, and never a choice.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use skillsite_model::{
    Date, FileEntry, IndexEntry, Problem, ProblemCode, SkillId, Version, VersionEntry, VersionList,
    layout,
    registry::Registry,
    search::{Profile, SearchAnswer},
};

use super::{Address, Options, Ranking, Site, in_parallel};
use crate::{Error, Result};

/// One or more sites, each with a name. With only one, it answers just as that site does.
pub struct Sites {
    members: Vec<(String, Site)>,
    today: Date,
    ranking: Arc<Ranking>,
    /// Why sites are missing from a listing or a search, by name.
    left_out: Mutex<BTreeMap<String, Error>>,
}

impl Sites {
    /// Nothing is read until it is asked for.
    pub fn new(members: impl IntoIterator<Item = (String, Address)>, options: &Options) -> Self {
        let members = Vec::from_iter(members);
        let options = Options { is_one_of_several: members.len() > 1, ..options.clone() };
        let open = |(name, address)| (name, Site::new(address, options.clone()));
        let members = members.into_iter().map(open).collect();
        Self {
            members,
            today: options.today,
            ranking: Arc::clone(&options.ranking),
            left_out: Mutex::default(),
        }
    }

    /// Why the cache has answered in the place of sites.
    pub fn outages(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|(_, site)| site.outage())
    }

    /// The sites that listings and searches have had to do without since the last call, and why.
    pub fn take_left_out(&self) -> BTreeMap<String, Error> {
        std::mem::take(&mut self.left_out.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The site that has a skill. Fails if several do, or if one cannot say whether it does.
    fn owner(&self, id: &SkillId) -> Result<&Site> {
        Ok(&self.member_with(id)?.1)
    }

    /// The site and the id of the skill with that id or name. Fails if several sites have it, or if
    /// one cannot say whether it does.
    pub fn find(&self, name: &str) -> Result<(&Site, SkillId)> {
        if let Some(id) = SkillId::normalize(name) {
            return Ok((self.owner(&id)?, id));
        }
        let answers = in_parallel(&self.members, |(_, site)| match site.id_of(name) {
            Ok(id) => Ok(Some(id)),
            Err(Error::Problem(problem)) if problem.code == ProblemCode::UnknownSkill => Ok(None),
            Err(error) => Err(error),
        })?;
        let owners = self.members.iter().zip(answers);
        let owners: Vec<_> = owners.filter_map(|(member, id)| Some((member, id?))).collect();
        match owners.as_slice() {
            [(member, id)] => Ok((&member.1, id.clone())),
            [] => Err(self.unknown_skill(name)?.into()),
            [(_, id), ..] => {
                let sites = owners.iter().map(|(member, _)| member.0.clone()).collect();
                Err(Error::Ambiguous { id: id.clone(), sites })
            }
        }
    }

    /// The same for each of these, in their order.
    pub fn find_all(&self, names: &[&str]) -> Result<Vec<(&Site, SkillId)>> {
        in_parallel(names, |name| self.find(name))
    }

    fn only(&self) -> Option<&Site> {
        match &self.members[..] {
            [(_, site)] => Some(site),
            _ => None,
        }
    }

    fn member_with(&self, id: &SkillId) -> Result<&(String, Site)> {
        if let [only] = &self.members[..] {
            return Ok(only);
        }
        let answers = in_parallel(&self.members, |(name, site)| {
            site.has_skill(id).map_err(|cause| Error::UnknownOwner {
                id: id.clone(),
                site: name.clone(),
                cause: Box::new(cause),
            })
        })?;
        let owners = self.members.iter().zip(answers).filter(|(_, has_it)| *has_it);
        let owners: Vec<_> = owners.map(|(member, _)| member).collect();
        match owners[..] {
            [owner] => Ok(owner),
            [] => Err(self.unknown_skill(id.as_str())?.into()),
            _ => {
                let sites = owners.iter().map(|(name, _)| name.clone()).collect();
                Err(Error::Ambiguous { id: id.clone(), sites })
            }
        }
    }

    fn unknown_skill(&self, name: &str) -> Result<Problem> {
        let listed = self.list(&[])?;
        let mut ids: Vec<&SkillId> = listed.iter().map(|entry| &entry.id).collect();
        ids.dedup();
        Ok(Problem::unknown_skill(name, ids))
    }

    /// What each site gives. One that fails is left out, unless all do.
    fn gather<T: Send>(
        &self,
        ask: impl Fn(&str, &Site) -> Result<Vec<T>> + Sync + Send,
    ) -> Result<Vec<T>> {
        let answers = in_parallel(&self.members, |(name, site)| Ok(ask(name, site)))?;
        let is_hopeless = answers.iter().all(Result::is_err);
        let mut gathered = Vec::new();
        for ((name, _), answer) in self.members.iter().zip(answers) {
            match answer {
                Ok(items) => gathered.extend(items),
                Err(error) if is_hopeless => return Err(error),
                Err(error) => {
                    let mut left_out = self.left_out.lock().unwrap_or_else(PoisonError::into_inner);
                    left_out.insert(name.clone(), error);
                }
            }
        }
        Ok(gathered)
    }
}

impl Site {
    /// Whether the site has ever published the skill.
    fn has_skill(&self, id: &SkillId) -> Result<bool> {
        match self.version_list(id) {
            Ok(_) => Ok(true),
            Err(Error::Problem(problem)) if problem.code == ProblemCode::UnknownSkill => Ok(false),
            // In an outage, a cached index can still tell.
            Err(Error::Unavailable { .. }) if self.has_cached(layout::INDEX, Duration::MAX) => {
                let index = self.stored_index(self.options.max_age)?;
                Ok(index.skills.iter().any(|entry| entry.id == *id))
            }
            Err(error) => Err(error),
        }
    }
}

fn on_site(entry: IndexEntry, name: &str) -> IndexEntry {
    IndexEntry { site: Some(name.to_owned()), ..entry }
}

impl Registry for Sites {
    type Error = Error;

    fn today(&self) -> Date {
        self.today
    }

    fn list(&self, tags: &[&str]) -> Result<Vec<Cow<'_, IndexEntry>>> {
        if let Some(site) = self.only() {
            return site.list(tags);
        }
        let mut entries = self.gather(|name, site| {
            let entries = site.list(tags)?.into_iter();
            Ok(entries.map(|entry| on_site(entry.into_owned(), name)).collect())
        })?;
        entries.sort_by(|a, b| (&a.id, &a.site).cmp(&(&b.id, &b.site)));
        Ok(entries.into_iter().map(Cow::Owned).collect())
    }

    fn ids(&self) -> Result<Vec<SkillId>> {
        let mut ids = self.gather(|_, site| site.ids())?;
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// The scores of two sites do not compare, so all the skills are ranked here, together.
    fn search(&self, request: &str, limit: usize, tags: &[&str]) -> Result<SearchAnswer> {
        if let Some(site) = self.only() {
            return site.search(request, limit, tags);
        }
        let profiles = self.gather(|name, site| {
            let profiles = site.profiles()?.into_iter();
            Ok(profiles.map(|it| Profile { entry: on_site(it.entry, name), ..it }).collect())
        })?;
        let ranker = self.ranking.ranker(profiles);
        Ok(ranker.search_among(request, limit, |profile| profile.has_tags(tags)))
    }

    fn versions(&self, id: &SkillId) -> Result<Cow<'_, VersionList>> {
        self.owner(id)?.versions(id)
    }

    fn document(&self, id: &SkillId, entry: &VersionEntry) -> Result<Cow<'_, [u8]>> {
        self.owner(id)?.document(id, entry)
    }

    fn file(&self, id: &SkillId, version: &Version, file: &FileEntry) -> Result<Vec<u8>> {
        self.owner(id)?.file(id, version, file)
    }

    fn locked_version(&self, id: &SkillId) -> Result<Option<Version>> {
        self.owner(id)?.locked_version(id)
    }

    fn fresh_versions(&self, id: &SkillId, error: &Error) -> Result<Option<VersionList>> {
        self.owner(id)?.fresh_versions(id, error)
    }

    fn prefetch_latest(&self, entries: &[&IndexEntry]) {
        for (name, site) in &self.members {
            let is_own = |entry: &&IndexEntry| entry.site.as_ref().is_none_or(|own| own == name);
            site.prefetch_latest(&entries.iter().copied().filter(is_own).collect::<Vec<_>>());
        }
    }

    fn site_named(&self, name: &str) -> Option<&dyn Registry<Error = Error>> {
        let (_, site) = self.members.iter().find(|(own, _)| own == name)?;
        Some(site)
    }

    fn site_of(&self, id: &SkillId) -> Result<Option<&str>> {
        if self.only().is_some() {
            return Ok(None);
        }
        Ok(Some(&self.member_with(id)?.0))
    }
}
