//! Reads a skill's frontmatter as its author meant it.

mod first_words;
mod keys;
mod probe;
mod read;
mod repair;
mod slips;

pub use keys::{find, is_key};
pub(crate) use probe::HeaderProbe;
pub use read::Header;
pub(crate) use slips::same_key;
