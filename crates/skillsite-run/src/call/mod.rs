//! Calls a skill: the HTTP endpoint or the bundled command that it declares.
//!
//! A [`Callable`] is prepared once for a version. It checks each input and gives a [`Call`], which
//! is sent under the user's [`Consent`]. Nothing is sent or started until the input fits the skill's
//! schema and all that the call needs is allowed. No key appears in anything that comes back.

mod callable;
mod command;
mod consent;
mod context;
mod dates;
mod endpoint;
mod escapes;
mod failure;
mod input;
mod log;
mod options;
mod output;
mod script;
mod secrets;
mod ties;

pub use callable::{Action, Call, Callable};
pub use command::Invocation;
pub use consent::Consent;
pub use endpoint::{Content, Request};
pub use failure::{Blame, Code, Details, Failure};
pub use log::{Log, log_record};
pub use options::{Options, Progress, Timeouts};
pub use script::{ScriptOutput, run_script};
pub use ties::KeyTie;
