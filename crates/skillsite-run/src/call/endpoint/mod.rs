//! Sends a call to an HTTP endpoint.
//!
//! The host must be the site's own or allowed, and each key tied to that origin. Only a call that is
//! safe to repeat is retried.

mod answer;
mod keys;
mod prepared;
mod request;
mod style;

pub(super) use prepared::PreparedEndpoint;
pub use request::{Content, Request};
