//! The gateway's paths.
//!
//! A skill's id has one spelling here, without escapes or other cases. A proxy that hashes by that
//! segment would send another spelling to another gateway, which has a quota of its own.

use hyper::{
    Method,
    header::{ALLOW, HeaderValue},
};
use skillsite_model::{ProblemCode, SkillId};

use crate::answer::Refusal;

pub(super) enum Route {
    Root,
    Skills,
    Skill(SkillId, SkillRoute),
}

pub(super) enum SkillRoute {
    Document,
    Health,
    Invoke,
    Feedback,
    Approvals,
    Approval(String),
    Approve(String),
    Reject(String),
}

impl Route {
    pub(super) fn of(method: &Method, path: &str) -> Result<Self, Refusal> {
        // hyper leaves out the body of an answer to HEAD.
        let method = if method == Method::HEAD { "GET" } else { method.as_str() };
        let segments: Vec<&str> = path.trim_end_matches('/').split('/').skip(1).collect();
        match (method, &segments[..]) {
            ("GET", []) => Ok(Self::Root),
            ("GET", ["skills"]) => Ok(Self::Skills),
            (_, [] | ["skills"]) => Err(wrong_method("GET")),
            (_, ["skills", id, rest @ ..]) => {
                Ok(Self::Skill(skill_id(id)?, SkillRoute::of(method, rest)?))
            }
            _ => Err(unknown_path()),
        }
    }
}

impl SkillRoute {
    fn of(method: &str, segments: &[&str]) -> Result<Self, Refusal> {
        match (method, segments) {
            ("GET", []) => Ok(Self::Document),
            ("GET", ["health"]) => Ok(Self::Health),
            ("GET", ["approvals"]) => Ok(Self::Approvals),
            (_, [] | ["health" | "approvals"]) => Err(wrong_method("GET")),
            ("POST", ["invoke"]) => Ok(Self::Invoke),
            ("POST", ["feedback"]) => Ok(Self::Feedback),
            (_, ["invoke" | "feedback"]) => Err(wrong_method("POST")),
            ("GET", ["approvals", id]) => Ok(Self::Approval((*id).to_owned())),
            ("POST", ["approvals", id]) => Ok(Self::Approve((*id).to_owned())),
            ("DELETE", ["approvals", id]) => Ok(Self::Reject((*id).to_owned())),
            (_, ["approvals", _]) => Err(wrong_method("GET, POST, DELETE")),
            _ => Err(unknown_path()),
        }
    }
}

fn skill_id(segment: &str) -> Result<SkillId, Refusal> {
    segment.parse().map_err(|_| {
        let hint = "Write the id as GET /skills does. A range goes in `?version=`.";
        Refusal::new(ProblemCode::UnknownSkill, "That is not the id of a skill.", hint)
    })
}

fn unknown_path() -> Refusal {
    Refusal::new(
        ProblemCode::UnknownPath,
        "There is nothing at this path.",
        "GET / lists the paths.",
    )
}

fn wrong_method(allowed: &'static str) -> Refusal {
    let detail = "This path does not take that method.";
    let refusal = Refusal::new(ProblemCode::MethodNotAllowed, detail, format!("Use {allowed}."));
    refusal.with_header(ALLOW, HeaderValue::from_static(allowed))
}
