//! The access log, the call log and the gateway's audit log: their lines, and the summary that is
//! made of them. Opening the files is left to the caller.

mod record;
mod route;
pub mod stats;

pub use record::{
    AccessRecord, CallOutcome, CallRecord, Event, EventRecord, Record, Trial, timestamp,
};
pub use route::Route;

/// The header on `packages.json` of a server that keeps an access log. That file stands for many
/// documents, so a client that sees this still asks for each one that it uses.
pub const COUNTS_LOADS_HEADER: &str = "x-counts-loads";

/// The header of a client that asks several sites which of them has a skill.
pub const LOOKUP_HEADER: &str = "x-skill-lookup";

/// The agent id of `verify`, which fetches every skill and uses none.
pub const VERIFY_AGENT: &str = "skillsite-verify";
