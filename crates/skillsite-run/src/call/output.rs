//! What is done with the output of an endpoint and of a command alike.

use serde_json::Value;
use skillsite_model::{ErrorCode, text};
use skillsite_schema::Validator;

use super::{Code, Failure, failure::advice, secrets::Secrets};

/// The most bytes that an endpoint may answer, or a command print.
pub(super) const MAX_BYTES: u64 = 32 << 20;
/// How much of a failed call's output is quoted.
const MAX_QUOTED: usize = 500;
/// Where JSON keeps the code of an error.
const CODE_FIELDS: [&str; 3] = ["/error/code", "/error_code", "/error"];

/// What an HTTP status or an exit code says of a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Succeeded,
    Failed,
}

/// The entry of the skill's `error_codes` that an output names.
pub(super) fn declared_error<'a>(
    output: Option<&Value>,
    verdict: Verdict,
    known: &'a [ErrorCode],
) -> Option<&'a ErrorCode> {
    // Unless the call has failed, a bare `code` may be a result.
    let bare = (verdict == Verdict::Failed).then_some("/code");
    let mut codes = Vec::new();
    for field in CODE_FIELDS.into_iter().chain(bare) {
        match output?.pointer(field) {
            Some(Value::String(code)) => codes.push(code.clone()),
            Some(code) => codes.push(code.to_string()),
            None => {}
        }
    }
    advice(known, &codes)
}

/// The start of an output, without any key.
pub(super) fn quote(output: &str, secrets: &Secrets) -> Option<String> {
    let quoted = text::shorten(&secrets.hide(output.trim()), MAX_QUOTED).into_owned();
    (!quoted.is_empty()).then_some(quoted)
}

/// Both ends of standard error, without any key: Node starts a stack trace with its message, and
/// Python ends one with it.
pub(super) fn quote_ends(stderr: &[u8], secrets: &Secrets) -> Option<String> {
    let text = secrets.hide(String::from_utf8_lossy(stderr).trim());
    let head_end = text.char_indices().nth(MAX_QUOTED);
    let tail_start = text.char_indices().nth_back(MAX_QUOTED);
    match head_end.zip(tail_start) {
        Some(((end, _), (start, _))) if end < start => {
            Some(format!("{}…{}", &text[..end], &text[start..]))
        }
        _ => (!text.is_empty()).then_some(text),
    }
}

/// Holds a result to the skill's `outputs`. `sent` is its text before any key was hidden.
pub(super) fn check(
    result: &Value,
    sent: &str,
    schema: Option<&Validator>,
    secrets: &Secrets,
) -> Result<(), Failure> {
    let Some(schema) = schema else { return Ok(()) };
    let mut violations = schema.check(result);
    // To hide a key can change a value's type or pattern, which is no fault of the skill.
    if !violations.is_empty()
        && let Ok(sent) = serde_json::from_str::<Value>(sent)
        && schema.check(&sent).is_empty()
    {
        return Ok(());
    }
    for violation in &mut violations {
        violation.path = secrets.hide(&violation.path);
        violation.message = secrets.hide(&violation.message);
    }
    let Some(first) = violations.first() else { return Ok(()) };
    let detail = format!("The answer does not fit the skill's outputs: {first}.");
    Err(Failure::new(Code::InvalidOutput, detail).with(|it| it.violations = violations))
}
