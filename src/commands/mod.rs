//! One module a command: its flags in `Args`, its work in `run`.

pub(crate) mod build;
pub(crate) mod call;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod deprecate;
pub(crate) mod dev;
pub(crate) mod diff;
pub(crate) mod eval;
pub(crate) mod gateway;
pub(crate) mod get;
pub(crate) mod grants;
pub(crate) mod hand_over;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod install;
pub(crate) mod list;
pub(crate) mod man;
pub(crate) mod mcp;
pub(crate) mod new;
pub(crate) mod outdated;
pub(crate) mod release;
pub(crate) mod restore;
pub(crate) mod retire;
pub(crate) mod run;
pub(crate) mod search;
pub(crate) mod serve;
pub(crate) mod site;
pub(crate) mod stats;
pub(crate) mod verify;

mod consent;
mod ledger;
mod model;
mod source;
