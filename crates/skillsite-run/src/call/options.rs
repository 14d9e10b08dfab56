//! How long a call may take, and what else its caller can choose.

use std::{path::PathBuf, time::Duration};

use super::Failure;
use crate::sandbox::Limits;

const DEFAULT_HARD: Duration = Duration::from_secs(30);
const DEFAULT_TOTAL: Duration = Duration::from_secs(60);
/// The longest that a skill can make its caller wait.
const MAX_TIMEOUT: Duration = Duration::from_hours(1);

/// The caller's choices for one call. It has no `Debug`, as a header may hold a key.
#[derive(Clone)]
pub struct Options {
    /// Ends each attempt sooner than the skill's own hard timeout. It cannot end one later.
    pub hard_timeout: Option<Duration>,
    /// Headers for an endpoint. They replace all others, and any key that would go there.
    pub headers: Vec<(String, String)>,
    /// How much a command may use.
    pub limits: Limits,
    /// Where a command starts, which grants nothing. `None` is its temporary folder.
    pub working_folder: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hard_timeout: None,
            headers: Vec::new(),
            limits: Limits::DEFAULT,
            working_folder: None,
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

    pub(super) fn shortened_to(self, hard: Option<Duration>) -> Self {
        Self { hard: hard.map_or(self.hard, |hard| hard.min(self.hard)), ..self }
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
    fn a_caller_can_shorten_the_hard_timeout_and_cannot_lengthen_it() {
        let declared = skillsite_model::Timeouts { hard_ms: Some(2000), ..Default::default() };
        let hard = |seconds: Option<u64>| {
            Timeouts::new(Some(declared)).shortened_to(seconds.map(Duration::from_secs)).hard
        };
        assert_eq!([hard(None), hard(Some(1)), hard(Some(9))], [2, 1, 2].map(Duration::from_secs));
    }
}
