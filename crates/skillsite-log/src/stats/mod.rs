//! Sums up the logs. The records may come in any order and give the same report.

mod calls;
mod report;
mod trials;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use skillsite_model::{Date, SkillId, text};

use crate::{
    VERIFY_AGENT,
    record::{AccessRecord, Event, EventRecord, Record},
    route::Route,
};
use calls::CallTally;
pub use calls::{Calls, Failing, Unadvised, percentile_95};
pub use report::{
    Denial, DeprecatedUse, EmptySearch, Feedback, Limited, Loaded, Refusal, Summary, TokenUse,
};
use trials::TrialTally;
pub use trials::{Arm, TrialResult};

type Agent = Option<String>;

/// The sums so far.
#[derive(Default)]
pub struct Tally {
    from: Option<String>,
    to: Option<String>,
    requests: u64,
    loaded: HashMap<String, Fetches>,
    /// By skill, version and agent.
    deprecated: HashMap<(String, String, Agent), Seen>,
    /// By skill, range, status and agent.
    refused: HashMap<(String, Option<String>, u16, Agent), Seen>,
    empty_searches: HashMap<String, Seen>,
    limited: HashMap<Agent, Seen>,
    /// By name and audience.
    tokens: HashMap<(String, Option<String>), Seen>,
    calls: CallTally,
    trials: TrialTally,
    /// By skill, code and agent.
    denied: HashMap<(String, String, String), Seen>,
    feedback: Vec<Feedback>,
}

#[derive(Default)]
struct Fetches {
    documents: u64,
    files: u64,
    agents: HashSet<String>,
}

/// How often one kind of request came, and the time and the sunset of the latest.
#[derive(Default)]
struct Seen {
    requests: u64,
    latest: (String, Option<Date>),
}

impl Seen {
    fn count(&mut self, time: String, sunset: Option<Date>) {
        self.requests += 1;
        let this_request = (time, sunset);
        if this_request > self.latest {
            self.latest = this_request;
        }
    }
}

impl Tally {
    /// Counts one record.
    pub fn add(&mut self, record: Record) {
        let time = record.time();
        if self.from.as_deref().is_none_or(|from| time < from) {
            self.from = Some(time.to_owned());
        }
        if self.to.as_deref().is_none_or(|to| time > to) {
            self.to = Some(time.to_owned());
        }
        match record {
            Record::Access(record) => self.add_access(record),
            Record::Call(record) => {
                self.trials.add(&record);
                self.calls.add(record);
            }
            Record::Event(record) => self.add_event(record),
        }
    }

    /// Whether there were records, but no requests to a server.
    pub fn has_only_calls(&self) -> bool {
        self.requests == 0 && self.from.is_some()
    }

    fn add_access(&mut self, record: AccessRecord) {
        let AccessRecord { time, agent, route, skill, range, version, sunset, .. } = record;
        self.requests += 1;
        if let Some(token) = record.token {
            self.tokens.entry((token, record.audience)).or_default().count(time.clone(), None);
        }
        if agent.as_deref() == Some(VERIFY_AGENT) {
            return;
        }
        let seen = match (record.status, skill, version, record.query) {
            (429, ..) => self.limited.entry(agent).or_default(),
            (404, ..) if record.lookup => return,
            (status @ (404 | 409 | 410), Some(skill), None, _) => {
                self.refused.entry((skill, range, status, agent)).or_default()
            }
            (200 | 304, _, _, Some(query)) if record.hits == Some(0) => {
                self.empty_searches.entry(text::one_line(&query).to_lowercase()).or_default()
            }
            (200 | 206 | 304, Some(skill), Some(version), _) => {
                let fetches = self.loaded.entry(skill.clone()).or_default();
                if route == Route::File || record.file {
                    fetches.files += 1;
                } else {
                    fetches.documents += 1;
                }
                fetches.agents.extend(agent.clone());
                if !record.deprecated {
                    return;
                }
                self.deprecated.entry((skill, version, agent)).or_default()
            }
            _ => return,
        };
        seen.count(time, sunset);
    }

    fn add_event(&mut self, record: EventRecord) {
        let EventRecord { time, skill, version, agent, event } = record;
        match event {
            Event::Denied { code } => {
                self.denied.entry((skill, code, agent)).or_default().count(time, None);
            }
            Event::Feedback { text, helpful } => {
                self.feedback.push(Feedback { time, skill, version, agent, helpful, text });
            }
            Event::Approved { .. } | Event::Rejected { .. } => {}
        }
    }

    /// The report. `published` is the skills of the site, where those are known.
    pub fn report(self, published: Option<Vec<SkillId>>) -> Summary {
        let never_loaded = published.map(|mut ids| {
            ids.retain(|id| !self.loaded.contains_key(id.as_str()));
            ids
        });
        let loaded = sorted(self.loaded, |it| Reverse((it.documents, it.files))).map(
            |(skill, Fetches { documents, files, agents })| Loaded {
                skill,
                loads: documents,
                files,
                agents: agents.len(),
            },
        );
        let deprecated = sorted(self.deprecated, |it| (it.latest.1.is_none(), it.latest.1)).map(
            |((skill, version, agent), Seen { requests, latest: (last_seen, sunset) })| {
                DeprecatedUse { agent, skill, version, sunset, requests, last_seen }
            },
        );
        let refused = most_first(self.refused).map(|((skill, range, status, agent), seen)| {
            Refusal { skill, range, status, agent, requests: seen.requests }
        });
        let empty_searches = most_first(self.empty_searches)
            .map(|(query, seen)| EmptySearch { query, requests: seen.requests });
        let limited = most_first(self.limited).map(|(agent, Seen { requests, latest })| Limited {
            agent,
            requests,
            last_seen: latest.0,
        });
        let tokens =
            most_first(self.tokens).map(|((token, audience), Seen { requests, latest })| {
                TokenUse { token, audience, requests, last_seen: latest.0 }
            });
        let denied = most_first(self.denied).map(|((skill, code, agent), seen)| Denial {
            skill,
            code,
            agent,
            requests: seen.requests,
        });
        let mut feedback = self.feedback;
        feedback.sort_unstable_by(|a, b| b.cmp(a));
        Summary {
            from: self.from,
            to: self.to,
            requests: self.requests,
            loaded: loaded.collect(),
            never_loaded,
            deprecated: deprecated.collect(),
            refused: refused.collect(),
            empty_searches: empty_searches.collect(),
            limited: limited.collect(),
            tokens: tokens.collect(),
            failing: self.calls.failing(),
            no_advice: self.calls.unadvised(),
            calls: self.calls.into_versions(),
            trials: self.trials.into_results(),
            denied: denied.collect(),
            feedback,
        }
    }
}

fn most_first<K: Ord>(map: HashMap<K, Seen>) -> impl Iterator<Item = (K, Seen)> {
    sorted(map, |seen| Reverse(seen.requests))
}

/// The entries by `order`, and then by key.
fn sorted<K: Ord, V, O: Ord>(
    map: HashMap<K, V>,
    order: fn(&V) -> O,
) -> impl Iterator<Item = (K, V)> {
    let mut entries = Vec::from_iter(map);
    entries.sort_unstable_by(|a, b| (order(&a.1), &a.0).cmp(&(order(&b.1), &b.0)));
    entries.into_iter()
}
