//! The writes that wait for a person, and those that a person has agreed to.
//!
//! An approval's id is no secret. It is worth nothing but to the agent that asked, for the very
//! call that the person was shown.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use serde::Serialize;
use serde_json::{Value, json};
use skillsite_log::timestamp;
use skillsite_model::{Digest, SkillId, Version};

use crate::answer::Refusal;

/// How long a request waits for a person.
const PENDING_FOR: Duration = Duration::from_mins(15);
/// How long a decision stands.
const DECIDED_FOR: Duration = Duration::from_mins(5);
const MAX_OF_ONE_AGENT: usize = 20;
const MAX_APPROVALS: usize = 1024;
const MAX_BYTES: usize = 64 << 20;

/// One call that writes. An approval fits only a call that is equal in all of this.
#[derive(Clone, PartialEq)]
pub(crate) struct Write {
    pub(crate) agent: Arc<str>,
    pub(crate) skill: SkillId,
    pub(crate) version: Version,
    /// An unreleased version can change under its number.
    pub(crate) digest: Digest,
    /// The input in canonical JSON, with its defaults filled and its dates settled.
    pub(crate) input: Arc<str>,
    /// The request or the command line in JSON, without any key.
    pub(crate) action: Arc<str>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Pending,
    Approved,
    Rejected,
}

#[derive(Clone)]
pub(crate) struct Approval {
    pub(crate) id: String,
    pub(crate) write: Write,
    pub(crate) status: Status,
    person: Option<Arc<str>>,
    expires: SystemTime,
}

impl Approval {
    pub(crate) fn path(&self) -> String {
        format!("/skills/{}/approvals/{}", self.write.skill, self.id)
    }

    /// All but the input and the action.
    pub(crate) fn summary(&self) -> Value {
        json!({
            "id": self.id,
            "url": self.path(),
            "status": self.status,
            "decided_by": self.person,
            "expires": timestamp(self.expires),
            "agent": self.write.agent,
            "skill": self.write.skill,
            "version": self.write.version,
        })
    }

    /// What the agent is told of a request that does not use it up.
    pub(crate) fn refusal(&self) -> Refusal {
        let header = format!("the header `Approval: {}`", self.id);
        let refusal = match self.status {
            Status::Pending => {
                let detail =
                    format!("{} writes, so a person must approve this call.", self.write.skill);
                let hint = format!(
                    "Ask a person to read {} and POST to it, with their own token. Then send the \
                     same request again within five minutes, with {header}.",
                    self.path(),
                );
                Refusal::own(403, "approval_required", detail, hint)
            }
            Status::Approved => {
                let detail = "This call is approved, but the request does not name the approval.";
                let hint = format!("Send the same request again, with {header}.");
                Refusal::own(403, "approval_required", detail, hint)
            }
            Status::Rejected => {
                let hint = "Do not ask again. Tell the user.";
                Refusal::own(403, "approval_rejected", "A person has rejected this call.", hint)
            }
        };
        refusal.with("approval", self.summary())
    }
}

impl Write {
    fn size(&self) -> usize {
        self.input.len() + self.action.len()
    }
}

/// The approvals of all skills, the oldest first.
#[derive(Default)]
pub(crate) struct Approvals(Vec<Approval>);

impl Approvals {
    /// Those that have not expired.
    pub(crate) fn open(&mut self, now: SystemTime) -> &mut Vec<Approval> {
        self.0.retain(|approval| now < approval.expires);
        &mut self.0
    }

    /// The approval for this write: the one that is open, or else a new one.
    pub(crate) fn request(&mut self, write: Write, now: SystemTime) -> Result<Approval, Refusal> {
        let open = self.open(now);
        if let Some(approval) = open.iter().find(|approval| approval.write == write) {
            return Ok(approval.clone());
        }
        let own: Vec<&Approval> = open.iter().filter(|it| it.write.agent == write.agent).collect();
        if own.len() >= MAX_OF_ONE_AGENT {
            let first_expiry = own.iter().map(|approval| approval.expires).min().unwrap_or(now);
            let detail = format!("You have {MAX_OF_ONE_AGENT} approvals open.");
            let hint = "Use one, or wait until one expires.";
            let wait = first_expiry.duration_since(now).unwrap_or_default();
            return Err(Refusal::own(429, "too_many_approvals", detail, hint).retry_after(wait));
        }
        let held: usize = open.iter().map(|approval| approval.write.size()).sum();
        if open.len() >= MAX_APPROVALS || held + write.size() > MAX_BYTES {
            return Err(Refusal::busy("Too many approvals are open."));
        }
        let expires = now + PENDING_FOR;
        let approval =
            Approval { id: new_id()?, write, status: Status::Pending, person: None, expires };
        open.push(approval.clone());
        Ok(approval)
    }

