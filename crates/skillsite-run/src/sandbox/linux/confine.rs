//! Gives up every right that a script must not have, and then becomes the script.

use std::{
    convert::Infallible, ffi::OsString, io, os::unix::process::CommandExt, process::Command,
};

use rustix::{
    process::{self, Resource, Rlimit, Signal},
    thread::{self, CapabilitySet, CapabilitySets},
};

use super::{
    access,
    job::{Job, Outcome, RunFolder},
    syscalls,
};

/// The files that one process can have open. Each takes some of the kernel's memory.
const MAX_OPEN_FILES: u64 = 4096;

/// Returns only if the script could not be started.
pub(super) fn become_script(
    folder: RunFolder,
    job: &Job,
    command_line: &[OsString],
) -> Result<Infallible, Outcome> {
    let Some((program, arguments)) = command_line.split_first() else {
        return Err(Outcome::NotStarted("there is no command".to_owned()));
    };
    // The caller's shell may have left files or sockets open, which no rule would cover.
    close_fds::set_fds_cloexec(3, &[]);
    drop_privileges()?;
    lower_limit(Resource::Fsize, job.limits.disk_bytes)?;
    lower_limit(Resource::Nofile, MAX_OPEN_FILES)?;
    access::restrict_to(&job.skill, &folder.temp(), &job.grants)?;
    syscalls::restrict(&job.grants)
        .map_err(|error| Outcome::Unsupported(format!("seccomp failed: {error}")))?;

    let error = Command::new(program).args(arguments).exec();
    Err(Outcome::NotStarted(format!("{}: {error}", program.display())))
}

fn drop_privileges() -> io::Result<()> {
    // Together these two leave root no more powerful than any other user.
    thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
    thread::set_capabilities(None, capabilities)?;

    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // A core dump is written by the kernel or by a system service, outside the sandbox.
    lower_limit(Resource::Core, 0)
}

fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let lower = |limit: Option<u64>| Some(limit.map_or(most, |limit| limit.min(most)));
    let Rlimit { current, maximum } = process::getrlimit(resource);
    Ok(process::setrlimit(resource, Rlimit { current: lower(current), maximum: lower(maximum) })?)
}
