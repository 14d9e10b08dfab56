//! Looks through what would be published for things that must not be.
//!
//! `layers` decodes a file, and has `credentials` and `hidden` search each text in it. `mask`
//! keeps what they find out of every message.

mod controls;
mod credentials;
mod hidden;
mod layers;
mod mask;
mod report;

pub(crate) use credentials::{find as find_credentials, find_in_columns};
pub(crate) use hidden::reveal;
pub use mask::Mask;
pub(crate) use mask::star_out;
pub(crate) use report::{bundled, header, text};
pub use report::{credential_in, unpublishable};
