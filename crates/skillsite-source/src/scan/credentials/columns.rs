//! The credentials in a CSV, TSV or Markdown table, which only the header of their column gives away.
//!
//! Each cell of such a column is judged as if it read `HEADER: VALUE`. Of a text that is no table,
//! only the first line is looked at.

use std::ops::Range;

use super::{Credential, context, find};

const DELIMITERS: &[u8] = b"|;,\t";
/// A longer first line is no header.
const MAX_HEADER: usize = 16 << 10;
/// A longer cell is no column's name.
const MAX_NAME: usize = 64;

/// How the line under a Markdown table's header starts.
pub(super) const RULE_STARTS: [&str; 4] = ["|-", "| -", "|:-", "| :-"];

/// Every real-looking credential under a header that names one, in order.
pub(crate) fn find_in_columns(bytes: &[u8]) -> Vec<Credential> {
    let Some(header) = header_line(bytes) else { return Vec::new() };
    let count = |delimiter: &&u8| memchr::memchr_iter(**delimiter, &bytes[header.clone()]).count();
    let delimiter = *DELIMITERS.iter().max_by_key(count).unwrap_or(&b',');
    let names = secret_names(bytes, header.clone(), delimiter);
    if names.iter().all(Option::is_none) {
        return Vec::new();
    }
    find_under(&names, Cells { bytes, at: header.end, column: 0, delimiter })
}

/// Adds the credentials of a Markdown table, if the line under its header starts at `rule`. Gives
/// the place up to which the text was searched.
pub(super) fn find_in_markdown(bytes: &[u8], rule: usize, found: &mut Vec<Credential>) -> usize {
    let Some(header) = line_above_rule(bytes, rule) else { return rule };
    let names = secret_names(bytes, header, b'|');
    if names.iter().all(Option::is_none) {
        return rule;
    }
    let lines = bytes[rule..].split_inclusive(|&byte| byte == b'\n');
    let rows = lines.take_while(|line| line.trim_ascii_start().starts_with(b"|"));
    let end = rule + rows.map(<[u8]>::len).sum::<usize>();
    let cells = Cells { bytes: &bytes[..end], at: rule, column: 0, delimiter: b'|' };
    found.extend(find_under(&names, cells));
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

/// For each column, its name if that announces a secret.
fn secret_names(bytes: &[u8], header: Range<usize>, delimiter: u8) -> Vec<Option<&[u8]>> {
    let cells = Cells { bytes: &bytes[..header.end], at: header.start, column: 0, delimiter };
    cells.map(|(_, cell)| secret_name(&bytes[cell])).collect()
}

fn find_under(names: &[Option<&[u8]>], cells: Cells) -> Vec<Credential> {
    let bytes = cells.bytes;
    let mut found = Vec::new();
    for (column, cell) in cells {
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

/// The first line that is not blank, a comment, a title or Excel's `sep=`.
fn header_line(bytes: &[u8]) -> Option<Range<usize>> {
    let near = &bytes[..bytes.len().min(MAX_HEADER)];
    let mut start = if near.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    loop {
        let end = start + memchr::memchr2(b'\n', b'\r', &near[start..])?;
        let line = &near[start..end];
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

/// A column's name without a remark such as `(prod)`, if it ends with a word that announces a secret.
fn secret_name(cell: &[u8]) -> Option<&[u8]> {
    let name = cell.split(|byte| b"([".contains(byte)).next()?;
    let is_in_name = |byte: &u8| !b" \t\"'`*".contains(byte);
    let name = &name[name.iter().position(is_in_name)?..=name.iter().rposition(is_in_name)?];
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
            "Accounts,,\n,,\nuser,password,note\nann,@,\n",
            "'user','password'\n'ann','@'\n",
        ] {
            let found = found_in(table);
            assert_eq!(found.len(), 1, "{table:?}");
            assert!(found[0].starts_with(&random(1, 32, LETTERS_AND_DIGITS)), "{table:?}");
        }
    }

    #[test]
    fn a_markdown_table_is_searched_wherever_it_stands() {
        let secret = random(1, 32, LETTERS_AND_DIGITS);
        for (table, count) in [
            ("| service | API key |\n|---|---|\n| a | @ |\n| b | `@` |", 2),
            ("  | **Password** | user |\r\n  | :-- | --: |\r\n  | @ | a |\r\n", 1),
            ("| token | commit |\n|-|-|\n| none | @ |\n\n| id | b |\n|-|-|\n| @ | c |\n", 0),
            ("| Token | Use |\n|-|-|\n| `color-background-primary-500` | Buttons |\n", 0),
        ] {
            let text = format!("Text.\n\nMore.\n{}", table.replace('@', &secret));
            assert_eq!(find(text.as_bytes()).len(), count, "{table}");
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
