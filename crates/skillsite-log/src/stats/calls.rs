//! How calls ended: for each version, for each skill, and where the skill had no advice.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::record::{CallOutcome, CallRecord};

/// The calls of one version.
#[derive(Debug, Serialize)]
pub struct Calls {
    /// The skill.
    pub skill: String,
    /// The version.
    pub version: String,
    /// How many there were.
    pub calls: u64,
    /// The share that gave no result.
    pub failure_rate: f64,
    /// The time within which 95% of the calls that were sent had ended, in milliseconds.
    pub p95_ms: Option<f64>,
    /// How often each kind of failure occurred.
    pub failures: BTreeMap<String, u64>,
}

/// The failures of one skill, over all its versions.
#[derive(Debug, Serialize)]
pub struct Failing {
    /// The skill.
    pub skill: String,
    /// How many calls gave no result.
    pub failures: u64,
    /// How many calls there were.
    pub calls: u64,
    /// The kind of failure that occurred most.
    pub most_often: String,
}

/// One kind of failure that a version's `error_codes` does not cover.
#[derive(Debug, Serialize)]
pub struct Unadvised {
    /// The skill.
    pub skill: String,
    /// The version.
    pub version: String,
    /// The HTTP status, or the failure's code.
    pub failure: String,
    /// How often it occurred.
    pub calls: u64,
}

/// The outcomes so far, by skill and then by version.
#[derive(Default)]
pub(super) struct CallTally(BTreeMap<String, BTreeMap<String, Outcomes>>);

#[derive(Default)]
struct Outcomes {
    calls: u64,
    failures: BTreeMap<String, u64>,
    unadvised: BTreeMap<String, u64>,
    durations: Vec<f64>,
}

impl CallTally {
    pub(super) fn add(&mut self, record: CallRecord) {
        let outcomes = self.0.entry(record.skill).or_default().entry(record.version).or_default();
        outcomes.calls += 1;
        if let CallOutcome::Failed(name) = record.outcome {
            if record.no_advice {
                *outcomes.unadvised.entry(name.clone()).or_default() += 1;
            }
            *outcomes.failures.entry(name).or_default() += 1;
        }
        if !record.refused {
            outcomes.durations.push(record.duration_ms);
        }
    }

    /// The skills with the most failures first.
    pub(super) fn failing(&self) -> Vec<Failing> {
        let mut failing = Vec::new();
        for (skill, versions) in &self.0 {
            let mut kinds = BTreeMap::<&str, u64>::new();
            for (name, count) in versions.values().flat_map(|outcomes| &outcomes.failures) {
                *kinds.entry(name).or_default() += count;
            }
            let Some((most_often, _)) = kinds.iter().min_by_key(|(_, count)| Reverse(**count))
            else {
                continue;
            };
            failing.push(Failing {
                skill: skill.clone(),
                failures: kinds.values().sum(),
                calls: versions.values().map(|outcomes| outcomes.calls).sum(),
                most_often: (*most_often).to_owned(),
            });
        }
        failing.sort_by_key(|skill| Reverse(skill.failures));
        failing
    }

    /// The most frequent first.
    pub(super) fn unadvised(&self) -> Vec<Unadvised> {
        let mut unadvised = Vec::new();
        for (skill, versions) in &self.0 {
            for (version, outcomes) in versions {
                for (failure, &calls) in &outcomes.unadvised {
                    unadvised.push(Unadvised {
                        skill: skill.clone(),
                        version: version.clone(),
                        failure: failure.clone(),
                        calls,
                    });
                }
            }
        }
        unadvised.sort_by_key(|failure| Reverse(failure.calls));
        unadvised
    }

    /// The highest failure rate first.
    pub(super) fn into_versions(self) -> Vec<Calls> {
        let mut all = Vec::new();
        for (skill, versions) in self.0 {
            for (version, Outcomes { calls, failures, mut durations, .. }) in versions {
                all.push(Calls {
                    skill: skill.clone(),
                    version,
                    calls,
                    failure_rate: failures.values().sum::<u64>() as f64 / calls as f64,
                    p95_ms: percentile_95(&mut durations),
                    failures,
                });
            }
        }
        all.sort_by(|a, b| b.failure_rate.total_cmp(&a.failure_rate));
        all
    }
}

/// The 95th percentile by nearest rank, unless there are no values. It reorders them.
pub fn percentile_95(values: &mut [f64]) -> Option<f64> {
    let position = (values.len() * 95).div_ceil(100).checked_sub(1)?;
    Some(*values.select_nth_unstable_by(position, f64::total_cmp).1)
}
