//! How the process's file descriptors are shared out, so that no one use can take them all.

const MAX_CONNECTIONS: usize = 10_000;
const MAX_STREAMED_FILES: usize = 512;
/// Enough for both maximums, and as much again to spare.
const WANTED: usize = 2 * (MAX_CONNECTIONS + MAX_STREAMED_FILES);

/// How many of each may be open. The rest is for small files, reloads and the log.
pub(crate) struct Budget {
    pub(crate) connections: usize,
    pub(crate) streamed_files: usize,
}

impl Budget {
    /// Raises the limit as far as is needed and allowed, and divides it.
    pub(crate) fn claim() -> Self {
        let limit = raised_limit();
        let streamed_files = (limit / 8).min(MAX_STREAMED_FILES);
        let spare = (limit / 2).min(2 * MAX_STREAMED_FILES);
        Self { connections: (limit - spare).min(MAX_CONNECTIONS), streamed_files }
    }
}

#[cfg(unix)]
fn raised_limit() -> usize {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};

    let (limit, wanted) = (getrlimit(Nofile), WANTED as u64);
    if limit.current.is_some_and(|current| current < wanted) {
        let current = Some(limit.maximum.unwrap_or(wanted).min(wanted));
        // Where that is refused, the present limit holds.
        let _ = setrlimit(Nofile, Rlimit { current, ..limit });
    }
    getrlimit(Nofile).current.unwrap_or(wanted).min(wanted) as usize
}

#[cfg(not(unix))]
fn raised_limit() -> usize {
    WANTED
}
