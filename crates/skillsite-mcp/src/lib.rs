//! The tools and resources of MCP, over any [`Registry`](skillsite_model::registry::Registry).
//!
//! [`Handler`] is an `rmcp` server handler, and knows no transport. Give it an `Arc` of a registry,
//! or a [`Backend`] of your own to choose the threads and to keep a log. [`serve_stdio`] runs one
//! for a host that starts its servers as child processes. Only that one can be given a [`Runner`], and
//! so call skills.

mod arguments;
mod backend;
mod calling;
mod handler;
mod lookup;
mod page;
mod resources;
mod stdio;
mod tools;

pub use backend::{Backend, Given, Usage, run_blocking};
pub use calling::{Access, CallSkill, Order, Outcome, Plan, Question, RunScript, Runner};
pub use handler::Handler;
pub use rmcp::model::CacheScope;
pub use stdio::serve_stdio;
