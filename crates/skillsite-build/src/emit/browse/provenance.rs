//! Where a skill was imported from, and the key that vouches for it.

use maud::{Markup, html};
use skillsite_source::Skill;

use super::links::is_on_the_web;
use crate::Options;

/// The whole hash stands under "Metadata".
const COMMIT_DIGITS: usize = 12;

/// What a page says of the site's key. It is the same on all, so it is made once.
pub(super) struct SiteKey(Markup);

impl SiteKey {
    pub(super) fn new(options: &Options) -> Self {
        Self(html! {
            @match &options.signer {
                Some(signer) => {
                    @let key = signer.public_key();
                    code { (key.fingerprint()) }
                    details { summary { "Public key" } code { (key) } }
                }
                None => "None: this site is not signed",
            }
        })
    }
}

pub(super) fn facts(skill: &Skill, key: &SiteKey) -> Markup {
    // `import git` writes these keys.
    let origin = |key: &str| skill.extra.get("metadata")?.get(key)?.as_str();
    let (url, commit) = (origin("origin-url"), origin("origin-commit"));
    let path = origin("origin-path");
    html! {
        dl.provenance {
            @if url.or(commit).or(path).is_some() {
                .wide {
                    dt { "Origin" }
                    @match url {
                        Some(url) if is_on_the_web(url) => dd { a href=(url) { (url) } },
                        Some(url) => dd { (url) },
                        None => dd { "Imported from a local folder" },
                    }
                    @if let Some(path) = path.filter(|path| *path != ".") { dd { code { (path) } } }
                    @if let Some(commit) = commit {
                        dd { "at " code { (commit.get(..COMMIT_DIGITS).unwrap_or(commit)) } }
                    }
                }
            }
            .wide { dt { "Site key" } dd { (key.0) } }
        }
    }
}
