//! `POST /skills/{id}/invoke`.
//!
//! A request needs, in this order: a grant, a place in the skill's queue, a version, a valid input,
//! an approval if it writes, and room in the quota. Its body is read only once it has a place, and
//! the approval and the quota are used up only by a call that is made.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hyper::header::{HeaderName, HeaderValue};
use serde_json::json;
use skillsite_log::{CallRecord, Event, Record, timestamp};
use skillsite_model::{Document, SkillId, Status, Version, VersionEntry};
use skillsite_run::call::{self, Blame, Call, Consent, Failure};
use skillsite_serve::{RequestBody, parts};

use super::context::{Context, read_text};
use crate::{
    access::Rules,
    answer::{Answer, Refusal},
    approvals::Write,
    audit::Subject,
    catalog::{Prepared, Skill},
    queue::Place,
    state::State,
    sync::{blocking, lock},
    trial::Choice,
    window::Ending,
};

pub(super) const MAX_INPUT_BYTES: usize = 256 << 10;

/// All that one call needs, on the thread that makes it.
struct Invocation {
    state: Arc<State>,
    rules: Arc<Rules>,
    agent: Arc<str>,
    skill: Arc<Skill>,
    choice: Choice,
    prepared: Arc<Prepared>,
    input: String,
    /// The id in the `Approval` header.
    approval: Option<String>,
}

/// Why a call gave no result.
enum Stop {
    /// The gateway refused it.
    Denied(Refusal),
    /// The engine did, or the skill failed.
    Failed(Failure),
}

pub(super) async fn invoke(
    context: &Context,
    id: &SkillId,
    body: impl RequestBody,
) -> Result<Answer, Refusal> {
    let agent = context.agent()?;
    let deny = |refusal| deny(&context.state, agent, id, None, refusal);
    let (invocation, place) = admit(context, agent, id, body).await.map_err(deny)?;
    let Some(turn) = place.turn().await else {
        return Err(deny(Refusal::busy(format!(
            "This call waited too long for its turn at {id}."
        ))));
    };
    let answer = blocking(move || {
        let _turn = turn;
        invocation.run().holding(place)
    });
    Ok(answer.await)
}

async fn admit(
    context: &Context,
    agent: &Arc<str>,
    id: &SkillId,
    body: impl RequestBody,
) -> Result<(Invocation, Place), Refusal> {
    let skill = context.skill(id).await?;
    let place = skill.queue(context.rules.settings.queue_size(id)).enter();
    let place = place.ok_or_else(|| Refusal::busy(format!("The queue of {id} is full.")))?;
    let choice = context.version(&skill).await?;
    let prepared = context.state.catalog.prepared(id, &choice.entry).await?;
    let input = read_text(body, MAX_INPUT_BYTES).await?;
    let approval = context.head.headers.get("approval");
    let invocation = Invocation {
        state: context.state.clone(),
        rules: context.rules.clone(),
        agent: agent.clone(),
        skill,
        choice,
        prepared,
        input: if input.trim().is_empty() { "{}".to_owned() } else { input },
        approval: approval.map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned()),
    };
    Ok((invocation, place))
}

/// Records a refusal of the gateway's own, and passes it on.
fn deny(
    state: &State,
    agent: &str,
    skill: &SkillId,
    version: Option<&Version>,
    refusal: Refusal,
) -> Refusal {
    let event = Event::Denied { code: refusal.code() };
    state.audit.event(Subject { agent, skill, version }, event, (state.clock)());
    refusal
}

impl Invocation {
    fn run(self) -> Answer {
        let entry = &self.choice.entry;
        let started = Instant::now();
        let refusal = match self.call() {
            Ok(result) => {
                self.record(None, started.elapsed());
                return self.result(&result).with_headers(version_headers(entry));
            }
            Err(Stop::Failed(failure)) => {
                self.record(Some(&failure), started.elapsed());
                Refusal::from(&failure)
            }
            Err(Stop::Denied(refusal)) => {
                deny(&self.state, &self.agent, &self.skill.id, Some(&entry.version), refusal)
            }
        };
        Answer::from(refusal).with_headers(version_headers(entry))
    }

