//! A version's document as the bytes that are published.

use std::io;

use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};
use skillsite_model::{
    Deprecation, Document, FileEntry, ManifestEntry, Version, layout::SKILL_FILE, tokens,
};
use skillsite_source::Skill;

use super::{detail, markdown::Markdown};

/// The JSON of a document, and what a build needs to know of it without parsing it.
#[derive(Debug, Clone)]
pub struct RenderedDocument {
    /// The document.
    pub json: String,
    /// The cost that it states.
    pub tokens: u64,
    /// The files that it lists, SKILL.md first.
    pub files: Vec<FileEntry>,
}

impl RenderedDocument {
    /// The document of a skill as that version, while it is active. `body` is the skill's own.
    pub fn new(skill: &Skill, version: &Version, body: &Markdown) -> io::Result<Self> {
        let ManifestEntry { size, sha256 } = skill.published_entry(version);
        let path = SKILL_FILE.parse().map_err(io::Error::other)?;
        let mut files = vec![FileEntry { path, size, sha256, executable: false }];
        files.extend(skill.files.iter().map(|file| file.entry.clone()));

        let document = Document {
            detail: detail::compact(body),
            files,
            ..skill.bare_document(version.clone())
        };
        Ok(Self::with_cost(serde_json::to_string(&document)?, document.files))
    }

    /// The same document with a notice, and with the cost of that. No other byte changes.
    pub fn deprecated(&self, notice: &Deprecation) -> io::Result<Self> {
        let mut fields: IndexMap<String, Box<RawValue>> = serde_json::from_str(&self.json)?;
        fields.insert("deprecated".to_owned(), to_raw_value(notice)?);
        fields.insert("tokens".to_owned(), to_raw_value(&0)?);
        Ok(Self::with_cost(serde_json::to_string(&fields)?, self.files.clone()))
    }

    /// A document states its own cost, which is known only once it is written out with a cost of 0.
    /// Only strings come before that field, and in a string every quote is escaped.
    fn with_cost(json: String, files: Vec<FileEntry>) -> Self {
        let tokens = tokens::estimate(json.as_bytes());
        let json = json.replacen(r#","tokens":0"#, &format!(r#","tokens":{tokens}"#), 1);
        Self { json, tokens, files }
    }
}
