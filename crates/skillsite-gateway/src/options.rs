//! How a gateway is set up, and what it tells its owner while it runs.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use skillsite_client::Address;
use skillsite_model::{SkillId, Version};
use skillsite_serve::LogTarget;

use crate::error::Error;

/// The time by which grants and approvals expire, quotas refill and versions retire.
pub type Clock = Arc<dyn Fn() -> SystemTime + Send + Sync>;

/// How a gateway is set up.
pub struct Options {
    /// The site whose skills it calls.
    pub site: Address,
    /// How to reach that site.
    pub client: skillsite_client::Options,
    /// The operator's file.
    pub settings: PathBuf,
    /// Where the audit log goes.
    pub audit_log: LogTarget,
    /// What time it is.
    pub clock: Clock,
}

/// Something that a gateway's owner should hear of.
#[derive(Debug)]
pub enum Event {
    /// A change to the settings or the tokens was taken up.
    Reloaded,
    /// A changed file has a mistake. The last good settings stay; a token that cannot be read is
    /// no longer admitted.
    ReloadFailed(Error),
    /// A grant names an agent that has no token.
    UnknownAgent(String),
    /// The settings name a skill that the site's index lacks.
    UnknownSkill(SkillId),
    /// The settings name an environment variable that has no value.
    UnsetVariable(String),
    /// A trial is of a version that the site does not serve, so nobody gets it.
    IdleTrial(SkillId, Version),
    /// The site has stopped answering, for this reason. What is prepared goes on working.
    SiteFailed(String),
    /// The audit log cannot be written, and records are lost until it can.
    LogFailed(skillsite_serve::Error),
    /// Records come faster than the audit log takes them, and some are lost.
    LogBehind,
}

pub(crate) type EventHandler = Arc<dyn Fn(Event) + Send + Sync>;
