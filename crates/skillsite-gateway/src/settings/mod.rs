//! The operator's file: who may call what until when, and the limits of each skill.

mod values;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::Deserialize;
use skillsite_model::SkillId;
use skillsite_run::{call::Consent, sandbox};

use crate::{error::Error, queue::QueueSize, quota::Rate, trial::Trial};
use values::{AllowedHost, AllowedKey, Bounded, Expiry, SkillPattern, one_or_many};

const DEFAULT_QUOTA: Rate = Rate { calls: 600, period: Duration::from_mins(1) };
const DEFAULT_QUEUE: QueueSize = QueueSize { running: 16, waiting: 48 };
const DEFAULT_REFRESH: Duration = Duration::from_secs(10);
const MEBIBYTE: u64 = 1 << 20;

/// At most, these two give one skill half of the gateway's places.
type Concurrency = Bounded<1, 128>;
type QueueLength = Bounded<0, 384>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) agent_tokens: PathBuf,
    pub(crate) person_tokens: Option<PathBuf>,
    #[serde(default, deserialize_with = "one_or_many")]
    allow_hosts: Vec<AllowedHost>,
    #[serde(default, deserialize_with = "one_or_many")]
    allow_keys: Vec<AllowedKey>,
    refresh_seconds: Option<Bounded<0, 86_400>>,
    #[serde(default, deserialize_with = "one_or_many")]
    grants: Vec<Grant>,
    #[serde(default)]
    defaults: Defaults,
    #[serde(default)]
    skills: BTreeMap<SkillId, SkillSettings>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grant, under the heading [[grants]]")]
struct Grant {
    #[serde(deserialize_with = "one_or_many")]
    agents: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    skills: Vec<SkillPattern>,
    expires: Expiry,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, under the heading [defaults]")]
struct Defaults {
    quota: Option<Rate>,
    concurrency: Option<Concurrency>,
    queue: Option<QueueLength>,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table, under a heading such as [skills.weather]"
)]
struct SkillSettings {
    quota: Option<Rate>,
    concurrency: Option<Concurrency>,
    queue: Option<QueueLength>,
    trial: Option<Trial>,
    #[serde(deserialize_with = "one_or_many")]
    allow_read: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    allow_write: Vec<PathBuf>,
    allow_net: bool,
    #[serde(deserialize_with = "one_or_many")]
    allow_env: Vec<String>,
    max_memory: Option<Bounded<1, 1_048_576>>,
}

impl Settings {
    /// Reads the file. The paths in it start from its own folder.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let text = skillsite_client::read_text(path).map_err(Error::Unreadable)?;
        let mut settings: Self = skillsite_client::named::parse_toml(&text)
            .map_err(|cause| Error::invalid(path, cause))?;

