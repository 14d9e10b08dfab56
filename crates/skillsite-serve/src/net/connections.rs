//! The open connections, and when each must go.
//!
//! A request sets no timer. A connection only counts its progress, and one sweep over all of them
//! closes those whose count stands still. Bytes from the client are no progress, so trickling
//! them buys no time.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    task::Waker,
    time::{Duration, Instant},
};

use tokio::task::JoinHandle;

/// An idle connection outlasts the 60 s for which load balancers keep theirs, by default.
const IDLE_TIMEOUTS: u32 = 4;
/// One in so many connections is closed when there is no room for another.
const SHED_SHARE: usize = 16;

/// What a connection's task and the sweep tell each other.
#[derive(Default)]
pub(super) struct Activity {
    /// Grows with each write. It is odd while the server waits for the client to finish a request
    /// or to take an answer. Only the connection's task changes it.
    count: AtomicU64,
    is_closing: AtomicBool,
    is_working: AtomicBool,
    waker: OnceLock<Waker>,
}

impl Activity {
    pub(super) fn note_waiting(&self) {
        self.count.store(self.count.load(Relaxed) | 1, Relaxed);
    }

    pub(super) fn note_progress(&self) {
        self.count.store((self.count.load(Relaxed) | 1) + 1, Relaxed);
    }

    /// Whether the connection should close after its present answer.
    pub(super) fn is_closing(&self) -> bool {
        self.is_closing.load(Relaxed)
    }

    /// The same, and if not, the waker is woken when it should.
    pub(super) fn watch_for_closing(&self, waker: &Waker) -> bool {
        self.waker.get_or_init(|| waker.clone());
        self.is_closing()
    }

    fn ask_to_close(&self) {
        self.is_closing.store(true, Relaxed);
        if let Some(waker) = self.waker.get() {
            waker.wake_by_ref();
        }
    }
}

/// While it lives, a slow handler is at work, and the connection's silence is not the client's fault.
pub(super) struct Work(Arc<Activity>);

impl Work {
    pub(super) fn begin(activity: Arc<Activity>) -> Self {
        activity.is_working.store(true, Relaxed);
        Self(activity)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.0.is_working.store(false, Relaxed);
    }
}

/// Dropping it closes the connection.
struct Connection {
    task: JoinHandle<()>,
    activity: Arc<Activity>,
    last_count: u64,
    quiet_since: Instant,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub(super) struct Connections {
    open: Vec<Connection>,
    capacity: usize,
    timeout: Duration,
}

impl Connections {
    pub(super) fn new(capacity: usize, timeout: Duration) -> Self {
        Self { open: Vec::new(), capacity, timeout }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn add(&mut self, task: JoinHandle<()>, activity: Arc<Activity>) {
        if self.open.len() >= self.capacity {
            self.shed(self.capacity);
        }
        self.open.push(Connection { task, activity, last_count: 0, quiet_since: Instant::now() });
    }

    /// Forgets the connections that have ended, and closes those that are past their time.
    pub(super) fn sweep(&mut self) {
        let now = Instant::now();
        self.open.retain_mut(|connection| {
            let count = connection.activity.count.load(Relaxed);
            let has_moved = std::mem::replace(&mut connection.last_count, count) != count;
            if has_moved || connection.activity.is_working.load(Relaxed) {
                connection.quiet_since = now;
            }
            let is_idle = count > 0 && count % 2 == 0;
            let allowed = self.timeout * if is_idle { IDLE_TIMEOUTS } else { 1 };
            !connection.task.is_finished() && now - connection.quiet_since < allowed
        });
    }

    /// Frees descriptors when the system has none left.
    pub(super) fn make_room(&mut self) {
        self.shed(self.open.len());
    }

    /// Gets well below `limit` by closing the connections that have been quiet for longest.
    fn shed(&mut self, limit: usize) {
        self.sweep();
        self.open.sort_by_key(|connection| connection.quiet_since);
        let kept = limit - limit.div_ceil(SHED_SHARE);
        self.open.drain(..self.open.len().saturating_sub(kept));
    }

    /// Has each connection close once its present answer is sent.
    pub(super) fn ask_to_close(&self) {
        self.open.iter().for_each(|connection| connection.activity.ask_to_close());
    }
}
