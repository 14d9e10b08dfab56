//! MCP at `/mcp`, for both generations of the protocol. It keeps no session, so any copy of the
//! server can answer any request.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use http_body_util::{BodyExt, Full};
use hyper::{
    Request, Response,
    header::{self, HeaderValue},
    http::request::Parts,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use skillsite_mcp::{Backend, CacheScope, Handler, Usage};
use skillsite_model::{
    Problem, ProblemCode,
    registry::{Registry, RegistryError},
    text,
};
use tokio::sync::Semaphore;

use crate::{
    Options,
    attempt::{Attempt, AttemptError},
    http::{Audience, Reply, RequestBody, read_body},
    scheduler::{SLOW_ANSWERS, Scheduler},
    visit::Visit,
};

const MAX_MESSAGE_BYTES: usize = 64 << 10;

pub(crate) struct Mcp {
    scheduler: Scheduler,
    /// An answer may hold a large file several times over until it is encoded.
    turns: Semaphore,
    scope: CacheScope,
    timeout: Duration,
}

impl Mcp {
    pub(crate) fn new(scheduler: Scheduler, options: &Options) -> Self {
        let is_public = options.audience() == Audience::Anyone;
        let scope = if is_public { CacheScope::Public } else { CacheScope::Private };
        Self { scheduler, turns: Semaphore::new(SLOW_ANSWERS), scope, timeout: options.timeout }
    }

    pub(crate) async fn answer(
        &self,
        request: Parts,
        body: impl RequestBody,
        visit: &mut Visit,
    ) -> Reply {
        self.exchange(request, body, visit).await.unwrap_or_else(|error| {
            visit.mcp_status = None;
            Reply::problem(&error.into_problem())
        })
    }

    async fn exchange(
        &self,
        mut request: Parts,
        body: impl RequestBody,
        visit: &mut Visit,
    ) -> Attempt<Reply> {
        let hint = "Send one small JSON-RPC message.";
        let message = read_body(body, MAX_MESSAGE_BYTES, self.timeout, hint).await;
        let message = message.map_err(AttemptError::Problem)?;
        let _turn = self.turns.acquire().await;
        // Every answer is plain JSON, so a client need not accept event streams.
        let accepted = HeaderValue::from_static("application/json, text/event-stream");
        request.headers.insert(header::ACCEPT, accepted);

        let backend = ServedSite { scheduler: self.scheduler.clone(), used: Arc::default() };
        let used = backend.used.clone();
        let scope = self.scope;
        let handler = move || Ok(Handler::new(backend.clone(), scope));
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();
        let sessions = Arc::new(NeverSessionManager::default());
        let service = StreamableHttpService::new(handler, sessions, config);
        let response = service.handle(Request::from_parts(request, Full::new(message))).await;
        if let Some((usage, status)) = used.lock().unwrap_or_else(PoisonError::into_inner).take() {
            visit.note_mcp(usage, status);
        }

        let (head, body) = response.into_parts();
        let Ok(body) = body.collect().await;
        let body = self.scheduler.library().store().hold(body.to_bytes())?;
        // rmcp refuses a wrong header in bare text.
        if head.status.is_client_error() && !head.headers.contains_key(header::CONTENT_TYPE) {
            let detail = format!("{}.", text::shorten(&String::from_utf8_lossy(&body), 200));
            let hint = "Send the headers that MCP's Streamable HTTP transport asks for.";
            let problem = Problem::new(ProblemCode::InvalidHeader, detail, hint);
            return Err(problem.with_status(head.status.as_u16()).into());
        }
        let reply = Reply::from(Response::from_parts(head, body.into()));
        Ok(reply.with_static(header::CACHE_CONTROL, "private, no-store"))
    }
}

/// The served site, as the handler of one message reaches it.
#[derive(Clone)]
struct ServedSite {
    scheduler: Scheduler,
    /// What the message used, and its status, once it is answered.
    used: Arc<Mutex<Option<(Usage, u16)>>>,
}

impl Backend for ServedSite {
    type Error = AttemptError;

    async fn run<T, Q>(&self, query: Q) -> Result<T, Box<Problem>>
    where
        T: Send + 'static,
        Q: Fn(&dyn Registry<Error = AttemptError>) -> Attempt<T> + Send + Sync + 'static,
    {
        self.scheduler
            .run_blocking(&mut Visit::default(), move |snapshot, _| query(&snapshot))
            .await
    }

    fn record(&self, usage: Usage, status: u16) {
        *self.used.lock().unwrap_or_else(PoisonError::into_inner) = Some((usage, status));
    }
}
