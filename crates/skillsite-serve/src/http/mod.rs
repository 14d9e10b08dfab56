//! HTTP semantics: validators, codings, caching and problem documents. Nothing here knows skills.

mod body;
pub(crate) mod negotiate;
pub(crate) mod query;

pub use body::{Body, RequestBody, read_body};
use hyper::{
    HeaderMap, Response, StatusCode,
    header::{self, HeaderName, HeaderValue},
};
use skillsite_model::{FileBytes, MediaType, Problem, ProblemCode, to_json};

use crate::{
    attempt::{Attempt, Thread},
    store::{Content, Encoding, Etags, Stored},
};

pub(crate) const JSON: &str = "application/json; charset=utf-8";
pub(crate) const HTML: &str = "text/html; charset=utf-8";
pub(crate) const PROBLEM: &str = "application/problem+json; charset=utf-8";
const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");
/// How long documents and indexes may be cached, in seconds.
pub(crate) const BRIEFLY: u64 = 60;
/// Below this, a compressed body saves less than its headers cost.
const MIN_COMPRESSED_BYTES: usize = 256;
/// Room for every header of an ordinary answer, so that the map never grows.
const USUAL_HEADERS: usize = 12;

/// An answer in the making.
pub(crate) struct Reply(Response<Body>);

/// Whom a site is for, which decides who may keep its answers and which web pages may read them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    Anyone,
    TokenHolders,
    /// It is a preview, which changes with every save and shows what is not to be published.
    Author,
}

/// What every answer to one request depends on.
#[derive(Clone, Copy)]
pub(crate) struct Exchange<'a> {
    pub(crate) headers: &'a HeaderMap,
    pub(crate) audience: Audience,
    pub(crate) thread: Thread,
}

impl Exchange<'_> {
    /// 200 with a JSON body, or 304.
    pub(crate) fn json(&self, content: &Content) -> Attempt<Reply> {
        let reply = self.content(content, const { HeaderValue::from_static(JSON) }, true)?;
        Ok(self.cached(reply, BRIEFLY))
    }

    /// 200 with a file, or 304.
    pub(crate) fn file(&self, path: &str, file: Stored, max_age: u64) -> Attempt<Reply> {
        let media_type = |bytes| {
            let MediaType { name, is_text } = MediaType::of(path, bytes);
            (text_value([name, if is_text { "; charset=utf-8" } else { "" }].concat()), is_text)
        };
        let reply = match file {
            Stored::Memory(content) => {
                let bytes = if content.is_text() { FileBytes::Text } else { FileBytes::Binary };
                let (media_type, is_text) = media_type(bytes);
                self.content(&content, media_type, is_text)?
            }
            Stored::Disk(file) => {
                let etags = Etags::new(&file.entry.sha256);
                let body = || Ok(Body::from(file));
                self.conditional(&etags, Encoding::Identity, media_type(FileBytes::Unread).0, body)?
            }
        };
        Ok(self.cached(reply, max_age))
    }

    /// 302 to a relative URL.
    pub(crate) fn redirect(&self, location: String) -> Reply {
        let reply = Reply::new(StatusCode::FOUND).with(header::LOCATION, text_value(location));
        self.cached(reply, BRIEFLY)
    }

    fn content(&self, content: &Content, media_type: HeaderValue, is_text: bool) -> Attempt<Reply> {
        let varies = is_text && content.bytes.len() >= MIN_COMPRESSED_BYTES;
        let encoding = if varies { negotiate::encoding(self.headers) } else { Encoding::Identity };
        let body = || content.encoded(encoding, self.thread).map(Body::from);
        let reply = self.conditional(&content.etags, encoding, media_type, body)?;
        const BY_CODING: HeaderValue = HeaderValue::from_static("accept-encoding");
        Ok(if varies { reply.with(header::VARY, BY_CODING) } else { reply })
    }

    fn conditional(
        &self,
        etags: &Etags,
        encoding: Encoding,
        media_type: HeaderValue,
        body: impl FnOnce() -> Attempt<Body>,
    ) -> Attempt<Reply> {
        // The ETag of a 304 tells a cache which of its copies to refresh.
        if let Some(held) = negotiate::held(self.headers, etags, encoding) {
            return Ok(Reply::new(StatusCode::NOT_MODIFIED).with(header::ETAG, etags.of(held)));
        }
        let reply = Reply::new(StatusCode::OK).with_body(media_type, body()?);
        let reply = reply.with(header::ETAG, etags.of(encoding));
        Ok(match encoding {
            Encoding::Identity => reply,
            _ => reply.with_static(header::CONTENT_ENCODING, encoding.name()),
        })
    }

    fn cached(&self, reply: Reply, max_age: u64) -> Reply {
        let policy = match (self.audience, max_age) {
            (Audience::Anyone, BRIEFLY) => const { HeaderValue::from_static("public, max-age=60") },
            (Audience::Anyone, _) => text_value(format!("public, max-age={max_age}")),
            (Audience::TokenHolders, _) => text_value(format!("private, max-age={max_age}")),
            (Audience::Author, _) => HeaderValue::from_static("private, no-cache"),
        };
        reply.with(header::CACHE_CONTROL, policy)
    }
}

