//! A skill's body, parsed once for both its compact text and its page.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

/// About how much text makes one event, so that the list seldom has to grow.
const BYTES_PER_EVENT: usize = 12;

/// A text and its events.
#[derive(Debug)]
pub struct Markdown<'a> {
    /// The text.
    pub text: &'a str,
    /// Each with the bytes of the text that it stands for.
    pub events: Vec<(Event<'a>, Range<usize>)>,
}

impl<'a> Markdown<'a> {
    /// Parses GitHub's flavour of Markdown.
    pub fn parse(text: &'a str) -> Self {
        let mut events = Vec::with_capacity(text.len() / BYTES_PER_EVENT);
        events.extend(Self::parser(text).into_offset_iter());
        Self { text, events }
    }

    /// The same events one by one, which is quicker for a text that is gone through only once.
    pub fn parser(text: &'a str) -> Parser<'a> {
        Parser::new_ext(text, EXTENSIONS)
    }
}
