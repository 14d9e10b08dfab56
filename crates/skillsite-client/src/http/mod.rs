//! One HTTP exchange, and the rules for repeating it. The caller follows redirects and says which
//! failures are transient, since reading a site and calling an endpoint differ in those.

mod proxy;
mod resolver;

use std::{
    io::Read,
    time::{Duration, SystemTime},
};

use ureq::{
    Agent,
    config::ConfigBuilder,
    http::{HeaderMap, Response},
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
    unversioned::transport::DefaultConnector,
};
use url::Url;

use resolver::CachingResolver;

/// How often a failed request is repeated, at most.
pub const MAX_RETRIES: u32 = 2;
/// The pause before the first retry.
pub(crate) const FIRST_PAUSE: Duration = Duration::from_millis(200);

/// A whole answer.
pub struct Answer {
    /// The HTTP status.
    pub status: u16,
    pub(crate) headers: HeaderMap,
    /// The body, decompressed.
    pub body: Vec<u8>,
}

/// Why there is no whole answer.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what it is")]
pub enum Fault {
    #[error("it timed out")]
    TimedOut,
    #[error("the answer is too large")]
    TooLarge,
    #[error("the answer was cut short")]
    CutShort,
    #[error("{0}")]
    Connection(String),
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::CutShort
            }
            ureq::Error::Io(error) => Self::Connection(error.to_string()),
            error => Self::Connection(error.to_string()),
        }
    }
}

/// The settings for requests to that URL's origin: the system's roots and proxy, and no redirects.
pub fn settings(url: &Url) -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .user_agent(concat!("skillsite/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .proxy(proxy::for_url(url))
        .http_status_as_error(false)
        .max_redirects(0)
}

/// An agent with these settings, for many requests to one host.
pub fn agent(settings: ConfigBuilder<AgentScope>) -> Agent {
    Agent::with_parts(settings.build(), DefaultConnector::default(), CachingResolver::default())
}

impl Answer {
    /// Reads a body of at most `limit` bytes, counted after decompression.
    pub fn read(response: Response<ureq::Body>, limit: u64) -> Result<Self, Fault> {
        let (head, reader) = response.into_parts();
        if reader.content_length().is_some_and(|length| length > limit) {
            return Err(Fault::TooLarge);
        }
        let mut body = Vec::new();
        reader.into_reader().take(limit + 1).read_to_end(&mut body).map_err(ureq::Error::from)?;
        if body.len() as u64 > limit {
            return Err(Fault::TooLarge);
        }
        Ok(Self { status: head.status.as_u16(), headers: head.headers, body })
    }

    /// The value of a header, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502..)
    }

    /// How long the server asks to be left alone.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        let until =
            || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
        value.parse().ok().map(Duration::from_secs).or_else(until)
    }
}

/// How one attempt ended.
pub enum Attempt<T, E> {
    /// It gave this result.
    Succeeded(T),
    /// Another attempt would not help, or would not be safe.
    Final(E),
    /// Another may succeed. The server may have said how long to wait for that.
    Transient(E, Option<Duration>),
}

/// Makes an attempt, and up to `max_retries` more while they fail transiently.
///
/// `attempt` is given its number, from 1. The pause before a retry doubles each time, and is at
/// least what the server asked for; `accept_pause` sees it first, and may give up instead.
pub fn retry<T, E>(
    max_retries: u32,
    attempt: impl Fn(u32) -> Attempt<T, E>,
    accept_pause: impl Fn(&E, Duration) -> bool,
) -> Result<T, E> {
    let mut retries = 0;
    loop {
        let (error, retry_after) = match attempt(retries + 1) {
            Attempt::Succeeded(result) => return Ok(result),
            Attempt::Final(error) => return Err(error),
            Attempt::Transient(error, retry_after) => (error, retry_after),
        };
        let pause = retry_after.unwrap_or_default().max(FIRST_PAUSE * (1 << retries));
        if retries == max_retries || !accept_pause(&error, pause) {
            return Err(error);
        }
        std::thread::sleep(pause);
        retries += 1;
    }
}
