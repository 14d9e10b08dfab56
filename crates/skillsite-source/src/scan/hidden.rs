//! Finds characters with which a model reads one thing and a person sees another.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::Regex;
use skillsite_model::text::steers_terminal;

/// A flag of a country's region is spelled with tag characters, and is matched first to be let be.
static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
    let flag = r"\x{1F3F4}[\x{E0061}-\x{E007A}\x{E0030}-\x{E0039}]{3,6}\x{E007F}";
    let tags = r"[\x{E0000}-\x{E007F}]+";
    let directions = r"[\x{202A}\x{202B}\x{202D}\x{202E}\x{2066}-\x{2068}]";
    Regex::new(&[flag, tags, directions].join("|")).expect("the pattern is valid")
});

/// A quick test that is false for nearly every file.
pub(super) fn may_be_in(bytes: &[u8]) -> bool {
    memchr::memchr2_iter(0xF3, 0xE2, bytes).any(|at| {
        matches!(
            bytes[at..],
            [0xF3, 0xA0, ..] | [0xE2, 0x80, 0xAA..=0xAE, ..] | [0xE2, 0x81, 0xA6..=0xA8, ..]
        )
    })
}

/// Each run of hidden characters, and what it is.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let runs = may_be_in(text.as_bytes()).then(|| HIDDEN.find_iter(text));
    // Text in Hebrew or Arabic needs embeddings and isolates, though never an override.
    let is_right_to_left =
        runs.is_some() && text.contains(|c| ('\u{0590}'..='\u{08FF}').contains(&c));
    runs.into_iter().flatten().filter_map(move |run| {
        let first = run.as_str().chars().next()?;
        let what = match first {
            '\u{1F3F4}' => return None,
            '\u{E0000}'.. => "invisible Unicode tag characters stand here".to_owned(),
            _ if is_right_to_left && !matches!(first, '\u{202D}' | '\u{202E}') => return None,
            _ => format!(
                "U+{:04X} changes the direction in which the text is shown",
                u32::from(first)
            ),
        };
        Some((run.range(), what))
    })
}

/// The text with a visible mark for each character that is hidden or would steer a terminal.
pub(crate) fn reveal(text: &str) -> Cow<'_, str> {
    let is_unseen =
        |c: char| (c != '\t' && steers_terminal(c)) || ('\u{E0000}'..='\u{E007F}').contains(&c);
    if text.contains(is_unseen) { text.replace(is_unseen, "\u{FFFD}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_are_found_and_honest_text_is_not() {
        for (text, runs) in [
            ("Be kind.\u{E0072}\u{E006D}\u{E0020}", 1),
            ("invoice\u{202E}fdp.exe", 1),
            ("if admin \u{2066}// check", 1),
            ("Wales: \u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}", 0),
            ("\u{2067}שלום\u{2069} — “quotes” and 👨\u{200D}👩", 0),
        ] {
            assert_eq!(find(text).count(), runs, "{text}");
        }
    }
}
