//! A bounded queue: so many run at once, so many wait in the order of their coming, and the rest
//! are refused at once.

use std::{sync::Arc, time::Duration};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct QueueSize {
    pub(crate) running: usize,
    pub(crate) waiting: usize,
}

pub(crate) struct Queue {
    pub(crate) size: QueueSize,
    places: Arc<Semaphore>,
    turns: Arc<Semaphore>,
}

/// A place in a queue, waiting or running. Dropping it frees it.
pub(crate) struct Place {
    _permit: OwnedSemaphorePermit,
    turns: Arc<Semaphore>,
}

impl Queue {
    pub(crate) fn new(size: QueueSize) -> Self {
        let places = Arc::new(Semaphore::new(size.running + size.waiting));
        Self { size, places, turns: Arc::new(Semaphore::new(size.running)) }
    }

    /// A place, unless the queue is full.
    pub(crate) fn enter(&self) -> Option<Place> {
        let permit = self.places.clone().try_acquire_owned().ok()?;
        Some(Place { _permit: permit, turns: self.turns.clone() })
    }

    /// How many are running and waiting now.
    pub(crate) fn load(&self) -> QueueSize {
        let running = self.size.running - self.turns.available_permits();
        let entered = self.size.running + self.size.waiting - self.places.available_permits();
        QueueSize { running, waiting: entered.saturating_sub(running) }
    }
}

impl Place {
    /// Waits for the turn to run, which lasts until it is dropped. `None` if that takes too long.
    pub(crate) async fn turn(&self) -> Option<OwnedSemaphorePermit> {
        tokio::time::timeout(LONGEST_WAIT, self.turns.clone().acquire_owned()).await.ok()?.ok()
    }
}
