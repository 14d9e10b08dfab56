//! What the ranker knows of a skill: its index entry and its cues, never its body.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Definition, Document, IndexEntry, SkillId};

// What a word counts in each field, where a word of the intent counts one.
const NAME: f32 = 2.0;
const KEYWORD: f32 = 3.0;
const TAG: f32 = 1.5;
const TRIGGER: f32 = 1.2;
const AGAINST: f32 = -1.0;

/// One skill, as the ranker takes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    /// What `index.json` says of it.
    pub entry: IndexEntry,
    /// What only its document says.
    pub cues: Cues,
}

/// The words that lead to a skill or away from it. They can be read straight from the JSON of a
/// [`Document`], whose other fields are then skipped and not kept.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cues {
    /// Every situation that calls for the skill.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when_to_use: Vec<String>,
    /// Situations that look like a fit and are not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when_not_to_use: Vec<String>,
    /// Words in a request that point to the skill.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trigger_keywords: Vec<String>,
    /// Its subjects.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

/// `cues.json`: what the ranker needs besides `index.json`, so that a static site is searched just
/// as a server searches, without a request for every document.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CueFile {
    /// The cues of each skill that has any.
    pub skills: BTreeMap<SkillId, Cues>,
}

impl CueFile {
    /// Its path in dist.
    pub const PATH: &str = "cues.json";
}

/// Collects the latest version of each skill.
impl<'a> FromIterator<(&'a SkillId, &'a Definition)> for CueFile {
    fn from_iter<I: IntoIterator<Item = (&'a SkillId, &'a Definition)>>(skills: I) -> Self {
        let skills = skills.into_iter().map(|(id, definition)| (id.clone(), definition.into()));
        Self { skills: skills.filter(|(_, cues)| *cues != Cues::default()).collect() }
    }
}

impl From<&Definition> for Cues {
    fn from(definition: &Definition) -> Self {
        Self {
            when_to_use: definition.when_to_use.clone(),
            when_not_to_use: definition.when_not_to_use.clone(),
            trigger_keywords: definition.trigger_keywords.clone(),
            tags: definition.tags.clone(),
        }
    }
}

impl From<&Document> for Profile {
    fn from(document: &Document) -> Self {
        Self { entry: document.into(), cues: (&document.definition).into() }
    }
}

impl From<IndexEntry> for Profile {
    fn from(entry: IndexEntry) -> Self {
        Self { cues: Cues { when_to_use: entry.when_to_use.clone(), ..Cues::default() }, entry }
    }
}

impl Profile {
    /// Whether the skill has that tag, in any letter case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.cues.tags.iter().any(|own| own.to_lowercase() == tag.to_lowercase())
    }

    /// Each text with the weight of its words, which is negative where they count against the skill.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&str, f32)> {
        let Self { entry, cues } = self;
        let lists = [
            (entry.name.as_slice(), NAME),
            (&cues.trigger_keywords, KEYWORD),
            (&cues.tags, TAG),
            (&cues.when_to_use, TRIGGER),
            (&cues.when_not_to_use, AGAINST),
        ];
        let listed = (lists.into_iter())
            .flat_map(|(texts, weight)| texts.iter().map(move |text| (text.as_str(), weight)));
        [(entry.id.as_str(), NAME), (&entry.intent, 1.0)].into_iter().chain(listed)
    }
}
