//! Users' text, made fit to stand in a message, a log line or a command.

use std::borrow::Cow;

/// The text on one line: each run of white space becomes one space, and characters that would
/// steer a terminal become U+FFFD.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c == ' ' || !(c.is_whitespace() || steers_terminal(c));
    // Without an early exit, this first test is vectorised.
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if (is_printable_ascii || text.chars().all(is_plain))
        && !text.contains("  ")
        && text.trim() == text
    {
        return Cow::Borrowed(text);
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    Cow::Owned(words.join(" ").replace(steers_terminal, "\u{FFFD}"))
}

/// Control characters and the overrides of writing direction.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The same JSON, with each character that would steer a terminal escaped.
pub fn inert_json(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            // In JSON these can stand only between values, and the others only in strings.
            '\n' | '\t' => inert.push(c),
            '\r' => {}
            _ if steers_terminal(c) => inert += &format!("\\u{:04x}", c as u32),
            _ => inert.push(c),
        }
    }
    inert
}

/// The text cut to at most `limit` UTF-16 units, the unit that JavaScript clients count in.
/// A cut text ends with an ellipsis.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit || text.encode_utf16().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    let mut units = 0;
    let kept = text.chars().take_while(|c| {
        units += c.len_utf16();
        units < limit
    });
    Cow::Owned(kept.chain(['…']).collect())
}

/// The text as one word of a POSIX shell command.
///
/// People read and edit these commands, so a word is quoted whole. The `shlex` crate quotes it in
/// pieces, which makes `chart@'^1'` of the commonest one.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c);
    // zsh replaces `=name` with the path of that program.
    if !text.is_empty() && !text.starts_with('=') && text.chars().all(is_safe) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}

/// A count with its noun: "1 skill", "2 skills".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Up to `limit` candidates that `typed` may be a slip for, the likeliest first.
pub fn nearest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Vec<&'a str> {
    let typed = shorten(typed, 64).to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = (fewest_edits(&typed, &candidate) <= allowed)
            .then(|| strsim::osa_distance(&typed, &candidate))
            .filter(|&edits| edits <= allowed);
        edits.or_else(|| (typed.len() >= 3 && candidate.contains(&typed)).then_some(allowed + 1))
    };
    let mut scored: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .collect();
    scored.sort_unstable();
    scored.into_iter().take(limit).map(|(_, candidate)| candidate).collect()
}

/// A quick lower bound on the edit distance, from how often each character occurs.
fn fewest_edits(a: &str, b: &str) -> usize {
    let mut surplus = [0_i32; 64];
    a.chars().for_each(|c| surplus[c as usize % 64] += 1);
    b.chars().for_each(|c| surplus[c as usize % 64] -= 1);
    let total = |sign: i32| surplus.iter().map(|&it| (it * sign).max(0)).sum::<i32>();
    total(1).max(total(-1)).unsigned_abs() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_leaves_nothing_that_steers_a_terminal() {
        assert_eq!(one_line(" a\r\n\tb\u{2028}c \x1b[2J"), "a b c \u{FFFD}[2J");
    }

    #[test]
    fn json_for_a_terminal_means_the_same_and_steers_nothing() {
        let json = "{\"a\":\r\n\"\u{9B}2J\u{202E}\u{7F}读\"}";
        assert_eq!(inert_json(json), "{\"a\":\n\"\\u009b2J\\u202e\\u007f读\"}");
    }

    #[test]
    fn shorten_counts_utf16_units() {
        assert_eq!(shorten("读取文件", 4), "读取文件");
        assert_eq!(shorten("😀😀😀", 4), "😀…");
    }

    #[test]
    fn shell_word_quotes_only_when_needed() {
        assert_eq!(shell_word("skills/a-b"), "skills/a-b");
        assert_eq!(shell_word("=ls"), "'=ls'");
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
    }

    #[test]
    fn nearest_finds_slips_and_parts_but_not_strangers() {
        let ids = ["file-read", "file-write", "calculator"];
        assert_eq!(nearest("file-raed", ids, 1), ["file-read"]);
        assert_eq!(nearest("calc", ids, 3), ["calculator"]);
        assert!(nearest("weather", ids, 3).is_empty());
    }
}
