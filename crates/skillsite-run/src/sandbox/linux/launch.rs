//! The caller's side: starts a supervisor, and waits for what it reports.

use std::{
    io::{self, Write},
    process::{self, Command, Output, Stdio},
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use super::job::{Job, Outcome, RunFolder, SUPERVISE};
use crate::sandbox::{
    denial, environment,
    error::Error,
    interpreter,
    request::{Ending, Finished, Request, Streams},
};

/// How often a caller's wish to cancel is looked for.
const CANCEL_TICK: Duration = Duration::from_millis(20);

/// Runs a script to its end. Nothing that it started is left running.
pub fn run(request: &Request) -> Result<Finished, Error> {
    let skill = request.skill.path();
    let command_line = interpreter::command_line(skill, request.script)?;
    let job = Job {
        caller_pid: process::id(),
        skill: skill.to_owned(),
        grants: request.grants.resolved()?,
        limits: request.limits,
    };
    let private_folder = skillsite_fs::private_temp_folder("skillsite-run-")?;
    let folder = RunFolder(private_folder.path());
    let temp = folder.temp();
    fs_err::create_dir(&temp)?;
    folder.write_job(&job)?;

    let working_folder = request.working_folder.unwrap_or(&temp);
    let variables = environment::variables(skill, &temp, &job.grants);
    let mut supervisor = folder.helper(SUPERVISE);
    supervisor.args(command_line).args(request.arguments).current_dir(working_folder);
    supervisor.env_clear().envs(variables.iter().map(|(name, value)| (name, value)));
    let Output { status, stdout, stderr } = thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        if let Some(cancelled) = request.cancelled {
            scope.spawn(move || pass_on_cancellation(cancelled, folder, &ended));
        }
        wait_for(supervisor, request.streams)
    })?;

    let (ending, stderr_tail) = match folder.read_outcome() {
        Some(Outcome::Ended { ending, stderr_tail }) => (ending, stderr_tail),
        Some(Outcome::Unsupported(cause)) => return Err(Error::Unsupported(cause)),
        Some(Outcome::NotStarted(cause)) => return Err(Error::Start(cause)),
        None => return Err(Error::Start(format!("its supervisor ended with {status}"))),
    };
    let context = denial::Context {
        grants: &job.grants,
        working_folder,
        own_folders: [skill, folder.0],
        variables: variables.iter().map(|(name, _)| name.as_str()).collect(),
    };
    let denial = match ending {
        Ending::Exited(1..) => denial::guess(&stderr_tail, &context),
        _ => None,
    };
    Ok(Finished { ending, stdout, stderr, denial })
}

/// Tells the supervisor if the caller cancels before the script has ended.
fn pass_on_cancellation(cancelled: &AtomicBool, folder: RunFolder, ended: &Receiver<()>) {
    while ended.recv_timeout(CANCEL_TICK) == Err(RecvTimeoutError::Timeout) {
        if cancelled.load(Relaxed) && folder.cancel().is_ok() {
            return;
        }
    }
}

fn wait_for(mut supervisor: Command, streams: Streams) -> io::Result<Output> {
    let Streams::Captured(input) = streams else {
        return supervisor.spawn()?.wait_with_output();
    };
    supervisor.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = supervisor.spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // A script need not read its input, so a closed pipe is no error.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}
