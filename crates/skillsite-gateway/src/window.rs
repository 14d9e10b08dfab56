//! The last 1,000 calls: how they ended, and the timeout that follows from how long they took.

use std::{collections::VecDeque, time::Duration};

use serde::Serialize;
use skillsite_log::stats::percentile_95;
use skillsite_run::call::Timeouts;

const CALLS: usize = 1000;
/// With fewer calls, the p95 is no more than the slowest of them.
const FEWEST_FOR_A_TIMEOUT: usize = 20;
const TIMES_P95: f64 = 3.0;
/// A p95 needs dozens of timeouts to notice that a skill has become slower for good. So the timeout
/// is also this many times the slowest of the latest few calls.
const TIMES_LATEST: f64 = 2.0;
const LATEST_CALLS: usize = 10;
/// Room for a lost packet or a new connection, where the skill declares no soft timeout.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    /// The skill was there, and refused what it was asked.
    Refused,
    /// The skill could not do its work.
    Failed,
}

#[derive(Default)]
pub(crate) struct Window(VecDeque<Sample>);

struct Sample {
    milliseconds: f64,
    ending: Ending,
}

/// The figures are absent until there is a call.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Figures {
    calls: usize,
    availability: Option<f64>,
    error_rate: Option<f64>,
    p95_ms: Option<f64>,
}

impl Window {
    pub(crate) fn add(&mut self, took: Duration, ending: Ending) {
        if self.0.len() == CALLS {
            self.0.pop_front();
        }
        self.0.push_back(Sample { milliseconds: took.as_micros() as f64 / 1000.0, ending });
    }

    pub(crate) fn figures(&self) -> Figures {
        Figures {
            calls: self.0.len(),
            availability: self.share_without(Ending::Failed),
            error_rate: self.share_without(Ending::Succeeded),
            p95_ms: self.p95_ms(),
        }
    }

    /// How long the next attempt may take: between the declared soft and hard timeouts.
    pub(crate) fn timeout(&self, declared: Timeouts) -> Duration {
        let Some(p95) = self.p95_ms().filter(|_| self.0.len() >= FEWEST_FOR_A_TIMEOUT) else {
            return declared.hard;
        };
        let latest = self.0.iter().rev().take(LATEST_CALLS).map(|sample| sample.milliseconds);
        let milliseconds = f64::max(TIMES_P95 * p95, TIMES_LATEST * latest.fold(0.0, f64::max));
        let shortest = declared.soft.unwrap_or(SHORTEST_TIMEOUT);
        Duration::from_millis(milliseconds as u64).max(shortest).min(declared.hard)
    }

    fn p95_ms(&self) -> Option<f64> {
        let mut times: Vec<f64> = self.0.iter().map(|sample| sample.milliseconds).collect();
        percentile_95(&mut times)
    }

    fn share_without(&self, ending: Ending) -> Option<f64> {
        let others = self.0.iter().filter(|sample| sample.ending != ending).count();
        (!self.0.is_empty()).then(|| others as f64 / self.0.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(window: &mut Window, calls: usize, milliseconds: u64, ending: Ending) {
        for _ in 0..calls {
            window.add(Duration::from_millis(milliseconds), ending);
        }
    }

    fn timeout_ms(window: &Window, soft_ms: Option<u64>) -> u128 {
        let hard = Duration::from_secs(30);
        let declared = Timeouts { soft: soft_ms.map(Duration::from_millis), hard, total: hard };
        window.timeout(declared).as_millis()
    }

    #[test]
    fn the_timeout_follows_the_p95_within_the_declared_limits() {
        let mut window = Window::default();
        add(&mut window, 19, 1000, Ending::Succeeded);
        assert_eq!(timeout_ms(&window, None), 30_000);
        add(&mut window, 1, 1000, Ending::Succeeded);
        assert_eq!(timeout_ms(&window, None), 3000);
        assert_eq!(timeout_ms(&window, Some(5000)), 5000);
        add(&mut window, 100, 20_000, Ending::Succeeded);
        assert_eq!(timeout_ms(&window, None), 30_000);
        add(&mut window, 1000, 10, Ending::Succeeded);
        assert_eq!(timeout_ms(&window, None), 2000);
        assert_eq!(timeout_ms(&window, Some(20)), 30);
    }

    #[test]
    fn a_timeout_doubles_the_next_until_quick_calls_return() {
        let mut window = Window::default();
        add(&mut window, 1000, 1000, Ending::Succeeded);
        add(&mut window, 1, 3000, Ending::Failed);
        assert_eq!(timeout_ms(&window, None), 6000);
        add(&mut window, 10, 1000, Ending::Succeeded);
        assert_eq!(timeout_ms(&window, None), 3000);
    }

    #[test]
    fn the_figures_cover_the_last_thousand_calls() {
        let mut window = Window::default();
        add(&mut window, 600, 900, Ending::Failed);
        add(&mut window, 150, 5, Ending::Refused);
        add(&mut window, 750, 5, Ending::Succeeded);
        let expected = Figures {
            calls: 1000,
            availability: Some(0.9),
            error_rate: Some(0.25),
            p95_ms: Some(900.0),
        };
        assert_eq!(window.figures(), expected);
    }
}
