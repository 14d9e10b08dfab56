//! `llms.txt` and `llms-full.txt`, for agents that read text.
//!
//! Parsers of llms.txt want one title, one quoted line, prose, and then sections that hold only
//! links. So whatever an author wrote goes on one line, after its link.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use skillsite_ledger::CatalogVersion;
use skillsite_model::{layout, manual, text::one_line};
use skillsite_source::Skill;

use super::{Emitter, Site};
use crate::{BaseUrl, published, writer::Output};

const HOW_TO_USE: &str = "\
Load in layers. Choose from the list below, read the SKILL.md of each skill that fits, and fetch a \
bundled file only when that text sends you to it. The same list is in index.json, and each skill is \
JSON at skills/ID.json. To pin, use skills/ID/vMAJOR.json or skills/ID/VERSION.json; \
skills/ID/versions.json says what exists and what is deprecated. A JSON answer with \"status\":410 is a \
retired version: use its successor.

If the list is long, search it: `skillsite search SITE 'the task'`, or api/search?q=the+task where \
the site has a server. If that finds nothing, search for the tool or technique rather than the \
symptom, in the language of the skills, and then read the list.

If no skill clearly fits, do not guess. Ask the user, in this form:
AGENT-CLARIFY
Understood: what you take the request to be
Unclear: what you cannot tell
Candidates: the skills that might fit
Question: what the user must decide
AGENT-CLARIFY-END
";

pub(super) struct Summary<'a>(pub(super) Site<'a>);

impl Emitter for Summary<'_> {
    fn start(&self, output: &Output) -> io::Result<()> {
        let base = self.0.options.base_url.as_ref().map_or("", BaseUrl::as_str);
        let mut text = preamble(self.0) + "\n## Skills\n";
        for (release, skill) in latest_versions(self.0) {
            text += &link(base, release, skill);
        }
        text.push('\n');
        output.put(layout::LLMS.to_owned(), text.as_bytes())
    }
}

pub(super) struct FullText<'a>(pub(super) Site<'a>);

impl Emitter for FullText<'_> {
    fn start(&self, output: &Output) -> io::Result<()> {
        output.put_streamed(layout::LLMS_FULL.to_owned(), |stream| {
            stream.write_all(preamble(self.0).as_bytes())?;
            for (release, skill) in latest_versions(self.0) {
                write_section(stream, release, skill)?;
            }
            Ok(())
        })
    }
}

fn latest_versions(site: Site<'_>) -> impl Iterator<Item = (&CatalogVersion, &Skill)> {
    site.catalog.skills().filter_map(move |versions| published::latest(versions, site.options.date))
}

fn preamble(site: Site) -> String {
    format!(
        "# {}\n\n> {}\n\n{HOW_TO_USE}",
        one_line(&site.options.title),
        one_line(&site.options.description)
    )
}

/// A skill's line, from the line break before it. `base` is the site's URL, or empty.
fn link(base: &str, release: &CatalogVersion, skill: &Skill) -> String {
    let CatalogVersion { id, version, lifecycle, .. } = release;
    let path = layout::file(id, version, layout::SKILL_FILE);
    let deprecated = if lifecycle.deprecation.is_some() { "Deprecated. " } else { "" };
    let manual = if manual::is_declared(&skill.extra) { manual::NOTICE } else { "" };
    format!("\n- [{id}]({base}{path}): {deprecated}{manual}{}", one_line(&skill.intent))
}

fn write_section(out: &mut impl Write, release: &CatalogVersion, skill: &Skill) -> io::Result<()> {
    let CatalogVersion { id, version, .. } = release;
    let text = escape_skill_tags(skill.published_text(version));
    let manual = if manual::is_declared(&skill.extra) { " manual_only=\"true\"" } else { "" };
    let line_end = if text.ends_with('\n') { "" } else { "\n" };
    write!(out, "\n<skill id=\"{id}\" version=\"{version}\"{manual}>\n{text}{line_end}</skill>\n")
}

/// Escapes the lines with which a skill's text could end itself or start another.
fn escape_skill_tags(mut text: Cow<'_, str>) -> Cow<'_, str> {
    for (tag, escaped) in [("\n</skill>", "\n\\</skill>"), ("\n<skill ", "\n\\<skill ")] {
        if text.contains(tag) {
            text = text.replace(tag, escaped).into();
        }
    }
    text
}
