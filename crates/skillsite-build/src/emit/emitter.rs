//! What an output implements, and what it is given.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, PoisonError},
};

use skillsite_ledger::{Catalog, CatalogVersion};
use skillsite_model::{
    Document, ManifestEntry, RelativePath, SkillId, VersionList, search::BodyWords,
};
use skillsite_source::Skill;

use crate::{
    options::Options,
    published::{PublishedSkill, PublishedVersion},
    report::Report,
    writer::Output,
};

/// What every emitter may know of the site as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) options: &'a Options,
}

/// A skill's latest version, as the files that list all skills see it.
pub(crate) struct Listed<'a> {
    pub(crate) skill: &'a Skill,
    /// Its `detail` is left out.
    pub(crate) document: &'a Arc<Document>,
    /// The overlays keep this up to date only in a skill whose latest version changes.
    pub(crate) versions: &'a VersionList,
    /// The commonest words of its body.
    pub(crate) words: &'a BodyWords,
    /// Every file of this skill in dist.
    pub(crate) files: &'a [(RelativePath, ManifestEntry)],
}

/// One output. Different skills reach it on different threads, in no fixed order.
///
/// [`version`](Self::version) and [`skill`](Self::skill) use only that skill, the options and which
/// ids exist. The listings learn of the skills only from their latest versions. So a sunset changes
/// the files of its own skill, the [`timeline`](Self::timeline) and, if it ends a latest version, the
/// listings: the overlays and the list of addresses to purge are worked out from that.
pub(crate) trait Emitter: Sync {
    /// Called once, before the first skill is listed.
    fn start(&self, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// Called for each version that is served.
    fn version(&self, _version: &PublishedVersion, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// Called for each skill, after its versions.
    fn skill(&self, _skill: &PublishedSkill, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// Called for each skill that has a latest version, in the order of their ids.
    fn list(&self, _latest: &Listed) {}

    /// Called once, after every skill.
    fn finish(&self, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// Puts the files that any sunset may change. It may read the whole catalog, but is called again
    /// for each day of a sunset, and so must be cheap.
    fn timeline(&self, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// The paths that may hold some of a version, beyond those that would if it were the skill's only one.
    fn paths_that_quote(&self, _version: &CatalogVersion) -> Vec<String> {
        Vec::new()
    }

    /// Adds its figures to the report, after it has finished.
    fn report(&self, _report: &mut Report) {}
}

pub(crate) type Emitters<'a> = Vec<Box<dyn Emitter + 'a>>;

/// What an emitter keeps of each skill for a file that lists them all.
pub(crate) struct Gathered<T>(Mutex<BTreeMap<SkillId, T>>);

impl<T> Gathered<T> {
    pub(crate) fn add(&self, id: &SkillId, item: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), item);
    }

    /// Takes the items, sorted by id.
    pub(crate) fn take(&self) -> Vec<T> {
        self.take_by_id().into_values().collect()
    }

    pub(crate) fn take_by_id(&self) -> BTreeMap<SkillId, T> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T> Default for Gathered<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
