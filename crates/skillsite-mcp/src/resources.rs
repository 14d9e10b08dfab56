//! The `skill://` namespace: the Skills extension and plain resources.
//!
//! `skill://ID/PATH` is a file of the locked or latest version, and `skill://vVERSION/ID/PATH` one
//! of that version. A version has dots and an id has none, so the two cannot be confused. Where
//! several sites are joined, either may start with `skill://NAME.site/`.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;
use rmcp::model::{
    DIRECTORY_MIME_TYPE, MetaObject, Resource, ResourceContents, ResourceTemplate, Skill,
    SkillResource, SkillResources,
};
use serde_json::{Value, json};
use skillsite_frontmatter as frontmatter;
use skillsite_model::{
    Digest, FileBytes, FileEntry, MediaType, Problem, ProblemCode, Range, Status, VersionEntry,
    VersionList, layout, manual,
    registry::{self, RegistryError, Release},
};

use crate::{
    backend::Given,
    lookup::Lookup,
    page::{Page, page, page_of_skills},
};

const SCHEME: &str = "skill://";
const SITE_SUFFIX: &str = ".site";
const MANUAL_ONLY: &str = "skillsite/manual_only";
/// What the Skills extension lets a whole skill weigh.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A place in one version of a skill.
struct Location<'a> {
    release: Release<'a>,
    /// The URI of the skill's folder.
    root: String,
    /// The path inside it; empty for the folder itself.
    path: String,
}

impl<'a> Location<'a> {
    fn of<E: RegistryError>(lookup: &mut Lookup<'a, E>, uri: &str) -> Result<Self, E> {
        let rest = within_site(lookup, uri)?;
        let (first, after_first) = split_first(rest);
        let version = pinned(first);
        let (id, path) = split_first(if version.is_some() { after_first } else { rest });
        let list = lookup.skill(id)?;
        // A URI has one spelling.
        if list.id.as_str() != id {
            return Err(unknown_resource().into());
        }
        let release = match version {
            Some(version) => pinned_release(lookup, &list, version)?,
            None => registry::load(lookup.registry, &list, None)?,
        };
        let root = uri[..uri.len() - path.len()].trim_end_matches('/').to_owned();
        Ok(Self { release, root, path: percent_decode_str(path).decode_utf8_lossy().into_owned() })
    }
}

/// What follows the scheme and the site of a URI. The lookup is narrowed to any site that it names.
fn within_site<'u, E: RegistryError>(lookup: &mut Lookup<E>, uri: &'u str) -> Result<&'u str, E> {
    let rest = uri.strip_prefix(SCHEME).ok_or_else(unknown_resource)?;
    let (first, after_first) = split_first(rest);
    match first.strip_suffix(SITE_SUFFIX) {
        Some(site) if lookup.enter(site) => Ok(after_first),
        _ => Ok(rest),
    }
}

/// What the URIs of the lookup's site start with.
fn site_root<E>(lookup: &Lookup<E>) -> String {
    match &lookup.site {
        Some(site) => format!("{SCHEME}{site}{SITE_SUFFIX}/"),
        None => SCHEME.to_owned(),
    }
}

fn split_first(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn entry_spelled<'a>(list: &'a VersionList, version: &str) -> Option<&'a VersionEntry> {
    list.versions.iter().find(|entry| entry.version.to_string() == version)
}

fn pinned_release<'a, E: RegistryError>(
    lookup: &mut Lookup<'a, E>,
    list: &VersionList,
    version: &str,
) -> Result<Release<'a>, E> {
    let entry = entry_spelled(list, version).ok_or_else(unknown_resource)?;
    if entry.status == Status::Retired {
        lookup.usage.range = Some(version.to_owned());
        return Err(Problem::retired(list, entry, lookup.registry.today()).into());
    }
    Release::fetch(lookup.registry, &list.id, entry)
}

/// The version that the first part of a URI pins, if it does.
fn pinned(first: &str) -> Option<&str> {
    first.strip_prefix('v').filter(|version| version.contains('.') && !version.contains('/'))
}

/// The URI of the folder of that very version.
pub(crate) fn pinned_root<E>(lookup: &Lookup<E>, release: &Release) -> String {
    format!("{}v{}/{}", site_root(lookup), release.entry.version, release.id)
}

