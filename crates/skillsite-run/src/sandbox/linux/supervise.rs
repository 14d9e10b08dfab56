//! The supervisor: starts the script, holds it to its limits, and ends all that it started.
//!
//! Memory and processes are measured, not capped by the kernel. Without root there are no cgroups,
//! and resource limits apply to each process alone and stop Node from starting.

use std::{
    ffi::OsString,
    io,
    os::unix::process::{CommandExt, parent_id},
    process::Stdio,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{self, Pid, PidfdFlags, Signal, WaitOptions},
};

use super::{
    disk::{self, Reserve},
    holdings::Holdings,
    job::{CONFINE, Job, Outcome, RunFolder},
    processes::Descendants,
    relay::Relay,
};
use crate::sandbox::{policy::Limit, request::Ending};

/// The bounds on the time between two checks. The script's own end is noticed at once.
const MIN_PAUSE_MS: u64 = 1;
const MAX_PAUSE_MS: u64 = 20;
/// About the most memory that all of a machine's cores can fill in a millisecond.
const FILLED_PER_MS: u64 = 32 << 20;

/// All that shows what a script uses.
struct Gauges {
    descendants: Descendants,
    holdings: Holdings,
    reserves: Vec<Reserve>,
    relay: Relay,
}

/// Runs the script to its end. An error is an outcome too, in which it never started.
pub(super) fn supervise(
    folder: RunFolder,
    job: &Job,
    command_line: &[OsString],
) -> Result<Outcome, Outcome> {
    // With a session of its own this outlives a Ctrl-C, and the script has no terminal to control.
    process::setsid().map_err(io::Error::from)?;
    let temp = folder.temp();
    let writable = job.grants.write.iter().chain([&temp]);
    let gauges = Gauges {
        descendants: Descendants::track()?,
        holdings: Holdings::default(),
        reserves: writable.map(|path| Reserve::at(path)).collect::<io::Result<_>>()?,
        relay: Relay::new(job.limits.output_bytes),
    };
    let Gauges { descendants, holdings, relay, .. } = &gauges;

    let mut command = folder.helper(CONFINE);
    command.args(command_line).process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let script = Pid::from_child(&child);

    let ending = thread::scope(|scope| {
        if let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) {
            scope.spawn(|| relay.pass_stdout(stdout));
            scope.spawn(|| relay.pass_stderr(stderr));
        }
        let (_measuring, stop) = mpsc::channel();
        scope.spawn(|| holdings.follow(descendants, &temp, job.limits.disk_bytes, stop));
        let ending = watch(script, folder, job, &gauges);
        // This also closes the pipes, which ends their two threads.
        descendants.kill_all(script);
        ending
    });

    // Files that stay behind are no reason to withhold the script's result.
    let _ = disk::remove(&temp);
    if parent_id() != job.caller_pid {
        // Nobody else is left to remove these.
        let _ = disk::remove(&job.skill);
        disk::remove(folder.0)?;
    }
    // A script may write too much and end between two checks.
    let ending = if relay.is_over_limit() { Ending::Exceeded(Limit::Output) } else { ending? };
    Ok(Outcome::Ended { ending, stderr_tail: gauges.relay.into_stderr_tail() })
}

/// Waits until the script ends or has to be ended.
fn watch(script: Pid, folder: RunFolder, job: &Job, gauges: &Gauges) -> io::Result<Ending> {
    let started = Instant::now();
    let script_end = process::pidfd_open(script, PidfdFlags::empty())?;
    let mut free_memory = job.limits.memory_bytes;
    loop {
        let mut awaited = [PollFd::new(&script_end, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut awaited, Some(&pause(free_memory))))?;
        if let Some(ending) = reap(script)? {
            return Ok(ending);
        }
        if parent_id() != job.caller_pid {
            return Err(io::Error::other("the caller is gone"));
        }
        if folder.is_cancelled() {
            return Ok(Ending::Signalled(Signal::KILL.as_raw() as u8));
        }
        let usage = gauges.descendants.usage(job.limits.processes)?;
        let memory_bytes = usage.memory_bytes + gauges.holdings.socket_bytes();
        if let Some(limit) = exceeded(job, gauges, started.elapsed(), usage.threads, memory_bytes) {
            return Ok(Ending::Exceeded(limit));
        }
        free_memory = job.limits.memory_bytes - memory_bytes;
    }
}

/// The next check comes before the script could have filled the memory that it has left.
fn pause(free_memory: u64) -> Timespec {
    let milliseconds = (free_memory / FILLED_PER_MS).clamp(MIN_PAUSE_MS, MAX_PAUSE_MS);
    Timespec { tv_sec: 0, tv_nsec: milliseconds as i64 * 1_000_000 }
}

/// Collects the children that have ended, orphans included, and says if the script is among them.
fn reap(script: Pid) -> io::Result<Option<Ending>> {
    while let Some((pid, status)) = process::wait(WaitOptions::NOHANG)? {
        if pid != script {
            continue;
        }
        // Both numbers fit a byte.
        return Ok(Some(match status.terminating_signal() {
            Some(signal) if signal == Signal::XFSZ.as_raw() => Ending::Exceeded(Limit::Disk),
            Some(signal) => Ending::Signalled(signal as u8),
            None => Ending::Exited(status.exit_status().unwrap_or(1) as u8),
        }));
    }
    Ok(None)
}

fn exceeded(
    job: &Job,
    gauges: &Gauges,
    elapsed: Duration,
    threads: u64,
    memory_bytes: u64,
) -> Option<Limit> {
    let limits = &job.limits;
    if elapsed > limits.time {
        Some(Limit::Time)
    } else if gauges.relay.is_over_limit() {
        Some(Limit::Output)
    } else if threads > limits.processes {
        Some(Limit::Processes)
    } else if memory_bytes > limits.memory_bytes {
        Some(Limit::Memory)
    } else if gauges.holdings.file_bytes() > limits.disk_bytes
        || gauges.reserves.iter().any(Reserve::is_reached)
    {
        Some(Limit::Disk)
    } else {
        None
    }
}
