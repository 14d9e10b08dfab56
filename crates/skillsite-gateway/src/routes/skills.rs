//! What can be read: the caller's skills, one skill's document, and how it is doing.

use serde::Serialize;
use serde_json::{Value, json};
use skillsite_log::timestamp;
use skillsite_model::{IndexEntry, SkillId};

use super::context::Context;
use crate::{
    access::Caller,
    answer::{Answer, Refusal},
    catalog::Skill,
    sync::lock,
};

/// The members of a document that are of use only to whoever calls the skill or fetches its files.
const NOT_FOR_AGENTS: [&str; 3] = ["endpoint", "command", "files"];

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    entry: &'a IndexEntry,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    granted_until: Option<String>,
}

/// `GET /skills`. An agent sees those that it has a grant for, and a person all.
pub(super) async fn list(context: &Context) -> Answer {
    let settings = &context.rules.settings;
    let now = context.now();
    let index = context.state.catalog.index(now, settings.refresh()).await;
    let mut skills = Vec::new();
    for entry in &index.skills {
        let granted_until = match &context.caller {
            Caller::Person(_) => None,
            Caller::Agent(agent) => match settings.granted_until(agent, &entry.id) {
                Some(expiry) if now < expiry => Some(timestamp(expiry)),
                _ => continue,
            },
        };
        skills.push(Listed { entry, url: format!("/skills/{}", entry.id), granted_until });
    }
    Answer::ok(&json!({ "skills": skills }))
}

/// `GET /skills/{id}`: the document of the version that an invocation would get.
pub(super) async fn document(context: &Context, id: &SkillId) -> Result<Answer, Refusal> {
    let skill = context.skill(id).await?;
    let choice = context.version(&skill).await?;
    let prepared = context.state.catalog.prepared(id, &choice.entry).await?;

    let mut document = json!(prepared.document);
    if let Some(members) = document.as_object_mut() {
        members.retain(|name, _| !NOT_FOR_AGENTS.contains(&name.as_str()));
    }
    let query = context.head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    document["gateway"] = match &prepared.callable {
        Ok(callable) => json!({
            "invoke": format!("/skills/{id}/invoke{query}"),
            "needs_approval": callable.writes(),
            "timeout_ms": prepared.timeout().map(|timeout| timeout.as_millis() as u64),
            "health": health_of(context, &skill),
        }),
        Err(refusal) => json!({
            "invoke": null,
            "note": format!("{} {}", refusal.problem.detail, refusal.problem.hint),
        }),
    };
    Ok(Answer::ok(&document))
}

/// `GET /skills/{id}/health`.
pub(super) async fn health(context: &Context, id: &SkillId) -> Result<Answer, Refusal> {
    let skill = context.skill(id).await?;
    Ok(Answer::ok(&health_of(context, &skill)))
}

fn health_of(context: &Context, skill: &Skill) -> Value {
    let settings = &context.rules.settings;
    let load = skill.queue(settings.queue_size(&skill.id)).load();
    let quota = settings.quota(&skill.id);
    let mut health = json!(lock(&skill.window).figures());
    health["running"] = load.running.into();
    health["waiting"] = load.waiting.into();
    health["quota"] = quota.to_string().into();
    health["quota_left"] = lock(&skill.quota).left(quota, context.now()).into();
    health
}
