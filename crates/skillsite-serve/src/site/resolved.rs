//! The documents that recent requests came to.
//!
//! Agents ask for the same ranges again and again. Resolving one follows a dozen pointers, and on a
//! large site most of them miss the processor's cache.

use std::sync::Arc;

use hyper::header::HeaderValue;
use quick_cache::sync::Cache;

use crate::store::Content;

const TARGETS: usize = 16 << 10;
const MAX_TARGET_BYTES: usize = 160;

/// The whole document of an active version, and the value of its `Skill-Version`.
#[derive(Clone)]
pub(crate) struct Resolved {
    pub(crate) document: Arc<Content>,
    pub(crate) version: HeaderValue,
}

/// By request target, for one site.
pub(crate) struct ResolvedTargets(Cache<Box<str>, Resolved>);

impl ResolvedTargets {
    pub(crate) fn get(&self, target: &str) -> Option<Resolved> {
        self.0.get(target)
    }

    pub(crate) fn insert(&self, target: &str, resolved: Resolved) {
        if target.len() <= MAX_TARGET_BYTES {
            self.0.insert(target.into(), resolved);
        }
    }
}

impl Default for ResolvedTargets {
    fn default() -> Self {
        Self(Cache::new(TARGETS))
    }
}

/// A site is cloned to make that of a later day, on which a range may give another version.
impl Clone for ResolvedTargets {
    fn clone(&self) -> Self {
        Self::default()
    }
}
