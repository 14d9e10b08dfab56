//! A structured skill is published with a standard header, and its fields as Markdown sections.

use std::fmt::Write;

use serde_json::Value;
use skillsite_model::{Definition, JsonObject, SkillId, text};

use super::canonical;
use crate::{
    SkillMd, SourceFile,
    fields::{
        sections::{Section, plain},
        table,
    },
    header::Header,
    yaml,
};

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
    /// Whether the header says that only a person may start it.
    pub(crate) is_manual: bool,
}

impl Structured<'_> {
    pub(crate) fn skill_md(&self, file: &SourceFile, header: &Header) -> SkillMd {
        let (standard, metadata) = self.header_entries();
        let mut before = String::from("---\n");
        for (key, value) in standard {
            let _ = writeln!(before, "{key}: {}", yaml::scalar(&value));
        }
        if self.is_manual {
            // Claude Code does not look for it under `metadata`.
            before.push_str("disable-model-invocation: true\n");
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
        let mut sections = table::sections(definition);
        sections.insert(Section::Details, body.trim_matches('\n').to_owned());
        let title = definition.display_name.as_deref().unwrap_or(self.name);
        let mut text =
            format!("\n# {}\n\n{}\n", text::one_line(title), text::one_line(self.intent));
        for (section, content) in sections {
            if !content.trim().is_empty() {
                let _ = writeln!(text, "\n## {}\n\n{}", section.heading(), content.trim_end());
            }
        }
        text
    }
}
