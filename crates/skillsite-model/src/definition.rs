//! What an author declares about a skill besides its name, intent and text, in the one shape that
//! all three dialects are read into.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Command, Endpoint, JsonObject, Range, SkillId, SkillRef};

/// The structured and optional fields of a skill.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Definition {
    /// A name for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    /// Situations that call for the skill, the most telling first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when_to_use: Vec<String>,
    /// Situations that look like a fit and are not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when_not_to_use: Vec<String>,
    /// Words in a request that point to the skill.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trigger_keywords: Vec<String>,
    /// Subjects to filter by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The licence's name, or where to find it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// The most tokens that the body should cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_budget: Option<u64>,
    /// `read-only`, `write`, or a level of the author's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_level: Option<String>,
    /// What the skill must be allowed to do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub permissions: Vec<String>,
    /// What the skill changes outside the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side_effects: Option<SideEffects>,
    /// The input, as JSON Schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Value>,
    /// The output, as JSON Schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Value>,
    /// What to do, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Whole calls to imitate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
    /// What can go wrong, and what to do then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failure_modes: Vec<FailureMode>,
    /// The errors of the endpoint or the command, with advice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub error_codes: Vec<ErrorCode>,
    /// The HTTP service that does the skill's work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<Endpoint>,
    /// The bundled script that does the skill's work, in place of an endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    /// Other skills that this one needs.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub depends_on: IndexMap<SkillId, Range>,
    /// Requests that should and should not find the skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evals: Option<Evals>,
}

impl Definition {
    /// Whether it declares an endpoint or a command.
    pub fn is_callable(&self) -> bool {
        self.endpoint.is_some() || self.command.is_some()
    }

    /// Every skill that this one needs: `depends_on`, then those that its steps name.
    pub fn dependencies(&self) -> impl Iterator<Item = SkillRef> {
        let declared = self.depends_on.iter();
        let declared =
            declared.map(|(id, range)| SkillRef { id: id.clone(), range: range.clone() });
        declared.chain(self.steps.iter().filter_map(|step| step.skill.clone()))
    }
}

/// Side effects, declared as a yes or no, or one by one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SideEffects {
    /// Whether there are any.
    Any(bool),
    /// Each of them.
    Listed(Vec<String>),
}

/// One step of a procedure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Step {
    /// What to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The skill that does it, which makes this a composite skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<SkillRef>,
    /// The result to check before going on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The author's other keys.
    #[serde(flatten)]
    pub extra: JsonObject,
}

/// One whole call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Example {
    /// What goes in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Value>,
    /// What comes out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    /// The author's other keys.
    #[serde(flatten)]
    pub extra: JsonObject,
}

/// One way to fail.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FailureMode {
    /// How to recognise it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The author's other keys.
    #[serde(flatten)]
    pub extra: JsonObject,
}

/// One error of an endpoint or a command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ErrorCode {
    /// An HTTP status such as `429`, an exit code, or a code in the answer such as `FILE_NOT_FOUND`.
    pub code: String,
    /// What it means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meaning: Option<String>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The author's other keys.
    #[serde(flatten)]
    pub extra: JsonObject,
}

/// Requests that test a skill's wording.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Evals {
    /// Requests for which the skill should be the first hit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub should_match: Vec<String>,
    /// Requests for which it should not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub should_not_match: Vec<String>,
}
