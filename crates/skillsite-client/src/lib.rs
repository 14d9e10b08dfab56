//! The agent's side of a skill site: fetch, cache, verify and install.
//!
//! A [`Site`] is a running server, a static host or a dist folder. All three are read by one code
//! path, through dist's own files and the model's resolver, so they give the same answers. Whatever
//! a site sends is limited in size and checked before it is kept, and nothing of it is ever run.

mod error;
mod files;
pub mod http;
pub mod install;
pub mod named;
mod site;
pub mod trust;

pub use error::{Denial, Error, Result};
pub use files::read_text;
pub use site::{
    Address, Audit, Credentials, LockedVersions, Options, Ranking, Scope, Secret, Site, Sites,
    Skill, default_cache_folder,
};
