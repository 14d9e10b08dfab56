//! Where a Markdown text has fenced code, found without parsing the rest of it.

use std::ops::Range;

use memchr::memmem;

/// Each fenced block, from the start of its first line to the end of its last. One that is never
/// closed runs to the end of the text.
pub fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut open: Option<(usize, &str)> = None;
    for line in lines_with_marks(text) {
        match (open, fence(&text[line.clone()])) {
            (None, Some((marks, _))) => open = Some((line.start, marks)),
            (Some((start, opening)), Some((marks, ""))) if marks.starts_with(opening) => {
                blocks.push(start..line.end);
                open = None;
            }
            _ => {}
        }
    }
    blocks.extend(open.map(|(start, _)| start..text.len()));
    blocks
}

/// The lines that hold three backticks or tildes, in order.
fn lines_with_marks(text: &str) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    for marks in ["```", "~~~"] {
        let mut end = 0;
        for at in memmem::find_iter(text.as_bytes(), marks) {
            if at >= end {
                let start = text[..at].rfind('\n').map_or(0, |before| before + 1);
                end = text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
                lines.push(start..end);
            }
        }
    }
    lines.sort_by_key(|line| line.start);
    lines.dedup();
    lines
}

/// The backticks or tildes of a line that opens or closes a code fence, and what follows them.
fn fence(line: &str) -> Option<(&str, &str)> {
    // A fence may start a list item or stand in a quote.
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let marks = &line[..line.len() - rest.len()];
    (marks.len() >= 3 && !rest.contains('`')).then_some((marks, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_ends_at_a_bare_fence_of_its_own_kind_and_length() {
        for (text, expected) in [
            ("a\n```sh\nb\n```\nc\n~~~\nd", vec!["```sh\nb\n```\n", "~~~\nd"]),
            ("````\n```\n~~~~\n````md\n`````\nc", vec!["````\n```\n~~~~\n````md\n`````\n"]),
            ("1. ```\n   b\n   ```\nc", vec!["1. ```\n   b\n   ```\n"]),
            ("```code``` and ~~~\nsay ```", vec![]),
        ] {
            let blocks: Vec<&str> = fenced_blocks(text).into_iter().map(|it| &text[it]).collect();
            assert_eq!(blocks, expected);
        }
    }
}
