//! The AGENT-BRIEF block, from which an agent that lands on a page learns what the page is and
//! where the same is to be had for fewer tokens.
//!
//! Each value stands on one line after its key, and the markers occur once in a page's source.

use std::fmt::{Display, Write};

use maud::{Markup, html};
use memchr::memmem;
use skillsite_model::text::one_line;

const MARKER: &str = "AGENT-BRIEF";
/// Reads the same in a browser, and is no marker to a program that scans the source.
const LOOKALIKE: &str = "AGENT&#45;BRIEF";

pub(super) struct Brief {
    root: &'static str,
    facts: String,
    endpoints: String,
}

impl Brief {
    /// `root` is the way from the page to the top of dist.
    pub(super) fn new(page_id: &str, root: &'static str) -> Self {
        Self { root, facts: format!("page: {page_id}\n"), endpoints: String::new() }
    }

    pub(super) fn fact(&mut self, key: &str, value: impl Display) {
        let _ = writeln!(self.facts, "{key}: {}", one_line(&value.to_string()));
    }

    pub(super) fn endpoint(&mut self, path: &str, purpose: &str) {
        let _ = writeln!(self.endpoints, "  {}{path} : {purpose}", self.root);
    }

    pub(super) fn finish(self) -> Markup {
        html! {
            details.brief {
                summary { "Brief for agents" }
                pre { "\n" (MARKER) "\n" (self.facts) "endpoints:\n" (self.endpoints) (MARKER) "-END\n" }
            }
        }
    }
}

/// Rewrites each marker that an author wrote. Ours alone touch a `pre` tag: an author's `<` is
/// escaped, and an author's code stands in `code`.
pub(super) fn keep_markers_unique(mut page: String) -> String {
    let is_ours = |start: usize| {
        page[..start].ends_with("<pre>\n")
            || page[start + MARKER.len()..].starts_with("-END\n</pre>")
    };
    let mut forged = memmem::find_iter(page.as_bytes(), MARKER).filter(|&start| !is_ours(start));
    if let Some(first) = forged.next() {
        let mut rewritten = String::with_capacity(page.len());
        let mut done = 0;
        for start in std::iter::once(first).chain(forged) {
            rewritten.extend([&page[done..start], LOOKALIKE]);
            done = start + MARKER.len();
        }
        page = rewritten + &page[done..];
    }
    page
}
