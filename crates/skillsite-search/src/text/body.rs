//! Counts the words of a skill's body. Every build does this for every skill, so nothing is stemmed
//! and no word is copied.

use std::{cmp::Reverse, ops::Range, sync::LazyLock};

use foldhash::{HashSet, fast::RandomState};
use indexmap::IndexMap;
use skillsite_model::search::BodyWords;

use super::{
    pieces::{self, Piece},
    stop_words, words,
};

/// How much of a body is read.
const MAX_BODY_BYTES: usize = 64 * 1024;
/// The room for one skill's words: about 280 English ones, and under 1.5 KB after gzip.
const MAX_KEPT_BYTES: usize = 2100;
/// Anything longer is a hash or encoded data.
const MAX_WORD_BYTES: usize = 30;
/// About how much text brings one new word, so that the map seldom has to grow.
const BYTES_PER_WORD: usize = 10;
const KEY_BYTES: usize = 32;

static STOP_KEYS: LazyLock<HashSet<Key>> = LazyLock::new(|| {
    stop_words::all().map(|word| Key::at(&padded_lower_case(word), 0..word.len())).collect()
});

/// The commonest words of a body. Of equally common ones, the earlier are kept.
pub fn body_words(body: &str) -> BodyWords {
    let text = words::normalize(&body[..body.floor_char_boundary(MAX_BODY_BYTES)]);
    // camelCase shows only in the one text, and a word is counted as it stands in the other.
    let lower_text = padded_lower_case(&text);
    let mut tallies: IndexMap<Key, Tally, RandomState> =
        IndexMap::with_capacity_and_hasher(text.len() / BYTES_PER_WORD, RandomState::default());
    let mut count = |place: Range<usize>| {
        if place.len() <= MAX_WORD_BYTES {
            let key = Key::at(&lower_text, place.clone());
            tallies.entry(key).or_insert(Tally { first_place: place, count: 0 }).count += 1;
        }
    };
    pieces::split(&text, |place, piece| match piece {
        Piece::Plain => count(place),
        Piece::Other => words::split_with_parts(&text[place], |word| {
            let start = word.text.as_ptr().addr() - text.as_ptr().addr();
            count(start..start + word.text.len());
        }),
    });

    // Most words stand once, and need no sorting.
    let mut repeated: Vec<_> = tallies.iter().filter(|(_, tally)| tally.count > 1).collect();
    repeated.sort_by_key(|(_, tally)| Reverse(tally.count));
    let single = tallies.iter().filter(|(_, tally)| tally.count == 1);
    let mut kept = Vec::with_capacity(tallies.len());
    let mut used = 0;
    for (key, tally) in repeated.into_iter().chain(single) {
        let word = &lower_text[tally.first_place.clone()];
        if STOP_KEYS.contains(key) || !is_telling(word) {
            continue;
        }
        used += word.len() + 1;
        if used > MAX_KEPT_BYTES {
            break;
        }
        kept.push((word, tally.count));
    }
    BodyWords::new(kept)
}

struct Tally {
    first_place: Range<usize>,
    count: u32,
}

/// A word's bytes, and zeros after them. Unlike a string, it is hashed and compared without a
/// branch on its length.
#[derive(PartialEq, Eq, Hash)]
struct Key(u128, u128);

impl Key {
    /// `text` is [padded](padded_lower_case), and the word is no longer than a key.
    #[inline]
    fn at(text: &str, place: Range<usize>) -> Self {
        const ONES_THEN_ZEROS: &[u8] = [[0xFF; KEY_BYTES], [0; KEY_BYTES]].as_flattened();
        let Self(first, second) = Self::read(&text.as_bytes()[place.start..]);
        let mask = Self::read(&ONES_THEN_ZEROS[KEY_BYTES - place.len()..]);
        Self(first & mask.0, second & mask.1)
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let (halves, _) = bytes[..KEY_BYTES].as_chunks();
        Self(u128::from_ne_bytes(halves[0]), u128::from_ne_bytes(halves[1]))
    }
}

/// With room to read a whole key at any word.
fn padded_lower_case(text: &str) -> String {
    let mut padded = [text, &" ".repeat(KEY_BYTES)].concat();
    padded.make_ascii_lowercase();
    padded
}

/// Whether a word is more than one character or a number.
fn is_telling(word: &str) -> bool {
    word.chars().nth(1).is_some() && !word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_counted_in_any_case_and_form() {
        let words = body_words("# Helm\n\nRun `helm` 3 times: the Ｈｅｌｍ CAFÉ, a cafe\u{301}.");
        let counts: Vec<_> = words.counts().collect();
        assert_eq!(counts, [("helm", 3), ("café", 2), ("run", 1), ("times", 1)]);
    }
}
