//! A structured skill is published with a standard header, and its fields as Markdown sections.

use std::fmt::Write;

use serde_json::Value;
use skillsite_model::{Definition, JsonObject, SideEffects, SkillId, text};

use super::canonical;
use crate::{SkillMd, SourceFile, header::Header, yaml};

/// The longest `compatibility` that the standard allows.
const MAX_COMPATIBILITY: usize = 500;

/// The intent and the triggers in one line, since Agent Skills clients choose by nothing else.
pub(crate) fn description(intent: &str, definition: &Definition) -> String {
    let mut parts = vec![intent.to_owned()];
    for (label, cases) in
        [("Use when", &definition.when_to_use), ("Not when", &definition.when_not_to_use)]
    {
        if !cases.is_empty() {
            let cases: Vec<&str> =
                cases.iter().map(|case| case.trim_end_matches(['.', '。'])).collect();
            parts.push(format!("{label}: {}", cases.join("; ")));
        }
    }
    for part in &mut parts {
        if !part.ends_with(['.', '。', '!', '?']) {
            part.push('.');
        }
    }
    text::one_line(&parts.join(" ")).to_string()
}

/// What the published text is made from.
pub(crate) struct Structured<'a> {
    pub(crate) id: &'a SkillId,
    pub(crate) name: &'a str,
    pub(crate) intent: &'a str,
    pub(crate) description: &'a str,
    pub(crate) definition: &'a Definition,
    pub(crate) extra: &'a JsonObject,
}

impl Structured<'_> {
    pub(crate) fn skill_md(&self, file: &SourceFile, header: &Header) -> SkillMd {
        let (standard, metadata) = self.header_entries();
        let mut before = String::from("---\n");
        for (key, value) in standard {
            let _ = writeln!(before, "{key}: {}", yaml::scalar(&value));
        }
        before.push_str("metadata:\n  version: ");

        let mut after = String::from("\n");
        for (key, value) in metadata.iter().filter(|(key, _)| *key != "version") {
            let _ = writeln!(after, "  {}: {}", yaml::scalar(key), yaml::scalar(&plain(value)));
        }
        after.push_str("---\n");
        if let Some(banner) = canonical::banner(file, header) {
            let _ = writeln!(after, "{banner}");
        }
        after.push_str(&self.sections(&file.text[header.split.body..]));
        SkillMd::Versioned { before, after }
    }

    /// The standard allows few keys, and only text under `metadata`, so the others go there.
    fn header_entries(&self) -> (Vec<(&str, String)>, JsonObject) {
        let mut standard =
            vec![("name", self.id.to_string()), ("description", self.description.to_owned())];
        standard.extend(self.definition.license.clone().map(|license| ("license", license)));
        let mut metadata = JsonObject::new();
        for (key, value) in self.extra {
            match (key.as_str(), value) {
                ("compatibility", Value::String(text)) => {
                    standard.push((key, text::shorten(text, MAX_COMPATIBILITY).into_owned()));
                }
                ("allowed-tools", Value::String(text)) => standard.push((key, text.clone())),
                ("allowed-tools", Value::Array(tools)) => {
                    standard.push((key, tools.iter().map(plain).collect::<Vec<_>>().join(" ")));
                }
                ("metadata", Value::Object(own)) => {
                    metadata.extend(own.clone());
                }
                _ => {
                    metadata.entry(key).or_insert(value.clone());
                }
            }
        }
        (standard, metadata)
    }

    fn sections(&self, body: &str) -> String {
        let definition = self.definition;
        let sections = [
            ("When to use", bullets(&definition.when_to_use)),
            ("When not to use", bullets(&definition.when_not_to_use)),
            ("Inputs", json_block(&definition.inputs)),
            ("Outputs", json_block(&definition.outputs)),
            ("Steps", steps(definition)),
            (
                "Examples",
                definition.examples.iter().map(|example| json_block(&Some(example))).collect(),
            ),
            ("Failure modes", bullets(failure_modes(definition))),
            ("Error codes", bullets(error_codes(definition))),
            ("Endpoint", json_block(&definition.endpoint)),
            ("Command", json_block(&definition.command)),
            ("Permissions", bullets(permissions(definition))),
            (
                "Depends on",
                bullets(definition.depends_on.iter().map(|(id, range)| format!("`{id}@{range}`"))),
            ),
            ("Keywords", bullets(&definition.trigger_keywords)),
            ("Tags", bullets(&definition.tags)),
            ("Details", body.trim_matches('\n').to_owned()),
        ];
        let title = definition.display_name.as_deref().unwrap_or(self.name);
        let mut text =
            format!("\n# {}\n\n{}\n", text::one_line(title), text::one_line(self.intent));
        for (heading, content) in sections.iter().filter(|(_, content)| !content.trim().is_empty())
        {
            let _ = writeln!(text, "\n## {heading}\n\n{}", content.trim_end());
        }
        text
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list item. Its further lines are indented, so that none can start a section of its own.
fn item(marker: &str, text: &str) -> String {
    format!("{marker} {}\n", text.replace('\n', &format!("\n {}", " ".repeat(marker.len()))))
}

fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|text| item("-", text.as_ref())).collect()
}

/// Compact JSON is one line that starts with no backtick, so it cannot close its fence.
fn json_block(value: &Option<impl serde::Serialize>) -> String {
    let json = value.as_ref().and_then(|value| serde_json::to_string(value).ok());
    json.map(|json| format!("```json\n{json}\n```\n")).unwrap_or_default()
}

/// The parts that are present, each on its own line after its label, then the author's own keys.
fn labelled(parts: &[(&str, Option<String>)], extra: &JsonObject) -> String {
    let known = parts.iter().filter_map(|(label, text)| Some(format!("{label}{}", text.as_ref()?)));
    let own = extra.iter().map(|(key, value)| format!("{key}: {}", plain(value)));
    known.chain(own).collect::<Vec<_>>().join("\n")
}

fn steps(definition: &Definition) -> String {
    let numbered = definition.steps.iter().zip(1..).map(|(step, number)| {
        let skill = step.skill.as_ref().map(|skill| format!("`{skill}`"));
        let parts =
            [("", step.action.clone()), ("Skill: ", skill), ("Expected: ", step.expected.clone())];
        item(&format!("{number}."), &labelled(&parts, &step.extra))
    });
    numbered.collect()
}

fn failure_modes(definition: &Definition) -> impl Iterator<Item = String> {
    definition.failure_modes.iter().map(|mode| {
        labelled(&[("If: ", mode.condition.clone()), ("Then: ", mode.action.clone())], &mode.extra)
    })
}

fn error_codes(definition: &Definition) -> impl Iterator<Item = String> {
    definition.error_codes.iter().map(|error| {
        let parts = [
            ("", Some(error.code.clone())),
            ("Means: ", error.meaning.clone()),
            ("Then: ", error.action.clone()),
        ];
        labelled(&parts, &error.extra)
    })
}

fn permissions(definition: &Definition) -> Vec<String> {
    let level = definition.permission_level.iter().map(|level| format!("Level: {level}"));
    let needed = definition.permissions.iter().map(|permission| format!("Needs: {permission}"));
    let effects = match &definition.side_effects {
        None => Vec::new(),
        Some(SideEffects::Any(any)) => {
            vec![format!("Side effects: {}", if *any { "yes" } else { "none" })]
        }
        Some(SideEffects::Listed(effects)) => {
            effects.iter().map(|effect| format!("Side effect: {effect}")).collect()
        }
    };
    level.chain(needed).chain(effects).collect()
}
