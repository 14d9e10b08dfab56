//! Advice on how skills are written. A lint never stops a skill from being read.
//!
//! A lint is one entry in a module's `LINTS`: its rule, the skills that it is for, and a function.
//! Settings, `--explain` and the reference page all follow from that entry. Lints run in every
//! build, so each looks for a cheap sign of trouble before it parses or compiles anything.

mod clients;
mod collection;
mod command;
mod failures;
mod inputs;
mod keys;
mod language;
mod links;
mod lint;
mod paths;
mod run;
mod safety;
mod scripts;
mod settings;
mod shape;
mod similar;
mod size;
mod standard;
mod steps;
mod subject;
#[cfg(test)]
mod tests;
mod triggers;
mod wording;

use lint::{Audience, Findings, Lint, advice};
pub use run::{all_rules, check, is_only_for_tools};
pub use settings::Settings;
use subject::Subject;
