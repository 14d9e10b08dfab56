//! Aligned columns for people. A cell holds one inert line, whatever a site or a log put in it.

use skillsite_model::{IndexEntry, text};
use unicode_width::UnicodeWidthStr;

const MAX_CELL: usize = 80;

/// The rows under their headings, or nothing if there are none.
pub(crate) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let tidy = |cell: String| text::shorten(&text::one_line(&cell), MAX_CELL).into_owned();
    let mut rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(tidy)).collect();
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, headings.map(str::to_uppercase));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths);
        let line: String = cells
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width() + 2))
            .collect();
        line.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A table under a title and after a blank line, or nothing if it has no rows.
pub(crate) fn section<const N: usize>(
    title: &str,
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let table = table(headings, rows);
    if table.is_empty() { table } else { format!("\n{title}\n{table}") }
}

/// A cell that is blank where there is no value.
pub(crate) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The version of an index entry, marked if it is on its way out.
pub(crate) fn version(entry: &IndexEntry) -> String {
    format!("{}{}", entry.version, if entry.deprecated { " (deprecated)" } else { "" })
}
