//! What a skill may do beyond giving advice, in one place for whoever reviews it.

use maud::{Markup, html};
use skillsite_ledger::HOST_FILES;
use skillsite_model::{Capability, Definition, Endpoint, SideEffects};
use url::Url;

use super::{links::file_href, releases::Release, wording::prose};

/// Stands for the site, whose address a build may not know, when an endpoint's URL is resolved.
const THIS_SITE: &str = "https://site.invalid/";
/// Further scripts are folded away.
const SCRIPTS_SHOWN: usize = 8;

pub(super) fn list(release: &Release) -> Markup {
    let definition = &release.skill.definition;
    let mut tools = Vec::new();
    let mut hooks = Vec::new();
    for capability in Capability::all(definition, &release.skill.extra) {
        match capability {
            Capability::Tool(tool) => tools.push(tool),
            Capability::Hook { event, action } => hooks.push((event, action)),
            // The rest come from the definition, and are shown as the author worded them.
            _ => {}
        }
    }
    let rows = html! {
        @if definition.writes() {
            dt { "Writes" } dd { "It may change things outside the conversation" }
        }
        @if let Some(command) = &definition.command { dt { "A call runs" } dd { code { (command.line()) } } }
        (scripts(release))
        @if !tools.is_empty() { dt { "Tools, unasked" } dd { (codes(&tools)) } }
        @if !hooks.is_empty() {
            dt { "Hooks" }
            @for (event, action) in &hooks { dd { (event) ": " code { (action) } } }
        }
        @for path in HOST_FILES {
            @if release.file(path).is_some() {
                dt { "Run by the agent's host" } dd { (file_link(release, path)) }
            }
        }
        @if !definition.permissions.is_empty() {
            dt { "Permissions" } dd { (codes(&definition.permissions)) }
        }
        (side_effects(definition))
        @if let Some(endpoint) = &definition.endpoint { (network(endpoint)) }
    };
    html! {
        @if rows.0.is_empty() {
            p.note lang="en" { "It has no scripts, and declares no tools, permissions, hosts or keys." }
        } @else {
            dl.pairs lang="en" { (rows) }
        }
    }
}

fn scripts(release: &Release) -> Markup {
    let files = release.skill.files.iter().filter(|file| file.is_script());
    let paths: Vec<&str> = files.map(|file| file.entry.path.as_str()).collect();
    let links = html! { @for path in &paths { (file_link(release, path)) " " } };
    html! {
        @if paths.len() > SCRIPTS_SHOWN {
            dt { "Scripts" } dd { details { summary { (paths.len()) " scripts" } (links) } }
        } @else if !paths.is_empty() {
            dt { "Scripts" } dd { (links) }
        }
    }
}

fn side_effects(definition: &Definition) -> Markup {
    html! {
        @if let Some(effects) = &definition.side_effects {
            dt { "Side effects" }
            @match effects {
                SideEffects::Listed(effects) if !effects.is_empty() => {
                    @for effect in effects { dd { (prose(effect)) } }
                }
                _ => dd { @if definition.has_side_effects() { "yes" } @else { "no" } },
            }
        }
    }
}

fn network(endpoint: &Endpoint) -> Markup {
    let resolved = Url::parse(THIS_SITE).and_then(|site| site.join(&endpoint.url));
    html! {
        dt { "Host" }
        @match resolved {
            Ok(url) if url.as_str().starts_with(THIS_SITE) => dd { "This site" },
            Ok(url) => dd { code { (url.origin().ascii_serialization()) } },
            Err(_) => dd { code { (endpoint.url) } },
        }
        @if !endpoint.auth.is_empty() {
            dt { "Keys" }
            @for auth in &endpoint.auth {
                dd { code { (auth.env) } @if auth.optional { " (optional)" } }
            }
        }
    }
}

fn file_link(release: &Release, path: &str) -> Markup {
    html! { a href=(file_href(&release.skill.id, release.version(), path)) { code { (path) } } }
}

fn codes(words: &[String]) -> Markup {
    html! { @for word in words { code { (word) } " " } }
}
