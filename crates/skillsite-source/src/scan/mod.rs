//! Looks through what would be published for things that must not be.

mod credentials;
mod hidden;

use std::ops::Range;

pub(crate) use credentials::mask as mask_credentials;
pub(crate) use hidden::reveal;
use skillsite_model::frontmatter::{Entry, Kind, Node};

use crate::{Diagnostic, SourceFile, diagnostic::MAX_FINDINGS, rules};

/// Scans a text file.
pub(crate) fn text(file: &SourceFile, found: &mut Vec<Diagnostic>) {
    found.extend(findings(file, &file.text, |span| span));
}

/// Scans the keys and values of a header that have escapes, which spell what the text does not show.
pub(crate) fn escaped_values(file: &SourceFile, entries: &[Entry], found: &mut Vec<Diagnostic>) {
    for entry in entries {
        escaped_text(file, &entry.key, &entry.key_span, found);
        escaped_node(file, &entry.value, found);
    }
}

fn escaped_node(file: &SourceFile, node: &Node, found: &mut Vec<Diagnostic>) {
    match &node.kind {
        Kind::Scalar { text, .. } => escaped_text(file, text, &node.span, found),
        Kind::List(items) => items.iter().for_each(|item| escaped_node(file, item, found)),
        Kind::Map(entries) => escaped_values(file, entries, found),
    }
}

fn escaped_text(file: &SourceFile, text: &str, span: &Range<usize>, found: &mut Vec<Diagnostic>) {
    let typed = file.text.get(span.clone()).unwrap_or_default();
    let is_reported = || findings(file, typed, |_| span.clone()).next().is_some();
    if typed.starts_with('"') && typed.contains('\\') && !is_reported() {
        found.extend(findings(file, text, |_| span.clone()));
    }
}

/// Scans a bundled file. It is decoded only if there is something to point at.
pub(crate) fn bundled(path: &str, bytes: &[u8], found: &mut Vec<Diagnostic>) {
    let is_binary = memchr::memchr(0, bytes).is_some();
    let is_utf16 = is_binary && encoding_rs::Encoding::for_bom(bytes).is_some();
    if is_binary && !is_utf16 && str::from_utf8(bytes).is_err() {
        // Any run of bytes can pass for hidden characters, but not for a credential.
        let credential = credentials::find(bytes).next();
        found.extend(
            credential.map(|(_, kind)| rules::CREDENTIAL.on(path, credential_message(kind))),
        );
    } else if is_utf16 || credentials::find(bytes).next().is_some() || hidden::may_be_in(bytes) {
        text(&SourceFile::decode(path, bytes).0, found);
    }
}

fn findings(
    file: &SourceFile,
    text: &str,
    place: impl Fn(Range<usize>) -> Range<usize> + Copy,
) -> impl Iterator<Item = Diagnostic> {
    let credentials = credentials::find(text.as_bytes())
        .map(move |(span, kind)| rules::CREDENTIAL.at(file, place(span), credential_message(kind)));
    let hidden =
        hidden::find(text).map(move |(span, what)| rules::HIDDEN_TEXT.at(file, place(span), what));
    credentials.take(MAX_FINDINGS).chain(hidden.take(MAX_FINDINGS))
}

fn credential_message(kind: &str) -> String {
    format!("this looks like {kind}")
}
