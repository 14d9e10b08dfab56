//! A skill's main page: its latest version in full, and the history of all. The page of any other
//! version is made of the same parts.

use maud::{Markup, html};
use skillsite_ledger::Markdown;
use skillsite_model::{IndexEntry, SkillId, Status, VersionEntry, layout, manual};

use super::{
    brief::Brief,
    fields,
    frame::{Page, Place, command},
    history,
    links::{self, Links, file_anchor, file_href, linked_prose, skill_link, tag_link},
    markdown,
    outline::Outline,
    powers,
    provenance::{self, SiteKey},
    releases::{Release, Releases},
    wording::{file_size, grouped, language},
};
use crate::{
    emit::ecosystem::{marketplace, marketplace_names},
    published::PublishedVersion,
};

const ROOT: &str = Place::Skill.root();
/// A longer list of files is folded away.
const FILES_SHOWN: usize = 20;

pub(super) fn page(
    releases: &Releases,
    latest: Option<&PublishedVersion>,
    key: &SiteKey,
) -> String {
    let (id, entry) = (releases.id(), releases.shown);
    let release = releases.get(&entry.version);
    let name = latest.and_then(|latest| IndexEntry::from(&latest.document).name);
    let intent = release.map_or("", |release| &release.skill.intent);
    let page_id = page_id(id, entry);
    let title = name.as_deref().unwrap_or(id.as_str());
    let mut outline = Outline::default();
    let parsed = latest.and_then(|latest| latest.body.as_ref());
    let text = match release {
        Some(release) => content(releases, release, parsed, &mut outline),
        None => Markup::default(),
    };
    let content = html! {
        header.hero {
            h1 {
                span lang=[language(title)] { (title) } " "
                small { @if name.is_some() { (id) "@" } (entry.version) }
            }
            (brief(releases, entry))
            (history::banner(releases, entry))
            @if let Some(release) = release { (summary(releases, release)) }
        }
        .columns {
            @if let Some(release) = release { .facts { (facts(releases, release, key)) } }
            .content lang=[language(intent)] {
                (text)
                (outline.section("skill.versions", "Versions", history::versions(releases)))
                (history::feed_link(releases))
            }
            @if release.is_some() { (outline.contents()) }
        }
        footer { span { (page_id) } " " span { (entry.digest) } }
    };
    Page { place: Place::Skill, id: &page_id, title: Some(title), description: intent, content }
        .render(releases.site.options)
}

pub(super) fn page_id(id: &SkillId, entry: &VersionEntry) -> String {
    format!("skill:{id}:v{}", entry.version.major())
}

/// The intent and the tags.
pub(super) fn summary(releases: &Releases, release: &Release) -> Markup {
    let (intent, tags) = (&release.skill.intent, &release.skill.definition.tags);
    html! {
        p.intent lang=[language(intent)] { (linked_prose(releases, intent)) }
        @if !tags.is_empty() {
            p.tags { @for tag in tags { (tag_link(Place::Skill, tag, None)) " " } }
        }
    }
}

pub(super) fn brief(releases: &Releases, entry: &VersionEntry) -> Markup {
    let (id, version) = (releases.id(), &entry.version);
    let skill = releases.get(version).map(|release| release.skill);
    let mut brief = Brief::new(&page_id(id, entry), ROOT);
    brief.fact("version", version);
    brief.fact("status", entry.status);
    if let Some(day) = entry.released {
        brief.fact("updated", day);
    }
    if let Some(day) = entry.sunset {
        brief.fact("sunset", day);
    }
    if let Some(successor) = &entry.successor {
        brief.fact("successor", successor);
    }
    brief.fact("digest", entry.digest);
    if let Some(skill) = skill {
        brief.fact("summary", &skill.intent);
        if manual::is_declared(&skill.extra) {
            brief.fact("invocation", manual::NOTICE);
        }
    }
    for change in entry.changes.iter().filter(|change| change.breaking) {
        brief.fact("breaking change", &change.summary);
    }
    if let Some(endpoint) = skill.and_then(|skill| skill.definition.endpoint.as_ref()) {
        brief.fact("call", format_args!("{} {}", endpoint.method, endpoint.url));
    }
    if let Some(command) = skill.and_then(|skill| skill.definition.command.as_ref()) {
        brief.fact("call", command.line());
    }
    if entry.status != Status::Retired {
        brief.endpoint(&layout::file(id, version, layout::SKILL_FILE), "the instructions");
        brief.endpoint(&layout::document(id, version), "the same as JSON");
    }
    let is_latest = releases.list.latest.as_ref() == Some(version);
    if is_latest && skill.is_some_and(|skill| !skill.definition.examples.is_empty()) {
        brief.endpoint(&layout::examples(id), "the examples");
    }
    brief.endpoint(&layout::versions(id), "every version");
    brief.finish()
}

