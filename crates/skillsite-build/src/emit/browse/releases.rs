//! A skill's served versions, and which page shows what of them.
//!
//! All pages of a skill lie side by side in its folder, since a folder costs as much to make as a
//! file. Nothing is shown twice: versions that have the same file share its page. Only served
//! versions are known here, so no page can show the text of a retired one.

use skillsite_ledger::CatalogVersion;
use skillsite_model::{
    RelativePath, Sha256, SkillId, Status, Version, VersionEntry, VersionList,
    layout::{DistPath, SkillPart},
};
use skillsite_source::{BundledFile, Skill};

use crate::emit::Site;

/// A larger Markdown file has no page, and is linked as it is.
const MAX_MARKDOWN_BYTES: u64 = 1 << 20;
const MARKDOWN_ENDINGS: [&str; 2] = ["md", "markdown"];
const SLUG_LENGTH: usize = 48;
const HASH_DIGITS: usize = 12;

/// The id of every skill of the site.
pub(super) type Ids<'a> = foldhash::HashSet<&'a str>;

/// One version that is served.
pub(super) struct Release<'a> {
    pub(super) entry: &'a VersionEntry,
    pub(super) skill: &'a Skill,
    /// The version from which the ledger counted its changes.
    pub(super) compared_with: Option<&'a Version>,
}

impl<'a> Release<'a> {
    pub(super) fn version(&self) -> &'a Version {
        &self.entry.version
    }

    pub(super) fn file(&self, path: &str) -> Option<&'a BundledFile> {
        file_of(self.skill, path)
    }
}

/// The versions of one skill.
pub(super) struct Releases<'a> {
    pub(super) site: Site<'a>,
    ids: &'a Ids<'a>,
    pub(super) list: &'a VersionList,
    /// The version on the skill's main page.
    pub(super) shown: &'a VersionEntry,
    /// Newest first.
    pub(super) served: Vec<Release<'a>>,
}

impl<'a> Releases<'a> {
    pub(super) fn new(site: Site<'a>, ids: &'a Ids<'a>, list: &'a VersionList) -> Self {
        let known = site.catalog.versions_of(&list.id);
        let mut served = Vec::new();
        for entry in list.versions.iter().filter(|entry| entry.status != Status::Retired) {
            if let Ok(position) = known.binary_search_by(|it| entry.version.cmp(&it.version))
                && let Some(skill) = known[position].skill.as_deref()
            {
                let compared_with = known[position].compared_with.as_ref();
                served.push(Release { entry, skill, compared_with });
            }
        }
        let shown = edited_version(site, list).unwrap_or_else(|| shown_version(list));
        Self { site, ids, list, shown, served }
    }

    pub(super) fn id(&self) -> &'a SkillId {
        &self.list.id
    }

    /// Whether the site has a skill with that id.
    pub(super) fn is_skill(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    pub(super) fn get(&self, version: &Version) -> Option<&Release<'a>> {
        let position = self.served.binary_search_by(|it| version.cmp(it.version())).ok()?;
        Some(&self.served[position])
    }

    pub(super) fn is_shown(&self, release: &Release) -> bool {
        *release.version() == self.shown.version
    }

    /// The version that a release's diff starts from: the one that it followed or, if that is
    /// retired, the nearest below. Those who take stable versions never had a prerelease.
    pub(super) fn base_of(&self, release: &Release) -> Option<&Release<'a>> {
        if !self.site.options.outputs.extra_pages {
            return None;
        }
        let is_too_new = |other: &Release| {
            other.version() >= release.version()
                || release.compared_with.is_some_and(|followed| other.version() > followed)
        };
        let earlier = &self.served[self.served.partition_point(is_too_new)..];
        earlier.iter().find(|other| {
            release.version().is_prerelease()
                || !other.version().is_prerelease()
                || release.compared_with == Some(other.version())
        })
    }

    /// The address of the page with that version's text, from any page of the skill.
    pub(super) fn text_href(&self, release: &Release) -> Option<String> {
        if self.is_shown(release) {
            return Some("./".to_owned());
        }
        self.site.options.outputs.extra_pages.then(|| release_page(release.version()))
    }

    /// The name of a bundled file's page, if it has one.
    pub(super) fn file_page(&self, file: &BundledFile) -> Option<String> {
        let page = page_of_shown_file(self.site, file)?;
        let path = &file.entry.path;
        let shown = self.get(&self.shown.version).and_then(|shown| shown.file(path.as_str()));
        if shown.is_some_and(|shown| shown.text_hash == file.text_hash && has_page(shown)) {
            Some(page)
        } else {
            Some(other_file_page(file))
        }
    }
}

