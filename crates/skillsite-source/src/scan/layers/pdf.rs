//! Where a PDF keeps compressed text, and how its pages spell a word.

use std::{borrow::Cow, sync::LazyLock};

use memchr::memmem;
use regex::bytes::{Captures, Regex};

/// Each stream that is neither a picture nor a font, as the zlib stream that it probably is.
pub(super) fn streams(pdf: &[u8]) -> Vec<Cow<'_, [u8]>> {
    // The word alone also stands in titles and in `application/octet-stream`.
    static KEYWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r">>\s*stream\s"));
    static NOT_TEXT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"/Subtype\s*/(Image|Type1C|CIDFontType0C|OpenType)|/Length1\b"));
    let mut streams = Vec::new();
    let mut rest = pdf;
    while let Some(end) = memmem::find(rest, b"endstream") {
        let object = &rest[..end];
        rest = &rest[end + "endstream".len()..];
        let Some(keyword) = KEYWORD.find(object) else { continue };
        let before = &object[..keyword.start()];
        let dictionary = &before[memmem::rfind(before, b" obj").unwrap_or(0)..];
        if NOT_TEXT.is_match(dictionary) {
            continue;
        }
        let stream = object[keyword.end()..].trim_ascii_start();
        streams.push(match memmem::find(dictionary, b"/ASCII85Decode") {
            Some(_) => Cow::Owned(decode_ascii85(stream)),
            None => Cow::Borrowed(stream),
        });
    }
    streams
}

/// ReportLab and Distiller wrap their compressed streams in this: five digits for four bytes.
fn decode_ascii85(encoded: &[u8]) -> Vec<u8> {
    let mut digits = Vec::new();
    for &byte in encoded {
        match byte {
            b'!'..=b'u' => digits.push(u32::from(byte - b'!')),
            b'z' => digits.extend([0; 5]),
            b'~' => break,
            _ => {}
        }
    }
    let mut bytes = Vec::new();
    for group in digits.chunks(5) {
        // A short last group is filled up with the highest digit.
        let filled = group.iter().copied().chain([84; 4]).take(5);
        let value = filled.fold(0_u32, |value, digit| value.wrapping_mul(85).wrapping_add(digit));
        bytes.extend(&value.to_be_bytes()[..group.len() - 1]);
    }
    bytes
}

/// A page with its words as they read. It may write one in hex, as in `<746f>`, and cut it into
/// pieces to space its letters, as in `[(to)-20(ken)]`. A wider gap stands for a space.
pub(super) fn with_plain_words(page: &[u8]) -> Vec<u8> {
    // Other codes than those of printable ASCII are the numbers of glyphs.
    static HEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"<((?:[2-7][0-9A-Fa-f])+)>"));
    static KERNING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\) ?(\d{1,3}|-1?\d{1,2})(\.\d+)? ?\("));
    let page = HEX.replace_all(page, |hex: &Captures| {
        let letters = hex[1].chunks(2).filter_map(hex_byte);
        [b'('].into_iter().chain(letters).chain([b')']).collect::<Vec<u8>>()
    });
    KERNING.replace_all(&page, &b""[..]).into_owned()
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn pattern(over_bytes: &str) -> Regex {
    Regex::new(&format!("(?-u){over_bytes}")).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    // A fuzzer seldom changes a compressed stream without breaking it, and so rarely gets here.
    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_word_is_read_whole_after_any_page(
            page in r"([<>()\[\] .-]|[0-9a-f]|<74>|\)-20\(|é){0,40}",
            (start, end) in ("[a-z]{1,9}", "[a-z]{1,9}"),
            gap in -199..=999_i32,
        ) {
            let hex = start.bytes().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
            let read = with_plain_words(format!("{page}\n[<{hex}>{gap}({end})]").as_bytes());
            let word = format!("[({start}{end})]");
            prop_assert!(read.ends_with(word.as_bytes()));
        }

        #[test]
        fn any_ascii85_gives_at_most_four_bytes_for_each_of_its_own(
            stream in r"([!-y]|z|uuuuu|\n|é){0,40}(~>)?",
        ) {
            let pdf = format!("1 0 obj<</Filter/ASCII85Decode>>stream\n{stream}endstream");
            let streams = streams(pdf.as_bytes());
            prop_assert_eq!(streams.len(), 1);
            prop_assert!(streams[0].len() <= 4 * stream.len());
        }
    }
}
