//! `skillsite mcp`.
//!
//! A host keeps this process for days, while opened sites hold on to the date, to an outage and to
//! the settings. So they are opened anew every little while, and after any failure.

mod problems;
mod runner;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, SystemTime},
};

use skillsite_client::{Error, Ranking, Sites};
use skillsite_mcp::Backend;
use skillsite_model::{Date, Problem, registry::Registry};

use super::{
    model::{ModelArgs, Wanted},
    site::{self, SiteArgs},
};
use crate::failure::Outcome;
use problems::{to_problem, unusable_settings};
use runner::SiteRunner;

/// How long opened sites are used. A site that hangs costs one timeout in this time.
const SESSION: Duration = Duration::from_secs(30);
/// Enough to read cached vectors or embed a few skills, and far less than a host waits for a tool.
const WAIT_FOR_VECTORS: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also offer tools that call skills and run their scripts; the host asks you for consent
    #[arg(long)]
    allow_calls: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    site: SiteArgs,
}

pub(crate) fn run(mut args: Args) -> Outcome {
    let ranking = Arc::new(Ranking::waiting_at_most(WAIT_FOR_VECTORS));
    args.site.access.ranking = Arc::clone(&ranking);
    // A fault in the settings shows at once. No site is asked yet, so none has to be up.
    args.site.open()?;
    match args.model.wanted(args.site.access.cache())? {
        Some(Wanted::Ready(model)) => ranking.use_model(model),
        Some(download) => {
            thread::spawn(move || {
                if let Some(model) = download.load_or_warn() {
                    ranking.use_model(model);
                }
            });
        }
        None => {}
    }
    let runner = args.allow_calls.then(|| SiteRunner(args.site.clone()));
    let sessions = Sessions { args: args.site, current: Mutex::default() };
    Ok(skillsite_mcp::serve_stdio(SharedSessions(Arc::new(sessions)), runner)?)
}

struct SharedSessions(Arc<Sessions>);

struct Sessions {
    args: SiteArgs,
    current: Mutex<Option<Session>>,
}

struct Session {
    sites: Arc<Sites>,
    opened: SystemTime,
    lifetime: Duration,
}

impl Session {
    /// By the wall clock, which goes on while a laptop sleeps.
    fn is_current(&self, now: SystemTime) -> bool {
        let is_young = now.duration_since(self.opened).is_ok_and(|age| age < self.lifetime);
        is_young && self.sites.today() == Date::at(now)
    }
}

impl Sessions {
    fn answer<T>(
        &self,
        query: impl Fn(&dyn Registry<Error = Error>) -> Result<T, Error>,
    ) -> Result<T, Box<Problem>> {
        let ask = |sites: &Sites| {
            let outcome = query(sites);
            sites.outages().for_each(site::warn_of_outage);
            site::warn_of_left_out(sites);
            outcome
        };
        let sites = self.sites().map_err(unusable_settings)?;
        let error = match ask(&sites) {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        *self.lock() = None;
        if !matches!(error, Error::Mismatch { .. } | Error::Missing { .. } | Error::TooLarge { .. })
        {
            return Err(to_problem(&error));
        }
        // What the cache holds may be from before a deployment.
        let mut args = self.args.clone();
        args.access.refresh();
        ask(&args.open().map_err(unusable_settings)?).map_err(|error| to_problem(&error))
    }

    fn sites(&self) -> Outcome<Arc<Sites>> {
        let now = SystemTime::now();
        let mut current = self.lock();
        if let Some(session) = current.as_ref().filter(|session| session.is_current(now)) {
            return Ok(Arc::clone(&session.sites));
        }
        let selection = self.args.select()?;
        let sites = Arc::new(selection.open()?);
        let lifetime = SESSION.min(selection.options.max_age);
        *current = Some(Session { sites: Arc::clone(&sites), opened: now, lifetime });
        Ok(sites)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Session>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backend for SharedSessions {
    type Error = Error;

    async fn run<T, Q>(&self, query: Q) -> Result<T, Box<Problem>>
    where
        T: Send + 'static,
        Q: Fn(&dyn Registry<Error = Error>) -> Result<T, Error> + Send + Sync + 'static,
    {
        let sessions = Arc::clone(&self.0);
        skillsite_mcp::run_blocking(move || sessions.answer(query)).await
    }
}

#[cfg(test)]
mod tests {
    use skillsite_client::Options;

    use super::*;

    #[test]
    fn a_session_ends_at_midnight_after_its_lifetime_and_if_the_clock_goes_back() {
        let midnight = SystemTime::UNIX_EPOCH + Duration::from_hours(24 * 20_000);
        let before = |seconds| midnight - Duration::from_secs(seconds);
        let session = |opened| {
            let options = Options { today: Date::at(opened), ..Options::default() };
            Session { sites: Arc::new(Sites::new([], &options)), opened, lifetime: SESSION }
        };
        assert!(session(before(10)).is_current(before(1)));
        assert!(!session(before(10)).is_current(midnight));
        assert!(!session(before(40)).is_current(before(1)));
        assert!(!session(before(10)).is_current(before(11)));
    }
}
