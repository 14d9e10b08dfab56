//! The little that the lints know of English and Chinese. A lint that would miss its cue in any
//! other language stays quiet there.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use regex::{Regex, RegexBuilder};
use skillsite_model::words::{is_han, words};

static VERBS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("verbs.txt").split_whitespace().collect());

/// Short words that English has and its neighbours do not.
const ENGLISH: [&str; 12] =
    ["the", "and", "for", "with", "from", "into", "that", "this", "or", "its", "use", "when"];

/// Short words that English shares with other languages.
const SHARED: [&str; 5] = ["a", "an", "to", "of", "in"];

/// Short words of the commonest other languages in the Latin script.
const FOREIGN: [&str; 24] = [
    "der", "die", "das", "und", "wenn", "le", "la", "les", "et", "des", "el", "los", "y", "para",
    "de", "que", "il", "di", "che", "het", "een", "og", "och", "dan",
];

/// A pattern that is compiled when it is first used, ignores case, and in which a space is any
/// white space. Its `\b` is ASCII's, which also finds an English word between Chinese ones.
macro_rules! pattern {
    ($($part:literal)+) => {
        std::sync::LazyLock::new(|| $crate::language::compile(concat!($($part),+)))
    };
}
pub(super) use pattern;

pub(super) type Pattern = LazyLock<Regex>;

pub(super) fn compile(pattern: &str) -> Regex {
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(' ', r"(?:[ \t\n]+)");
    RegexBuilder::new(&pattern).case_insensitive(true).build().expect("a valid pattern")
}

pub(super) fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_english_or_chinese(text: &str) -> bool {
    let is_known_letter = |c: char| !c.is_alphabetic() || c.is_ascii() || is_han(c);
    let has = |known: &[&str]| words(text).any(|word| is_among(word, known));
    if !text.chars().all(is_known_letter) {
        // An English text may hold a name such as "café".
        return words(text).filter(|word| is_among(word, &ENGLISH)).nth(1).is_some();
    }
    let starts_with_verb = || words(text).next().is_some_and(is_verb);
    has(&ENGLISH)
        || text.contains(is_han)
        || (!has(&FOREIGN) && (has(&SHARED) || starts_with_verb() || words(text).nth(3).is_none()))
}

/// Whether a word is a known English verb, as an order ("read") or a statement ("reads").
pub(super) fn is_verb(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_base = |base: &str| {
        let mut stems = ["", "re", "un", "de", "pre", "auto"].iter();
        stems.any(|prefix| base.strip_prefix(prefix).is_some_and(|stem| VERBS.contains(stem)))
            || (base.len() > 5
                && ["ize", "ise", "ify", "yze", "yse"].iter().any(|e| base.ends_with(e)))
    };
    [("", ""), ("s", ""), ("es", ""), ("ies", "y")].iter().any(|(ending, base)| {
        word.strip_suffix(ending).is_some_and(|stem| is_base(&format!("{stem}{base}")))
    })
}

/// The matches that are the author's own words: not in quotation marks, and not in code.
pub(super) fn own_matches<'a>(
    pattern: &'a Regex,
    text: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let (mut read, mut closer) = (0, None);
    pattern.find_iter(text).map(|found| found.range()).filter(move |span| {
        for c in text[read..span.start].chars() {
            closer = match (closer, c) {
                (Some(closer), _) => (c != closer).then_some(closer),
                (None, '"' | '`') => Some(c),
                (None, '“') => Some('”'),
                (None, '「') => Some('」'),
                (None, _) => None,
            };
        }
        read = span.start;
        closer.is_none()
    })
}

/// The few words before a place, back to the start of their clause.
pub(super) fn lead_in(text: &str, end: usize) -> &str {
    const REACH: usize = 48;
    let near = &text[text.ceil_char_boundary(end.saturating_sub(REACH))..end];
    near.rsplit([',', '.', ';', ':', '，', '。', '；', '：', '|']).next().unwrap_or(near)
}

/// Whether the text is still what a template put there.
pub(super) fn is_placeholder(text: &str) -> bool {
    let text = text.trim_start_matches('[');
    text == "TODO" || text.starts_with("TODO:")
}
