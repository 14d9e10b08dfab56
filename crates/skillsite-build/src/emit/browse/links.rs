//! Where an author's links may lead.
//!
//! An address is either on the web, or one that is made here for something known to be published.
//! So no page has a link that runs code, or one that leads nowhere on the site.

use std::borrow::Cow;

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use skillsite_model::{
    Range, SkillId, SkillRef, Version, layout,
    link::{self, Resolved},
    text::one_line,
};

use super::{
    frame::Place,
    releases::{self, Release, Releases},
    wording::prose_with,
};

/// The anchor of a page's list of files.
pub(super) const FILES: &str = "skill.files";

const WEB_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];
/// What agents' hosts replace with the skill's folder.
const FOLDER_VARIABLES: [&str; 3] = ["{baseDir}/", "${CLAUDE_SKILL_DIR}/", "${CLAUDE_SKILL_ROOT}/"];

#[derive(Debug, PartialEq)]
pub(super) enum Target<'a> {
    /// One of the skill's published files, as it is.
    File(String),
    /// Anything else that a reader may choose to open.
    Elsewhere(Cow<'a, str>),
}

impl Target<'_> {
    pub(super) fn href(&self) -> &str {
        match self {
            Self::File(href) => href,
            Self::Elsewhere(href) => href,
        }
    }
}

/// Resolves the links of one Markdown file of one version.
pub(super) struct Links<'a> {
    pub(super) releases: &'a Releases<'a>,
    pub(super) release: &'a Release<'a>,
    /// The folder of a bundled file; `None` for the body.
    pub(super) folder: Option<&'a str>,
}

impl Links<'_> {
    /// `None` for an address that is to be shown as text.
    pub(super) fn resolve<'b>(&self, address: &'b str) -> Option<Target<'b>> {
        if is_on_the_web(address) {
            return Some(Target::Elsewhere(address.into()));
        }
        let (path, fragment) = link::split(address);
        // A heading's anchor is in lower case, and GitHub finds it in any.
        let anchor = fragment.to_lowercase();
        if address.starts_with('#') {
            return Some(Target::Elsewhere(anchor.into()));
        }
        let path = percent_decode_str(path).decode_utf8().ok()?;
        // Browsers take a backslash for a slash.
        let path = path.replace('\\', "/");
        if path.starts_with('/') {
            return None;
        }
        match self.follow(&path, &anchor).or_else(|| self.skill_beside(&path, &anchor))? {
            Target::File(href) => Some(Target::File(href + fragment)),
            page => Some(page),
        }
    }

    /// Where text in backticks leads: to the file that it names, or else to the skill.
    pub(super) fn resolve_code(&self, code: &str) -> Option<Target<'static>> {
        let has_files = !self.release.skill.files.is_empty();
        let may_be_path = (has_files || code.starts_with("..")) && !code.starts_with('/');
        // A bare word that happens to name a folder, such as `scripts`, is seldom meant as one.
        let is_path = may_be_path && (code.contains(['.', '/']) || self.is_file(code));
        if is_path
            && !is_main_file(code)
            && let Some(target) = self.follow(code, "")
        {
            return Some(target);
        }
        self.resolve_id(code)
    }

    /// The page of another skill, if the text is its id.
    pub(super) fn resolve_id(&self, text: &str) -> Option<Target<'static>> {
        let id = mentioned_skill(self.releases, text)?;
        Some(Target::Elsewhere(format!("../{id}/").into()))
    }

    fn is_file(&self, path: &str) -> bool {
        self.release.file(path).is_some()
    }

    /// Markdown has paths start from the file's folder, and the Agent Skills standard from the
    /// skill's. Authors write both.
    fn follow(&self, path: &str, fragment: &str) -> Option<Target<'static>> {
        if let Some(path) = FOLDER_VARIABLES.iter().find_map(|name| path.strip_prefix(name)) {
            return self.follow_from("", path, fragment);
        }
        let from_file = self.folder.and_then(|folder| self.follow_from(folder, path, fragment));
        from_file.or_else(|| self.follow_from("", path, fragment))
    }

    /// Follows a path as if all skills lay side by side, which they do once installed.
    fn follow_from(&self, folder: &str, path: &str, fragment: &str) -> Option<Target<'static>> {
        let own_id = self.releases.id().as_str();
        let folder = [own_id, folder].join("/");
        let resolved = link::resolve(&folder, path);
        let (name, rest) = match &resolved {
            Resolved::Inside(parts) => parts.split_first()?,
            Resolved::Outside(parts) => from_distant_skill(parts)?.split_first()?,
        };
        if *name == own_id {
            return self.in_this_skill(&rest.join("/"), fragment);
        }
        let id = if rest.is_empty() { name.strip_suffix(".md").unwrap_or(name) } else { name };
        if self.releases.is_skill(id) {
            return self.in_other_skill(id, &rest.join("/"), fragment);
        }
        match rest {
            [.., id, file] if is_main_file(file) && self.releases.is_skill(id) => {
                Some(skill_page(id, fragment))
            }
            _ => None,
        }
    }

    /// Skills that are single files lie side by side, and name each other as `ID.md`.
    fn skill_beside(&self, path: &str, fragment: &str) -> Option<Target<'static>> {
        let id = path.strip_prefix("./").unwrap_or(path).strip_suffix(".md")?;
        let is_skill = self.folder.is_none() && self.releases.is_skill(id);
        is_skill.then(|| skill_page(id, fragment))
    }

    fn in_this_skill(&self, path: &str, fragment: &str) -> Option<Target<'static>> {
        let (id, version) = (self.releases.id(), self.release.version());
        if is_main_file(path) {
            if self.folder.is_none() && fragment.is_empty() {
                return Some(Target::File(file_href(id, version, layout::SKILL_FILE)));
            }
            return self.on_main_page(fragment);
        }
        if let Some(file) = self.release.file(path) {
            return Some(match self.releases.file_page(file) {
                Some(page) => Target::Elsewhere((page + fragment).into()),
                None => Target::File(file_href(id, version, path)),
            });
        }
        if !path.is_empty() && self.release.skill.has_path(path) {
            return self.on_main_page(&format!("#{FILES}"));
        }
        None
    }

    /// A file without a page leads to its row, since its own address changes with each release.
    fn in_other_skill(&self, id: &str, path: &str, fragment: &str) -> Option<Target<'static>> {
        if path.is_empty() || is_main_file(path) {
            return Some(skill_page(id, fragment));
        }
        let row = skill_page(id, &format!("#{}", file_anchor(path)));
        let site = self.releases.site;
        let Some(other) = releases::lasting_content(site, &id.parse().ok()?) else {
            return Some(row);
        };
        let Some(file) = releases::file_of(other, path) else {
            return other.has_path(path).then(|| skill_page(id, &format!("#{FILES}")));
        };
        match releases::page_of_shown_file(site, file) {
            Some(page) => Some(Target::Elsewhere(format!("../{id}/{page}{fragment}").into())),
            None => Some(row),
        }
    }

    /// A place on the page that has this version's body.
    fn on_main_page(&self, fragment: &str) -> Option<Target<'static>> {
        let page = match self.folder {
            Some(_) => self.releases.text_href(self.release)?,
            None => String::new(),
        };
        Some(Target::Elsewhere((page + fragment).into()))
    }
}

