//! Turns what the search of a file hits into findings.

use std::ops::Range;

use skillsite_frontmatter::{Entry, Kind, Node};

use super::layers::{self, Hit, Problem};
use crate::{Diagnostic, Rule, SourceFile, diagnostic::MAX_FINDINGS, rules};

/// What must not be published in a text that comes from no file, such as a setting or an argument.
pub fn unpublishable(text: &str) -> Option<String> {
    layers::search(text.as_bytes()).first().map(message)
}

/// The first credential in a file that is not in the source, in words that do not quote it.
pub fn credential_in(bytes: &[u8]) -> Option<String> {
    let hits = layers::search(bytes);
    hits.iter().find(|hit| matches!(hit.problem, Problem::Credential(_))).map(message)
}

/// Scans a text file.
pub(crate) fn text(file: &SourceFile, found: &mut Vec<Diagnostic>) {
    name(&file.path, found);
    let hits = layers::search(file.text.as_bytes());
    if hits.is_empty() {
        file.mark_clean();
    }
    report_in(file, hits, found);
}

/// Scans what only the parsed header shows.
pub(crate) fn header(file: &SourceFile, entries: &[Entry], found: &mut Vec<Diagnostic>) {
    escaped_values(file, entries, found);
    // In prose a plain password is taken for an example. An endpoint's is one that is really sent.
    let endpoint = entries.iter().find(|entry| entry.key.eq_ignore_ascii_case("endpoint"));
    let url = endpoint.and_then(|endpoint| endpoint.value.get("url")?.text());
    if url.is_some_and(has_password) {
        // Without a place, so that the line is not quoted.
        let problem = rules::CREDENTIAL.on(&file.path, "the endpoint's URL holds a password");
        found
            .push(problem.with_fix("remove it, and name its variable under the endpoint's `auth`"));
    }
}

/// Whether a URL has `user:password@`, where the password is no `{input}`.
fn has_password(url: &str) -> bool {
    let Some((_, rest)) = url.split_once("://") else { return false };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let password = authority.rsplit_once('@').and_then(|(login, _)| login.split_once(':'));
    password.is_some_and(|(_, password)| !password.is_empty() && !password.contains('{'))
}

/// Scans the keys and values of a header that have escapes, which spell what the text does not show.
fn escaped_values(file: &SourceFile, entries: &[Entry], found: &mut Vec<Diagnostic>) {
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
    let is_reported = || !layers::search(typed.as_bytes()).is_empty();
    if typed.starts_with('"') && typed.contains('\\') {
        let mut hits = layers::search(text.as_bytes());
        hits.retain(
            |hit| !matches!(&hit.problem, Problem::Hidden(run) if run.is_harmless_when_encoded()),
        );
        if !hits.is_empty() && !is_reported() {
            hits.iter_mut().for_each(|hit| hit.span = Some(span.clone()));
            report_in(file, hits, found);
        }
    }
}

/// Scans a bundled file. It is decoded only if there is something to point at.
pub(crate) fn bundled(path: &str, bytes: &[u8], found: &mut Vec<Diagnostic>) {
    name(path, found);
    let hits = layers::search(bytes);
    if hits.is_empty() {
        return;
    }
    let (file, is_text) = SourceFile::decode(path, bytes);
    if is_text || hits.iter().all(|hit| hit.span.is_some()) {
        // Decoding moves the offsets.
        let placed = layers::search(file.text.as_bytes());
        if placed.len() >= hits.len() {
            return report_in(&file, placed, found);
        }
    }
    found.extend(capped(hits).iter().map(|hit| rule(hit).on(path, message(hit))));
}

/// Scans a path, which is published too.
fn name(path: &str, found: &mut Vec<Diagnostic>) {
    for hit in capped(layers::search(path.as_bytes())) {
        found.push(rule(&hit).on(path, format!("in the file's name, {}", message(&hit))));
    }
}

fn report_in(file: &SourceFile, hits: Vec<Hit>, found: &mut Vec<Diagnostic>) {
    for hit in capped(hits) {
        found.push(match hit.span.clone() {
            Some(span) => rule(&hit).at(file, span, message(&hit)),
            None => rule(&hit).on(&file.path, message(&hit)),
        });
    }
}

/// The first hits of each rule. Settings may allow one rule, which must not hide another.
fn capped(mut hits: Vec<Hit>) -> Vec<Hit> {
    let mut counts = std::collections::HashMap::new();
    hits.retain(|hit| {
        let count = counts.entry(rule(hit).name).or_insert(0);
        *count += 1;
        *count <= MAX_FINDINGS
    });
    hits
}

fn rule(hit: &Hit) -> &'static Rule {
    match hit.problem {
        Problem::Credential(_) => &rules::CREDENTIAL,
        Problem::Hidden(_) => &rules::HIDDEN_TEXT,
        Problem::Closed(_) => &rules::UNSCANNED,
    }
}

fn message(hit: &Hit) -> String {
    let what = match &hit.problem {
        Problem::Credential(kind) => format!("this looks like {kind}"),
        Problem::Hidden(run) => run.describe(),
        Problem::Closed(obstacle) => format!("this cannot be searched for credentials: {obstacle}"),
    };
    if hit.within.is_empty() { what } else { format!("{what} (in {})", hit.within.join(", in ")) }
}
