//! Agent Skills discovery 0.1.0, which OpenCode and Hermes read. It has no links, so the latest
//! version's files must lie beside the index.

use std::io;

use serde::Serialize;
use skillsite_model::{Document, RelativePath, SkillId, discovery, layout, manual};

use crate::{
    emit::{Emitter, Gathered, Listed},
    published::PublishedVersion,
    writer::Output,
};

#[derive(Default)]
pub(super) struct LegacyDiscovery {
    latest: Gathered<Entry>,
}

#[derive(Serialize)]
struct Index {
    skills: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: SkillId,
    description: String,
    files: Vec<RelativePath>,
    version: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    manual_only: bool,
}

impl Emitter for LegacyDiscovery {
    fn version(&self, published: &PublishedVersion, output: &Output) -> io::Result<()> {
        let document = &published.document;
        if !published.is_latest || !is_fit(document) {
            return Ok(());
        }
        for file in &published.files {
            let path = layout::legacy_file(&document.id, file.entry.path.as_str());
            output.put_file(path, &file.entry, &file.bytes()?)?;
        }
        Ok(())
    }

    fn list(&self, &Listed { skill, document, .. }: &Listed) {
        if is_fit(document) {
            let entry = Entry {
                name: document.id.clone(),
                description: skill.description.clone(),
                files: document.files.iter().map(|file| file.path.clone()).collect(),
                version: discovery::revision(document),
                manual_only: manual::is_declared(&document.extra),
            };
            self.latest.add(&document.id, entry);
        }
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        let index = Index { skills: self.latest.take() };
        output.put_json(layout::LEGACY_INDEX.to_owned(), &index)
    }
}

/// A skill without one of its files would seem to work, so it is left out whole.
fn is_fit(document: &Document) -> bool {
    document.files.iter().all(|file| discovery::legacy_obstacle(file).is_none())
}
