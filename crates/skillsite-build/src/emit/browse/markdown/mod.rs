//! A skill's body, or a bundled Markdown file, as HTML.
//!
//! Every tag and attribute name comes from this module. Raw HTML is shown as the text that an agent
//! would read, a link that cannot be followed shows its address, and only the skill's own images
//! are loaded.

mod bare_address;
mod link;

use std::{borrow::Cow, fmt::Write};

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, HeadingLevel, Tag, TagEnd};
use pulldown_cmark_escape::escape_html;
use skillsite_ledger::Markdown;

use super::{links::Links, outline::Outline};

pub(super) fn render(markdown: &Markdown, links: &Links, outline: &mut Outline) -> Markup {
    let mut writer = Writer {
        links,
        outline,
        html: String::with_capacity(markdown.text.len() * 3 / 2),
        closings: Vec::new(),
        heading: None,
        link: None,
        columns: &[],
        column: 0,
        cell: "th",
        is_verbatim: false,
    };
    let mut events = markdown.events.iter().map(|(event, _)| event).peekable();
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                writer.image(dest_url, &alternative_text(&mut events));
            }
            Event::Start(Tag::Strong) if writer.link.is_none() => {
                // Lists of related skills often have each id in bold.
                let mut ahead = events.clone();
                if let Some(Event::Text(text)) = ahead.next()
                    && let Some(Event::End(TagEnd::Strong)) = ahead.next()
                    && let Some(target) = links.resolve_id(text)
                {
                    writer.html += "<strong>";
                    writer.link_to(target.href(), text);
                    writer.html += "</strong>";
                    events = ahead;
                } else {
                    writer.event(event);
                }
            }
            Event::Text(text) if !writer.is_verbatim && writer.link.is_none() => {
                // The parser cuts text at each mark that it looked at, even inside an address.
                let mut text = Cow::Borrowed(&**text);
                while let Some(Event::Text(more)) =
                    events.next_if(|it| matches!(it, Event::Text(_)))
                {
                    text.to_mut().push_str(more);
                }
                writer.text_with_addresses(&text);
            }
            event => writer.event(event),
        }
    }
    PreEscaped(writer.html)
}

/// Takes the events up to the end of an image.
fn alternative_text<'a>(events: impl Iterator<Item = &'a Event<'a>>) -> String {
    let mut text = String::new();
    let mut depth = 0;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => text += part,
            _ => text.push(' '),
        }
    }
    text
}

struct Writer<'a> {
    links: &'a Links<'a>,
    outline: &'a mut Outline,
    html: String,
    /// What ends each open element.
    closings: Vec<&'static str>,
    heading: Option<Heading>,
    link: Option<Link<'a>>,
    columns: &'a [Alignment],
    column: usize,
    /// The name of the current row's cells.
    cell: &'static str,
    is_verbatim: bool,
}

/// An open heading. Its tag is written last, since the anchor comes from its text.
struct Heading {
    start: usize,
    text: String,
}

/// A link whose text is being written.
struct Link<'a> {
    address: &'a str,
    text_start: usize,
    is_followed: bool,
    shows_address: bool,
}

