//! `/skills/{id}/approvals`: where a person sees a write and decides on it.

use serde::Serialize;
use serde_json::{Value, json, value::RawValue};
use skillsite_log::Event;
use skillsite_model::{SkillId, text};

use super::context::Context;
use crate::{
    access::Caller,
    answer::{Answer, Refusal},
    approvals::{self, Approval, Status},
    audit::Subject,
    sync::lock,
};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    summary: Value,
    input: Option<&'a RawValue>,
    action: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
}

pub(super) fn list(context: &Context, skill: &SkillId) -> Answer {
    let mut summaries = Vec::new();
    for approval in lock(&context.state.approvals).open(context.now()).iter() {
        if approval.write.skill == *skill && may_see(context, approval) {
            summaries.push(approval.summary());
        }
    }
    Answer::ok(&json!({ "approvals": summaries }))
}

pub(super) fn show(context: &Context, skill: &SkillId, id: &str) -> Result<Answer, Refusal> {
    let approval = lock(&context.state.approvals).find(skill, id, context.now())?.clone();
    if !may_see(context, &approval) {
        return Err(approvals::unknown(404));
    }
    Ok(in_full(&approval))
}

pub(super) fn decide(
    context: &Context,
    skill: &SkillId,
    id: &str,
    decision: Status,
) -> Result<Answer, Refusal> {
    let now = context.now();
    let person = match &context.caller {
        Caller::Person(name) => name,
        Caller::Agent(agent) => {
            let hint = "Ask the user to do it with their own token. Do not ask for that token.";
            let refusal =
                Refusal::own(403, "not_a_person", "An agent's token cannot decide.", hint);
            let subject = Subject { agent, skill, version: None };
            context.state.audit.event(subject, Event::Denied { code: refusal.code() }, now);
            return Err(refusal);
        }
    };
    let decided =
        lock(&context.state.approvals).decide(skill, id, decision, person.clone(), now)?;

    let (approval, person) = (decided.id.clone(), person.to_string());
    let event = if decision == Status::Approved {
        Event::Approved { approval, person }
    } else {
        Event::Rejected { approval, person }
    };
    let write = &decided.write;
    let subject = Subject { agent: &write.agent, skill, version: Some(&write.version) };
    context.state.audit.event(subject, event, now);
    Ok(in_full(&decided))
}

fn may_see(context: &Context, approval: &Approval) -> bool {
    match &context.caller {
        Caller::Person(_) => true,
        Caller::Agent(agent) => *agent == approval.write.agent,
    }
}

/// An agent wrote the input, and must not be able to change how the person's terminal shows it.
fn in_full(approval: &Approval) -> Answer {
    let hint = "With a person's token, POST here to approve this one call, or DELETE to reject it.";
    let shown = Shown {
        summary: approval.summary(),
        input: serde_json::from_str(&approval.write.input).ok(),
        action: serde_json::from_str(&approval.write.action).ok(),
        hint: (approval.status == Status::Pending).then_some(hint),
    };
    let json = serde_json::to_string_pretty(&shown).unwrap_or_default();
    Answer::from_json(text::inert_json(&json).into_bytes())
}
