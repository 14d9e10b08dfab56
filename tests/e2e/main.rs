//! End-to-end tests of the real binary. Those that need outside data or programs are ignored by
//! default, and `.ci/run` runs them.

#![allow(clippy::disallowed_methods, reason = "tests move and inspect files as a user would")]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

mod agent;
mod audiences;
mod authoring;
mod building;
mod catalogue;
#[cfg(unix)]
mod checkouts;
mod ecosystem;
mod finding;
mod gateway;
#[cfg(unix)]
mod guides;
mod harness;
#[cfg(unix)]
mod import_git;
#[cfg(unix)]
mod messages;
mod openapi;
mod releasing;
#[cfg(target_os = "linux")]
mod running;
mod serving;
