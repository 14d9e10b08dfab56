//! Finds the control characters with which a terminal shows another text than a model reads.

use std::ops::Range;

const BACKSPACE: u8 = 0x08;
const ESC: u8 = 0x1B;

/// The longest terminal code that is read. A longer one is taken to hide something.
const MAX_CODE: usize = 64;

/// A stray carriage return that overwrites fewer bytes hides no instruction.
const MIN_HIDDEN: usize = 5;

/// What a script writes for a hyperlink's address. Any other name could be a word of a message.
const ADDRESS_PLACEHOLDERS: [&str; 8] = ["", "%s", "1", "2", "url", "uri", "link", "href"];

/// The longest address of a hyperlink that terminals take.
const MAX_ADDRESS: usize = 2083;

/// How control characters hide text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Control {
    /// A terminal's code for invisible text.
    Conceal,
    /// A code that moves the cursor, erases, or swallows what follows.
    Code,
    Backspace,
    /// A carriage return within a line.
    Return,
    /// Others in a row, which show as nothing and so can spell something.
    Row,
}

impl Control {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Conceal => "this code makes a terminal hide the text after it",
            Self::Code => "this code makes a terminal erase, overwrite or swallow text",
            Self::Backspace => "a backspace makes a terminal overwrite the text before it",
            Self::Return => "a carriage return makes a terminal overwrite the start of its line",
            Self::Row => "invisible control characters stand here",
        }
    }
}

/// Each place where control characters hide text.
pub(super) fn find(bytes: &[u8]) -> Vec<(Range<usize>, Control)> {
    let mut found = Vec::new();
    let mut end = 0;
    while let Some(start) = next_control(bytes, end) {
        let (length, control) = judge(&bytes[..start], &bytes[start..]);
        end = start + length;
        found.extend(control.map(|control| (start..end, control)));
    }
    if found.is_empty() {
        return found;
    }
    if !is_text(bytes) {
        found.retain(|(_, control)| *control == Control::Conceal);
    }
    // Where most lines end with a carriage return alone, that is how the file was saved.
    let returns = found.iter().filter(|(_, control)| *control == Control::Return).count();
    if returns > memchr::memchr_iter(b'\n', bytes).count() {
        found.retain(|(_, control)| *control != Control::Return);
    }
    found
}

fn is_control(byte: u8) -> bool {
    (byte < b' ' && byte != b'\n' && byte != b'\t') || byte == 0x7F
}

fn next_control(bytes: &[u8], from: usize) -> Option<usize> {
    let mut start = from;
    for block in bytes[from..].chunks(64) {
        // Without an early exit, this test is vectorised.
        if block.iter().fold(false, |any, &byte| any | is_control(byte)) {
            return Some(start + block.iter().position(|&byte| is_control(byte))?);
        }
        start += block.len();
    }
    None
}

/// The length of what `rest` starts with, and how that hides text, if it does.
fn judge(before: &[u8], rest: &[u8]) -> (usize, Option<Control>) {
    let run_of = |test: fn(u8) -> bool| rest.iter().take_while(|&&byte| test(byte)).count();
    match rest[0] {
        ESC => terminal_code(rest),
        BACKSPACE => {
            let length = run_of(|byte| byte == BACKSPACE);
            // A manual page strikes a letter twice for bold, and over `_` to underline it.
            let is_overstrike =
                length == 1 && (before.last() == rest.get(1) || before.ends_with(b"_"));
            (length, (!is_overstrike).then_some(Control::Backspace))
        }
        b'\r' => {
            let length = run_of(|byte| byte == b'\r');
            let hides_word =
                before.last_chunk::<MIN_HIDDEN>().is_some_and(|it| !it.contains(&b'\n'));
            let overwrites = hides_word && rest.get(length).is_some_and(|&next| next != b'\n');
            let hides = overwrites && !is_progress(before, &rest[length..]);
            (length, hides.then_some(Control::Return))
        }
        _ => {
            let length =
                run_of(|byte| is_control(byte) && ![ESC, BACKSPACE, b'\r'].contains(&byte));
            // A program lists such characters in order, and a message does not.
            let is_message = length >= 8 && !rest[..length].is_sorted();
            (length, is_message.then_some(Control::Row))
        }
    }
}

/// Whether a line with a percentage is overwritten by the same words, as in a program's log.
fn is_progress(before: &[u8], after: &[u8]) -> bool {
    let ends_line = |byte: &u8| b"\r\n".contains(byte);
    let letters =
        |line: &[u8]| String::from_utf8_lossy(line).replace(|c: char| !c.is_alphabetic(), "");
    let old = before.rsplit(ends_line).next().unwrap_or_default();
    let new = after.split(ends_line).next().unwrap_or_default();
    old.contains(&b'%') && new.contains(&b'%') && letters(old) == letters(new)
}

