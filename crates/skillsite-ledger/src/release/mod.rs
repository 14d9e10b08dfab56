//! The commands that change the ledger, and the checks of one against what is published.

mod against;
mod against_files;
mod backfill;
mod error;
mod preview;
mod reconcile;
mod record;
mod recorder;
mod restore;
mod select;
mod superseded;
mod withdraw;

pub use against::{compare_with_published, rewritten_histories};
pub use against_files::compare_published_files;
pub use backfill::Backfill;
pub(crate) use error::suggestion;
pub use error::{Dependant, Error};
pub use preview::{DraftVersion, Preview, preview};
pub use reconcile::{Reconciled, reconcile};
pub use record::{Released, Request, Summary, record, release};
pub use recorder::Backfilled;
pub use restore::{Restored, restore};
pub use superseded::{superseded_since, superseded_unpublished};
pub use withdraw::{Action, IsWorking, Withdrawal, Withdrawn, withdraw};

pub use crate::{forward::Consequences, inherit::Heritage};
