//! A skill in the form that emitters take: its documents made, its files hashed.

use std::{borrow::Cow, collections::HashMap, io};

use skillsite_ledger::{CatalogVersion, Markdown, RenderedDocument};
use skillsite_model::{
    Date, Document, FileEntry, Problem, Range, Sha256, Status, VersionEntry, VersionList,
    layout::{DistPath, SkillPart},
    resolve, to_json,
};
use skillsite_source::{BundledFile, Skill};

use crate::{change_list, options::Options, writer::Output};

/// A version's files are read once and shared by all emitters, up to this many bytes.
const HELD_BYTES: u64 = 16 << 20;

/// One version that is served.
pub(crate) struct PublishedVersion<'a> {
    pub(crate) skill: &'a Skill,
    /// Its body, if that had to be parsed for the document.
    pub(crate) body: Option<Markdown<'a>>,
    /// Its `detail` is left out.
    pub(crate) document: Document,
    /// The document as it is published.
    pub(crate) json: Vec<u8>,
    pub(crate) json_hash: Sha256,
    /// SKILL.md, then the bundled files.
    pub(crate) files: Vec<PublishedFile<'a>>,
    pub(crate) is_latest: bool,
    pub(crate) is_newest_of_major: bool,
}

pub(crate) struct PublishedFile<'a> {
    pub(crate) entry: FileEntry,
    bytes: Bytes<'a>,
}

enum Bytes<'a> {
    Held(Cow<'a, [u8]>),
    OnDisk(&'a BundledFile),
}

impl PublishedFile<'_> {
    pub(crate) fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.bytes {
            Bytes::Held(bytes) => Ok(Cow::Borrowed(bytes)),
            Bytes::OnDisk(file) => file.read().map(Cow::Owned),
        }
    }
}

/// One skill, after each of its versions has been emitted.
pub(crate) struct PublishedSkill<'a> {
    pub(crate) list: VersionList,
    /// `None` if every version is retired or a prerelease.
    pub(crate) latest: Option<PublishedVersion<'a>>,
    pub(crate) date: Date,
}

impl PublishedSkill<'_> {
    /// Names in the list of versions the zips that the emitters have put.
    pub(crate) fn note_archives(&mut self, output: &Output) {
        let mut archives = HashMap::new();
        output.for_each_file(|path, file| {
            if let Some((_, SkillPart::Archive { version, .. })) = DistPath::parse(path).skill() {
                archives.insert(version.to_owned(), file.sha256);
            }
        });
        for entry in &mut self.list.versions {
            entry.archive = archives.get(&entry.version.to_string()).copied();
        }
    }

    /// What stands in place of a retired version's document.
    pub(crate) fn tombstone(&self, entry: &VersionEntry) -> Vec<u8> {
        to_json(&Problem::retired(&self.list, entry, self.date))
    }
}

/// The content of a version that is served on that day.
pub(crate) fn served(version: &CatalogVersion, date: Date) -> Option<&Skill> {
    version.skill.as_deref().filter(|_| version.lifecycle.status_on(date) != Status::Retired)
}

/// The latest of a skill's versions, which are newest first.
pub(crate) fn latest(versions: &[CatalogVersion], date: Date) -> Option<(&CatalogVersion, &Skill)> {
    let latest = highest_served(versions, &Range::LATEST, date)?;
    Some((latest, served(latest, date)?))
}

fn highest_served<'a>(
    versions: &'a [CatalogVersion],
    range: &Range,
    date: Date,
) -> Option<&'a CatalogVersion> {
    resolve(versions, &[range], |&it| it.version_and_status(date)).ok()
}

