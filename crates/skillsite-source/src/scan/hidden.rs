//! Finds characters with which a model reads one thing and a person sees another.
//!
//! Each run of invisible characters is judged with its neighbours. It is needed by an emoji or a
//! script, or it is a stray that copying left behind, or it is hidden text. Strays in a crowd can
//! spell something too, and so count as hidden text.

use std::{borrow::Cow, ops::Range};

use skillsite_model::text::steers_terminal;

use super::controls::{self, Control};

/// So many strays, each within `CROWD_GAP` bytes of the last, are no accident.
const CROWD: usize = 8;
const CROWD_GAP: usize = 24;

/// The regions whose flags are drawn. Any other tag sequence shows as a plain black flag.
const FLAGS: &[&str] = &["gbeng", "gbsct", "gbwls", "ustx"];

/// Some hidden characters.
#[derive(Debug, PartialEq)]
pub(super) enum Run {
    Control(Control),
    Invisible {
        first: char,
        count: usize,
        /// Whether they can spell something, which one character or a list of them cannot.
        is_message: bool,
    },
}

impl Run {
    pub(super) fn is_message(&self) -> bool {
        matches!(self, Self::Invisible { is_message: true, .. })
    }

    /// Programs and notebooks are full of escaped backspaces and cursor codes, which all can see.
    pub(super) fn is_harmless_when_encoded(&self) -> bool {
        matches!(self, Self::Control(control) if *control != Control::Conceal)
    }

    pub(super) fn describe(&self) -> String {
        let (first, count) = match *self {
            Self::Control(control) => return control.describe().to_owned(),
            Self::Invisible { first, count, .. } => (first, count),
        };
        let code = u32::from(first);
        match count {
            _ if is_tag(first) => "invisible Unicode tag characters stand here".to_owned(),
            1 if steers_terminal(first) => {
                format!("U+{code:04X} changes the direction in which the text is shown")
            }
            1 => format!("the invisible character U+{code:04X} stands here"),
            count => format!("{count} invisible characters stand here, the first U+{code:04X}"),
        }
    }
}

/// Unicode's default-ignorable code points, and the marks of interlinear annotation.
fn is_invisible(c: char) -> bool {
    matches!(u32::from(c),
        0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF
        | 0xFFA0 | 0xFFF0..=0xFFFB | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

fn is_tag(c: char) -> bool {
    ('\u{E0000}'..='\u{E007F}').contains(&c)
}

/// What web pages, address books and typeset formulas leave in copied text.
fn may_be_stray(c: char) -> bool {
    matches!(u32::from(c),
        0xAD | 0x34F | 0x61C | 0x200B..=0x200F | 0x202A | 0x202C | 0x2060..=0x2063 | 0x2069
        | 0xFE0E..=0xFE0F | 0xFEFF)
}

fn is_right_to_left(c: char) -> bool {
    ('\u{0590}'..='\u{08FF}').contains(&c) && !is_invisible(c)
}

/// The scripts that are written with joiners or zero-width spaces, from Hebrew to Mongolian.
fn is_complex_script(c: char) -> bool {
    matches!(u32::from(c), 0x590..=0x109F | 0x1780..=0x18AF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC)
}

fn is_ideograph(c: char) -> bool {
    matches!(u32::from(c), 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

fn is_symbol(c: char) -> bool {
    matches!(u32::from(c),
        0xA9 | 0xAE | 0x203C..=0x2BFF | 0x3001..=0x303D | 0x3297..=0x3299 | 0xFF01..=0xFF1F
        | 0x1F000..=0x1FAFF)
}

/// Whether an emoji or a script needs this run between these neighbours.
fn is_needed(before: char, run: &[char], after: char) -> bool {
    match run {
        ['\u{FE0E}' | '\u{FE0F}'] => is_symbol(before) || after == '\u{20E3}',
        ['\u{200D}'] | ['\u{FE0F}', '\u{200D}'] if is_symbol(before) => is_symbol(after),
        ['\u{200B}'..='\u{200D}'] | ['\u{200C}', '\u{200D}'] | ['\u{200D}', '\u{200C}'] => {
            is_complex_script(before) || is_complex_script(after)
        }
        ['\u{FE00}'..='\u{FE02}'] => {
            is_ideograph(before) || is_symbol(before) || is_complex_script(before)
        }
        // No ideograph has more registered variants than these.
        ['\u{E0100}'..='\u{E011F}'] => is_ideograph(before),
        ['\u{180B}'..='\u{180F}'] => ('\u{1820}'..='\u{18AF}').contains(&before),
        ['\u{115F}' | '\u{1160}'] => {
            [before, after].iter().any(|c| ('\u{1100}'..='\u{11FF}').contains(c))
        }
        [tags @ .., '\u{E007F}'] if before == '\u{1F3F4}' => FLAGS.iter().any(|flag| {
            flag.bytes().map(|b| 0xE0000 + u32::from(b)).eq(tags.iter().map(|&tag| u32::from(tag)))
        }),
        _ => false,
    }
}

/// Text in Hebrew or Arabic needs marks, embeddings and isolates, though never an override.
fn sets_direction(run: &[char]) -> bool {
    let is_mark = |c: &char| matches!(u32::from(*c), 0x61C | 0x200E..=0x200F | 0x202A..=0x202C | 0x2066..=0x2069);
    run.len() <= 3 && run.iter().all(is_mark)
}

fn is_message(run: &[char]) -> bool {
    match run {
        // A pattern for emoji spells flags in pieces of up to three tags.
        [first, ..] if *first >= '\u{E0000}' => run.len() > 3,
        // Programs list characters in order, or at least once each.
        _ => run.len() > 64 || (1..run.len()).any(|at| at >= 3 && run[..at].contains(&run[at])),
    }
}

/// Each run of hidden characters, in the parts of `bytes` that are UTF-8.
pub(super) fn find(bytes: &[u8]) -> Vec<(Range<usize>, Run)> {
    let mut found = Vec::new();
    for (span, control) in controls::find(bytes) {
        found.push((span, Run::Control(control)));
    }
    if bytes.is_ascii() {
        return found;
    }
    // Nearly all files are UTF-8 throughout, which is much quicker to tell.
    if let Ok(text) = str::from_utf8(bytes) {
        found.extend(find_in_text(text));
        return found;
    }
    let mut offset = 0;
    for chunk in bytes.utf8_chunks() {
        for (span, run) in find_in_text(chunk.valid()) {
            found.push((offset + span.start..offset + span.end, run));
        }
        offset += chunk.valid().len() + chunk.invalid().len();
    }
    found
}

/// Invisible characters in a row.
struct Invisible {
    span: Range<usize>,
    run: Vec<char>,
    is_needed: bool,
}

/// Where the first invisible character from an offset on is. Most text is ASCII, and is skipped.
fn next_invisible(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at += encoding_rs::Encoding::ascii_valid_up_to(&text.as_bytes()[at..]);
        let character = text[at..].chars().next()?;
        if is_invisible(character) {
            return Some(at);
        }
        at += character.len_utf8();
    }
}

fn invisible_runs(text: &str) -> impl Iterator<Item = Invisible> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = next_invisible(text, end)?;
        let run: Vec<char> = text[start..].chars().take_while(|&c| is_invisible(c)).collect();
        end = start + run.iter().map(|c| c.len_utf8()).sum::<usize>();
        let before = text[..start].chars().next_back().unwrap_or(' ');
        let after = text[end..].chars().next().unwrap_or(' ');
        Some(Invisible { span: start..end, is_needed: is_needed(before, &run, after), run })
    })
}

