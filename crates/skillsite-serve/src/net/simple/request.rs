//! Recognises a simple request: one whole HTTP/1.1 `GET` that says nothing of a body or of its connection.

use std::mem::MaybeUninit;

use bytes::Bytes;
use http_body_util::Empty;
use hyper::{
    HeaderMap, Request, Uri,
    header::{self, HeaderName, HeaderValue},
};

use crate::net::target::needs_fixing;

/// More than a browser behind a proxy sends.
const MAX_HEADERS: usize = 48;

/// `None` unless the bytes are exactly one simple request.
pub(super) fn parse(bytes: &[u8]) -> Option<Request<Empty<Bytes>>> {
    let mut room = [const { MaybeUninit::uninit() }; MAX_HEADERS];
    let mut parsed = httparse::Request::new(&mut []);
    let status = parsed.parse_with_uninit_headers(bytes, &mut room).ok()?;
    let is_whole = status == httparse::Status::Complete(bytes.len());
    if !is_whole || parsed.method != Some("GET") || parsed.version != Some(1) {
        return None;
    }
    let target = parsed.path.filter(|target| !needs_fixing(target.as_bytes()))?;

    let mut headers = HeaderMap::with_capacity(parsed.headers.len());
    for header in parsed.headers {
        let name = HeaderName::from_bytes(header.name.as_bytes()).ok()?;
        if affects_connection(&name, header.value) {
            return None;
        }
        headers.append(name, HeaderValue::from_bytes(header.value).ok()?);
    }
    let mut request = Request::new(Empty::new());
    *request.uri_mut() = Uri::try_from(target).ok()?;
    *request.headers_mut() = headers;
    Some(request)
}

fn affects_connection(name: &HeaderName, value: &[u8]) -> bool {
    if name == header::CONNECTION {
        return !value.eq_ignore_ascii_case(b"keep-alive");
    }
    name == header::CONTENT_LENGTH
        || name == header::TRANSFER_ENCODING
        || name == header::EXPECT
        || name == header::UPGRADE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simple_request_keeps_its_target_and_every_header() {
        let text = "GET /a?b=%5E1 HTTP/1.1\r\nConnection: Keep-Alive\r\nA: 1\r\na:  2 \r\n\r\n";
        let request = parse(text.as_bytes()).unwrap();
        assert_eq!(request.uri(), "/a?b=%5E1");
        assert_eq!(Vec::from_iter(request.headers().get_all("a")), ["1", "2"]);
    }

    #[test]
    fn anything_else_is_left_to_hyper() {
        let simple = "GET / HTTP/1.1\r\nhost: a\r\n\r\n";
        assert!(parse(simple.as_bytes()).is_some());
        let too_many = "a: b\r\n".repeat(MAX_HEADERS) + "host";
        for (usual, other) in [
            ("GET", "HEAD"),
            ("GET", "POST"),
            ("1.1", "1.0"),
            ("GET / HTTP/1.1\r\nhost: a", "PRI * HTTP/2.0\r\n\r\nSM"),
            (" / ", " /?version=>=1 "),
            (" / ", " /é "),
            ("host: a", "Content-Length: 0"),
            ("host: a", "transfer-encoding: chunked"),
            ("host: a", "connection: keep-alive, close"),
            ("host: a", "expect: 100-continue"),
            ("host: a", "upgrade: h2c"),
            ("host: a", "content-length : 1"),
            ("host", &too_many),
            ("\r\n\r\n", "\r\n"),
            ("\r\n\r\n", "\r\n\r\nG"),
        ] {
            assert!(parse(simple.replace(usual, other).as_bytes()).is_none(), "{other}");
        }
    }
}
