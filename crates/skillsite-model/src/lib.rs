//! The ids, versions, documents and rules that every part of skillsite shares.
//!
//! The build, the server, MCP and the client must agree on which version a range means and on
//! when a version is gone, so each of those rules is written here, once. This crate never touches
//! a file, a socket or the clock: callers pass in the bytes and the date.

#[macro_use]
mod text_type;

mod capability;
mod command;
mod date;
mod definition;
pub mod dependencies;
pub mod discovery;
mod document;
pub mod endpoint;
mod hash;
mod id;
mod index;
pub mod layout;
pub mod lifecycle;
pub mod link;
mod listed_document;
mod manifest;
pub mod manual;
mod media_type;
pub mod overlay;
mod packages;
mod path;
mod problem;
mod problem_code;
mod range;
pub mod registry;
mod resolver;
pub mod search;
mod status;
pub mod text;
pub mod token_file;
pub mod tokens;
mod version;
mod version_list;
pub mod words;

pub use capability::{Capability, Write};
pub use command::Command;
pub use date::Date;
pub use definition::{Definition, ErrorCode, Evals, Example, FailureMode, SideEffects, Step};
pub use document::{Document, FileEntry};
pub use endpoint::{Endpoint, Timeouts};
pub use hash::{Digest, Sha256, Sha256Writer};
pub use id::SkillId;
pub use index::{Index, IndexEntry};
pub use lifecycle::Deprecation;
pub use manifest::{Manifest, ManifestEntry, ManifestFiles};
pub use media_type::{FileBytes, MediaType};
pub use packages::{Package, Packages};
pub use path::RelativePath;
pub use problem::Problem;
pub use problem_code::ProblemCode;
pub use range::{Range, SkillRef};
pub use resolver::{Unresolved, resolve};
pub use status::Status;
pub use text_type::ParseError;
pub use version::{Bump, Version};
pub use version_list::{Change, VersionEntry, VersionList};

/// The format number of dist, written in `index.json` and `manifest.json`.
pub const DIST_FORMAT: u32 = 1;

/// A JSON object that keeps its keys in the order they were written.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;

/// Compact JSON, as every file of dist and every answer holds it.
///
/// Meant for this workspace's own types, whose keys are all strings and so always serialise.
pub fn to_json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a type with string keys serialises")
}