impl Reply {
    pub(crate) fn new(status: StatusCode) -> Self {
        let mut response = Response::new(Body::default());
        *response.status_mut() = status;
        *response.headers_mut() = HeaderMap::with_capacity(USUAL_HEADERS);
        Self(response)
    }

    /// An answer that no cache may keep.
    pub(crate) fn uncached(status: StatusCode, media_type: &'static str, body: Vec<u8>) -> Self {
        let reply = Self::new(status).with_body(HeaderValue::from_static(media_type), body.into());
        reply.with_static(header::CACHE_CONTROL, "private, no-store")
    }

    pub(crate) fn problem(problem: &Problem) -> Self {
        let status = status_of(problem);
        let reply = Self::uncached(status, PROBLEM, to_json(problem));
        match status {
            StatusCode::SERVICE_UNAVAILABLE => reply.with_static(header::RETRY_AFTER, "1"),
            _ => reply,
        }
    }

    /// 405, with the methods that the path does take.
    pub(crate) fn wrong_method(allowed: &'static str) -> Self {
        let detail = "This path does not take that method; the server only reads.";
        let problem =
            Problem::new(ProblemCode::MethodNotAllowed, detail, format!("Use {allowed}."));
        Self::problem(&problem).with_static(header::ALLOW, allowed)
    }

    /// The answer to `OPTIONS`, which is the same whether or not the path exists.
    pub(crate) fn preflight(allowed: &'static str) -> Self {
        Self::new(StatusCode::NO_CONTENT)
            .with_static(header::ALLOW, allowed)
            .with_static(header::ACCESS_CONTROL_ALLOW_METHODS, allowed)
            // The wildcard covers every header but `Authorization`.
            .with_static(
                header::ACCESS_CONTROL_ALLOW_HEADERS,
                "authorization, if-none-match, x-agent-id, *",
            )
            .with_static(header::ACCESS_CONTROL_MAX_AGE, "86400")
    }

    pub(crate) fn with(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.headers_mut().insert(name, value);
        self
    }

    pub(crate) fn with_static(self, name: HeaderName, value: &'static str) -> Self {
        self.with(name, HeaderValue::from_static(value))
    }

    /// Adds a header beside those of the same name.
    pub(crate) fn with_another(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.headers_mut().append(name, value);
        self
    }

    fn with_body(mut self, media_type: HeaderValue, body: Body) -> Self {
        *self.0.body_mut() = body;
        self.with(header::CONTENT_TYPE, media_type)
    }

    /// Adds what every answer carries, and leaves out the body where only the head was asked for.
    pub(crate) fn finish(self, audience: Audience, is_head: bool) -> Response<Body> {
        const ANY: HeaderValue = HeaderValue::from_static("*");
        let Self(mut response) = self;
        if audience != Audience::Author {
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, ANY);
            response.headers_mut().insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, ANY);
        }
        // Another site's page must not embed what a signed-in browser, or the author's, can fetch.
        if audience != Audience::Anyone {
            response.headers_mut().insert(RESOURCE_POLICY, HeaderValue::from_static("same-origin"));
        }
        if response.status() == StatusCode::NOT_MODIFIED {
            return response;
        }
        let nosniff = const { HeaderValue::from_static("nosniff") };
        response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
        if is_head {
            let size = hyper::body::Body::size_hint(&std::mem::take(response.body_mut())).lower();
            response.headers_mut().insert(header::CONTENT_LENGTH, size.into());
        }
        response
    }
}

impl From<Response<Body>> for Reply {
    fn from(response: Response<Body>) -> Self {
        Self(response)
    }
}

pub(crate) fn status_of(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.status).unwrap_or(StatusCode::BAD_REQUEST)
}

/// A header value made of validated or percent-encoded parts.
pub(crate) fn text_value(text: String) -> HeaderValue {
    HeaderValue::try_from(text).expect("the text has no control character")
}
