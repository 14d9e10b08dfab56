//! Agent Skills discovery 0.2.0, which `npx skills` reads: an index of the latest versions, and one
//! in each version's folder, which makes that folder's URL a pinned install.

use std::io;

use serde::Serialize;
use skillsite_model::{
    Digest, Document, SkillId, discovery::displaces_pinned_index, layout, manual, to_json,
};
use skillsite_source::Skill;

use super::archive::Archive;
use crate::{
    emit::{Gathered, Listed},
    published::PublishedVersion,
    writer::Output,
};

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
    /// Never set in a version's own index, whose bytes must stay as they were first published.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    manual_only: bool,
}

impl Discovery {
    /// A lone SKILL.md is linked to as it is.
    pub(super) fn needs_archive(document: &Document) -> bool {
        document.files.len() > 1
    }

    pub(super) fn put_pinned_index(
        published: &PublishedVersion,
        archive: Option<&Archive>,
        output: &Output,
    ) -> io::Result<()> {
        let document = &published.document;
        let folder = layout::file(&document.id, &document.version, "");
        let to_root = "../".repeat(folder.matches('/').count());
        match Entry::new(published.skill, document, archive, &to_root) {
            Some(entry) if !document.files.iter().any(displaces_pinned_index) => {
                output.put(folder + layout::DISCOVERY_INDEX, &to_json(&index(&[entry])))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn add(&self, latest: &Listed, archive: Option<&Archive>) {
        if let Some(mut entry) = Entry::new(latest.skill, latest.document, archive, "") {
            entry.manual_only = manual::is_declared(&latest.document.extra);
            self.latest.add(&latest.document.id, entry);
        }
    }

    pub(super) fn finish(&self, output: &Output) -> io::Result<()> {
        output.put_json(layout::DISCOVERY_INDEX.to_owned(), &index(&self.latest.take()))
    }
}

impl Entry {
    /// `None` if the version needs a zip and has none.
    fn new(
        skill: &Skill,
        document: &Document,
        archive: Option<&Archive>,
        to_root: &str,
    ) -> Option<Self> {
        let Document { id, version, files, .. } = document;
        let (r#type, path, sha256) = if Discovery::needs_archive(document) {
            ("archive", &archive?.path, archive?.sha256)
        } else {
            ("skill-md", &layout::file(id, version, layout::SKILL_FILE), files[0].sha256)
        };
        Some(Self {
            name: id.clone(),
            description: skill.description.clone(),
            r#type,
            url: format!("{UP}{to_root}{path}"),
            digest: Digest(sha256),
            manual_only: false,
        })
    }
}

fn index(skills: &[Entry]) -> Index<'_> {
    Index { schema: SCHEMA, skills }
}
