//! One version of one skill, whole without the file that it was read from.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Serialize};
use skillsite_model::{
    Definition, Digest, Document, JsonObject, ManifestEntry, Sha256, Sha256Writer, SkillId,
    Version, layout::SKILL_FILE, lifecycle::Lifecycle,
};

use crate::{BundledFile, yaml};

/// A skill, in the one shape that every dialect is read into.
///
/// It can be stored and loaded without its text being parsed again. The stored form leaves out the
/// bundled files, whose bytes live elsewhere; [`Skill::with_files`] puts them back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    /// Its id.
    pub id: SkillId,
    /// The id that its author declared, if that is a valid one.
    pub declared_id: Option<SkillId>,
    /// The name that its author declared.
    pub declared_name: Option<String>,
    /// The version that its author declared.
    pub declared_version: Option<Version>,
    /// Its declared name, or else its id.
    pub name: String,
    /// What it does: its `intent` or `description`.
    pub intent: String,
    /// The description by which Agent Skills clients choose, at a length that they accept.
    pub description: String,
    /// The structured and optional fields.
    pub definition: Definition,
    /// The keys that are not interpreted.
    pub extra: JsonObject,
    /// What its author says of its lifecycle.
    pub lifecycle: Lifecycle,
    /// The author's text, without the differences that no reader sees. The digest hashes this.
    pub text: Arc<str>,
    /// The hash of `text`.
    pub text_hash: Sha256,
    /// Where the Markdown after the frontmatter starts in `text`.
    pub body_offset: usize,
    /// The SKILL.md that is published for it.
    pub skill_md: SkillMd,
    /// Its other files, sorted by path.
    #[serde(skip)]
    pub files: Vec<BundledFile>,
    /// The identity of its text and all its files.
    pub digest: Digest,
    /// Whether skillsite 0.1.0 published another SKILL.md for the same text. Clients take other
    /// files under a digest that they know for a forgery, so the digest covers this too.
    #[serde(default)]
    pub is_amended: bool,
}

/// The text of a published SKILL.md.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkillMd {
    /// The author's own text, as for most skills.
    AsWritten,
    /// This text, under whatever version it is published.
    Fixed(String),
    /// A text that states its version, which is not known until the skill is released.
    Versioned {
        /// What stands before the version.
        before: String,
        /// What stands after it.
        after: String,
    },
}

impl Skill {
    /// The Markdown after the frontmatter.
    pub fn body(&self) -> &str {
        self.text.get(self.body_offset..).unwrap_or_default()
    }

    /// Its SKILL.md as that version, which every Agent Skills client can read.
    pub fn published_text(&self, version: &Version) -> Cow<'_, str> {
        match &self.skill_md {
            SkillMd::AsWritten => Cow::Borrowed(&self.text),
            SkillMd::Fixed(text) => Cow::Borrowed(text),
            SkillMd::Versioned { before, after } => {
                let version = yaml::quoted(&version.to_string());
                Cow::Owned(format!("{before}{version}{after}"))
            }
        }
    }

    /// The size and the hash of [`Skill::published_text`].
    pub fn published_entry(&self, version: &Version) -> ManifestEntry {
        match self.skill_md {
            SkillMd::AsWritten => {
                ManifestEntry { size: self.text.len() as u64, sha256: self.text_hash }
            }
            _ => ManifestEntry::of(self.published_text(version).as_bytes()),
        }
    }

    /// The version under which it is published without a ledger.
    pub fn version(&self) -> Version {
        self.declared_version.clone().unwrap_or(Version::new(0, 0, 0))
    }

    /// Whether the published skill has that file or folder.
    pub fn has_path(&self, path: &str) -> bool {
        let first_from = |start: &str| {
            let at = self.files.partition_point(|file| file.entry.path.as_str() < start);
            self.files.get(at).map_or("", |file| file.entry.path.as_str())
        };
        let folder = [path, "/"].concat();
        matches!(path, "" | SKILL_FILE)
            || first_from(path) == path
            || first_from(&folder).starts_with(&folder)
    }

    /// Its document as that version, without what only a build can tell: the detail, the files,
    /// the cost and any deprecation.
    pub fn bare_document(&self, version: Version) -> Document {
        Document {
            id: self.id.clone(),
            version,
            name: self.name.clone(),
            intent: self.intent.clone(),
            digest: self.digest,
            tokens: 0,
            definition: self.definition.clone(),
            detail: String::new(),
            files: Vec::new(),
            extra: self.extra.clone(),
            deprecated: None,
        }
    }

    /// The scripts whose line ends are right here and wrong in `old`, which has the same files.
    /// The digest overlooks line ends, so it cannot tell.
    pub fn mended_scripts<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = &'a BundledFile> {
        self.files.iter().zip(&old.files).filter(|(new, old)| new.mends(old)).map(|(new, _)| new)
    }

    /// The same skill with these bundled files, and so with the digest that they give it.
    pub fn with_files(self, files: Vec<BundledFile>) -> Self {
        let digest = if self.is_amended { amended_digest } else { digest };
        Self { digest: digest(self.text_hash, &files), files, ..self }
    }

    /// Each digest under which a ledger may hold this content: its own, and that of skillsite 0.1.0.
    pub fn digests_in_ledger(&self) -> impl Iterator<Item = Digest> + use<> {
        let earlier = self.is_amended.then(|| digest(self.text_hash, &self.files));
        [self.digest].into_iter().chain(earlier)
    }
}

/// The hash of one line a file, `<hash> <x or -> <path>`, the main file first.
///
/// Ledgers and lock files store it, so this can never change.
pub(crate) fn digest(text: Sha256, files: &[BundledFile]) -> Digest {
    Digest(listing(text, files).finish())
}

/// The same with the last line `amended`; see [`Skill::is_amended`].
pub(crate) fn amended_digest(text: Sha256, files: &[BundledFile]) -> Digest {
    let mut listing = listing(text, files);
    listing.update(b"amended\n");
    Digest(listing.finish())
}

fn listing(text: Sha256, files: &[BundledFile]) -> Sha256Writer {
    let mut listing = Sha256Writer::default();
    listing.update(format!("{text} - {SKILL_FILE}\n").as_bytes());
    for file in files {
        let mode = if file.entry.executable { 'x' } else { '-' };
        listing
            .update(format!("{} {mode} {}\n", file.text_hash, file.entry.path.as_str()).as_bytes());
    }
    listing
}
