//! A call that gave no result, in the form that an agent acts on.

use std::{fmt, ops::Deref};

use serde::Serialize;
use serde_json::Value;
use skillsite_model::ErrorCode;
use skillsite_schema::Violation;

use crate::sandbox::{self, Denial, Limit};

/// Why a call gave no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The skill has no endpoint or command, or declares one that cannot be used.
    NotCallable,
    /// The input does not fit the schema. Nothing was sent.
    InvalidInput,
    /// The endpoint is on another origin than the site. Nothing was sent.
    HostNotAllowed,
    /// The user has not tied the endpoint's key to its origin. Nothing was sent.
    KeyNotAllowed,
    /// The variable for the endpoint's key holds none. Nothing was sent.
    KeyMissing,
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
    /// The command exited with an error.
    CommandError,
    /// The command was stopped at one of the sandbox's limits.
    LimitExceeded,
    /// The sandbox could not be set up, so the command was not started.
    NoSandbox,
    /// The command's files could not be fetched and verified, so it was not started.
    FilesUnavailable,
}

/// Who can mend a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// The one who made this call: the skill refuses its input, or it was not confirmed.
    Caller,
    /// The one who runs this program: a grant, a key or the sandbox is lacking.
    Setup,
    /// The skill, or the service behind it.
    Skill,
}

/// A call that gave no result. It is boxed, as it is large and rare.
#[derive(Debug, Serialize)]
pub struct Failure(Box<Details>);

/// All that is known of a failure.
#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct Details {
    /// The cause.
    pub code: Code,
    /// What happened.
    pub detail: String,
    /// What to do next: the skill's own advice where it has any.
    pub hint: String,
    /// Whether the same call is safe to repeat and may then succeed.
    pub retryable: bool,
    /// The seconds that the endpoint asks its callers to wait.
    pub retry_after: Option<u64>,
    /// The endpoint's HTTP status.
    pub status: Option<u16>,
    /// The command's exit code.
    pub exit_code: Option<u8>,
    /// How many requests were sent, or commands started.
    pub attempts: Option<u32>,
    /// The entry of the skill's `error_codes` that applies.
    pub advice: Option<ErrorCode>,
    /// Where the input or the answer breaks its schema.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
    /// An input that is valid.
    pub example: Option<Value>,
    /// The input's schema, where no valid input is known.
    pub schema: Option<Value>,
    /// The start of the endpoint's answer, or of the command's output.
    pub response: Option<String>,
    /// The start and the end of the command's standard error.
    pub stderr: Option<String>,
    /// What the sandbox seems to have refused the command.
    #[serde(skip)]
    pub denial: Option<Denial>,
    /// The limit that stopped the command, if the caller can raise it.
    #[serde(skip)]
    pub limit: Option<Limit>,
    /// Whether the output itself names one of the skill's `error_codes`.
    #[serde(skip)]
    pub(super) is_declared: bool,
}

impl Code {
    /// Its name in JSON and in the call log.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotCallable => "not_callable",
            Self::InvalidInput => "invalid_input",
            Self::HostNotAllowed => "host_not_allowed",
            Self::KeyNotAllowed => "key_not_allowed",
            Self::KeyMissing => "key_missing",
            Self::NotConfirmed => "not_confirmed",
            Self::Unreachable => "unreachable",
            Self::Timeout => "timeout",
            Self::EndpointError => "endpoint_error",
            Self::InvalidOutput => "invalid_output",
            Self::CommandError => "command_error",
            Self::LimitExceeded => "limit_exceeded",
            Self::NoSandbox => "no_sandbox",
            Self::FilesUnavailable => "files_unavailable",
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Self::NotCallable => "Read the skill and follow it.",
            Self::InvalidInput => "Correct the input and call again.",
            Self::HostNotAllowed => "Ask the user whether they trust that host.",
            Self::KeyNotAllowed => "Ask the user whether that origin may see that variable.",
            Self::KeyMissing => "Ask the user to set the variable. Do not ask for its value.",
            Self::NotConfirmed => "Ask the user whether they agree.",
            _ => "Tell the user that the call failed. Do not guess its result.",
        }
    }
}

impl Failure {
    pub(super) fn new(code: Code, detail: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            detail: detail.into(),
            hint: code.hint().into(),
            retryable: false,
            retry_after: None,
            status: None,
            exit_code: None,
            attempts: None,
            advice: None,
            violations: Vec::new(),
            example: None,
            schema: None,
            response: None,
            stderr: None,
            denial: None,
            limit: None,
            is_declared: false,
        }))
    }

    /// A call that is not made, since a path or a variable cannot be granted.
    pub fn bad_grant(error: &sandbox::Error) -> Self {
        Self::new(Code::NoSandbox, format!("Nothing was started: {error}."))
    }

    /// Replaces the hint, for a caller that knows how its user can act on it.
    pub fn with_hint(self, hint: &str) -> Self {
        self.with(|details| details.hint = hint.to_owned())
    }

    pub(super) fn with(mut self, add: impl FnOnce(&mut Details)) -> Self {
        add(&mut self.0);
        self
    }

    /// Adds an entry of the skill's `error_codes`, whose action becomes the hint.
    pub(super) fn advised(self, advice: Option<&ErrorCode>) -> Self {
        let Some(advice) = advice else { return self };
        self.with(|details| {
            if let Some(action) = &advice.action {
                details.hint.clone_from(action);
            }
            details.advice = Some(advice.clone());
        })
    }

    /// Adds the skill's advice for the failure's own code, such as `timeout`.
    pub(super) fn advised_by_code(self, known: &[ErrorCode]) -> Self {
        let name = self.code.name().to_owned();
        self.advised(advice(known, &[name]))
    }

    /// Who can mend it.
    pub fn blame(&self) -> Blame {
        match self.code {
            Code::InvalidInput | Code::NotConfirmed => Blame::Caller,
            Code::HostNotAllowed
            | Code::KeyNotAllowed
            | Code::KeyMissing
            | Code::NoSandbox
            | Code::FilesUnavailable => Blame::Setup,
            Code::CommandError if self.denial.is_some() => Blame::Setup,
            Code::CommandError if self.is_declared => Blame::Caller,
            Code::EndpointError => match self.status {
                Some(200..300) if self.is_declared => Blame::Caller,
                Some(401 | 403 | 407) => Blame::Setup,
                Some(408 | 429) => Blame::Skill,
                Some(400..500) => Blame::Caller,
                _ => Blame::Skill,
            },
            Code::NotCallable
            | Code::Unreachable
            | Code::Timeout
            | Code::InvalidOutput
            | Code::CommandError
            | Code::LimitExceeded => Blame::Skill,
        }
    }

    /// Whether an entry of the skill's `error_codes` applies.
    pub fn has_advice(&self) -> bool {
        self.advice.is_some()
    }

    /// Whether a request was sent or a command started.
    pub fn was_attempted(&self) -> bool {
        self.attempts.is_some()
    }

    /// The failure's name in the call log. It never comes from the input or the answer.
    pub fn outcome(&self) -> String {
        match (&self.advice, self.status) {
            (Some(advice), _) => advice.code.clone(),
            (None, Some(status @ 300..)) => status.to_string(),
            (None, _) => self.code.name().to_owned(),
        }
    }
}

/// The entry for the first of these names that has one. Authors write `429`, `HTTP 429`, `5xx`
/// and `Timeout`.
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
