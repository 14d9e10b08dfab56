//! Valid YAML that does not say what its author meant.
//!
//! Releases are read again by every build, so the reading of such a header must not change. The
//! working file is reported instead.

use std::collections::HashSet;

use skillsite_frontmatter::{Entry, Kind, Node};

use super::{Header, is_key, probe::HeaderProbe};
use crate::{Diagnostic, Edit, SourceFile, diagnostic::MAX_FINDINGS, fields, rules, yaml};

/// The fields whose items keep the author's own keys beside ours, and those keys of ours.
const ITEM_KEYS: [(&str, &[&str]); 4] = [
    ("steps", &["action", "skill", "expected"]),
    ("examples", &["input", "output"]),
    ("failure_modes", &["condition", "action"]),
    ("error_codes", &["code", "meaning", "action"]),
];

impl Header {
    /// Warnings for texts that lose their first word, which YAML takes for an anchor or a tag.
    pub(crate) fn lost_words(&self, file: &SourceFile) -> Vec<Diagnostic> {
        let typed = &file.text[self.split.header.clone()];
        if !typed.contains(['&', '!']) {
            return Vec::new();
        }
        let words = typed.split(|c: char| c.is_whitespace() || ",[]{}".contains(c));
        let aliases: HashSet<&str> = words.filter_map(|word| word.strip_prefix('*')).collect();
        let mut found = Vec::new();
        let mut pending: Vec<&Node> = self.entries.iter().map(|entry| &entry.value).collect();
        while let Some(node) = pending.pop().filter(|_| found.len() < MAX_FINDINGS) {
            match &node.kind {
                Kind::List(items) => pending.extend(items),
                Kind::Map(entries) => pending.extend(entries.iter().map(|entry| &entry.value)),
                Kind::Scalar { .. } => found.extend(lost_word(file, node, &aliases)),
            }
        }
        found
    }

    /// The error for a key that is set, and is a slip away from one that withholds the skill.
    pub(crate) fn mistyped_draft(&self, file: &SourceFile) -> Option<Diagnostic> {
        let metadata = self.value("metadata").and_then(Node::entries).unwrap_or_default();
        let entry = self.entries.iter().chain(metadata).find(|entry| seems_to_withhold(entry))?;
        // A preview reads the skills that are withheld too.
        if HeaderProbe::new(&file.text, Some(self)).withheld_by().is_some() {
            return None;
        }
        let message =
            format!("`{}` has no effect here, so the skill would be published", entry.key);
        Some(rules::MISTYPED_DRAFT.at(file, entry.key_span.clone(), message))
    }

    /// Errors for keys that stand twice in an item, in different case. `is_read` says whether a
    /// top-level entry was read as our field.
    pub(crate) fn twin_keys(
        &self,
        file: &SourceFile,
        is_read: impl Fn(&Entry) -> bool,
    ) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (field, keys) in ITEM_KEYS {
            let Some(entry) = self.entry(field).filter(|entry| is_read(entry)) else { continue };
            for item in items(field, &entry.value).into_iter().filter_map(Node::entries) {
                for key in keys {
                    let mut twins = item.iter().filter(|entry| is_key(&entry.key, key));
                    if let (Some(first), Some(second)) = (twins.next(), twins.next())
                        && found.len() < MAX_FINDINGS
                    {
                        found.push(same_key(file, first, second));
                    }
                }
            }
        }
        found
    }
}

/// The error for one key in two spellings.
pub(crate) fn same_key(file: &SourceFile, first: &Entry, second: &Entry) -> Diagnostic {
    let message = format!("`{}` and `{}` are the same key", first.key, second.key);
    rules::FRONTMATTER.at(file, second.key_span.clone(), message).with_fix("keep one of them")
}

fn seems_to_withhold(entry: &Entry) -> bool {
    if entry.value.text().and_then(fields::boolean) != Some(true) {
        return false;
    }
    let key = entry.key.to_ascii_lowercase();
    let key = key.strip_prefix("is").unwrap_or(&key).trim_start_matches(['_', '-']);
    ["draft", "internal"].iter().any(|meant| strsim::osa_distance(key, meant) <= 1)
}

fn items<'a>(field: &str, value: &'a Node) -> Vec<&'a Node> {
    match &value.kind {
        Kind::List(items) => items.iter().collect(),
        Kind::Map(by_code) if field == "error_codes" && value.get("code").is_none() => {
            by_code.iter().map(|entry| &entry.value).collect()
        }
        _ => vec![value],
    }
}

fn lost_word(file: &SourceFile, node: &Node, aliases: &HashSet<&str>) -> Option<Diagnostic> {
    let Kind::Scalar { text, plain: true } = &node.kind else { return None };
    let before = file.text[..node.span.start].trim_end_matches([' ', '\t']);
    let word = before.rsplit([' ', '\t', '\n', '[', ',']).next()?;
    let is_unused_anchor = word.strip_prefix('&').is_some_and(|name| !aliases.contains(name));
    if text.is_empty() || !(is_unused_anchor || word == "!") {
        return None;
    }
    let span = before.len() - word.len()..node.span.end;
    let message = format!("YAML takes `{word}` for markup, so the text is published without it");
    let finding = rules::UNQUOTED_VALUE.at(file, span.clone(), message);
    // What follows a `#` may be a comment or more lost words, and only the author knows.
    if file.text[span.end..].trim_start_matches([' ', '\t']).starts_with('#') {
        return Some(finding);
    }
    Some(finding.with_edit(Edit { span, text: yaml::quoted(&format!("{word} {text}")) }))
}
