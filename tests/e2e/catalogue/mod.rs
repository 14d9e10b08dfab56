//! The catalogue for people.

mod browser;
mod feed;
mod hostile;
mod links;
mod list;
mod pages;
mod reading;
mod schemas;

use crate::harness::fixtures::site_with_a_structured_skill;
use crate::harness::{Project, skill};

/// A built site with that many small skills, from `skill-0000` on.
fn site_of(count: usize) -> Project {
    let project = Project::new();
    for id in (0..count).map(|number| format!("skill-{number:04}")) {
        project.write(&format!("skills/{id}.md"), skill(&id, ""));
    }
    let outputs = "[outputs]\ndiscovery = false\nlegacy_discovery = false\n";
    project.write("skillsite.toml", outputs).ok("build");
    project
}

fn page(project: &Project, id: &str) -> String {
    project.read(&format!("dist/browse/{id}/index.html"))
}

/// What stands between the first `start` and the next `end`.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}")).1;
    rest.split_once(end).unwrap_or_else(|| panic!("no {end:?} in {rest}")).0
}

/// The words that a browser shows of some HTML, with a space for each tag.
fn text_of(html: &str) -> String {
    let texts = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#45;", "-"), ("&amp;", "&")];
    entities.into_iter().fold(text, |text, (entity, character)| text.replace(entity, character))
}