pub(crate) fn templates() -> Vec<ResourceTemplate> {
    vec![
        ResourceTemplate::new("skill://{id}/{+path}", "latest")
            .with_description("A file of the locked or latest version of a skill"),
        ResourceTemplate::new("skill://v{version}/{id}/{+path}", "pinned")
            .with_description("A file of one version of a skill"),
    ]
}

/// The locked or latest version of every skill.
pub(crate) fn skills<E: RegistryError>(
    lookup: &Lookup<E>,
    cursor: Option<&str>,
) -> Result<Page<Skill>, E> {
    let listed = lookup.registry.list(&[])?;
    let entries = page_of_skills::<E>(&listed, cursor)?;
    lookup.registry.prefetch_latest(&entries.items);
    let mut items = Vec::new();
    for entry in entries.items {
        let mut own = Lookup::new(lookup.registry);
        if let Some(site) = &entry.site {
            own.enter(site);
        }
        let list = own.registry.versions(&entry.id)?;
        if is_locked_version_gone(&own, &list)? {
            continue;
        }
        let release = registry::load(own.registry, &list, None)?;
        items.extend(describe(&own, &release, &format!("{}{}", site_root(&own), entry.id))?);
    }
    Ok(Page { items, next: entries.next })
}

/// No other version may stand in for a locked one, and its loss must not cost others their listing.
fn is_locked_version_gone<E: RegistryError>(
    lookup: &Lookup<E>,
    list: &VersionList,
) -> Result<bool, E> {
    let Some(locked) = lookup.registry.locked_version(&list.id)? else { return Ok(false) };
    Ok(list.resolve(&Range::exactly(&locked), lookup.registry.today()).is_err())
}

/// The SKILL.md of each of those.
pub(crate) fn main_files<E: RegistryError>(
    lookup: &Lookup<E>,
    cursor: Option<&str>,
) -> Result<Page<Resource>, E> {
    let Page { items, next } = skills(lookup, cursor)?;
    let resource = |Skill { uri, frontmatter, meta, .. }| {
        let is_manual = meta.is_some_and(|meta| meta.contains_key(MANUAL_ONLY));
        let notice = if is_manual { manual::NOTICE } else { "" };
        let resource = Resource::new(uri, frontmatter.name).with_mime_type("text/markdown");
        resource.with_description(format!("{notice}{}", frontmatter.description))
    };
    Ok(Page { items: items.into_iter().map(resource).collect(), next })
}

pub(crate) fn skill<E: RegistryError>(lookup: &mut Lookup<E>, uri: &str) -> Result<Skill, E> {
    let Location { release, root, .. } = Location::of(lookup, uri)?;
    let skill = describe(lookup, &release, &root)?.filter(|skill| skill.uri == uri);
    skill.ok_or_else(|| unknown_resource().into())
}

/// `None` for a skill that the extension cannot carry, so that it costs no other its listing.
fn describe<E: RegistryError>(
    lookup: &Lookup<E>,
    release: &Release,
    root: &str,
) -> Result<Option<Skill>, E> {
    let text = read_file(lookup, release, layout::SKILL_FILE)?;
    let header = str::from_utf8(&text).ok().and_then(frontmatter::to_json);
    let Ok(header) = serde_json::from_value(header.map_or(Value::Null, Value::Object)) else {
        return Ok(None);
    };
    let resource = |file: FileEntry| {
        let uri = format!("{root}/{}", layout::url_path(file.path.as_str()));
        SkillResource::new(uri, Digest(file.sha256).to_string(), file.size)
    };
    let resources =
        SkillResources::Files(release.files::<E>()?.into_iter().map(resource).collect());
    let mut meta = MetaObject::default();
    meta.insert("skillsite/version".into(), json!(release.entry.version));
    meta.insert("skillsite/status".into(), json!(release.entry.status));
    if manual::is_declared(&release.extra::<E>()?) {
        meta.insert(MANUAL_ONLY.into(), true.into());
    }
    let pinned = format!("{}/{}", pinned_root(lookup, release), layout::SKILL_FILE);
    meta.insert("skillsite/pinned".into(), pinned.into());
    let skill = Skill::new(format!("{root}/{}", layout::SKILL_FILE), header, resources);
    Ok(Some(skill.with_meta(meta)).filter(|skill| skill.validate().is_ok()))
}

