//! Holds the layout in ARCHITECTURE.md: what each crate never knows, and that no modules import
//! each other in a circle. A new crate needs one row in `boundaries.rs`, and a link to `LICENSE`.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail by panicking")]

mod boundaries;
mod circles;
mod module;
mod packages;
mod workspace;
