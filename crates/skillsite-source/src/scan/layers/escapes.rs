//! Undoes backslash escapes, percent-encoding and HTML entities, drops the formatting that a
//! terminal or an Office document puts within a line, and remembers where each stood.
//! It needs no knowledge of the file's language, since a wrong guess only adds a text to search.

use std::ops::Range;

/// The entities that can be part of a credential or its context, or that are invisible.
#[rustfmt::skip]
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'), ("quot", '"'), ("apos", '\''), ("lt", '<'), ("gt", '>'), ("nbsp", ' '),
    ("equals", '='), ("colon", ':'), ("sol", '/'), ("lowbar", '_'), ("period", '.'), ("plus", '+'),
    ("commat", '@'), ("UnderBar", '_'), ("NewLine", '\n'), ("Tab", '\t'),
    ("shy", '\u{AD}'), ("zwnj", '\u{200C}'), ("zwj", '\u{200D}'), ("lrm", '\u{200E}'),
    ("rlm", '\u{200F}'), ("NoBreak", '\u{2060}'), ("ZeroWidthSpace", '\u{200B}'),
    ("NegativeVeryThinSpace", '\u{200B}'), ("NegativeThinSpace", '\u{200B}'),
    ("NegativeMediumSpace", '\u{200B}'), ("NegativeThickSpace", '\u{200B}'),
    ("af", '\u{2061}'), ("ApplyFunction", '\u{2061}'), ("it", '\u{2062}'),
    ("InvisibleTimes", '\u{2062}'), ("ic", '\u{2063}'), ("InvisibleComma", '\u{2063}'),
];

/// Starts a terminal's colour code.
const ESC: u8 = 0x1B;

/// Ends a run of text in Word, which cuts words wherever their formatting or their history differs.
const RUN_END: &[u8] = b"</w:t>";
const MAX_BETWEEN_RUNS: usize = 1024;

/// A text with one layer of escapes undone.
pub(super) struct Unescaped {
    pub(super) bytes: Vec<u8>,
    /// Where each escape ends, here and in the source.
    ends: Vec<(usize, usize)>,
}

/// What an escape stands for.
enum Meaning {
    Byte(u8),
    Character(char),
    Formatting,
}

impl Unescaped {
    /// `None` if the text has no escape.
    pub(super) fn of(source: &[u8]) -> Option<Self> {
        Self::undo(source, memchr::memchr3_iter(b'\\', b'%', b'&', source))
            .or_else(|| Self::undo(source, memchr::memchr_iter(ESC, source)))
            .or_else(|| Self::undo(source, memchr::memmem::find_iter(source, RUN_END)))
    }

    /// Undoes the escapes that start at these places.
    fn undo(source: &[u8], starts: impl Iterator<Item = usize>) -> Option<Self> {
        let mut text = Self { bytes: Vec::new(), ends: Vec::new() };
        let mut copied = 0;
        for at in starts {
            // A run of backslashes is read once, from its first.
            if at < copied || (at > copied && source[at - 1..=at] == *br"\\") {
                continue;
            }
            let Some((meaning, length)) = escape(&source[at..]) else { continue };
            text.bytes.extend(&source[copied..at]);
            match meaning {
                Meaning::Byte(byte) => text.bytes.push(byte),
                Meaning::Character(c) => text.bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Meaning::Formatting => {}
            }
            copied = at + length;
            text.ends.push((text.bytes.len(), copied));
        }
        if copied == 0 {
            return None;
        }
        text.bytes.extend(&source[copied..]);
        Some(text)
    }

    /// The bytes of the source that gave these.
    pub(super) fn source_of(&self, span: Range<usize>) -> Range<usize> {
        let source_offset = |offset: usize| {
            let passed = &self.ends[..self.ends.partition_point(|(end, _)| *end <= offset)];
            passed.last().map_or(offset, |(end, source_end)| source_end + offset - end)
        };
        source_offset(span.start)..source_offset(span.end)
    }
}

