//! The cells of a CSV, TSV or Markdown table that a name announces as secrets: their column's
//! header or, in a column of values, an earlier cell of their row.
//!
//! Of most texts that are no table, only the first lines are looked at.

use std::ops::Range;

use super::context;

const DELIMITERS: &[u8] = b"|;,\t";
/// A longer first line is no header.
const MAX_HEADER: usize = 16 << 10;
/// A longer cell is no column's name.
const MAX_NAME: usize = 64;

/// How the line under a Markdown table's header starts.
pub(super) const RULE_STARTS: [&str; 4] = ["|-", "| -", "|:-", "| :-"];

/// How a code block that holds a table starts.
pub(super) const FENCES: [&str; 2] = ["```csv", "```tsv"];

/// A cell, and the name that announces it as a secret.
pub(super) struct SecretCell<'a> {
    pub(super) name: &'a [u8],
    pub(super) place: Range<usize>,
}

/// What a header says of the cells under it.
#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    Secrets(&'a [u8]),
    Values,
    Other,
}

/// Those of a text that is one table, in order.
pub(super) fn in_delimited(bytes: &[u8]) -> Vec<SecretCell<'_>> {
    let Some(header) = header_line(bytes) else { return Vec::new() };
    let count = |delimiter: &&u8| memchr::memchr_iter(**delimiter, &bytes[header.clone()]).count();
    let delimiter = *DELIMITERS.iter().max_by_key(count).unwrap_or(&b',');
    let columns = columns(bytes, header.clone(), delimiter);
    let cells = || Cells { bytes, at: header.end, column: 0, delimiter };
    if columns.iter().all(|it| *it == Column::Other) || !are_rows(cells(), columns.len()) {
        return Vec::new();
    }
    secret_cells(&columns, cells())
}

/// Adds those of the code block whose text starts at `start`. Gives the place where it ends.
pub(super) fn in_fence<'a>(
    bytes: &'a [u8],
    start: usize,
    found: &mut Vec<SecretCell<'a>>,
) -> usize {
    let end = memchr::memmem::find(&bytes[start..], b"```").map_or(bytes.len(), |at| start + at);
    // The rest of the fence's line may hold a title.
    let start = memchr::memchr(b'\n', &bytes[start..end]).map_or(end, |at| start + at);
    for SecretCell { name, place } in in_delimited(&bytes[start..end]) {
        found.push(SecretCell { name, place: start + place.start..start + place.end });
    }
    end
}

/// Whether at least half of the lines look like rows: with a delimiter or, under a single name, one
/// word. Prose and code can also start with a line such as `## Get a token`.
fn are_rows(cells: Cells, columns: usize) -> bool {
    let bytes = cells.bytes;
    let (mut lines, mut rows) = (0, 0);
    for (column, place) in cells {
        let cell = bytes[place].trim_ascii();
        let starts_line = column == 0 && !cell.is_empty();
        let is_row = if columns == 1 { starts_line && !cell.contains(&b' ') } else { column == 1 };
        lines += usize::from(starts_line);
        rows += usize::from(is_row);
    }
    2 * rows >= lines
}

/// Adds those of a Markdown table, if the line under its header starts at `rule`. Gives
/// the place up to which the text was searched.
pub(super) fn in_markdown<'a>(
    bytes: &'a [u8],
    rule: usize,
    found: &mut Vec<SecretCell<'a>>,
) -> usize {
    let Some(header) = line_above_rule(bytes, rule) else { return rule };
    let columns = columns(bytes, header, b'|');
    if columns.iter().all(|it| *it == Column::Other) {
        return rule;
    }
    let lines = bytes[rule..].split_inclusive(|&byte| byte == b'\n');
    let rows = lines.take_while(|line| line.trim_ascii_start().starts_with(b"|"));
    let end = rule + rows.map(<[u8]>::len).sum::<usize>();
    let cells = Cells { bytes: &bytes[..end], at: rule, column: 0, delimiter: b'|' };
    found.extend(secret_cells(&columns, cells));
    end
}

/// The line before, if a line such as `|---|:-:|` starts at `rule`.
fn line_above_rule(bytes: &[u8], rule: usize) -> Option<Range<usize>> {
    let end = bytes[..rule].iter().rposition(|&byte| byte != b' ')?;
    if bytes[end] != b'\n' {
        return None;
    }
    let after = bytes[rule..].iter().find(|byte| !b"|-: \r".contains(byte));
    let start = memchr::memrchr(b'\n', &bytes[..end]).map_or(0, |at| at + 1);
    (after == Some(&b'\n')).then(|| start..start + bytes[start..end].trim_ascii_end().len())
}

