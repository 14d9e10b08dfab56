//! One dist, as it stands on one day.
//!
//! A site never changes. A rebuild or a sunset makes a new one, which shares with the old all that
//! has the same hash, so a request sees one state from its start to its end.

mod extras;
mod load;
mod preview;
mod resolved;
mod skill;
mod sunset;

use std::{
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use bytes::Bytes;
pub use extras::{FileMaker, PreviewExtras, UnreleasedMark};
use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexMap;
pub(crate) use resolved::Resolved;
use resolved::ResolvedTargets;
use serde::de::DeserializeOwned;
pub(crate) use skill::{Release, Skill, start_of};
pub use skill::{deprecation_header, sunset_header};
use skillsite_model::{
    Date, Index, Manifest, Sha256, SkillId, layout,
    search::{CueFile, Profile},
};
use skillsite_search::Ranker;

use crate::{
    attempt::{Attempt, Thread},
    store::{Content, disk},
};

#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) folder: PathBuf,
    /// Its files are sorted by path.
    pub(crate) manifest: Manifest,
    /// `manifest.json` as it is sent.
    pub(crate) manifest_file: Arc<Content>,
    /// Differs between any two builds that differ.
    pub(crate) revision: String,
    pub(crate) index: Arc<Content>,
    /// Whether the build signed it. The server checks no signature: that is for clients.
    pub(crate) is_signed: bool,
    /// Sorted by id.
    pub(crate) skills: IndexMap<SkillId, Arc<Skill>, RandomState>,
    /// A day on which every status is as it stands here.
    pub(crate) today: Date,
    pub(crate) preview: Option<Arc<PreviewExtras>>,
    pub(crate) resolved: ResolvedTargets,
    /// Documents and indexes, which never wait for the disk, and whatever an overlay changed.
    resident: HashMap<Sha256, Arc<Content>>,
    next_sunset: Option<SystemTime>,
    /// Made for the first search, so that a start or a reload does not wait for it.
    ranker: Arc<OnceLock<Ranker>>,
}

impl Site {
    /// Whether a version has retired since this site was made.
    pub(crate) fn is_outdated(&self, clock: fn() -> SystemTime) -> bool {
        self.next_sunset.is_some_and(|sunset| sunset <= clock())
    }

    /// The latest version of each skill that has one, by id.
    pub(crate) fn latest(&self) -> impl Iterator<Item = Release<'_>> {
        self.skills.values().filter_map(|skill| skill.latest())
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.manifest.files.contains_key(path) || self.makes(path)
    }

    /// The file, if it is one of those that stay in memory.
    pub(crate) fn resident(&self, path: &str) -> Option<&Arc<Content>> {
        self.resident.get(&self.manifest.files.get(path)?.sha256)
    }

    /// The whole of a file that the site has.
    pub(crate) fn read(&self, path: &str) -> io::Result<Bytes> {
        let Some(entry) = self.manifest.files.get(path) else {
            return Ok(self.make(path)?.ok_or(io::ErrorKind::NotFound)?.into());
        };
        match self.resident.get(&entry.sha256) {
            Some(content) => Ok(content.bytes.clone()),
            None => disk::read(&self.folder.join(path), entry).map(Bytes::from),
        }
    }

    pub(crate) fn ranker(&self, thread: Thread) -> Attempt<&Ranker> {
        if let Some(ranker) = self.ranker.get() {
            return Ok(ranker);
        }
        thread.may_search()?;
        // The one file that is read from disk, since it is large and needed only here. An older
        // dist has none.
        let words = if self.has(layout::WORDS) { self.read(layout::WORDS)? } else { Bytes::new() };
        Ok(self.ranker.get_or_init(|| Ranker::new(self.profiles(words))))
    }

    fn profiles(&self, words: Bytes) -> Vec<Profile> {
        let mut entries =
            self.parse::<Index>(layout::INDEX).map(|index| index.skills).unwrap_or_default();
        // In a dist without overlays, the index still lists what has retired since the build.
        entries.retain(|entry| {
            let skill = self.skills.get(&entry.id);
            skill.is_some_and(|skill| skill.list.latest.as_ref() == Some(&entry.version))
        });
        let cues: CueFile = self.parse(layout::CUES).unwrap_or_default();
        cues.join(entries, serde_json::from_slice(&words).unwrap_or_default())
    }

    fn parse<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        serde_json::from_slice(&self.read(path).ok()?).ok()
    }
}

/// The files that list every skill and stay in memory.
const LISTINGS: [&str; 6] = [
    layout::INDEX,
    layout::CUES,
    layout::LLMS,
    layout::DISCOVERY_INDEX,
    layout::LEGACY_INDEX,
    layout::MARKETPLACE,
];