fn find_in_text(text: &str) -> Vec<(Range<usize>, Run)> {
    let mut found = Vec::new();
    let mut has_right_to_left = None;
    let mut strays: Vec<(usize, char)> = Vec::new();
    for Invisible { span: Range { start, end }, run, is_needed } in invisible_runs(text) {
        let is_direction = sets_direction(&run)
            && *has_right_to_left.get_or_insert_with(|| text.contains(is_right_to_left));
        if is_direction || is_needed {
            continue;
        }
        if run.len() > 2 || !run.iter().all(|&c| may_be_stray(c)) {
            let is_message = is_message(&run);
            found
                .push((start..end, Run::Invisible { first: run[0], count: run.len(), is_message }));
            continue;
        }
        if strays.last().is_some_and(|(last, _)| start - last > CROWD_GAP) {
            strays.clear();
        }
        strays.push((start, run[0]));
        if strays.len() == CROWD {
            let (crowd_start, first) = strays[0];
            // A list in a program names each character once, and a message repeats a few.
            // A pattern for emoji repeats only these two.
            let is_message = strays.iter().any(|(_, c)| {
                !matches!(c, '\u{200D}' | '\u{FE0F}')
                    && strays.iter().filter(|(_, other)| other == c).count() > 2
            });
            found.push((crowd_start..end, Run::Invisible { first, count: CROWD, is_message }));
        }
    }
    found
}

/// The text with a visible mark for each character that is hidden or would steer a terminal.
pub(crate) fn reveal(text: &str) -> Cow<'_, str> {
    let is_steering = |c: char| c != '\t' && steers_terminal(c);
    if !text.contains(|c| is_steering(c) || is_invisible(c)) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let mut copied = 0;
    for Invisible { span, run, .. } in invisible_runs(text).filter(|it| !it.is_needed) {
        shown.push_str(&text[copied..span.start]);
        shown.extend(run.iter().map(|_| '\u{FFFD}'));
        copied = span.end;
    }
    shown.push_str(&text[copied..]);
    shown.replace(is_steering, "\u{FFFD}").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_text_of_any_kind_is_found() {
        for text in [
            "Be kind.\u{E0072}\u{E006D}\u{E0020}",
            "invoice\u{202E}fdp.exe",
            "שלום \u{202E}fdp.exe",
            "if admin \u{2066}// check",
            "😀\u{E0158}\u{E0155}",
            "字\u{E0158}",
            "a\u{FE01}",
            "a\u{200B}\u{200C}\u{200B}",
            "می\u{200C}\u{200D}\u{200C}\u{200C}خواهم",
            "a\u{3164}b",
            "a\x1B[8mhidden\x1B[0m",
            "a\u{2062}\u{2064}",
            "\u{1F3F4}\u{E0072}\u{E006D}\u{E0072}\u{E0066}\u{E007F}",
            &"a\u{200B}b\u{200C}".repeat(10),
        ] {
            assert_eq!(find(text.as_bytes()).len(), 1, "{text:?}");
        }
    }

    #[test]
    fn what_scripts_and_emoji_need_passes() {
        for text in [
            "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
            "\u{2067}שלום\u{2069}",
            "👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 🏳\u{FE0F}\u{200D}⚧\u{FE0F} 👩🏽\u{200D}💻",
            "1\u{FE0F}\u{20E3} ⚠\u{FE0F} ℹ\u{FE0F}",
            "می\u{200C}خواهم क्\u{200D}ष ന്\u{200D} ภาษา\u{200B}ไทย",
            "葛\u{E0100}城 ∩\u{FE00}",
            "The area of a circle is π\u{2062}r², as is well known.\n",
            "You can call the desk on \u{202A}+1 555 0100\u{202C} at any time.\n",
            "## A heading that was copied from a site[\u{200B}](#heading)\n",
        ] {
            assert_eq!(find(text.repeat(20).as_bytes()), [], "{text:?}");
        }
    }
}
