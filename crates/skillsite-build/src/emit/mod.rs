//! The outputs of dist, one emitter each. A new output is a new emitter and a line in [`all`].
//!
//! Files take their places in the order in which they were put, so an emitter puts a file before
//! any that links to it.

mod browse;
mod documents;
pub(crate) mod ecosystem;
mod index;
mod llms;

use std::{
    io,
    sync::{Mutex, PoisonError},
};

use skillsite_model::{Document, ManifestEntry, RelativePath, SkillId};
use skillsite_source::{Catalog, Skill};

use crate::{
    Options, Report,
    published::{PublishedSkill, PublishedVersion},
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
    /// Its `detail` may be left out.
    pub(crate) document: &'a Document,
    /// Every file of this skill in dist.
    pub(crate) files: &'a [(RelativePath, ManifestEntry)],
}

/// One output. Different skills reach it on different threads, in no fixed order.
///
/// [`version`](Self::version) and [`skill`](Self::skill) are skipped for a skill that has not
/// changed, so they keep nothing, and use only that skill, the options and which ids exist.
pub(crate) trait Emitter: Sync {
    /// Called once, while the skills are built.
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

    /// Called for each skill that has a latest version, changed or not.
    fn list(&self, _latest: &Listed) {}

    /// Called once, after every skill.
    fn finish(&self, _output: &Output) -> io::Result<()> {
        Ok(())
    }

    /// Adds its figures to the report, after it has finished.
    fn report(&self, _report: &mut Report) {}
}

pub(crate) type Emitters<'a> = Vec<Box<dyn Emitter + 'a>>;

pub(crate) fn all(site: Site<'_>) -> Emitters<'_> {
    let outputs = site.options.outputs;
    let mut emitters: Emitters =
        vec![Box::new(documents::Documents), Box::<index::Index>::default()];
    if outputs.llms {
        emitters.push(Box::new(llms::Summary(site)));
        emitters.push(Box::new(llms::FullText(site)));
    }
    emitters.extend(ecosystem::emitters(site));
    if outputs.browse {
        emitters.extend(browse::emitters(site));
    }
    emitters
}

/// What an emitter keeps of each skill for a file that lists them all.
pub(crate) struct Gathered<T>(Mutex<Vec<(SkillId, T)>>);

impl<T> Gathered<T> {
    pub(crate) fn add(&self, id: &SkillId, item: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((id.clone(), item));
    }

    /// Takes the items, sorted by id.
    pub(crate) fn take(&self) -> Vec<T> {
        let mut items = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        items.sort_by(|(a, _), (b, _)| a.cmp(b));
        items.into_iter().map(|(_, item)| item).collect()
    }
}

impl<T> Default for Gathered<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
