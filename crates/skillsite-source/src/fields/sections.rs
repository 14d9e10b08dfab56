//! Writes fields as the Markdown of a structured skill's SKILL.md. The table of fields says which
//! goes where.
//!
//! A ledger of format 1 holds only the author's text, so what is written here never changes.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use skillsite_model::{
    ErrorCode, Example, FailureMode, JsonObject, Range, SideEffects, SkillId, Step,
};

/// A part of the published text, in the order in which they stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    WhenToUse,
    WhenNotToUse,
    Inputs,
    Outputs,
    Steps,
    Examples,
    FailureModes,
    ErrorCodes,
    Endpoint,
    Command,
    Permissions,
    DependsOn,
    Keywords,
    Tags,
    /// The author's own body.
    Details,
}

impl Section {
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::WhenToUse => "When to use",
            Self::WhenNotToUse => "When not to use",
            Self::Inputs => "Inputs",
            Self::Outputs => "Outputs",
            Self::Steps => "Steps",
            Self::Examples => "Examples",
            Self::FailureModes => "Failure modes",
            Self::ErrorCodes => "Error codes",
            Self::Endpoint => "Endpoint",
            Self::Command => "Command",
            Self::Permissions => "Permissions",
            Self::DependsOn => "Depends on",
            Self::Keywords => "Keywords",
            Self::Tags => "Tags",
            Self::Details => "Details",
        }
    }
}

pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list item. Its further lines are indented, so that none can start a section of its own.
fn item(marker: &str, text: &str) -> String {
    format!("{marker} {}\n", text.replace('\n', &format!("\n {}", " ".repeat(marker.len()))))
}

pub(super) fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|text| item("-", text.as_ref())).collect()
}

/// Compact JSON is one line that starts with no backtick, so it cannot close its fence.
pub(super) fn json_block(value: &Option<impl Serialize>) -> String {
    let json = value.as_ref().and_then(|value| serde_json::to_string(value).ok());
    json.map(|json| format!("```json\n{json}\n```\n")).unwrap_or_default()
}

/// The parts that are present, each on its own line after its label, then the author's own keys.
fn labelled(parts: &[(&str, Option<String>)], extra: &JsonObject) -> String {
    let known = parts.iter().filter_map(|(label, text)| Some(format!("{label}{}", text.as_ref()?)));
    let own = extra.iter().map(|(key, value)| format!("{key}: {}", plain(value)));
    known.chain(own).collect::<Vec<_>>().join("\n")
}

pub(super) fn steps(steps: &[Step]) -> String {
    let numbered = steps.iter().zip(1..).map(|(step, number)| {
        let skill = step.skill.as_ref().map(|skill| format!("`{skill}`"));
        let parts =
            [("", step.action.clone()), ("Skill: ", skill), ("Expected: ", step.expected.clone())];
        item(&format!("{number}."), &labelled(&parts, &step.extra))
    });
    numbered.collect()
}

pub(super) fn examples(examples: &[Example]) -> String {
    examples.iter().map(|example| json_block(&Some(example))).collect()
}

pub(super) fn failure_modes(modes: &[FailureMode]) -> String {
    bullets(modes.iter().map(|mode| {
        labelled(&[("If: ", mode.condition.clone()), ("Then: ", mode.action.clone())], &mode.extra)
    }))
}

pub(super) fn error_codes(errors: &[ErrorCode]) -> String {
    bullets(errors.iter().map(|error| {
        let parts = [
            ("", Some(error.code.clone())),
            ("Means: ", error.meaning.clone()),
            ("Then: ", error.action.clone()),
        ];
        labelled(&parts, &error.extra)
    }))
}

pub(super) fn permission_level(level: &Option<String>) -> String {
    bullets(level.iter().map(|level| format!("Level: {level}")))
}

pub(super) fn permissions(permissions: &[String]) -> String {
    bullets(permissions.iter().map(|permission| format!("Needs: {permission}")))
}

pub(super) fn side_effects(effects: &Option<SideEffects>) -> String {
    match effects {
        None => String::new(),
        Some(SideEffects::Any(true)) => bullets(["Side effects: yes"]),
        Some(SideEffects::Any(false)) => bullets(["Side effects: none"]),
        Some(SideEffects::Listed(effects)) => {
            bullets(effects.iter().map(|effect| format!("Side effect: {effect}")))
        }
    }
}

pub(super) fn depends_on(needs: &IndexMap<SkillId, Range>) -> String {
    bullets(needs.iter().map(|(id, range)| format!("`{id}@{range}`")))
}