    fn call(&self) -> Result<String, Stop> {
        let settings = &self.rules.settings;
        let callable = self.prepared.callable.clone().map_err(Stop::Denied)?;
        let options = call::Options {
            first_timeout: self.prepared.timeout(),
            limits: settings.sandbox_limits(&self.skill.id),
            ..call::Options::default()
        };
        let call = callable.check(&self.input, options).map_err(Stop::Failed)?;
        let consent = settings.consent(&self.skill.id);
        if call.writes() {
            // No person should be asked about a call that could not be made.
            call.check_access(&consent).map_err(Stop::Failed)?;
            self.spend_approval(&call).map_err(Stop::Denied)?;
        } else {
            self.take_quota().map_err(Stop::Denied)?;
        }
        let outcome = call.send(&Consent { writes: call.writes(), ..consent });
        if outcome.as_ref().is_err_and(|failure| !failure.was_attempted()) {
            lock(&self.skill.quota).refund();
        }
        outcome.map_err(Stop::Failed)
    }

    /// Uses up the request's approval and one call of the quota, both or neither. A request that
    /// names no approval asks for one.
    fn spend_approval(&self, call: &Call) -> Result<(), Refusal> {
        if !self.rules.has_people() {
            let detail = format!("{} writes, and nobody here can approve that.", self.skill.id);
            let hint = "Tell the user: the gateway's operator must set `person_tokens`.";
            return Err(Refusal::own(403, "no_approver", detail, hint));
        }
        let write = Write {
            agent: self.agent.clone(),
            skill: self.skill.id.clone(),
            version: self.choice.entry.version.clone(),
            digest: self.choice.entry.digest,
            input: call.canonical_input().into(),
            action: canonical(call).into(),
        };
        let mut approvals = lock(&self.state.approvals);
        let now = (self.state.clock)();
        match &self.approval {
            Some(id) => approvals.spend(id, &write, now, || self.take_quota()),
            None => Err(approvals.request(write, now)?.refusal()),
        }
    }

    fn take_quota(&self) -> Result<(), Refusal> {
        let rate = self.rules.settings.quota(&self.skill.id);
        let taken = lock(&self.skill.quota).take(rate, (self.state.clock)());
        taken.map_err(|wait| {
            let detail = format!("{} has used its quota of {rate}.", self.skill.id);
            let hint = "Nothing was sent. Wait `retry_after` seconds, or tell the user.";
            Refusal::own(429, "quota_exceeded", detail, hint).retry_after(wait)
        })
    }

    fn record(&self, failure: Option<&Failure>, took: Duration) {
        let was_attempted = failure.is_none_or(Failure::was_attempted);
        if was_attempted {
            let ending = match failure.map(Failure::blame) {
                None => Ending::Succeeded,
                Some(Blame::Caller) => Ending::Refused,
                Some(Blame::Setup | Blame::Skill) => Ending::Failed,
            };
            lock(&self.skill.window).add(took, ending);
            lock(&self.prepared.window).add(took, ending);
        }
        // Only an id that was spent is known to be one, and not whatever the agent chose to send.
        let was_approved = was_attempted && self.prepared.document.definition.writes();
        self.state.audit.record(Record::Call(CallRecord {
            time: timestamp((self.state.clock)() - took),
            agent: Some(self.agent.to_string()),
            approval: self.approval.clone().filter(|_| was_approved),
            trial: self.choice.trial.clone(),
            ..call::log_record(&self.prepared.document, failure, took)
        }));
    }

    fn result(&self, result: &str) -> Answer {
        let Document { id, version, deprecated, .. } = &self.prepared.document;
        let mut about = json!({ "skill": id, "version": version });
        if let Some(notice) = deprecated {
            about["warning"] = format!("{}.", notice.warning(id, version)).into();
        }
        // The result goes in as the text that it came as, so that no number loses a digit.
        let mut json = about.to_string();
        json.pop();
        json.extend([",\"result\":", result, "}"]);
        Answer::from_json(json.into_bytes())
    }
}

/// What the call will do, in JSON that does not depend on the order of the input's keys.
fn canonical(call: &Call) -> String {
    let mut action = json!(call.action());
    action.sort_all_objects();
    action.to_string()
}

fn version_headers(entry: &VersionEntry) -> Vec<(HeaderName, HeaderValue)> {
    let version = HeaderValue::try_from(entry.version.to_string()).ok();
    let is_deprecated = entry.status == Status::Deprecated;
    let headers = [
        ("skill-version", version),
        ("deprecation", is_deprecated.then(|| parts::deprecation_header(entry.since))),
        ("sunset", entry.sunset.map(parts::sunset_header)),
    ];
    let present = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
    present.map(|(name, value)| (HeaderName::from_static(name), value)).collect()
}
