//! The author's text without the differences that no reader sees, so that they make no release.

use std::{borrow::Cow, sync::Arc};

use crate::{Edit, SourceFile, header::Header};

/// The text as the digest and the ledger take it.
pub(crate) fn text(file: &SourceFile, header: &Header) -> Arc<str> {
    match Edit::apply(&file.text, &edits(file, header)) {
        // Most files need no edit, and holding them twice would double a build's memory.
        Cow::Borrowed(_) => Arc::clone(&file.text),
        Cow::Owned(edited) => edited.into(),
    }
}

/// Removes blank lines before the frontmatter, and spaces around its fences.
pub(super) fn edits(file: &SourceFile, header: &Header) -> Vec<Edit> {
    let split = &header.split;
    let closing = if file.text[..split.body].ends_with('\n') { "---\n" } else { "---" };
    let start = if banner(file, header).is_some() { split.start } else { 0 };
    [(start..split.header.start, "---\n"), (split.header.end..split.body, closing)]
        .into_iter()
        .filter(|(span, fence)| file.text[span.clone()] != **fence)
        .map(|(span, fence)| Edit { span, text: fence.to_owned() })
        .collect()
}

/// The HTML comments before the frontmatter, such as a generator's banner. Clients look for the
/// frontmatter on the first line, so they are published after it.
pub(super) fn banner<'a>(file: &'a SourceFile, header: &Header) -> Option<&'a str> {
    Some(file.text[..header.split.start].trim()).filter(|banner| !banner.is_empty())
}
