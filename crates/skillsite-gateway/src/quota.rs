//! How often something may happen.
//!
//! A quota remembers the moment of each call within its period. So no period, wherever it starts,
//! holds more than the limit; a token bucket would let twice as many through.

use std::{
    collections::VecDeque,
    fmt,
    time::{Duration, SystemTime},
};

use serde::Deserialize;

/// This bounds what a quota remembers.
const MAX_CALLS: usize = 1_000_000;
const PERIODS: [(&str, Duration); 4] = [
    ("second", Duration::from_secs(1)),
    ("minute", Duration::from_mins(1)),
    ("hour", Duration::from_hours(1)),
    ("day", Duration::from_hours(24)),
];

/// So many calls in a period, written `1000/day`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Rate {
    pub(crate) calls: usize,
    pub(crate) period: Duration,
}

impl Rate {
    fn parse(text: &str) -> Option<Self> {
        let (calls, unit) = text.split_once('/')?;
        let calls = calls.trim().parse().ok().filter(|calls| (1..=MAX_CALLS).contains(calls))?;
        let (_, period) =
            PERIODS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
        Some(Self { calls, period: *period })
    }
}

impl TryFrom<toml::Value> for Rate {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().and_then(Self::parse).ok_or_else(|| {
            format!(
                "expected a quota such as \"1000/day\": from 1 to {MAX_CALLS} calls in a second, \
                 minute, hour or day"
            )
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = PERIODS.iter().find(|(_, period)| *period == self.period);
        write!(f, "{}/{}", self.calls, unit.map_or("period", |(name, _)| name))
    }
}

/// The moments of the calls that still count, the oldest first. The rate is given with each
/// question, since the operator may change it.
#[derive(Default)]
pub(crate) struct Quota(VecDeque<SystemTime>);

impl Quota {
    /// Counts a call, or says how long it is until there is room for one.
    pub(crate) fn take(&mut self, rate: Rate, now: SystemTime) -> Result<(), Duration> {
        if self.left(rate, now) > 0 {
            self.0.push_back(now);
            return Ok(());
        }
        let room_at = self.0[self.0.len() - rate.calls] + rate.period;
        Err(room_at.duration_since(now).unwrap_or_default())
    }

    /// Takes back a call that was counted and then not made.
    pub(crate) fn refund(&mut self) {
        self.0.pop_back();
    }

    pub(crate) fn left(&mut self, rate: Rate, now: SystemTime) -> usize {
        while self.0.front().is_some_and(|&oldest| oldest + rate.period <= now) {
            self.0.pop_front();
        }
        rate.calls.saturating_sub(self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    #[test]
    fn no_period_holds_more_calls_than_the_limit() {
        let rate = Rate::parse("3 / Minute").unwrap();
        let mut quota = Quota::default();
        let taken: Vec<u64> =
            (50..180).filter(|&second| quota.take(rate, at(second)).is_ok()).collect();
        assert_eq!(taken, [50, 51, 52, 110, 111, 112, 170, 171, 172]);
        assert_eq!(quota.take(rate, at(200)), Err(Duration::from_secs(30)));
    }

    #[test]
    fn a_lowered_limit_waits_for_enough_calls_to_age() {
        let mut quota = Quota::default();
        for second in [0, 10, 20] {
            quota.take(Rate::parse("3/minute").unwrap(), at(second)).unwrap();
        }
        let wait = quota.take(Rate::parse("1/minute").unwrap(), at(30));
        assert_eq!(wait, Err(Duration::from_secs(50)));
    }
}