/// All that a version holds. `parsed` is its body, if that has been parsed already.
pub(super) fn content(
    releases: &Releases,
    release: &Release,
    parsed: Option<&Markdown>,
    outline: &mut Outline,
) -> Markup {
    let skill = release.skill;
    let links = Links { releases, release, folder: None };
    let body = skill.body();
    html! {
        (install(releases, release))
        (outline.section("skill.permissions", "What it may do", powers::list(release)))
        (fields::sections(&skill.definition, releases, outline))
        @if !body.trim().is_empty() {
            // A body without a heading would pass for part of the section before it.
            @if !body.trim_start().starts_with('#') { (outline.heading("skill.details", "Details")) }
            article {
                "\n"
                @match parsed {
                    Some(parsed) => (markdown::render_parsed(parsed, &links, outline)),
                    None => (markdown::render(body, &links, outline)),
                }
            }
        }
        (outline.section("skill.metadata", "Metadata", fields::extra(&skill.extra)))
        (outline.section(links::FILES, "Files", files(releases, release)))
    }
}

fn install(releases: &Releases, release: &Release) -> Markup {
    let (site, id, version) = (releases.site, releases.id(), release.version());
    let options = site.options;
    if releases.list.latest.as_ref() != Some(version) {
        return html! {
            section.install aria-label="Install" lang="en" {
                (command(options, "skillsite install ", &format!(" {id}@{version}")))
                (command(options, "curl ", &format!("/{}", layout::document(id, version))))
            }
        };
    }
    // Claude Code installs only over https.
    let base_url = options.base_url.as_ref().filter(|url| url.as_str().starts_with("https:"));
    let marketplace =
        base_url.filter(|_| options.outputs.marketplace).map(|url| marketplace::name(options, url));
    let plugin = marketplace_names::of_plugin(id, site.catalog);
    html! {
        section.install aria-label="Install" lang="en" {
            (command(options, "skillsite install ", &format!(" {id}")))
            @if options.outputs.discovery {
                (command(options, "npx skills add ", &format!(" --skill {id}")))
            }
            @if let Some(marketplace) = marketplace {
                (command(options, "claude plugin marketplace add ", &format!(
                    "/{};\n  claude plugin install {plugin}@{marketplace}", layout::MARKETPLACE,
                )))
            }
            (command(options, "curl ", &format!("/{}", layout::latest(id))))
        }
    }
}

pub(super) fn facts(releases: &Releases, release: &Release, key: &SiteKey) -> Markup {
    let (id, version) = (releases.id(), release.version());
    let (skill, entry) = (release.skill, release.entry);
    let definition = &skill.definition;
    let bundled_size: u64 = skill.files.iter().map(|file| file.entry.size).sum();
    let mut dependencies: Vec<_> = definition.dependencies().collect();
    dependencies.sort_by(|a, b| (&a.id, a.range.as_str()).cmp(&(&b.id, b.range.as_str())));
    dependencies.dedup();
    html! {
        p.formats {
            a.button href=(file_href(id, version, layout::SKILL_FILE)) { "Raw " (layout::SKILL_FILE) } " "
            a.button href={ (ROOT) (layout::document(id, version)) } { "JSON" }
        }
        dl {
            @if let Some(tokens) = entry.tokens {
                div { dt { "Cost" } dd { "about " (grouped(tokens)) " tokens" } }
            }
            div { dt { "Size" } dd { (file_size(main_file_size(release) + bundled_size)) } }
            @if let Some(day) = entry.released { div { dt { "Released" } dd { time { (day) } } } }
            @if let Some(license) = &definition.license { div { dt { "Licence" } dd { (license) } } }
            @if manual::is_declared(&skill.extra) {
                div { dt { "Invocation" } dd { span.badge { "manual only" } } }
            }
            @if let Some(level) = &definition.permission_level {
                div { dt { "Access" } dd { span.badge.writes[definition.has_writing_level()] { (level) } } }
            }
            @if !dependencies.is_empty() {
                .wide {
                    dt { "Depends on" }
                    @for needed in &dependencies { dd { (skill_link(releases, needed)) } }
                }
            }
        }
        (provenance::facts(skill, key))
    }
}

fn main_file_size(release: &Release) -> u64 {
    release.skill.published_text(release.version()).len() as u64
}

fn files(releases: &Releases, release: &Release) -> Markup {
    let raw_href = |path| file_href(releases.id(), release.version(), path);
    let bundled = &release.skill.files;
    let list = html! {
        ul.files lang="en" {
            li {
                a href=(raw_href(layout::SKILL_FILE)) { (layout::SKILL_FILE) } " "
                small { (file_size(main_file_size(release))) }
            }
            @for file in bundled {
                @let path = file.entry.path.as_str();
                li id=(file_anchor(path)) {
                    @match releases.file_page(file) {
                        Some(page) => {
                            a href=(page) { (path) } " " a.raw-file href=(raw_href(path)) { "raw" }
                        }
                        None => a href=(raw_href(path)) { (path) },
                    }
                    " "
                    @if file.entry.executable { span.badge { "executable" } " " }
                    small { (file_size(file.entry.size)) }
                }
            }
        }
    };
    let count = bundled.len() + 1;
    if count <= FILES_SHOWN {
        return list;
    }
    html! { details { summary { (grouped(count as u64)) " files" } (list) } }
}
