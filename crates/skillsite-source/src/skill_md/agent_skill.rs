//! An Agent Skill is published as its own file, with only what other clients would misread changed.

use std::borrow::Cow;

use skillsite_frontmatter::{Entry, Kind, Node};
use skillsite_model::SkillId;

use super::canonical;
use crate::{Edit, SourceFile, fields::Fields, header::Header, yaml};

/// The published text. `fields` knows which entries were read as the standard's keys.
/// `shortened` takes the place of a description that is too long for clients.
pub(crate) fn text<'a>(
    file: &'a SourceFile,
    header: &Header,
    fields: &Fields,
    id: &SkillId,
    shortened: Option<&str>,
) -> Cow<'a, str> {
    let mut edits = canonical::edits(file, header);
    edits.extend(standard_key_repairs(fields));
    edits.extend(name_repair(file, header, id));
    edits.extend(header.repairs.iter().cloned());
    edits.extend(quoted_date(file, header));
    if let Some((entry, description)) = header.entry("description").zip(shortened) {
        edits.push(replace_value(file, entry, &yaml::quoted(description)));
    }

    let body = header.split.body;
    let before_body = &file.text[..body];
    if let Some(banner) = canonical::banner(file, header) {
        let line_end = if before_body.ends_with('\n') { "" } else { "\n" };
        edits.push(Edit { span: 0..header.split.start, text: String::new() });
        edits.push(Edit { span: body..body, text: format!("{line_end}{banner}\n") });
    }
    if before_body.contains(":\t") {
        spaces_for_tabs(&file.text, &header.entries, &mut edits);
    }
    Edit::apply(&file.text, &edits)
}

/// OpenCode reads a bare `2026-01-02` as a date, and drops a skill whose description is no text.
fn quoted_date(file: &SourceFile, header: &Header) -> Option<Edit> {
    let span = header.value("description")?.span.clone();
    let typed = &file.text[span.clone()];
    let is_date = typed.starts_with(|c: char| c.is_ascii_digit())
        && typed.bytes().all(|byte| byte.is_ascii_digit() || b"-+:. TtZ".contains(&byte));
    is_date.then(|| Edit { span, text: yaml::quoted(typed) })
}

/// Makes an Agent Skill's `name` its id, so that the index, the URL and SKILL.md agree.
pub(crate) fn name_repair(file: &SourceFile, header: &Header, id: &SkillId) -> Option<Edit> {
    let name = yaml::scalar(id.as_str());
    match header.entry("name") {
        Some(Entry { value, .. }) if value.text() == Some(id.as_str()) => {
            // `name: 2048` is a number to other readers, and `name: no` is false to some.
            let is_plain = matches!(value.kind, Kind::Scalar { plain: true, .. });
            let is_ambiguous =
                is_plain && (!value.to_json().is_string() || yaml::is_typed_by_some(id.as_str()));
            is_ambiguous.then(|| Edit { span: value.span.clone(), text: yaml::quoted(id.as_str()) })
        }
        Some(entry) => Some(replace_value(file, entry, &name)),
        None => {
            let at = header.entries.first()?.key_span.start;
            let before = &file.text[file.text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
            let is_flow = file.text[header.split.header.start..at].trim_start().starts_with('{');
            let separator = if is_flow { ", ".to_owned() } else { format!("\n{before}") };
            Some(Edit { span: at..at, text: format!("name: {name}{separator}") })
        }
    }
}

/// Replaces all that follows the key, which may be nothing, or a block of several lines.
fn replace_value(file: &SourceFile, entry: &Entry, value: &str) -> Edit {
    let start = entry.key_span.end;
    let colon = file.text[start..].find(':').map_or(start, |at| start + at + 1);
    let end = if entry.value.span.is_empty() { colon } else { entry.value.span.end.max(colon) };
    Edit { span: start..file.text[..end].trim_end().len(), text: format!(": {value}") }
}

/// Other clients know the standard's keys only in lower case, and a description only as text.
fn standard_key_repairs<'a>(fields: &'a Fields) -> impl Iterator<Item = Edit> + 'a {
    let standard =
        fields.taken.iter().filter(|(_, key)| matches!(*key, "name" | "description" | "license"));
    standard.flat_map(|(entry, key)| {
        let respelled = (entry.key != *key)
            .then(|| Edit { span: entry.key_span.clone(), text: (*key).to_owned() });
        let retyped = entry
            .value
            .text()
            .filter(|_| *key == "description" && !entry.value.to_json().is_string());
        let quoted =
            retyped.map(|text| Edit { span: entry.value.span.clone(), text: yaml::quoted(text) });
        respelled.into_iter().chain(quoted)
    })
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
