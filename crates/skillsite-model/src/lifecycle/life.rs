//! What is known of one version's life, and its status on a day.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Date, SkillId, SkillRef, Status, Version, text};

const MAX_QUOTED_REASON: usize = 2000;

/// The notice on a version that is on its way out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Deprecation {
    /// The day on which it was deprecated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Date>,
    /// The first day on which it is retired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sunset: Option<Date>,
    /// What to use instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor: Option<SkillRef>,
    /// Why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Deprecation {
    /// The notice in one line, for whoever uses that version.
    pub fn warning(&self, id: &SkillId, version: &Version) -> String {
        let mut warning = format!("{id} {version} is deprecated");
        if let Some(day) = self.sunset {
            warning += &format!(" and retires on {day}");
        }
        if let Some(reason) = &self.reason {
            warning += &format!(" ({})", text::shorten(&text::one_line(reason), MAX_QUOTED_REASON));
        }
        if let Some(successor) = &self.successor {
            warning += &format!("; use {successor}");
        }
        warning
    }
}

/// What is known of one version's life.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lifecycle {
    /// The day of its release.
    pub released: Option<Date>,
    /// The notice, once it is deprecated or retired.
    pub deprecation: Option<Deprecation>,
    /// Whether the author retired it outright, on the notice's `sunset` if that is known.
    pub retired: bool,
}

impl Lifecycle {
    /// The status on that day.
    pub fn status_on(&self, today: Date) -> Status {
        match self.sunset() {
            Some(sunset) if sunset <= today => Status::Retired,
            _ => self.status_before_sunset(),
        }
    }

    /// The status for callers that have no date: only an outright retirement counts as one.
    pub fn status_before_sunset(&self) -> Status {
        if self.retired {
            Status::Retired
        } else if self.deprecation.is_some() {
            Status::Deprecated
        } else {
            Status::Active
        }
    }

    /// The first day on which it is retired, if there is one.
    pub fn sunset(&self) -> Option<Date> {
        self.deprecation.as_ref()?.sunset
    }

    pub(super) fn end(&self) -> End {
        match self.sunset() {
            Some(sunset) => End::On(sunset),
            None if self.retired => End::Past,
            None => End::Never,
        }
    }
}

/// When a version stops being served, from earliest to latest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Past,
    On(Date),
    Never,
}
