//! All that requests share.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use tokio::sync::Semaphore;

use crate::{
    access::Access,
    approvals::Approvals,
    audit::Audit,
    catalog::Catalog,
    error::Error,
    options::{Clock, EventHandler, Options},
    quota::Quota,
};

/// The most requests that are held at once, over all skills. Each has a bounded body and at most
/// one thread, so this bounds both memory and threads.
pub(crate) const PLACES: usize = 1024;

pub(crate) struct State {
    pub(crate) access: Access,
    pub(crate) catalog: Catalog,
    pub(crate) audit: Audit,
    pub(crate) approvals: Mutex<Approvals>,
    /// By agent, for those that have given feedback lately.
    pub(crate) feedback_quotas: Mutex<HashMap<Arc<str>, Quota>>,
    pub(crate) places: Arc<Semaphore>,
    pub(crate) clock: Clock,
    pub(crate) report: EventHandler,
}

impl State {
    pub(crate) fn open(options: &Options, report: &EventHandler) -> Result<Self, Error> {
        Ok(Self {
            access: Access::open(&options.settings)?,
            catalog: Catalog::open(options, report.clone())?,
            audit: Audit::open(&options.audit_log, report.clone())?,
            approvals: Mutex::default(),
            feedback_quotas: Mutex::default(),
            places: Arc::new(Semaphore::new(PLACES)),
            clock: options.clock.clone(),
            report: report.clone(),
        })
    }
}
