//! Where things are in dist. The build writes these paths; the server and the client read them.

use std::{borrow::Cow, fmt};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Date, FileEntry, Sha256, SkillId, Version};

/// The latest version of every skill, in brief.
pub const INDEX: &str = "index.json";
/// The size and hash of every other file.
pub const MANIFEST: &str = "manifest.json";
/// What search needs besides the index.
pub const CUES: &str = "cues.json";
/// What an install needs to know of many skills.
pub const PACKAGES: &str = "packages.json";
/// The commonest words of each skill's body, for search.
pub const WORDS: &str = "words.json";
/// One line a skill, for agents that read text.
pub const LLMS: &str = "llms.txt";
/// Every latest skill in full, as text.
pub const LLMS_FULL: &str = "llms-full.txt";
/// The description of the HTTP API.
pub const OPENAPI: &str = "openapi.json";
/// The folder of both kinds of discovery.
pub const WELL_KNOWN: &str = ".well-known";
/// Agent Skills discovery 0.2.0. Each version's folder has one too, with that version alone.
pub const DISCOVERY_INDEX: &str = ".well-known/agent-skills/index.json";
/// The folder of Agent Skills discovery 0.1.0: `index.json`, and `<id>/<files>` of the latest.
pub const LEGACY_DISCOVERY: &str = ".well-known/skills";
/// The index of Agent Skills discovery 0.1.0.
pub const LEGACY_INDEX: &str = ".well-known/skills/index.json";
/// Claude Code's plugin marketplace.
pub const MARKETPLACE: &str = "marketplace.json";
/// The folder of the catalogue for people: `index.html`, and `<id>/index.html` for each skill.
pub const BROWSE: &str = "browse";
/// Every row of the catalogue's list.
pub const BROWSE_ROWS: &str = "browse/list.json";
/// The page that a host sends for a folder.
pub const FOLDER_PAGE: &str = "index.html";
/// The folder of every skill's documents and files.
pub const SKILLS: &str = "skills";
/// The folder of the changes that sunsets will bring.
pub const OVERLAYS: &str = "overlays";
/// The name of a skill's main file.
pub const SKILL_FILE: &str = "SKILL.md";

/// The files that list many skills and that a signed site signs, each as the JSON object it is.
pub const SIGNED_LISTINGS: &[&str] = &[INDEX, CUES, WORDS, PACKAGES];

/// A path of dist. Every text parses, and prints again as it was.
///
/// Ids and versions are kept as the path spells them, so that a request for one that is misspelled
/// can be answered with the nearest that exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DistPath<'a> {
    /// A part of the skill with this id.
    Skill(&'a str, SkillPart<'a>),
    /// The [overlay](crate::overlay) of this day.
    Overlay(Date),
    /// The new bytes that the overlay of this day refers to.
    OverlayData(Date),
    /// Any other path, which belongs to no one skill, such as [`INDEX`].
    Site(&'a str),
}

/// The part of a skill that a path holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkillPart<'a> {
    /// The document of the latest version.
    Latest,
    /// The document of the newest version of this major.
    MajorPin(u64),
    /// The document of this version.
    Document(&'a str),
    /// SKILL.md or a bundled file.
    File {
        /// The version that it belongs to.
        version: &'a str,
        /// Its path within the skill.
        path: &'a str,
    },
    /// The zip of a version.
    Archive {
        /// The version that it holds.
        version: &'a str,
        /// The first digits of its hash.
        hash: &'a str,
    },
    /// The [spare copy](spare_copy) of a bundled file.
    Spare {
        /// The version that it belongs to.
        version: &'a str,
        /// The first digits of its hash.
        hash: &'a str,
    },
    /// The list of versions.
    Versions,
    /// The examples of the latest version.
    Examples,
    /// The copy, for discovery 0.1.0, of this file of the latest version.
    LegacyFile(&'a str),
    /// This file in the skill's folder of the catalogue.
    Page(&'a str),
}

impl<'a> DistPath<'a> {
    /// What the path stands for, whether or not a dist has it.
    pub fn parse(path: &'a str) -> Self {
        match parse_skill_path(path) {
            Some((id, part)) => Self::Skill(id, part),
            None => parse_overlay_path(path).unwrap_or(Self::Site(path)),
        }
    }

    /// The skill that the path belongs to, and the part of it.
    pub fn skill(self) -> Option<(&'a str, SkillPart<'a>)> {
        match self {
            Self::Skill(id, part) => Some((id, part)),
            _ => None,
        }
    }
}

impl<'a> SkillPart<'a> {
    /// The version that the path names, if it names one.
    pub fn version(self) -> Option<&'a str> {
        match self {
            Self::Document(version)
            | Self::File { version, .. }
            | Self::Archive { version, .. }
            | Self::Spare { version, .. } => Some(version),
            _ => None,
        }
    }

    fn path_in(self, id: &SkillId) -> String {
        DistPath::Skill(id.as_str(), self).to_string()
    }
}

impl fmt::Display for DistPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (id, part) = match *self {
            Self::Skill(id, part) => (id, part),
            Self::Overlay(day) => return write!(f, "{OVERLAYS}/{day}.json"),
            Self::OverlayData(day) => return write!(f, "{OVERLAYS}/{day}.bin"),
            Self::Site(path) => return f.write_str(path),
        };
        match part {
            SkillPart::Latest => write!(f, "{SKILLS}/{id}.json"),
            SkillPart::MajorPin(major) => write!(f, "{SKILLS}/{id}/v{major}.json"),
            SkillPart::Document(version) => write!(f, "{SKILLS}/{id}/{version}.json"),
            SkillPart::File { version, path } => write!(f, "{SKILLS}/{id}/{version}/{path}"),
            SkillPart::Archive { version, hash } => write!(f, "{SKILLS}/{id}/{version}.{hash}.zip"),
            SkillPart::Spare { version, hash } => write!(f, "{SKILLS}/{id}/{version}.{hash}.bin"),
            SkillPart::Versions => write!(f, "{SKILLS}/{id}/versions.json"),
            SkillPart::Examples => write!(f, "{SKILLS}/{id}/examples.json"),
            SkillPart::LegacyFile(path) => write!(f, "{LEGACY_DISCOVERY}/{id}/{path}"),
            SkillPart::Page(path) => write!(f, "{BROWSE}/{id}/{path}"),
        }
    }
}

