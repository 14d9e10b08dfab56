//! Which paths of dist may have shown a version, found by running the emitters on it.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use rayon::prelude::*;
use skillsite_ledger::{Catalog, CatalogVersion};
use skillsite_model::{RelativePath, SkillId, Version, lifecycle::Lifecycle};

use crate::{
    emit::Site,
    options::Options,
    pipeline::{Emitted, Pipeline, listings_in_memory},
    writer::Output,
};

/// For each of these versions of a skill, the paths that may have held some of it.
/// A version whose files cannot be read is left out.
pub fn paths_that_show(
    catalog: &Catalog,
    options: &Options,
    id: &SkillId,
    is_wanted: impl Fn(&Version) -> bool,
) -> io::Result<BTreeMap<Version, BTreeSet<RelativePath>>> {
    // Some outputs need a base URL, and a build may have been given one that the options lack.
    let base_url = options.base_url.clone().or_else(|| "https://example.com".parse().ok());
    let options = &Options { base_url, ..options.clone() };
    let pipeline = Pipeline::new(Site { catalog, options });

    // The other skills decide on which page of a list this one stands.
    let other_skills: Vec<_> = catalog.skills().filter(|versions| versions[0].id != *id).collect();
    let others = other_skills.into_par_iter().map(|versions| {
        let mut skill = pipeline.skill(versions, Output::in_memory())?;
        skill.take_contents();
        Ok(skill)
    });
    let others: Vec<Emitted> = others.collect::<io::Result<_>>()?;
    let (earlier, later) =
        others.split_at(catalog.skills().take_while(|it| it[0].id < *id).count());
    let mut versions = catalog.versions.clone();
    versions.retain(|it| it.id != *id);
    let position = versions.partition_point(|it| it.id < *id);
    // The catalog without this skill, into which each version is put in turn.
    let mut trial = Catalog { versions, has_ledger: catalog.has_ledger, ..Catalog::default() };
    let without = listings_in_memory(Site { catalog: &trial, options }, &others)?;

    let mut paths = BTreeMap::new();
    for version in &catalog.versions {
        if version.id != *id || version.skill.is_none() || !is_wanted(&version.version) {
            continue;
        }
        let mut active: CatalogVersion = version.clone();
        active.lifecycle =
            Lifecycle { released: version.lifecycle.released, ..Lifecycle::default() };
        let own = pipeline.skill(std::slice::from_ref(&active), Output::in_memory())?;
        let mut shown: BTreeSet<RelativePath> = own.part.contents.keys().cloned().collect();
        for path in pipeline.paths_that_quote(version) {
            shown.insert(path.try_into().map_err(io::Error::other)?);
        }

        trial.versions.insert(position, active.clone());
        let site = Site { catalog: &trial, options };
        let with = listings_in_memory(site, earlier.iter().chain([&own]).chain(later))?;
        trial.versions.remove(position);
        for (path, (entry, _)) in with {
            if without.get(&path).is_none_or(|(other, _)| *other != entry) {
                shown.insert(path);
            }
        }
        paths.insert(version.version.clone(), shown);
    }
    Ok(paths)
}
