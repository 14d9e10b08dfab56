//! From words to the numbered terms that the ranker counts.
//!
//! The two word lists describe languages and never a catalogue: stop words say nothing, and common
//! words say little. A small catalogue cannot show that by how often it uses them.

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

use super::{MAX_REQUEST, words};

/// What a common word counts, where any other counts one.
const COMMON: f32 = 0.5;
/// What a term counts that only begins like the one asked for, as `crypto` and `cryptocurrency` do.
pub(super) const RELATIVE: f32 = 0.5;
/// Relatives share at least this many letters, and 70% of the shorter one.
const MIN_SHARED: usize = 4;
const MAX_RELATIVES: usize = 16;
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
    common_stems: HashSet<String>,
}

fn stop_words() -> impl Iterator<Item = &'static str> {
    include_str!("stop_words.txt").split_whitespace()
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

impl Learner {
    pub(super) fn new() -> Self {
        let words = stop_words().map(|word| (word.to_owned(), None)).collect();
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

    pub(super) fn finish(self) -> Vocabulary {
        let mut stems = Vec::from_iter(self.stems);
        stems.sort_unstable();
        let common_stems = include_str!("common_words.txt").split_whitespace().map(stem).collect();
        Vocabulary { stems, stop_words: stop_words().collect(), common_stems }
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
        if self.common_stems.contains(stem) { COMMON } else { 1.0 }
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