impl<'a> Writer<'a> {
    fn event(&mut self, event: &'a Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(*tag),
            Event::Code(code) => self.code(code),
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => self.text(text),
            Event::SoftBreak => self.text("\n"),
            Event::HardBreak => self.html += "<br>\n",
            Event::Rule => self.html += "<hr>\n",
            Event::TaskListMarker(true) => self.html += r#"<span class="task">☑</span> "#,
            Event::TaskListMarker(false) => self.html += r#"<span class="task">☐</span> "#,
            Event::FootnoteReference(name) => {
                self.enclose("<sup><a href=\"#note.", &name.to_lowercase(), "\">[");
                self.enclose("", name, "]</a></sup>");
            }
        }
    }

    fn start(&mut self, tag: &'a Tag) {
        let (opening, closing) = match tag {
            Tag::Paragraph => ("<p>", "</p>\n"),
            Tag::Emphasis => ("<em>", "</em>"),
            Tag::Strong => ("<strong>", "</strong>"),
            Tag::Strikethrough => ("<del>", "</del>"),
            Tag::Item => ("<li>", "</li>\n"),
            Tag::List(None) => ("<ul>", "</ul>\n"),
            Tag::List(Some(1)) => ("<ol>", "</ol>\n"),
            Tag::List(Some(first)) => {
                let _ = write!(self.html, r#"<ol start="{first}">"#);
                ("", "</ol>\n")
            }
            Tag::BlockQuote(kind) => (kind.map_or("<blockquote>", alert), "</blockquote>\n"),
            Tag::HtmlBlock => (r#"<p class="raw">"#, "</p>\n"),
            Tag::CodeBlock(kind) => {
                self.start_code_block(kind);
                ("><code>", "</code></pre>\n")
            }
            Tag::Heading { .. } => {
                self.heading = Some(Heading { start: self.html.len(), text: String::new() });
                ("", "")
            }
            Tag::Link { link_type, dest_url, title, .. } => {
                // An autolink may stand inside another link, which HTML does not allow.
                self.end_link();
                self.start_link(*link_type, dest_url, title);
                ("", "")
            }
            Tag::FootnoteDefinition(name) => {
                self.enclose(r#"<div class="footnote" id="note."#, &name.to_lowercase(), "\">[");
                self.enclose("", name, "]");
                ("", "</div>\n")
            }
            Tag::Table(columns) => {
                self.columns = columns;
                (r#"<div class="scroll" tabindex="0"><table>"#, "</table></div>\n")
            }
            Tag::TableHead | Tag::TableRow => {
                self.column = 0;
                self.cell = if *tag == Tag::TableHead { "th" } else { "td" };
                ("<tr>", "</tr>\n")
            }
            Tag::TableCell => self.start_cell(),
            // The rest belong to extensions that are off.
            _ => ("", ""),
        };
        self.html += opening;
        self.closings.push(closing);
    }

    /// Writes a cell's tag but for its end, and gives that end and the closing tag.
    fn start_cell(&mut self) -> (&'static str, &'static str) {
        self.html.extend(["<", self.cell]);
        let opening = match self.columns.get(self.column) {
            Some(Alignment::Center) => r#" class="center">"#,
            Some(Alignment::Right) => r#" class="right">"#,
            _ => ">",
        };
        self.column += 1;
        let closing = if self.cell == "th" { "</th>" } else { "</td>" };
        (opening, closing)
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => self.end_heading(level),
            TagEnd::Link => self.end_link(),
            TagEnd::CodeBlock => self.is_verbatim = false,
            _ => {}
        }
        self.html += self.closings.pop().unwrap_or_default();
    }

    fn start_code_block(&mut self, kind: &CodeBlockKind) {
        self.is_verbatim = true;
        self.html += r#"<pre tabindex="0""#;
        if let CodeBlockKind::Fenced(info) = kind
            && let Some(language) = info.split([' ', ',']).next().filter(|name| !name.is_empty())
        {
            self.enclose(" data-language=\"", language, "\"");
        }
    }

    /// The page's title is its one `h1`, so the body's become `h2`.
    fn end_heading(&mut self, level: HeadingLevel) {
        let Some(Heading { start, text }) = self.heading.take() else { return };
        let anchor = self.outline.anchor(&text);
        let is_title = level == HeadingLevel::H1 && start == 0;
        if level <= HeadingLevel::H2 && !is_title && !text.trim().is_empty() {
            self.outline.list(&anchor, &text);
        }
        let class = if level == HeadingLevel::H1 { r#" class="title""# } else { "" };
        let name = ["h2", "h2", "h3", "h4", "h5", "h6"][level as usize - 1];
        self.html.insert_str(start, &format!(r#"<{name} id="{anchor}"{class}>"#));
        self.html.extend(["</", name, ">\n"]);
    }

    fn text(&mut self, text: &str) {
        let _ = escape_html(&mut self.html, text);
        if let Some(heading) = &mut self.heading {
            heading.text += text;
        }
    }

    /// An author's value between two pieces of our markup.
    fn enclose(&mut self, before: &'static str, value: &str, after: &'static str) {
        self.html += before;
        let _ = escape_html(&mut self.html, value);
        self.html += after;
    }
}

fn alert(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => r#"<blockquote class="hint"><b>Note</b>"#,
        BlockQuoteKind::Tip => r#"<blockquote class="hint"><b>Tip</b>"#,
        BlockQuoteKind::Important => r#"<blockquote class="hint"><b>Important</b>"#,
        BlockQuoteKind::Warning => r#"<blockquote class="warning"><b>Warning</b>"#,
        BlockQuoteKind::Caution => r#"<blockquote class="warning"><b>Caution</b>"#,
    }
}