/// Of a path that leaves the folder of skills, the parts from a skill's folder on. Only a `skills`
/// folder or a SKILL.md shows that it leads to a skill, and not to a namesake such as `tools/ID.md`.
fn from_distant_skill<'a, 'p>(parts: &'a [&'p str]) -> Option<&'a [&'p str]> {
    if let Some(position) = parts.iter().position(|part| *part == "skills") {
        return Some(&parts[position + 1..]);
    }
    match parts {
        [.., _, file] if is_main_file(file) => Some(&parts[parts.len() - 2..]),
        _ => None,
    }
}

fn skill_page(id: &str, fragment: &str) -> Target<'static> {
    Target::Elsewhere(format!("../{id}/{fragment}").into())
}

pub(super) fn is_on_the_web(address: &str) -> bool {
    WEB_SCHEMES.iter().any(|scheme| {
        address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    })
}

fn is_main_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(layout::SKILL_FILE)
}

/// The id in a text that is `ID` or `ID@RANGE` of another skill.
fn mentioned_skill<'a>(releases: &Releases, text: &'a str) -> Option<&'a str> {
    let is_in_id = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let (id, rest) = text.split_at(text.bytes().take_while(is_in_id).count());
    let range = if rest.is_empty() { "*" } else { rest.strip_prefix('@')? };
    let is_other_skill = releases.is_skill(id) && id != releases.id().as_str();
    (is_other_skill && range.parse::<Range>().is_ok()).then_some(id)
}

/// A field's text, in which each id of another skill that stands in backticks is a link.
pub(super) fn linked_prose(releases: &Releases, text: &str) -> Markup {
    prose_with(text, |code| {
        html! {
            @match mentioned_skill(releases, code) {
                Some(id) => a href={ "../" (id) "/" } { code { (code) } },
                None => code { (code) },
            }
        }
    })
}

/// The anchor of a file's row in a page's list of files.
pub(super) fn file_anchor(path: &str) -> String {
    format!("file.{}", layout::url_path(path))
}

/// The address of a version's file, from a skill's page.
pub(super) fn file_href(id: &SkillId, version: &Version, path: &str) -> String {
    Place::Skill.root().to_owned() + &layout::file(id, version, &layout::url_path(path))
}

/// A reference to a skill, from a skill's page.
pub(super) fn skill_link(releases: &Releases, skill: &SkillRef) -> Markup {
    html! {
        @if releases.is_skill(skill.id.as_str()) {
            a href={ "../" (skill.id) "/" } { code { (skill) } }
        } @else {
            code { (skill) }
        }
    }
}

/// A link to the list, filtered by a tag.
pub(super) fn tag_link(from: Place, tag: &str, count: Option<usize>) -> Markup {
    html! {
        a.tag href={ (from.list()) "?tag=" (utf8_percent_encode(tag, NON_ALPHANUMERIC)) } {
            (one_line(tag))
            @if let Some(count) = count { " " small { (count) } }
        }
    }
}