fn columns(bytes: &[u8], header: Range<usize>, delimiter: u8) -> Vec<Column<'_>> {
    let cells = Cells { bytes: &bytes[..header.end], at: header.start, column: 0, delimiter };
    let column = |cell| match secret_name(cell) {
        Some(name) => Column::Secrets(name),
        None if name_in(cell).is_some_and(|it| it.eq_ignore_ascii_case(b"value")) => Column::Values,
        None => Column::Other,
    };
    cells.map(|(_, cell)| column(&bytes[cell])).collect()
}

fn secret_cells<'a>(columns: &[Column<'a>], cells: Cells<'a>) -> Vec<SecretCell<'a>> {
    let bytes = cells.bytes;
    let mut found = Vec::new();
    let mut name_in_row = None;
    for (column, place) in cells {
        if column == 0 {
            name_in_row = None;
        }
        let name = match columns.get(column) {
            Some(Column::Secrets(name)) => Some(*name),
            Some(Column::Values) => name_in_row,
            _ => None,
        };
        name_in_row = name_in_row.or_else(|| secret_name(&bytes[place.clone()]));
        found.extend(name.map(|name| SecretCell { name, place }));
    }
    found
}

/// The first line that is not blank, a comment, a title or Excel's `sep=`.
fn header_line(bytes: &[u8]) -> Option<Range<usize>> {
    let near = &bytes[..bytes.len().min(MAX_HEADER)];
    let start = if near.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    let first = line_after_remarks(near, start)?;
    let has_cells =
        |line: &Range<usize>| near[line.clone()].iter().any(|it| DELIMITERS.contains(it));
    if has_cells(&first) || secret_name(&near[first.clone()]).is_some() {
        return Some(first);
    }
    // The first may be a title with no empty cells after it.
    line_after_remarks(near, first.end).filter(has_cells)
}

fn line_after_remarks(bytes: &[u8], mut start: usize) -> Option<Range<usize>> {
    loop {
        let end = start + memchr::memchr2(b'\n', b'\r', &bytes[start..])?;
        let line = &bytes[start..end];
        let is_remark = line.starts_with(b"# ") || line.starts_with(b"sep=") || is_title(line);
        if !line.is_empty() && !is_remark {
            return Some(start..end);
        }
        start = end + 1;
    }
}

/// Whether all cells but the first are empty, as in the rows above a spreadsheet's table.
fn is_title(line: &[u8]) -> bool {
    let mut cells = line.split(|byte| DELIMITERS.contains(byte));
    let first = cells.next().unwrap_or_default();
    first.len() < line.len() && cells.all(<[u8]>::is_empty) && secret_name(first).is_none()
}

/// A cell's text without its markup, or a remark such as `(prod)`.
fn name_in(cell: &[u8]) -> Option<&[u8]> {
    let name = cell.split(|byte| b"([".contains(byte)).next()?.trim_ascii_end();
    let name = name.strip_suffix(b"</code>").unwrap_or(name);
    let is_in_name = |byte: &u8| !b" \t\"'`*".contains(byte);
    Some(&name[name.iter().position(is_in_name)?..=name.iter().rposition(is_in_name)?])
}

/// The name in a cell, if it ends with a word that announces a secret.
fn secret_name(cell: &[u8]) -> Option<&[u8]> {
    let name = name_in(cell)?;
    let ends_with = |word: &str| {
        name[name.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes())
    };
    let is_secret = context::MARKERS.iter().any(|(word, _)| ends_with(word));
    (is_secret && name.len() <= MAX_NAME).then_some(name)
}

/// The column and the place of each cell, with any quotes around it.
struct Cells<'a> {
    bytes: &'a [u8],
    at: usize,
    column: usize,
    delimiter: u8,
}

impl Iterator for Cells<'_> {
    type Item = (usize, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.bytes.get(self.at..)?;
        // Within an unquoted cell, a quote is a character like any other.
        let is_quoted = rest.iter().find(|&&byte| byte != b' ') == Some(&b'"');
        let mut is_within_quotes = false;
        let mut length = 0;
        for &byte in rest {
            let backslashes = || rest[..length].iter().rev().take_while(|it| **it == b'\\').count();
            let is_escaped = byte == b'|' && backslashes() % 2 == 1;
            if is_quoted && byte == b'"' {
                is_within_quotes = !is_within_quotes;
            } else if !is_within_quotes
                && !is_escaped
                && [self.delimiter, b'\n', b'\r'].contains(&byte)
            {
                break;
            }
            length += 1;
        }
        let cell = (self.column, self.at..self.at + length);
        self.column = if rest.get(length) == Some(&self.delimiter) { self.column + 1 } else { 0 };
        self.at += length + 1;
        Some(cell)
    }
}
