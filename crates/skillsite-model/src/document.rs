//! `skills/<id>/<version>.json`: all that an agent needs to use one version of a skill.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Definition, Deprecation, Digest, JsonObject, RelativePath, Sha256, SkillId, Version};

/// One version of a skill.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// The skill.
    pub id: SkillId,
    /// The version.
    pub version: Version,
    /// The name as the author wrote it.
    pub name: String,
    /// What the skill does; in an Agent Skill, its description.
    pub intent: String,
    /// The identity of the version's source files.
    pub digest: Digest,
    /// An estimate of what this document costs to read.
    pub tokens: u64,
    /// The structured and optional fields.
    #[serde(flatten)]
    pub definition: Definition,
    /// The body, as compact text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The files under `skills/<id>/<version>/`, SKILL.md first.
    pub files: Vec<FileEntry>,
    /// Frontmatter keys that skillsite does not interpret.
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    pub extra: JsonObject,
    /// Present when the version is on its way out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<Deprecation>,
}

/// One published file of a version. Downloads are verified against it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FileEntry {
    /// The path inside the skill.
    pub path: RelativePath,
    /// The size in bytes.
    pub size: u64,
    /// The hash of the bytes.
    pub sha256: Sha256,
    /// Whether the file is a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}
