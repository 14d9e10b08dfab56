//! The lines of the logs. `serve`, `call` and `gateway` write them; `stats` reads them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use skillsite_model::Date;

use crate::route::Route;

/// One request to the server.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AccessRecord {
    /// When it arrived, in RFC 3339 and UTC.
    pub time: String,
    /// The audience whose site was asked, where a server hosts several.
    pub audience: Option<String>,
    /// The name of the token that it carried, never the token itself.
    pub token: Option<String>,
    /// The `X-Agent-Id` header.
    pub agent: Option<String>,
    /// The kind of request.
    pub route: Route,
    /// The skill that was asked for.
    pub skill: Option<String>,
    /// The range that was asked for.
    pub range: Option<String>,
    /// Whether the client asked other sites for that skill too, so that a 404 is no refusal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lookup: bool,
    /// The version whose document or file was given.
    pub version: Option<String>,
    /// For MCP, whose route does not tell: whether a file was given, and not the document.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub file: bool,
    /// Whether that version is deprecated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// The day on which that version retires.
    pub sunset: Option<Date>,
    /// The words of a search.
    pub query: Option<String>,
    /// How many skills a search found.
    pub hits: Option<usize>,
    /// The HTTP status, or for MCP the status that the same request gets from the API.
    pub status: u16,
    /// How long the answer took, in milliseconds.
    pub duration_ms: f64,
}

/// One call of a skill. It holds no input and no output.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallRecord {
    /// When it started, in RFC 3339 and UTC.
    pub time: String,
    /// The skill.
    pub skill: String,
    /// Its version.
    pub version: String,
    /// How it ended.
    pub outcome: CallOutcome,
    /// Whether it failed before anything was sent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// Whether it was sent and failed, and none of the skill's `error_codes` applied.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_advice: bool,
    /// How long all attempts took, in milliseconds.
    pub duration_ms: f64,
    /// At a gateway, the name of the caller's token.
    pub agent: Option<String>,
    /// The approval that it used up.
    pub approval: Option<String>,
    /// The trial in which it took part.
    pub trial: Option<Trial>,
}

/// The two versions between which a trial divides the agents.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Trial {
    /// The version that most get.
    pub control: String,
    /// The version that is being tried.
    pub candidate: String,
}

/// Something other than a call that happened at a gateway.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventRecord {
    /// When, in RFC 3339 and UTC.
    pub time: String,
    /// The skill.
    pub skill: String,
    /// Its version, if the request got as far as one.
    pub version: Option<String>,
    /// The name of the agent's token.
    pub agent: String,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// What happened at a gateway.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The gateway itself refused a call, which is no failure of the skill.
    Denied {
        /// The code of its answer, such as `quota_exceeded`.
        code: String,
    },
    /// A person agreed to a write.
    Approved {
        /// The approval's id.
        approval: String,
        /// The name of the person's token.
        person: String,
    },
    /// A person refused a write.
    Rejected {
        /// The approval's id.
        approval: String,
        /// The name of the person's token.
        person: String,
    },
    /// The agent said what it thinks of the skill.
    Feedback {
        /// Its words.
        text: String,
        /// Its verdict, if it gave one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        helpful: Option<bool>,
    },
}

/// How a call ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CallOutcome {
    /// It gave a result.
    Ok,
    /// It failed. The name is free text, since a skill may declare error codes of its own.
    #[serde(untagged)]
    Failed(String),
}

/// A line of any log.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Record {
    /// A line of the access log.
    Access(AccessRecord),
    /// A call, in a call log or an audit log.
    Call(CallRecord),
    /// Any other line of an audit log.
    Event(EventRecord),
}

impl Record {
    /// The record on that line, if it holds one. Its time is put as [`timestamp`] writes it, since
    /// a log may have passed through other tools.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?;
        let access = serde_json::from_str(line).map(Self::Access);
        let mut record = access
            .or_else(|_| serde_json::from_str(line).map(Self::Call))
            .or_else(|_| serde_json::from_str(line).map(Self::Event))
            .ok()?;
        let time = match &mut record {
            Self::Access(record) => &mut record.time,
            Self::Call(record) => &mut record.time,
            Self::Event(record) => &mut record.time,
        };
        *time = spell(time.parse().ok()?);
        Some(record)
    }

    /// When it happened. Times are all written alike, so they compare as text.
    pub fn time(&self) -> &str {
        match self {
            Self::Access(record) => &record.time,
            Self::Call(record) => &record.time,
            Self::Event(record) => &record.time,
        }
    }
}

/// A moment as the logs write it: RFC 3339, UTC, in milliseconds.
pub fn timestamp(moment: std::time::SystemTime) -> String {
    spell(Timestamp::try_from(moment).unwrap_or(Timestamp::MAX))
}

fn spell(moment: Timestamp) -> String {
    format!("{moment:.3}")
}
