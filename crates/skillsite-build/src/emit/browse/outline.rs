//! A page's headings: their anchors, and the table of contents.
//!
//! A body's anchors are those that GitHub would give, so its `#links` work. The page's own have a
//! dot in them, which no heading's can.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark_escape::escape_html;
use unicode_normalization::char::is_combining_mark;

#[derive(Default)]
pub(super) struct Outline {
    /// How often each anchor has been asked for.
    uses: HashMap<String, usize, foldhash::fast::RandomState>,
    entries: String,
}

impl Outline {
    /// A section of the page's own, or nothing if it has no content.
    pub(super) fn section(&mut self, anchor: &str, title: &str, content: Markup) -> Markup {
        if content.0.is_empty() {
            return content;
        }
        html! { section { (self.heading(anchor, title)) (content) } }
    }

    /// A heading of the page's own.
    pub(super) fn heading(&mut self, anchor: &str, title: &str) -> Markup {
        self.list(anchor, title);
        html! { h2 id=(anchor) lang="en" { (title) } }
    }

    /// An anchor for a heading of the body, unlike all before it.
    pub(super) fn anchor(&mut self, title: &str) -> String {
        let mut anchor = String::with_capacity(title.len());
        for c in title.trim().chars() {
            match c {
                ' ' | '-' => anchor.push('-'),
                _ if c == '_' || c.is_alphanumeric() => anchor.push(c.to_ascii_lowercase()),
                _ if !c.is_ascii() && is_combining_mark(c) => anchor.push(c),
                _ => {}
            }
        }
        if anchor.is_empty() {
            anchor += "section";
        } else if !anchor.is_ascii() {
            anchor = anchor.to_lowercase();
        }
        while let Some(uses) = self.uses.get_mut(&anchor) {
            anchor = format!("{anchor}-{uses}");
            *uses += 1;
        }
        self.uses.insert(anchor.clone(), 1);
        anchor
    }

    /// Adds a heading to the table of contents.
    pub(super) fn list(&mut self, anchor: &str, title: &str) {
        // An anchor has nothing to escape.
        self.entries.extend(["<li><a href=\"#", anchor, "\">"]);
        let _ = escape_html(&mut self.entries, title);
        self.entries += "</a></li>";
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn contents(&self) -> Markup {
        html! {
            nav.contents aria-label="On this page" {
                h2 { "On this page" }
                ul { (PreEscaped(&self.entries)) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_are_githubs_and_never_repeat() {
        let mut outline = Outline::default();
        let titles = ["Q&A: a_b", "Use", "Use", "use-1", "Use", "使用 说明", "!!"];
        assert_eq!(
            titles.map(|title| outline.anchor(title)),
            ["qa-a_b", "use", "use-1", "use-1-1", "use-2", "使用-说明", "section"]
        );
        assert_eq!(outline.anchor("हिन्दी भाषा"), "हिन्दी-भाषा");
    }
}
