//! `POST /skills/{id}/feedback`. It goes into the audit log, and from there to `stats`.

use std::{sync::Arc, time::Duration};

use serde::Deserialize;
use serde_json::json;
use skillsite_log::Event;
use skillsite_model::{ProblemCode, SkillId};
use skillsite_serve::RequestBody;

use super::context::{Context, read_text};
use crate::{
    answer::{Answer, Refusal},
    audit::Subject,
    quota::Rate,
    sync::lock,
};

pub(super) const MAX_CHARACTERS: usize = 2000;
/// Room for the longest text with every character escaped.
const MAX_BYTES: usize = 32 << 10;
/// For each agent, so that one in a loop cannot fill the disk or bury the others' words.
const RATE: Rate = Rate { calls: 60, period: Duration::from_hours(1) };

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `text`")]
struct Feedback {
    text: String,
    helpful: Option<bool>,
}

pub(super) async fn give(
    context: &Context,
    id: &SkillId,
    body: impl RequestBody,
) -> Result<Answer, Refusal> {
    let agent = context.agent()?;
    let skill = context.skill(id).await?;
    let version = context.version(&skill).await?.entry.version;
    let Feedback { text, helpful } = parse(&read_text(body, MAX_BYTES).await?)?;
    count(context, agent)?;

    let subject = Subject { agent, skill: id, version: Some(&version) };
    context.state.audit.event(subject, Event::Feedback { text, helpful }, context.now());
    Ok(Answer::ok(&json!({ "skill": id, "version": version, "recorded": true })))
}

fn parse(json: &str) -> Result<Feedback, Refusal> {
    let invalid = |detail: String| {
        let hint =
            r#"For example: {"text": "It does not say which unit it uses.", "helpful": false}"#;
        Refusal::new(ProblemCode::InvalidBody, detail, hint)
    };
    let feedback: Feedback = serde_json::from_str(json)
        .map_err(|cause| invalid(format!("The feedback cannot be read: {cause}.")))?;
    if feedback.text.trim().is_empty() || feedback.text.chars().count() > MAX_CHARACTERS {
        return Err(invalid(format!("`text` needs from 1 to {MAX_CHARACTERS} characters.")));
    }
    Ok(feedback)
}

fn count(context: &Context, agent: &Arc<str>) -> Result<(), Refusal> {
    let now = context.now();
    let mut quotas = lock(&context.state.feedback_quotas);
    quotas.retain(|_, quota| quota.left(RATE, now) < RATE.calls);
    quotas.entry(agent.clone()).or_default().take(RATE, now).map_err(|wait| {
        let detail = format!("Your feedback is limited to {RATE}.");
        Refusal::new(ProblemCode::RateLimited, detail, "Go on without it.").retry_after(wait)
    })
}
