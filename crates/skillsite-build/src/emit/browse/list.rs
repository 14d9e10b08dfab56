//! The list of skills.
//!
//! It is cut into pages, so the first is as light with 100,000 skills as with 100. The script
//! fetches the rows of all pages as one file, and only when a reader starts to filter.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use maud::{Markup, html};
use serde::Serialize;
use skillsite_model::{Document, IndexEntry, SkillId, Status, layout, text::one_line};

use super::{
    FOLDER_PAGE,
    brief::Brief,
    frame::{Page, Place, command, search_form},
    links::tag_link,
    wording::{grouped, language},
};
use crate::emit::Site;

/// The file of every row.
pub(super) const DATA: &str = "list.json";
/// The file of term weights, by which the script ranks where there is no server to ask.
pub(super) const WEIGHTS: &str = "weights.json";
/// The file of the skills that have a page and no row, so that the script finds them by their ids.
pub(super) const UNLISTED: &str = "unlisted.json";

/// The anchor of what follows the rows.
const END: &str = "list.end";

const PAGE_ROWS: usize = 100;
const TAGS_SHOWN: usize = 24;
/// How far the pager reaches to each side, so that any page is a few clicks away.
const PAGER_STEPS: [usize; 4] = [1, 2, 10, 100];

/// What the list shows of a skill, and what its filter looks at.
#[derive(Serialize)]
pub(super) struct Row {
    #[serde(flatten)]
    entry: IndexEntry,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keywords: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lang: Option<&'static str>,
}

impl From<&Document> for Row {
    fn from(document: &Document) -> Self {
        Self {
            entry: document.into(),
            tags: document.definition.tags.clone(),
            keywords: document.definition.trigger_keywords.clone(),
            lang: language(&document.intent),
        }
    }
}

/// Why a skill has no row.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Unlisted {
    Retired,
    /// Only prereleases of it are served.
    Prerelease,
}

/// The skills that are not among the rows, which are sorted by id.
pub(super) fn unlisted<'a>(site: Site<'a>, rows: &[Row]) -> BTreeMap<&'a SkillId, Unlisted> {
    let mut unlisted = BTreeMap::new();
    for versions in site.catalog.skills() {
        let id = &versions[0].id;
        if rows.binary_search_by(|row| row.entry.id.cmp(id)).is_ok() {
            continue;
        }
        let today = site.options.date;
        let is_served = versions.iter().any(|it| it.lifecycle.status_on(today) != Status::Retired);
        unlisted.insert(id, if is_served { Unlisted::Prerelease } else { Unlisted::Retired });
    }
    unlisted
}

/// The underscore keeps a page apart from any skill's folder on hosts that drop `.html`.
pub(super) fn file_name(number: usize) -> String {
    if number == 1 { FOLDER_PAGE.to_owned() } else { format!("page_{number}.html") }
}

fn href(number: usize) -> String {
    if number == 1 { Place::List.list() } else { file_name(number) }
}

pub(super) struct List<'a> {
    site: Site<'a>,
    rows: &'a [Row],
    /// The commonest tags, each with the number of its skills.
    tags: Vec<(&'a str, usize)>,
}

impl<'a> List<'a> {
    pub(super) fn new(site: Site<'a>, rows: &'a [Row]) -> Self {
        // Tags that differ only in case are one, under the spelling that comes first.
        let mut counts: HashMap<String, (&str, usize)> = HashMap::new();
        for row in rows {
            let own: HashMap<_, _> = row.tags.iter().map(|tag| (tag.to_lowercase(), tag)).collect();
            for (folded, tag) in own {
                counts.entry(folded).or_insert((tag, 0)).1 += 1;
            }
        }
        let mut tags: Vec<_> = counts.into_values().collect();
        tags.sort_unstable_by_key(|&(tag, count)| (Reverse(count), tag));
        tags.truncate(TAGS_SHOWN);
        Self { site, rows, tags }
    }

    pub(super) fn page_count(&self) -> usize {
        self.rows.len().div_ceil(PAGE_ROWS).max(1)
    }

