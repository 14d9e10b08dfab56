//! Takes the skills, and the site as a whole, through the emitters.

use std::io;

use rayon::prelude::*;
use skillsite_model::Document;
use skillsite_source::{CatalogVersion, Progress};

use crate::{
    Report,
    emit::{self, Emitter, Emitters, Listed, Site},
    memo::{self, Built, Memo},
    published,
    writer::{Dist, Output, Part},
};

pub(crate) struct Stages<'a> {
    site: Site<'a>,
    emitters: Emitters<'a>,
    dist: &'a Dist,
    memo: &'a Memo<'a>,
}

impl<'a> Stages<'a> {
    pub(crate) fn new(site: Site<'a>, dist: &'a Dist, memo: &'a Memo) -> Self {
        Self { site, emitters: emit::all(site), dist, memo }
    }

    /// Stages all of dist. The first parts are the skills', in the order of the catalog.
    pub(crate) fn run(&self, progress: &dyn Progress) -> io::Result<(Vec<Part>, Vec<Built>)> {
        let (skills, started) = rayon::join(
            || self.skills(progress),
            || self.whole_site(|it, output| it.start(output)),
        );
        let (mut parts, built) = skills?;
        parts.extend([started?, self.whole_site(|it, output| it.finish(output))?]);
        Ok((parts, built))
    }

    pub(crate) fn report(&self, report: &mut Report) {
        self.emitters.iter().for_each(|emitter| emitter.report(report));
    }

    fn skills(&self, progress: &dyn Progress) -> io::Result<(Vec<Part>, Vec<Built>)> {
        let skills: Vec<&[CatalogVersion]> = self.site.catalog.skills().collect();
        progress.start("Building", skills.len());
        // In short runs, so that no core is left alone with a long one at the end.
        let skills = skills.into_par_iter().enumerate().with_max_len(16);
        let built = skills.map(|(position, versions)| self.skill(position, versions));
        built.inspect(|_| progress.step()).collect()
    }

    /// Puts or keeps one skill's files, and lists its latest version.
    fn skill(&self, position: usize, versions: &[CatalogVersion]) -> io::Result<(Part, Built)> {
        let inputs = memo::inputs(versions);
        let latest = published::latest(versions, self.site.options.date);
        let (part, document) = match self.memo.recall(position, inputs) {
            Some((part, tokens)) => {
                let outline = |(version, skill)| published::outline(version, skill, tokens);
                (part, latest.map(outline).transpose()?)
            }
            None => self.put_skill(versions)?,
        };
        if let Some(((_, skill), document)) = latest.zip(document.as_ref()) {
            let listed = Listed { skill, document, files: &part.files };
            self.emitters.iter().for_each(|emitter| emitter.list(&listed));
        }
        let tokens = document.map_or(0, |document| document.tokens);
        Ok((part, Built { inputs, tokens }))
    }

    /// Gives the files, and the latest document.
    fn put_skill(&self, versions: &[CatalogVersion]) -> io::Result<(Part, Option<Document>)> {
        let output = self.dist.output();
        let skill = published::publish(versions, self.site.options.date, |version| {
            self.emitters.iter().try_for_each(|emitter| emitter.version(version, &output))
        })?;
        self.emitters.iter().try_for_each(|emitter| emitter.skill(&skill, &output))?;
        Ok((output.finish(), skill.latest.map(|latest| latest.document)))
    }

    /// Runs one stage of all the emitters side by side.
    fn whole_site(
        &self,
        stage: impl Fn(&dyn Emitter, &Output) -> io::Result<()> + Sync,
    ) -> io::Result<Part> {
        let output = self.dist.output();
        self.emitters.par_iter().with_max_len(1).try_for_each(|it| stage(it.as_ref(), &output))?;
        Ok(output.finish())
    }
}
