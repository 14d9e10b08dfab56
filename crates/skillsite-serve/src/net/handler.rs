//! What a listener needs of the service behind it.

use std::net::IpAddr;

use hyper::{Request, Response};

use crate::http::{Body, RequestBody};

/// What answers the requests of a listener.
pub trait Handler: Clone + Send + Sync + 'static {
    /// Whether an answer may take longer than the timeout. Such a handler must set its own limits
    /// on time, and is spoken to in HTTP/1.1 only, since an HTTP/2 stream is timed as a whole.
    const IS_SLOW: bool;

    /// Answers one request from the client at `peer`.
    fn answer(
        &self,
        request: Request<impl RequestBody>,
        peer: IpAddr,
    ) -> impl Future<Output = Response<Body>> + Send;
}
