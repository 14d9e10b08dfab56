//! Cuts text into the words that search matches. Where a script has no spaces, overlapping runs of characters stand in for
//! words, which needs no dictionary.

use std::borrow::Cow;

use skillsite_model::words::{Script, runs};
use unicode_normalization::UnicodeNormalization;

/// Characters that are grammar in Chinese, so that no pair with one of them is a word.
const PARTICLES: &str = "的了吗呢吧啊我你您帮把是";

/// How much of a word each part of a camelCase one is.
const PART: f32 = 0.5;

/// One word, or one run of characters.
pub(crate) struct Word<'a> {
    /// As it was written.
    pub(crate) text: &'a str,
    /// What to show for it: a run of syllables is shown as the word that it is from.
    pub(crate) shown: &'a str,
    /// How much of a word it is, up to 1.
    pub(crate) weight: f32,
}

impl<'a> Word<'a> {
    fn whole(text: &'a str, weight: f32) -> Self {
        Self { text, shown: text, weight }
    }
}

/// Gives each word of a [normalized](normalize) text, in order.
fn split<'a>(text: &'a str, mut found: impl FnMut(Word<'a>)) {
    for (run, script) in runs(text) {
        split_run(run, script, &mut found);
    }
}

#[inline]
fn split_run<'a>(run: &'a str, script: Script, found: &mut impl FnMut(Word<'a>)) {
    let whole = Word::whole;
    let (width, weight) = match script {
        Script::Spaced => return found(whole(run, 1.0)),
        Script::Han => {
            let lone = run.chars().nth(1).is_none();
            let pairs = windows(run, 2).map(|pair| whole(pair, 1.0));
            let singles = windows(run, 1).map(|one| whole(one, if lone { 1.0 } else { 0.2 }));
            let is_grammar = |word: &Word| word.text.contains(|c| PARTICLES.contains(c));
            return pairs.chain(singles).filter(|word| !is_grammar(word)).for_each(found);
        }
        // Hiragana is mostly endings and particles.
        Script::Hiragana => (3, 0.1),
        Script::Katakana | Script::SoutheastAsian => (3, 0.5),
        Script::Hangul => (2, 0.7),
    };
    if run.chars().nth(width).is_some() {
        windows(run, width).for_each(|text| found(Word { text, shown: run, weight }));
    } else if script != Script::Hiragana {
        found(whole(run, 1.0));
    }
}

/// Every run of `width` characters.
fn windows(text: &str, width: usize) -> impl Iterator<Item = &str> {
    let bounds = || text.char_indices().map(|(at, _)| at).chain([text.len()]);
    bounds().zip(bounds().skip(width)).map(|(start, end)| &text[start..end])
}

/// Like [`split`], and after a word in camelCase also its parts.
pub(crate) fn split_with_parts<'a>(text: &'a str, mut found: impl FnMut(Word<'a>)) {
    split(text, |word| {
        let whole = word.text;
        found(word);
        let mut start = 0;
        for (pair, end) in whole.as_bytes().windows(2).zip(1..) {
            if pair[1].is_ascii_uppercase() && pair[0].is_ascii_lowercase() {
                found(Word::whole(&whole[start..end], PART));
                start = end;
            }
        }
        if start > 0 {
            found(Word::whole(&whole[start..], PART));
        }
    });
}

/// The text in Unicode's form NFKC, which unites composed and decomposed accents, full-width letters
/// and half-width kana. All but ASCII is in lower case: camelCase is yet to be taken apart.
pub(crate) fn normalize(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\n');
    let mut rest = text;
    while let Some(at) = first_beyond_ascii(rest) {
        // A combining accent needs the letter before it, so the piece between spaces is taken whole.
        let (before, after) = rest.as_bytes().split_at(at);
        let start = before.iter().rposition(is_space).map_or(0, |space| space + 1);
        let end = at + after.iter().position(is_space).unwrap_or(after.len());
        normal.push_str(&rest[..start]);
        push_normalized(&rest[start..end], &mut normal);
        rest = &rest[end..];
    }
    normal + rest
}

fn first_beyond_ascii(text: &str) -> Option<usize> {
    const BLOCK: usize = 32;
    let blocks = text.as_bytes().chunks(BLOCK).position(|block| !block.is_ascii())?;
    let within = text.as_bytes()[blocks * BLOCK..].iter().position(|byte| !byte.is_ascii())?;
    Some(blocks * BLOCK + within)
}

fn push_normalized(piece: &str, normal: &mut String) {
    // NFKC would make `Acme™` the one word `AcmeTM`.
    for c in piece.chars().filter(|&c| c != '™').nfkc() {
        if c.is_ascii() {
            normal.push(c);
        } else {
            normal.extend(c.to_lowercase());
        }
    }
}

/// A lower-case word as it is typed without accents or vowel points. The marks of other scripts,
/// such as kana's, make another letter and stay.
pub(crate) fn without_accents(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return Cow::Borrowed(word);
    }
    let mut plain = String::with_capacity(word.len());
    for c in word.nfd() {
        match c {
            // The Cyrillic й is a letter of its own, which the stemmer needs.
            '\u{306}' if plain.ends_with('и') => plain.push(c),
            '\u{300}'..='\u{36F}' | '\u{5B0}'..='\u{5C7}' | '\u{64B}'..='\u{652}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ => plain.push(c),
        }
    }
    Cow::Owned(plain.nfc().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_script_is_cut_in_its_own_way() {
        for (text, expected) in [
            ("GitHub's C++, C# and s3!", "GitHub Git Hub s C++ C# and s3"),
            ("我的天气PDF", "天气 天 气 PDF"),
            ("ファイルを読む", "ファイ ァイル 読"),
            ("날씨를 naïve", "날씨 씨를 naïve"),
        ] {
            let mut words = Vec::new();
            split_with_parts(text, |word| words.push(word.text));
            assert_eq!(words.join(" "), expected);
        }
    }
}
