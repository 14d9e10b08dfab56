//! What becomes of an HTTP/1 connection whose request was answered without reading its body.
//!
//! Left alone, hyper would close it without a word, and the client's next request would fail.

use std::net::IpAddr;

use http_body_util::BodyExt;
use hyper::{
    Request, Response, Version,
    body::{Body as _, Incoming},
    header::{CONNECTION, EXPECT, HeaderValue},
};

use super::Handler;
use crate::http::Body;

/// To skip more would cost more than a new connection, and hold large buffers under overload.
const MAX_SKIPPED_BYTES: u64 = 64 << 10;

/// Answers, and then skips the rest of the body, or else says that the connection will close.
pub(super) async fn answer(
    handler: &impl Handler,
    request: Request<Incoming>,
    peer: IpAddr,
) -> Response<Body> {
    let is_http2 = request.version() == Version::HTTP_2;
    // Such a client may never send its body once it has an answer.
    let expects_continue = request.headers().contains_key(EXPECT);
    let (head, mut body) = request.into_parts();
    let mut response = handler.answer(Request::from_parts(head, &mut body), peer).await;
    match body.size_hint().exact() {
        _ if is_http2 => {}
        Some(0) => {}
        Some(..=MAX_SKIPPED_BYTES) if !expects_continue => {
            // It ends with the connection, at the latest.
            tokio::spawn(async move { while let Some(Ok(_)) = body.frame().await {} });
        }
        // A body in chunks does not tell whether it was read, but one that was taken must have been.
        None if response.status().is_success() => {}
        _ => {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
    }
    response
}