        let folder = path.parent().unwrap_or(path);
        settings.agent_tokens = folder.join(&settings.agent_tokens);
        settings.person_tokens = settings.person_tokens.map(|tokens| folder.join(tokens));
        for skill in settings.skills.values_mut() {
            for granted in skill.allow_read.iter_mut().chain(&mut skill.allow_write) {
                *granted = folder.join(&*granted);
            }
        }
        for (id, skill) in &settings.skills {
            settings
                .check_reach(skill, path)
                .map_err(|cause| Error::invalid(path, format!("[skills.{id}]: {cause}")))?;
        }
        Ok(settings)
    }

    /// An agent chooses a command's input, so whatever the command reaches, the agent may too. With
    /// a person's token, or settings of its own, it could approve its own writes.
    fn check_reach(&self, skill: &SkillSettings, own_path: &Path) -> Result<(), String> {
        let grants = skill.sandbox_grants().resolved().map_err(|cause| cause.to_string())?;
        let for_writing = sandbox::Grants { read: Vec::new(), ..grants.clone() };
        let mut guarded = vec![("read", &grants, self.agent_tokens.as_path())];
        guarded.extend(self.person_tokens.as_deref().map(|path| ("read", &grants, path)));
        guarded.push(("change", &for_writing, own_path));
        for (verb, grants, path) in guarded {
            if path.canonicalize().is_ok_and(|resolved| grants.covers(&resolved)) {
                let path = path.display();
                return Err(format!(
                    "its command could {verb} {path}; grant a folder without that"
                ));
            }
        }
        Ok(())
    }

    /// When the last of the agent's grants for the skill expires, which may be in the past.
    pub(crate) fn granted_until(&self, agent: &str, skill: &SkillId) -> Option<SystemTime> {
        let applies = |grant: &&Grant| {
            grant.agents.iter().any(|name| name == agent)
                && grant.skills.iter().any(|pattern| pattern.covers(skill))
        };
        self.grants.iter().filter(applies).map(|grant| grant.expires.0).max()
    }

    /// The agents that the grants name.
    pub(crate) fn agents(&self) -> impl Iterator<Item = &String> {
        self.grants.iter().flat_map(|grant| &grant.agents)
    }

    /// The skills that are named anywhere.
    pub(crate) fn skill_ids(&self) -> impl Iterator<Item = &SkillId> {
        let granted = self.grants.iter().flat_map(|grant| &grant.skills);
        granted.filter_map(SkillPattern::id).chain(self.skills.keys())
    }

    /// The environment variables that are named anywhere.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        let of_commands = self.skills.values().flat_map(|skill| &skill.allow_env);
        self.allow_keys.iter().map(|key| key.0.variable()).chain(of_commands.map(String::as_str))
    }

    /// How long a listing of the site is believed.
    pub(crate) fn refresh(&self) -> Duration {
        self.refresh_seconds
            .map_or(DEFAULT_REFRESH, |seconds| Duration::from_secs(seconds.0 as u64))
    }

    pub(crate) fn quota(&self, id: &SkillId) -> Rate {
        let own = self.skills.get(id).and_then(|skill| skill.quota);
        own.or(self.defaults.quota).unwrap_or(DEFAULT_QUOTA)
    }

    pub(crate) fn queue_size(&self, id: &SkillId) -> QueueSize {
        let skill = self.skills.get(id);
        let running = skill.and_then(|skill| skill.concurrency).or(self.defaults.concurrency);
        let waiting = skill.and_then(|skill| skill.queue).or(self.defaults.queue);
        QueueSize {
            running: running.map_or(DEFAULT_QUEUE.running, |count| count.0),
            waiting: waiting.map_or(DEFAULT_QUEUE.waiting, |count| count.0),
        }
    }

    pub(crate) fn trial(&self, id: &SkillId) -> Option<&Trial> {
        self.skills.get(id)?.trial.as_ref()
    }

    /// What the operator allows the skill. That never includes a write.
    pub(crate) fn consent(&self, id: &SkillId) -> Consent {
        Consent {
            hosts: self.allow_hosts.iter().map(|host| host.0.clone()).collect(),
            keys: self.allow_keys.iter().map(|key| key.0.clone()).collect(),
            sandbox: self.skills.get(id).map(SkillSettings::sandbox_grants).unwrap_or_default(),
            writes: false,
        }
    }

    /// What the skill's command may use. Only its timeout bounds its time, as for an endpoint.
    pub(crate) fn sandbox_limits(&self, id: &SkillId) -> sandbox::Limits {
        let mut limits = sandbox::Limits { time: Duration::MAX, ..sandbox::Limits::DEFAULT };
        if let Some(mebibytes) = self.skills.get(id).and_then(|skill| skill.max_memory) {
            limits.memory_bytes = mebibytes.0 as u64 * MEBIBYTE;
        }
        limits
    }
}

impl SkillSettings {
    fn sandbox_grants(&self) -> sandbox::Grants {
        sandbox::Grants {
            read: self.allow_read.clone(),
            write: self.allow_write.clone(),
            network: self.allow_net,
            variables: self.allow_env.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sandbox_does_not_cut_a_declared_timeout_short() {
        let settings: Settings = toml::from_str("agent_tokens = 'agents.txt'").unwrap();
        let limits = settings.sandbox_limits(&"report".parse().unwrap());
        assert!(limits.time >= Duration::from_hours(1));
    }
}
