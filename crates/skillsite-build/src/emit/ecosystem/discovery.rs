//! Agent Skills discovery 0.2.0, which `npx skills` reads: an index of the latest versions, and one
//! in each version's folder, which makes that folder's URL a pinned install.

use std::io;

use serde::Serialize;
use skillsite_model::{
    Digest, Document, SkillId, discovery::displaces_pinned_index, layout, to_json,
};

use super::archive::Archive;
use crate::{emit::Gathered, published::PublishedVersion, writer::Output};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/// From either index up to the folder that holds its `.well-known`.
const UP: &str = "../../";

#[derive(Default)]
pub(super) struct Discovery {
    latest: Gathered<Entry>,
}

#[derive(Serialize)]
struct Index<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    skills: &'a [Entry],
}

#[derive(Serialize)]
struct Entry {
    name: SkillId,
    description: String,
    r#type: &'static str,
    url: String,
    digest: Digest,
}

impl Discovery {
    /// A lone SKILL.md is linked to as it is.
    pub(super) fn needs_archive(version: &PublishedVersion) -> bool {
        version.files.len() > 1
    }

    pub(super) fn add(
        &self,
        published: &PublishedVersion,
        archive: Option<&Archive>,
        output: &Output,
    ) -> io::Result<()> {
        let Document { id, version, files, .. } = &published.document;
        let (r#type, path, sha256) = match archive {
            _ if !Self::needs_archive(published) => {
                ("skill-md", &layout::file(id, version, layout::SKILL_FILE), files[0].sha256)
            }
            Some(archive) => ("archive", &archive.path, archive.sha256),
            None => return Ok(()),
        };
        let folder = layout::file(id, version, "");
        let to_root = "../".repeat(folder.matches('/').count());
        let mut entry = Entry {
            name: id.clone(),
            description: published.skill.description().into_owned(),
            r#type,
            url: format!("{UP}{to_root}{path}"),
            digest: Digest(sha256),
        };
        if !files.iter().any(displaces_pinned_index) {
            output.put(folder + layout::DISCOVERY_INDEX, &index(std::slice::from_ref(&entry)))?;
        }
        if published.is_latest {
            entry.url = format!("{UP}{path}");
            self.latest.add(id, entry);
        }
        Ok(())
    }

    pub(super) fn finish(&self, output: &Output) -> io::Result<()> {
        output.put(layout::DISCOVERY_INDEX.to_owned(), &index(&self.latest.take()))
    }
}

fn index(skills: &[Entry]) -> Vec<u8> {
    to_json(&Index { schema: SCHEMA, skills })
}
