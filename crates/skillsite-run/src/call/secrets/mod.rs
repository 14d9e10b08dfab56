//! Hides the keys of a call in all that comes back from it.
//!
//! This is for a service or a script that repeats a key by accident, as in an error that quotes the
//! request. One that means to give a key away can always find a spelling of its own.

#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, iter::successors, ops::Range, sync::LazyLock};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD},
};
use memchr::memmem;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;

use super::escapes;

const HIDDEN: &str = "[hidden]";
/// Shorter text turns up in results by chance, where to replace it would falsify them. So there it
/// is hidden only if it is known to be a key, and stands as a word.
const SHORTEST_ANYWHERE: usize = 8;
/// In hex or base64, a shorter value is a few characters that could be anything.
const SHORTEST_ENCODED: usize = 4;
/// A shorter value may be a word, which means something else in another case.
const SHORTEST_IN_ANY_CASE: usize = 16;
/// How often a key may have been escaped: a URL, in a URL, in JSON, in a string of JSON.
const LAYERS: usize = 4;

/// The last words of the names of variables, headers and cookies that hold a key.
const KEY_NAMES: [&str; 13] = [
    "apikey",
    "auth",
    "authorization",
    "key",
    "pass",
    "passwd",
    "password",
    "pgpassword",
    "pin",
    "secret",
    "session",
    "sid",
    "token",
];

/// In JSON. Strings are matched so that nothing within one is taken for another value.
static SCALAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|[-0-9][-+.eE0-9]*|[a-z]+"#).expect("the pattern is valid")
});

/// The keys that a call carries, in each spelling in which an answer may repeat them.
#[derive(Default)]
pub(super) struct Secrets {
    /// Those that cannot be there by chance.
    long: BTreeSet<Vec<u8>>,
    /// The other spellings of keys.
    short: BTreeSet<Vec<u8>>,
    /// Short values that may be mere settings, such as `en` or `1`.
    doubtful: BTreeSet<Vec<u8>>,
}

/// What a text is.
#[derive(Clone, Copy, PartialEq)]
enum Text {
    Message,
    Result,
}

/// A spelling to look for.
enum Needle<'a> {
    Anywhere(&'a [u8]),
    Word(&'a [u8]),
}

impl Secrets {
    /// Adds what is known to be a key.
    pub(super) fn add(&mut self, key: &str) {
        for spelling in spellings(key) {
            for layer in layers(spelling) {
                if layer.len() >= SHORTEST_ANYWHERE {
                    self.long.insert(layer);
                } else if !layer.is_empty() {
                    self.short.insert(layer);
                }
            }
        }
    }

    /// Adds the value of a variable, a header or a cookie, which may be a key or a mere setting.
    pub(super) fn add_named(&mut self, name: &str, value: &str) {
        let last_word = name.rsplit(['_', '-', '.']).next().unwrap_or(name);
        let names_key = KEY_NAMES.iter().any(|word| last_word.eq_ignore_ascii_case(word));
        if names_key || value.len() >= SHORTEST_ANYWHERE {
            self.add(value);
        } else if !value.is_empty() {
            self.doubtful.insert(value.into());
        }
    }

    /// The text of a message, without any key.
    pub(super) fn hide(&self, text: &str) -> String {
        self.hide_from(text, Text::Message)
    }

    /// The text of a result, without any key that could not be there by chance. JSON stays JSON.
    pub(super) fn hide_in_result(&self, text: &str) -> String {
        let shown = self.hide_from(text, Text::Result);
        if shown == text || is_json(&shown) || !is_json(text) {
            return shown;
        }
        self.hide_from(&self.hide_unquoted(text), Text::Result)
    }

    /// Puts a string in the place of each number, boolean or null that holds a key.
    fn hide_unquoted(&self, json: &str) -> String {
        let replace = |found: &Captures| {
            let token = &found[0];
            if token.starts_with('"') || self.hide_from(token, Text::Result) == token {
                token.to_owned()
            } else {
                format!("\"{HIDDEN}\"")
            }
        };
        SCALAR.replace_all(json, replace).into_owned()
    }

    fn needles(&self, kind: Text) -> Vec<Needle<'_>> {
        let mut needles: Vec<Needle> = self.long.iter().map(|it| Needle::Anywhere(it)).collect();
        match kind {
            Text::Message => {
                needles.extend(self.short.union(&self.doubtful).map(|it| Needle::Anywhere(it)));
            }
            Text::Result => needles.extend(self.short.iter().map(|it| Needle::Word(it))),
        }
        needles
    }

    /// All else is passed on as it came, so that no number loses a digit.
    fn hide_from(&self, text: &str, kind: Text) -> String {
        let wanted = self.needles(kind);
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

/// What looks like an escape within a key is undone along with the real ones around it.
fn layers(spelling: String) -> Vec<Vec<u8>> {
    let undone = successors(Some(spelling.into_bytes()), |layer| escapes::undo(layer));
    undone.take(LAYERS + 1).collect()
}

/// The ways to write a key, apart from escaping its characters.
fn spellings(secret: &str) -> Vec<String> {
    // A form writes a space as `+`, and whoever takes a URL for a form reads `+` as a space.
    let mut spellings = vec![secret.to_owned(), secret.replace(' ', "+"), secret.replace('+', " ")];
    if secret.len() >= SHORTEST_ENCODED {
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
fn find(text: &[u8], needles: &[Needle], layers: usize) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for needle in needles {
        let (Needle::Anywhere(spelling) | Needle::Word(spelling)) = *needle;
        for start in memmem::find_iter(text, spelling) {
            let end = start + spelling.len();
            let is_word = || !is_within_word(text, start) && !is_within_word(text, end);
            if matches!(needle, Needle::Anywhere(_)) || is_word() {
                spans.push(start..end);
            }
        }
    }
    if layers > 0
        && let Some(undone) = escapes::undo(text)
    {
        spans.extend(escapes::sources(text, &find(&undone, needles, layers - 1)));
    }
    merged(spans)
}

/// Whether one word, or one number such as `3.14`, goes on across that position.
fn is_within_word(text: &[u8], position: usize) -> bool {
    match text.split_at(position) {
        ([.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..])
        | ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..]) => true,
        ([.., before], [after, ..]) => {
            before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric()
        }
        _ => false,
    }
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
