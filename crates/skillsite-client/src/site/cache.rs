//! Answers kept on disk: a folder for each site and secret, and in it a file for each path.
//!
//! The cache is only ever a saving. An entry that is damaged counts as absent, and one that cannot
//! be written is left out. Entries are replaced in one step, so processes can share the cache.

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use skillsite_fs::Readers;
use skillsite_model::{Sha256, to_json};
use url::Url;

use super::Secret;

/// The name of an empty entry, which is written whenever the site may have changed.
const LAST_CHANGE: &str = "last change";

/// `skillsite` in the user's cache folder, if there is a home to hold one.
pub fn default_cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("skillsite"))
}

pub(super) struct Cache(PathBuf);

pub(super) struct CachedAnswer {
    pub(super) etag: Option<String>,
    pub(super) body: Vec<u8>,
    /// The time since the site last vouched for the body.
    pub(super) age: Duration,
}

/// The first line of an entry's file. The body follows it.
#[derive(Serialize, Deserialize)]
struct Header {
    target: String,
    etag: Option<String>,
    sha256: Sha256,
}

impl Cache {
    /// What a secret fetched is not shown to a caller without it.
    pub(super) fn new(root: &Path, site: &Url, secret: Option<&Secret>) -> Self {
        let key = format!("{site} {}", secret.map(Secret::authorization).unwrap_or_default());
        Self(root.join("v1").join(Sha256::of(key.as_bytes()).etag()))
    }

    pub(super) fn get(&self, target: &str) -> Option<CachedAnswer> {
        let path = self.file(target);
        let mut written = modified(&path)?;
        // An answer from before a change would contradict what the user has just seen.
        if Some(written) < modified(&self.file(LAST_CHANGE)) {
            written = SystemTime::UNIX_EPOCH;
        }
        let age = SystemTime::now().duration_since(written);
        let mut bytes = std::fs::read(path).ok()?;
        let body = bytes.split_off(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let header: Header = serde_json::from_slice(&bytes).ok()?;
        let is_sound = header.target == target && header.sha256 == Sha256::of(&body);
        is_sound.then_some(CachedAnswer {
            etag: header.etag,
            body,
            age: age.unwrap_or(Duration::MAX),
        })
    }

    pub(super) fn put(&self, target: &str, etag: Option<String>, body: &[u8]) {
        let header = Header { target: target.to_owned(), etag, sha256: Sha256::of(body) };
        let bytes = [&to_json(&header)[..], b"\n", body].concat();
        let _ = std::fs::create_dir_all(&self.0)
            .and_then(|()| skillsite_fs::replace(&self.file(target), &bytes, Readers::Owner));
    }

    /// Makes every answer so far stale.
    pub(super) fn expire(&self) {
        self.put(LAST_CHANGE, None, b"");
    }

    pub(super) fn remove(&self, target: &str) {
        let _ = std::fs::remove_file(self.file(target));
    }

    /// There is no end to searches, so they share 256 files.
    fn file(&self, target: &str) -> PathBuf {
        let name = Sha256::of(target.as_bytes()).etag();
        self.0.join(if target.contains('?') { &name[..2] } else { &name })
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
