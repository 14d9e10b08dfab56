//! Failures in the form in which a model reads them.

use skillsite_client::Error;
use skillsite_model::{Problem, ProblemCode};

use crate::commands::site::{self, hints};

pub(super) fn to_problem(error: &Error) -> Box<Problem> {
    let mut problem = error.to_problem();
    // Only the user can mend a login, and needs to hear how.
    if let (Error::Refused { .. }, Some(hint)) = (error, hints::for_error(error)) {
        problem.hint = format!("Tell the user: {hint}.");
    }
    Box::new(problem)
}

pub(super) fn unusable_settings(failure: impl ToString) -> Box<Problem> {
    let detail = site::quoted(&failure.to_string());
    Box::new(Problem::new(ProblemCode::SiteError, detail, "Tell the user."))
}
