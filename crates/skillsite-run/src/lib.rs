//! Runs skills: [`call`] for a declared endpoint or command, and [`sandbox`] for any bundled script.
//!
//! Nothing here knows how a skill was written.

pub mod call;
mod fetch;
pub mod question;
pub mod remembered;
pub mod sandbox;

pub use fetch::fetch_skill;
