//! One view of JSON Schema that follows `$ref`: validate, fields, defaults, sample and compare.
//!
//! A [`View`] resolves the references of a schema once, and hands out each subschema as a
//! [`Part`]. A [`Validator`] checks values. Neither reaches the network or the disk, and every walk
//! is bounded, since a schema may refer to itself.
//!
//! This crate knows nothing of skills. Of the model it uses only the helpers that word a message.

mod compare;
mod defaults;
mod expansion;
mod fields;
mod integers;
mod keywords;
mod part;
mod sample;
mod validate;
mod view;

pub use compare::{Difference, Effect, compare};
pub use defaults::TooManyDefaults;
pub use fields::{Field, NestedField, Step};
pub use keywords::edit_subschemas;
pub use part::Part;
pub use validate::{Validator, Violation};
pub use view::View;
