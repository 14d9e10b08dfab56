//! Hides the keys of a call in all that comes back from it.
//!
//! This is for a service or a script that repeats a key by accident, as in an error that quotes the
//! request. One that means to give a key away can always find a spelling of its own.

use std::{collections::BTreeSet, ops::Range};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD},
};
use memchr::memmem;

use super::escapes;

const HIDDEN: &str = "[hidden]";
/// Shorter text turns up in results by chance, where to replace it would falsify them.
const SHORTEST_IN_RESULTS: usize = 8;
/// A shorter value may be a word, which means something else in another case.
const SHORTEST_IN_ANY_CASE: usize = 16;
/// How often a key may have been escaped: a URL, in a URL, in JSON, in a string of JSON.
const LAYERS: usize = 4;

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

    /// The text of a result, without any key that could not be there by chance.
    pub(super) fn hide_in_result(&self, text: &str) -> String {
        self.hide_from(text, SHORTEST_IN_RESULTS)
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

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn hidden(secret: &str, text: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        secrets.hide_in_result(text)
    }

    #[test]
    fn a_key_is_hidden_however_it_is_escaped_and_the_rest_stays() {
        for echoed in [
            "pa ss+&wö/🔑",
            r"pa ss+&wö\/🔑",
            r"pa ss\u002B\u0026w\u00f6/\ud83d\udd11",
            "pa%20ss%2B%26w%C3%B6/%F0%9F%94%91",
            "pa+ss%2b%26w%c3%b6%2f%f0%9f%94%91",
            "pa%2520ss%252B%2526wö%252F🔑",
            "pa ss &wö/🔑",
            "pa ss&#43;&amp;w&#xF6;&#x2f;&#128273;",
            r"pa ss+\\u0026amp;w\\u00f6\\\/🔑",
        ] {
            let around = |key: &str| format!(r#"["\u00f6%41{key}", 1.50, "\\{key}{key}&lt;"]"#);
            assert_eq!(hidden("pa ss+&wö/🔑", &around(echoed)), around(HIDDEN), "{echoed}");
        }
    }

    #[test]
    fn json_stays_valid_around_a_key_that_seems_to_hold_escapes() {
        for key in [r"open-sesame\", r#""open-sesame"#, r#"open%41\n"sesame&lt;"#] {
            let nested = |key: &str| Value::from(Value::from(key).to_string()).to_string();
            assert_eq!(hidden(key, &nested(key)), nested(HIDDEN), "{key}");
        }
    }

    #[test]
    fn a_key_is_hidden_in_base64_wherever_it_starts() {
        let key = "sesame~~~???-42";
        assert_eq!(hidden(key, &BASE64_STANDARD.encode(key)), HIDDEN);
        for before in ["", "k", "k=", "key", "key="] {
            for alphabet in [&BASE64_STANDARD, &BASE64_URL_SAFE_NO_PAD] {
                let text = alphabet.encode(format!("{before}{key}&more"));
                let shown = hidden(key, &text).replace(HIDDEN, "");
                assert!(text.len() - shown.len() >= 19, "{text} {shown}");
            }
        }
    }

    #[test]
    fn a_key_is_hidden_in_hex_and_a_long_one_in_another_case() {
        assert_eq!(hidden("sesame-z", "736573616d652d7a 736573616D652D7A"), "[hidden] [hidden]");
        assert_eq!(hidden("0123456789abcdef", "0123456789ABCDEF"), HIDDEN);
        assert_eq!(hidden("production", "PRODUCTION"), "PRODUCTION");
    }

    #[test]
    fn no_mix_of_escapes_in_or_around_a_key_lets_it_through() {
        let pieces =
            ["", "%", "%C3", "%A9", "%25", "41", "é", r"\", r"\u00e9", "n", "&", "amp;", "\""];
        for (first, second) in pieces.iter().flat_map(|a| pieces.map(|b| (*a, b))) {
            let key = format!("{first}open-sesame{second}");
            let quoted = Value::from(key.as_str()).to_string();
            for around in pieces {
                let shown =
                    hidden(&key, &format!("{around}{key}{around} {around}{quoted}{around}"));
                assert!(!shown.contains("sesame"), "{key} {around}: {shown}");
            }
        }
    }

    #[test]
    fn broken_escapes_and_an_empty_key_change_nothing() {
        let text = r"%FF%C3 %4 \ud83d \udd11\u12 &#0; &#9999999; &#xFFFFFF; &amp \";
        assert_eq!(hidden("open-sesame", &format!("{text}open-sesame")), format!("{text}{HIDDEN}"));
        let mut secrets = Secrets::default();
        secrets.add("");
        assert_eq!(secrets.hide(text), text);
    }
}
