//! The one ranker behind search, MCP and `eval`: field-weighted BM25, with no model or service.
//!
//! A term's worth to each skill is worked out once, when the ranker is made, so a search only adds
//! numbers up. The same skills and request give the same answer, and ties go to the earlier id.

mod answer;
mod profile;
mod terms;

use foldhash::{HashMap, HashMapExt};

pub use answer::{Hit, SearchAnswer};
pub use profile::{CueFile, Cues, Profile};
use terms::{Term, Vocabulary};

/// How many hits a search gives unless it is told otherwise.
pub const DEFAULT_LIMIT: usize = 5;
/// The most hits that a search gives.
pub const MAX_LIMIT: usize = 100;
/// The characters of a request that count. It bounds the time of a search.
pub const MAX_REQUEST: usize = 1024;

/// BM25's `k1`: how soon repeating a term stops helping.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a long text dilutes each of its terms.
const DILUTION: f32 = 0.6;
/// What a term costs a skill that has it only among the cases it is not for.
const PENALTY: f32 = 0.7;
/// A hit that scores less than this share of the best one is noise.
const MIN_SHARE_OF_BEST: f32 = 0.15;

/// A catalogue, indexed for search.
pub struct Ranker {
    skills: Vec<Profile>,
    vocabulary: Vocabulary,
    /// For each term, the skills that have it, in their order.
    postings: Vec<Vec<Posting>>,
}

#[derive(Clone, Copy)]
struct Posting {
    skill: u32,
    worth: f32,
}

/// How often one skill uses one term, weighted by field.
#[derive(Default)]
struct Uses {
    pro: f32,
    contra: f32,
}

impl Ranker {
    /// Indexes the skills.
    pub fn new(skills: impl IntoIterator<Item = Profile>) -> Self {
        let mut skills: Vec<Profile> = skills.into_iter().collect();
        skills.sort_by(|a, b| a.entry.id.cmp(&b.entry.id));
        let mut vocabulary = Vocabulary::default();
        let mut postings: Vec<Vec<Posting>> = Vec::new();
        let mut lengths = Vec::with_capacity(skills.len());
        let mut counts: HashMap<usize, Uses> = HashMap::new();
        for (skill, profile) in (0..).zip(&skills) {
            for (text, weight) in profile.fields() {
                vocabulary.learn(text, |term| {
                    let uses = counts.entry(term).or_default();
                    *(if weight > 0.0 { &mut uses.pro } else { &mut uses.contra }) += weight;
                });
            }
            postings.resize(vocabulary.len(), Vec::new());
            lengths.push(counts.values().filter(|uses| uses.pro > 0.0).count() as f32);
            for (term, Uses { pro, contra }) in counts.drain() {
                postings[term].push(Posting { skill, worth: if pro > 0.0 { pro } else { contra } });
            }
        }
        weigh(&mut postings, &lengths);
        Self { skills, vocabulary, postings }
    }

    /// The skills, by id.
    pub fn skills(&self) -> &[Profile] {
        &self.skills
    }

    /// The skills that fit the request, best first, at most `limit` and [`MAX_LIMIT`].
    pub fn search(&self, request: &str, limit: usize) -> SearchAnswer {
        self.search_among(request, limit, |_| true)
    }

    /// Like [`Self::search`], among the skills that `is_wanted` accepts.
    pub fn search_among(
        &self,
        request: &str,
        limit: usize,
        is_wanted: impl Fn(&Profile) -> bool,
    ) -> SearchAnswer {
        let terms = self.vocabulary.read(request);
        let mut scores = vec![(0.0, false); self.skills.len()];
        for term in &terms {
            for posting in &self.postings[term.number] {
                let (score, fits) = &mut scores[posting.skill as usize];
                *score += term.weight * posting.worth;
                *fits |= term.is_telling && posting.worth > 0.0;
            }
        }
        let mut found: Vec<(f32, usize)> = (scores.into_iter().enumerate())
            .filter(|&(skill, (score, fits))| fits && score > 0.0 && is_wanted(&self.skills[skill]))
            .map(|(skill, (score, _))| (score, skill))
            .collect();
        keep_best(&mut found, limit.min(MAX_LIMIT));
        let hit = |(score, skill): (f32, usize)| {
            Hit::new(&self.skills[skill].entry, score, self.matched(skill, &terms))
        };
        SearchAnswer::new(found.into_iter().map(hit).collect())
    }

    /// The words of the request that speak for the skill, the weightiest first.
    fn matched<'a>(&self, skill: usize, terms: &'a [Term]) -> impl Iterator<Item = &'a str> {
        let worth = |term: &'a Term| {
            let postings = &self.postings[term.number];
            let at = postings.binary_search_by_key(&skill, |posting| posting.skill as usize);
            Some((term.weight * postings[at.ok()?].worth, term.word.as_str()))
        };
        let telling = terms.iter().filter(|term| term.is_telling);
        let mut words: Vec<_> = telling.filter_map(worth).filter(|word| word.0 > 0.0).collect();
        words.sort_by(|a, b| b.0.total_cmp(&a.0));
        words.into_iter().map(|(_, word)| word)
    }
}

/// Turns the count in each posting into its BM25 score, which is negative for a negative count.
fn weigh(postings: &mut [Vec<Posting>], lengths: &[f32]) {
    let skills = lengths.len() as f32;
    let average_length = (lengths.iter().sum::<f32>() / skills).max(1.0);
    for postings in postings {
        let users = postings.iter().filter(|posting| posting.worth > 0.0).count().max(1) as f32;
        let rarity = (1.0 + (skills - users + 0.5) / (users + 0.5)).ln();
        for posting in postings {
            let length = lengths[posting.skill as usize] / average_length;
            let count = posting.worth.abs() / (1.0 - DILUTION + DILUTION * length);
            let sign = if posting.worth > 0.0 { 1.0 } else { -PENALTY };
            posting.worth = sign * rarity * count * (SATURATION + 1.0) / (count + SATURATION);
        }
    }
}

fn keep_best(found: &mut Vec<(f32, usize)>, limit: usize) {
    let best_first = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if found.len() > limit {
        found.select_nth_unstable_by(limit, best_first);
        found.truncate(limit);
    }
    found.sort_unstable_by(best_first);
    let floor = found.first().map_or(0.0, |best| best.0 * MIN_SHARE_OF_BEST);
    found.retain(|&(score, _)| score >= floor);
}