/// Hands each served version of one skill to `emit`, newest first, and keeps only the latest.
pub(crate) fn publish<'a>(
    versions: &'a [CatalogVersion],
    options: &Options,
    mut emit: impl FnMut(&PublishedVersion) -> io::Result<()>,
) -> io::Result<PublishedSkill<'a>> {
    let date = options.date;
    let list = VersionList {
        id: versions[0].id.clone(),
        latest: None,
        versions: Vec::with_capacity(versions.len()),
    };
    let mut skill = PublishedSkill { list, latest: None, date };
    let latest = highest_served(versions, &Range::LATEST, date);
    for major in versions.chunk_by(|a, b| a.version.major() == b.version.major()) {
        let newest_of_major = highest_served(major, &Range::LATEST, date);
        for version in major {
            let mut entry = version_entry(version, date);
            entry.changes = change_list::published(version, versions, date);
            if let Some(content) = served(version, date) {
                let is_this = |other: &CatalogVersion| other.version == version.version;
                let published = PublishedVersion {
                    is_latest: latest.is_some_and(is_this),
                    is_newest_of_major: newest_of_major.is_some_and(is_this),
                    ..publish_version(version, content, options)?
                };
                emit(&published)?;
                set_hash(&mut entry, published.json_hash, options);
                entry.tokens = Some(published.document.tokens);
                if published.is_latest {
                    skill.latest = Some(published);
                }
            }
            skill.list.versions.push(entry);
        }
    }
    skill.list.advance_to(date);
    for position in 0..versions.len() {
        if skill.list.versions[position].status == Status::Retired {
            let hash = Sha256::of(&skill.tombstone(&skill.list.versions[position]));
            set_hash(&mut skill.list.versions[position], hash, options);
        }
    }
    Ok(skill)
}

/// The full hash costs an agent tokens, and is worth them only under a signature.
fn set_hash(entry: &mut VersionEntry, hash: Sha256, options: &Options) {
    entry.etag = hash.etag();
    entry.sha256 = options.signer.is_some().then_some(hash);
}

pub(crate) fn version_entry(version: &CatalogVersion, date: Date) -> VersionEntry {
    let notice = version.lifecycle.deprecation.clone().unwrap_or_default();
    VersionEntry {
        version: version.version.clone(),
        status: version.lifecycle.status_on(date),
        digest: version.digest,
        etag: String::new(),
        sha256: None,
        tokens: None,
        archive: None,
        released: version.lifecycle.released,
        since: notice.since,
        sunset: notice.sunset,
        successor: notice.successor,
        reason: notice.reason,
        note: version.note.clone(),
        changes: Vec::new(),
    }
}

fn publish_version<'a>(
    version: &CatalogVersion,
    skill: &'a Skill,
    options: &Options,
) -> io::Result<PublishedVersion<'a>> {
    let mut body = None;
    let mut rendered = match version.released_document()? {
        Some(released) => released,
        None => {
            let body = body.insert(Markdown::parse(skill.body()));
            RenderedDocument::new(skill, &version.version, body)?
        }
    };
    if let Some(notice) = &version.lifecycle.deprecation {
        rendered = rendered.deprecated(notice)?;
    }
    let text = match skill.published_text(&version.version) {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    };
    let main = PublishedFile { entry: rendered.files[0].clone(), bytes: Bytes::Held(text) };
    let json = rendered.json.into_bytes();
    let document = Document {
        tokens: rendered.tokens,
        files: rendered.files,
        deprecated: version.lifecycle.deprecation.clone(),
        ..skill.bare_document(version.version.clone())
    };
    Ok(PublishedVersion {
        skill,
        body,
        json_hash: Sha256::of(&json),
        document,
        json,
        files: files(main, skill, options)?,
        is_latest: false,
        is_newest_of_major: false,
    })
}

fn files<'a>(
    main: PublishedFile<'a>,
    skill: &'a Skill,
    options: &Options,
) -> io::Result<Vec<PublishedFile<'a>>> {
    let mut files = vec![main];
    let mut total = 0;
    for file in &skill.files {
        total += file.entry.size;
        // A preview reads only the files that have changed, and those just once.
        let bytes = if total <= HELD_BYTES && !options.is_preview {
            Bytes::Held(file.read()?.into())
        } else {
            Bytes::OnDisk(file)
        };
        files.push(PublishedFile { entry: file.entry.clone(), bytes });
    }
    Ok(files)
}
