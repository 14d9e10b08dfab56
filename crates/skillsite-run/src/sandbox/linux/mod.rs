//! The sandbox on Linux, which takes three processes.
//!
//! | Process | Module | Job |
//! |---|---|---|
//! | The caller | `launch` | Writes the `job` to a private folder, and waits |
//! | The supervisor | `supervise` | Holds the limits, and ends every process at the end, even if the caller was killed |
//! | The script | `confine` | Gives up its rights through `access` and `syscalls`, then becomes the script |
//!
//! The last two are this program started again. Rights that a process gives up cannot be taken
//! back, and a fresh process can do it without `unsafe` code between `fork` and `exec`.

mod access;
mod confine;
mod disk;
mod helper;
mod holdings;
mod job;
mod launch;
mod processes;
mod relay;
mod supervise;
mod syscalls;

pub use helper::act_as_helper;
pub use launch::run;
