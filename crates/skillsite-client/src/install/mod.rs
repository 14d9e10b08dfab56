//! Installs skills into folders and records them in `skillsite.lock`.
//!
//! An install passes through these modules, in this order:
//!
//! | Module | Decides |
//! |---|---|
//! | `project`, `target` | Which lock, and which folders |
//! | `follow`, `choose`, `solve` | Which versions each folder is to hold |
//! | `contents`, `plan` | What that means for the files that are there |
//! | `stage` | Where the new files come from |
//! | `job`, `writer` | How they take their place |
//!
//! `run` joins them. [`check`], [`outdated`] and [`diff`] use the first steps and change nothing.

mod agents;
mod arrivals;
mod check;
mod choose;
mod contents;
mod diff;
mod error;
mod folder;
mod follow;
mod job;
mod line_ends;
mod lock;
mod locked;
mod names;
mod outdated;
mod pins;
mod plan;
mod project;
mod receipts;
mod relocate;
mod report;
mod request;
mod run;
mod sites;
mod solve;
mod stage;
mod target;
mod writer;

pub use agents::{AGENTS, Agent};
pub use check::{Checked, Drift, DriftKind, check};
pub use diff::{Comparison, Diff, FileDiff, diff};
pub use error::{Error, Result};
pub use lock::LOCK_FILE;
pub use locked::locked_versions;
pub use names::Named;
pub use outdated::{Outdated, Survey, outdated};
pub use pins::locked_sites;
pub use project::{Project, Scope};
pub use report::{Action, Change, Notice, Report, Role};
pub use request::{Follow, Request, Target, Writes};
pub use run::install;
pub use sites::Network;
