//! The files that a preview's build leaves out, each made when somebody asks for it.
//!
//! An author looks at one page after a save. The pages of all other skills, and the two files that
//! go through every skill's text, would take up much of each rebuild.

use std::{io, path::Path, sync::Arc};

use rayon::prelude::*;
use skillsite_ledger::{Catalog, CatalogVersion};
use skillsite_model::{
    SkillId,
    layout::{self, DistPath, SkillPart},
    search::WordFile,
    to_json,
};
use skillsite_search::body_words;

use crate::{
    emit::{self, Site},
    options::Options,
    pipeline::Pipeline,
    published,
    writer::{Contents, Output},
};

/// The file at `path` of the preview that was built into `out`, if it is one that was left out.
pub fn preview_file(
    catalog: &Catalog,
    options: &Options,
    out: &Path,
    path: &str,
) -> io::Result<Option<Vec<u8>>> {
    let site = Site { catalog, options };
    let mut contents = match DistPath::parse(path).skill() {
        Some((id, SkillPart::Page(_))) => match id.parse() {
            Ok(id) => pages(site, &id, out)?,
            Err(_) => return Ok(None),
        },
        None if path == layout::WORDS => return Ok(Some(words(site))),
        None if path == layout::LLMS_FULL && options.outputs.llms => full_text(site)?,
        _ => return Ok(None),
    };
    Ok(contents.remove(path).map(|(_, bytes)| bytes))
}

fn pages(site: Site, id: &SkillId, out: &Path) -> io::Result<Contents> {
    if site.catalog.versions_of(id).is_empty() {
        return Ok(Contents::new());
    }
    let mut catalog = site.catalog.clone();
    for version in catalog.versions.iter_mut().filter(|version| version.id == *id) {
        if version.working.is_some() && published::served(version, site.options.date).is_some() {
            read_from_dist(version, out);
        }
        if !version.is_released() {
            // With today's date, it would look released.
            version.lifecycle.released = None;
        }
    }
    let site = Site { catalog: &catalog, ..site };
    let pipeline = Pipeline::of(site, emit::skill_pages(site));
    let mut emitted = pipeline.skill(catalog.versions_of(id), Output::in_memory())?;
    Ok(emitted.take_contents())
}

/// The author's files may have changed since the build, and their copies in dist have not.
fn read_from_dist(version: &mut CatalogVersion, out: &Path) {
    let Some(skill) = &mut version.skill else { return };
    for file in &mut Arc::make_mut(skill).files {
        file.origin =
            out.join(layout::file(&version.id, &version.version, file.entry.path.as_str()));
    }
}

fn words(site: Site) -> Vec<u8> {
    let skills: Vec<&[CatalogVersion]> = site.catalog.skills().collect();
    let skills = skills
        .into_par_iter()
        .filter_map(|versions| published::latest(versions, site.options.date))
        .map(|(latest, skill)| (latest.id.clone(), body_words(skill.body())))
        .filter(|(_, words)| !words.is_empty());
    to_json(&WordFile { skills: skills.collect() })
}

fn full_text(site: Site) -> io::Result<Contents> {
    let output = Output::in_memory();
    Pipeline::of(site, emit::full_text(site)).listings([], &output)?;
    Ok(output.finish().contents)
}
