//! What endpoints and commands alike need while a call is sent.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use skillsite_model::Definition;
use skillsite_schema::Validator;

use super::{Consent, Options, Progress, Timeouts};

/// One call, from the moment at which it is sent.
pub(super) struct Context<'a> {
    pub(super) definition: &'a Definition,
    pub(super) outputs: Option<&'a Validator>,
    pub(super) timeouts: Timeouts,
    pub(super) options: &'a Options,
    pub(super) consent: &'a Consent,
    pub(super) listener: Option<&'a dyn Fn(Progress)>,
}

impl Context<'_> {
    /// How long the attempt with this number, from 1, may take.
    pub(super) fn timeout(&self, number: u32) -> Duration {
        self.timeouts.for_attempt(number, self.options.first_timeout)
    }

    pub(super) fn report(&self, progress: Progress) {
        if let Some(listener) = self.listener {
            listener(progress);
        }
    }

    /// Does the work, and reports it as slow at the moment that it passes the soft timeout. That
    /// takes a thread, so it is done only for a caller who listens.
    pub(super) fn watch<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (Some(soft), Some(listener)) = (self.timeouts.soft, self.listener) else {
            return work();
        };
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = scope.spawn(move || {
                let _running = running;
                work()
            });
            if ended.recv_timeout(soft) == Err(RecvTimeoutError::Timeout) {
                listener(Progress::Slow(soft));
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
