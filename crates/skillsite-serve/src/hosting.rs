//! What one server answers from: a single site, or one for each audience under `/NAME/`.
//!
//! Each audience has a whole [`Service`] of its own, so no answer, cache or counter is shared.
//! Whatever needs no token is answered here, alike for a name that exists and one that does not.

use std::{
    net::IpAddr,
    path::PathBuf,
    sync::{Arc, LazyLock},
    time::{Instant, SystemTime},
};

use hyper::{
    Method, Request, Response, StatusCode, Uri,
    header::{self, HeaderValue},
    http::request::Parts,
};

use crate::{
    access::{AGENT_ID, Gate},
    error::Error,
    http::{Audience, Body, Reply, RequestBody},
    log::AccessLog,
    options::{Event, EventHandler, ModelLoader, Options},
    routes::{self, Target},
    service::{self, Service, Surroundings},
    visit::Visit,
};

/// One audience's site.
#[derive(Debug, Clone)]
pub struct Mount {
    /// The first part of its paths.
    pub name: String,
    /// Its built site.
    pub dist: PathBuf,
    /// Its tokens; `None` if anyone may read it.
    pub token_file: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) enum Hosting {
    One(Service),
    Several(Arc<Audiences>),
}

impl Hosting {
    pub(crate) fn services(&self) -> Vec<Service> {
        match self {
            Self::One(service) => vec![service.clone()],
            Self::Several(audiences) => audiences.services.clone(),
        }
    }

    pub(crate) async fn handle(
        &self,
        request: Request<impl RequestBody>,
        peer: IpAddr,
    ) -> Response<Body> {
        match self {
            Self::One(service) => service.handle(request, peer).await,
            // Boxed, so that the future of a single site stays small.
            Self::Several(audiences) => Box::pin(audiences.handle(request, peer)).await,
        }
    }
}

pub(crate) struct Audiences {
    services: Vec<Service>,
    /// Stands before the names that do not exist.
    gate: Gate,
    log: Option<Arc<AccessLog>>,
    clock: fn() -> SystemTime,
}

impl Audiences {
    pub(crate) fn open(
        mounts: &[Mount],
        options: &Options,
        streamed_files: usize,
        report: &EventHandler,
    ) -> Result<Self, Error> {
        check_names(mounts)?;
        let gate = Gate::closed(options)?;
        let log = service::open_log(options, report)?;
        let model = options.model.clone().map(loading_once);
        let mut services = Vec::with_capacity(mounts.len());
        for Mount { name, dist, token_file } in mounts {
            let options =
                Options { token_file: token_file.clone(), model: model.clone(), ..options.clone() };
            let surroundings = Surroundings {
                name: Some(name.clone()),
                gate: gate.beside(&options)?,
                log: log.clone(),
                streamed_files: (streamed_files / mounts.len()).max(1),
                report: reporting_as(name.clone(), report.clone()),
            };
            services.push(Service::within(surroundings, dist, &options)?);
        }
        Ok(Self { services, gate, log, clock: options.clock })
    }

    async fn handle(&self, request: Request<impl RequestBody>, peer: IpAddr) -> Response<Body> {
        let (mut request, body) = request.into_parts();
        let whole = request.uri.clone();
        let Some((name, inner)) = split_target(&whole) else {
            return self.answer_alike(&request, peer, None, folder_of(&request));
        };
        let service = self.services.iter().find(|service| service.name() == Some(name));
        request.uri = inner;
        let needs_token = request.method != Method::OPTIONS
            && !matches!(Target::of(&routes::path_of(&request)), Target::Health);
        match service.filter(|_| needs_token) {
            Some(service) => service.handle(Request::from_parts(request, body), peer).await,
            None => self.answer_alike(&request, peer, Some(name).filter(|it| is_name(it)), None),
        }
    }

    /// Answers without a look at any site. `folder` is where a path without its slash leads.
    fn answer_alike(
        &self,
        request: &Parts,
        peer: IpAddr,
        name: Option<&str>,
        folder: Option<HeaderValue>,
    ) -> Response<Body> {
        let started = Instant::now();
        let mut visit = match self.log {
            Some(_) => Visit::logged((self.clock)(), request.headers.get(AGENT_ID)),
            None => Visit::default(),
        };
        let path = routes::path_of(request);
        let target = Target::of(&path);
        visit.route = target.route();
        let reply = match (target, folder) {
            _ if request.method == Method::OPTIONS => Reply::preflight(service::methods(target)),
            (Target::Health, _) => service::health(),
            (_, Some(folder)) => Reply::new(StatusCode::FOUND).with(header::LOCATION, folder),
            (_, None) => {
                let refusal = self.gate.refusal(&request.headers, peer, name, &mut visit);
                refusal.expect("a closed gate admits nobody")
            }
        };
        let response = reply.finish(Audience::TokenHolders, request.method == Method::HEAD);
        if let Some(log) = &self.log
            && let Some(record) = visit.into_record(response.status().as_u16(), started.elapsed())
        {
            log.offer(record);
        }
        response
    }
}

fn check_names(mounts: &[Mount]) -> Result<(), Error> {
    for (position, Mount { name, .. }) in mounts.iter().enumerate() {
        let cause = if !is_name(name) {
            "it may have only ASCII letters, digits, `-` and `_`"
        } else if matches!(Target::of(name), Target::Health) {
            "that is the path of the health check"
        } else if mounts[..position].iter().any(|earlier| earlier.name == *name) {
            "it is given twice"
        } else {
            continue;
        };
        return Err(Error::Name { name: name.clone(), cause });
    }
    Ok(())
}

fn is_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    !text.is_empty() && text.bytes().all(is_allowed)
}

/// The sites share one model, which knows nothing of their skills.
fn loading_once(load: ModelLoader) -> ModelLoader {
    let model = LazyLock::new(move || load());
    Arc::new(move || Option::clone(&model))
}

fn reporting_as(name: String, report: EventHandler) -> EventHandler {
    Arc::new(move |event| report(Event::Of(name.clone(), Box::new(event))))
}

/// The first part of a path, and the target as the site under that name sees it.
fn split_target(uri: &Uri) -> Option<(&str, Uri)> {
    let (name, _) = uri.path().strip_prefix('/')?.split_once('/')?;
    let rest = &uri.path_and_query()?.as_str()[1 + name.len()..];
    let mut parts = uri.clone().into_parts();
    parts.path_and_query = Some(rest.parse().ok()?);
    Some((name, Uri::from_parts(parts).ok()?))
}

/// `NAME/` for `/NAME`. A site's links are relative, and need the slash.
fn folder_of(request: &Parts) -> Option<HeaderValue> {
    let name = request.uri.path().strip_prefix('/').filter(|name| is_name(name))?;
    format!("{name}/").try_into().ok()
}
