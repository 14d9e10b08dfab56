//! The SKILL.md that is published: one that every Agent Skills client can read.

use std::{borrow::Cow, fmt::Write};

use serde_json::Value;
use skillsite_model::{
    Definition, JsonObject, SideEffects, Version,
    frontmatter::{Entry, Node},
    text,
};

use crate::{Dialect, Edit, Skill, parse::MAX_DESCRIPTION, yaml};

/// The longest `compatibility` that the standard allows.
const MAX_COMPATIBILITY: usize = 500;

impl Skill {
    /// An Agent Skill's own file, with only what was repaired changed. A structured skill gets a
    /// standard header, and its fields as sections.
    pub fn published_text(&self, version: &Version) -> Cow<'_, str> {
        // Clients look for the frontmatter on the first line, so a banner goes after it.
        let banner = (!self.banner().is_empty()).then(|| format!("{}\n", self.banner()));
        match self.dialect {
            Dialect::AgentSkill => {
                let mut edits = [self.tidying(), self.repairs.clone()].concat();
                edits.extend(self.quoted_date());
                if let Some(text) = banner {
                    let line_end =
                        if self.file.text[..self.body_start()].ends_with('\n') { "" } else { "\n" };
                    edits.push(Edit { span: 0..self.header.split.start, text: String::new() });
                    edits.push(Edit {
                        span: self.body_start()..self.body_start(),
                        text: format!("{line_end}{text}"),
                    });
                }
                if self.file.text[..self.body_start()].contains(":\t") {
                    spaces_for_tabs(&self.file.text, self.entries(), &mut edits);
                }
                Edit::apply(&self.file.text, &edits)
            }
            Dialect::Structured => Cow::Owned(
                [self.standard_header(version), banner.unwrap_or_default(), self.sections()]
                    .concat(),
            ),
        }
    }

    /// OpenCode reads a bare `2026-01-02` as a date, and drops a skill whose description is no text.
    fn quoted_date(&self) -> Option<Edit> {
        let span = self.span_of("description");
        let typed = &self.file.text[span.clone()];
        let is_date = typed.starts_with(|c: char| c.is_ascii_digit())
            && typed.bytes().all(|byte| byte.is_ascii_digit() || b"-+:. TtZ".contains(&byte));
        is_date.then(|| Edit { span, text: yaml::quoted(typed) })
    }

    /// The description by which Agent Skills clients choose, at a length that they accept.
    pub fn description(&self) -> Cow<'_, str> {
        if self.dialect == Dialect::AgentSkill {
            return text::shorten(&self.intent, MAX_DESCRIPTION);
        }
        let Definition { when_to_use, when_not_to_use, .. } = &self.definition;
        let mut parts = vec![self.intent.clone()];
        for (label, cases) in [("Use when", when_to_use), ("Not when", when_not_to_use)] {
            if !cases.is_empty() {
                let cases: Vec<&str> =
                    cases.iter().map(|case| case.trim_end_matches(['.', '。'])).collect();
                parts.push(format!("{label}: {}", cases.join("; ")));
            }
        }
        let end = |part: &String| {
            if part.ends_with(['.', '。', '!', '?']) { part.clone() } else { format!("{part}.") }
        };
        let description = parts.iter().map(end).collect::<Vec<_>>().join(" ");
        Cow::Owned(text::shorten(&text::one_line(&description), MAX_DESCRIPTION).into_owned())
    }

    /// The standard allows few keys, and only text under `metadata`, so the others go there.
    fn standard_header(&self, version: &Version) -> String {
        let mut standard =
            vec![("name", self.id.to_string()), ("description", self.description().into_owned())];
        standard.extend(self.definition.license.clone().map(|license| ("license", license)));
        let mut metadata =
            JsonObject::from_iter([("version".to_owned(), version.to_string().into())]);
        for (key, value) in &self.extra {
            match (key.as_str(), value) {
                ("compatibility", Value::String(text)) => {
                    standard.push((key, text::shorten(text, MAX_COMPATIBILITY).into_owned()));
                }
                ("allowed-tools", Value::String(text)) => standard.push((key, text.clone())),
                ("allowed-tools", Value::Array(tools)) => {
                    standard.push((key, tools.iter().map(plain).collect::<Vec<_>>().join(" ")));
                }
                ("metadata", Value::Object(own)) => {
                    metadata.extend(own.clone().into_iter().filter(|(key, _)| key != "version"));
                }
                _ => drop(metadata.entry(key).or_insert(value.clone())),
            }
        }
        let mut header = String::from("---\n");
        for (key, value) in standard {
            let _ = writeln!(header, "{key}: {}", yaml::scalar(&value));
        }
        header.push_str("metadata:\n");
        for (key, value) in &metadata {
            let _ = writeln!(header, "  {}: {}", yaml::scalar(key), yaml::scalar(&plain(value)));
        }
        header + "---\n"
    }

    fn sections(&self) -> String {
        let definition = &self.definition;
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
            ("Permissions", bullets(permissions(definition))),
            (
                "Depends on",
                bullets(definition.depends_on.iter().map(|(id, range)| format!("`{id}@{range}`"))),
            ),
            ("Keywords", bullets(&definition.trigger_keywords)),
            ("Tags", bullets(&definition.tags)),
            ("Details", self.body().trim_matches('\n').to_owned()),
        ];
        let title = definition.display_name.as_ref().unwrap_or(&self.name);
        let mut text =
            format!("\n# {}\n\n{}\n", text::one_line(title), text::one_line(&self.intent));
        for (heading, content) in sections.iter().filter(|(_, content)| !content.trim().is_empty())
        {
            let _ = writeln!(text, "\n## {heading}\n\n{}", content.trim_end());
        }
        text
    }
}

/// YAML allows a tab after a key's colon, and gray_matter does not.
fn spaces_for_tabs(text: &str, entries: &[Entry], edits: &mut Vec<Edit>) {
    for Entry { key_span, value, .. } in entries {
        if text[key_span.end..].starts_with(":\t") {
            edits.push(Edit { span: key_span.end + 1..key_span.end + 2, text: " ".to_owned() });
        }
        let nested = value.items().unwrap_or(std::slice::from_ref(value));
        for entries in nested.iter().filter_map(Node::entries) {
            spaces_for_tabs(text, entries, edits);
        }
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
    (definition.failure_modes.iter()).map(|mode| {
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
