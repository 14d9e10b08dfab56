//! Judges an endpoint's answer. A result is only ever what the endpoint sent.

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;
use skillsite_client::http::Answer;

use crate::call::{Code, Failure, context::Context, failure::advice, output, secrets::Secrets};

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
    let (body, encoding, is_garbled) = encoding.unwrap_or(UTF_8).decode(&answer.body);
    let body = secrets.hide_in_result(&body);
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
    let has_failed = !(200..300).contains(&status);
    let mut names = output::error_codes(parsed.as_ref().ok(), has_failed);
    if has_failed || advice(known, &names).is_some() {
        names.extend([status.to_string(), format!("{}xx", status / 100)]);
        let detail = match answer.header("location") {
            Some(target) if status / 100 == 3 => {
                let target = secrets.hide(target);
                format!("The endpoint redirects to {target}, and a call follows no redirect.")
            }
            _ => format!("The endpoint answered {status} with an error."),
        };
        return Err(fail(Code::EndpointError, detail).advised(known, &names));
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
    output::check(&value, context.outputs, secrets).map_err(with_answer)?;
    Ok(json)
}
