//! The page of one version: its text, unless the skill's main page has that, and what it changed.

use std::io;

use maud::{Markup, html};

use super::{
    diff,
    frame::{Page, Place},
    history::{self, CHANGES},
    outline::Outline,
    provenance::SiteKey,
    releases::{Release, Releases},
    skill,
    wording::language,
};

/// `None` if there is nothing to add to the main page.
pub(super) fn page(
    releases: &Releases,
    release: &Release,
    key: &SiteKey,
) -> io::Result<Option<String>> {
    let (id, entry) = (releases.id(), release.entry);
    let base = releases.base_of(release);
    let has_text = !releases.is_shown(release);
    if !has_text && base.is_none() {
        return Ok(None);
    }
    let changes = changes(releases, release, base)?;
    let title = match base {
        Some(base) => format!("Changes since {}", base.version()),
        None => "Changes".to_owned(),
    };
    let page_id = skill::page_id(id, entry);
    let intent = &release.skill.intent;
    let mut outline = Outline::default();
    let content = html! {
        header.hero {
            p.trail { a href="./#skill.versions" { "All versions of " (id) } }
            h1 { (id) " " small { (entry.version) } }
            (skill::brief(releases, entry))
            (history::banner(releases, entry))
            @if has_text {
                (skill::summary(releases, release))
            } @else {
                p.intent { "What this version changed. " a href="./" { "Read it in full" } "." }
            }
        }
        .columns {
            .facts { (skill::facts(releases, release, key)) }
            .content lang=[language(intent)] {
                @if has_text { (skill::content(releases, release, None, &mut outline)) }
                (outline.section(CHANGES, &title, changes))
            }
            @if has_text { (outline.contents()) }
        }
        footer { span { (page_id) } " " span { (entry.digest) } }
    };
    let title = format!("{id} {}", entry.version);
    let page = Page {
        place: Place::Skill,
        id: &page_id,
        title: Some(&title),
        description: intent,
        content,
    };
    Ok(Some(page.render(releases.site.options)))
}

fn changes(releases: &Releases, release: &Release, base: Option<&Release>) -> io::Result<Markup> {
    // Above a diff that starts from another version, the ledger's list would mislead.
    let follows_retired =
        release.compared_with.is_some_and(|earlier| releases.get(earlier).is_none());
    let has_list = base.is_none() || !follows_retired;
    let remarks = html! {
        (history::note(releases, release.entry))
        @if has_list { (history::changes(release.entry)) }
    };
    let diff = base.map(|base| diff::between(base, release)).transpose()?;
    Ok(html! {
        @if !remarks.0.is_empty() { .remarks { (remarks) } }
        @if let Some(diff) = diff { (diff) }
    })
}
