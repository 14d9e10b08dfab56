//! The one ranker behind search, MCP and `eval`: field-weighted BM25, with no model or service.
//!
//! A term's worth to each skill is worked out once, when the ranker is made, so a search only adds
//! numbers up. The same skills and request give the same answer, and ties go to the earlier id.

mod answer;
mod profile;
mod vocabulary;
mod words;

use foldhash::{HashMap, HashMapExt};

pub use answer::{Hit, SearchAnswer};
use profile::Field;
pub use profile::{CueFile, Cues, Profile};
use vocabulary::{Asked, Learner, RELATIVE, Vocabulary};

/// How many hits a search gives unless it is told otherwise.
pub const DEFAULT_LIMIT: usize = 5;
/// The most hits that a search gives.
pub const MAX_LIMIT: usize = 100;
/// The characters of a request that count. It bounds the time of a search.
pub const MAX_REQUEST: usize = 1024;

/// BM25's `k1`: how soon repeating a term stops helping.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a long text dilutes each of its terms.
const DILUTION: f32 = 0.4;
/// A term that its skills repeat or go by is a subject, and one that each uses once is more likely
/// filler. Its worth grows with its mean count, to this power.
const FOCUS: f32 = 0.3;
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
    /// Whether the skill goes by this term: it is in its id, name, keywords or tags.
    is_label: bool,
}

/// A word of a request that speaks for a skill.
struct Match<'a> {
    word: &'a str,
    score: f32,
    /// How far it shows that the skill is meant, up to 1.
    evidence: f32,
}

/// How often one skill uses one term, weighted by field.
#[derive(Default)]
struct Uses {
    pro: f32,
    contra: f32,
    is_label: bool,
}

impl Uses {
    fn add(&mut self, field: Field) {
        *(if field == Field::Against { &mut self.contra } else { &mut self.pro }) += field.weight();
        self.is_label |= field.is_label();
    }
}

impl Ranker {
    /// Indexes the skills.
    pub fn new(skills: impl IntoIterator<Item = Profile>) -> Self {
        let mut skills: Vec<Profile> = skills.into_iter().collect();
        skills.sort_by(|a, b| a.entry.id.cmp(&b.entry.id));
        let mut learner = Learner::new();
        let texts = read_texts(&skills, &mut learner);
        let mut postings: Vec<Vec<Posting>> = vec![Vec::new(); learner.len()];
        let mut lengths = Vec::with_capacity(skills.len());
        let mut counts: HashMap<usize, Uses> = HashMap::new();
        for (skill, terms) in (0..).zip(texts) {
            terms.into_iter().for_each(|(term, field)| counts.entry(term).or_default().add(field));
            lengths.push(counts.values().filter(|uses| uses.pro > 0.0).count() as f32);
            for (term, Uses { pro, contra, is_label }) in counts.drain() {
                let worth = if pro > 0.0 { pro } else { contra };
                postings[term].push(Posting { skill, worth, is_label });
            }
        }
        weigh(&mut postings, &lengths);
        Self { skills, vocabulary: learner.finish(), postings }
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
        let words = self.vocabulary.read(request);
        let mut found: Vec<(f32, usize)> = (self.scores(&words).into_iter().zip(0..))
            .filter(|&(score, skill)| score > 0.0 && is_wanted(&self.skills[skill]))
            .collect();
        // The first five are judged whatever the limit, so that it decides only the length.
        keep_best(&mut found, limit.clamp(DEFAULT_LIMIT, MAX_LIMIT));
        if !found.iter().take(DEFAULT_LIMIT).any(|&(_, skill)| self.fits(skill, &words)) {
            found.clear();
        }
        let hit = |(score, skill): (f32, usize)| {
            let mut matches: Vec<Match> = self.matches(skill, &words).collect();
            matches.sort_by(|a, b| b.score.total_cmp(&a.score));
            Hit::new(&self.skills[skill].entry, score, matches.iter().map(|it| it.word))
        };
        SearchAnswer::new(found.into_iter().take(limit).map(hit).collect())
    }

