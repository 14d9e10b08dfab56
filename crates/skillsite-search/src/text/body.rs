//! Counts the words of a skill's body. Every build does this for every skill, so nothing is stemmed
//! and no word is copied.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};
use skillsite_model::search::BodyWords;

use super::{stop_words, words};

/// How much of a body is read.
const MAX_BODY_BYTES: usize = 64 * 1024;
/// The room for one skill's words: about 280 English ones, and under 1.5 KB after gzip.
const MAX_KEPT_BYTES: usize = 2100;
/// Anything longer is a hash or encoded data.
const MAX_WORD_BYTES: usize = 30;

/// The commonest words of a body. Of equally common ones, the earlier are kept.
pub fn body_words(body: &str) -> BodyWords {
    let text = words::normalize(&body[..body.floor_char_boundary(MAX_BODY_BYTES)]);
    let lower_text = text.to_ascii_lowercase();

    let mut positions: HashMap<&str, usize> = HashMap::with_capacity(text.len() / 12);
    let mut counts: Vec<(&str, u32)> = Vec::with_capacity(positions.capacity());
    words::split_with_parts(&text, |word| {
        // camelCase shows only in the one text, and the word is counted as it stands in the other.
        let start = word.text.as_ptr().addr() - text.as_ptr().addr();
        let word = &lower_text[start..start + word.text.len()];
        let position = *positions.entry(word).or_insert(counts.len());
        match counts.get_mut(position) {
            Some((_, count)) => *count += 1,
            None => counts.push((word, 1)),
        }
    });
    counts.sort_by_key(|&(_, count)| Reverse(count));

    let worth_keeping = counts.into_iter().filter(|(word, _)| is_worth_keeping(word));
    let mut used = 0;
    BodyWords::new(worth_keeping.take_while(|(word, _)| {
        used += word.len() + 1;
        used <= MAX_KEPT_BYTES
    }))
}

fn is_worth_keeping(word: &str) -> bool {
    let is_one_character = word.chars().nth(1).is_none();
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    word.len() <= MAX_WORD_BYTES && !is_one_character && !is_number && !stop_words::contains(word)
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
