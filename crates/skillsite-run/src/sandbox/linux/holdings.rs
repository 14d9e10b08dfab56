//! Measures the files and sockets that a script holds.
//!
//! That takes as long as they are many, so it has a thread of its own and delays no other check.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{
        atomic::{AtomicU64, Ordering},
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use rustix::fs::{FileType, Stat};

use super::{disk, processes::Descendants};

const MIN_PAUSE: Duration = Duration::from_millis(20);
/// The pause is so many times as long as the last measurement, which bounds its share of a core.
const PAUSE_FACTOR: u32 = 4;
/// About what the kernel buffers for one socket. No process's memory shows it.
const SOCKET_BYTES: u64 = 256 << 10;

/// The latest measurement.
#[derive(Default)]
pub(super) struct Holdings {
    file_bytes: AtomicU64,
    socket_bytes: AtomicU64,
}

impl Holdings {
    /// The temporary folder, and the files that are deleted but still open.
    pub(super) fn file_bytes(&self) -> u64 {
        self.file_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn socket_bytes(&self) -> u64 {
        self.socket_bytes.load(Ordering::Relaxed)
    }

    /// Measures again and again, until the sender of `stop` is dropped.
    pub(super) fn follow(
        &self,
        descendants: &Descendants,
        temp: &Path,
        disk_limit: u64,
        stop: Receiver<()>,
    ) {
        let mut pause = MIN_PAUSE;
        while stop.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let started = Instant::now();
            self.measure(descendants, temp, disk_limit);
            pause = MIN_PAUSE.max(started.elapsed() * PAUSE_FACTOR);
        }
    }

    fn measure(&self, descendants: &Descendants, temp: &Path, disk_limit: u64) {
        let mut deleted_bytes = 0;
        let mut socket_bytes = 0;
        for file in open_files(descendants) {
            match FileType::from_raw_mode(file.st_mode) {
                FileType::Socket => socket_bytes += SOCKET_BYTES,
                FileType::RegularFile if file.st_nlink == 0 => {
                    deleted_bytes += file.st_blocks as u64 * disk::BLOCK_BYTES;
                }
                _ => {}
            }
        }
        self.socket_bytes.store(socket_bytes, Ordering::Relaxed);
        let file_bytes = disk::bytes_in(temp, disk_limit).saturating_add(deleted_bytes);
        self.file_bytes.store(file_bytes, Ordering::Relaxed);
    }
}

/// Each once, however many processes share it. Any may be closed while they are listed.
fn open_files(descendants: &Descendants) -> Vec<Stat> {
    let mut files = Vec::new();
    let mut seen = HashSet::new();
    for pid in descendants.list().unwrap_or_default() {
        for descriptor in fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten() {
            if let Ok(file) = rustix::fs::stat(descriptor.path())
                && seen.insert((file.st_dev, file.st_ino))
            {
                files.push(file);
            }
        }
    }
    files
}
