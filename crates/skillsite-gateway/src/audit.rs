//! The audit log, which `stats` reads. It never holds an input, a result, a token or a key.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::SystemTime,
};

use skillsite_log::{EventRecord, Record, timestamp};
use skillsite_model::{SkillId, Version};
use skillsite_serve::{LogTarget, parts::JsonLog};

use crate::{
    error::Error,
    options::{Event, EventHandler},
};

pub(crate) struct Audit {
    log: JsonLog<Record>,
    report: EventHandler,
    has_lost_records: AtomicBool,
}

/// What an event is about.
pub(crate) struct Subject<'a> {
    pub(crate) agent: &'a str,
    pub(crate) skill: &'a SkillId,
    pub(crate) version: Option<&'a Version>,
}

impl Audit {
    pub(crate) fn open(target: &LogTarget, report: EventHandler) -> Result<Self, Error> {
        let on_failure = report.clone();
        let log = JsonLog::open(target, move |error| on_failure(Event::LogFailed(error)))?;
        Ok(Self { log, report, has_lost_records: AtomicBool::new(false) })
    }

    pub(crate) fn record(&self, record: Record) {
        if !self.log.offer(Box::new(record)) && !self.has_lost_records.swap(true, Relaxed) {
            (self.report)(Event::LogBehind);
        }
    }

    pub(crate) fn event(&self, subject: Subject, event: skillsite_log::Event, now: SystemTime) {
        self.record(Record::Event(EventRecord {
            time: timestamp(now),
            skill: subject.skill.to_string(),
            version: subject.version.map(Version::to_string),
            agent: subject.agent.to_owned(),
            event,
        }));
    }

    pub(crate) fn flush(&self) {
        self.log.flush();
    }
}
