//! One request from start to end: the gate, the route, the metrics and the log.

use std::{net::IpAddr, path::Path, sync::Arc, time::Instant};

use hyper::{Method, Request, Response, StatusCode, header::HeaderName, http::request::Parts};
use skillsite_log::COUNTS_LOADS_HEADER;
use skillsite_model::{Problem, ProblemCode, layout, registry::RegistryError};

use crate::{
    Error, Event, Options, PreviewExtras, PreviewReport,
    access::{AGENT_ID, Gate},
    attempt::{AttemptError, Thread},
    embedding::Embedding,
    http::{Audience, Body, JSON, Reply, RequestBody},
    library::Library,
    log::AccessLog,
    mcp::Mcp,
    metrics::Metrics,
    options::EventHandler,
    preview::{self, Preview},
    routes::{self, Target},
    scheduler::Scheduler,
    store::Store,
    visit::Visit,
};

/// How many large files a service without a [`Server`](crate::Server) sends at once.
const STREAMED_FILES: usize = 64;
const READS: &str = "GET, HEAD, OPTIONS";
const MAX_TARGET_BYTES: usize = 8 << 10;

/// Answers requests from a dist folder. Clones share one site.
#[derive(Clone)]
pub struct Service(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) library: Arc<Library>,
    pub(crate) gate: Gate,
    pub(crate) metrics: Metrics,
    pub(crate) log: Option<Arc<AccessLog>>,
    pub(crate) report: EventHandler,
    name: Option<String>,
    scheduler: Scheduler,
    mcp: Mcp,
    preview: Preview,
    audience: Audience,
}

/// What a site gets from the server that hosts it.
pub(crate) struct Surroundings {
    /// Its audience's name, if it is one of several.
    pub(crate) name: Option<String>,
    pub(crate) gate: Gate,
    pub(crate) log: Option<Arc<AccessLog>>,
    pub(crate) streamed_files: usize,
    pub(crate) report: EventHandler,
}

/// What is left to do for a request that cannot be answered on the spot.
enum Later {
    Mcp,
    Preview,
    Blocking,
}

impl Service {
    /// Loads and checks dist, and opens no socket. It notices no rebuild: call [`Self::reload`].
    pub fn new(
        dist: &Path,
        options: &Options,
        report: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let report: EventHandler = Arc::new(report);
        Self::open(dist, options, STREAMED_FILES, &report)
    }

    pub(crate) fn open(
        dist: &Path,
        options: &Options,
        streamed_files: usize,
        report: &EventHandler,
    ) -> Result<Self, Error> {
        let surroundings = Surroundings {
            name: None,
            gate: Gate::new(options)?,
            log: open_log(options, report)?,
            streamed_files,
            report: report.clone(),
        };
        Self::within(surroundings, dist, options)
    }

    pub(crate) fn within(
        surroundings: Surroundings,
        dist: &Path,
        options: &Options,
    ) -> Result<Self, Error> {
        let Surroundings { name, gate, log, streamed_files, report } = surroundings;
        let embedding = options.model.clone().map(|model| Embedding::start(model, report.clone()));
        let store = Store::new(streamed_files);
        let library =
            Library::open(dist, name.clone(), store, options.clock, embedding.transpose()?)?;
        let library = Arc::new(library);
        let scheduler = Scheduler::new(library.clone());
        Ok(Self(Arc::new(Shared {
            library,
            gate,
            metrics: Metrics::new(),
            log,
            report,
            name,
            mcp: Mcp::new(scheduler.clone(), options),
            scheduler,
            preview: Preview::default(),
            audience: options.audience(),
        })))
    }

    /// The name of its audience, if it is one of several sites.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// How many skills the index lists.
    pub fn skill_count(&self) -> usize {
        self.0.library.skill_count()
    }

    /// Loads dist again, and blocks until the new site is being served. On an error the last good
    /// one stays. A [`Server`](crate::Server) notices a rebuild by itself.
    pub fn reload(&self) -> Result<(), Error> {
        self.0.library.reload()
    }

    /// Like [`Self::reload`], for a preview, whose server watches nothing.
    pub fn reload_preview(&self, extras: PreviewExtras) -> Result<(), Error> {
        self.0.library.reload_with(Some(Arc::new(extras)))
    }

    /// Has the open pages of a preview catch up with the site, and show this report.
    pub fn announce(&self, report: PreviewReport) {
        self.0.preview.announce(report);
    }

    /// Answers one request from the client at `peer`. It needs a tokio runtime with timers.
    pub async fn handle(&self, request: Request<impl RequestBody>, peer: IpAddr) -> Response<Body> {
        let shared = &*self.0;
        let started = Instant::now();
        let (request, body) = request.into_parts();
        let is_head = request.method == Method::HEAD;
        let hides_loads = shared.log.is_some() && request.uri.path().ends_with(layout::PACKAGES);
        let mut visit = shared.begin(&request);
        // The rare paths are boxed, so that the future of the common one stays small.
        let mut reply = match shared.answer_now(&request, peer, &mut visit) {
            Ok(reply) => reply,
            Err(Later::Blocking) => Box::pin(shared.answer_blocking(request, &mut visit)).await,
            Err(Later::Mcp) => Box::pin(shared.mcp.answer(request, body, &mut visit)).await,
            Err(Later::Preview) => Box::pin(shared.preview.answer(&request, &shared.library)).await,
        };
        if hides_loads {
            reply = reply.with_static(HeaderName::from_static(COUNTS_LOADS_HEADER), "1");
        }
        let response = reply.finish(shared.audience, is_head);
        shared.end(visit, response.status(), started);
        response
    }
}

