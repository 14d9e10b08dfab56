//! Undoes the escapes with which URLs, JSON, string literals and HTML spell a character, and
//! the line breaks with which base64 and hex are wrapped.
//!
//! Each library decodes one format, and none says where in the text a decoded character stood. To
//! cut a key out of an answer and leave the rest as it came, that is what must be known.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::{Match, Regex};

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        %[[:xdigit:]]{2}
        | \\u[dD][89abAB][[:xdigit:]]{2} \\u[dD][c-fC-F][[:xdigit:]]{2}
        | \\u[[:xdigit:]]{4}
        | \\x[[:xdigit:]]{2}
        | \\["'/\\nrt]
        | [\r\n]+ [\x20\t]*
        | &\#[0-9]{1,7}; | &\#[xX][[:xdigit:]]{1,6}; | &(?:amp|apos|gt|lt|quot);
    "#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The text with one layer of escapes undone, if it has any.
pub(super) fn undo(text: &[u8]) -> Option<Vec<u8>> {
    let mut undone = Vec::new();
    let mut done = 0;
    for escape in ESCAPE.find_iter(text) {
        undone.extend_from_slice(&text[done..escape.start()]);
        undone.extend(meaning(escape.as_bytes()));
        done = escape.end();
    }
    if done == 0 {
        return None;
    }
    undone.extend_from_slice(&text[done..]);
    Some(undone)
}

/// Where in `text` these spans of `undo(text)` came from. They must be in order and not overlap.
pub(super) fn sources(text: &[u8], spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut escapes = ESCAPE.find_iter(text).peekable();
    // By how much the escapes before the last position were longer than what they mean.
    let mut shift = 0;
    let mut sources = Vec::new();
    for span in spans {
        // A line break just before a span is no part of it.
        while let Some(escape) = escapes.next_if(|escape| {
            let start = span.start + shift;
            escape.start() < start || (escape.start() == start && saved(escape) == escape.len())
        }) {
            shift += saved(&escape);
        }
        let start = span.start + shift;
        while let Some(escape) = escapes.next_if(|escape| escape.start() < span.end + shift) {
            shift += saved(&escape);
        }
        sources.push(start..span.end + shift);
    }
    sources
}

/// By how many bytes an escape is longer than what it means.
fn saved(escape: &Match) -> usize {
    escape.len() - meaning(escape.as_bytes()).len()
}

/// The bytes that one match of [`ESCAPE`] stands for. They are always fewer than its own.
fn meaning(escape: &[u8]) -> Vec<u8> {
    let character = match escape {
        [b'\r' | b'\n', ..] => return Vec::new(),
        [b'%', digits @ ..] | [b'\\', b'x', digits @ ..] => return vec![number(digits, 16) as u8],
        [b'\\', b'u', ..] => {
            let units = escape.chunks(6).map(|unit| number(&unit[2..], 16) as u16);
            char::decode_utf16(units).next().and_then(Result::ok)
        }
        br"\n" => Some('\n'),
        br"\r" => Some('\r'),
        br"\t" => Some('\t'),
        [b'\\', itself] => Some(char::from(*itself)),
        [b'&', b'#', b'x' | b'X', digits @ .., b';'] => char::from_u32(number(digits, 16)),
        [b'&', b'#', digits @ .., b';'] => char::from_u32(number(digits, 10)),
        b"&amp;" => Some('&'),
        b"&apos;" => Some('\''),
        b"&gt;" => Some('>'),
        b"&lt;" => Some('<'),
        b"&quot;" => Some('"'),
        _ => None,
    };
    character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into_bytes()
}

fn number(digits: &[u8], radix: u32) -> u32 {
    let values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
    values.fold(0, |number, value| number * radix + value)
}
