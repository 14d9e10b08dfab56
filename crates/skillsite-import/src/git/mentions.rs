//! The other skills that a skill names in its prose.

use std::collections::BTreeSet;

use skillsite_model::SkillId;
use skillsite_source::Edit;

use super::{adapt::Renames, upstream::Upstream};

/// Adds each upstream skill that the text names and that is not imported to `missing`. Gives the
/// edits that make "the `NAME` skill" name an imported one by our id.
pub(super) fn scan(
    text: &str,
    upstream: &Upstream,
    renames: &Renames,
    missing: &mut BTreeSet<SkillId>,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut at = 0;
    for piece in text.split_inclusive(|c: char| !is_in_name(c)) {
        let word = piece.trim_end_matches(|c: char| !is_in_name(c));
        let span = at..at + word.len();
        at += piece.len();
        let [skill, ..] = upstream.with_id(word)[..] else { continue };
        let id = &skill.id;
        let before = &text[..span.start];
        let after = &text[span.end..];
        let is_code = before.ends_with('`') && after.starts_with('`');
        let is_called_skill = after.trim_start_matches(['`', '*']).starts_with(" skill");
        let is_command = before.ends_with(" /") || before.ends_with("`/") || before.ends_with(':');
        match renames.get(id) {
            Some(ours) if ours != id && is_called_skill && (is_code || word.contains('-')) => {
                edits.push(Edit { span, text: ours.to_string() });
            }
            // A name of one word, such as `pdf`, is usually just that word.
            None if is_code || is_called_skill || is_command || word.contains('-') => {
                missing.insert(id.clone());
            }
            _ => {}
        }
    }
    edits
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}
