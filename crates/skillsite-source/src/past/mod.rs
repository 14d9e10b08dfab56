//! What today's skills were in earlier revisions of their git repository.
//!
//! Each revision is read as a work tree would be, but only where it differs from the one before.
//! The past gives nothing that is not published today: no skill that has gone or is a draft, and
//! no file that would now be left out.

mod destinations;
mod lost_files;
mod moves;
mod place;
mod private_files;
mod reader;
mod renames;
mod replay;
mod timeline;

pub use replay::{Error, Past};
pub use timeline::{Skipped, Step};

pub use crate::folder::git::log::Revision;
