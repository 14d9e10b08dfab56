//! Valid YAML that does not say what its author meant.
//!
//! Releases are read again by every build, so the reading of such a header must not change. The
//! working file is reported instead.

use skillsite_frontmatter::{Entry, Kind, Node};

use super::{Header, is_key, probe::HeaderProbe};
use crate::{Diagnostic, SourceFile, diagnostic::MAX_FINDINGS, fields, rules};

/// The fields whose items keep the author's own keys beside ours, and those keys of ours.
const ITEM_KEYS: [(&str, &[&str]); 4] = [
    ("steps", &["action", "skill", "expected"]),
    ("examples", &["input", "output"]),
    ("failure_modes", &["condition", "action"]),
    ("error_codes", &["code", "meaning", "action"]),
];

/// One letter from `draft` or `internal`, and more likely meant than mistyped.
const WORDS_OF_THEIR_OWN: [&str; 5] = ["craft", "drift", "graft", "raft", "interval"];

impl Header {
    /// The error for a key that is set, and is a slip away from one that withholds the skill.
    pub(crate) fn mistyped_draft(&self, file: &SourceFile) -> Option<Diagnostic> {
        let metadata = self.entries.iter().filter(|entry| seems_metadata(&entry.key));
        let within = metadata.filter_map(|entry| entry.value.entries()).flatten();
        let entry = self.entries.iter().chain(within).find(|entry| seems_to_withhold(entry))?;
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

fn seems_metadata(key: &str) -> bool {
    is_key(key, "meta") || strsim::osa_distance(&key.to_ascii_lowercase(), "metadata") <= 1
}

fn seems_to_withhold(entry: &Entry) -> bool {
    let is_yes =
        |text: &str| fields::boolean(text) == Some(true) || matches!(text, "1" | "y" | "Y");
    if !entry.value.text().is_some_and(is_yes) {
        return false;
    }
    let key = entry.key.to_ascii_lowercase();
    let key = key.strip_prefix("metadata.").unwrap_or(&key);
    let key = key.strip_prefix("is").unwrap_or(key).trim_start_matches(['_', '-']);
    !WORDS_OF_THEIR_OWN.contains(&key)
        && ["draft", "internal"].iter().any(|meant| strsim::osa_distance(key, meant) <= 1)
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