    pub(crate) fn find(
        &mut self,
        skill: &SkillId,
        id: &str,
        now: SystemTime,
    ) -> Result<&mut Approval, Refusal> {
        let found = self.open(now).iter_mut().find(|it| it.id == id && it.write.skill == *skill);
        found.ok_or_else(|| unknown(404))
    }

    /// Records a person's decision. An approval can be withdrawn until it is used, but nothing can
    /// lengthen its time or undo a rejection.
    pub(crate) fn decide(
        &mut self,
        skill: &SkillId,
        id: &str,
        decision: Status,
        person: Arc<str>,
        now: SystemTime,
    ) -> Result<Approval, Refusal> {
        let approval = self.find(skill, id, now)?;
        if approval.status == Status::Rejected || approval.status == decision {
            let refusal =
                Refusal::own(409, "already_decided", "That is already decided.", "Leave it.");
            return Err(refusal.with("approval", approval.summary()));
        }
        approval.status = decision;
        approval.person = Some(person);
        approval.expires = now + DECIDED_FOR;
        Ok(approval.clone())
    }

    /// Uses up the approval if it is for this write, and `admit` lets the call go ahead. Otherwise
    /// it stays as it was.
    pub(crate) fn spend(
        &mut self,
        id: &str,
        write: &Write,
        now: SystemTime,
        admit: impl FnOnce() -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let open = self.open(now);
        let Some(position) = open.iter().position(|approval| approval.id == id) else {
            return Err(unknown(403));
        };
        if open[position].write != *write {
            let detail = "That approval is for another input, version, skill or agent.";
            let hint = "Send the request that was approved, or leave out `Approval` to ask anew.";
            return Err(Refusal::own(403, "approval_mismatch", detail, hint));
        }
        if open[position].status != Status::Approved {
            return Err(open[position].refusal());
        }
        admit()?;
        open.remove(position);
        Ok(())
    }
}

pub(crate) fn unknown(status: u16) -> Refusal {
    let detail = "That approval has been used, has expired, or never existed.";
    let hint = "If the call is still wanted, invoke it without `Approval` to ask anew.";
    Refusal::own(status, "unknown_approval", detail, hint)
}

/// Random, so that no id means another call after a restart, or at another gateway.
fn new_id() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|_| Refusal::busy("The system gave no random number."))?;
    Ok(const_hex::encode(bytes))
}

#[cfg(test)]
mod tests {
    use skillsite_model::Sha256;

    use super::*;

    fn write_of(agent: usize) -> Write {
        Write {
            agent: agent.to_string().into(),
            skill: "mail".parse().unwrap(),
            version: "1.0.0".parse().unwrap(),
            digest: Digest(Sha256::of(b"")),
            input: "{}".into(),
            action: "{}".into(),
        }
    }

    #[test]
    fn with_1024_open_a_new_one_waits_and_the_others_stay_usable() {
        let now = SystemTime::UNIX_EPOCH;
        let mut approvals = Approvals::default();
        let first = approvals.request(write_of(1), now).unwrap();
        for agent in 2..=1024 {
            approvals.request(write_of(agent), now).unwrap();
        }
        let refusal = approvals.request(write_of(1025), now).err().unwrap();
        assert_eq!(refusal.problem.status, 503);
        assert_eq!(approvals.request(write_of(1), now).unwrap().id, first.id);

        let Approval { id, write, .. } = &first;
        approvals.decide(&write.skill, id, Status::Approved, "pat".into(), now).unwrap();
        approvals.spend(id, write, now, || Ok(())).unwrap();
        approvals.request(write_of(1025), now).unwrap();
        assert!(approvals.request(write_of(1026), now).is_err());
        approvals.request(write_of(1026), now + PENDING_FOR).unwrap();
    }
}
