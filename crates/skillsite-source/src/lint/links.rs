//! Whether the links of a skill's main file still work once the skill is installed by itself.

use std::{collections::HashSet, ops::Range};

use memchr::memmem;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use skillsite_model::{
    layout::SKILL_FILE,
    text::{nearest, shorten},
};

use super::{Audience, Findings, Lint, MAX_FINDINGS, Subject, advice, subject::markdown};
use crate::{Edit, Skill};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "broken-link",
            "A link in the body leads to a file or a heading that the published skill does not have. `--fix` mends one that is wrong only in letter case or by its backslashes.",
            "add the file, or correct the link",
        ),
        audience: Audience::All,
        check: broken_link,
    },
    Lint {
        rule: advice(
            "outside-link",
            "A link in the body leads out of the skill's folder. A skill is installed by itself, so the file will not be there.",
            "move the file into the skill, link to its URL, or name the other skill in `depends_on`",
        ),
        audience: Audience::All,
        check: outside_link,
    },
];

/// Where a link leads.
#[derive(PartialEq)]
enum Target<'a> {
    /// To a file or folder of the skill, to the web, or to a blank that the agent fills in.
    Sound,
    Heading(&'a str),
    /// To this path in the skill, where nothing is.
    Missing(String),
    Outside,
}

fn broken_link(subject: &Subject, found: &mut Findings) {
    let skill = subject.skill;
    let is_suspect = |target: &Target| matches!(target, Target::Missing(_) | Target::Heading(_));
    let mut anchors = None;
    for (link, span) in links(skill, is_suspect) {
        let shown = shorten(&link, 100);
        match target(skill, &link) {
            _ if found.is_full() => return,
            Target::Heading(name)
                if !anchors
                    .get_or_insert_with(|| anchors_of(skill.body()))
                    .contains(&letters(name)) =>
            {
                found.amended(span, format!("no heading matches `{shown}`"), |finding| {
                    finding.with_fix("link to a heading of this file")
                });
            }
            Target::Missing(path) => {
                let paths = || skill.files.iter().map(|file| file.entry.path.as_str());
                let is_namesake =
                    |known: &&str| known.rsplit('/').next() == path.rsplit('/').next();
                let respelled =
                    paths().find(|known| known.eq_ignore_ascii_case(&path.replace('\\', "/")));
                let meant = respelled
                    .or_else(|| paths().find(is_namesake))
                    .or_else(|| nearest(&path, paths(), 1).pop());
                let repair = respelled.and_then(|known| {
                    let at = span.start + skill.file.text[span.clone()].rfind(&path)?;
                    Some(Edit { span: at..at + path.len(), text: known.to_owned() })
                });
                found.amended(span, format!("the skill has no file `{shown}`"), |mut finding| {
                    finding.edits.extend(repair);
                    meant
                        .into_iter()
                        .fold(finding, |it, meant| it.with_fix(format!("did you mean `{meant}`?")))
                });
            }
            _ => {}
        }
    }
}

fn outside_link(subject: &Subject, found: &mut Findings) {
    let links = links(subject.skill, |target| *target == Target::Outside);
    for (link, span) in links.into_iter().take(MAX_FINDINGS) {
        found.at(span, format!("`{}` is outside the skill", shorten(&link, 100)));
    }
}

/// The links and images whose targets are wanted, each with the place of its target.
fn links(skill: &Skill, is_wanted: impl Fn(&Target) -> bool) -> Vec<(String, Range<usize>)> {
    let body = skill.body();
    // Parsing costs more than all other lints together, and few bodies have a link to complain of.
    if !candidates(body)
        .any(|link| link.contains(['<', '(', '\\', '&']) || is_wanted(&target(skill, link)))
    {
        return Vec::new();
    }
    let link = |(event, span): (Event, Range<usize>)| match event {
        Event::Start(
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
        ) if link_type != LinkType::Email && is_wanted(&target(skill, &dest_url)) => {
            let is_inline = link_type == LinkType::Inline;
            let within = body[span.clone()].rfind(&*dest_url).filter(|_| is_inline);
            let span =
                within.map_or(span.clone(), |at| span.start + at..span.start + at + dest_url.len());
            let start = skill.body_start();
            Some((dest_url.into_string(), start + span.start..start + span.end))
        }
        _ => None,
    };
    markdown(body).filter_map(link).collect()
}

/// Each word that may be the target of a link, or of a link's definition.
fn candidates(body: &str) -> impl Iterator<Item = &str> {
    const REACH: usize = 256;
    let starts_line = |end: &usize| {
        let near = &body[body.floor_char_boundary(end.saturating_sub(REACH))..*end];
        near.rsplit('\n')
            .next()
            .is_some_and(|line| line.trim_start_matches([' ', '>']).starts_with('['))
    };
    let definitions = memmem::find_iter(body.as_bytes(), b"]:").filter(starts_line);
    memmem::find_iter(body.as_bytes(), b"](").chain(definitions).filter_map(|at| {
        let rest = &body[at + 2..body.floor_char_boundary(at + 2 + REACH)];
        rest.trim_start().split([')', ' ', '\t', '\n']).next()
    })
}

fn target<'a>(skill: &Skill, link: &'a str) -> Target<'a> {
    let (path, fragment) = link.split_once('#').unwrap_or((link, ""));
    let path = path.split('?').next().unwrap_or(path);
    match path.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        // One letter is a Windows drive.
        Some((scheme, _)) if scheme.len() == 1 || scheme.eq_ignore_ascii_case("file") => {
            return Target::Outside;
        }
        Some(_) => return Target::Sound,
        None if path.starts_with("//") || link.contains(['{', '$', '<', '[', '*', '…']) => {
            return Target::Sound;
        }
        None if path.starts_with(['/', '~']) => return Target::Outside,
        None if path.is_empty() && !fragment.is_empty() => return Target::Heading(fragment),
        None => {}
    }
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut parts = Vec::new();
    for part in decoded.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." if parts.pop().is_none() => return Target::Outside,
            ".." => {}
            _ => parts.push(part),
        }
    }
    // A bare word, as in `[title](url)`, shows the agent how to write a link.
    let is_blank = !path.trim_end_matches('.').contains(['.', '/', '\\']);
    let path = parts.join("/");
    if is_blank || path.is_empty() || has(skill, &path) {
        Target::Sound
    } else {
        Target::Missing(path)
    }
}

/// Whether the published skill has that file or folder.
fn has(skill: &Skill, path: &str) -> bool {
    let first_from = |start: &str| {
        let at = skill.files.partition_point(|file| file.entry.path.as_str() < start);
        skill.files.get(at).map_or("", |file| file.entry.path.as_str())
    };
    let folder = format!("{path}/");
    path == SKILL_FILE || first_from(path) == path || first_from(&folder).starts_with(&folder)
}

/// What `#name` can lead to: headings, and `id` or `name` in HTML.
fn anchors_of(body: &str) -> HashSet<String> {
    let mut anchors = HashSet::from([letters("top")]);
    let mut heading = None;
    for (event, _) in markdown(body) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
            Event::Text(text) | Event::Code(text) => {
                heading.iter_mut().for_each(|it| it.push_str(&text))
            }
            Event::End(TagEnd::Heading(_)) => {
                // `## Title {#name}` has both.
                anchors.extend(heading.take().unwrap_or_default().split("{#").map(letters));
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                anchors.extend(html.split(['"', '\'']).skip(1).step_by(2).map(letters));
            }
            _ => {}
        }
    }
    anchors
}

/// Renderers differ in how they treat punctuation and number repeated headings, so only letters count.
fn letters(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy();
    name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
