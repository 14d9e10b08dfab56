//! Finds and decodes base64 in either alphabet, on one line or wrapped.

use std::ops::Range;

use ::base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

/// The shortest credential takes this many digits.
const MIN_DIGITS: usize = 24;

/// No run starts this early in a window that has a space later on.
const SKIPPED: usize = MIN_DIGITS - 16;

/// Programs wrap base64 at 60 digits or more.
const MIN_WRAPPED_LINE: usize = 60;

/// An encoded credential brings this many capitals itself, whatever stands around it.
const ENOUGH_CAPITALS: usize = 8;

/// The longest run that may be part of a path or a name.
const MAX_JOINED: usize = 2048;

static ENGINE: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// A stretch of text that may be base64.
pub(super) struct Run {
    pub(super) span: Range<usize>,
    /// Without line breaks.
    pub(super) digits: Vec<u8>,
}

impl Run {
    /// Four digits make a group, and in `/path/to/BASE64` it is not known where the groups start.
    pub(super) fn possible_starts(&self) -> Range<usize> {
        let may_be_joined =
            self.digits.len() <= MAX_JOINED && !self.digits.iter().all(u8::is_ascii_alphanumeric);
        if may_be_joined { 0..4 } else { 0..1 }
    }
}

/// A table, because comparisons would be branches that prose makes unpredictable.
static DIGITS: [bool; 256] = {
    let mut digits = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        digits[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
        byte += 1;
    }
    digits
};

fn is_digit(byte: u8) -> bool {
    DIGITS[usize::from(byte)]
}

pub(super) fn runs(bytes: &[u8]) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut start = 0;
    while let Some(window) = bytes.get(start..start + MIN_DIGITS) {
        // Prose has a space in nearly any 16 bytes, and without an early exit they are tested at once.
        if window[SKIPPED..].iter().fold(false, |any, &byte| any | (byte == b' ')) {
            start += SKIPPED + 1;
            continue;
        }
        if let Some(other) = window.iter().rposition(|&byte| !is_digit(byte)) {
            start += other + 1;
            continue;
        }
        let run = run_at(bytes, start);
        start = run.span.end;
        // Paths and names have few capitals.
        let capitals = run.digits.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        if capitals >= ENOUGH_CAPITALS || capitals * 8 >= run.digits.len() {
            runs.push(run);
        }
    }
    runs
}

fn run_at(bytes: &[u8], start: usize) -> Run {
    let mut run = Run { span: start..start, digits: Vec::new() };
    let mut line_start = start;
    loop {
        let length = bytes[line_start..].iter().take_while(|&&byte| is_digit(byte)).count();
        if length == 0 {
            return run;
        }
        run.span.end = line_start + length;
        run.digits.extend(&bytes[line_start..run.span.end]);
        let rest = &bytes[run.span.end..];
        let gap = rest.iter().take_while(|byte| b" \t\r\n\",".contains(byte)).count();
        if length < MIN_WRAPPED_LINE || length % 4 != 0 || !rest[..gap].contains(&b'\n') {
            return run;
        }
        line_start = run.span.end + gap;
    }
}

/// Decodes digits without padding. Anything else gives no bytes.
pub(in crate::scan) fn decode(digits: &[u8]) -> Vec<u8> {
    let standard = |digit: &u8| match digit {
        b'-' => b'+',
        b'_' => b'/',
        other => *other,
    };
    // One digit alone is less than a byte.
    let whole = digits.len() - usize::from(digits.len() % 4 == 1);
    ENGINE.decode(digits[..whole].iter().map(standard).collect::<Vec<u8>>()).unwrap_or_default()
}
