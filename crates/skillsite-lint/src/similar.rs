//! Finds skills that say nearly the same, in time that grows with their number.
//!
//! A description is the set of its words and pairs of words, and two are alike when they share
//! most of their union. MinHash puts sets that are alike into one bucket in at least one of several
//! bands, so only neighbours in a bucket are compared. A pair near the threshold can be missed,
//! but never at random: the hashes are fixed.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use rayon::prelude::*;
use skillsite_model::words::words;
use skillsite_source::WorkingSkill;

use super::language::is_among;

/// The share of their union that two descriptions have in common.
const THRESHOLD: f64 = 0.7;
const BANDS: u64 = 16;
const HASHES_A_BAND: u64 = 3;
/// How many of the earlier skills in its bucket a skill is compared with.
const NEIGHBOURS: usize = 4;

const GRAMMAR: &[&str] = &["a", "an", "the", "its", "this", "and", "or", "to", "of", "的", "了"];

struct Description {
    /// The hashes of its words and pairs of words, sorted.
    terms: Vec<u32>,
    /// Those of its words that are in the skill's id too.
    subjects: Vec<u32>,
}

/// The position of each skill that is like an earlier one, with that one's.
pub(super) fn pairs(skills: &[&WorkingSkill]) -> Vec<(usize, usize)> {
    let descriptions: Vec<Description> = skills.par_iter().map(|it| Description::of(it)).collect();
    let mut earlier = vec![None; skills.len()];
    let mut buckets = Vec::new();
    for band in 0..BANDS {
        let keyed = descriptions.par_iter().enumerate().map(|(at, it)| (it.bucket(band), at));
        keyed.with_min_len(1024).collect_into_vec(&mut buckets);
        buckets.par_sort_unstable();
        for bucket in buckets.chunk_by(|a, b| a.0 == b.0) {
            for (position, &(_, at)) in bucket.iter().enumerate().skip(1) {
                let mut neighbours =
                    bucket[..position].iter().rev().take(NEIGHBOURS).map(|it| it.1);
                earlier[at] = earlier[at].or_else(|| {
                    neighbours.find(|&other| descriptions[at].is_like(&descriptions[other]))
                });
            }
        }
    }
    earlier.into_iter().enumerate().filter_map(|(at, other)| Some((at, other?))).collect()
}

impl Description {
    fn of(skill: &WorkingSkill) -> Self {
        let mut terms = Vec::new();
        for text in std::iter::once(&skill.intent).chain(&skill.definition.when_to_use) {
            let mut previous = None;
            for word in hashed_words(text) {
                terms.push(word);
                terms.extend(previous.replace(word).map(|before| hash((before, word))));
            }
        }
        terms.sort_unstable();
        terms.dedup();
        let is_term = |word: &u32| terms.binary_search(word).is_ok();
        Self { subjects: hashed_words(skill.id.as_str()).filter(is_term).collect(), terms }
    }

    fn bucket(&self, band: u64) -> u32 {
        let least = |row: u64| {
            // The terms are hashes already, so an odd multiplier is enough to shuffle them.
            let multiplier = hash(band * HASHES_A_BAND + row) | 1;
            self.terms.iter().map(|term| term.wrapping_mul(multiplier)).min()
        };
        (0..HASHES_A_BAND).fold(0, |key, row| hash((key, least(row))))
    }

    fn is_like(&self, other: &Self) -> bool {
        let has_own_subject = |a: &Self, b: &Self| a.subjects.iter().any(|word| !b.has(word));
        if self.terms.is_empty() || (has_own_subject(self, other) && has_own_subject(other, self)) {
            return false;
        }
        // Both are sorted, so one walk through each finds what they share.
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.terms.get(ours), other.terms.get(theirs)) {
            shared += usize::from(a == b);
            ours += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        shared as f64 >= THRESHOLD * (self.terms.len() + other.terms.len() - shared) as f64
    }

    fn has(&self, term: &u32) -> bool {
        self.terms.binary_search(term).is_ok()
    }
}

/// "Reads" and "read" are one word.
fn hashed_words(text: &str) -> impl Iterator<Item = u32> {
    let mut lower = String::new();
    words(text).filter(|word| word.len() > 4 || !is_among(word, GRAMMAR)).map(move |word| {
        word.strip_suffix('s').unwrap_or(word).clone_into(&mut lower);
        lower.make_ascii_lowercase();
        hash(&lower)
    })
}

fn hash(value: impl std::hash::Hash) -> u32 {
    FixedState::default().hash_one(value) as u32
}
