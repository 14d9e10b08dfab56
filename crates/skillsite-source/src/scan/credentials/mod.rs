//! Finds credentials in plain text. One pass looks for every issuer's prefix and every word that
//! announces a secret, and only the places that it finds are examined.

mod columns;
mod context;
mod credential;
mod finder;
mod issuers;
mod links;
mod placeholders;
mod protocols;
mod search;
mod standards;
#[cfg(test)]
pub(super) mod tests;
mod values;

pub(super) use credential::Credential;
use credential::{Check, judged_run, run_end};
pub(super) use search::find_remains;
pub(crate) use search::{find, find_in_columns};
