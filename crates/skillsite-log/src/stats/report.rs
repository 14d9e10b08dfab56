//! What `stats` reports. Each list has its largest count first, unless it says otherwise.

use serde::Serialize;
use skillsite_model::{Date, SkillId};

use super::{
    calls::{Calls, Failing, Unadvised},
    trials::TrialResult,
};

/// All that the logs show.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// The time of the earliest record.
    pub from: Option<String>,
    /// The time of the latest record.
    pub to: Option<String>,
    /// How many requests the access logs hold.
    pub requests: u64,
    /// The skills that were fetched.
    pub loaded: Vec<Loaded>,
    /// The site's other skills, by id, if the site is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never_loaded: Option<Vec<SkillId>>,
    /// Who fetches deprecated versions, those that retire soonest first.
    pub deprecated: Vec<DeprecatedUse>,
    /// What was asked for and could not be had.
    pub refused: Vec<Refusal>,
    /// The searches that found nothing.
    pub empty_searches: Vec<EmptySearch>,
    /// Who was told to slow down.
    pub limited: Vec<Limited>,
    /// The use of each named token.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tokens: Vec<TokenUse>,
    /// The calls of each version, the highest failure rate first.
    pub calls: Vec<Calls>,
    /// The skills that had failures.
    pub failing: Vec<Failing>,
    /// The failures for which the skill has no advice.
    pub no_advice: Vec<Unadvised>,
    /// The gateway's trials, by skill.
    pub trials: Vec<TrialResult>,
    /// The calls that a gateway refused.
    pub denied: Vec<Denial>,
    /// What agents said, the latest first.
    pub feedback: Vec<Feedback>,
}

/// How much one skill was fetched.
#[derive(Debug, Serialize)]
pub struct Loaded {
    /// The skill.
    pub skill: String,
    /// How often a document of it was given or revalidated.
    pub loads: u64,
    /// How often one of its files was, SKILL.md included.
    pub files: u64,
    /// How many different agent ids asked.
    pub agents: usize,
}

/// One agent's use of one deprecated version.
#[derive(Debug, Serialize)]
pub struct DeprecatedUse {
    /// The agent, if it gave an id.
    pub agent: Option<String>,
    /// The skill.
    pub skill: String,
    /// The version.
    pub version: String,
    /// The day on which it retires, as the latest request was told.
    pub sunset: Option<Date>,
    /// How often it was fetched.
    pub requests: u64,
    /// The time of the latest request.
    pub last_seen: String,
}

/// One agent's requests for one skill and range that got 404, 409 or 410.
#[derive(Debug, Serialize)]
pub struct Refusal {
    /// The skill.
    pub skill: String,
    /// The range, if there was one.
    pub range: Option<String>,
    /// The status.
    pub status: u16,
    /// The agent, if it gave an id.
    pub agent: Option<String>,
    /// How often it asked.
    pub requests: u64,
}

/// One search that found nothing.
#[derive(Debug, Serialize)]
pub struct EmptySearch {
    /// Its words, in lower case.
    pub query: String,
    /// How often it was made.
    pub requests: u64,
}

/// One agent that got 429.
#[derive(Debug, Serialize)]
pub struct Limited {
    /// The agent, if it gave an id.
    pub agent: Option<String>,
    /// How often.
    pub requests: u64,
    /// The time of the latest request.
    pub last_seen: String,
}

/// The requests that carried one named token.
#[derive(Debug, Serialize)]
pub struct TokenUse {
    /// The token's name.
    pub token: String,
    /// The audience whose site it opened, where a server hosts several.
    pub audience: Option<String>,
    /// How many there were.
    pub requests: u64,
    /// The time of the latest.
    pub last_seen: String,
}

/// One agent's calls of one skill that a gateway refused for one reason.
#[derive(Debug, Serialize)]
pub struct Denial {
    /// The skill.
    pub skill: String,
    /// The reason, such as `quota_exceeded`.
    pub code: String,
    /// The agent.
    pub agent: String,
    /// How often it asked.
    pub requests: u64,
}

/// What an agent said of a skill. It is ordered by time first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Feedback {
    /// When.
    pub time: String,
    /// The skill.
    pub skill: String,
    /// The version.
    pub version: Option<String>,
    /// The agent.
    pub agent: String,
    /// Its verdict, if it gave one.
    pub helpful: Option<bool>,
    /// Its words, as it sent them.
    pub text: String,
}
