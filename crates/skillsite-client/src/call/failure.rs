//! A call that gave no result, in the form that an agent acts on.

use std::{fmt, ops::Deref};

use serde::Serialize;
use serde_json::Value;
use skillsite_model::{ErrorCode, validate::Violation};

/// Why a call gave no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    /// The skill has no endpoint, or declares one that cannot be used.
    NotCallable,
    /// The input does not fit the schema. Nothing was sent.
    InvalidInput,
    /// The endpoint is on another origin than the site. Nothing was sent.
    HostNotAllowed,
    /// The skill changes something, and nobody agreed. Nothing was sent.
    NotConfirmed,
    /// The endpoint could not be reached, or its answer broke off.
    Unreachable,
    /// The hard or the total timeout passed.
    Timeout,
    /// The endpoint answered with an error.
    EndpointError,
    /// The answer does not fit the schema.
    InvalidOutput,
}

/// A call that gave no result. It is boxed, as it is large and rare.
#[derive(Debug, Serialize)]
pub struct Failure(Box<Details>);

/// All that is known of a failure.
#[derive(Debug, Default, Serialize)]
pub struct Details {
    /// The name of the [`Code`].
    pub code: &'static str,
    /// What happened.
    pub detail: String,
    /// What to do next: the skill's own advice where it has any.
    pub hint: String,
    /// Whether the same call is safe to repeat and may then succeed.
    pub retryable: bool,
    /// The endpoint's HTTP status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// How many requests were sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// The entry of the skill's `error_codes` that applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<ErrorCode>,
    /// Where the input or the answer breaks its schema.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
    /// An input that is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    /// The input's schema, where no valid input is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Value>,
    /// The start of the endpoint's error answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<String>,
}

impl Code {
    fn name_and_hint(self) -> (&'static str, &'static str) {
        const TELL: &str = "Tell the user that the call failed. Do not guess its result.";
        match self {
            Self::NotCallable => ("not_callable", "Read the skill with `get` and follow it."),
            Self::InvalidInput => ("invalid_input", "Correct the input and call again."),
            Self::HostNotAllowed => {
                ("host_not_allowed", "If the user trusts that host, pass it to --allow-host.")
            }
            Self::NotConfirmed => ("not_confirmed", "Ask the user, and pass --yes if they agree."),
            Self::Unreachable => ("unreachable", TELL),
            Self::Timeout => ("timeout", TELL),
            Self::EndpointError => ("endpoint_error", TELL),
            Self::InvalidOutput => ("invalid_output", TELL),
        }
    }
}

impl Failure {
    pub(super) fn new(code: Code, detail: impl Into<String>) -> Self {
        let (code, hint) = code.name_and_hint();
        Self(Box::new(Details {
            code,
            detail: detail.into(),
            hint: hint.into(),
            ..Default::default()
        }))
    }

    pub(super) fn with(mut self, add: impl FnOnce(&mut Details)) -> Self {
        add(&mut self.0);
        self
    }

    /// Adds the skill's advice for the first of these names that it has any for.
    pub(super) fn advised(self, known: &[ErrorCode], names: &[String]) -> Self {
        let Some(advice) = advice(known, names) else { return self };
        self.with(|details| {
            if let Some(action) = &advice.action {
                details.hint.clone_from(action);
            }
            details.advice = Some(advice.clone());
        })
    }

    /// The failure's name in the call log. It never comes from the input or the answer.
    pub fn outcome(&self) -> String {
        match (&self.advice, self.status) {
            (Some(advice), _) => advice.code.clone(),
            (None, Some(status @ 300..)) => status.to_string(),
            (None, _) => self.code.to_owned(),
        }
    }
}

/// Authors write `429`, `HTTP 429`, `5xx` and `Timeout`.
pub(super) fn advice<'a>(known: &'a [ErrorCode], names: &[String]) -> Option<&'a ErrorCode> {
    let plain =
        |code: &str| code.to_lowercase().trim_start_matches("http").replace([' ', '_', '-'], "");
    names.iter().find_map(|name| known.iter().find(|it| plain(&it.code) == plain(name)))
}

impl Deref for Failure {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Failure {}
