//! The credentials in a CSV or TSV table, which only the header of their column gives away.
//!
//! Each cell of such a column is judged as if it read `HEADER: VALUE`. Of any other text, only the
//! first line is looked at.

use std::ops::Range;

use super::{Credential, context, find};

const DELIMITERS: &[u8] = b"|;,\t";
/// A longer first line is no header.
const MAX_HEADER: usize = 16 << 10;
/// A longer cell is no column's name.
const MAX_NAME: usize = 64;

/// Every real-looking credential under a header that names one, in order.
pub(crate) fn find_in_columns(bytes: &[u8]) -> Vec<Credential> {
    let Some(header) = header_line(bytes) else { return Vec::new() };
    let count = |delimiter: &&u8| memchr::memchr_iter(**delimiter, &bytes[header.clone()]).count();
    let delimiter = *DELIMITERS.iter().max_by_key(count).unwrap_or(&b',');

    let cells = Cells { bytes: &bytes[..header.end], at: header.start, column: 0, delimiter };
    let names: Vec<Option<&[u8]>> = cells.map(|(_, cell)| secret_name(&bytes[cell])).collect();
    if names.iter().all(Option::is_none) {
        return Vec::new();
    }

    let mut found = Vec::new();
    for (column, cell) in (Cells { bytes, at: header.end, column: 0, delimiter }) {
        let Some(Some(name)) = names.get(column) else { continue };
        let line = [name, &b": "[..], &bytes[cell.clone()]].concat();
        let value_start = line.len() - cell.len();
        if let Some(credential) = find(&line).into_iter().find(|it| it.span.start >= value_start) {
            // All the rest of the cell, since a password may hold any character.
            let start = cell.start + credential.span.start - value_start;
            found.push(Credential { span: start..cell.end, kind: credential.kind });
        }
    }
    found
}

/// The first line that is not blank, a comment or Excel's `sep=`.
fn header_line(bytes: &[u8]) -> Option<Range<usize>> {
    let near = &bytes[..bytes.len().min(MAX_HEADER)];
    let mut start = if near.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    loop {
        let end = start + memchr::memchr2(b'\n', b'\r', &near[start..])?;
        let line = &near[start..end];
        if !line.is_empty() && !line.starts_with(b"# ") && !line.starts_with(b"sep=") {
            return Some(start..end);
        }
        start = end + 1;
    }
}

/// A column's name without a remark such as `(prod)`, if it ends with a word that announces a secret.
fn secret_name(cell: &[u8]) -> Option<&[u8]> {
    let name = cell.split(|byte| b"([".contains(byte)).next()?.trim_ascii();
    let name = name.strip_prefix(b"\"").unwrap_or(name);
    let name = name.strip_suffix(b"\"").unwrap_or(name).trim_ascii();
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
            if is_quoted && byte == b'"' {
                is_within_quotes = !is_within_quotes;
            } else if !is_within_quotes && [self.delimiter, b'\n', b'\r'].contains(&byte) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::credentials::tests::{LETTERS_AND_DIGITS, random};

    fn found_in(table: &str) -> Vec<String> {
        let table = table.replace('@', &random(1, 32, LETTERS_AND_DIGITS));
        let found = find_in_columns(table.as_bytes());
        found.into_iter().map(|credential| table[credential.span].to_owned()).collect()
    }

    #[test]
    fn a_secret_is_found_under_its_header_however_the_table_was_saved() {
        for table in [
            "user,password\nann,@\n",
            "Access key ID,Secret access key\r\nx,@",
            "\u{FEFF}api_key\tsize\n@\t5\"\n",
            "size\ttoken\n5\"\t@\n",
            "sep=;\nname;API Key (prod)\na,b;@\n",
            "# Exported today\n\"note\", \"Token\"\n\"a, \"\"b\"\"\nc\", \"@\"\n",
            "client_secret\r@\r",
        ] {
            let found = found_in(table);
            assert_eq!(found.len(), 1, "{table:?}");
            assert!(found[0].starts_with(&random(1, 32, LETTERS_AND_DIGITS)), "{table:?}");
        }
    }

    #[test]
    fn other_columns_and_placeholders_pass() {
        for table in [
            "id,password\n@,YOUR_PASSWORD\n@,\n",
            "key,password_hash,next_page_token,public_key\n@,@,@,@\n",
            "token,count\nthe,12\n",
            "---\npassword\n@\n",
        ] {
            assert_eq!(found_in(table), [""; 0], "{table:?}");
        }
    }
}