/// Whether what stands at `at` reaches a reader as a character, and not as the name of one.
/// `is_json` is asked only where that matters.
pub(super) fn is_decoded_for_readers(source: &[u8], at: usize, is_json: impl Fn() -> bool) -> bool {
    match source[at..] {
        [b'\\', b'\\', ..] | [b'%', ..] => false,
        [b'\\', ..] => is_json(),
        [b'&', ..] => !source[..at].ends_with(b"`") && !source[at..].starts_with(b"&amp;"),
        _ => true,
    }
}

/// The escape that the text starts with, and its length.
fn escape(text: &[u8]) -> Option<(Meaning, usize)> {
    match text.first()? {
        b'%' => Some((Meaning::Byte(number(text.get(1..3)?, 16)? as u8), 3)),
        b'&' => entity(text).map(|(c, length)| (Meaning::Character(c), length)),
        &ESC => colour_code(text).map(|length| (Meaning::Formatting, length)),
        b'<' => between_runs(text).map(|length| (Meaning::Formatting, length)),
        _ => {
            // JSON within JSON doubles its backslashes.
            let slashes = backslashes(text);
            after_backslash(&text[slashes..]).map(|(meaning, length)| (meaning, slashes + length))
        }
    }
}

/// The length of a code such as `ESC[1;32m`.
fn colour_code(text: &[u8]) -> Option<usize> {
    let rest = text[1..].strip_prefix(b"[")?;
    let numbers = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
    rest.get(numbers)?.is_ascii_alphabetic().then_some(numbers + 3)
}

/// The length of the markup up to the next run's text, if that continues the same line.
fn between_runs(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    for tag in text[..text.len().min(MAX_BETWEEN_RUNS)].split_inclusive(|&byte| byte == b'>') {
        length += tag.len();
        let starts_with_any =
            |starts: &[&str]| starts.iter().any(|it| tag.starts_with(it.as_bytes()));
        if starts_with_any(&["<w:t>", "<w:t "]) {
            return Some(length);
        }
        if !tag.starts_with(b"<") || starts_with_any(&["</w:p>", "<w:br", "<w:tab"]) {
            return None;
        }
    }
    None
}

fn backslashes(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b'\\').count()
}

fn after_backslash(text: &[u8]) -> Option<(Meaning, usize)> {
    let (code, length) = match text {
        [b'n', ..] => (0x0A, 1),
        [b'r', ..] => (0x0D, 1),
        [b't', ..] => (0x09, 1),
        [byte @ (b'"' | b'\'' | b'/' | b'_' | b'-' | b'.'), ..] => (u32::from(*byte), 1),
        [b'x', ..] => return Some((Meaning::Byte(number(text.get(1..3)?, 16)? as u8), 3)),
        [b'U', ..] => (number(text.get(1..9)?, 16)?, 9),
        [b'u', b'{', rest @ ..] => {
            let digits = rest.iter().take(7).position(|&byte| byte == b'}')?;
            (number(&rest[..digits], 16)?, digits + 3)
        }
        [b'u', ..] => utf16_escape(text)?,
        _ => return None,
    };
    Some((Meaning::Character(char::from_u32(code)?), length))
}

/// `uXXXX`, with the second half of a surrogate pair.
fn utf16_escape(text: &[u8]) -> Option<(u32, usize)> {
    let first = number(text.get(1..5)?, 16)?;
    if !(0xD800..0xDC00).contains(&first) {
        return Some((first, 5));
    }
    let at = 5 + backslashes(&text[5..]);
    let second = number(text.get(at..at + 5)?.strip_prefix(b"u")?, 16)?;
    let pair = char::decode_utf16([first as u16, second as u16]).next()?.ok()?;
    Some((pair.into(), at + 5))
}

fn entity(text: &[u8]) -> Option<(char, usize)> {
    let end = text.iter().take(32).position(|&byte| byte == b';')?;
    let c = match &text[1..end] {
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(number(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(number(digits, 10)?)?,
        name => ENTITIES.iter().find(|(known, _)| known.as_bytes() == name)?.1,
    };
    Some((c, end + 1))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}
