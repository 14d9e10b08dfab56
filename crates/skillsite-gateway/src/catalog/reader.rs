//! Reading the site, a few requests at a time, so that a site that hangs cannot take the threads
//! that calls need.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use skillsite_client::{Address, Error, Site};
use skillsite_model::Date;

use crate::{
    answer::Refusal,
    options::{Clock, Event, EventHandler, Options},
    queue::{Queue, QueueSize},
    sync::blocking,
};

pub(crate) const READS: QueueSize = QueueSize { running: 8, waiting: 248 };

pub(super) struct Reader {
    address: Address,
    options: skillsite_client::Options,
    clock: Clock,
    report: EventHandler,
    queue: Queue,
    is_failing: AtomicBool,
}

impl Reader {
    pub(super) fn new(options: &Options, report: EventHandler) -> Self {
        Self {
            address: options.site.clone(),
            // The client's cache is only for a restart while the site is down.
            options: skillsite_client::Options {
                max_age: Duration::ZERO,
                ..options.client.clone()
            },
            clock: options.clock.clone(),
            report,
            queue: Queue::new(READS),
            is_failing: AtomicBool::new(false),
        }
    }

    /// A `Site` keeps its date and remembers an outage, so each read gets a new one.
    pub(super) fn site(&self) -> Site {
        let today = Date::at((self.clock)());
        Site::new(self.address.clone(), skillsite_client::Options { today, ..self.options.clone() })
    }

    pub(super) async fn read<T: Send + 'static>(
        self: Arc<Self>,
        read: impl FnOnce(&Site) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Refusal> {
        let busy = || Refusal::busy("Too many requests are waiting for the site.");
        let place = self.queue.enter().ok_or_else(busy)?;
        let turn = place.turn().await.ok_or_else(busy)?;
        blocking(move || {
            let _held = (place, turn);
            let site = self.site();
            let outcome = read(&site);
            self.note_trouble(match &outcome {
                Ok(_) | Err(Error::Problem(_)) => site.outage().map(str::to_owned),
                Err(error) => Some(error.to_string()),
            });
            outcome.map_err(|error| refusal(&error))
        })
        .await
    }

    /// Reports the first of each run of failures.
    fn note_trouble(&self, trouble: Option<String>) {
        let was_failing = self.is_failing.swap(trouble.is_some(), Relaxed);
        if let Some(cause) = trouble.filter(|_| !was_failing) {
            (self.report)(Event::SiteFailed(cause));
        }
    }
}

fn refusal(error: &Error) -> Refusal {
    match error {
        // The site's own 401 would tell the agent that its token is wrong.
        Error::Refused { .. } => error.to_problem().with_status(502).into(),
        _ => error.to_problem().into(),
    }
}
