//! The catalogue for people: `index.html` and `browse/`.
//!
//! A skill's pages are made from that skill alone, and from whether the skills and files that it
//! names exist.
//! Pages read whole without the script, link only relatively and load nothing from other sites.
//! Whatever an author wrote is escaped, and becomes a link only through [`links`].

mod assets;
mod brief;
mod diff;
mod feed;
mod fields;
mod file;
mod frame;
mod history;
mod hunks;
mod links;
mod list;
mod markdown;
mod outline;
mod powers;
mod provenance;
mod release;
mod releases;
mod schema;
mod schema_keywords;
mod skill;
mod wording;

use std::{borrow::Cow, collections::HashSet, io};

use rayon::prelude::*;
use skillsite_ledger::CatalogVersion;
use skillsite_model::{
    layout::{self, BROWSE, FOLDER_PAGE},
    search::Profile,
};
use skillsite_search::Ranker;

use self::{
    provenance::SiteKey,
    releases::{Ids, Releases, page_path, release_page},
};
use super::{Emitter, Emitters, Gathered, Listed, Site};
use crate::{
    published::{PublishedSkill, PublishedVersion},
    writer::Output,
};

pub(super) fn emitters(site: Site<'_>) -> Emitters<'_> {
    vec![Box::new(Catalogue { site, rows: Gathered::default(), profiles: Gathered::default() })]
}

/// Apart from the rest, since a preview makes a skill's pages only when one is asked for.
pub(crate) fn skill_pages(site: Site<'_>) -> Emitters<'_> {
    let ids = site.catalog.versions.iter().map(|version| version.id.as_str()).collect();
    vec![Box::new(SkillPages { site, ids, key: SiteKey::new(site.options) })]
}

struct SkillPages<'a> {
    site: Site<'a>,
    ids: Ids<'a>,
    key: SiteKey,
}

impl Emitter for SkillPages<'_> {
    fn skill(&self, skill: &PublishedSkill, output: &Output) -> io::Result<()> {
        let releases = Releases::new(self.site, &self.ids, &skill.list);
        if self.site.options.outputs.extra_pages {
            put_file_pages(&releases, skill, output)?;
            for release in &releases.served {
                if let Some(page) = release::page(&releases, release, &self.key)? {
                    let path = page_path(releases.id(), &release_page(release.version()));
                    output.put(path, page.as_bytes())?;
                }
            }
        }
        let page = skill::page(&releases, latest_if_shown(&releases, skill), &self.key);
        output.put(layout::page(releases.id()), page.as_bytes())
    }
}

/// The lists, the assets and the feed.
struct Catalogue<'a> {
    site: Site<'a>,
    rows: Gathered<list::Row>,
    profiles: Gathered<Profile>,
}

impl Emitter for Catalogue<'_> {
    fn list(&self, latest: &Listed) {
        self.rows.add(&latest.document.id, list::Row::from(latest.document.as_ref()));
        self.profiles.add(&latest.document.id, Profile::from(latest.document.as_ref()));
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        let path = |name: &str| format!("{BROWSE}/{name}");
        let put = |name: &str, text: &str| output.put(path(name), text.as_bytes());
        for (name, text) in assets::FILES {
            put(name, text)?;
        }
        output.put_json(path(list::WEIGHTS), &Ranker::new(self.profiles.take()).term_weights())?;
        let rows = self.rows.take();
        output.put_json(path(list::DATA), &rows)?;
        output.put_json(path(list::UNLISTED), &list::unlisted(self.site, &rows))?;
        let list = list::List::new(self.site, &rows);
        (1..=list.page_count())
            .into_par_iter()
            .try_for_each(|number| put(&list::file_name(number), &list.page(number)))?;
        output.put(FOLDER_PAGE.to_owned(), list.home_page().as_bytes())
    }

    fn timeline(&self, output: &Output) -> io::Result<()> {
        if !self.site.options.outputs.feed {
            return Ok(());
        }
        output.put(feed_path(), feed::render(self.site).as_bytes())
    }

    fn paths_that_quote(&self, version: &CatalogVersion) -> Vec<String> {
        let outputs = self.site.options.outputs;
        let mut paths = Vec::new();
        if outputs.extra_pages {
            let versions = self.site.catalog.versions_of(&version.id);
            paths.extend(releases::pages_beside_others(versions, version));
        }
        if outputs.feed {
            paths.push(feed_path());
        }
        paths
    }
}

/// The main page of a preview may show another version than the latest.
fn latest_if_shown<'s, 'c>(
    releases: &Releases,
    skill: &'s PublishedSkill<'c>,
) -> Option<&'s PublishedVersion<'c>> {
    skill.latest.as_ref().filter(|latest| latest.document.version == releases.shown.version)
}

fn feed_path() -> String {
    format!("{BROWSE}/{}", frame::FEED)
}

/// A file that several versions share is shown as part of the main page's, or else of the newest.
fn put_file_pages(releases: &Releases, skill: &PublishedSkill, output: &Output) -> io::Result<()> {
    let mut made = HashSet::new();
    let shown = releases.get(&releases.shown.version);
    let others = releases.served.iter().filter(|release| !releases.is_shown(release));
    for release in shown.into_iter().chain(others) {
        // The latest version's files are in memory already, after its SKILL.md.
        let latest = latest_if_shown(releases, skill).filter(|_| releases.is_shown(release));
        for (position, file) in release.skill.files.iter().enumerate() {
            let Some(name) = releases.file_page(file) else { continue };
            let path = page_path(releases.id(), &name);
            if !made.insert(name) {
                continue;
            }
            let bytes = match latest {
                Some(latest) => latest.files[position + 1].bytes()?,
                None => Cow::Owned(file.read()?),
            };
            let page = file::page(releases, release, file.entry.path.as_str(), &bytes);
            output.put(path, page.as_bytes())?;
        }
    }
    Ok(())
}
