//! From text to the numbered terms that the ranker counts.

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

use super::MAX_REQUEST;

/// One term of a request.
pub(super) struct Term {
    pub(super) number: usize,
    pub(super) word: String,
    pub(super) weight: f32,
    pub(super) is_telling: bool,
}

/// Every term of a catalogue.
pub(super) struct Vocabulary {
    numbers: HashMap<String, usize>,
    stop_words: HashSet<&'static str>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let stop_words = include_str!("stop_words.txt").split_whitespace().collect();
        Self { numbers: HashMap::default(), stop_words }
    }
}

impl Vocabulary {
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Gives the number of each term of a skill's text, numbering those that are new.
    pub(super) fn learn(&mut self, text: &str, mut found: impl FnMut(usize)) {
        for word in words(text).filter(|word| !self.stop_words.contains(word.as_str())) {
            let next = self.numbers.len();
            found(*self.numbers.entry(stem(&word)).or_insert(next));
        }
    }

    /// The known terms of a request, each once.
    pub(super) fn read(&self, request: &str) -> Vec<Term> {
        let request: String = request.chars().take(MAX_REQUEST).collect();
        let mut seen = HashSet::default();
        (words(&request).filter(|word| !self.stop_words.contains(word.as_str())))
            .filter_map(|word| {
                let number = *self.numbers.get(&stem(&word))?;
                seen.insert(number).then_some(Term { number, word, weight: 1.0, is_telling: true })
            })
            .collect()
    }
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Lowercase words, and pairs of characters where a script has no spaces.
fn words(text: &str) -> impl Iterator<Item = String> {
    let is_unspaced = |c: &char| *c >= '\u{2E80}';
    text.split(|c: char| !c.is_alphanumeric()).flat_map(move |run| {
        let run: Vec<char> = run.to_lowercase().chars().collect();
        (run.chunk_by(|a, b| is_unspaced(a) == is_unspaced(b)))
            .flat_map(|run| run.windows(run.len().min(if is_unspaced(&run[0]) { 2 } else { 99 })))
            .map(String::from_iter)
            .collect::<Vec<_>>()
    })
}
