//! The site that is being served, and how it is replaced by the next.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::{Duration, Instant, SystemTime},
};

use arc_swap::ArcSwap;
use skillsite_model::{Date, Problem, layout};
use tokio::sync::Semaphore;

use crate::{
    Error,
    halt::{Attempt, Halt, Thread},
    reader::Reader,
    site::Site,
    store::{Store, disk::Stamp},
    visit::Visit,
};

/// How many are made at once: enough to hide a slow disk, and few enough to bound their memory.
pub(crate) const SLOW_ANSWERS: usize = 8;
/// How long a request waits for the reload that explains a changed file.
const PATIENCE: Duration = Duration::from_secs(3);
const RECHECK: Duration = Duration::from_millis(20);

pub(crate) struct Library {
    site: ArcSwap<Site>,
    store: Store,
    /// A request waits here rather than in the threads' queue, so it is gone once its client is.
    turns: Arc<Semaphore>,
    pub(crate) clock: fn() -> SystemTime,
    /// The stamp of the loaded manifest. Whoever replaces the site holds this lock.
    loaded: Mutex<Option<Stamp>>,
}

impl Library {
    pub(crate) fn open(
        folder: &Path,
        store: Store,
        clock: fn() -> SystemTime,
    ) -> Result<Self, Error> {
        let stamp = Stamp::at(&folder.join(layout::MANIFEST));
        let site = ArcSwap::from_pointee(Site::load(folder, None, Date::at(clock()))?);
        Ok(Self {
            site,
            store,
            turns: Arc::new(Semaphore::new(SLOW_ANSWERS)),
            clock,
            loaded: Mutex::new(stamp),
        })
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
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = self.site.load_full();
        let stamp = Stamp::at(&previous.folder.join(layout::MANIFEST));
        let site = Site::load(&previous.folder, Some(&previous), Date::at((self.clock)()))?;
        self.site.store(Arc::new(site));
        *loaded = stamp;
        Ok(())
    }

    /// Runs `work` once, on this thread.
    pub(crate) fn attempt<T>(
        &self,
        thread: Thread,
        visit: &mut Visit,
        work: impl FnOnce(&mut Reader) -> Attempt<T>,
    ) -> Attempt<T> {
        let mut site = self.site.load();
        if site.is_outdated(self.clock) {
            thread.may_block()?;
            self.advance();
            site = self.site.load();
        }
        work(&mut Reader { site: &site, store: &self.store, clock: self.clock, thread, visit })
    }

    /// Runs `work` on a thread that may block, and again after a reload if a file had changed.
    pub(crate) async fn consult<T: Send + 'static>(
        self: &Arc<Self>,
        visit: &mut Visit,
        work: impl Fn(&mut Reader) -> Attempt<T> + Send + Sync + 'static,
    ) -> Result<T, Box<Problem>> {
        let (work, mut deadline) = (Arc::new(work), None);
        loop {
            let turn = self.turns.clone().acquire_owned().await;
            let tried = Arc::downgrade(&self.site.load());
            let (library, work, mut notes) = (self.clone(), work.clone(), visit.clone());
            let task = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                (library.attempt(Thread::Blocking, &mut notes, &*work), notes)
            });
            let outcome;
            (outcome, *visit) = task.await.unwrap_or_else(|_| (Err(Halt::Busy), Visit::default()));
            let deadline = *deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
            if !matches!(outcome, Err(Halt::Stale)) || !self.is_replaced(&tried, deadline).await {
                return outcome.map_err(Halt::into_problem);
            }
        }
    }

    /// Waits for another site to take that one's place, and says whether one did in time.
    async fn is_replaced(&self, site: &Weak<Site>, deadline: Instant) -> bool {
        while Instant::now() < deadline {
            if !std::ptr::eq(site.as_ptr(), Arc::as_ptr(&self.site.load())) {
                return true;
            }
            tokio::time::sleep(RECHECK).await;
        }
        false
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    fn advance(&self) {
        let _replacing = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let site = self.site.load_full();
        if site.is_outdated(self.clock) {
            self.site.store(Arc::new(Site::clone(&site).advanced_to(Date::at((self.clock)()))));
        }
    }
}
