//! How long a call may take, and what else its caller can choose.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use super::Failure;
use crate::sandbox::Limits;

const DEFAULT_HARD: Duration = Duration::from_secs(30);
const DEFAULT_TOTAL: Duration = Duration::from_secs(60);
/// The longest that a skill can make its caller wait.
const MAX_TIMEOUT: Duration = Duration::from_hours(1);

/// The caller's choices for one call. It has no `Debug`, as a header may hold a key.
#[derive(Clone)]
pub struct Options {
    /// Ends the first attempt sooner than the skill's own hard timeout. Each retry gets twice as
    /// long, in case the skill has only become slower. None gets more than the skill declares.
    pub first_timeout: Option<Duration>,
    /// Headers for an endpoint. They replace all others, and any key that would go there.
    pub headers: Vec<(String, String)>,
    /// How much a command may use.
    pub limits: Limits,
    /// Where a command starts, which grants nothing. `None` is its temporary folder.
    pub working_folder: Option<PathBuf>,
    /// Once another thread sets this, a command is killed, and a request that fails is not retried.
    pub cancelled: Option<Arc<AtomicBool>>,
}

impl Options {
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.as_ref().is_some_and(|cancelled| cancelled.load(Relaxed))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            first_timeout: None,
            headers: Vec::new(),
            limits: Limits::DEFAULT,
            working_folder: None,
            cancelled: None,
        }
    }
}

/// The time limits of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timeouts {
    /// An attempt that takes longer is reported as slow, and goes on.
    pub soft: Option<Duration>,
    /// An attempt that takes longer is cut off.
    pub hard: Duration,
    /// The limit for all attempts together.
    pub total: Duration,
}

impl Timeouts {
    /// Fills in what a skill leaves out. A default never cuts a declared timeout short.
    pub(super) fn new(declared: Option<skillsite_model::Timeouts>) -> Self {
        let declared = declared.unwrap_or_default();
        let [soft, hard, total] = [declared.soft_ms, declared.hard_ms, declared.total_ms]
            .map(|ms| Some(Duration::from_millis(ms?).min(MAX_TIMEOUT)));
        let hard = hard.or(total).unwrap_or(DEFAULT_HARD.max(soft.unwrap_or_default() * 2));
        let total = total.unwrap_or(DEFAULT_TOTAL.max(hard));
        Self { soft, hard: hard.min(total), total }
    }

    /// How long the attempt with this number, from 1, may take. See [`Options::first_timeout`].
    pub(super) fn for_attempt(self, number: u32, first: Option<Duration>) -> Duration {
        let Some(first) = first else { return self.hard };
        first.saturating_mul(1 << (number - 1)).min(self.hard)
    }
}

/// Something to tell the user while a call goes on.
#[derive(Debug)]
pub enum Progress<'a> {
    /// An attempt has passed the soft timeout.
    Slow(Duration),
    /// An attempt has failed, and the next follows after the pause.
    Retrying(&'a Failure, Duration),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_timeout_doubles_with_each_retry_up_to_the_declared_one() {
        let declared = skillsite_model::Timeouts { hard_ms: Some(2000), ..Default::default() };
        let timeouts = Timeouts::new(Some(declared));
        for (first_ms, expected) in
            [(None, [2000; 3]), (Some(600), [600, 1200, 2000]), (Some(9000), [2000; 3])]
        {
            let first = first_ms.map(Duration::from_millis);
            let limits = [1, 2, 3].map(|number| timeouts.for_attempt(number, first).as_millis());
            assert_eq!(limits, expected);
        }
    }
}
