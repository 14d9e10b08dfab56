//! The site that is being served, and how it is replaced by the next.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::{Duration, Instant, SystemTime},
};

use arc_swap::ArcSwap;
use skillsite_fs::Stamp;
use skillsite_model::{Date, layout};

use crate::{
    Error,
    attempt::{Attempt, Thread},
    embedding::Embedding,
    site::{PreviewExtras, Site},
    snapshot::Snapshot,
    store::Store,
};

const RELOAD_POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct Library {
    site: ArcSwap<Site>,
    store: Store,
    pub(crate) clock: fn() -> SystemTime,
    /// The stamp of the loaded manifest. Whoever replaces the site holds this lock.
    loaded: Mutex<Option<Stamp>>,
    embedding: Option<Embedding>,
    /// The name that it is served under, if it is one of several sites.
    audience: Option<String>,
}

impl Library {
    pub(crate) fn open(
        folder: &Path,
        audience: Option<String>,
        store: Store,
        clock: fn() -> SystemTime,
        embedding: Option<Embedding>,
    ) -> Result<Self, Error> {
        let stamp = Stamp::at(&folder.join(layout::MANIFEST));
        let site = Site::load(folder, None, Date::at(clock()))?;
        check_audience(&site, audience.as_deref())?;
        let site = ArcSwap::from_pointee(site);
        let library = Self { site, store, clock, loaded: Mutex::new(stamp), embedding, audience };
        library.embed();
        Ok(library)
    }

    /// How many skills have a latest version.
    pub(crate) fn skill_count(&self) -> usize {
        self.site.load().latest().count()
    }

    pub(crate) fn revision(&self) -> String {
        self.site.load().revision.clone()
    }

    /// The stamp of the manifest on disk, if there is one and it is not the loaded one.
    pub(crate) fn pending_change(&self) -> Option<Stamp> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        Stamp::at(&self.site.load().folder.join(layout::MANIFEST)).filter(|it| Some(*it) != *loaded)
    }

    /// Loads the folder again. On an error the present site stays.
    pub(crate) fn reload(&self) -> Result<(), Error> {
        self.reload_with(None)
    }

    pub(crate) fn reload_with(&self, preview: Option<Arc<PreviewExtras>>) -> Result<(), Error> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = self.site.load_full();
        let stamp = Stamp::at(&previous.folder.join(layout::MANIFEST));
        let site = Site::load(&previous.folder, Some(&previous), Date::at((self.clock)()))?;
        check_audience(&site, self.audience.as_deref())?;
        self.site.store(Arc::new(site.with_preview(preview)));
        self.embed();
        *loaded = stamp;
        Ok(())
    }

    /// Runs `work` once, on this thread.
    pub(crate) fn attempt<T>(
        &self,
        thread: Thread,
        work: impl FnOnce(Snapshot) -> Attempt<T>,
    ) -> Attempt<T> {
        let mut site = self.site.load();
        if site.is_outdated(self.clock) {
            thread.may_block()?;
            self.advance();
            site = self.site.load();
        }
        work(Snapshot { site: &site, store: &self.store, clock: self.clock, thread })
    }

    /// Identifies the present site, without keeping it in memory.
    pub(crate) fn current(&self) -> Weak<Site> {
        Arc::downgrade(&self.site.load())
    }

    /// Waits for another site to take that one's place, and says whether one did in time.
    pub(crate) async fn is_replaced(&self, site: &Weak<Site>, deadline: Instant) -> bool {
        while Instant::now() < deadline {
            if !std::ptr::eq(site.as_ptr(), Arc::as_ptr(&self.site.load())) {
                return true;
            }
            tokio::time::sleep(RELOAD_POLL_INTERVAL).await;
        }
        false
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// To be called whenever there is a new site.
    fn embed(&self) {
        if let Some(embedding) = &self.embedding {
            embedding.request(&self.site.load());
        }
    }

    fn advance(&self) {
        let _replacing = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let site = self.site.load_full();
        if site.is_outdated(self.clock) {
            let today = Date::at((self.clock)());
            // An overlay fails only if dist has changed on disk since it was checked, and then a
            // reload follows. Until it does, the resolver still refuses what has retired.
            let overlaid = Site::clone(&site).with_overlays(today);
            let next = overlaid.unwrap_or_else(|_| Site::clone(&site)).resolved_on(today);
            self.site.store(Arc::new(next));
            self.embed();
        }
    }
}

/// Two folders that were mixed up would hand each team the other's skills.
fn check_audience(site: &Site, served_as: Option<&str>) -> Result<(), Error> {
    match served_as {
        Some(name) if site.manifest.audience.as_deref() != Some(name) => Err(Error::Audience {
            dist: site.folder.clone(),
            name: name.to_owned(),
            built_for: site.manifest.audience.clone(),
        }),
        _ => Ok(()),
    }
}
