//! Searches a file and everything that is encoded or packed in it.
//!
//! Each decoder turns bytes into other bytes, which are searched in the same way, so layers nest
//! in any order. What a limit keeps closed is itself a finding.

mod archives;
pub(super) mod base64;
mod binary;
mod escapes;
mod obstacle;
mod pdf;
mod png;
mod search;
#[cfg(test)]
mod tests;

pub(super) use obstacle::Obstacle;
pub(super) use search::{Hit, Problem, credential_spans, search};
