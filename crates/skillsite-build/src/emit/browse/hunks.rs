//! A unified diff as HTML. Each line keeps its sign, so that colour is never the only mark.

use maud::{Markup, PreEscaped};
use pulldown_cmark_escape::escape_html;
use skillsite_model::text::steers_terminal;

pub(super) fn render(hunks: &str) -> Markup {
    let lines: Vec<&str> = hunks.split_terminator('\n').collect();
    let mut html = String::with_capacity(hunks.len() * 3 / 2);
    html += "<pre>";
    let mut rest = lines.as_slice();
    while let Some((line, after)) = rest.split_first() {
        let (removed, after_removed) = split_run(rest, '-');
        let (added, after_added) = split_run(after_removed, '+');
        if removed.is_empty() && added.is_empty() {
            html += if line.starts_with(' ') { "<span>" } else { r#"<span class="hunk">"# };
            write_text(&mut html, line);
            html += "\n</span>";
            rest = after;
        } else {
            write_run(&mut html, "del", removed, added);
            write_run(&mut html, "ins", added, removed);
            rest = after_added;
        }
    }
    html += "</pre>";
    PreEscaped(html)
}

/// The first lines that all have that sign, and the rest.
fn split_run<'a, 'l>(lines: &'a [&'l str], sign: char) -> (&'a [&'l str], &'a [&'l str]) {
    lines.split_at(lines.iter().take_while(|line| line.starts_with(sign)).count())
}

/// A line of prose is a whole paragraph. So where lines were rewritten one for one, the part that
/// differs is marked.
fn write_run(html: &mut String, tag: &str, lines: &[&str], counterparts: &[&str]) {
    for (position, line) in lines.iter().enumerate() {
        let (sign, text) = line.split_at(1);
        let (start, middle, end) = if lines.len() == counterparts.len() {
            split_at_difference(text, &counterparts[position][1..])
        } else {
            (text, "", "")
        };
        html.extend(["<", tag, ">", sign]);
        write_text(html, start);
        if middle.is_empty() || middle == text {
            write_text(html, middle);
        } else {
            *html += "<mark>";
            write_text(html, middle);
            *html += "</mark>";
        }
        write_text(html, end);
        html.extend(["\n</", tag, ">"]);
    }
}

/// The words that `text` starts with as `other` does, those that differ, and those that both end with.
fn split_at_difference<'a>(text: &'a str, other: &str) -> (&'a str, &'a str, &'a str) {
    let is_break = |c: char| !c.is_ascii_alphanumeric();
    let start = common_length(text.split_inclusive(is_break), other.split_inclusive(is_break));
    let (rest, other_rest) = (&text[start..], &other[start..]);
    let end = common_length(
        rest.split_inclusive(is_break).rev(),
        other_rest.split_inclusive(is_break).rev(),
    );
    let (middle, end) = rest.split_at(rest.len() - end);
    (&text[..start], middle, end)
}

fn common_length<'a, 'b>(
    words: impl Iterator<Item = &'a str>,
    others: impl Iterator<Item = &'b str>,
) -> usize {
    words.zip(others).take_while(|(word, other)| word == other).map(|(word, _)| word.len()).sum()
}

/// A lone CR would start a line without a sign, and an override of direction would reorder one.
fn write_text(html: &mut String, text: &str) {
    let misleads = |c: char| c != '\t' && steers_terminal(c);
    for (position, piece) in text.split(misleads).enumerate() {
        if position > 0 {
            html.push(char::REPLACEMENT_CHARACTER);
        }
        let _ = escape_html(&mut *html, piece);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_that_differ_are_marked() {
        for (text, other, expected) in [
            ("Wait ten seconds.", "Wait two seconds.", ("Wait ", "ten ", "seconds.")),
            ("a a", "a a a", ("a ", "", "a")),
            ("读取文件", "读写文件", ("读", "取", "文件")),
            ("", "a", ("", "", "")),
        ] {
            assert_eq!(split_at_difference(text, other), expected);
        }
    }

    #[test]
    fn no_line_passes_for_another() {
        assert_eq!(
            render("@@ -1 +1,2 @@\n <a>\n+b\r-c\n").0,
            "<pre><span class=\"hunk\">@@ -1 +1,2 @@\n</span><span> &lt;a&gt;\n</span>\
             <ins>+b\u{FFFD}-c\n</ins></pre>"
        );
    }
}