/// What follows a folder in a path, if the path lies in it.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// Whether a path lies where skills' own files do, which a browser must not run as the site's.
pub fn is_among_bundled_files(path: &str) -> bool {
    within(SKILLS, path).is_some() || within(WELL_KNOWN, path).is_some()
}

fn parse_overlay_path(path: &str) -> Option<DistPath<'_>> {
    let name = within(OVERLAYS, path)?;
    let day = name.split('.').next()?.parse().ok()?;
    let candidates = [DistPath::Overlay(day), DistPath::OverlayData(day)];
    candidates.into_iter().find(|candidate| candidate.to_string() == path)
}

fn parse_skill_path(path: &str) -> Option<(&str, SkillPart<'_>)> {
    if let Some(rest) = within(LEGACY_DISCOVERY, path) {
        let (id, file) = rest.split_once('/')?;
        return Some((id, SkillPart::LegacyFile(file)));
    }
    if let Some(rest) = within(BROWSE, path) {
        let (id, file) = rest.split_once('/')?;
        return Some((id, SkillPart::Page(file)));
    }
    let rest = within(SKILLS, path)?;
    match rest.split_once('/') {
        Some((id, name)) => Some((id, parse_within_skill(name)?)),
        None => Some((rest.strip_suffix(".json")?, SkillPart::Latest)),
    }
}

/// What follows `skills/<id>/`.
fn parse_within_skill(name: &str) -> Option<SkillPart<'_>> {
    if let Some((version, path)) = name.split_once('/') {
        return Some(SkillPart::File { version, path });
    }
    if let Some(stem) = name.strip_suffix(".zip") {
        let (version, hash) = stem.rsplit_once('.')?;
        return Some(SkillPart::Archive { version, hash });
    }
    if let Some(stem) = name.strip_suffix(".bin") {
        let (version, hash) = stem.rsplit_once('.')?;
        return Some(SkillPart::Spare { version, hash });
    }
    match name.strip_suffix(".json")? {
        "versions" => Some(SkillPart::Versions),
        "examples" => Some(SkillPart::Examples),
        stem => match stem.strip_prefix('v') {
            Some(digits) => {
                let major: u64 = digits.parse().ok()?;
                // `v01` and `v+1` parse as numbers too, but no build writes them.
                (major.to_string() == digits).then_some(SkillPart::MajorPin(major))
            }
            None => Some(SkillPart::Document(stem)),
        },
    }
}

/// The path of [`SkillPart::Latest`].
pub fn latest(id: &SkillId) -> String {
    SkillPart::Latest.path_in(id)
}

/// The path of [`SkillPart::Document`].
pub fn document(id: &SkillId, version: &Version) -> String {
    SkillPart::Document(&version.to_string()).path_in(id)
}

/// The path of [`SkillPart::MajorPin`].
pub fn major_pin(id: &SkillId, major: u64) -> String {
    SkillPart::MajorPin(major).path_in(id)
}

/// The path of [`SkillPart::Versions`].
pub fn versions(id: &SkillId) -> String {
    SkillPart::Versions.path_in(id)
}

/// The path of [`SkillPart::Examples`].
pub fn examples(id: &SkillId) -> String {
    SkillPart::Examples.path_in(id)
}

/// The path of [`SkillPart::File`].
pub fn file(id: &SkillId, version: &Version, path: &str) -> String {
    SkillPart::File { version: &version.to_string(), path }.path_in(id)
}

/// The path of [`SkillPart::Archive`]. The hash is in the name, so no cache can hold a wrong zip.
pub fn archive(id: &SkillId, version: &Version, hash: &Sha256) -> String {
    SkillPart::Archive { version: &version.to_string(), hash: &hash.etag()[..16] }.path_in(id)
}

/// The path of [`SkillPart::LegacyFile`].
pub fn legacy_file(id: &SkillId, path: &str) -> String {
    SkillPart::LegacyFile(path).path_in(id)
}

/// The path of a skill's page in the catalogue.
pub fn page(id: &SkillId) -> String {
    SkillPart::Page(FOLDER_PAGE).path_in(id)
}

/// A second place for a bundled file, if it is one that [hosts leave out](is_left_out_by_hosts).
pub fn spare_copy(id: &SkillId, version: &Version, file: &FileEntry) -> Option<String> {
    if !is_left_out_by_hosts(file.path.as_str()) {
        return None;
    }
    Some(SkillPart::Spare { version: &version.to_string(), hash: &file.sha256.etag() }.path_in(id))
}

/// Whether GitHub Pages, Netlify or Cloudflare may drop this path of a skill from an upload.
pub fn is_left_out_by_hosts(path: &str) -> bool {
    const NAMES: [&str; 5] = ["_headers", "_redirects", "netlify.toml", "node_modules", "__MACOSX"];
    path.split('/').any(|part| part.starts_with('.') || NAMES.contains(&part))
}

/// A path as it stands in a URL. Only `/` and the unreserved characters stay as they are, which
/// also makes it safe in a Markdown link, a header and on S3.
pub fn url_path(path: &str) -> Cow<'_, str> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ESCAPED).into()
}
