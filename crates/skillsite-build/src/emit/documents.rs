//! Everything under `skills/`: each version's files and document, the aliases, and the tombstones.

use std::io;

use skillsite_model::{ManifestEntry, Range, Status, Unresolved, layout, to_json};

use super::{Emitter, Site};
use crate::{
    published::{PublishedSkill, PublishedVersion},
    writer::Output,
};

pub(super) struct Documents<'a>(pub(super) Site<'a>);

impl Emitter for Documents<'_> {
    fn version(&self, published: &PublishedVersion, output: &Output) -> io::Result<()> {
        let document = &published.document;
        let (id, version) = (&document.id, &document.version);
        for file in &published.files {
            let path = layout::file(id, version, file.entry.path.as_str());
            if !output
                .keep(&path, ManifestEntry { size: file.entry.size, sha256: file.entry.sha256 })
            {
                output.put_file(path, &file.entry, &file.bytes()?)?;
            }
        }
        let put_document = |path| output.put_hashed(path, &published.json, published.json_hash);
        put_document(layout::document(id, version))?;
        if published.is_newest_of_major {
            put_document(layout::major_pin(id, version.major()))?;
        }
        if published.is_latest {
            put_document(layout::latest(id))?;
        }
        if published.is_latest && !document.definition.examples.is_empty() {
            output.put(layout::examples(id), &to_json(&document.definition.examples))?;
        }
        Ok(())
    }

    fn skill(&self, skill: &PublishedSkill, output: &Output) -> io::Result<()> {
        let list = &skill.list;
        let retired = || list.versions.iter().filter(|entry| entry.status == Status::Retired);
        for entry in retired() {
            output.put(layout::document(&list.id, &entry.version), &skill.tombstone(entry))?;
        }
        let mut majors: Vec<u64> = retired().map(|entry| entry.version.major()).collect();
        majors.dedup();
        let pins = majors
            .into_iter()
            .map(|major| (layout::major_pin(&list.id, major), Range::major(major)));
        for (path, range) in pins.chain([(layout::latest(&list.id), Range::LATEST)]) {
            if let Err(Unresolved::Retired(entry)) = list.resolve(&range, skill.date) {
                output.put(path, &skill.tombstone(entry))?;
            }
        }
        self.0.put_version_list(output, list)
    }
}
