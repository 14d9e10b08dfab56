//! Judges an endpoint's answer. A result is only ever what the endpoint sent.

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;
use skillsite_client::http::Answer;

use crate::call::{
    Code, Failure,
    context::Context,
    failure::advice,
    output::{self, Verdict},
    secrets::Secrets,
};

/// The result as JSON text, or why the answer holds none.
pub(super) fn judge(
    answer: &Answer,
    context: &Context,
    secrets: &Secrets,
) -> Result<String, Failure> {
    let kind = answer.header("content-type").unwrap_or_default().to_ascii_lowercase();
    // JSON is UTF-8 whatever a header says, and a page is what a proxy or a login sends.
    let is_text = kind.starts_with("text/") && !kind.starts_with("text/html");
    let charset = kind.split_once("charset=").filter(|_| is_text).map(|it| it.1.trim_matches('"'));
    let encoding = charset.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (sent, encoding, is_garbled) = encoding.unwrap_or(UTF_8).decode(&answer.body);
    let body = secrets.hide_in_result(&sent);
    let parsed = serde_json::from_str::<Value>(&body);
    let status = answer.status;
    let with_answer = |failure: Failure| {
        failure.with(|it| {
            it.status = Some(status);
            it.response = output::quote(&body, secrets);
        })
    };
    let fail = |code, detail: String| with_answer(Failure::new(code, detail));

    let known = &context.definition.error_codes;
    let verdict = if status / 100 == 2 { Verdict::Succeeded } else { Verdict::Failed };
    let declared = output::declared_error(parsed.as_ref().ok(), verdict, known);
    if verdict == Verdict::Failed || declared.is_some() {
        let for_status = advice(known, &[status.to_string(), format!("{}xx", status / 100)]);
        let detail = match answer.header("location") {
            Some(target) if status / 100 == 3 => {
                let target = secrets.hide(target);
                format!("The endpoint redirects to {target}, and a call follows no redirect.")
            }
            _ => format!("The endpoint answered {status} with an error."),
        };
        let failure = fail(Code::EndpointError, detail).advised(declared.or(for_status));
        return Err(failure.with(|it| it.is_declared = declared.is_some()));
    }
    if is_garbled {
        return Err(fail(Code::InvalidOutput, format!("The answer is not {}.", encoding.name())));
    }
    let (value, json) = match parsed {
        // The text is passed on as it came, so that no number loses a digit.
        Ok(value) => (value, body.trim().to_owned()),
        Err(_) if body.trim().is_empty() => (Value::Null, Value::Null.to_string()),
        Err(_) if is_text => (Value::from(&*body), Value::from(&*body).to_string()),
        Err(cause) => {
            return Err(fail(Code::InvalidOutput, format!("The answer is not JSON: {cause}.")));
        }
    };
    output::check(&value, &sent, context.outputs, secrets).map_err(with_answer)?;
    Ok(json)
}
