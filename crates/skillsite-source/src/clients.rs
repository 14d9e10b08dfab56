//! What known clients would drop without a word.

use crate::{Diagnostic, Rule, Skill};

/// The rules about clients.
pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    std::iter::empty()
}

/// Judges one working skill.
pub(crate) fn check_skill(_skill: &Skill, _found: &mut Vec<Diagnostic>) {}
