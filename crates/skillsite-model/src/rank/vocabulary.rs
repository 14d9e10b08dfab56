//! From words to the numbered terms that the ranker counts.
//!
//! The word lists describe languages and never a catalogue: stop words say nothing, and common or
//! abstract words say little. A small catalogue cannot show that by how often it uses them.

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

use super::{MAX_REQUEST, words};
use crate::SkillId;

/// What a common or abstract word counts, where any other counts one.
const VAGUE: f32 = 0.55;
/// What a term counts that only begins like the one asked for, as `crypto` and `cryptocurrency` do.
pub(super) const RELATIVE: f32 = 0.6;
/// Relatives share at least this many letters, and 70% of the shorter one.
const MIN_SHARED: usize = 4;
const MAX_RELATIVES: usize = 16;
/// The shortest part of a compound: at either end of it, and in its middle.
const MIN_OUTER_PART: usize = 3;
const MIN_INNER_PART: usize = 4;
/// What a word adds each time that a request repeats it.
const REPEATED: f32 = 0.4;
/// A request tends to begin with its subject, so each of its first 20 words counts a little less.
const FADING: f32 = 0.03;

/// One distinct word of a request.
pub(super) struct Asked<'a> {
    pub(super) shown: &'a str,
    /// How much it says, up to 1.
    pub(super) substance: f32,
    /// How much it counts in a score.
    pub(super) weight: f32,
    /// Its term, if any skill has it.
    pub(super) term: Option<usize>,
    /// Its relatives' terms, each with what it counts.
    pub(super) relatives: Vec<(usize, f32)>,
}

/// Numbers the terms of a catalogue as it meets them.
pub(super) struct Learner {
    /// Each word that was met, so that it is stemmed once. A stop word has no term.
    words: HashMap<String, Option<usize>>,
    stems: HashMap<String, usize>,
    folded: String,
}

/// Every term of a catalogue.
pub(super) struct Vocabulary {
    /// Sorted, so that relatives stand together.
    stems: Vec<(String, usize)>,
    stop_words: HashSet<&'static str>,
    vague_stems: HashSet<String>,
}

const STOP_WORDS: &str = include_str!("stop_words.txt");
const VAGUE_WORDS: [&str; 2] =
    [include_str!("common_words.txt"), include_str!("abstract_words.txt")];

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Learner {
    pub(super) fn new() -> Self {
        let words = listed(STOP_WORDS).map(|word| (word.to_owned(), None)).collect();
        Self { words, stems: HashMap::default(), folded: String::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.stems.len()
    }

    /// Gives the number of each term of the text.
    pub(super) fn learn(&mut self, text: &str, mut found: impl FnMut(usize)) {
        words::split(text, |word| {
            words::fold(word.text, &mut self.folded);
            let term = self.words.get(&self.folded).copied().unwrap_or_else(|| {
                let next = self.stems.len();
                let term = Some(*self.stems.entry(stem(&self.folded)).or_insert(next));
                self.words.insert(self.folded.clone(), term);
                term
            });
            term.into_iter().for_each(&mut found);
        });
    }

    /// The terms of the known words in each unknown word of an id, as `sentencepiece` holds two.
    pub(super) fn parts(&self, id: &SkillId) -> Vec<usize> {
        let mut terms = Vec::new();
        for word in id.as_str().split('-').filter(|word| !self.words.contains_key(*word)) {
            let mut start = 0;
            while start < word.len() {
                let longest = (start + MIN_OUTER_PART..=word.len()).rev().find_map(|end| {
                    let is_part = start == 0 || end == word.len() || end - start >= MIN_INNER_PART;
                    let term = self.words.get(&word[start..end]).filter(|_| is_part)?;
                    Some((end, (*term)?))
                });
                start = longest.map_or(start + 1, |(end, _)| end);
                terms.extend(longest.map(|(_, term)| term));
            }
        }
        terms
    }

    pub(super) fn finish(self) -> Vocabulary {
        let mut stems = Vec::from_iter(self.stems);
        stems.sort_unstable();
        let vague_stems = VAGUE_WORDS.into_iter().flat_map(listed).map(stem).collect();
        Vocabulary { stems, stop_words: listed(STOP_WORDS).collect(), vague_stems }
    }
}

impl Vocabulary {
    /// The words of a request that say anything.
    pub(super) fn read<'a>(&self, request: &'a str) -> Vec<Asked<'a>> {
        let end = request.char_indices().nth(MAX_REQUEST).map_or(request.len(), |(end, _)| end);
        let (mut asked, mut folded) = (Vec::<Asked>::new(), String::new());
        let mut positions: HashMap<String, usize> = HashMap::default();
        words::split(&request[..end], |word| {
            words::fold(word.text, &mut folded);
            if self.stop_words.contains(folded.as_str()) {
                return;
            }
            let stem = stem(&folded);
            let substance = word.weight * self.substance(&stem);
            let weight = substance / (1.0 + FADING * asked.len().min(20) as f32);
            if let Some(&position) = positions.get(&stem) {
                asked[position].weight += REPEATED * weight;
                return;
            }
            let at = self.stems.binary_search_by(|(known, _)| known.cmp(&stem));
            let (term, relatives) = (at.ok().map(|at| self.stems[at].1), self.relatives(&stem));
            positions.insert(stem, asked.len());
            asked.push(Asked { shown: word.shown, substance, weight, term, relatives });
        });
        asked
    }

    fn substance(&self, stem: &str) -> f32 {
        if self.vague_stems.contains(stem) { VAGUE } else { 1.0 }
    }

    fn relatives(&self, stem: &str) -> Vec<(usize, f32)> {
        let start: String =
            stem.chars().take_while(|c| c.is_alphabetic()).take(MIN_SHARED).collect();
        if start.chars().count() < MIN_SHARED {
            return Vec::new();
        }
        let is_relative = |other: &str| {
            let shared = stem.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
            other != stem && shared * 10 >= stem.len().min(other.len()) * 7
        };
        let first = self.stems.partition_point(|(other, _)| *other < start);
        (self.stems[first..].iter().take_while(|(other, _)| other.starts_with(&start)))
            .filter(|(other, _)| is_relative(other))
            .take(MAX_RELATIVES)
            .map(|(other, term)| (*term, RELATIVE * self.substance(other)))
            .collect()
    }
}
