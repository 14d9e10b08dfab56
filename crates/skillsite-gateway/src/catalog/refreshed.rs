//! A value from the site, which is fetched again when it is wanted and has grown old.
//!
//! Requests wait a moment for the new value, so that a version that was retired during a quiet hour
//! is not called once more. If the site is slow or down, they go on with the old one.

use std::time::{Duration, SystemTime};

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Refreshed<T>(watch::Sender<Slot<T>>);

struct Slot<T> {
    value: T,
    asked_at: SystemTime,
    /// While a fetch is under way: how long requests wait for it.
    deadline: Option<Instant>,
}

impl<T: Clone + Send + Sync + 'static> Refreshed<T> {
    pub(super) fn new(value: T, now: SystemTime) -> Self {
        Self(watch::Sender::new(Slot { value, asked_at: now, deadline: None }))
    }

    /// The value as it stands.
    pub(super) fn last(&self) -> T {
        self.0.borrow().value.clone()
    }

    /// The value, fetched again first if it is older than `max_age`. One fetch runs at a time, and
    /// one that gives `None` leaves the value as it was.
    pub(super) async fn current<F>(
        &self,
        now: SystemTime,
        max_age: Duration,
        fetch: impl FnOnce() -> F,
    ) -> T
    where
        F: Future<Output = Option<T>> + Send + 'static,
    {
        if self.0.send_if_modified(|slot| slot.begin_fetch(now, max_age)) {
            tokio::spawn(store(self.0.clone(), fetch()));
        }
        let deadline = self.0.borrow().deadline;
        if let Some(deadline) = deadline.filter(|&deadline| Instant::now() < deadline) {
            let mut changes = self.0.subscribe();
            let _ = timeout_at(deadline, changes.wait_for(|slot| slot.deadline.is_none())).await;
        }
        self.last()
    }
}

impl<T> Slot<T> {
    /// Whether the caller is the one to fetch.
    fn begin_fetch(&mut self, now: SystemTime, max_age: Duration) -> bool {
        let is_fresh = now.duration_since(self.asked_at).is_ok_and(|age| age < max_age);
        if is_fresh || self.deadline.is_some() {
            return false;
        }
        self.asked_at = now;
        self.deadline = Some(Instant::now() + PATIENCE);
        true
    }
}

async fn store<T>(slot: watch::Sender<Slot<T>>, fetch: impl Future<Output = Option<T>>) {
    let fetched = fetch.await;
    slot.send_modify(|slot| {
        slot.deadline = None;
        if let Some(value) = fetched {
            slot.value = value;
        }
    });
}
