//! Counters for Prometheus. Labels come from fixed sets, so no client can add a series.

use std::{array, sync::OnceLock, time::Duration};

use hyper::StatusCode;
use prometheus_client::{
    encoding::text,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::{http::Reply, visit::Route};

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// One more than the highest status that HTTP defines.
const STATUSES: usize = 600;

type Labels<const N: usize> = [(&'static str, String); N];

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    /// The members of `requests` by route and status, so that counting looks nothing up.
    counters: [Vec<OnceLock<Counter>>; Route::NAMES.len()],
    durations: [Histogram; Route::NAMES.len()],
    skills: Gauge,
    pub(crate) reloads: Counter,
    pub(crate) reload_failures: Counter,
    pub(crate) dropped_records: Counter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let durations =
            Family::<Labels<1>, Histogram, fn() -> Histogram>::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.0001, 5.0, 8))
            });
        let of_route = |name: &str| durations.get_or_create_owned(&[("route", name.to_owned())]);
        let mut metrics = Self {
            registry: Registry::with_prefix("skillsite"),
            requests: Family::default(),
            counters: array::from_fn(|_| vec![OnceLock::new(); STATUSES]),
            durations: Route::NAMES.map(of_route),
            skills: Gauge::default(),
            reloads: Counter::default(),
            reload_failures: Counter::default(),
            dropped_records: Counter::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Requests answered", metrics.requests.clone());
        registry.register("request_duration_seconds", "Time until the answer was ready", durations);
        registry.register("skills", "Skills in the index", metrics.skills.clone());
        for (name, help, counter) in [
            ("reloads", "Rebuilds taken up", &metrics.reloads),
            ("reload_failures", "Rebuilds that could not be loaded", &metrics.reload_failures),
            ("log_dropped", "Records that the log had no room for", &metrics.dropped_records),
        ] {
            registry.register(name, help, counter.clone());
        }
        metrics
    }

    pub(crate) fn count(&self, route: Route, status: StatusCode, duration: Duration) {
        if let Some(counter) = self.counters[route as usize].get(usize::from(status.as_u16())) {
            let labels = || [("route", route.name().into()), ("status", status.as_str().into())];
            counter.get_or_init(|| self.requests.get_or_create_owned(&labels())).inc();
        }
        self.durations[route as usize].observe(duration.as_secs_f64());
    }

    pub(crate) fn reply(&self, skills: usize) -> Reply {
        self.skills.set(skills as i64);
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("writing to a string succeeds");
        Reply::uncached(StatusCode::OK, MEDIA_TYPE, page.into_bytes())
    }
}
