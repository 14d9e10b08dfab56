//! What a script may reach, and how much it may use.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::error::Error;

/// The system's programs and libraries, and the public settings without which they do not start.
/// The rest of /etc is left out, because services keep their passwords there.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/alternatives",
    "/etc/ca-certificates",
    "/etc/crypto-policies",
    "/etc/fonts",
    "/etc/group",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/perl",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/timezone",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// What the system's resolver reads.
const NETWORK: &[&str] =
    &["/etc/gai.conf", "/etc/host.conf", "/etc/hosts", "/etc/resolv.conf", "/etc/services"];

/// What a script may reach besides its skill, the system's programs and its temporary folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants {
    /// Files and folders that it may read, and run programs from.
    pub read: Vec<PathBuf>,
    /// Files and folders that it may also change.
    pub write: Vec<PathBuf>,
    /// Whether it may use IP sockets, to any host. Unix sockets are never allowed.
    pub network: bool,
    /// The caller's environment variables that it sees.
    pub variables: Vec<String>,
}

impl Grants {
    /// The same grants with absolute paths that hold no links. Each path must exist, and each
    /// variable be only a name.
    pub fn resolved(&self) -> Result<Self, Error> {
        if self.variables.iter().any(|name| name.contains('=')) {
            return Err(Error::NotAVariable);
        }
        if let Some(path) = self.write.iter().find(|path| matches!(path.try_exists(), Ok(false))) {
            return Err(Error::NotYetThere(path.clone()));
        }
        Ok(Self { read: resolve(&self.read)?, write: resolve(&self.write)?, ..self.clone() })
    }

    /// The paths of the system that can be read. Not every system has them all.
    pub(super) fn system_paths(&self) -> impl Iterator<Item = &'static Path> {
        let network = if self.network { NETWORK } else { &[] };
        SYSTEM.iter().chain(network).map(Path::new)
    }

    /// Whether a path that holds no links is within one that is granted.
    pub fn covers(&self, path: &Path) -> bool {
        self.read.iter().chain(&self.write).any(|granted| path.starts_with(granted))
    }
}

fn resolve(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let resolve_one = |path: &PathBuf| {
        path.canonicalize().map_err(|cause| Error::Grant { path: path.clone(), cause })
    };
    paths.iter().map(resolve_one).collect()
}

/// How much a script and all that it starts may use together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock time.
    pub time: Duration,
    /// Memory in use, without mapped files.
    pub memory_bytes: u64,
    /// Standard output and standard error together.
    pub output_bytes: u64,
    /// The files in the temporary folder together, and each file elsewhere. Whatever this is, a
    /// script is stopped when half of the free space is gone on a disk that it can write to.
    pub disk_bytes: u64,
    /// Processes and threads at one time.
    pub processes: u64,
}

impl Limits {
    /// Enough for a script that works on documents or data.
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(120),
        memory_bytes: 1 << 30,
        output_bytes: 64 << 20,
        disk_bytes: 1 << 30,
        processes: 256,
    };

    /// One of the limits in words, such as `64 MiB of output`.
    pub fn describe(&self, limit: Limit) -> String {
        match limit {
            Limit::Time => format!("{} s", self.time.as_secs()),
            Limit::Memory => format!("{} MiB of memory", self.memory_bytes >> 20),
            Limit::Output => format!("{} MiB of output", self.output_bytes >> 20),
            Limit::Disk => {
                format!("{} MiB of files, or half of the disk's free space", self.disk_bytes >> 20)
            }
            Limit::Processes => format!("{} processes", self.processes),
        }
    }
}

/// One of the [`Limits`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// [`Limits::time`].
    Time,
    /// [`Limits::memory_bytes`].
    Memory,
    /// [`Limits::output_bytes`].
    Output,
    /// [`Limits::disk_bytes`].
    Disk,
    /// [`Limits::processes`].
    Processes,
}
