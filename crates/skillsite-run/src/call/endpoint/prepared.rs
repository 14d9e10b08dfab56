//! An endpoint with its open connections: who may call it, and the attempts of one call.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use serde_json::Value;
use skillsite_client::{
    Site,
    http::{self, Answer, Attempt, Fault, MAX_RETRIES},
};
use skillsite_model::{
    Endpoint,
    endpoint::{Auth, Place},
};
use ureq::Agent;
use url::{Origin, Url};

use super::{Request, answer, keys};
use crate::call::{
    Code, Consent, Failure, KeyTie, Options, Progress, context::Context, output, secrets::Secrets,
};

/// How many connections to one endpoint stay open between calls.
const IDLE_CONNECTIONS: usize = 64;

pub(in crate::call) struct PreparedEndpoint {
    endpoint: Endpoint,
    site_url: Option<Url>,
    site_options: skillsite_client::Options,
    /// Made at the first call, as its proxy depends on the origin, of which an input can be a part.
    pool: OnceLock<(Origin, Agent)>,
}

/// A request with all its headers and keys. It must never be shown.
pub(in crate::call) struct Authorized {
    request: Request,
    secrets: Secrets,
}

impl PreparedEndpoint {
    pub(in crate::call) fn new(site: &Site, endpoint: &Endpoint) -> Self {
        Self {
            endpoint: endpoint.clone(),
            site_url: site.address().url().cloned(),
            site_options: site.options().clone(),
            pool: OnceLock::new(),
        }
    }

    pub(in crate::call) fn request(&self, input: Value) -> Result<Request, Failure> {
        Request::new(&self.endpoint, self.site_url.as_ref(), input)
    }

    /// The host and the keys that the request needs beyond what is given.
    pub(in crate::call) fn missing(
        &self,
        request: &Request,
        options: &Options,
        given: &Consent,
    ) -> Consent {
        let mut missing = Consent::default();
        if !self.may_reach(request, &given.hosts) {
            missing.hosts.push(request.host().to_owned());
        }
        for auth in self.keys(options) {
            if !auth.optional && !keys::is_tied(auth, request, &given.keys) {
                missing.keys.push(KeyTie::to_origin_of(&auth.env, &request.url));
            }
        }
        missing
    }

    /// Adds the headers and keys, if the user allows the host and each key.
    pub(in crate::call) fn authorize(
        &self,
        request: &Request,
        options: &Options,
        consent: &Consent,
    ) -> Result<Authorized, Failure> {
        if !self.may_reach(request, &consent.hosts) {
            let detail = format!("The endpoint is on {}, not on the site.", request.host());
            return Err(Failure::new(Code::HostNotAllowed, detail));
        }
        let mut request = request.clone();
        let mut secrets = Secrets::default();
        // An input or a key may replace these.
        for (name, value) in self.base_headers(&request) {
            keys::note_header(&self.endpoint, name, &value, &mut secrets);
            request.headers.entry(name.to_owned()).or_insert(value);
        }
        for auth in self.keys(options) {
            keys::add(auth, &mut request, &consent.keys, &mut secrets)?;
        }
        for (name, value) in &options.headers {
            keys::note_header(&self.endpoint, name, value, &mut secrets);
            request.headers.insert(name.to_ascii_lowercase(), value.clone());
        }
        Ok(Authorized { request, secrets })
    }

    /// Sends the request, again if that is safe and may help, and gives the result as JSON text.
    pub(in crate::call) fn send(
        &self,
        authorized: &Authorized,
        context: &Context,
    ) -> Result<String, Failure> {
        let agent = self.agent(&authorized.request.url);
        let deadline = Instant::now() + context.timeouts.total;
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let retries = self.endpoint.retries.unwrap_or(u64::MAX).min(MAX_RETRIES.into());
        http::retry(
            retries as u32,
            |number| {
                let limit = context.timeout(number).min(time_left());
                attempt(&agent, authorized, number, limit, context)
            },
            |failure, pause| {
                let goes_on = pause < time_left() && !context.options.is_cancelled();
                if goes_on {
                    context.report(Progress::Retrying(failure, pause));
                }
                goes_on
            },
        )
    }

    /// The site's URL, if the request goes to its origin.
    fn own_site(&self, request: &Request) -> Option<&Url> {
        self.site_url.as_ref().filter(|site| site.origin() == request.url.origin())
    }

