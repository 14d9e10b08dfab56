//! A gateway without a socket: a function from request to response.

use std::{
    collections::BTreeSet,
    env,
    sync::{Arc, Mutex},
};

use hyper::{Request, Response};
use skillsite_serve::{Body, RequestBody};

use crate::{
    error::Error,
    options::{Event, EventHandler, Options},
    routes,
    state::State,
    sync::lock,
};

/// A gateway to one site. Clones share everything.
#[derive(Clone)]
pub struct Gateway(Arc<Inner>);

struct Inner {
    state: Arc<State>,
    /// Why the last reload failed, so that the same mistake is reported once.
    mistake: Mutex<Option<String>>,
}

impl Gateway {
    /// Reads the operator's files and the site's index. `report` is called from any thread.
    pub fn open(
        options: &Options,
        report: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let report: EventHandler = Arc::new(report);
        let state = Arc::new(State::open(options, &report)?);
        let gateway = Self(Arc::new(Inner { state, mistake: Mutex::default() }));
        gateway.report_unknown_names();
        Ok(gateway)
    }

    /// Answers one request. It needs a tokio runtime with timers.
    pub async fn handle(&self, request: Request<impl RequestBody>) -> Response<Body> {
        routes::answer(&self.0.state, request).await
    }

    /// Takes up any change to the settings and the tokens.
    pub fn reload(&self) {
        let mut mistake = lock(&self.0.mistake);
        match self.0.state.access.reload() {
            Ok(false) => {}
            Ok(true) => {
                *mistake = None;
                (self.0.state.report)(Event::Reloaded);
                self.report_unknown_names();
            }
            Err(error) => {
                let message = Some(error.to_string());
                if *mistake != message {
                    *mistake = message;
                    (self.0.state.report)(Event::ReloadFailed(error));
                }
            }
        }
    }

    /// Before the process ends: removes the commands' files, and waits, though not for long, until
    /// the audit log is written.
    pub fn tidy_up(&self) {
        self.0.state.catalog.forget_prepared();
        self.0.state.audit.flush();
    }

    /// These are likely slips. They are no errors, or revoking a token or retiring a skill would
    /// keep the gateway from starting.
    fn report_unknown_names(&self) {
        let state = &self.0.state;
        let report = &state.report;
        let rules = state.access.rules();
        let holders = rules.agent_names();
        for agent in BTreeSet::from_iter(rules.settings.agents()) {
            if !holders.iter().any(|name| **name == **agent) {
                report(Event::UnknownAgent(agent.clone()));
            }
        }
        for id in BTreeSet::from_iter(rules.settings.skill_ids()) {
            if !state.catalog.has_seen(id) {
                report(Event::UnknownSkill(id.clone()));
            }
        }
        for name in BTreeSet::from_iter(rules.settings.variables()) {
            if env::var_os(name).is_none_or(|value| value.is_empty()) {
                report(Event::UnsetVariable(name.to_owned()));
            }
        }
    }
}
