//! A text file of the source, in the one form that all offsets refer to: UTF-8, LF, no BOM.

use std::{
    borrow::Cow,
    ops::Range,
    sync::{Arc, OnceLock},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{
    diagnostic::Location,
    scan::{self, Mask},
};

/// How much of a long line is shown on each side of a finding.
const CONTEXT_BYTES: usize = 100;

/// How far on each side of a finding secrets are looked for, to be masked in it.
const MASK_REACH: usize = 16 << 10;

/// A file's path and text.
#[derive(Debug, Clone)]
pub struct SourceFile {
    /// The path relative to the source folder.
    pub path: String,
    /// The text, whatever encoding and line ends it was saved with.
    pub text: Arc<str>,
    /// Set once the scan has found nothing in the text, which spares each finding its own search.
    is_clean: OnceLock<()>,
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.text == other.text
    }
}

/// A change to a [`SourceFile`]'s text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace; empty for an insertion.
    pub span: Range<usize>,
    /// What to put there.
    pub text: String,
}

impl SourceFile {
    /// A file whose text is already UTF-8 with LF.
    pub fn new(path: String, text: impl Into<Arc<str>>) -> Self {
        Self { path, text: text.into(), is_clean: OnceLock::new() }
    }

    /// Notes that the text holds nothing to mask. It must not be changed afterwards.
    pub(crate) fn mark_clean(&self) {
        self.is_clean.get_or_init(|| ());
    }

    /// Decodes a file. Also says whether that lost nothing.
    pub fn decode(path: &str, bytes: &[u8]) -> (Self, bool) {
        let (text, _, had_errors) = UTF_8.decode(bytes);
        let text = match memchr::memchr(b'\r', text.as_bytes()) {
            Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            None => text,
        };
        (Self::new(path.to_owned(), text), !had_errors)
    }

    /// The line, column and excerpt for some bytes of the text, and a mask that knows the secrets
    /// around them.
    pub(crate) fn locate(&self, span: Range<usize>) -> (Location, Mask) {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end =
            text.floor_char_boundary(span.end.clamp(start, line_end).min(start + CONTEXT_BYTES));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_start);
        let to = text.floor_char_boundary(end + CONTEXT_BYTES).min(line_end);

        // Secrets are found before the line is cut, since a part of one cannot be recognised.
        let near_start = text.floor_char_boundary(start.saturating_sub(MASK_REACH));
        let near = &text[near_start..text.floor_char_boundary(start + MASK_REACH)];
        let mut mask = Mask::default();
        let mut secrets = Vec::new();
        if self.is_clean.get().is_none() {
            secrets = mask.learn(near);
            // What gives a table's cell away is its header, however far that is.
            let so_far = &text.as_bytes()[..near_start + near.len()];
            let mut cells = scan::find_in_columns(so_far);
            if near_start > 0 && text[line_start..].trim_start().starts_with('|') {
                cells.extend(scan::find_credentials(so_far));
            }
            for cell in cells {
                if cell.span.end > near_start {
                    secrets.push(
                        cell.span.start.saturating_sub(near_start)..cell.span.end - near_start,
                    );
                }
            }
        }
        let starred = scan::star_out(near, secrets);
        let line = mask.apply(&starred[from - near_start..to - near_start]);
        let [before, meant, after] = [from..start, start..end, end..to]
            .map(|part| scan::reveal(&line[part.start - from..part.end - from]));
        let location = Location {
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1,
            column: text[line_start..start].chars().count() + 1,
            highlight: before.len()..before.len() + meant.len(),
            source_line: [before, meant, after].concat(),
        };
        (location, mask)
    }
}

impl Edit {
    /// Applies edits to a text. Of two that overlap, the first is made.
    pub fn apply<'a>(text: &'a str, edits: &[Self]) -> Cow<'a, str> {
        if edits.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut edits: Vec<&Self> = edits.iter().collect();
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let mut edited = String::with_capacity(text.len() + 64);
        let mut copied = 0;
        for edit in edits {
            if edit.span.start >= copied {
                edited.extend([&text[copied..edit.span.start], &edit.text]);
                copied = edit.span.end;
            }
        }
        Cow::Owned(edited + &text[copied..])
    }

    /// Applies edits to a file as it was saved: its encoding, BOM and line ends stay as they are.
    pub fn apply_to_saved(saved: &[u8], edits: &[Self]) -> Vec<u8> {
        let (encoding, bom) = Encoding::for_bom(saved).unwrap_or((UTF_8, 0));
        let text = encoding.decode_without_bom_handling(&saved[bom..]).0;
        // Where each CRLF stands in the text that the edits refer to.
        let crlfs: Vec<usize> =
            text.match_indices("\r\n").enumerate().map(|(n, (at, _))| at - n).collect();
        let shifted = |offset: usize| offset + crlfs.partition_point(|&at| at < offset);
        let line_end = if crlfs.is_empty() { "\n" } else { "\r\n" };
        let edits: Vec<Self> = edits
            .iter()
            .map(|edit| Self {
                span: shifted(edit.span.start)..shifted(edit.span.end),
                text: edit.text.replace('\n', line_end),
            })
            .collect();
        let edited = Self::apply(&text, &edits);
        let mut bytes = saved[..bom].to_vec();
        match encoding {
            _ if encoding == UTF_16LE => {
                bytes.extend(edited.encode_utf16().flat_map(u16::to_le_bytes))
            }
            _ if encoding == UTF_16BE => {
                bytes.extend(edited.encode_utf16().flat_map(u16::to_be_bytes))
            }
            _ => bytes.extend(edited.as_bytes()),
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_touches_no_other_byte_of_the_saved_file() {
        let utf16 =
            |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let saved = utf16("\u{FEFF}名: x\r\nversion: 1\r\nmixed\nend");
        let (file, _) = SourceFile::decode("a", &saved);
        let at = file.text.find('1').unwrap();
        let edit = Edit { span: at..at + 1, text: "2\nb: 3".into() };
        assert_eq!(
            Edit::apply_to_saved(&saved, &[edit]),
            utf16("\u{FEFF}名: x\r\nversion: 2\r\nb: 3\r\nmixed\nend")
        );
    }

    #[test]
    fn a_location_counts_characters_and_cuts_a_long_line() {
        let text = format!("one\n{}here{}\n", "字".repeat(500), "x".repeat(500));
        let at = text.find("here").unwrap();
        let (location, _) = SourceFile::new("a".into(), text).locate(at..at + 4);
        assert_eq!((location.line, location.column), (2, 501));
        assert_eq!(&location.source_line[location.highlight], "here");
        assert!(location.source_line.len() < 210);
    }
}
