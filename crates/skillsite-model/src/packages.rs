//! `packages.json`: what an install needs to know of many skills, so that it takes one request
//! rather than two for each skill.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Document;

/// The versions and the latest document of many skills.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Packages {
    /// The format number of dist.
    pub format: u32,
    /// By id. A skill with a sunset is left out, so the file holds true on any day.
    pub skills: Vec<Package>,
}

/// One skill.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Package {
    /// Its `versions.json`, byte for byte, so that it is checked just as that file would be.
    pub versions: String,
    /// The ETag that the list gives for the whole document of `latest`.
    pub etag: String,
    /// The document of its latest version, without `detail`.
    pub latest: Arc<Document>,
}
