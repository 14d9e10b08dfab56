//! All that is published for one version, fixed when it is released.
//!
//! It is stored as one JSON object, which holds the document as its very bytes, and the hashes of
//! the files. So no later change to how skills are read or rendered can alter a release.

use std::{io, path::Path, sync::Arc};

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
    pub(crate) document: Arc<RenderedDocument>,
    pub(crate) note: Option<String>,
    /// The hash of the author's own text.
    source: Sha256,
    /// Whether the document reads back otherwise than it was meant, as when a step repeats a key.
    is_lossy: bool,
}

/// A snapshot on disk. Users have these, so no field ever changes its meaning.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lossy: bool,
    document: Box<RawValue>,
}

/// Where the files of a stored snapshot come from.
pub(crate) trait Objects {
    type Error;

    /// The main file with that hash.
    fn text(&mut self, hash: Sha256) -> Result<String, Self::Error>;
    fn bundled(&mut self, entry: &FileEntry) -> Result<BundledFile, Self::Error>;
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
        let read_back = serde_json::from_str::<Document>(document.json.get());
        let is_exact =
            read_back.is_ok_and(|it| it.definition == skill.definition && it.extra == skill.extra);
        Ok(Self {
            source: Sha256::of(skill.text.as_bytes()),
            is_lossy: !is_exact,
            document: Arc::new(document),
            skill,
            note,
        })
    }

    /// The name under which it is stored.
    pub(crate) fn hash(&self) -> Sha256 {
        Sha256::of(&self.to_bytes())
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        to_json(&Stored {
            source: self.source,
            body: self.skill.body_offset,
            description: self.skill.description.clone(),
            declared_id: self.skill.declared_id.clone(),
            declared_name: self.skill.declared_name.clone(),
            note: self.note.clone(),
            lossy: self.is_lossy,
            document: self.document.json.clone(),
        })
    }

    pub(crate) fn from_bytes<O: Objects>(
        id: &SkillId,
        bytes: &[u8],
        objects: &mut O,
    ) -> Result<Self, O::Error> {
        let stored: Stored = serde_json::from_slice(bytes).map_err(|_| objects.unreadable())?;
        let text = objects.text(stored.source)?;
        let document = if stored.lossy {
            read_lossy(id, &stored.document, &text)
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
            body_offset: stored.body,
            skill_md,
            files,
            digest: document.digest,
            // A stored skill's digest is never worked out again.
            is_amended: false,
        };
        let rendered = RenderedDocument {
            json: stored.document,
            tokens: document.tokens,
            files: document.files,
        };
        Ok(Self {
            skill: Arc::new(skill),
            document: Arc::new(rendered),
            note: stored.note,
            source: stored.source,
            is_lossy: stored.lossy,
        })
    }

    /// The path in the skill and the hash of each stored file, the author's own text among them.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, Sha256)> {
        let published = self.document.files.iter().map(|file| (file.path.as_str(), file.sha256));
        [(SKILL_FILE, self.source)].into_iter().chain(published)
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
