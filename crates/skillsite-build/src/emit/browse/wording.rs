//! Authors' text and numbers, in the small forms that pages share.

use maud::{Markup, html};
use serde_json::Value;
use skillsite_model::JsonObject;

/// A field's text. Fields are not Markdown, but authors put names in backticks all the same.
pub(super) fn prose(text: &str) -> Markup {
    prose_with(text, |name| html! { code { (name) } })
}

/// The same, where `code` makes the markup of each name in backticks.
pub(super) fn prose_with(text: &str, code: impl Fn(&str) -> Markup) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    html! {
        @if is_paired {
            @for (position, piece) in text.split('`').enumerate() {
                @if position % 2 == 1 { (code(piece)) } @else { (piece) }
            }
        } @else {
            (text)
        }
    }
}

/// Text as it is, and anything else as JSON.
pub(super) fn value(value: &Value) -> Markup {
    match value {
        Value::String(text) => prose(text),
        other => html! { code { (other) } },
    }
}

/// One line that qualifies what stands above it.
pub(super) fn note(label: &str, content: Markup) -> Markup {
    html! { p.note { b { (label) } " " (content) } }
}

/// The keys that an author added to a step, an example or an error.
pub(super) fn notes(extra: &JsonObject) -> Markup {
    html! { @for (key, content) in extra { (note(key, value(content))) } }
}

/// The language of a text in a script whose glyphs differ by language.
pub(super) fn language(text: &str) -> Option<&'static str> {
    if text.is_ascii() {
        return None;
    }
    let count = |first, last| text.chars().filter(|c| (first..=last).contains(c)).count();
    let (han, kana, hangul) = (count('一', '鿿'), count('ぁ', 'ヺ'), count('가', '힣'));
    // One of these characters says about as much as three letters.
    let is_mostly_theirs = (han + kana + hangul) * 3 > count('a', 'z');
    is_mostly_theirs.then_some(match (kana, hangul) {
        (0, 0) => "zh",
        (_, 0) => "ja",
        _ => "ko",
    })
}

/// `12,345`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(super) fn file_size(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paired_backticks_make_code() {
        assert_eq!(prose("a `<T>` b").0, "a <code>&lt;T&gt;</code> b");
        assert_eq!(prose("a ` b").0, "a ` b");
        assert_eq!(prose("```a```").0, "```a```");
    }

    #[test]
    fn the_script_that_prevails_names_the_language() {
        for (text, expected) in [
            ("读取 CSV 文件", Some("zh")),
            ("ファイルを読む", Some("ja")),
            ("파일 읽기", Some("ko")),
            ("Translate a greeting such as 你好", None),
            ("Lire un résumé", None),
        ] {
            assert_eq!(language(text), expected, "{text}");
        }
    }

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!([999, 1000, 1_002_030].map(grouped), ["999", "1,000", "1,002,030"]);
        assert_eq!([999, 1250, 999_999].map(file_size), ["999 B", "1.2 kB", "1.0 MB"]);
    }
}
