//! Advice on how skills are written. A lint never stops a skill from being read.

use crate::{Diagnostic, Options, Rule, Skill};

/// The settings under `[lint]`.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

/// Every lint's rule.
pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    std::iter::empty()
}

/// Judges one working skill.
pub(crate) fn check_skill(_skill: &Skill, _options: &Options, _found: &mut Vec<Diagnostic>) {}

/// Judges the working skills as a whole. They are sorted by id, newest version first.
pub(crate) fn check_all(
    _skills: &[std::sync::Arc<Skill>],
    _options: &Options,
    _found: &mut Vec<Diagnostic>,
) {
}
