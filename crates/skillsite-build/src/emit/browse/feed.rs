//! The Atom feed (RFC 4287) of releases, deprecations and retirements.
//!
//! Its dates are those of the events, never that of the build. An entry's id is a hash of what
//! happened, so it stays the same when the site is rebuilt, renamed or moved.

use std::cmp::Reverse;

use maud::{Markup, PreEscaped, html};
use skillsite_ledger::CatalogVersion;
use skillsite_model::{
    Date, Deprecation, Sha256, Status,
    layout::BROWSE,
    text::{one_line, shorten},
};

use super::{frame::FEED, history::version_anchor, wording::prose};
use crate::{change_list, emit::Site, published::served};

const MAX_ENTRIES: usize = 200;
const MAX_CHANGES: usize = 20;
const MAX_TEXT_LENGTH: usize = 1000;
/// Atom wants a date even of a feed in which nothing has happened.
const NEVER: &str = "1970-01-01";

/// Of one day's events, the first here are listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Retired,
    Deprecated,
    Released,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Retired => "retired",
            Self::Deprecated => "deprecated",
            Self::Released => "released",
        }
    }
}

struct Event<'a> {
    day: Date,
    kind: Kind,
    /// Newest first, and never empty. Neighbours with the same notice share an event.
    versions: &'a [CatalogVersion],
}

pub(super) fn render(site: Site) -> String {
    let options = site.options;
    let mut events = Vec::new();
    for versions in site.catalog.skills() {
        add_events(&mut events, versions, options.date);
    }
    // The sort is stable, so equal events stay in the catalog's order.
    events.sort_by_key(|event| (Reverse(event.day), event.kind));
    events.truncate(MAX_ENTRIES);

    // Without a base URL, a reader resolves the links against the feed's own address.
    let folder = options.base_url.as_ref().map_or("./".to_owned(), |url| format!("{url}{BROWSE}/"));
    let updated = events.first().map_or(NEVER.to_owned(), |event| event.day.to_string());
    let audience = options.audience.as_deref().unwrap_or_default();
    let feed = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"))
        feed xmlns="http://www.w3.org/2005/Atom" {
            id {
                @match options.base_url {
                    Some(_) => { (folder) (FEED) }
                    None => (urn(&format!("{}\n{audience}", options.title))),
                }
            }
            title { (line(&options.title)) }
            subtitle { "Releases, deprecations and retirements" }
            updated { (updated) "T00:00:00Z" }
            author { name { (line(&options.title)) } }
            link rel="self" type="application/atom+xml" href={ (folder) (FEED) } {}
            link rel="alternate" type="text/html" href=(folder) {}
            "\n"
            @for event in &events { (entry(site, event, &folder)) "\n" }
        }
        "\n"
    };
    feed.into_string()
}

fn add_events<'a>(events: &mut Vec<Event<'a>>, versions: &'a [CatalogVersion], today: Date) {
    for one in versions.chunks(1) {
        if let Some(day) = one[0].lifecycle.released {
            events.push(Event { day, kind: Kind::Released, versions: one });
        }
    }
    let have_same_notice = |a: &CatalogVersion, b: &CatalogVersion| {
        a.lifecycle.deprecation == b.lifecycle.deprecation
            && a.lifecycle.retired == b.lifecycle.retired
    };
    for versions in versions.chunk_by(have_same_notice) {
        let lifecycle = &versions[0].lifecycle;
        let Some(notice) = &lifecycle.deprecation else { continue };
        let retired_on = notice.sunset.filter(|_| lifecycle.status_on(today) == Status::Retired);
        if let Some(day) = retired_on {
            events.push(Event { day, kind: Kind::Retired, versions });
        }
        // A version that was retired outright was never deprecated.
        if let Some(day) = notice.since.filter(|day| Some(*day) != retired_on) {
            events.push(Event { day, kind: Kind::Deprecated, versions });
        }
    }
}

fn entry(site: Site, event: &Event, folder: &str) -> Markup {
    let newest = &event.versions[0];
    let oldest = &event.versions[event.versions.len() - 1];
    let (id, day, word) = (&newest.id, event.day, event.kind.word());
    let content = match &newest.lifecycle.deprecation {
        Some(notice) if event.kind != Kind::Released => notice_text(notice, event.kind),
        _ => release_text(site, newest),
    };
    html! {
        entry {
            id { (urn(&format!("{id} {} {} {word} {day}", oldest.version, oldest.digest))) }
            title {
                (id) " "
                @if event.versions.len() > 1 { (oldest.version) " to " }
                (newest.version) " " (word)
            }
            updated { (day) "T00:00:00Z" }
            category term=(word) {}
            link href={ (folder) (id) "/#" (version_anchor(&newest.version)) } {}
            // HTML stands in Atom as text, and so is escaped once more.
            content type="html" { (content.0) }
        }
    }
}

fn release_text(site: Site, version: &CatalogVersion) -> Markup {
    let today = site.options.date;
    let Some(skill) = served(version, today) else {
        return html! { p { "This version has since been retired." } };
    };
    let changes = change_list::published(version, site.catalog.versions_of(&version.id), today);
    html! {
        p { (prose(&line(&skill.intent))) }
        @if let Some(note) = &version.note { p { (prose(&line(note))) } }
        @if changes.iter().any(|change| change.breaking) {
            p { strong { "It has breaking changes." } }
        }
        @if !changes.is_empty() {
            ul {
                @for change in changes.iter().take(MAX_CHANGES) {
                    li { (prose(&line(&change.summary))) }
                }
                @if changes.len() > MAX_CHANGES { li { "and " (changes.len() - MAX_CHANGES) " more" } }
            }
        }
    }
}

fn notice_text(notice: &Deprecation, kind: Kind) -> Markup {
    html! {
        p {
            @match notice.sunset {
                _ if kind == Kind::Retired => "It is no longer served.",
                Some(day) => { "Its sunset is on " (day) "." }
                None => "It has no sunset yet.",
            }
            @if let Some(successor) = &notice.successor { " Use " code { (successor) } " instead." }
            @if let Some(reason) = &notice.reason { " Reason: " (prose(&line(reason))) }
        }
    }
}

/// An author's text, bounded, and with no character that XML forbids.
fn line(text: &str) -> String {
    one_line(&shorten(text, MAX_TEXT_LENGTH)).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// A UUID that is made from a name with SHA-256, which is version 8 of RFC 9562.
fn urn(name: &str) -> String {
    let hex = Sha256::of(name.as_bytes()).etag();
    let (first, second, last) = (&hex[..8], &hex[8..12], &hex[20..]);
    format!("urn:uuid:{first}-{second}-8{}-8{}-{last}", &hex[13..16], &hex[17..20])
}
