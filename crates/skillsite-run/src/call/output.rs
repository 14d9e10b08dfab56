//! What is done with the output of an endpoint and of a command alike.

use serde_json::Value;
use skillsite_model::text;
use skillsite_schema::Validator;

use super::{Code, Failure, secrets::Secrets};

/// The most bytes that an endpoint may answer, or a command print.
pub(super) const MAX_BYTES: u64 = 32 << 20;
/// How much of a failed call's output is quoted.
pub(super) const MAX_QUOTED: usize = 500;
/// Where JSON keeps the code of an error.
const CODE_FIELDS: [&str; 3] = ["/error/code", "/error_code", "/error"];

/// The error codes in an output. Unless the call has failed, a bare `code` may be a result.
pub(super) fn error_codes(output: Option<&Value>, has_failed: bool) -> Vec<String> {
    let fields = CODE_FIELDS.into_iter().chain(has_failed.then_some("/code"));
    let codes = fields.filter_map(|field| output?.pointer(field));
    codes.map(|code| code.as_str().map_or_else(|| code.to_string(), str::to_owned)).collect()
}

/// The start of an output, without any key.
pub(super) fn quote(output: &str, secrets: &Secrets) -> Option<String> {
    let quoted = text::shorten(&secrets.hide(output.trim()), MAX_QUOTED).into_owned();
    (!quoted.is_empty()).then_some(quoted)
}

/// Holds a result to the skill's `outputs`.
pub(super) fn check(
    result: &Value,
    schema: Option<&Validator>,
    secrets: &Secrets,
) -> Result<(), Failure> {
    let mut violations = schema.map(|schema| schema.check(result)).unwrap_or_default();
    for violation in &mut violations {
        violation.path = secrets.hide(&violation.path);
        violation.message = secrets.hide(&violation.message);
    }
    let Some(first) = violations.first() else { return Ok(()) };
    let detail = format!("The answer does not fit the skill's outputs: {first}.");
    Err(Failure::new(Code::InvalidOutput, detail).with(|it| it.violations = violations))
}
