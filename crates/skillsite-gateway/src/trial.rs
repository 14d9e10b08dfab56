//! Which version an agent gets, where a trial gives a share of the agents another one.

use serde::Deserialize;
use skillsite_model::{
    Date, Problem, Range, Sha256, SkillId, Status, Version, VersionEntry, VersionList, registry,
    resolve,
};

#[derive(Deserialize)]
#[serde(try_from = "TypedTrial")]
pub(crate) struct Trial {
    pub(crate) version: Version,
    percent: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a trial, such as { version = \"1.3.0\", percent = 10 }")]
struct TypedTrial {
    version: Version,
    percent: toml::Value,
}

impl TryFrom<TypedTrial> for Trial {
    type Error = &'static str;

    fn try_from(TypedTrial { version, percent }: TypedTrial) -> Result<Self, Self::Error> {
        match percent.as_integer() {
            Some(percent @ 0..=100) => Ok(Self { version, percent: percent.unsigned_abs() }),
            _ => Err("a trial's `percent` is a whole number from 0 to 100"),
        }
    }
}

/// The version for one request.
pub(crate) struct Choice {
    pub(crate) entry: VersionEntry,
    /// The two versions that it was chosen from, if the request takes part in a trial.
    pub(crate) trial: Option<skillsite_log::Trial>,
}

/// The version that the range gives this agent. `trial` is the skill's trial and the agent's name.
pub(crate) fn choose(
    list: &VersionList,
    range: Option<&str>,
    trial: Option<(&Trial, &str)>,
    today: Date,
) -> Result<Choice, Box<Problem>> {
    let usual = registry::resolve::<Box<Problem>>(list, range, today)?;
    let range = range.and_then(|text| text.parse().ok()).unwrap_or(Range::LATEST);
    if let Some((trial, agent)) = trial
        && let Some((control, candidate)) = trial.versions(list, &range, today)
    {
        let entry = if trial.includes(&list.id, agent) { candidate } else { control };
        let versions = skillsite_log::Trial {
            control: control.version.to_string(),
            candidate: candidate.version.to_string(),
        };
        return Ok(Choice { entry: entry.clone(), trial: Some(versions) });
    }
    Ok(Choice { entry: usual.clone(), trial: None })
}

impl Trial {
    /// The control and the candidate, if both are served and either would do for the range. The
    /// control is what the range would give if the candidate did not exist.
    fn versions<'a>(
        &self,
        list: &'a VersionList,
        range: &Range,
        today: Date,
    ) -> Option<(&'a VersionEntry, &'a VersionEntry)> {
        let candidate = list.versions.iter().find(|entry| entry.version == self.version)?;
        if candidate.status_on(today) == Status::Retired {
            return None;
        }
        let others = list.versions.iter().filter(|entry| entry.version != self.version);
        let control = resolve(others, &[range], |&entry| (&entry.version, entry.status_on(today)));
        let control = control.ok()?;

        // No ordinary range holds a prerelease, so one stands for the version that it leads to.
        let is_next_in_range =
            self.version > control.version && range.contains(&self.version.without_prerelease());
        let fits = range.is_latest() || range.contains(&self.version) || is_next_in_range;
        fits.then_some((control, candidate))
    }

    /// By a hash, so that every gateway agrees, also after a restart, and a larger share keeps all
    /// the agents of a smaller one. Each trial draws anew.
    fn includes(&self, skill: &SkillId, agent: &str) -> bool {
        let hash = Sha256::of(format!("{skill} {} {agent}", self.version).as_bytes());
        let number = hash.as_bytes()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        number % 100 < self.percent
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn trial(version: &str, percent: u64) -> Trial {
        Trial { version: version.parse().unwrap(), percent }
    }

    #[test]
    fn the_share_is_kept_and_grows_without_losing_an_agent() {
        let skill = "weather".parse().unwrap();
        let included = |percent| -> Vec<u32> {
            let trial = trial("2.0.0", percent);
            (0..2000).filter(|number| trial.includes(&skill, &format!("agent-{number}"))).collect()
        };
        let (tenth, half) = (included(10), included(50));
        assert!((160..240).contains(&tenth.len()), "{}", tenth.len());
        assert!(tenth.iter().all(|agent| half.contains(agent)));
        assert_eq!((included(0).len(), included(100).len()), (0, 2000));
    }

    #[test]
    fn a_trial_never_takes_an_agent_out_of_its_range() {
        let entry = |version: &str| {
            let status = if version == "1.1.0" { "retired" } else { "active" };
            let digest = format!("sha256:{}", Sha256::of(b""));
            json!({"version": version, "status": status, "digest": digest, "etag": ""})
        };
        let versions = ["2.0.0", "1.3.0-rc.1", "1.2.0", "1.2.0-rc.1", "1.1.0"].map(entry);
        let list = serde_json::from_value(json!({"id": "weather", "versions": versions})).unwrap();
        let today = "2027-01-01".parse().unwrap();
        for (candidate, percent, range, expected, takes_part) in [
            ("2.0.0", 100, None, "2.0.0", true),
            ("2.0.0", 0, None, "1.2.0", true),
            ("2.0.0", 100, Some("^1"), "1.2.0", false),
            ("2.0.0", 0, Some("^2"), "2.0.0", false),
            ("1.3.0-rc.1", 100, Some("^1"), "1.3.0-rc.1", true),
            ("1.3.0-rc.1", 100, Some("~1.2"), "1.2.0", false),
            ("1.2.0-rc.1", 100, Some("1.2.0"), "1.2.0", false),
            ("1.1.0", 100, None, "2.0.0", false),
            ("9.0.0", 100, None, "2.0.0", false),
        ] {
            let trial = trial(candidate, percent);
            let choice = choose(&list, range, Some((&trial, "agent")), today).unwrap();
            let found = (choice.entry.version.to_string(), choice.trial.is_some());
            assert_eq!(found, (expected.to_owned(), takes_part), "{candidate} {range:?}");
        }
    }
}
