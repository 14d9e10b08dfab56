//! What a page gains on its way out of a preview, so that no file of a dist ever holds it.

use maud::{Markup, html};
use skillsite_model::{
    SkillId,
    layout::{self, DistPath},
    text::count,
};

use super::FOLDER;
use crate::site::{Site, UnreleasedMark};

/// A longer list of unreleased versions is folded away.
const MARKS_SHOWN: usize = 5;

/// The page at `path`, with the script that keeps it current and a mark on what is not released.
/// `root` leads from the page to the top of the site.
pub(crate) fn dress(page: &[u8], path: &str, root: &str, site: &Site) -> Vec<u8> {
    let skill: Option<SkillId> = DistPath::parse(path).skill().and_then(|(id, _)| id.parse().ok());
    let head = html! {
        link rel="stylesheet" href={ (root) (FOLDER) "live.css" };
        script defer src={ (root) (FOLDER) "live.js" } data-skill=[skill.as_ref()]
            data-site=(site.revision) {}
    };
    let marks = site.preview.as_ref().map_or(&[][..], |preview| &preview.marks);
    let banner = match &skill {
        Some(id) => marks_of_skill(marks, id),
        None => all_marks(marks, root),
    };
    let page = insert_before(page, b"</head>", head);
    insert_before(&page, b"<main", banner)
}

fn marks_of_skill(marks: &[UnreleasedMark], id: &SkillId) -> Markup {
    let own: Vec<&UnreleasedMark> = marks.iter().filter(|mark| mark.id == *id).collect();
    html! {
        @if !own.is_empty() {
            aside.preview-marks aria-label="Not released" {
                @for mark in own { p { strong { (mark.label) "." } " " (with_code(&mark.text)) } }
            }
        }
    }
}

/// No index lists a skill that has only a prerelease, so this is also the way to its page.
fn all_marks(marks: &[UnreleasedMark], root: &str) -> Markup {
    html! {
        @if !marks.is_empty() {
            aside.preview-marks aria-label="Not released" {
                details open[marks.len() <= MARKS_SHOWN] {
                    summary { "Not released yet: " (count(marks.len(), "version")) }
                    ul {
                        @for UnreleasedMark { id, text, .. } in marks {
                            li {
                                a href={ (root) (layout::BROWSE) "/" (id) "/" } { (id) }
                                ": " (with_code(text))
                            }
                        }
                    }
                }
            }
        }
    }
}

/// What stands between backticks is set as code.
fn with_code(text: &str) -> Markup {
    html! {
        @for (position, part) in text.split('`').enumerate() {
            @if position % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A page escapes what authors wrote, so a tag is found only where the page has it.
fn insert_before(page: &[u8], tag: &[u8], markup: Markup) -> Vec<u8> {
    let (before, rest) = page.split_at(memchr::memmem::find(page, tag).unwrap_or(page.len()));
    [before, markup.0.as_bytes(), rest].concat()
}
