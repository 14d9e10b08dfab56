//! The one pass over a text, which hands each marker to its check.

use std::{ops::Range, sync::LazyLock};

use super::{
    columns::{self, SecretCell},
    context,
    credential::{Check, Credential, judged_run, run_end},
    finder::Finder,
    issuers::{self, Alphabet, Format},
    placeholders, protocols, standards,
};

#[derive(Clone)]
enum Marker {
    Prefix(&'static str, &'static Format),
    Word(Check),
    /// Perhaps the line under the header of a Markdown table.
    TableRule,
    /// The start of a code block with CSV or TSV.
    TableFence,
}

static MARKERS: LazyLock<Finder<Marker>> = LazyLock::new(|| {
    let mut markers = Vec::new();
    for format in issuers::FORMATS {
        for &prefix in format.prefixes {
            markers.push((prefix, Marker::Prefix(prefix, format)));
        }
    }
    for (word, check) in [standards::MARKERS, context::MARKERS, protocols::MARKERS].concat() {
        markers.push((word, Marker::Word(check)));
    }
    markers.extend(columns::RULE_STARTS.map(|start| (start, Marker::TableRule)));
    markers.extend(columns::FENCES.map(|start| (start, Marker::TableFence)));
    Finder::new(markers)
});

/// Every real-looking credential, in order and without overlaps.
pub(crate) fn find(bytes: &[u8]) -> Vec<Credential> {
    let mut found: Vec<Credential> = Vec::new();
    let mut end_of_issued = 0;
    let mut cells = Vec::new();
    let mut end_of_table = 0;
    let mut end_of_fence = 0;
    MARKERS.find_all(bytes, |place, marker| {
        let last_end = found.last().map_or(0, |last| last.span.end);
        let credential = match *marker {
            Marker::Prefix(prefix, format)
                if place.start >= end_of_issued && &bytes[place.clone()] == prefix.as_bytes() =>
            {
                let Some(span) = format.secret(bytes, place) else { return };
                end_of_issued = span.end;
                Some(Credential { span, kind: format.kind })
            }
            Marker::Word(check) if place.start >= last_end => check(bytes, place),
            Marker::TableRule if place.start >= end_of_table => {
                end_of_table = columns::in_markdown(bytes, place.start, &mut cells);
                None
            }
            Marker::TableFence if place.start >= end_of_fence => {
                end_of_fence = columns::in_fence(bytes, place.end, &mut cells);
                None
            }
            _ => None,
        };
        let Some(credential) = credential else { return };
        match found.last_mut() {
            // In `token: ghp_...` the prefix says better than the key what it is.
            Some(last) if credential.span.start < last.span.end => {
                last.span.end = last.span.end.max(credential.span.end);
                if last.kind == context::SECRET {
                    last.kind = credential.kind;
                }
            }
            _ => found.push(credential),
        }
    });
    if !cells.is_empty() {
        found.extend(cells.iter().filter_map(|cell| in_cell(bytes, cell)));
        join_overlaps(&mut found);
    }
    found
}

/// The credentials of a CSV or TSV table that only another cell gives away, in order.
pub(crate) fn find_in_columns(bytes: &[u8]) -> Vec<Credential> {
    columns::in_delimited(bytes).iter().filter_map(|cell| in_cell(bytes, cell)).collect()
}

/// Judges a cell as if it read `NAME: VALUE`.
fn in_cell(bytes: &[u8], SecretCell { name, place }: &SecretCell) -> Option<Credential> {
    let line = [name, &b": "[..], &bytes[place.clone()]].concat();
    let value_start = line.len() - place.len();
    let credential = find(&line).into_iter().find(|it| it.span.start >= value_start)?;
    // All the rest of the cell, since a password may hold any character.
    let start = place.start + credential.span.start - value_start;
    Some(Credential { span: start..place.end, kind: credential.kind })
}

fn join_overlaps(found: &mut Vec<Credential>) {
    found.sort_by_key(|credential| credential.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
}

/// What is left of an issuer's token in a message that has shortened it or changed its case.
pub(crate) fn find_remains(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut remains: Vec<Range<usize>> = Vec::new();
    MARKERS.find_all(bytes, |place, marker| {
        let Marker::Prefix(prefix, format) = *marker else { return };
        let is_covered = remains.last().is_some_and(|last| place.start < last.end);
        if is_covered || issuers::starts_within_word(bytes, place.start) {
            return;
        }
        let in_alphabet = |byte: u8| format.alphabet.has(byte.to_ascii_uppercase());
        let body = judged_run(bytes, place.end, in_alphabet);
        let is_cut = text[place.end + body.len()..].starts_with('…')
            && prefix.len() >= 4
            && &text[place.clone()] == prefix;
        let is_random = body.len() >= (*format.length.start()).min(20)
            && (format.alphabet == Alphabet::Upper || body.contains(|c: char| c.is_ascii_digit()))
            && !placeholders::is_placeholder(body);
        if is_cut || is_random {
            remains.push(place.end..run_end(bytes, place.end, in_alphabet));
        }
    });
    remains
}
