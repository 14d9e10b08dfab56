//! Takes the entries of a map key by key, and reads the simple kinds of value.

use std::{fmt::Display, ops::Range, str::FromStr};

use serde_json::Value;
use skillsite_frontmatter::{Entry, Kind, Node};
use skillsite_model::JsonObject;

use crate::header::is_key;

/// A value that cannot be read as what its key stands for.
#[derive(Debug)]
pub(crate) struct FieldError {
    pub(crate) span: Range<usize>,
    pub(crate) cause: String,
}

pub(crate) type FieldResult<T> = Result<T, FieldError>;

pub(super) fn invalid<T>(node: &Node, cause: impl Display) -> FieldResult<T> {
    Err(FieldError { span: node.span.clone(), cause: cause.to_string() })
}

/// The entries of a map, taken out key by key. What is left over is the author's own.
pub(crate) struct Fields<'a> {
    /// The file's text, which spans refer to.
    pub(super) text: &'a str,
    left: Vec<&'a Entry>,
    /// Keys that are never taken, and so stay the author's own.
    pub(crate) passed_over: &'static [&'static str],
    /// Each key that was taken, with the spelling that is ours.
    pub(crate) taken: Vec<(&'a Entry, &'static str)>,
    /// Each key that could not be read, and is left over.
    pub(crate) errors: Vec<(&'a Entry, FieldError)>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(text: &'a str, entries: &'a [Entry]) -> Self {
        Self {
            text,
            left: entries.iter().collect(),
            passed_over: &[],
            taken: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The fields of a nested map, which `expected` describes.
    pub(super) fn nested(text: &'a str, node: &'a Node, expected: &str) -> FieldResult<Self> {
        node.entries().map_or_else(
            || invalid(node, format!("expected {expected}")),
            |e| Ok(Self::new(text, e)),
        )
    }

    /// Reads the first key that is present. An empty value counts as absent.
    pub(crate) fn take<T>(
        &mut self,
        keys: &[&'static str],
        read: impl FnOnce(&'a Node) -> FieldResult<T>,
    ) -> Option<T> {
        let (position, key) = keys.iter().find_map(|key| {
            Some((self.left.iter().position(|entry| is_key(&entry.key, key))?, *key))
        })?;
        if self.passed_over.contains(&key) {
            return None;
        }
        let entry = self.left[position];
        match (!entry.value.is_null()).then(|| read(&entry.value)).transpose() {
            Ok(value) => {
                self.taken.push((self.left.remove(position), key));
                value
            }
            Err(problem) => {
                self.errors.push((entry, problem));
                None
            }
        }
    }

    /// The entries that were not taken.
    pub(crate) fn left(&self) -> &[&'a Entry] {
        &self.left
    }

    /// The entries that were not taken, as JSON.
    pub(crate) fn extra(&self) -> JsonObject {
        self.left.iter().map(|entry| (entry.key.clone(), kept_value(entry))).collect()
    }

    /// Ends a nested map: its first problem, or else the author's own keys.
    pub(super) fn finish(mut self) -> FieldResult<JsonObject> {
        if self.errors.is_empty() { Ok(self.extra()) } else { Err(self.errors.swap_remove(0).1) }
    }

    /// Ends a nested map in which an unknown key is a slip that would change what happens.
    pub(super) fn finish_closed(self, known: &str) -> FieldResult<()> {
        let unknown = self.left.first().copied();
        self.finish()?;
        unknown.map_or(Ok(()), |entry| {
            Err(FieldError {
                span: entry.key_span.clone(),
                cause: format!("unknown key `{}`; expected {known}", entry.key),
            })
        })
    }
}

/// A value that is kept without being interpreted. A version stays text: `1.10` is not `1.1`.
fn kept_value(entry: &Entry) -> Value {
    match (&entry.value.kind, entry.value.text()) {
        (Kind::Map(entries), _) => {
            entries.iter().map(|entry| (entry.key.clone(), kept_value(entry))).collect()
        }
        (_, Some(text)) if entry.key.to_ascii_lowercase().ends_with("version") => text.into(),
        _ => entry.value.to_json(),
    }
}

pub(crate) fn text(node: &Node) -> FieldResult<String> {
    node.text().map_or_else(|| invalid(node, "expected text"), |text| Ok(text.trim().to_owned()))
}

/// Text, which YAML takes for a map when it is written `- Use when: asked`.
pub(super) fn sentence(source: &str, node: &Node) -> FieldResult<String> {
    match (node.entries(), source.get(node.span.clone())) {
        (Some([_]), Some(typed)) if !typed.starts_with(['{', '*']) && !typed.contains('\n') => {
            Ok(typed.trim().to_owned())
        }
        _ => text(node),
    }
}

/// A list, or one value that stands for a list of one.
pub(super) fn list<'a, T>(
    node: &'a Node,
    read: impl FnMut(&'a Node) -> FieldResult<T>,
) -> FieldResult<Vec<T>> {
    let items = node.items().unwrap_or(std::slice::from_ref(node));
    items.iter().filter(|item| !item.is_null()).map(read).collect()
}

pub(super) fn sentences(source: &str, node: &Node) -> FieldResult<Vec<String>> {
    if node.entries().is_some() {
        return invalid(node, "expected a list of texts");
    }
    Ok(list(node, |item| sentence(source, item))?
        .into_iter()
        .filter(|text| !text.is_empty())
        .collect())
}

/// A list of short terms, which may also be written `a, b, c` or `[甲，乙]`.
pub(super) fn terms(source: &str, node: &Node) -> FieldResult<Vec<String>> {
    let split = |line: &str, marks: &str| -> Vec<String> {
        let terms = line.split(|c| marks.contains(c)).map(str::trim);
        terms.filter(|term| !term.is_empty()).map(str::to_owned).collect()
    };
    let is_bracketed = source.get(node.span.start..).is_some_and(|typed| typed.starts_with('['));
    Ok(match node.text() {
        // `[#a, #b]` is no YAML, and was read as text.
        Some(line) if is_bracketed => split(line, ",，、[]"),
        Some(line) => split(line, ",，、;；\n"),
        None if is_bracketed => {
            sentences(source, node)?.iter().flat_map(|item| split(item, "，、")).collect()
        }
        None => sentences(source, node)?,
    })
}

/// Yes or no, as YAML 1.1 and people spell them.
pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "是" => Some(true),
        "false" | "no" | "off" | "否" => Some(false),
        _ => None,
    }
}

pub(crate) fn flag(node: &Node) -> FieldResult<bool> {
    node.text().and_then(boolean).map_or_else(|| invalid(node, "expected `true` or `false`"), Ok)
}

pub(super) fn count(node: &Node) -> FieldResult<u64> {
    let number = node.text().and_then(|text| text.trim().parse().ok());
    number
        .map_or_else(|| invalid(node, "expected a whole number in plain digits, such as 1200"), Ok)
}

pub(super) fn parsed<T: FromStr<Err: Display>>(node: &Node) -> FieldResult<T> {
    text(node)?.parse().or_else(|error| invalid(node, error))
}