    fn may_reach(&self, request: &Request, hosts: &[String]) -> bool {
        self.own_site(request).is_some() || hosts.iter().any(|host| request.is_to(host))
    }

    /// Who is asking, which only the site is told, and the type of the body.
    fn base_headers(&self, request: &Request) -> Vec<(&'static str, String)> {
        let mut headers = match self.own_site(request) {
            Some(site) => self.site_options.headers_for(site, &request.url),
            None => Vec::new(),
        };
        if request.body.is_some() {
            let body = self.endpoint.effective_body();
            headers.push(("content-type", body.content_type().to_owned()));
        }
        headers
    }

    /// The endpoint's keys, without those whose header the user has set.
    fn keys<'a>(&'a self, options: &'a Options) -> impl Iterator<Item = &'a Auth> {
        self.endpoint.auth.iter().filter(|auth| {
            let header = match auth.slot() {
                (Place::Header, name) => name,
                (Place::Cookie, _) => "cookie",
                _ => return true,
            };
            !options.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(header))
        })
    }

    fn agent(&self, url: &Url) -> Agent {
        let (origin, agent) = self.pool.get_or_init(|| (url.origin(), new_agent(url)));
        if *origin == url.origin() { agent.clone() } else { new_agent(url) }
    }
}

fn new_agent(url: &Url) -> Agent {
    let settings = http::settings(url)
        .accept("application/json")
        .max_idle_connections(IDLE_CONNECTIONS)
        .max_idle_connections_per_host(IDLE_CONNECTIONS);
    http::agent(settings)
}

fn attempt(
    agent: &Agent,
    Authorized { request, secrets }: &Authorized,
    number: u32,
    limit: Duration,
    context: &Context,
) -> Attempt<String, Failure> {
    let (failure, is_transient, retry_after) =
        match context.watch(|| exchange(agent, request, limit)) {
            Ok(answer) => match answer::judge(&answer, context, secrets) {
                Ok(result) => return Attempt::Succeeded(result),
                Err(failure) => (failure, answer.is_transient(), answer.retry_after()),
            },
            Err(Fault::TooLarge) => {
                let detail =
                    format!("The answer is larger than the {} bytes allowed.", output::MAX_BYTES);
                (Failure::new(Code::InvalidOutput, detail), false, None)
            }
            Err(fault) => (unanswered(&fault, request, limit, secrets, context), true, None),
        };
    let retryable = is_transient && context.definition.is_idempotent();
    let failure = failure.with(|it| {
        it.retryable = retryable;
        it.retry_after = retry_after.map(|wait| wait.as_secs_f64().ceil() as u64);
        it.attempts = Some(number);
    });
    if retryable { Attempt::Transient(failure, retry_after) } else { Attempt::Final(failure) }
}

fn unanswered(
    fault: &Fault,
    request: &Request,
    limit: Duration,
    secrets: &Secrets,
    context: &Context,
) -> Failure {
    let (code, cause) = match fault {
        Fault::TimedOut => (Code::Timeout, format!("no answer in {} ms", limit.as_millis())),
        fault => (Code::Unreachable, secrets.hide(&fault.to_string())),
    };
    let doubt = if context.definition.is_idempotent() { "" } else { " It may have taken effect." };
    let detail = format!("The call to {} failed: {cause}.{doubt}", request.host());
    Failure::new(code, detail).advised_by_code(&context.definition.error_codes)
}

fn exchange(agent: &Agent, request: &Request, limit: Duration) -> Result<Answer, Fault> {
    let Request { method, url, headers, body } = request;
    let mut head = ureq::http::Request::builder().method(method.as_str()).uri(url.as_str());
    for (name, value) in headers {
        head = head.header(name, value);
    }
    let response = match body {
        Some(body) => run(agent, head.body(body.to_bytes()), limit),
        // Many servers refuse these without a `Content-Length`.
        None if matches!(method.as_str(), "POST" | "PUT" | "PATCH") => {
            run(agent, head.body(""), limit)
        }
        None => run(agent, head.body(()), limit),
    };
    Answer::read(response?, output::MAX_BYTES)
}

fn run(
    agent: &Agent,
    request: ureq::http::Result<ureq::http::Request<impl ureq::AsSendBody>>,
    limit: Duration,
) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
    agent.run(agent.configure_request(request?).timeout_global(Some(limit)).build())
}
