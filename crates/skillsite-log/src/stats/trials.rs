//! The failure rates of the two versions in each trial, and how sure they are.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use crate::record::{CallOutcome, CallRecord, Trial};

/// The standard score that leaves 2.5% on each side.
const Z_95: f64 = 1.96;

/// One trial of one skill.
#[derive(Debug, Serialize)]
pub struct TrialResult {
    /// The skill.
    pub skill: String,
    /// The calls of the agents that kept the usual version.
    pub control: Arm,
    /// The calls of those that got the other.
    pub candidate: Arm,
}

/// The calls of one version within a trial.
#[derive(Debug, Serialize)]
pub struct Arm {
    /// The version.
    pub version: String,
    /// How many different agents called it.
    pub agents: usize,
    /// How many calls there were.
    pub calls: u64,
    /// The share that gave no result, if there were calls.
    pub failure_rate: Option<f64>,
    /// The 95% interval of that share.
    pub interval: Option<[f64; 2]>,
}

/// The counts so far, by skill and trial.
#[derive(Default)]
pub(super) struct TrialTally(BTreeMap<(String, Trial), Arms>);

#[derive(Default)]
struct Arms {
    control: Counts,
    candidate: Counts,
}

#[derive(Default)]
struct Counts {
    calls: u64,
    failures: u64,
    agents: HashSet<String>,
}

impl TrialTally {
    pub(super) fn add(&mut self, record: &CallRecord) {
        let Some(trial) = &record.trial else { return };
        let arms = self.0.entry((record.skill.clone(), trial.clone())).or_default();
        let counts =
            if record.version == trial.candidate { &mut arms.candidate } else { &mut arms.control };
        counts.calls += 1;
        counts.failures += u64::from(record.outcome != CallOutcome::Ok);
        counts.agents.extend(record.agent.clone());
    }

    pub(super) fn into_results(self) -> Vec<TrialResult> {
        let mut results = Vec::new();
        for ((skill, trial), arms) in self.0 {
            let control = arms.control.into_arm(trial.control);
            let candidate = arms.candidate.into_arm(trial.candidate);
            results.push(TrialResult { skill, control, candidate });
        }
        results
    }
}

impl Counts {
    fn into_arm(self, version: String) -> Arm {
        let failure_rate = (self.calls > 0).then(|| self.failures as f64 / self.calls as f64);
        let interval = failure_rate.map(|rate| wilson_interval(rate, self.calls as f64));
        Arm { version, agents: self.agents.len(), calls: self.calls, failure_rate, interval }
    }
}

/// Unlike the normal approximation, Wilson's interval holds for few calls and for a rate of zero.
fn wilson_interval(rate: f64, calls: f64) -> [f64; 2] {
    let weight = Z_95 * Z_95 / calls;
    let centre = (rate + weight / 2.0) / (1.0 + weight);
    let margin = (weight * (rate * (1.0 - rate) + weight / 4.0)).sqrt() / (1.0 + weight);
    [(centre - margin).max(0.0), (centre + margin).min(1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        for (failures, calls, expected) in [
            (10.0, 100.0, "0.0552 0.1744"),
            (0.0, 20.0, "0.0000 0.1611"),
            (20.0, 20.0, "0.8389 1.0000"),
        ] {
            let [low, high] = wilson_interval(failures / calls, calls);
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }
}
