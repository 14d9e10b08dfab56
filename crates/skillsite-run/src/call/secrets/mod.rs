//! Hides the keys of a call in all that comes back from it.
//!
//! This is for a service or a script that repeats a key by accident, as in an error that quotes the
//! request. One that means to give a key away can always find a spelling of its own.

#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD},
};
use memchr::memmem;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;

use super::escapes;

const HIDDEN: &str = "[hidden]";
/// Shorter text turns up in results by chance, where to replace it would falsify them.
const SHORTEST_IN_RESULTS: usize = 8;
/// A shorter value may be a word, which means something else in another case.
const SHORTEST_IN_ANY_CASE: usize = 16;
/// How often a key may have been escaped: a URL, in a URL, in JSON, in a string of JSON.
const LAYERS: usize = 4;

/// In JSON. Strings are matched so that no digits within one are taken for a number.
static STRING_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|[-0-9][-+.eE0-9]*"#).expect("the pattern is valid")
});

/// The keys that a call carries, in each spelling in which an answer may repeat them.
#[derive(Default)]
pub(super) struct Secrets(BTreeSet<Vec<u8>>);

impl Secrets {
    pub(super) fn add(&mut self, secret: &str) {
        for spelling in spellings(secret) {
            // What looks like an escape within a key is undone along with the real ones around it.
            let mut layer = spelling.into_bytes();
            for _ in 0..LAYERS {
                let Some(undone) = escapes::undo(&layer) else { break };
                self.0.insert(layer);
                layer = undone;
            }
            self.0.insert(layer);
        }
    }

    /// The text of a message, without any key.
    pub(super) fn hide(&self, text: &str) -> String {
        self.hide_from(text, 1)
    }

    /// The text of a result, without any key that could not be there by chance. JSON stays JSON.
    pub(super) fn hide_in_result(&self, text: &str) -> String {
        let shown = self.hide_from(text, SHORTEST_IN_RESULTS);
        if shown == text || is_json(&shown) || !is_json(text) {
            return shown;
        }
        self.hide_from(&self.hide_numbers(text), SHORTEST_IN_RESULTS)
    }

    /// Puts a string in the place of each number that holds a key.
    fn hide_numbers(&self, json: &str) -> String {
        let replace = |found: &Captures| {
            let token = &found[0];
            if token.starts_with('"') || self.hide_from(token, SHORTEST_IN_RESULTS) == token {
                token.to_owned()
            } else {
                format!("\"{HIDDEN}\"")
            }
        };
        STRING_OR_NUMBER.replace_all(json, replace).into_owned()
    }

    /// All else is passed on as it came, so that no number loses a digit.
    fn hide_from(&self, text: &str, shortest: usize) -> String {
        let wanted: Vec<&[u8]> =
            self.0.iter().map(Vec::as_slice).filter(|it| it.len() >= shortest).collect();
        if wanted.is_empty() {
            return text.to_owned();
        }
        let text = text.as_bytes();
        let mut shown = Vec::with_capacity(text.len());
        let mut done = 0;
        for span in find(text, &wanted, LAYERS) {
            shown.extend_from_slice(&text[done..span.start]);
            shown.extend_from_slice(HIDDEN.as_bytes());
            done = span.end;
        }
        shown.extend_from_slice(&text[done..]);
        String::from_utf8_lossy(&shown).into_owned()
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// The ways to write a key, apart from escaping its characters.
fn spellings(secret: &str) -> Vec<String> {
    // A form writes a space as `+`, and whoever takes a URL for a form reads `+` as a space.
    let mut spellings = vec![secret.to_owned(), secret.replace(' ', "+"), secret.replace('+', " ")];
    if secret.len() >= SHORTEST_IN_RESULTS {
        spellings.extend([const_hex::encode(secret), const_hex::encode_upper(secret)]);
        spellings.push(BASE64_STANDARD.encode(secret));
        spellings.extend(within_base64(secret));
    }
    if secret.len() >= SHORTEST_IN_ANY_CASE {
        spellings.extend([secret.to_lowercase(), secret.to_uppercase()]);
    }
    spellings
}

/// How a key reads within longer base64. That depends on where among three bytes it starts, and
/// leaves out the digit at each end that it shares with its neighbours.
fn within_base64(secret: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    for before in ["", "-", "--"] {
        let text = format!("{before}{secret}");
        let own_digits = (before.len() * 8).div_ceil(6)..text.len() * 8 / 6;
        for alphabet in [&BASE64_STANDARD_NO_PAD, &BASE64_URL_SAFE_NO_PAD] {
            spellings.push(alphabet.encode(&text)[own_digits.clone()].to_owned());
        }
    }
    spellings
}

/// Where the text has any of the spellings, under up to so many layers of escapes.
fn find(text: &[u8], spellings: &[&[u8]], layers: usize) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for spelling in spellings {
        spans.extend(memmem::find_iter(text, spelling).map(|start| start..start + spelling.len()));
    }
    if layers > 0
        && let Some(undone) = escapes::undo(text)
    {
        spans.extend(escapes::sources(text, &find(&undone, spellings, layers - 1)));
    }
    merged(spans)
}

/// The spans in order, with those that overlap as one.
fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}
