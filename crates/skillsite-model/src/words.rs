//! Where words begin and end, for search and the lints alike.

use unicode_normalization::char::is_combining_mark;

/// The writing systems that differ in how words can be told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Any with spaces between its words.
    Spaced,
    /// Chinese characters.
    Han,
    /// Japanese endings and particles.
    Hiragana,
    /// Japanese loanwords.
    Katakana,
    /// Korean syllables.
    Hangul,
    /// Thai, Lao, Burmese and Khmer.
    SoutheastAsian,
}

impl Script {
    /// `None` for a character that is no part of any word.
    #[inline]
    fn of(c: char) -> Option<Self> {
        Some(match c {
            '\0'..='\x7F' => return is_ascii_word_byte(c as u8).then_some(Self::Spaced),
            '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => {
                Self::SoutheastAsian
            }
            // Variation selectors are marks, but of an emoji.
            '\u{FE00}'..='\u{FE0F}' => return None,
            _ if !c.is_alphanumeric() && !is_combining_mark(c) => return None,
            '\u{3040}'..='\u{309F}' => Self::Hiragana,
            '\u{30A0}'..='\u{30FF}' => Self::Katakana,
            '\u{AC00}'..='\u{D7AF}' => Self::Hangul,
            _ if is_han(c) => Self::Han,
            _ => Self::Spaced,
        })
    }
}

/// Whether a character is Chinese, and so stands for a word without spaces around it.
pub fn is_han(c: char) -> bool {
    matches!(c, '々' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// A table, because every byte of every skill is tested, and comparisons
/// would be branches that prose makes unpredictable.
#[inline]
fn is_ascii_word_byte(byte: u8) -> bool {
    static IS_WORD_BYTE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[usize::from(byte)]
}

/// The runs of letters and digits in a text, each in one script.
#[inline]
pub fn runs(mut text: &str) -> impl Iterator<Item = (&str, Script)> {
    std::iter::from_fn(move || {
        let (start, script) = text.char_indices().find_map(|(at, c)| Some((at, Script::of(c)?)))?;
        let rest = &text[start..];
        let run;
        (run, text) = rest.split_at(run_length(rest, script));
        Some((run, script))
    })
}

#[inline]
fn run_length(text: &str, script: Script) -> usize {
    let mut length = 0;
    if script == Script::Spaced {
        length = text.bytes().take_while(|&byte| is_ascii_word_byte(byte)).count();
    }
    let rest = &text[length..];
    length += rest.find(|c| Script::of(c) != Some(script)).unwrap_or(rest.len());
    // C++ and C# are not C.
    match text.as_bytes() {
        [_, b'+', b'+', ..] => 3,
        [_, b'#', ..] => 2,
        _ => length,
    }
}

/// The words of a text. Each Chinese character counts as one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    runs(text).flat_map(|(run, script)| run.split_inclusive(move |_: char| script == Script::Han))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_marks_and_at_chinese_characters() {
        let found: Vec<&str> = words("Read a cafe\u{301}'s PDF文件, v2 in C++ or é#.").collect();
        assert_eq!(
            found,
            ["Read", "a", "cafe\u{301}", "s", "PDF", "文", "件", "v2", "in", "C++", "or", "é"]
        );
    }
}
