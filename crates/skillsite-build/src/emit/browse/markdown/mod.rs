//! A skill's body, or a bundled Markdown file, as HTML.
//!
//! Every tag and attribute name comes from this module. Raw HTML is shown as the text that an agent
//! would read, a link that cannot be followed shows its address, and only the skill's own images
//! are loaded.

mod bare_address;
mod link;

use std::{borrow::Borrow, fmt::Write};

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, HeadingLevel, Tag, TagEnd};
use pulldown_cmark_escape::escape_html;
use skillsite_ledger::Markdown;

use super::{links::Links, outline::Outline};

pub(super) fn render(text: &str, links: &Links, outline: &mut Outline) -> Markup {
    render_events(text, Markdown::parser(text), links, outline)
}

/// The same for a text that has been parsed already.
pub(super) fn render_parsed(markdown: &Markdown, links: &Links, outline: &mut Outline) -> Markup {
    render_events(markdown.text, markdown.events.iter().map(|(event, _)| event), links, outline)
}

fn render_events<'a>(
    text: &str,
    mut events: impl Iterator<Item: Borrow<Event<'a>>>,
    links: &Links,
    outline: &mut Outline,
) -> Markup {
    let mut writer = Writer {
        links,
        outline,
        html: String::with_capacity(text.len() * 2),
        may_have_addresses: text.contains("://"),
        prose: String::new(),
        closings: Vec::new(),
        heading_start: None,
        heading: String::new(),
        bold_start: 0,
        link: None,
        columns: Vec::new(),
        column: 0,
        cell: "th",
        is_verbatim: false,
    };
    while let Some(event) = events.next() {
        match event.borrow() {
            Event::Text(text) => writer.prose(text),
            Event::Start(Tag::Image { dest_url, .. }) => {
                writer.end_prose();
                writer.image(dest_url, &alternative_text(&mut events));
            }
            event => {
                writer.end_prose();
                writer.event(event);
            }
        }
    }
    PreEscaped(writer.html)
}

/// Takes the events up to the end of an image.
fn alternative_text<'a>(events: impl Iterator<Item: Borrow<Event<'a>>>) -> String {
    let mut text = String::new();
    let mut depth = 0;
    for event in events {
        match event.borrow() {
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
    may_have_addresses: bool,
    /// Text that is not written yet, since a bare address may go on in the next event.
    prose: String,
    /// What ends each open element.
    closings: Vec<&'static str>,
    /// Where the open heading starts. Its tag is written last, since the anchor comes from its text.
    heading_start: Option<usize>,
    /// The text of that heading so far.
    heading: String,
    /// Where the text of the last `<strong>` starts.
    bold_start: usize,
    link: Option<Link>,
    columns: Vec<Alignment>,
    column: usize,
    /// The name of the current row's cells.
    cell: &'static str,
    is_verbatim: bool,
}

/// A link whose text is being written.
struct Link {
    address: String,
    text_start: usize,
    is_followed: bool,
    shows_address: bool,
}

impl Writer<'_> {
    fn event(&mut self, event: &Event) {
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

    fn start(&mut self, tag: &Tag) {
        let (opening, closing) = match tag {
            Tag::Paragraph => ("<p>", "</p>\n"),
            Tag::Emphasis => ("<em>", "</em>"),
            Tag::Strong => {
                self.html += "<strong>";
                self.bold_start = self.html.len();
                ("", "</strong>")
            }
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
                self.heading_start = Some(self.html.len());
                self.heading.clear();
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
                self.columns.clone_from(columns);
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
            TagEnd::Strong => self.link_bold_id(),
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
        let Some(start) = self.heading_start.take() else { return };
        let text = &self.heading;
        let anchor = self.outline.anchor(text);
        let is_title = level == HeadingLevel::H1 && start == 0;
        if level <= HeadingLevel::H2 && !is_title && !text.trim().is_empty() {
            self.outline.list(&anchor, text);
        }
        let class = if level == HeadingLevel::H1 { r#" class="title""# } else { "" };
        let name = ["h2", "h2", "h3", "h4", "h5", "h6"][level as usize - 1];
        self.html.insert_str(start, &["<", name, " id=\"", &anchor, "\"", class, ">"].concat());
        self.html.extend(["</", name, ">\n"]);
    }

    fn text(&mut self, text: &str) {
        let _ = escape_html(&mut self.html, text);
        if self.heading_start.is_some() {
            self.heading += text;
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
