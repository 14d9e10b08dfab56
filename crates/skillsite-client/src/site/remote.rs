//! GET requests to one site. No request leaves the site's host.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use skillsite_log::{COUNTS_LOADS_HEADER, LOOKUP_HEADER};
use skillsite_model::{
    Problem,
    layout::{DistPath, SkillPart},
    text,
};
use ureq::{
    Agent,
    http::{Response, Version},
};
use url::Url;

use super::{
    Options,
    throttle::{MANY, Permit, Throttle},
};
use crate::{
    Error, Result,
    http::{self, Answer, Attempt, FIRST_PAUSE, Fault, MAX_RETRIES},
};

const MAX_REDIRECTS: usize = 5;
/// A site that asks for a longer pause is reported as unavailable at once.
const MAX_PAUSE: Duration = Duration::from_secs(10);
/// A body that keeps trickling in is given this many timeouts.
const TIMEOUTS_FOR_BODY: u32 = 20;
/// An error page may be larger than the file that was asked for.
const MIN_LIMIT: u64 = 1 << 20;

pub(super) struct Remote {
    base: Url,
    options: Options,
    /// One for each scheme, since each may have a proxy of its own.
    http: OnceLock<Agent>,
    https: OnceLock<Agent>,
    throttle: Throttle,
    counts_loads: AtomicBool,
}

/// One file to fetch.
pub(super) struct Request<'a> {
    /// The path below the site, percent-encoded, with any query.
    pub(super) target: &'a str,
    pub(super) etag: Option<&'a str>,
    pub(super) limit: u64,
    pub(super) on_outage: OnOutage,
}

/// What to do if the site seems to be down.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnOutage {
    Retry,
    /// The caller can do without the answer.
    Fail,
}

impl Remote {
    pub(super) fn new(base: &Url, options: &Options) -> Self {
        Self {
            base: base.clone(),
            options: options.clone(),
            http: OnceLock::new(),
            https: OnceLock::new(),
            throttle: Throttle::new(),
            counts_loads: AtomicBool::new(false),
        }
    }

    /// Whether the site has said that it counts the requests for each document.
    pub(super) fn counts_loads(&self) -> bool {
        self.counts_loads.load(Ordering::Relaxed)
    }

    /// An answer with status 200, or 304 if the request has an ETag.
    pub(super) fn get(&self, request: &Request) -> Result<Answer> {
        let location = format!("{}{}", self.base, request.target);
        let mut url = Url::parse(&location).map_err(|cause| Error::invalid(&location, cause))?;
        for _ in 0..=MAX_REDIRECTS {
            let answer = self.get_with_retries(&url, request)?;
            if answer.header(COUNTS_LOADS_HEADER).is_some() {
                self.counts_loads.store(true, Ordering::Relaxed);
            }
            let target = answer.header("location").and_then(|target| url.join(target).ok());
            match (answer.status, target) {
                (200, _) => return Ok(answer),
                (304, _) if request.etag.is_some() => return Ok(answer),
                (300..400, Some(target)) if may_follow(&url, &target) => url = target,
                (300..400, Some(target)) => {
                    return Err(Error::Redirected { location, target: target.into() });
                }
                _ => return Err(self.refusal(location, &url, &answer)),
            }
        }
        Err(Error::invalid(location, "it redirects in a circle"))
    }

    /// Repeats a request while that may help. It keeps its turn meanwhile, so that under a rate
    /// limit no other request takes what it has waited for.
    fn get_with_retries(&self, url: &Url, request: &Request) -> Result<Answer> {
        loop {
            let permit = self.throttle.admit().map_err(|cause| unavailable(url, cause))?;
            let attempt = |_| self.attempt(url, request, &permit);
            match http::retry(MAX_RETRIES, attempt, |_, pause| pause <= MAX_PAUSE) {
                Ok(Some(answer)) => return Ok(answer),
                // The limit has been lowered, which can happen only a few times.
                Ok(None) => {}
                Err(error) => {
                    if let Error::Unavailable { cause, .. } = &error {
                        self.throttle.give_up(cause);
                    }
                    return Err(error);
                }
            }
        }
    }

