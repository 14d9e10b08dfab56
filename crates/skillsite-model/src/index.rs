//! `index.json`: the least that lets an agent choose among skills. Every token here is paid by
//! every agent on every task, so it has no digests and no URLs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Document, SkillId, Version, manual};

const MAX_TRIGGERS: usize = 3;

/// The latest version of every skill, by id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Index {
    /// The format number of dist.
    pub format: u32,
    /// The skills.
    pub skills: Vec<IndexEntry>,
}

/// One skill in brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IndexEntry {
    /// The skill.
    pub id: SkillId,
    /// Its latest version.
    pub version: Version,
    /// What it does.
    pub intent: String,
    /// Its name, where that says more than the id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The first three situations that call for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when_to_use: Vec<String>,
    /// An estimate of what its document costs to read.
    pub tokens: u64,
    /// Whether even the latest version is on its way out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// The name of its site, where a client joins several. No site can set it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub site: Option<String>,
    /// Whether to use it only when the user asks for it by name. Search never finds it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual_only: bool,
}

impl IndexEntry {
    /// Whether it says what the document says. The dists of skillsite 0.1.0 mark no skill as manual.
    pub fn describes(&self, document: &Document) -> bool {
        let mut expected = Self::from(document);
        expected.manual_only &= self.manual_only;
        *self == expected
    }
}

impl From<&Document> for IndexEntry {
    fn from(document: &Document) -> Self {
        let name = document.definition.display_name.as_ref().unwrap_or(&document.name);
        let says_more = !letters(name).eq(letters(document.id.as_str()));
        Self {
            id: document.id.clone(),
            version: document.version.clone(),
            intent: document.intent.clone(),
            name: says_more.then(|| name.clone()),
            when_to_use: document
                .definition
                .when_to_use
                .iter()
                .take(MAX_TRIGGERS)
                .cloned()
                .collect(),
            tokens: document.tokens,
            deprecated: document.deprecated.is_some(),
            site: None,
            manual_only: manual::is_declared(&document.extra),
        }
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_entry_may_lack_the_mark_of_a_manual_skill_but_never_invent_it() {
        let mut document: Document = serde_json::from_value(json!({
            "id": "a", "version": "1.0.0", "name": "a", "intent": "Do a.", "tokens": 1,
            "digest": format!("sha256:{}", "0".repeat(64)), "detail": "", "files": [],
        }))
        .unwrap();
        let unmarked = IndexEntry::from(&document);
        assert!(!IndexEntry { manual_only: true, ..unmarked.clone() }.describes(&document));
        document.extra.insert("disable-model-invocation".into(), true.into());
        assert!(unmarked.describes(&document));
        document.intent.push('!');
        assert!(!unmarked.describes(&document));
    }
}
