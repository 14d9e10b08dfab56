//! Compares what a site sends with what a build of the catalog would publish.
//!
//! It runs the emitters in memory, so it needs neither a key nor a dist on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use rayon::prelude::*;
use skillsite_ledger::{Catalog, CatalogVersion};
use skillsite_model::{
    Sha256, SkillId, Status, Version, VersionEntry, VersionList, layout::DistPath,
};

use crate::{
    emit::{self, Site, ecosystem::AllArchives},
    options::Options,
    pipeline::Pipeline,
    published,
    writer::Output,
};

/// One way in which a site is not what the ledger says.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Difference {
    #[error("{id} {version} is on the site, and not in the ledger")]
    Planted { id: SkillId, version: Version },
    #[error("{id} {version} is in the ledger, and not on the site")]
    Absent { id: SkillId, version: Version },
    #[error("{id} {version} is {published} on the site, and {own} in the ledger")]
    Status { id: SkillId, version: Version, published: Status, own: Status },
    #[error("{id} {version} has another {field} on the site than in the ledger")]
    Field { id: SkillId, version: Version, field: &'static str },
    #[error("{id} {version} cannot be compared, since its files in the ledger are damaged")]
    Damaged { id: SkillId, version: Version },
    #[error("{path} is not what was released")]
    File { path: String },
}

/// `lists` are the site's version lists as of the options' date, and `sent` the hash of each file
/// that it sent. Only the files of single versions are compared: the others depend on the flags
/// and the day of the build.
pub fn differences(
    catalog: &Catalog,
    options: &Options,
    lists: &[VersionList],
    sent: &BTreeMap<String, Sha256>,
) -> io::Result<Vec<Difference>> {
    let mut found = compare_lists(catalog, options, lists);

    let site = Site { catalog, options };
    let mut emitters = emit::all(site);
    // Which versions got a zip depends on the build's base URL, and on which were the latest then.
    emitters.push(Box::new(AllArchives));
    let pipeline = Pipeline::of(site, emitters);
    let skills: Vec<&[CatalogVersion]> = catalog.skills().collect();
    let mut sent_by_skill: BTreeMap<&str, Vec<SentFile>> = BTreeMap::new();
    for (path, hash) in sent {
        if let Some((id, part)) = DistPath::parse(path).skill()
            && let Some(version) = part.version().and_then(|text| text.parse().ok())
        {
            sent_by_skill.entry(id).or_default().push(SentFile { path, hash, version });
        }
    }
    let of_files = skills.into_par_iter().map(|versions| {
        let sent = sent_by_skill.get(versions[0].id.as_str()).map_or(&[][..], Vec::as_slice);
        compare_files(&pipeline, options, versions, sent)
    });
    found.extend(of_files.collect::<io::Result<Vec<_>>>()?.into_iter().flatten());
    Ok(found)
}

struct SentFile<'a> {
    path: &'a str,
    hash: &'a Sha256,
    version: Version,
}

fn compare_lists(catalog: &Catalog, options: &Options, lists: &[VersionList]) -> Vec<Difference> {
    let mut unmatched: BTreeMap<(&SkillId, &Version), &VersionEntry> = BTreeMap::new();
    for list in lists {
        unmatched.extend(list.versions.iter().map(|entry| ((&list.id, &entry.version), entry)));
    }
    let mut found = Vec::new();
    for own in &catalog.versions {
        let (id, version) = (own.id.clone(), own.version.clone());
        let Some(published) = unmatched.remove(&(&own.id, &own.version)) else {
            // What is not released yet need not be on the site.
            if !version.is_draft() {
                found.push(Difference::Absent { id, version });
            }
            continue;
        };
        let is_readable = own.skill.is_some();
        let own = published::version_entry(own, options.date);
        if published.status != own.status {
            let (published, own) = (published.status, own.status);
            found.push(Difference::Status { id, version, published, own });
        } else if let Some(field) = differing_field(published, &own) {
            found.push(Difference::Field { id, version, field });
        } else if !is_readable && own.status != Status::Retired {
            found.push(Difference::Damaged { id, version });
        }
    }
    for (id, version) in unmatched.into_keys() {
        found.push(Difference::Planted { id: id.clone(), version: version.clone() });
    }
    found
}

fn differing_field(published: &VersionEntry, own: &VersionEntry) -> Option<&'static str> {
    let fields = [
        ("digest", published.digest == own.digest),
        ("sunset", published.sunset == own.sunset),
        ("successor", published.successor == own.successor),
        ("reason", published.reason == own.reason),
    ];
    fields.into_iter().find(|(_, is_same)| !is_same).map(|(field, _)| field)
}

fn compare_files(
    pipeline: &Pipeline,
    options: &Options,
    versions: &[CatalogVersion],
    sent: &[SentFile],
) -> io::Result<Vec<Difference>> {
    let built = pipeline.skill(versions, Output::in_memory())?.take_contents();
    let served = versions.iter().filter(|own| published::served(own, options.date).is_some());
    let served: BTreeSet<&Version> = served.map(|own| &own.version).collect();
    let mut found = Vec::new();
    for file in sent.iter().filter(|file| served.contains(&file.version)) {
        if built.get(file.path).is_none_or(|(entry, _)| entry.sha256 != *file.hash) {
            found.push(Difference::File { path: file.path.to_owned() });
        }
    }
    Ok(found)
}
