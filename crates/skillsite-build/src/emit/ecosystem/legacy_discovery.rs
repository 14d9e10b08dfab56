//! Agent Skills discovery 0.1.0, which OpenCode and Hermes read. It has no links, so the latest
//! version's files must lie beside the index.

use std::io;

use serde::Serialize;
use skillsite_model::{RelativePath, SkillId, discovery, layout::LEGACY_DISCOVERY, to_json};

use crate::{
    emit::{Emitter, Gathered},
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
}

impl Emitter for LegacyDiscovery {
    fn version(&self, published: &PublishedVersion, output: &Output) -> io::Result<()> {
        let document = &published.document;
        // A skill without one of its files would seem to work, so it is left out whole.
        let has_obstacle = || document.files.iter().find_map(discovery::legacy_obstacle).is_some();
        if !published.is_latest || has_obstacle() {
            return Ok(());
        }
        for file in &published.files {
            let path = format!("{LEGACY_DISCOVERY}/{}/{}", document.id, file.entry.path);
            output.put_file(path, &file.entry, &file.bytes()?)?;
        }
        let entry = Entry {
            name: document.id.clone(),
            description: published.skill.description().into_owned(),
            files: document.files.iter().map(|file| file.path.clone()).collect(),
            version: discovery::revision(document),
        };
        self.latest.add(&document.id, entry);
        Ok(())
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        let index = Index { skills: self.latest.take() };
        output.put(format!("{LEGACY_DISCOVERY}/index.json"), &to_json(&index))
    }
}