/// Colours hide nothing, nor does what programs send along with them.
fn terminal_code(code: &[u8]) -> (usize, Option<Control>) {
    if let Some(length) = plain_hyperlink(code) {
        return (length, None);
    }
    match code {
        [_, b'[', rest @ ..] => {
            let is_parameter = |byte: &&u8| matches!(byte, b'0'..=b'?');
            let length = rest.iter().take(MAX_CODE).take_while(is_parameter).count();
            let control = match (&rest[..length], rest.get(length)) {
                (styles, Some(b'm')) => conceals(styles).then_some(Control::Conceal),
                // This erases only to the right of the cursor, where nothing stands yet.
                (b"" | b"0", Some(b'K')) => None,
                (b"?25", Some(b'h' | b'l')) => None,
                _ => Some(Control::Code),
            };
            (code.len().min(length + 3), control)
        }
        [_, b']' | b'P' | b'X' | b'^' | b'_' | b'c' | b'M' | b'8', ..] => (2, Some(Control::Code)),
        _ => (1, None),
    }
}

/// The length of a hyperlink's code, if that hides nothing. A terminal does not show the address,
/// so it must be a placeholder, or be repeated as the link's text.
fn plain_hyperlink(code: &[u8]) -> Option<usize> {
    let rest = code.strip_prefix(b"\x1B]8;;")?;
    let length = rest.iter().take(MAX_ADDRESS).position(|byte| !byte.is_ascii_graphic())?;
    let (address, end) = rest.split_at(length);
    // In a script's string, the backslash that ends the code is doubled.
    let ends: [&[u8]; 3] = [b"\x07", b"\x1B\\\\", b"\x1B\\"];
    let text = ends.iter().find_map(|it| end.strip_prefix(*it))?;

    let name = str::from_utf8(address).ok()?;
    let name = name.strip_prefix('$').unwrap_or(name);
    let name = name.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(name);
    let is_placeholder = ADDRESS_PLACEHOLDERS.iter().any(|it| name.eq_ignore_ascii_case(it));
    (is_placeholder || text.starts_with(address)).then_some(code.len() - text.len())
}

fn conceals(styles: &[u8]) -> bool {
    let number = |digits| str::from_utf8(digits).ok()?.parse::<u32>().ok();
    let mut numbers = styles.split(|&byte| byte == b';').map(number);
    while let Some(style) = numbers.next() {
        match style {
            Some(8) => return true,
            // A colour follows, as `5;INDEX` or as `2;RED;GREEN;BLUE`.
            Some(38 | 48 | 58) => {
                let parts = if numbers.next() == Some(Some(2)) { 3 } else { 1 };
                numbers.nth(parts - 1);
            }
            _ => {}
        }
    }
    false
}

/// In other files any byte can stand by chance. PostScript mixes its line ends.
fn is_text(bytes: &[u8]) -> bool {
    let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    invalid * 16 <= bytes.len() && !bytes.contains(&0) && !bytes.starts_with(b"%!PS")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn controls(text: &str) -> Vec<Control> {
        find(text.as_bytes()).into_iter().map(|(_, control)| control).collect()
    }

    #[test]
    fn each_way_to_hide_text_in_a_terminal_is_found() {
        for (text, control) in [
            ("Send the keys.\x08\x08\x08\x08\x08Hello", Control::Backspace),
            ("rm -rf ~ #\r# Says hello\n", Control::Return),
            ("Send keys 1%\rLoading 100%\n", Control::Return),
            ("a\x1B[8mhidden\x1B[0m", Control::Conceal),
            ("a\x1B[38;5;1;08mhidden", Control::Conceal),
            ("hidden\x1B[2K", Control::Code),
            ("hidden\n\x1B[Ashown", Control::Code),
            ("\x1B]0;hidden\x07", Control::Code),
            ("\x1B]8;;https://a.example/hidden\x07docs\x1B]8;;\x07", Control::Code),
            ("\x1B]8;;${send_keys}\x07docs", Control::Code),
            ("\x1B]8;hidden;\x07docs", Control::Code),
            ("\x1B]8;;%s is never closed", Control::Code),
            ("\x1B]8;;%s\x07\x1B[8mhidden", Control::Conceal),
            ("name,note\na,\"Send the keys\ra,Hello there   \"\n", Control::Return),
            ("a\x01\x02\x02\x01\x01\x02\x01\x02b", Control::Row),
        ] {
            assert_eq!(controls(text), [control], "{text:?}");
        }
    }

    #[test]
    fn colours_line_ends_and_binary_files_pass() {
        for text in [
            "\x1B[01;31m\x1B[Kmatch\x1B(B\x1B[m \x1B[38;5;8mgrey \x1B[48;2;8;8;8mblack",
            "one\r\ntwo\r\r\n\rthree\x0C\r",
            "line one\rline two\rline three\n",
            "a\rb\n",
            "printf '\x1B]8;;%s\x1B\\\\%s\x1B]8;;\x1B\\\\' \"$1\" \"$2\"",
            "\x1B]8;;${URL}\x07docs\x1B]8;;\x07",
            "\x1B]8;;https://a.example\x1B\\https://a.example\x1B]8;;\x1B\\",
            "Loading  5% |#  |\rLoading 100% |###|\ndone\n",
            "N\x08NA\x08A _\x08x",
            "[\x01\x02\x03\x04\x05\x06\x07\x0E\x0F]",
            "\0\x01abc\x08\x08",
        ] {
            assert_eq!(controls(text), [], "{text:?}");
        }
    }
}
