//! The tools that call and run skills, which exist only where the program gives a [`Runner`].
//!
//! No argument of a tool is a consent. The runner says what needs one, and the person gives it in
//! the host's own dialogue, which the model cannot answer.

mod asking;
mod runner;
mod tools;

pub(crate) use asking::Calling;
pub use runner::{Outcome, Plan, Question, Runner};
pub use tools::{Access, CallSkill, Order, RunScript};
pub(crate) use tools::{all as tools, is_tool};
