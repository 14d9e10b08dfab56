//! Takes the skills, and then the site as a whole, through the emitters.

use std::{io, sync::Arc};

use rayon::prelude::*;
use skillsite_ledger::CatalogVersion;
use skillsite_model::{Document, VersionList, search::BodyWords};
use skillsite_search::body_words;
use skillsite_source::{Progress, Skill};

use crate::{
    emit::{self, Emitters, Listed, Site},
    published,
    report::Report,
    writer::{Contents, Output, Part},
};

/// The emitters of one site on one day.
pub(crate) struct Pipeline<'a> {
    site: Site<'a>,
    emitters: Emitters<'a>,
}

/// What is kept of a skill once its own files have been put.
pub(crate) struct Emitted<'c> {
    pub(crate) part: Part,
    versions: VersionList,
    /// The latest version, with its document but for `detail`, which no listing shows.
    pub(crate) latest: Option<(&'c Skill, Arc<Document>)>,
    /// The words of the latest version's body.
    words: BodyWords,
}

impl Emitted<'_> {
    /// Takes the bytes that an output in memory kept, which leaves what listings need.
    pub(crate) fn take_contents(&mut self) -> Contents {
        std::mem::take(&mut self.part.contents)
    }
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(site: Site<'a>) -> Self {
        Self::of(site, emit::all(site))
    }

    /// A pipeline of only these emitters.
    pub(crate) fn of(site: Site<'a>, emitters: Emitters<'a>) -> Self {
        Self { site, emitters }
    }

    /// Puts the files of every skill, on all cores. The result is in the order of the catalog.
    pub(crate) fn all_skills<'d>(
        &self,
        new_output: impl Fn() -> Output<'d> + Sync,
        progress: &dyn Progress,
    ) -> io::Result<Vec<Emitted<'a>>> {
        let skills: Vec<&[CatalogVersion]> = self.site.catalog.skills().collect();
        progress.start("Building", skills.len());
        // In short runs, so that no core is left alone with a long one at the end.
        let skills = skills.into_par_iter().with_max_len(16);
        skills
            .map(|versions| {
                let emitted = self.skill(versions, new_output());
                progress.step();
                emitted
            })
            .collect()
    }

    /// Puts the files of one skill.
    pub(crate) fn skill<'c>(
        &self,
        versions: &'c [CatalogVersion],
        output: Output,
    ) -> io::Result<Emitted<'c>> {
        let mut skill = published::publish(versions, self.site.options, |version| {
            self.emitters.iter().try_for_each(|emitter| emitter.version(version, &output))
        })?;
        skill.note_archives(&output);
        for emitter in &self.emitters {
            emitter.skill(&skill, &output)?;
        }
        let latest = skill.latest.map(|latest| (latest.skill, Arc::new(latest.document)));
        let words = match &latest {
            Some((skill, _)) if !self.site.options.is_preview => body_words(skill.body()),
            _ => BodyWords::default(),
        };
        Ok(Emitted { part: output.finish(), versions: skill.list, latest, words })
    }

    /// Puts the files that belong to no one skill. Call it once: the emitters keep what they see.
    pub(crate) fn listings<'s>(
        &self,
        skills: impl IntoIterator<Item = &'s Emitted<'s>>,
        output: &Output,
    ) -> io::Result<()> {
        let mut listed = Vec::new();
        for Emitted { part, versions, latest, words } in skills {
            if let Some((skill, document)) = latest {
                listed.push(Listed { skill, document, versions, words, files: &part.files });
            }
        }
        self.emitters.par_iter().with_max_len(1).try_for_each(|emitter| {
            emitter.start(output)?;
            for latest in &listed {
                emitter.list(latest);
            }
            emitter.finish(output)
        })
    }

    /// Puts the files that any sunset may change.
    pub(crate) fn timeline(&self, output: &Output) -> io::Result<()> {
        self.emitters.iter().try_for_each(|emitter| emitter.timeline(output))
    }

    pub(crate) fn paths_that_quote(&self, version: &CatalogVersion) -> Vec<String> {
        self.emitters.iter().flat_map(|emitter| emitter.paths_that_quote(version)).collect()
    }

    pub(crate) fn report(&self, report: &mut Report) {
        for emitter in &self.emitters {
            emitter.report(report);
        }
    }
}

/// What the listings of these skills would hold.
pub(crate) fn listings_in_memory<'s>(
    site: Site,
    skills: impl IntoIterator<Item = &'s Emitted<'s>>,
) -> io::Result<Contents> {
    let output = Output::in_memory();
    Pipeline::new(site).listings(skills, &output)?;
    Ok(output.finish().contents)
}
