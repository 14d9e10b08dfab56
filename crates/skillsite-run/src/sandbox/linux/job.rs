//! What the sandbox's processes tell each other, through files in a folder of the run's own.

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
};

use serde::{Deserialize, Serialize};

use crate::sandbox::{
    policy::{Grants, Limits},
    request::Ending,
};

/// The first argument that makes this program a supervisor.
pub(super) const SUPERVISE: &str = "--sandbox-supervise";
/// The first argument that makes this program confine itself and become the script.
pub(super) const CONFINE: &str = "--sandbox-confine";

/// What the caller asks for. The command line and the environment are passed as themselves.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) caller_pid: u32,
    pub(super) skill: PathBuf,
    /// Resolved.
    pub(super) grants: Grants,
    pub(super) limits: Limits,
}

/// What the caller is told.
#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Ended { ending: Ending, stderr_tail: String },
    Unsupported(String),
    NotStarted(String),
}

impl From<io::Error> for Outcome {
    fn from(error: io::Error) -> Self {
        Self::NotStarted(error.to_string())
    }
}

/// The folder of one run. The script can reach only its [`temp`](Self::temp).
#[derive(Clone, Copy)]
pub(super) struct RunFolder<'a>(pub(super) &'a Path);

impl RunFolder<'_> {
    pub(super) fn temp(self) -> PathBuf {
        self.0.join("tmp")
    }

    pub(super) fn write_job(self, job: &Job) -> io::Result<()> {
        fs_err::write(self.0.join("job.json"), serde_json::to_vec(job)?)
    }

    pub(super) fn read_job(self) -> io::Result<Job> {
        Ok(serde_json::from_slice(&fs_err::read(self.0.join("job.json"))?)?)
    }

    /// Asks the supervisor to kill the script.
    pub(super) fn cancel(self) -> io::Result<()> {
        fs_err::write(self.0.join("cancelled"), "")
    }

    pub(super) fn is_cancelled(self) -> bool {
        self.0.join("cancelled").exists()
    }

    /// Opens the outcome for writing, which a confined process could not do later.
    pub(super) fn open_outcome(self) -> io::Result<fs_err::File> {
        fs_err::File::options().create(true).append(true).open(self.0.join("outcome.json"))
    }

    /// The first outcome: where the script never started, the supervisor's own comes second.
    pub(super) fn read_outcome(self) -> Option<Outcome> {
        let bytes = fs_err::read(self.0.join("outcome.json")).ok()?;
        serde_json::Deserializer::from_slice(&bytes).into_iter().next()?.ok()
    }

    /// This program in one of its two roles, still without the script's command line.
    pub(super) fn helper(self, role: &str) -> Command {
        // This path leads to the running program even after an upgrade has replaced its file.
        let mut command = Command::new("/proc/self/exe");
        command.arg(role).arg(self.0);
        command
    }
}
