//! Brings the files of new versions into the staging folders: from the cache, or else from their
//! sites, each once however many folders want it.

use std::{collections::BTreeMap, io, path::Path};

use rayon::prelude::*;
use skillsite_model::{Document, SkillId, Version, layout};

use super::{
    Error, Result, folder,
    line_ends::{MixedFileLog, MixedFiles},
    lock::LockEntry,
    sites::Sites,
    writer::Writer,
};
use crate::{Address, site::FileCache};

const MAX_FILES: usize = 100_000;
const MAX_BYTES: u64 = 1 << 30;

/// One version for one folder.
pub(super) struct Delivery<'a> {
    pub(super) id: &'a SkillId,
    pub(super) entry: &'a LockEntry,
    /// None where the site was not asked.
    pub(super) document: Option<&'a Document>,
    pub(super) writer: &'a Writer,
}

/// The versions to fetch from one site, each with the folders that wait for it.
type Orders<'a> = BTreeMap<(SkillId, Version), (&'a Document, Vec<&'a Writer>)>;

/// Gives the staged files that mix line ends.
pub(super) fn stage(
    deliveries: &[Delivery],
    sites: &Sites,
    cache: &FileCache,
) -> Result<MixedFiles> {
    let mixed = MixedFileLog::default();
    let cached: io::Result<Vec<bool>> =
        deliveries.par_iter().map(|delivery| stage_from_cache(delivery, cache, &mixed)).collect();

    let mut orders: BTreeMap<&Address, Orders> = BTreeMap::new();
    for (delivery, _) in deliveries.iter().zip(cached?).filter(|(_, was_cached)| !was_cached) {
        let (id, version) = (delivery.id.clone(), delivery.entry.version.clone());
        let Some(document) = delivery.document else {
            return Err(Error::NotCached { id, version });
        };
        let of_site = orders.entry(&delivery.entry.site).or_default();
        let (_, writers) = of_site.entry((id, version)).or_insert((document, Vec::new()));
        writers.push(delivery.writer);
    }

    for (site, orders) in orders {
        let documents: Vec<&Document> = orders.values().map(|(document, _)| *document).collect();
        sites.site(site)?.fetch_files(&documents, |document, file, bytes| {
            let (_, writers) = &orders[&(document.id.clone(), document.version.clone())];
            for writer in writers {
                writer.stage(&document.id, &file.path, file.executable, bytes)?;
            }
            mixed.note(file.sha256, bytes);
            cache.put(file, bytes);
            Ok(())
        })?;
    }
    Ok(mixed.finish())
}

/// Stages all of a version's files or none, and says which.
fn stage_from_cache(
    delivery: &Delivery,
    cache: &FileCache,
    mixed: &MixedFileLog,
) -> io::Result<bool> {
    let Delivery { id, entry, writer, .. } = delivery;
    for (path, hash) in &entry.files {
        let Some(file) = cache.get(hash) else {
            writer.unstage(id)?;
            return Ok(false);
        };
        let is_executable = entry.is_executable(path.as_str()).unwrap_or(file.was_executable);
        writer.stage(id, path, is_executable, &file.bytes)?;
        mixed.note(*hash, &file.bytes);
    }
    Ok(true)
}

/// Refuses a version before any of it is downloaded.
pub(super) fn check_installable(
    id: &SkillId,
    entry: &LockEntry,
    document: Option<&Document>,
) -> Result<()> {
    let sizes = document.iter().flat_map(|it| &it.files).map(|file| file.size);
    let cause = if !entry.files.contains_key(layout::SKILL_FILE) {
        "it has no SKILL.md".to_owned()
    } else if entry.files.keys().any(|path| folder::is_in_git(Path::new(path.as_str()))) {
        "it holds a `.git`".to_owned()
    } else if entry.files.len() > MAX_FILES || sizes.fold(0, u64::saturating_add) > MAX_BYTES {
        format!("a skill may have at most {MAX_FILES} files and {MAX_BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(crate::Error::invalid(format!("{id} {}", entry.version), cause).into())
}
