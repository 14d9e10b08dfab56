//! All that is published for one version, fixed when it is released.
//!
//! It is stored as one JSON object, which holds the document as its very bytes, and the hashes of
//! the files. So no later change to how skills are read or rendered can alter a release.

use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use skillsite_model::{
    Document, FileEntry, Sha256, SkillId, Version, layout::SKILL_FILE, lifecycle::Lifecycle,
    to_json,
};
use skillsite_source::{BundledFile, Skill, SkillMd, SourceFile, read_released};

use crate::render::{Markdown, RenderedDocument};

/// One version's content.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub(crate) skill: Arc<Skill>,
    pub(crate) note: Option<String>,
    /// The name under which it is stored.
    pub(crate) hash: Sha256,
    /// The cost that its document states.
    tokens: u64,
    /// The files that its document lists, SKILL.md first.
    files: Vec<FileEntry>,
    place: Place,
}

/// Where the stored form of a snapshot is.
#[derive(Debug)]
enum Place {
    /// It is new.
    Memory(Box<[u8]>),
    /// A document is as large as its skill's text and only a build needs it, so it is read again.
    Disk(PathBuf),
}

/// A snapshot on disk. Users have these, so no field ever changes its meaning.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    /// The hash of the author's own text, which for most skills is the published SKILL.md too.
    source: Sha256,
    /// Where the body starts in that text.
    body: usize,
    /// What the pinned index and the other listings say of it.
    description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    declared_id: Option<SkillId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    declared_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Whether the document reads back otherwise than it was meant, as when a step repeats a key.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lossy: bool,
    #[serde(borrow)]
    document: &'a RawValue,
}

/// Where the files of a stored snapshot come from.
pub(crate) trait Objects {
    type Error;

    /// The main file with that hash.
    fn text(&mut self, hash: Sha256) -> Result<String, Self::Error>;
    fn bundled(&mut self, entry: &FileEntry) -> Result<BundledFile, Self::Error>;
    /// Where the file with that hash is.
    fn path(&self, hash: Sha256) -> PathBuf;
    /// The error for a snapshot that is whole, and yet makes no sense.
    fn unreadable(&self) -> Self::Error;
}

impl Snapshot {
    pub(crate) fn take(
        skill: Arc<Skill>,
        version: &Version,
        note: Option<String>,
    ) -> io::Result<Self> {
        let document = RenderedDocument::new(&skill, version, &Markdown::parse(skill.body()))?;
        let read_back = serde_json::from_str::<Document>(&document.json);
        let is_exact =
            read_back.is_ok_and(|it| it.definition == skill.definition && it.extra == skill.extra);
        let bytes = to_json(&Stored {
            source: skill.text_hash,
            body: skill.body_offset,
            description: skill.description.clone(),
            declared_id: skill.declared_id.clone(),
            declared_name: skill.declared_name.clone(),
            note: note.clone(),
            lossy: !is_exact,
            document: serde_json::from_str(&document.json)?,
        });
        Ok(Self {
            skill,
            note,
            hash: Sha256::of(&bytes),
            tokens: document.tokens,
            files: document.files,
            place: Place::Memory(bytes.into()),
        })
    }

    /// Its stored form, which on disk must still be the one that was verified.
    pub(crate) fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        let path = match &self.place {
            Place::Memory(bytes) => return Ok(Cow::Borrowed(bytes)),
            Place::Disk(path) => path,
        };
        let bytes = fs_err::read(path)?;
        if Sha256::of(&bytes) != self.hash {
            let cause = "the file changed after it was checked; run the command again";
            return Err(io::Error::other(format!("{}: {cause}", path.display())));
        }
        Ok(Cow::Owned(bytes))
    }

    /// Its document, as it was released.
    pub(crate) fn document(&self) -> io::Result<RenderedDocument> {
        let bytes = self.bytes()?;
        let stored: Stored = serde_json::from_slice(&bytes)?;
        let json = stored.document.get().to_owned();
        Ok(RenderedDocument { json, tokens: self.tokens, files: self.files.clone() })
    }

    /// `hash` is that of the bytes.
    pub(crate) fn from_bytes<O: Objects>(
        id: &SkillId,
        bytes: &[u8],
        hash: Sha256,
        objects: &mut O,
    ) -> Result<Self, O::Error> {
        let stored: Stored = serde_json::from_slice(bytes).map_err(|_| objects.unreadable())?;
        let text = objects.text(stored.source)?;
        let document = if stored.lossy {
            read_lossy(id, stored.document, &text)
        } else {
            serde_json::from_str::<Document>(stored.document.get()).ok()
        };
        let document = document.ok_or_else(|| objects.unreadable())?;
        let (main, bundled) = document.files.split_first().ok_or_else(|| objects.unreadable())?;

        let skill_md = if main.sha256 == stored.source {
            SkillMd::AsWritten
        } else {
            SkillMd::Fixed(objects.text(main.sha256)?)
        };
        let files = bundled.iter().map(|entry| objects.bundled(entry)).collect::<Result<_, _>>()?;
        let skill = Skill {
            id: document.id,
            declared_id: stored.declared_id,
            declared_name: stored.declared_name,
            declared_version: Some(document.version),
            name: document.name,
            intent: document.intent,
            description: stored.description,
            definition: document.definition,
            extra: document.extra,
            lifecycle: Lifecycle::default(),
            text: text.into(),
            text_hash: stored.source,
            body_offset: stored.body,
            skill_md,
            files,
            digest: document.digest,
            // A stored skill's digest is never worked out again.
            is_amended: false,
        };
        Ok(Self {
            skill: Arc::new(skill),
            note: stored.note,
            hash,
            tokens: document.tokens,
            files: document.files,
            place: Place::Disk(objects.path(hash)),
        })
    }

    /// The path in the skill and the hash of each stored file, the author's own text among them.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, Sha256)> {
        let published = self.files.iter().map(|file| (file.path.as_str(), file.sha256));
        [(SKILL_FILE, self.skill.text_hash)].into_iter().chain(published)
    }
}

/// The note of the stored snapshot in that file, if it is there and has one.
pub(crate) fn note_in(path: &Path) -> Option<String> {
    serde_json::from_slice::<Stored>(&std::fs::read(path).ok()?).ok()?.note
}

/// The document with the author's fields read again from the source. Only listings and pages show
/// those: what is pinned to the version is published as it was stored.
fn read_lossy(id: &SkillId, json: &RawValue, text: &str) -> Option<Document> {
    #[derive(Deserialize)]
    struct OwnFields {
        version: Version,
        digest: skillsite_model::Digest,
        tokens: u64,
        files: Vec<FileEntry>,
    }
    let OwnFields { version, digest, tokens, files } = serde_json::from_str(json.get()).ok()?;
    let (file, _) = SourceFile::decode(SKILL_FILE, text.as_bytes());
    let skill = read_released(id, file, Vec::new()).ok()??;
    Some(Document { digest, tokens, files, ..skill.bare_document(version) })
}
