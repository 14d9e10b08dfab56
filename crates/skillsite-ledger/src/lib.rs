//! Records the releases of skills, and works out what a site publishes.
//!
//! A [`Ledger`] holds one history for each skill: events that are only ever added to. [`release`]
//! has the commands that add them, and a [`Catalog`] joins the ledger with the working skills. The
//! caller reads those skills: nothing here walks the source, runs a lint or knows dist.
//!
//! A changed skill passes through `plan` (its number), `inherit` (its notice), `record` (its events
//! and its `snapshot`), `forward` (what that means for other versions) and `store`.

mod audience;
mod calendar;
mod catalog;
mod changes;
mod forward;
mod history;
mod inherit;
mod leaks;
mod ledger;
mod plan;
mod record;
pub mod release;
mod render;
mod snapshot;
mod store;
mod version;

pub use audience::{Audience, AudienceError};
pub use calendar::Calendar;
pub use catalog::{Catalog, Unreleased};
pub use changes::HOST_FILES;
pub use ledger::Ledger;
pub use render::{Markdown, RenderedDocument};
pub use version::CatalogVersion;
