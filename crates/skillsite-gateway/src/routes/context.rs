//! One request whose sender is known, and the steps that its routes share.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use hyper::http::request::Parts;
use skillsite_log::timestamp;
use skillsite_model::{Date, ProblemCode, SkillId, Version};
use skillsite_serve::{RequestBody, parts};

use crate::{
    access::{Caller, Rules},
    answer::Refusal,
    catalog::Skill,
    options::Event,
    state::State,
    sync::lock,
    trial::{self, Choice},
};

/// How long a client may take to send a request, or go without reading an answer.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Context {
    pub(super) state: Arc<State>,
    /// As they were when the request came.
    pub(super) rules: Arc<Rules>,
    pub(super) caller: Caller,
    pub(super) head: Parts,
}

impl Context {
    pub(super) fn now(&self) -> SystemTime {
        (self.state.clock)()
    }

    /// The caller's name, if it is an agent. A person's token cannot stand in for one, or whoever
    /// held it could both ask and approve.
    pub(super) fn agent(&self) -> Result<&Arc<str>, Refusal> {
        match &self.caller {
            Caller::Agent(name) => Ok(name),
            Caller::Person(_) => {
                let detail = "A person's token only reads and approves.";
                Err(Refusal::own(403, "not_an_agent", detail, "Use an agent's token."))
            }
        }
    }

    /// The skill, for a person or for an agent with a grant. Other agents are not told whether it
    /// exists.
    pub(super) async fn skill(&self, id: &SkillId) -> Result<Arc<Skill>, Refusal> {
        if let Caller::Agent(agent) = &self.caller {
            self.check_grant(agent, id)?;
        }
        self.state.catalog.skill(id, self.now()).await.map_err(with_own_hint)
    }

    fn check_grant(&self, agent: &str, id: &SkillId) -> Result<(), Refusal> {
        match self.rules.settings.granted_until(agent, id) {
            Some(expiry) if self.now() < expiry => Ok(()),
            Some(expiry) => {
                let detail =
                    format!("The grant of {id} to {agent} expired at {}.", timestamp(expiry));
                let hint = "Tell the user: the gateway's operator can renew it.";
                Err(Refusal::own(403, "grant_expired", detail, hint))
            }
            None => {
                let hint = "GET /skills lists yours. The gateway's operator can grant more.";
                Err(Refusal::own(
                    403,
                    "not_granted",
                    format!("{agent} has no grant for {id}."),
                    hint,
                ))
            }
        }
    }

    /// The version that the request's range and any trial give this caller.
    pub(super) async fn version(&self, skill: &Skill) -> Result<Choice, Refusal> {
        let range = parts::version_parameter(self.head.uri.query())?;
        let settings = &self.rules.settings;
        let list = self.state.catalog.versions(skill, self.now(), settings.refresh()).await;
        let list = list.map_err(with_own_hint)?;
        let today = Date::at(self.now());
        let trial = settings.trial(&skill.id);
        if let Some(trial) = trial
            && !list.available(today).any(|version| *version == trial.version)
        {
            self.report_idle_trial(skill, &trial.version);
        }
        let trial = match &self.caller {
            Caller::Agent(agent) => trial.map(|trial| (trial, &**agent)),
            Caller::Person(_) => None,
        };
        Ok(trial::choose(&list, range.as_deref(), trial, today)?)
    }

    fn report_idle_trial(&self, skill: &Skill, version: &Version) {
        let reported = lock(&skill.idle_trial).replace(version.clone());
        if reported.as_ref() != Some(version) {
            (self.state.report)(Event::IdleTrial(skill.id.clone(), version.clone()));
        }
    }
}

/// The site's hint names its index, and skills that the agent may have no grant for.
fn with_own_hint(mut refusal: Refusal) -> Refusal {
    if refusal.problem.code == ProblemCode::UnknownSkill {
        refusal.problem.hint =
            "Choose a skill from GET /skills. If none fits, ask the user.".into();
        refusal.problem.nearest.clear();
    }
    refusal
}

/// The body as text. Its type is ignored, since `curl -d` calls everything a form.
pub(super) async fn read_text(body: impl RequestBody, limit: usize) -> Result<String, Refusal> {
    let hint = "Send one small JSON value, in UTF-8.";
    let bytes = parts::read_body(body, limit, CLIENT_TIMEOUT, hint).await?;
    match str::from_utf8(&bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
        Err(_) => Err(Refusal::new(ProblemCode::InvalidBody, "The body is not UTF-8.", hint)),
    }
}
