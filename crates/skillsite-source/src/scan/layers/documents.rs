//! Where a PNG or a PDF keeps compressed text.

use std::{borrow::Cow, sync::LazyLock};

use memchr::memmem;
use regex::bytes::Regex;

pub(super) const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";

/// The zlib stream of each compressed text chunk.
pub(super) fn png_texts(png: &[u8]) -> Vec<&[u8]> {
    let mut streams = Vec::new();
    let mut rest = &png[PNG_SIGNATURE.len()..];
    // A chunk is its length, its type, its data and a checksum of four bytes.
    while let Some((length, after)) = rest.split_first_chunk()
        && let Some((kind, after)) = after.split_first_chunk()
        && let Some((data, after)) = after.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        match (kind, after_field(data)) {
            (b"zTXt", [_method, stream @ ..]) => streams.push(stream),
            // A language and a translated keyword come before the text.
            (b"iTXt", [1, _method, fields @ ..]) => streams.push(after_field(after_field(fields))),
            _ => {}
        }
        rest = after.get(4..).unwrap_or_default();
    }
    streams
}

fn after_field(data: &[u8]) -> &[u8] {
    memchr::memchr(0, data).map_or(&[], |end| &data[end + 1..])
}

/// Each stream that is neither a picture nor a font.
pub(super) fn pdf_streams(pdf: &[u8]) -> Vec<&[u8]> {
    static NOT_TEXT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)/Subtype\s*/(Image|Type1C|CIDFontType0C|OpenType)|/Length1\b")
            .expect("a valid pattern")
    });
    let mut streams = Vec::new();
    let mut rest = pdf;
    while let Some(end) = memmem::find(rest, b"endstream") {
        if let Some(keyword) = memmem::find(&rest[..end], b"stream") {
            let object = memmem::rfind(&rest[..keyword], b" obj").unwrap_or(0);
            if !NOT_TEXT.is_match(&rest[object..keyword]) {
                streams.push(rest[keyword + "stream".len()..end].trim_ascii_start());
            }
        }
        rest = &rest[end + "endstream".len()..];
    }
    streams
}

/// Joins the pieces into which a page cuts a word to space its letters, as in `[(to)-20(ken)]`.
/// A wider gap stands for a space.
pub(super) fn without_kerning(page: &[u8]) -> Cow<'_, [u8]> {
    static KERNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\) ?(\d{1,3}|-1?\d{1,2})(\.\d+)? ?\(").expect("a valid pattern")
    });
    KERNING.replace_all(page, &b""[..])
}