pub(crate) fn read<E: RegistryError>(
    lookup: &mut Lookup<E>,
    uri: &str,
) -> Result<ResourceContents, E> {
    let Location { release, path, .. } = Location::of(lookup, uri)?;
    contents(lookup, &release, &path, uri)
}

/// A file of a version, as text if it is text.
pub(crate) fn contents<E: RegistryError>(
    lookup: &mut Lookup<E>,
    release: &Release,
    path: &str,
    uri: &str,
) -> Result<ResourceContents, E> {
    let bytes = read_file(lookup, release, path)?;
    lookup.usage.given = Some(Given::File(release.entry.clone()));
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
    let contents = match text {
        Some(text) => ResourceContents::text(text, uri),
        None => ResourceContents::blob(BASE64_STANDARD.encode(&bytes), uri),
    };
    let known = if text.is_some() { FileBytes::Text } else { FileBytes::Binary };
    Ok(contents.with_mime_type(MediaType::of(path, known).name))
}

/// One level of a folder.
pub(crate) fn folder<E: RegistryError>(
    lookup: &mut Lookup<E>,
    uri: &str,
    cursor: Option<&str>,
) -> Result<Page<Resource>, E> {
    let rest = within_site(lookup, uri)?;
    let paths = match pinned(rest) {
        Some(version) => folders_of_version(lookup, version)?,
        None if rest.is_empty() && lookup.site.is_some() => {
            lookup.registry.list(&[])?.iter().map(|entry| format!("{}/", entry.id)).collect()
        }
        None => paths_in_skill(lookup, &format!("{SCHEME}{rest}"))?,
    };
    let mut children = BTreeMap::new();
    for path in &paths {
        match path.split_once('/') {
            Some((name, _)) => children.insert(name, DIRECTORY_MIME_TYPE),
            None => children.insert(path.as_str(), MediaType::of(path, FileBytes::Unread).name),
        };
    }
    if children.is_empty() || uri.ends_with('/') {
        return Err(unknown_resource().into());
    }
    let child = |(name, media_type)| {
        let uri = format!("{uri}/{}", layout::url_path(name));
        (name, Resource::new(uri, name).with_mime_type(media_type))
    };
    page(children.into_iter().map(child), cursor)
}

/// `ID/` for each skill that has this version.
fn folders_of_version<E: RegistryError>(
    lookup: &Lookup<E>,
    version: &str,
) -> Result<Vec<String>, E> {
    let mut folders = Vec::new();
    for id in lookup.registry.ids()? {
        let list = lookup.registry.versions(&id)?;
        if entry_spelled(&list, version).is_some_and(|entry| entry.status != Status::Retired) {
            folders.push(format!("{id}/"));
        }
    }
    Ok(folders)
}

/// The paths of all files below a folder of a skill, from that folder.
fn paths_in_skill<E: RegistryError>(lookup: &mut Lookup<E>, uri: &str) -> Result<Vec<String>, E> {
    let Location { release, path, .. } = Location::of(lookup, uri)?;
    let prefix = if path.is_empty() { path } else { path + "/" };
    let inside = |file: FileEntry| Some(file.path.as_str().strip_prefix(&prefix)?.to_owned());
    Ok(release.files::<E>()?.into_iter().filter_map(inside).collect())
}

fn read_file<E: RegistryError>(
    lookup: &Lookup<E>,
    release: &Release,
    path: &str,
) -> Result<Vec<u8>, E> {
    let file = release.file::<E>(path)?;
    let version = &release.entry.version;
    if file.size > MAX_FILE_BYTES {
        let path = layout::file(&release.id, version, path);
        let hint = format!("Fetch {} from the site over HTTP.", layout::url_path(&path));
        return Err(
            Problem::new(ProblemCode::FileTooLarge, "The file is over 16 MiB.", hint).into()
        );
    }
    lookup.registry.file(&release.id, version, &file)
}

fn unknown_resource() -> Problem {
    let hint = "A skill is at skill://ID/SKILL.md, and one version at skill://v1.0.0/ID/SKILL.md.";
    Problem::new(ProblemCode::UnknownPath, "There is nothing of that kind at this URI.", hint)
}
