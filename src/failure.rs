//! How a command ends when it does not succeed.

use std::{
    error::Error,
    fmt::{self, Display},
    process::ExitCode,
};

use crate::console;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// An exit code, and what is left to say about it.
#[derive(Debug)]
pub(crate) struct Failure {
    code: u8,
    message: Option<String>,
    hint: Option<String>,
}

impl Failure {
    /// The input or the answer has a problem, which the command has already printed.
    pub(crate) const REPORTED: Self = Self { code: 1, message: None, hint: None };

    /// The input or the answer has a problem.
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: Some(message.to_string()), ..Self::REPORTED }
    }

    /// The command was called wrongly.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { code: 2, ..Self::new(message) }
    }

    /// Exits with a script's code in place of our own.
    pub(crate) fn with_code(self, code: u8) -> Self {
        Self { code, ..self }
    }

    /// Adds what to do next.
    pub(crate) fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// What went wrong, for a command that goes on regardless.
    pub(crate) fn message(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }

    pub(crate) fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            console::error(message);
        }
        if let Some(hint) = self.hint {
            console::hint(hint);
        }
        ExitCode::from(self.code)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = [("error", &self.message), ("hint", &self.hint)];
        let mut lines = lines.into_iter().filter_map(|(label, text)| Some((label, text.as_ref()?)));
        lines.try_for_each(|(label, text)| writeln!(f, "{label}: {text}"))
    }
}

/// Every error of this workspace names its file and its cause in its own message.
impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
