//! The call log, which `stats` reads. It never holds an input or a result.

use std::{
    io::{self, Write},
    path::Path,
    time::{Duration, SystemTime},
};

use skillsite_log::{CallOutcome, CallRecord, timestamp};
use skillsite_model::{Document, to_json};

use super::Failure;

/// A JSON Lines file that several processes can append to.
pub struct Log(fs_err::File);

impl Log {
    /// Opens the log. Do that before the call, so that no call is made that cannot be recorded.
    pub fn open(path: &Path) -> io::Result<Self> {
        fs_err::File::options().create(true).append(true).open(path).map(Self)
    }

    /// Records a call that has just ended.
    pub fn record(
        &mut self,
        skill: &Document,
        failure: Option<&Failure>,
        took: Duration,
    ) -> io::Result<()> {
        let mut line = to_json(&log_record(skill, failure, took));
        line.push(b'\n');
        self.0.write_all(&line)
    }
}

/// The record of a call that has just ended.
pub fn log_record(skill: &Document, failure: Option<&Failure>, took: Duration) -> CallRecord {
    CallRecord {
        time: timestamp(SystemTime::now() - took),
        skill: skill.id.to_string(),
        version: skill.version.to_string(),
        outcome: failure.map_or(CallOutcome::Ok, |it| CallOutcome::Failed(it.outcome())),
        refused: failure.is_some_and(|failure| !failure.was_attempted()),
        no_advice: failure.is_some_and(|failure| failure.was_attempted() && !failure.has_advice()),
        duration_ms: took.as_micros() as f64 / 1000.0,
        agent: None,
        approval: None,
        trial: None,
    }
}
