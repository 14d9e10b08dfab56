//! The page of a bundled Markdown file.

use maud::html;

use super::{
    frame::{Page, Place},
    history,
    links::{FILES, Links, file_href},
    markdown,
    outline::Outline,
    releases::{Release, Releases},
    wording::language,
};

/// So much of a text's start tells its language.
const LANGUAGE_SAMPLE: usize = 1000;

pub(super) fn page(releases: &Releases, release: &Release, path: &str, bytes: &[u8]) -> String {
    let (id, version) = (releases.id(), release.version());
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (frontmatter, body) = split_frontmatter(&text);
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let links = Links { releases, release, folder: Some(folder) };
    let mut outline = Outline::default();
    let article = markdown::render(body, &links, &mut outline);
    let skill_href = releases.text_href(release).unwrap_or_default();
    let content = html! {
        header.hero {
            p.trail { a href=(skill_href) { (id) " " (version) } }
            h1.path { (path) }
            (history::banner(releases, release.entry))
        }
        .columns {
            .facts {
                p.formats {
                    a.button href=(file_href(id, version, path)) { "Raw file" } " "
                    a.button href={ (skill_href) "#" (FILES) } { "All files" }
                }
            }
            .content lang=[language(&body[..body.floor_char_boundary(LANGUAGE_SAMPLE)])] {
                @if !frontmatter.is_empty() {
                    pre.frontmatter tabindex="0" data-language="yaml" { code { (frontmatter) } }
                }
                article { "\n" (article) }
            }
            @if !outline.is_empty() { (outline.contents()) }
        }
    };
    let title = format!("{path} · {id}");
    let page_id = format!("file:{id}:{version}:{path}");
    Page { place: Place::Skill, id: &page_id, title: Some(&title), description: &title, content }
        .render(releases.site.options)
}

/// The lines between a first `---` and the next, and the rest. As Markdown they would be a heading.
fn split_frontmatter(text: &str) -> (&str, &str) {
    let mut lines = text.split_inclusive('\n').peekable();
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return ("", text);
    };
    // A text may also start with a rule.
    if !lines.peek().is_some_and(|line| line.contains(':')) {
        return ("", text);
    }
    let mut end = opening.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (&text[opening.len()..end], &text[end + line.len()..]);
        }
        end += line.len();
    }
    ("", text)
}
