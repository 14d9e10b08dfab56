//! RFC 9457 problem documents: the server's errors, the client's, and the tombstones in dist.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Date, ProblemCode, SkillId, SkillRef, Unresolved, Version, VersionEntry, VersionList, text,
};

/// A long history would cost an agent more tokens than the skill it asked for.
const MAX_AVAILABLE: usize = 100;

/// What went wrong, and what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// The HTTP status. In a static file, 410 here marks a tombstone.
    pub status: u16,
    /// The name of the status.
    pub title: String,
    /// A name for the cause, which programs can match on.
    #[schemars(with = "String")]
    pub code: ProblemCode,
    /// What happened.
    pub detail: String,
    /// What to do next.
    pub hint: String,
    /// Whether the same request may succeed later.
    pub retryable: bool,
    /// The skill that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<SkillId>,
    /// The retired version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    /// The versions that can be had, newest first, up to 100.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub available: Option<Vec<Version>>,
    /// What to use instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor: Option<SkillRef>,
    /// Why the version was retired.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Known ids that resemble the unknown one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<SkillId>,
}

impl Problem {
    /// A problem that is about no skill in particular.
    pub fn new(code: ProblemCode, detail: impl Into<String>, hint: impl Into<String>) -> Self {
        let status = code.status();
        Self {
            status,
            title: title(status).to_owned(),
            code,
            detail: detail.into(),
            hint: hint.into(),
            retryable: is_retryable(status),
            id: None,
            version: None,
            available: None,
            successor: None,
            reason: None,
            nearest: Vec::new(),
        }
    }

    /// Passes on the status that another party gave, in place of the code's own.
    pub fn with_status(self, status: u16) -> Self {
        Self { status, title: title(status).to_owned(), retryable: is_retryable(status), ..self }
    }

    /// 400: a parameter cannot be used.
    pub fn invalid_parameter(detail: impl Into<String>, example: &str) -> Self {
        Self::new(ProblemCode::InvalidParameter, detail, format!("For example: {example}"))
    }

    /// 404: the version has no such file.
    pub fn unknown_file(id: &SkillId, version: &Version) -> Self {
        let detail = format!("{id} {version} has no such file.");
        Self::new(
            ProblemCode::UnknownPath,
            detail,
            "The `files` of its document lists what it has.",
        )
    }

    /// 404: no skill has that id.
    pub fn unknown_skill<'a>(asked: &str, known: impl IntoIterator<Item = &'a SkillId>) -> Self {
        let nearest = text::nearest(asked, known.into_iter().map(SkillId::as_str), 3);
        let hint = if nearest.is_empty() {
            "Choose a skill from index.json. If none fits, ask the user.".to_owned()
        } else {
            format!("Did you mean {}?", nearest.join(" or "))
        };
        let detail = format!("There is no skill `{}`.", text::one_line(&text::shorten(asked, 80)));
        let nearest = nearest.into_iter().flat_map(str::parse).collect();
        Self { nearest, ..Self::new(ProblemCode::UnknownSkill, detail, hint) }
    }

    /// 400: the range for that skill cannot be read.
    pub fn invalid_range(list: &VersionList, cause: &crate::ParseError, today: Date) -> Self {
        let example = list.available(today).next().map_or("1.0.0".to_owned(), Version::to_string);
        let hint = format!("Use an npm range or `latest`, for example version=^{example}");
        Self::new(ProblemCode::InvalidRange, format!("{cause}."), hint).about(list, today)
    }

    /// 409 or 410: why the range gave no version.
    pub fn unresolved(
        list: &VersionList,
        range: &crate::Range,
        why: Unresolved<&VersionEntry>,
        today: Date,
    ) -> Self {
        match why {
            Unresolved::Retired(entry) => Self::retired(list, entry, today),
            Unresolved::NoMatch => {
                let detail = format!("No version of {} is in the range `{range}`.", list.id);
                let hint = "Ask for one of the available versions, or tell the user.";
                Self::new(ProblemCode::NoMatchingVersion, detail, hint).about(list, today)
            }
        }
    }

    /// 410: the tombstone of one version.
    pub fn retired(list: &VersionList, entry: &VersionEntry, today: Date) -> Self {
        let hint = match (&entry.successor, list.available(today).next()) {
            (Some(successor), _) => format!("Use {successor} instead."),
            (None, Some(_)) => {
                "Ask for one of the available versions, or tell the user.".to_owned()
            }
            (None, None) => "Nothing replaces it. Tell the user.".to_owned(),
        };
        let detail = format!("{} {} is retired.", list.id, entry.version);
        Self {
            version: Some(entry.version.clone()),
            successor: entry.successor.clone(),
            reason: entry.reason.clone(),
            ..Self::new(ProblemCode::VersionRetired, detail, hint).about(list, today)
        }
    }

    /// Adds the skill's id and the versions that can be had.
    pub fn about(self, list: &VersionList, today: Date) -> Self {
        let available = list.available(today).take(MAX_AVAILABLE).cloned().collect();
        Self { id: Some(list.id.clone()), available: Some(available), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}

fn is_retryable(status: u16) -> bool {
    matches!(status, 408 | 429 | 503)
}

fn title(status: u16) -> &'static str {
    match status {
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        408 => "Request Timeout",
        409 => "Conflict",
        410 => "Gone",
        413 => "Content Too Large",
        414 => "URI Too Long",
        415 => "Unsupported Media Type",
        422 => "Unprocessable Content",
        429 => "Too Many Requests",
        502 => "Bad Gateway",
        503 => "Service Unavailable",
        504 => "Gateway Timeout",
        _ => "Error",
    }
}
