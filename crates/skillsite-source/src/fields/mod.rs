//! Turns frontmatter values into the model's types, accepting each the ways people write it.

mod command;
mod definition;
mod endpoint;
mod item_keys;
mod lifecycle;
pub(crate) mod schema;
pub(crate) mod sections;
pub mod table;
mod values;

pub(crate) use command::is_command;
pub(crate) use endpoint::is_endpoint;
pub(crate) use lifecycle::read as lifecycle;
pub(crate) use values::{FieldError, FieldResult, Fields, boolean, flag, text};
