//! Puts files into dist so that it is whole at every moment.
//!
//! A file that differs from what is there is first written under `dist/.skillsite/`. Only when all
//! are written are they renamed into place: skills first, then what lists them, the manifest last.
//! Before the first rename, a journal notes which paths are ours, so the build after a killed one
//! can tell its leftovers from the user's files.

mod commit;
mod dist;
mod measured;
mod output;
mod ownership;
mod releases;
mod unchanged;

pub use dist::Mode;
pub(crate) use dist::{Dist, Folder};
pub(crate) use output::{Contents, Output, Part};
pub use ownership::check_paths;
