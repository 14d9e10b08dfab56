//! What the gateway keeps of one skill, and of one of its versions.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use skillsite_client::Site;
use skillsite_model::{Document, SkillId, Version, VersionList};
use skillsite_run::call::{Callable, Code};

use super::refreshed::Refreshed;
use crate::{
    answer::Refusal,
    queue::{Queue, QueueSize},
    quota::Quota,
    sync::lock,
    window::Window,
};

/// All its versions share the quota and the queue.
pub(crate) struct Skill {
    pub(crate) id: SkillId,
    pub(super) versions: Refreshed<Result<Arc<VersionList>, Refusal>>,
    pub(crate) quota: Mutex<Quota>,
    pub(crate) window: Mutex<Window>,
    /// The version of a trial that the operator has been told is not served.
    pub(crate) idle_trial: Mutex<Option<Version>>,
    queue: Mutex<Option<Arc<Queue>>>,
}

impl Skill {
    pub(super) fn new(list: Arc<VersionList>, now: SystemTime) -> Self {
        Self {
            id: list.id.clone(),
            versions: Refreshed::new(Ok(list), now),
            quota: Mutex::default(),
            window: Mutex::default(),
            idle_trial: Mutex::default(),
            queue: Mutex::default(),
        }
    }

    /// Its queue. A change of size starts a new one, and the calls in the old one run out.
    pub(crate) fn queue(&self, size: QueueSize) -> Arc<Queue> {
        let mut queue = lock(&self.queue);
        queue.take_if(|queue| queue.size != size);
        queue.get_or_insert_with(|| Arc::new(Queue::new(size))).clone()
    }
}

/// One version, which no longer needs the site.
pub(crate) struct Prepared {
    pub(crate) document: Document,
    /// A skill that is only instructions can be read, but not invoked.
    pub(crate) callable: Result<Callable, Refusal>,
    /// For its timeout, since another version may be much quicker.
    pub(crate) window: Mutex<Window>,
}

impl Prepared {
    /// Fails where another try may succeed, as when a command's files could not be fetched.
    pub(super) fn new(site: &Site, document: Document) -> Result<Self, Refusal> {
        let callable = match Callable::prepare(site, document.clone()) {
            Ok(callable) => Ok(callable),
            Err(failure) if failure.code == Code::NotCallable => Err(Refusal::from(&failure)),
            Err(failure) => return Err(Refusal::from(&failure)),
        };
        Ok(Self { document, callable, window: Mutex::default() })
    }

    /// How long the next call's first attempt may take. A write gets all that it declares, since
    /// one that is cut off may still take effect, and its approval is spent.
    pub(crate) fn timeout(&self) -> Option<Duration> {
        let callable = self.callable.as_ref().ok()?;
        if callable.writes() {
            return Some(callable.timeouts().hard);
        }
        Some(lock(&self.window).timeout(callable.timeouts()))
    }
}