    /// Pages count from 1.
    pub(super) fn page(&self, number: usize) -> String {
        let options = self.site.options;
        let rows = self.rows.chunks(PAGE_ROWS).nth(number - 1).unwrap_or_default();
        let id = format!("catalogue:{number}");
        let content = html! {
            header.hero {
                (self.introduction(&id, Place::List))
                (search_form(Place::List, "Say what you need, or type a name"))
            }
            .columns {
                (self.neighbours(number))
                @if !self.tags.is_empty() {
                    nav.filters aria-label="Tags" {
                        h2 { "Tags" }
                        p.tags { @for &(tag, count) in &self.tags { (tag_link(Place::List, tag, Some(count))) " " } }
                    }
                }
                .content {
                    p.status role="status" {
                        (self.total())
                        @if self.page_count() > 1 { " · page " (number) " of " (self.page_count()) }
                    }
                    a.skip href={ "#" (END) } { "Skip the list" }
                    ul.skills data-step=(PAGE_ROWS) {
                        "\n" @for skill in rows { (row(skill)) "\n" }
                    }
                    div id=(END) {
                        button.more.button type="button" hidden { "Show more" }
                        (self.pager(number))
                    }
                }
                section.usage {
                    h2 { "Use these skills" }
                    (command(options, "skillsite search ", " 'your task'"))
                    (command(options, "skillsite install --all ", ""))
                }
            }
        };
        let title = (number > 1).then(|| format!("Page {number}"));
        let description = &options.description;
        Page { place: Place::List, id: &id, title: title.as_deref(), description, content }
            .render(options)
    }

    /// The page at the top of dist. A browser goes on to the list, and an agent reads the brief.
    pub(super) fn home_page(&self) -> String {
        let (options, place, id) = (self.site.options, Place::Home, "site");
        let content = html! {
            header.hero {
                (self.introduction(id, place))
                p { a href=(place.list()) { "Browse " (self.total()) } }
            }
        };
        Page { place, id, title: None, description: &options.description, content }.render(options)
    }

    fn total(&self) -> String {
        let count = self.rows.len();
        format!("{} {}", grouped(count as u64), if count == 1 { "skill" } else { "skills" })
    }

    fn introduction(&self, page_id: &str, place: Place) -> Markup {
        let options = self.site.options;
        let mut brief = Brief::new(page_id, place.root());
        brief.fact("summary", &options.description);
        brief.fact("skills", self.rows.len());
        if options.outputs.llms {
            brief.endpoint(layout::LLMS, "one line a skill, and how to use them");
        }
        brief.endpoint(layout::INDEX, "every skill in brief, as JSON");
        brief.endpoint("skills/ID.json", "the latest version of one skill");
        html! {
            h1 lang=[language(&options.title)] { (options.title) }
            (brief.finish())
            p.intent lang=[language(&options.description)] { (options.description) }
        }
    }

    /// Stands before the tags and the rows, so that a keyboard need not pass through them.
    fn neighbours(&self, current: usize) -> Markup {
        let last = self.page_count();
        html! {
            @if last > 1 {
                nav.neighbours aria-label="Previous and next page" {
                    @if current > 1 { a href=(href(current - 1)) { "Previous" } " " }
                    @if current < last { a href=(href(current + 1)) { "Next" } }
                }
            }
        }
    }

    fn pager(&self, current: usize) -> Markup {
        let last = self.page_count();
        let near =
            PAGER_STEPS.iter().flat_map(|step| [current.saturating_sub(*step), current + step]);
        let numbers: BTreeSet<usize> =
            near.chain([1, current, last]).filter(|number| (1..=last).contains(number)).collect();
        html! {
            @if last > 1 {
                nav.pager aria-label="Pages" {
                    @if current > 1 { a.button rel="prev" href=(href(current - 1)) { "Previous" } }
                    @for &number in &numbers {
                        @if number > 1 && !numbers.contains(&(number - 1)) { span { "…" } }
                        a.button href=(href(number)) aria-current=[(number == current).then_some("page")] {
                            (number)
                        }
                    }
                    @if current < last { a.button rel="next" href=(href(current + 1)) { "Next" } }
                }
            }
        }
    }
}

/// One line of the page. The script makes the same markup for the rows that match a filter.
fn row(Row { entry, tags, lang, .. }: &Row) -> Markup {
    html! {
        li data-skill=(entry.id) lang=[lang] {
            p.heading {
                a href={ (entry.id) "/" } { (entry.id) } " "
                @if let Some(name) = &entry.name { span.name { (one_line(name)) } " " }
                @if entry.deprecated { span.badge.deprecated { "deprecated" } " " }
                @if entry.manual_only { span.badge { "manual only" } " " }
                small { (entry.version) " · " (grouped(entry.tokens)) " tokens" }
            }
            p.summary { (one_line(&entry.intent)) }
            @if !tags.is_empty() {
                p.tags { @for tag in tags { (tag_link(Place::List, tag, None)) " " } }
            }
        }
    }
}