    /// Succeeds with `None` if the request is to queue again, behind fewer others.
    fn attempt(
        &self,
        url: &Url,
        request: &Request,
        permit: &Permit,
    ) -> Attempt<Option<Answer>, Error> {
        let outage = |cause: String, pause| match request.on_outage {
            OnOutage::Retry => Attempt::Transient(unavailable(url, cause), pause),
            OnOutage::Fail => Attempt::Final(unavailable(url, cause)),
        };
        let answer = match self.send(url, request) {
            Ok(response) => self.read(response, request),
            Err(Fault::CutShort | Fault::Connection(_)) if permit.back_off(FIRST_PAUSE) => {
                return Attempt::Succeeded(None);
            }
            Err(fault) => Err(fault),
        };
        let answer = match answer {
            Ok(answer) if !answer.is_transient() => return Attempt::Succeeded(Some(answer)),
            Ok(answer) => answer,
            Err(Fault::TooLarge) => {
                let location = url.to_string();
                return Attempt::Final(Error::TooLarge { location, limit: request.limit });
            }
            // A timeout is not waited for twice.
            Err(fault @ Fault::TimedOut) => return Attempt::Final(unavailable(url, fault)),
            Err(fault) => return outage(fault.to_string(), None),
        };
        let pause = answer.retry_after().unwrap_or_default().max(FIRST_PAUSE);
        match answer.status {
            429 | 503 if pause <= MAX_PAUSE && permit.back_off(pause) => Attempt::Succeeded(None),
            429 => Attempt::Transient(unavailable(url, busy(&answer)), Some(pause)),
            _ => outage(busy(&answer), Some(pause)),
        }
    }

    fn send(
        &self,
        url: &Url,
        request: &Request,
    ) -> std::result::Result<Response<ureq::Body>, Fault> {
        let mut get = self.agent(url).get(url.as_str());
        for (name, value) in self.options.headers_for(&self.base, url) {
            get = get.header(name, value);
        }
        if let Some(etag) = request.etag {
            get = get.header("if-none-match", etag);
        }
        if self.options.is_one_of_several && is_version_list(request.target) {
            get = get.header(LOOKUP_HEADER, "1");
        }
        Ok(get.call()?)
    }

    fn read(
        &self,
        response: Response<ureq::Body>,
        request: &Request,
    ) -> std::result::Result<Answer, Fault> {
        let connection = response.headers().get("connection");
        let closes = connection.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"close"));
        if response.version() == Version::HTTP_11 && !closes {
            self.throttle.widen();
        }
        let is_file = response.status() == 200;
        Answer::read(response, if is_file { request.limit } else { request.limit.max(MIN_LIMIT) })
    }

    fn agent(&self, url: &Url) -> &Agent {
        let agent = if url.scheme() == "https" { &self.https } else { &self.http };
        agent.get_or_init(|| {
            let timeout = Some(self.options.timeout);
            let settings = http::settings(url)
                .max_idle_connections(MANY)
                .max_idle_connections_per_host(MANY)
                // Each connection has its own buffers, and these requests have no body.
                .input_buffer_size(64 << 10)
                .output_buffer_size(32 << 10)
                .timeout_resolve(timeout)
                .timeout_connect(timeout)
                .timeout_recv_response(timeout)
                .timeout_per_read(timeout)
                .timeout_recv_body(Some(self.options.timeout * TIMEOUTS_FOR_BODY));
            http::agent(settings)
        })
    }

    fn refusal(&self, location: String, url: &Url, answer: &Answer) -> Error {
        match (answer.status, serde_json::from_slice::<Problem>(&answer.body).ok()) {
            (404, _) => Error::Missing { location },
            (410, Some(problem)) => problem.into(),
            (status, problem) => {
                let detail = problem.map(|problem| {
                    format!(": {}", text::shorten(&text::one_line(&problem.detail), 200))
                });
                let denial = matches!(status, 401 | 403)
                    .then(|| self.options.credentials.denial(&self.base, url));
                Error::Refused { location, status, detail: detail.unwrap_or_default(), denial }
            }
        }
    }
}

fn is_version_list(path: &str) -> bool {
    matches!(DistPath::parse(path), DistPath::Skill(_, SkillPart::Versions))
}

/// A redirect may stay on its origin, or move to HTTPS on the same host.
fn may_follow(from: &Url, to: &Url) -> bool {
    let is_upgrade = (from.scheme(), to.scheme()) == ("http", "https") && from.host() == to.host();
    is_upgrade || from.origin() == to.origin()
}

fn unavailable(url: &Url, cause: impl ToString) -> Error {
    Error::Unavailable { location: url.to_string(), cause: cause.to_string() }
}

fn busy(answer: &Answer) -> String {
    let advice = answer.retry_after().map(|wait| format!("; try again in {} s", wait.as_secs()));
    format!("it answered {}{}", answer.status, advice.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_may_only_gain_https() {
        for (from, to, is_followed) in [
            ("http://a.example/x", "https://a.example/x", true),
            ("http://a.example:8080/x", "https://a.example:8443/x", true),
            ("https://a.example/x", "http://a.example/x", false),
            ("https://a.example/x", "https://a.example:8443/x", false),
            ("http://a.example/x", "https://b.example/x", false),
        ] {
            assert_eq!(may_follow(&from.parse().unwrap(), &to.parse().unwrap()), is_followed);
        }
    }
}
