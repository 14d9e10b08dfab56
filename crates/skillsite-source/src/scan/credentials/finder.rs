//! Finds some hundred short words in a text at once, whatever their case.
//!
//! Every byte of a source passes through here. An automaton must finish one byte before it can look
//! up the next, which made it a fifth of `check`. Looking up the three bytes at each place has no
//! such chain, and few places lead to a word.

use std::{collections::BTreeSet, ops::Range};

/// The table has two to the power of this many slots, so that few starts share one.
const SLOT_BITS: u32 = 16;
/// So many places are looked up at once, with one branch for all.
const BLOCK: usize = 8;
/// The bytes that are read for one place: three that count, and a fourth, as that is one instruction.
const READ: usize = 4;

/// Words, each with a value that a search gives back.
pub(super) struct Finder<T> {
    /// For the hash of each start, its place in `groups`.
    slots: Box<[u16; 1 << SLOT_BITS]>,
    /// The words that start alike, the shortest first. The first group is empty.
    groups: Vec<Vec<(&'static [u8], T)>>,
}

impl<T: Clone> Finder<T> {
    /// Each word has at least two bytes.
    pub(super) fn new(mut words: Vec<(&'static str, T)>) -> Self {
        words.sort_by_key(|(word, _)| word.len());
        let mut finder = Self { slots: Box::new([0; _]), groups: vec![Vec::new()] };
        for (word, value) in words {
            let word = word.as_bytes();
            let thirds = word.get(2).map_or(0..=u8::MAX, |&third| third..=third);
            let slots: BTreeSet<usize> =
                thirds.map(|third| slot_of([word[0], word[1], third, 0])).collect();
            for slot in slots {
                if finder.slots[slot] == 0 {
                    finder.slots[slot] = finder.groups.len() as u16;
                    finder.groups.push(Vec::new());
                }
                finder.groups[usize::from(finder.slots[slot])].push((word, value.clone()));
            }
        }
        finder
    }

    /// Gives every place of every word, overlapping ones too, in the order in which they start.
    pub(super) fn find_all(&self, text: &[u8], mut found: impl FnMut(Range<usize>, &T)) {
        for first in (0..text.len()).step_by(BLOCK) {
            let groups = self.groups_of_block(&text[first..]);
            if groups == [0; BLOCK] {
                continue;
            }
            for (start, group) in (first..).zip(groups) {
                for (word, value) in &self.groups[usize::from(group)] {
                    let place = start..start + word.len();
                    if text.get(place.clone()).is_some_and(|it| it.eq_ignore_ascii_case(word)) {
                        found(place, value);
                    }
                }
            }
        }
    }

    /// The group for each of the first places of a text.
    fn groups_of_block(&self, text: &[u8]) -> [u16; BLOCK] {
        let mut padded = [0; BLOCK + READ - 1];
        let bytes = match text.first_chunk() {
            Some(bytes) => bytes,
            None => {
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        let mut groups = [0; BLOCK];
        for (group, &start) in groups.iter_mut().zip(bytes.array_windows()) {
            *group = self.slots[slot_of(start)];
        }
        groups
    }
}

/// A hash of the first three bytes, which is the same in either case.
fn slot_of(bytes: [u8; READ]) -> usize {
    let folded = (u32::from_le_bytes(bytes) | 0x0020_2020) << 8;
    (folded.wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// In the order in which words with one start are given.
    const WORDS: [&str; 6] = ["SK", "sk-", "key", " -p", "key-", "密钥"];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_finds_what_trying_every_place_finds(text in "([sSkKeEyYp -]|key|sk|密|钥){0,24}") {
            let text = text.as_bytes();
            let mut expected = Vec::new();
            for start in 0..text.len() {
                for word in WORDS {
                    let place = start..start + word.len();
                    if text.get(place.clone()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes())) {
                        expected.push((place, word));
                    }
                }
            }
            let mut found = Vec::new();
            let finder = Finder::new(WORDS.map(|word| (word, word)).into());
            finder.find_all(text, |place, word| found.push((place, *word)));
            prop_assert_eq!(found, expected);
        }
    }
}
