//! Whether one text is an edit of another, rather than a different skill.

use std::collections::HashSet;

use skillsite_model::words::{is_han, words};

use crate::Skill;

/// Words that any two descriptions have in common.
const FILLER: [&str; 12] =
    ["and", "are", "asked", "asks", "for", "not", "that", "the", "this", "use", "user", "when"];

/// True if the description is the same, or more than half of the words are.
pub(super) fn is_edit_of(new: &Skill, old: &Skill) -> bool {
    if new.intent == old.intent {
        return true;
    }
    let new_terms = terms(new);
    let old_terms = terms(old);
    let common = new_terms.intersection(&old_terms).count();
    2 * common > new_terms.len().max(old_terms.len())
}

/// True if at least half of the words of the shorter body are in the other. Every word counts, as
/// a body may have few.
pub(super) fn has_body_of(new: &Skill, old: &Skill) -> bool {
    let new_words: HashSet<&str> = words(new.body()).collect();
    let old_words: HashSet<&str> = words(old.body()).collect();
    let common = new_words.intersection(&old_words).count();
    2 * common >= new_words.len().min(old_words.len())
}

/// A skill's telling words. Some scripts put no spaces between words, so outside ASCII pairs of
/// letters stand in for them.
fn terms(skill: &Skill) -> HashSet<String> {
    let text = format!("{} {}", skill.intent, skill.body()).to_lowercase();
    let mut terms = HashSet::new();
    let mut previous = "";
    for word in words(&text) {
        if word.starts_with(is_han) && previous.starts_with(is_han) {
            terms.insert([previous, word].concat());
        } else if !word.is_ascii() {
            let letters: Vec<char> = word.chars().collect();
            terms.extend(letters.windows(2).map(String::from_iter));
        } else if word.len() > 2 && !FILLER.contains(&word) {
            terms.insert(word.to_owned());
        }
        previous = word;
    }
    terms
}
