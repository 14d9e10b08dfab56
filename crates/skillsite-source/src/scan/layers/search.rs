//! Opens each layer in turn, and searches every text that it yields.

use std::{cell::LazyCell, ops::Range};

use serde::de::IgnoredAny;

use super::{
    archives::{self, Format},
    base64, binary, escapes,
    obstacle::{MAX_DEPTH, Obstacle},
};
use crate::scan::{credentials, hidden};

/// A file's archives may expand to this many times its size, within the two bounds below.
const MAX_RATIO: usize = 100;

pub(super) const MIN_BUDGET: usize = 16 << 20;

const MAX_BUDGET: usize = 256 << 20;

/// Something that must not be published, or that could not be searched.
#[derive(Debug)]
pub(crate) struct Hit {
    pub(crate) problem: Problem,
    /// Its place in the searched bytes, if they are text.
    pub(crate) span: Option<Range<usize>>,
    /// The layers around it, the innermost first.
    pub(crate) within: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Problem {
    /// A credential of that kind.
    Credential(&'static str),
    Hidden(hidden::Run),
    Closed(Obstacle),
}

/// Searches a whole file.
pub(crate) fn search(bytes: &[u8]) -> Vec<Hit> {
    let limit = bytes.len().saturating_mul(MAX_RATIO).clamp(MIN_BUDGET, MAX_BUDGET);
    Search { budget: archives::Budget::new(limit) }.any(bytes, 0)
}

/// The places of the credentials in a text, encoded ones included. No archive is opened.
pub(crate) fn credential_spans(text: &str) -> Vec<Range<usize>> {
    let hits = Search { budget: archives::Budget::new(0) }.text(text.as_bytes(), 0);
    let credentials = hits.into_iter().filter(|hit| matches!(hit.problem, Problem::Credential(_)));
    credentials.filter_map(|hit| hit.span).collect()
}

struct Search {
    budget: archives::Budget,
}

impl Search {
    fn any(&mut self, bytes: &[u8], depth: usize) -> Vec<Hit> {
        if depth > MAX_DEPTH {
            return vec![Hit::unplaced(Problem::Closed(Obstacle::TooDeep))];
        }
        if let Some(format) = Format::of(bytes) {
            return self.archive(format, bytes, depth);
        }
        if memchr::memchr(0, bytes).is_none() {
            return self.text(bytes, depth);
        }
        let mut hits = self.text(binary::text_in(bytes).as_bytes(), depth);
        for hit in &mut hits {
            hit.span = None;
        }
        hits
    }

    fn archive(&mut self, format: Format, bytes: &[u8], depth: usize) -> Vec<Hit> {
        let mut hits = Vec::new();
        let budget = self.budget.clone();
        let outcome = format.unpack(bytes, &budget, &mut |name, content| {
            let inner = match content {
                Ok(content) => self.any(content, depth + 1),
                Err(obstacle) => vec![Hit::unplaced(Problem::Closed(obstacle))],
            };
            hits.extend(inner.into_iter().map(|hit| hit.inside(name, None)));
        });
        if matches!(format, Format::Pdf) {
            // No terminal shows a page, and its control characters are ligatures and line ends.
            hits.retain(|hit| !matches!(hit.problem, Problem::Hidden(hidden::Run::Control(_))));
        }
        hits.extend(outcome.err().map(|obstacle| Hit::unplaced(Problem::Closed(obstacle))));
        if !hits.iter().any(|hit| matches!(hit.problem, Problem::Credential(_))) {
            // Names and comments are stored as they are.
            let found = credentials::find(bytes).into_iter();
            hits.extend(found.map(|it| Hit::unplaced(Problem::Credential(it.kind))));
        }
        hits
    }

    fn text(&mut self, bytes: &[u8], depth: usize) -> Vec<Hit> {
        let mut hits = Vec::new();
        for credential in
            credentials::find(bytes).into_iter().chain(credentials::find_in_columns(bytes))
        {
            hits.push(Hit::at(Problem::Credential(credential.kind), credential.span));
        }
        for (span, run) in hidden::find(bytes) {
            hits.push(Hit::at(Problem::Hidden(run), span));
        }
        // Base64 survives unescaping, so it is decoded once, when no escape is left.
        let inner = match escapes::Unescaped::of(bytes) {
            Some(unescaped) => self.escaped(bytes, &unescaped, depth),
            None => self.base64(bytes, depth),
        };
        hits.extend(inner);
        merge_overlaps(hits)
    }

    fn escaped(&mut self, bytes: &[u8], unescaped: &escapes::Unescaped, depth: usize) -> Vec<Hit> {
        if depth >= MAX_DEPTH {
            return vec![Hit::unplaced(Problem::Closed(Obstacle::TooDeep))];
        }
        let mut hits = self.text(&unescaped.bytes, depth + 1);
        let is_json = LazyCell::new(|| serde_json::from_slice::<IgnoredAny>(bytes).is_ok());
        hits.retain_mut(|hit| {
            hit.span = hit.span.take().map(|span| unescaped.source_of(span));
            match (&hit.problem, &hit.span) {
                (Problem::Hidden(run), _) if run.is_harmless_when_encoded() => false,
                // Code that strips or explains invisible characters has to name them.
                (Problem::Hidden(run), Some(span)) if !run.is_message() => {
                    escapes::is_decoded_for_readers(bytes, span.start, || *is_json)
                }
                _ => true,
            }
        });
        hits
    }

    fn base64(&mut self, bytes: &[u8], depth: usize) -> Vec<Hit> {
        let mut hits = Vec::new();
        for run in base64::runs(bytes) {
            for skipped in run.possible_starts() {
                let decoded = base64::decode(&run.digits[skipped..]);
                for hit in self.any(&decoded, depth + 1) {
                    let is_chance = match hit.problem {
                        Problem::Hidden(ref run) if run.is_harmless_when_encoded() => true,
                        // A hash decodes to any bytes, and an example is often cut short.
                        Problem::Hidden(_) => {
                            hit.span.is_some() && str::from_utf8(&decoded).is_err()
                        }
                        Problem::Closed(Obstacle::Unreadable(_)) => run.digits.len() < 200,
                        _ => false,
                    };
                    if !is_chance {
                        hits.push(hit.inside("base64", Some(run.span.clone())));
                    }
                }
            }
        }
        hits
    }
}

impl Hit {
    fn at(problem: Problem, span: Range<usize>) -> Self {
        Self { problem, span: Some(span), within: Vec::new() }
    }

    fn unplaced(problem: Problem) -> Self {
        Self { problem, span: None, within: Vec::new() }
    }

    /// The same hit, seen from outside a layer that stands at `span`.
    fn inside(mut self, layer: &str, span: Option<Range<usize>>) -> Self {
        self.within.push(layer.to_owned());
        Self { span, ..self }
    }
}

/// Makes one hit of what was found both before and after decoding.
fn merge_overlaps(mut hits: Vec<Hit>) -> Vec<Hit> {
    let sort = |hit: &Hit| match hit.problem {
        Problem::Credential(_) => 0,
        Problem::Hidden(_) => 1,
        Problem::Closed(_) => 2,
    };
    hits.sort_by_key(|hit| (sort(hit), hit.span.as_ref().map(|span| span.start)));
    hits.dedup_by(|next, kept| {
        let is_same_sort = sort(next) == sort(kept);
        match (&next.span, &mut kept.span) {
            (Some(next), Some(kept)) if is_same_sort && next.start < kept.end => {
                kept.end = kept.end.max(next.end);
                true
            }
            _ => false,
        }
    });
    hits
}