impl Shared {
    pub(crate) fn is_preview(&self) -> bool {
        self.audience == Audience::Author
    }

    fn answer_now(&self, request: &Parts, peer: IpAddr, visit: &mut Visit) -> Result<Reply, Later> {
        let path = routes::path_of(request);
        let target = Target::of(&path);
        visit.route = target.route();
        let is_mcp = matches!(target, Target::Mcp);
        let allowed = methods(target);
        // A browser sends its preflight without credentials.
        if request.method == Method::OPTIONS {
            return Ok(Reply::preflight(allowed));
        }
        if !matches!(target, Target::Health)
            && let Some(refusal) =
                self.gate.refusal(&request.headers, peer, self.name.as_deref(), visit)
        {
            return Ok(refusal);
        }
        if (is_mcp || path.starts_with("api/"))
            && let Some(refusal) = self.gate.refusal_of_agent(&request.headers)
        {
            return Ok(refusal);
        }
        if is_mcp && let Err(refusal) = self.gate.check_origin(request) {
            return Ok(Reply::problem(&refusal.into_problem()));
        }
        if (is_mcp || self.is_preview())
            && let Err(refusal) = self.gate.check_host(request, peer)
        {
            return Ok(Reply::problem(&refusal.into_problem()));
        }
        let is_read = request.method == Method::GET || request.method == Method::HEAD;
        match target {
            Target::Mcp if request.method == Method::POST => Err(Later::Mcp),
            _ if is_mcp || !is_read => Ok(Reply::wrong_method(allowed)),
            _ if is_too_long(request) => Ok(Reply::problem(&too_long())),
            _ if self.is_preview() && path.starts_with(preview::FOLDER) => Err(Later::Preview),
            Target::Health => Ok(health()),
            Target::Metrics => Ok(self.metrics.reply(self.library.skill_count())),
            _ => match self.library.attempt(Thread::Socket, |snapshot| {
                routes::answer(snapshot, visit, request, target, self.audience)
            }) {
                Ok(reply) => Ok(reply),
                Err(AttemptError::WouldBlock | AttemptError::SlowSearch | AttemptError::Stale) => {
                    Err(Later::Blocking)
                }
                Err(error) => Ok(Reply::problem(&error.into_problem())),
            },
        }
    }

    async fn answer_blocking(&self, request: Parts, visit: &mut Visit) -> Reply {
        let audience = self.audience;
        let answer = self.scheduler.run_blocking(visit, move |snapshot, visit| {
            routes::answer(
                snapshot,
                visit,
                &request,
                Target::of(&routes::path_of(&request)),
                audience,
            )
        });
        answer.await.unwrap_or_else(|problem| Reply::problem(&problem))
    }

    fn begin(&self, request: &Parts) -> Visit {
        if self.log.is_none() {
            return Visit::default();
        }
        let mut visit = Visit::logged((self.library.clock)(), request.headers.get(AGENT_ID));
        visit.note_audience(self.name.as_deref());
        visit.note_lookup(&request.headers);
        visit
    }

    fn end(&self, visit: Visit, status: StatusCode, started: Instant) {
        let duration = started.elapsed();
        self.metrics.count(visit.route, status, duration);
        if let Some(log) = &self.log
            && let Some(record) = visit.into_record(status.as_u16(), duration)
            && !log.offer(record)
        {
            self.metrics.dropped_records.inc();
        }
    }
}

pub(crate) fn open_log(
    options: &Options,
    report: &EventHandler,
) -> Result<Option<Arc<AccessLog>>, Error> {
    let Some(target) = &options.access_log else { return Ok(None) };
    let report = report.clone();
    let log = AccessLog::open(target, move |error| report(crate::Event::LogFailed(error)))?;
    Ok(Some(Arc::new(log)))
}

/// The methods that a target takes.
pub(crate) fn methods(target: Target) -> &'static str {
    if matches!(target, Target::Mcp) { "POST, OPTIONS" } else { READS }
}

pub(crate) fn health() -> Reply {
    Reply::uncached(StatusCode::OK, JSON, br#"{"status":"ok"}"#.into())
}

fn is_too_long(request: &Parts) -> bool {
    request.uri.path_and_query().is_some_and(|target| target.as_str().len() > MAX_TARGET_BYTES)
}

fn too_long() -> Problem {
    let detail = format!("The path and query are longer than {MAX_TARGET_BYTES} bytes.");
    Problem::new(ProblemCode::TargetTooLong, detail, "Send a shorter one.")
}
