//! Answers, and refusals as problem documents.

use std::time::Duration;

use bytes::Bytes;
use hyper::{
    Response, StatusCode,
    header::{self, HeaderName, HeaderValue},
};
use serde::Serialize;
use serde_json::{Value, json};
use skillsite_model::{JsonObject, Problem, ProblemCode, to_json};
use skillsite_run::{
    call::{Blame, Code, Failure},
    sandbox::Denial,
};
use skillsite_serve::{Body, parts};
use tokio::sync::OwnedSemaphorePermit;

use crate::queue::Place;

pub(crate) struct Answer {
    status: StatusCode,
    json: Vec<u8>,
    headers: Vec<(HeaderName, HeaderValue)>,
    /// The call's place in its skill's queue.
    place: Option<Place>,
}

/// A body that keeps its request's places until it is sent. That bounds the memory which clients
/// that read slowly can take.
struct HeldBody {
    json: Vec<u8>,
    _in_skill: Option<Place>,
    _in_gateway: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for HeldBody {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

impl Answer {
    pub(crate) fn ok(value: &impl Serialize) -> Self {
        Self::from_json(to_json(value))
    }

    pub(crate) fn from_json(json: Vec<u8>) -> Self {
        Self { status: StatusCode::OK, json, headers: Vec::new(), place: None }
    }

    pub(crate) fn with_headers(mut self, headers: Vec<(HeaderName, HeaderValue)>) -> Self {
        self.headers.extend(headers);
        self
    }

    pub(crate) fn holding(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub(crate) fn into_response(mut self, place: Option<OwnedSemaphorePermit>) -> Response<Body> {
        // People read these in a terminal, whose prompt should start a line.
        self.json.push(b'\n');
        let body = HeldBody { json: self.json, _in_skill: self.place, _in_gateway: place };
        let mut response = parts::private_json(self.status, Bytes::from_owner(body));
        response.headers_mut().extend(self.headers);
        response
    }
}

/// A problem document, with any members and headers of the gateway's own.
#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    pub(crate) problem: Box<Problem>,
    members: JsonObject,
    headers: Vec<(HeaderName, HeaderValue)>,
}

impl Refusal {
    pub(crate) fn new(
        code: ProblemCode,
        detail: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Problem::new(code, detail, hint).into()
    }

    /// A refusal with a code that only a gateway gives.
    pub(crate) fn own(
        status: u16,
        code: &str,
        detail: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Problem::new(ProblemCode::Other(code.to_owned()), detail, hint).with_status(status).into()
    }

    /// 503: a queue or a table is full.
    pub(crate) fn busy(detail: impl Into<String>) -> Self {
        let hint = "Nothing was done. Try again in a second; if this lasts, tell the user.";
        Self::new(ProblemCode::Busy, detail, hint).retry_after(Duration::from_secs(1))
    }

    pub(crate) fn retry_after(self, wait: Duration) -> Self {
        let seconds = (wait.as_secs_f64().ceil() as u64).max(1);
        self.with("retry_after", seconds).with_header(header::RETRY_AFTER, seconds.into())
    }

    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.members.insert(name.to_owned(), value.into());
        self
    }

    pub(crate) fn with_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.push((name, value));
        self
    }

    pub(crate) fn code(&self) -> String {
        json!(self.problem.code).as_str().unwrap_or_default().to_owned()
    }
}

impl From<Box<Problem>> for Refusal {
    fn from(problem: Box<Problem>) -> Self {
        Self { problem, members: JsonObject::new(), headers: Vec::new() }
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Box::new(problem).into()
    }
}

/// The engine's failure keeps all its members. Only the endpoint's `status` is renamed.
impl From<&Failure> for Refusal {
    fn from(failure: &Failure) -> Self {
        let status = match (failure.code, failure.blame()) {
            (Code::InvalidInput, _) => 400,
            (Code::NotCallable, _) => 409,
            (Code::Timeout, _) => 504,
            (_, Blame::Caller) => 422,
            _ => 502,
        };
        let hint = match failure.blame() {
            Blame::Setup if !failure.has_advice() => operator_hint(failure),
            _ => failure.hint.clone(),
        };
        let mut refusal = Self::own(status, failure.code.name(), failure.detail.clone(), hint);
        refusal.problem.retryable = failure.retryable;
        if let Value::Object(members) = json!(failure) {
            refusal.members = members;
        }
        refusal.members.shift_remove("hint");
        if let Some(status) = refusal.members.shift_remove("status") {
            refusal = refusal.with("endpoint_status", status);
        }
        if let Some(seconds) = failure.retry_after {
            refusal = refusal.retry_after(Duration::from_secs(seconds));
        }
        refusal
    }
}

/// The engine's own hints speak to whoever runs it, and here that is not the agent's user.
fn operator_hint(failure: &Failure) -> String {
    let remedy = match (failure.code, &failure.denial) {
        (Code::HostNotAllowed, _) => "must add that host to `allow_hosts`",
        (Code::KeyNotAllowed, _) => "must add that key to `allow_keys`",
        (_, Some(Denial::Read(_))) => "can add that path to the skill's `allow_read`",
        (_, Some(Denial::Write(_))) => "can add that path to the skill's `allow_write`",
        (_, Some(Denial::Network)) => "can give the skill `allow_net`",
        (_, Some(Denial::Variable(_))) => "can add that variable to the skill's `allow_env`",
        _ => "must mend this. Do not ask for a key",
    };
    format!("Tell the user: the gateway's operator {remedy}.")
}

impl From<Refusal> for Answer {
    fn from(Refusal { problem, members, headers }: Refusal) -> Self {
        let mut document = json!(problem);
        for (name, value) in members {
            document[name] = value;
        }
        let status = StatusCode::from_u16(problem.status).unwrap_or(StatusCode::BAD_GATEWAY);
        Self { status, json: to_json(&document), headers, place: None }
    }
}
