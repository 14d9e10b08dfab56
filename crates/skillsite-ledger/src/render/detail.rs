//! A skill's body as compact text.
//!
//! Made only by deleting from the Markdown: emphasis marks, heading marks, rules, table padding
//! and blank lines. So no word, link, number or tag can get lost, and code is never touched.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::markdown::Markdown;

pub(super) fn compact(body: &Markdown) -> String {
    let markdown = body.text;
    let mut text = Compactor {
        markdown,
        done: 0,
        out: String::with_capacity(markdown.len()),
        in_table: false,
    };
    // For each open emphasis, how wide the closing mark to drop is.
    let mut closing_marks = Vec::new();
    for (event, span) in &body.events {
        let span = span.clone();
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                text.keep(line_start(markdown, span.start)..span.end)
            }
            Event::Start(Tag::HtmlBlock) | Event::Code(_) | Event::InlineHtml(_) => text.keep(span),
            Event::Rule => text.skip(span.start..trim_end(markdown, span.end)),
            Event::Start(Tag::Heading { .. }) => text.start_heading(span),
            Event::End(TagEnd::Heading(_)) => text.end_heading(span),
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let width = if *tag == Tag::Strong { 2 } else { 1 };
                let width = if is_decoration(markdown, &span, width) { width } else { 0 };
                text.skip(span.start..span.start + width);
                closing_marks.push(width);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                text.skip(span.end - closing_marks.pop().unwrap_or(0)..span.end);
            }
            Event::Start(Tag::Table(_)) => text.start_table(span.start),
            Event::End(TagEnd::TableHead) => text.skip_delimiter_row(span.end),
            Event::End(TagEnd::Table) => text.end_table(span.end),
            _ => {}
        }
    }
    text.prose_until(markdown.len());
    text.out.truncate(text.out.trim_end().len());
    text.out
}

/// False where the marks are likelier part of the text, as in `__init__`, `a*b*c` and `**/*.rs`.
fn is_decoration(markdown: &str, span: &Range<usize>, width: usize) -> bool {
    let bytes = markdown.as_bytes();
    let inner = &bytes[span.start + width..span.end - width];
    let joins =
        |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'/');
    let after = &bytes[span.end..];
    let is_inside_word = joins(bytes[..span.start].last())
        || joins(after.strip_prefix(b".").unwrap_or(after).first());
    let is_identifier = bytes[span.start] == b'_' && width == 2 && !inner.contains(&b' ');
    !is_inside_word && !is_identifier
}

fn line_start(markdown: &str, offset: usize) -> usize {
    markdown[..offset].rfind('\n').map_or(0, |end| end + 1)
}

fn trim_end(markdown: &str, offset: usize) -> usize {
    markdown[..offset].trim_ascii_end().len()
}

struct Compactor<'a> {
    markdown: &'a str,
    /// How much of the Markdown has been dealt with.
    done: usize,
    out: String,
    in_table: bool,
}

