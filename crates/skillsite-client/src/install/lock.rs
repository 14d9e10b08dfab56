//! `skillsite.lock`: which version of which skill each folder holds, and from where.
//!
//! Everything is sorted, so the same skills give the same bytes and branches merge. Format 2 only
//! adds keys to format 1, so one set of types reads both.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use serde::{Deserialize, Serialize};
use skillsite_fs::Readers;
use skillsite_model::{Digest, Document, Range, RelativePath, Sha256, SkillId, SkillRef, Version};

use super::line_ends::MixedFiles;
use crate::{Address, files, trust::PublicKey};

/// The name of the lock, in the project's folder.
pub const LOCK_FILE: &str = "skillsite.lock";
const FORMAT: u32 = 2;

/// The skills of one folder.
pub(super) type Entries = BTreeMap<SkillId, LockEntry>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Lock {
    format: u32,
    /// Every site that an entry or a selection names. A dist folder is relative to the lock.
    #[serde(default)]
    pub(super) sites: BTreeMap<Address, SitePin>,
    /// What each folder follows, by its name in `folders`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) follow: BTreeMap<String, Vec<Selection>>,
    /// By the folder's path, with `/`, relative to the lock where it is inside the project.
    pub(super) folders: BTreeMap<String, Entries>,
}

/// What is remembered of a site, and goes with it to a new address.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SitePin {
    /// The OpenSSH public key that signs it.
    pub(super) key: Option<PublicKey>,
    /// The newest state of each locked skill that was seen under that key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) states: BTreeMap<SkillId, u64>,
}

/// The skills of a site that have all of some tags, those published later included.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Selection {
    pub(super) site: Address,
    /// In lower case. With none, it is the whole site.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) tags: BTreeSet<String>,
    /// The skills that the user removed, which an update must not bring back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) except: BTreeSet<SkillId>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LockEntry {
    pub(super) site: Address,
    /// The range that the user asked for. A skill that was not named has none.
    pub(super) range: Option<Range>,
    /// Whether a [`Selection`] brought it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) followed: bool,
    pub(super) version: Version,
    pub(super) digest: Digest,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) needs: Vec<SkillRef>,
    /// A digest is the site's own word. These hashes are what a download is held to.
    pub(super) files: BTreeMap<RelativePath, Sha256>,
    /// The files that are programs. Format 1 does not say.
    pub(super) executable: Option<BTreeSet<RelativePath>>,
    /// What its files that mix line ends hash to once git has converted them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) with_lf: MixedFiles,
}

impl Default for Lock {
    fn default() -> Self {
        Self {
            format: FORMAT,
            sites: BTreeMap::new(),
            follow: BTreeMap::new(),
            folders: BTreeMap::new(),
        }
    }
}

impl Lock {
    /// The lock at that path. An empty file only marks the root of a project, and gives none.
    pub(super) fn read(path: &Path) -> crate::Result<Option<Self>> {
        let text = match files::read_text(path) {
            Ok(text) if text.trim().is_empty() => return Ok(None),
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let location = path.display().to_string();
        if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            let cause = format!("a merge conflict starts at line {}", index + 1);
            return Err(crate::Error::invalid(location, cause));
        }
        let mut lock: Self = files::parse_versioned(text.as_bytes(), FORMAT, &location)?;
        lock.tidy_sites();
        Ok(Some(lock))
    }

    /// Writes it in the newest format.
    pub(super) fn write(mut self, path: &Path) -> io::Result<()> {
        self.format = FORMAT;
        let text = serde_json::to_string_pretty(&self)? + "\n";
        skillsite_fs::replace(path, text.as_bytes(), Readers::Anyone)
    }

    /// Whether it was read in the format that [`Self::write`] writes.
    pub(super) fn is_in_newest_format(&self) -> bool {
        self.format == FORMAT
    }

    /// The skills of a folder; none if the lock does not have it.
    pub(super) fn entries(&self, folder: &str) -> &Entries {
        static NONE: Entries = Entries::new();
        self.folders.get(folder).unwrap_or(&NONE)
    }

    pub(super) fn selections(&self, folder: &str) -> &[Selection] {
        self.follow.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The skills of every folder.
    pub(super) fn all_entries(&self) -> impl Iterator<Item = (&SkillId, &LockEntry)> {
        self.folders.values().flatten()
    }

    /// Makes `sites` hold the sites that are in use, and no others.
    pub(super) fn tidy_sites(&mut self) {
        let of_entries = self.all_entries().map(|(_, entry)| &entry.site);
        let of_selections = self.follow.values().flatten().map(|selection| &selection.site);
        let used: BTreeSet<Address> = of_entries.chain(of_selections).cloned().collect();
        self.sites.retain(|address, _| used.contains(address));
        for address in used {
            self.sites.entry(address).or_default();
        }
    }

    /// Notes the files that mix line ends, of those just staged and those that `earlier` knew.
    pub(super) fn note_mixed_files(&mut self, mut mixed: MixedFiles, earlier: &Self) {
        mixed.extend(earlier.all_entries().flat_map(|(_, entry)| &entry.with_lf));
        for entry in self.folders.values_mut().flat_map(Entries::values_mut) {
            let known = entry.files.values().filter_map(|hash| Some((*hash, *mixed.get(hash)?)));
            entry.with_lf = known.collect();
        }
    }

    /// Gives a site, with its pin and all its skills, another address.
    pub(super) fn move_site(&mut self, from: &Address, to: &Address) {
        let entries = self.folders.values_mut().flat_map(Entries::values_mut);
        let selections = self.follow.values_mut().flatten();
        for site in entries.map(|it| &mut it.site).chain(selections.map(|it| &mut it.site)) {
            if site == from {
                *site = to.clone();
            }
        }
        if let Some(pin) = self.sites.remove(from) {
            self.sites.entry(to.clone()).or_insert(pin);
        }
    }
}

impl LockEntry {
    /// The entry of a version that is only a dependency.
    pub(super) fn new(site: &Address, document: &Document) -> Self {
        let programs = document.files.iter().filter(|file| file.executable);
        Self {
            site: site.clone(),
            range: None,
            followed: false,
            version: document.version.clone(),
            digest: document.digest,
            needs: document.definition.dependencies().collect(),
            files: document.files.iter().map(|file| (file.path.clone(), file.sha256)).collect(),
            executable: Some(programs.map(|file| file.path.clone()).collect()),
            with_lf: MixedFiles::new(),
        }
    }

    /// Whether the user asked for it, by name or through a selection.
    pub(super) fn is_asked_for(&self) -> bool {
        self.range.is_some() || self.followed
    }

    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        (&self.version, self.digest, &self.files) == (&other.version, other.digest, &other.files)
    }

    /// Whether a file is a program, if the lock says.
    pub(super) fn is_executable(&self, path: &str) -> Option<bool> {
        Some(self.executable.as_ref()?.contains(path))
    }
}
