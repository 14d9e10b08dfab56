//! A skill's versions: what changed in each, and which are on their way out.

use maud::{Markup, html};
use skillsite_model::{Status, Version, VersionEntry, layout};

use super::{
    frame::{FEED, Place},
    links::{file_href, linked_prose, skill_link},
    releases::{Releases, release_page},
    wording::prose,
};

/// The anchor of the note, the changes and the diff on a version's own page.
pub(super) const CHANGES: &str = "skill.changes";
/// Of a longer history, the rest is folded away.
const SHOWN: usize = 8;

pub(super) fn versions(releases: &Releases) -> Markup {
    let all = &releases.list.versions;
    let (recent, older) = all.split_at(all.len().min(SHOWN));
    let items = |entries: &[VersionEntry]| {
        html! { ol.versions lang="en" { @for entry in entries { (version(releases, entry)) } } }
    };
    html! {
        (items(recent))
        @if !older.is_empty() { details { summary { (older.len()) " older" } (items(older)) } }
    }
}

/// Where to hear of the next release.
pub(super) fn feed_link(releases: &Releases) -> Markup {
    html! {
        @if releases.site.options.outputs.feed {
            p.note lang="en" { a href={ "../" (FEED) } { "Follow this site's releases" } " (Atom)" }
        }
    }
}

/// The anchor of a version's row.
pub(super) fn version_anchor(version: &Version) -> String {
    format!("version.{version}")
}

/// The notice at the top of a page whose version is not simply the latest, and active.
pub(super) fn banner(releases: &Releases, entry: &VersionEntry) -> Markup {
    let latest = releases.list.latest.as_ref();
    let href = latest.and_then(|latest| releases.text_href(releases.get(latest)?));
    let way_to_latest = html! {
        @if let Some(latest) = latest.filter(|latest| **latest != entry.version) {
            " The latest is " a href=[&href] { (latest) } "."
        }
    };
    html! {
        @match entry.status {
            Status::Active if entry.version.is_prerelease() => p.banner role="note" {
                strong { "Prerelease." } (way_to_latest)
                @if latest.is_none() { " This skill has no stable version, so no index lists it." }
            },
            Status::Active if latest != Some(&entry.version) => p.banner role="note" {
                strong { "An older version." } (way_to_latest)
            },
            Status::Active => {},
            Status::Deprecated => p.banner role="note" {
                strong { "Deprecated." } (notice(releases, entry)) (way_to_latest)
            },
            Status::Retired => p.banner.retired role="note" {
                strong { "Retired." } (notice(releases, entry))
            },
        }
    }
}

fn version(releases: &Releases, entry: &VersionEntry) -> Markup {
    let (id, version) = (releases.id(), &entry.version);
    let release = releases.get(version);
    let other = release.filter(|release| !releases.is_shown(release));
    let notice = notice(releases, entry);
    html! {
        li id=(version_anchor(version)) {
            p.release {
                @match other.and_then(|release| releases.text_href(release)) {
                    Some(href) => a href=(href) { b { (version) } },
                    None => b { (version) },
                }
                " "
                @if releases.list.latest.as_ref() == Some(version) { span.badge.latest { "latest" } " " }
                @if version.is_prerelease() { span.badge { "prerelease" } " " }
                @if entry.status != Status::Active { span.badge.(entry.status) { (entry.status) } " " }
                @if let Some(day) = entry.released { time { (day) } " " }
                @if let Some(release) = release {
                    span.formats {
                        @if releases.base_of(release).is_some() {
                            a href={ (release_page(version)) "#" (CHANGES) } { "Diff" } " "
                        }
                        a href=(file_href(id, version, layout::SKILL_FILE)) { (layout::SKILL_FILE) } " "
                        a href={ (Place::Skill.root()) (layout::document(id, version)) } { "JSON" }
                    }
                }
            }
            @if !notice.0.is_empty() { p.note { (notice) } }
            (note(releases, entry))
            (changes(entry))
        }
    }
}

/// What the author said of a release.
pub(super) fn note(releases: &Releases, entry: &VersionEntry) -> Markup {
    html! {
        @if let Some(note) = &entry.note {
            p.remark { (linked_prose(releases, note)) }
        }
    }
}

/// What the ledger found to have changed.
pub(super) fn changes(entry: &VersionEntry) -> Markup {
    html! {
        @if !entry.changes.is_empty() {
            ul {
                @for change in &entry.changes {
                    li {
                        (prose(&change.summary))
                        @if change.breaking { " " span.badge.breaking { "breaking" } }
                    }
                }
            }
        }
    }
}

fn notice(releases: &Releases, entry: &VersionEntry) -> Markup {
    html! {
        @if let Some(successor) = &entry.successor {
            " Use " (skill_link(releases, successor)) " instead."
        }
        @if let Some(day) = entry.sunset {
            @if entry.status == Status::Retired { " Gone since " } @else { " It retires on " }
            time { (day) } "."
        }
        @if let Some(reason) = &entry.reason { " Reason: " (linked_prose(releases, reason)) }
    }
}
