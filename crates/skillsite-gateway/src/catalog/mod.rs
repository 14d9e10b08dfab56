//! The site's skills, as far as they have been asked for. Each version is prepared once, and from
//! then on needs the site only to learn that it is retired.

mod reader;
mod refreshed;
mod skill;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use quick_cache::unsync::Cache;
use skillsite_client::Site;
use skillsite_model::{
    Index, ProblemCode, SkillId, VersionEntry, VersionList,
    registry::{self, Registry, Release},
};

use crate::{
    answer::Refusal,
    error::Error,
    options::{EventHandler, Options},
    sync::lock,
};
pub(crate) use reader::READS;
use reader::Reader;
use refreshed::Refreshed;
pub(crate) use skill::{Prepared, Skill};

/// A skill is never forgotten, as that would refill its quota.
const MAX_SKILLS: usize = 16_384;
/// Beyond this many versions, those that are used least must be prepared again.
const MAX_PREPARED: usize = 1024;

pub(crate) struct Catalog {
    reader: Arc<Reader>,
    index: Refreshed<Arc<Index>>,
    skills: Mutex<HashMap<SkillId, Arc<Skill>>>,
    /// By skill and the ETag of the document.
    prepared: Mutex<Cache<(SkillId, String), Arc<Prepared>>>,
}

impl Catalog {
    /// Reads the index, so that a wrong address shows at the start.
    pub(crate) fn open(options: &Options, report: EventHandler) -> Result<Self, Error> {
        let reader = Reader::new(options, report);
        let index = registry::index(&reader.site(), &[])?;
        Ok(Self {
            reader: Arc::new(reader),
            index: Refreshed::new(Arc::new(index), (options.clock)()),
            skills: Mutex::default(),
            prepared: Mutex::new(Cache::new(MAX_PREPARED)),
        })
    }

    /// Whether the skill was on the site when it was last read.
    pub(crate) fn has_seen(&self, id: &SkillId) -> bool {
        lock(&self.skills).contains_key(id)
            || self.index.last().skills.iter().any(|it| it.id == *id)
    }

    pub(crate) async fn index(&self, now: SystemTime, max_age: Duration) -> Arc<Index> {
        let fetch = || refetch_index(self.reader.clone());
        self.index.current(now, max_age, fetch).await
    }

    /// The skill, if the site has or had it.
    pub(crate) async fn skill(&self, id: &SkillId, now: SystemTime) -> Result<Arc<Skill>, Refusal> {
        if let Some(skill) = lock(&self.skills).get(id) {
            return Ok(skill.clone());
        }
        let list = fetch_versions(self.reader.clone(), id.clone()).await?;
        let mut skills = lock(&self.skills);
        if skills.len() >= MAX_SKILLS {
            return Err(Refusal::busy("This gateway serves as many skills as it can."));
        }
        Ok(skills.entry(id.clone()).or_insert_with(|| Arc::new(Skill::new(list, now))).clone())
    }

    pub(crate) async fn versions(
        &self,
        skill: &Skill,
        now: SystemTime,
        max_age: Duration,
    ) -> Result<Arc<VersionList>, Refusal> {
        let fetch = || refetch_versions(self.reader.clone(), skill.id.clone());
        skill.versions.current(now, max_age, fetch).await
    }

    pub(crate) async fn prepared(
        &self,
        id: &SkillId,
        entry: &VersionEntry,
    ) -> Result<Arc<Prepared>, Refusal> {
        let key = (id.clone(), entry.etag.clone());
        if let Some(prepared) = lock(&self.prepared).get(&key) {
            return Ok(prepared.clone());
        }
        let (id, entry) = (id.clone(), entry.clone());
        let prepare = move |site: &Site| {
            let release = Release::fetch(site, &id, &entry)?;
            Ok(Prepared::new(site, release.parse::<_, skillsite_client::Error>()?))
        };
        let prepared = Arc::new(self.reader.clone().read(prepare).await??);
        lock(&self.prepared).insert(key, prepared.clone());
        Ok(prepared)
    }

    pub(crate) fn forget_prepared(&self) {
        lock(&self.prepared).clear();
    }
}

async fn refetch_index(reader: Arc<Reader>) -> Option<Arc<Index>> {
    reader.read(|site| registry::index(site, &[])).await.ok().map(Arc::new)
}

async fn fetch_versions(reader: Arc<Reader>, id: SkillId) -> Result<Arc<VersionList>, Refusal> {
    reader.read(move |site| Ok(Arc::new(site.versions(&id)?.into_owned()))).await
}

/// Only the site's own word that the skill is gone replaces its versions with an error.
async fn refetch_versions(
    reader: Arc<Reader>,
    id: SkillId,
) -> Option<Result<Arc<VersionList>, Refusal>> {
    match fetch_versions(reader, id).await {
        Err(refusal) if refusal.problem.code != ProblemCode::UnknownSkill => None,
        fetched => Some(fetched),
    }
}
