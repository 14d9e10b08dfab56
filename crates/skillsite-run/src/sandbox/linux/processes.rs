//! Finds, measures and ends the processes that a script started.
//!
//! The supervisor gives up the right to signal any process but its own descendants. So it can tell
//! them by whether a signal would be allowed, however they detach themselves, and it can never
//! end another process that has taken over an id.

use std::{fs, io};

use rustix::{
    io::Errno,
    process::{self, Pid, Signal, WaitOptions},
};

use super::{access, job::Outcome};

/// The lines of /proc/PID/status that count as memory. Mapped files, such as libraries, do not.
const MEMORY_LINES: [&str; 4] = ["RssAnon", "RssShmem", "VmPTE", "VmSwap"];

/// Every process that this one starts from now on, and all that those start.
pub(super) struct Descendants {
    supervisor: Pid,
}

/// What some processes use.
#[derive(Default)]
pub(super) struct Usage {
    pub(super) memory_bytes: u64,
    pub(super) threads: u64,
}

impl Descendants {
    /// To be called before any thread or process is started.
    pub(super) fn track() -> Result<Self, Outcome> {
        access::restrict_signals()?;
        if process::getppid().is_some_and(|caller| process::test_kill_process(caller).is_ok()) {
            return Err(Outcome::Unsupported("Landlock does not restrict signals".to_owned()));
        }
        let supervisor = process::getpid();
        // Orphans then become this process's children, so it knows when none is left.
        process::set_child_subreaper(Some(supervisor)).map_err(io::Error::from)?;
        Ok(Self { supervisor })
    }

    /// What they use together. Counting ends past `max_threads`, so that forking cannot delay it.
    pub(super) fn usage(&self, max_threads: u64) -> io::Result<Usage> {
        let mut total = Usage::default();
        for pid in self.list()? {
            let usage = usage_of(pid);
            total.threads += usage.threads;
            total.memory_bytes += usage.memory_bytes;
            if total.threads > max_threads {
                break;
            }
        }
        Ok(total)
    }

    /// Returns once none is left. `script` leads the process group that most of them are in.
    pub(super) fn kill_all(&self, script: Pid) {
        // A signal to a group cannot be outrun by forking. It fails if the group is already empty.
        let _ = process::kill_process_group(script, Signal::KILL);
        loop {
            match process::wait(WaitOptions::NOHANG) {
                Err(Errno::CHILD) => return,
                Ok(Some(_)) => continue,
                _ => {}
            }
            for pid in self.list().unwrap_or_default() {
                if let Ok(group) = process::getpgid(Some(pid))
                    && group != self.supervisor
                {
                    let _ = process::kill_process_group(group, Signal::KILL);
                }
                let _ = process::kill_process(pid, Signal::KILL);
            }
            std::thread::yield_now();
        }
    }

    pub(super) fn list(&self) -> io::Result<Vec<Pid>> {
        let mut descendants = Vec::new();
        for entry in fs::read_dir("/proc")? {
            let number = entry?.file_name().to_str().and_then(|name| name.parse().ok());
            if let Some(pid) = number.and_then(Pid::from_raw)
                && pid != self.supervisor
                && process::test_kill_process(pid).is_ok()
            {
                descendants.push(pid);
            }
        }
        Ok(descendants)
    }
}

/// Nothing, if the process has ended since it was listed.
fn usage_of(pid: Pid) -> Usage {
    let mut usage = Usage::default();
    // A first thread that has ended shows no memory, though the others still hold it.
    for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
        usage.threads += 1;
        if usage.memory_bytes == 0 {
            // The status holds the process's name, which need not be UTF-8.
            let status = fs::read(thread.path().join("status")).unwrap_or_default();
            usage.memory_bytes = memory_bytes(&String::from_utf8_lossy(&status));
        }
    }
    usage
}

fn memory_bytes(status: &str) -> u64 {
    let mut kibibytes = 0;
    for (name, value) in status.lines().filter_map(|line| line.split_once(':')) {
        if MEMORY_LINES.contains(&name) {
            kibibytes += value.trim_end_matches("kB").trim().parse().unwrap_or(0);
        }
    }
    kibibytes << 10
}
