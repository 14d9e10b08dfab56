//! Aligned columns for people. A cell holds one inert line, whatever a site or a log put in it.

use skillsite_model::{IndexEntry, text};
use unicode_width::UnicodeWidthStr;

use super::Format;

const MAX_CELL: usize = 80;

/// The cells of a row, from anything that prints.
macro_rules! row {
    ($($cell:expr),*) => { [$($cell.to_string()),*] };
}
pub(crate) use row;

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

/// A table whose first column, the site, is left out if it is blank throughout.
pub(crate) fn by_site<const N: usize>(
    mut headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = Vec::from_iter(rows);
    if rows.iter().any(|row| !row[0].is_empty()) {
        return table(headings, rows);
    }
    headings[0] = "";
    table(headings, rows).lines().map(|line| line.trim_start().to_owned() + "\n").collect()
}

/// How the commands that give a report print it.
#[derive(clap::Args)]
pub(crate) struct Layout {
    /// How to print
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// The most rows in each table; JSON has all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

impl Layout {
    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// A table under a title and after a blank line, or nothing if it has no rows.
    pub(crate) fn section<const N: usize>(
        &self,
        title: &str,
        headings: [&str; N],
        mut rows: impl Iterator<Item = [String; N]>,
    ) -> String {
        let table = table(headings, rows.by_ref().take(self.top));
        titled(title, table, rows.count())
    }

    /// The same for texts that are too long for a cell: each stands whole under its heading.
    pub(crate) fn entries<'a>(
        &self,
        title: &str,
        mut entries: impl Iterator<Item = (String, &'a str)>,
    ) -> String {
        let mut lines = String::new();
        for (heading, words) in entries.by_ref().take(self.top) {
            lines += &format!("{}\n  {}\n", text::one_line(&heading), text::one_line(words));
        }
        titled(title, lines, entries.count())
    }
}

fn titled(title: &str, lines: String, left_out: usize) -> String {
    match left_out {
        0 if lines.is_empty() => lines,
        0 => format!("\n{title}\n{lines}"),
        more => format!("\n{title}\n{lines}and {more} more\n"),
    }
}

/// A cell that is blank where there is no value.
pub(crate) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The version of an index entry, marked if it is on its way out or only for a person to start.
pub(crate) fn version(entry: &IndexEntry) -> String {
    let deprecated = if entry.deprecated { " (deprecated)" } else { "" };
    let manual = if entry.manual_only { " (manual only)" } else { "" };
    format!("{}{deprecated}{manual}", entry.version)
}