/// The bundled file at exactly that path.
pub(super) fn file_of<'a>(skill: &'a Skill, path: &str) -> Option<&'a BundledFile> {
    let position = skill.files.binary_search_by(|file| file.entry.path.as_str().cmp(path)).ok()?;
    Some(&skill.files[position])
}

/// What another skill's main page shows, unless that version has a sunset. A sunset remakes only
/// the pages of its own skill, so the answer must not depend on the day.
pub(super) fn lasting_content<'a>(site: Site<'a>, id: &SkillId) -> Option<&'a Skill> {
    let mut versions = site.catalog.versions_of(id).iter().filter(|it| !it.lifecycle.retired);
    let shown = match site.catalog.edited_version(id) {
        Some(edited) if site.options.is_preview => versions.find(|it| it.version == *edited)?,
        _ => versions.find(|it| !it.version.is_prerelease())?,
    };
    shown.skill.as_deref().filter(|_| shown.lifecycle.sunset().is_none())
}

/// A preview opens on the text that its author is working on, be that a prerelease.
fn edited_version<'a>(site: Site, list: &'a VersionList) -> Option<&'a VersionEntry> {
    if !site.options.is_preview {
        return None;
    }
    let edited = site.catalog.edited_version(&list.id)?;
    list.versions.iter().find(|entry| entry.version == *edited && entry.status != Status::Retired)
}

/// The latest version; failing that a prerelease that is served; failing that the newest.
fn shown_version(list: &VersionList) -> &VersionEntry {
    let latest = list.versions.iter().find(|entry| list.latest.as_ref() == Some(&entry.version));
    let served = || list.versions.iter().find(|entry| entry.status != Status::Retired);
    latest.or_else(served).unwrap_or(&list.versions[0])
}

/// The name of a version's own page.
pub(super) fn release_page(version: &Version) -> String {
    format!("{version}.html")
}

/// The path in dist of a skill's page with that name.
pub(super) fn page_path(id: &SkillId, name: &str) -> String {
    DistPath::Skill(id.as_str(), SkillPart::Page(name)).to_string()
}

/// The pages that may have shown a version because the skill had others: its own, those of its
/// files, and the diff of any later version. `versions` are all of the skill's.
pub(super) fn pages_beside_others(
    versions: &[CatalogVersion],
    version: &CatalogVersion,
) -> Vec<String> {
    if versions.len() == 1 {
        return Vec::new();
    }
    let from_this_on = versions.iter().take_while(|other| other.version >= version.version);
    let mut names: Vec<String> = from_this_on.map(|it| release_page(&it.version)).collect();
    for skill in version.skill.iter() {
        names.extend(skill.files.iter().filter(|file| has_page(file)).map(other_file_page));
    }
    names.iter().map(|name| page_path(&version.id, name)).collect()
}

fn has_page(file: &BundledFile) -> bool {
    let ending = file.entry.path.as_str().rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_markdown = MARKDOWN_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    is_markdown && file.entry.size <= MAX_MARKDOWN_BYTES
}

/// The name of a file's page while the file belongs to the version on the main page. It comes from
/// the path alone, so that a link to it leads to the current text after any release.
pub(super) fn page_of_shown_file(site: Site, file: &BundledFile) -> Option<String> {
    if !site.options.outputs.extra_pages || !has_page(file) {
        return None;
    }
    let path = &file.entry.path;
    Some(file_page_name(path, Sha256::of(path.as_str().as_bytes())))
}

fn other_file_page(file: &BundledFile) -> String {
    let path = &file.entry.path;
    file_page_name(path, Sha256::of(format!("{path}\n{}", file.text_hash).as_bytes()))
}

/// A short, plain name that every host takes. The hash keeps files apart, and the underscore keeps
/// them from `index.html` and from any version's page.
fn file_page_name(path: &RelativePath, hash: Sha256) -> String {
    let name = path.as_str().rsplit('/').next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words: Vec<&str> =
        stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = if words.is_empty() { "file".to_owned() } else { words.join("-") };
    slug.truncate(SLUG_LENGTH);
    slug.make_ascii_lowercase();
    format!("{slug}_{}.html", &hash.etag()[..HASH_DIGITS])
}
