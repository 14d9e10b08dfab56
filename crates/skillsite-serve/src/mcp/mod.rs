//! MCP at `/mcp`, for both generations of the protocol. It keeps no session, so any copy of the
//! server can answer any request.

mod handler;
mod resources;
mod tools;

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    Request, Response,
    body::Incoming,
    header::{self, HeaderValue},
    http::request::Parts,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use skillsite_model::{Problem, text};
use tokio::sync::Semaphore;

use self::handler::Handler;
use crate::{
    Options,
    halt::Attempt,
    http::{Audience, Reply},
    library::{Library, SLOW_ANSWERS},
    visit::Visit,
};

const MAX_MESSAGE_BYTES: usize = 64 << 10;

pub(crate) struct Mcp {
    library: Arc<Library>,
    /// An answer may hold a large file several times over until it is encoded.
    turns: Semaphore,
    is_private: bool,
    timeout: Duration,
}

impl Mcp {
    pub(crate) fn new(library: Arc<Library>, options: &Options) -> Self {
        let is_private = options.audience() != Audience::Anyone;
        Self { library, turns: Semaphore::new(SLOW_ANSWERS), is_private, timeout: options.timeout }
    }

    pub(crate) async fn answer(&self, request: Parts, body: Incoming, visit: &mut Visit) -> Reply {
        self.exchange(request, body, visit).await.unwrap_or_else(|halt| {
            visit.note(|record| record.status = 0);
            Reply::problem(&halt.into_problem())
        })
    }

    async fn exchange(
        &self,
        mut request: Parts,
        body: Incoming,
        visit: &mut Visit,
    ) -> Attempt<Reply> {
        let message = self.read(body).await?;
        let _turn = self.turns.acquire().await;
        // Every answer is plain JSON, so a client need not accept event streams.
        let accepted = HeaderValue::from_static("application/json, text/event-stream");
        request.headers.insert(header::ACCEPT, accepted);

        let notes = Arc::new(Mutex::new(visit.clone()));
        let handler = Handler::new(self.library.clone(), notes.clone(), self.is_private);
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();
        let sessions = Arc::new(NeverSessionManager::default());
        let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
        let response = service.handle(Request::from_parts(request, Full::new(message))).await;
        visit.clone_from(&notes.lock().unwrap_or_else(PoisonError::into_inner));

        let (head, body) = response.into_parts();
        let Ok(body) = body.collect().await;
        let body = self.library.store().hold(body.to_bytes())?;
        // rmcp refuses a wrong header in bare text.
        if head.status.is_client_error() && !head.headers.contains_key(header::CONTENT_TYPE) {
            let detail = format!("{}.", text::shorten(&String::from_utf8_lossy(&body), 200));
            let hint = "Send the headers that MCP's Streamable HTTP transport asks for.";
            return Err(Problem::new(head.status.as_u16(), "invalid_header", detail, hint).into());
        }
        let reply = Reply::from(Response::from_parts(head, body.into()));
        Ok(reply.with_static(header::CACHE_CONTROL, "private, no-store"))
    }

    async fn read(&self, body: Incoming) -> Attempt<Bytes> {
        let whole = Limited::new(body, MAX_MESSAGE_BYTES).collect();
        let (status, code, detail) = match tokio::time::timeout(self.timeout, whole).await {
            Ok(Ok(whole)) => return Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<http_body_util::LengthLimitError>() => (
                413,
                "message_too_large",
                format!("The message is over {MAX_MESSAGE_BYTES} bytes."),
            ),
            Ok(Err(_)) => (400, "invalid_body", "The message is cut short.".to_owned()),
            Err(_) => (408, "timeout", "The message took too long to arrive.".to_owned()),
        };
        Err(Problem::new(status, code, detail, "Send one small JSON-RPC message.").into())
    }
}