impl Compactor<'_> {
    fn keep(&mut self, span: Range<usize>) {
        self.prose_until(span.start);
        self.out.push_str(self.markdown.get(self.done..span.end).unwrap_or_default());
        self.done = self.done.max(span.end);
    }

    fn skip(&mut self, span: Range<usize>) {
        self.prose_until(span.start);
        self.done = self.done.max(span.end);
    }

    /// The one blank line that is left marks a heading.
    fn start_heading(&mut self, span: Range<usize>) {
        let heading = &self.markdown[span.clone()];
        let is_underlined = heading.trim_ascii_end().contains('\n');
        let title = if is_underlined {
            heading
        } else {
            heading.trim_start_matches('#').trim_start_matches([' ', '\t'])
        };
        self.skip(span.start..span.end - title.len());
        if self.out.ends_with('\n') && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn end_heading(&mut self, span: Range<usize>) {
        let end = trim_end(self.markdown, span.end).max(span.start);
        let heading = &self.markdown[span.start..end];
        let without_hashes = heading.trim_end_matches('#');
        match heading.rfind('\n') {
            Some(title_end) => self.skip(span.start + title_end..end),
            None if without_hashes.ends_with(' ') => {
                self.skip(span.start + without_hashes.len()..end)
            }
            None => {}
        }
    }

    fn start_table(&mut self, offset: usize) {
        self.prose_until(offset);
        self.in_table = true;
    }

    fn end_table(&mut self, offset: usize) {
        self.prose_until(offset);
        self.in_table = false;
    }

    fn skip_delimiter_row(&mut self, head_end: usize) {
        let start = line_start(self.markdown, head_end);
        let rest = &self.markdown[start..];
        let row = rest.split_inclusive('\n').next().unwrap_or(rest);
        if row.bytes().all(|byte| b"|-:> \t\n".contains(&byte)) {
            self.skip(start..start + row.len());
        }
    }

    /// Copies text without its blank lines and the spaces at the ends of its lines.
    fn prose_until(&mut self, end: usize) {
        let Some(prose) = self.markdown.get(self.done..end) else { return };
        self.done = end;
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', prose.as_bytes()) {
            self.words(&prose[start..end]);
            self.trim_spaces();
            if !self.out.is_empty() && !self.out.ends_with('\n') {
                self.out.push('\n');
            }
            start = end + 1;
        }
        self.words(&prose[start..]);
    }

    fn words(&mut self, text: &str) {
        if self.in_table { self.cells(text) } else { self.out.push_str(text) }
    }

    fn cells(&mut self, row: &str) {
        for (position, cell) in row.split('|').enumerate() {
            if position > 0 {
                self.trim_spaces();
                self.out.push('|');
            }
            let is_cell_start = self.out.ends_with('|') && !self.out.ends_with("\\|");
            self.out.push_str(if is_cell_start {
                cell.trim_start_matches([' ', '\t'])
            } else {
                cell
            });
        }
    }

    fn trim_spaces(&mut self) {
        self.out.truncate(self.out.trim_end_matches([' ', '\t']).len());
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    fn compact(markdown: &str) -> String {
        super::compact(&super::Markdown::parse(markdown))
    }

    #[test]
    fn decoration_goes_and_content_stays() {
        for (markdown, expected) in [
            (
                "\n# Title #\n\nSome **bold** and *soft* text.  \n\n---\n\nC#\n==\nend",
                "Title\nSome bold and soft text.\n\nC#\nend",
            ),
            (
                "3. one\n\n   - inner\n\n4. [two](a.md) ![i](b.png)\n\n[ref]: c.md",
                "3. one\n   - inner\n4. [two](a.md) ![i](b.png)\n[ref]: c.md",
            ),
            (
                "| a   | `b | c` |\n|:--|--|--|\n|  **1** | 2 \\| 3 | x |\n\nafter",
                "|a|`b|c`|\n|1|2 \\| 3|x|\nafter",
            ),
            (
                "text\n\n```py\n# **x**\n\n\n  y  \n```\n\n    indented\n\n      more",
                "text\n```py\n# **x**\n\n\n  y  \n```\n    indented\n\n      more",
            ),
            (
                "<rules>\n*a*\n</rules>\n\nA `**b**` of <T> &amp; \\*",
                "<rules>\n*a*\n</rules>\nA `**b**` of <T> &amp; \\*",
            ),
            (
                "__init__ and 2*3*4 and src/**/a, lib/**/b",
                "__init__ and 2*3*4 and src/**/a, lib/**/b",
            ),
            ("***很重要***的**事**", "很重要的事"),
        ] {
            assert_eq!(compact(markdown), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_marks_and_spaces_are_ever_deleted(markdown in r"([a-c1字]|[-*_#|=>`<\[\]():.\\ \t\n]|\n\n|```|\|-\|\n|    ){0,40}") {
            let content = |text: &str| text.replace(|c: char| "-*_#|=>: \t\n".contains(c), "");
            prop_assert_eq!(content(&compact(&markdown)), content(&markdown));
        }
    }
}