    /// A word counts once for a skill: by its own term or by a relative, whichever is worth more.
    fn scores(&self, words: &[Asked]) -> Vec<f32> {
        let mut scores = vec![0.0; self.skills.len()];
        let mut worths = vec![0.0; self.skills.len()];
        for word in words {
            let own = word.term.map_or(&[][..], |term| &self.postings[term]);
            own.iter().for_each(|posting| worths[posting.skill as usize] = posting.worth);
            for &(term, share) in &word.relatives {
                for posting in &self.postings[term] {
                    let worth = &mut worths[posting.skill as usize];
                    if *worth >= 0.0 {
                        *worth = f32::max(*worth, share * posting.worth);
                    }
                }
            }
            let related = word.relatives.iter().flat_map(|&(term, _)| &self.postings[term]);
            for skill in own.iter().chain(related).map(|posting| posting.skill as usize) {
                scores[skill] += word.weight * std::mem::take(&mut worths[skill]);
            }
        }
        scores
    }

    /// Whether the match is more than chance: it has one telling word, two vague ones, or a third
    /// of what the request says.
    fn fits(&self, skill: usize, words: &[Asked]) -> bool {
        let said: f32 = words.iter().map(|word| word.substance).sum();
        self.matches(skill, words).map(|it| it.evidence).sum::<f32>() >= f32::min(1.0, said / 3.0)
    }

    fn matches<'a>(&self, skill: usize, words: &[Asked<'a>]) -> impl Iterator<Item = Match<'a>> {
        let posting = move |term: usize| {
            let postings = &self.postings[term];
            let at = postings.binary_search_by_key(&skill, |posting| posting.skill as usize);
            Some(postings[at.ok()?])
        };
        words.iter().filter_map(move |word| {
            let (worth, evidence) = match word.term.and_then(posting) {
                Some(Posting { worth, is_label, .. }) => (
                    worth,
                    if is_label { f32::min(1.0, 2.0 * word.substance) } else { word.substance },
                ),
                None => {
                    let relatives = word.relatives.iter();
                    let worths =
                        relatives.filter_map(|&(it, share)| Some(share * posting(it)?.worth));
                    (worths.fold(0.0, f32::max), RELATIVE * word.substance)
                }
            };
            (worth > 0.0).then_some(Match {
                word: word.shown,
                score: word.weight * worth,
                evidence,
            })
        })
    }
}

/// Every term of each skill, with the field that it stands in.
fn read_texts(skills: &[Profile], learner: &mut Learner) -> Vec<Vec<(usize, Field)>> {
    let mut texts = vec![Vec::new(); skills.len()];
    for (skill, terms) in skills.iter().zip(&mut texts) {
        for (text, field) in skill.fields() {
            learner.learn(text, |term| terms.push((term, field)));
        }
    }
    // The other texts are the dictionary by which ids are taken apart, so ids are learnt last.
    for (skill, terms) in skills.iter().zip(&mut texts) {
        terms.extend(learner.parts(&skill.entry.id).into_iter().map(|term| (term, Field::Name)));
    }
    for (skill, terms) in skills.iter().zip(&mut texts) {
        learner.learn(skill.entry.id.as_str(), |term| terms.push((term, Field::Name)));
    }
    texts
}

/// Turns the count in each posting into its BM25 score, which is negative for a negative count.
fn weigh(postings: &mut [Vec<Posting>], lengths: &[f32]) {
    let skills = lengths.len() as f32;
    let average_length = (lengths.iter().sum::<f32>() / skills).max(1.0);
    for postings in postings {
        let counts = || postings.iter().map(|posting| posting.worth).filter(|&count| count > 0.0);
        let users = counts().count().max(1) as f32;
        let focus = (counts().sum::<f32>() / users).max(1.0).powf(FOCUS);
        let rarity = focus * (1.0 + (skills - users + 0.5) / (users + 0.5)).ln();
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
