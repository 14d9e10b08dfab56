//! What the log and the metrics learn about one request.

use std::time::{Duration, SystemTime};

use hyper::header::{HeaderMap, HeaderValue};
use skillsite_log::{AccessRecord, LOOKUP_HEADER, Route, timestamp};
use skillsite_mcp::{Given, Usage};
use skillsite_model::{Status, VersionEntry, text};

/// How much of a client's text a log line holds.
const MAX_CHARACTERS: usize = 256;

/// Notes on one request. The default keeps only what the metrics need, so its notes cost nothing.
#[derive(Clone, Default)]
pub(crate) struct Visit {
    pub(crate) route: Route,
    /// The status that the API would give. MCP itself answers a problem with 200.
    pub(crate) mcp_status: Option<u16>,
    record: Option<Box<AccessRecord>>,
}

impl Visit {
    /// Notes that become a line of the log.
    pub(crate) fn logged(arrival: SystemTime, agent: Option<&HeaderValue>) -> Self {
        let agent = agent.filter(|agent| !agent.is_empty());
        let agent = agent.map(|agent| clip(&String::from_utf8_lossy(agent.as_bytes())));
        let record = AccessRecord { time: timestamp(arrival), agent, ..AccessRecord::default() };
        Self { record: Some(Box::new(record)), ..Self::default() }
    }

    pub(crate) fn is_logged(&self) -> bool {
        self.record.is_some()
    }

    pub(crate) fn note_audience(&mut self, name: Option<&str>) {
        if let Some(record) = &mut self.record {
            record.audience = name.map(clip);
        }
    }

    pub(crate) fn note_token(&mut self, name: Option<&str>) {
        if let Some(record) = &mut self.record {
            record.token = name.map(clip);
        }
    }

    pub(crate) fn note_skill(&mut self, name: &str) {
        if let Some(record) = &mut self.record {
            record.skill = Some(clip(name));
        }
    }

    /// Notes whether the client is asking other sites for the same skill.
    pub(crate) fn note_lookup(&mut self, headers: &HeaderMap) {
        if let Some(record) = &mut self.record {
            record.lookup = headers.contains_key(LOOKUP_HEADER);
        }
    }

    pub(crate) fn note_range(&mut self, range: Option<&str>) {
        if let Some(record) = &mut self.record {
            record.range = range.map(clip);
        }
    }

    /// Notes the version whose document or file is given.
    pub(crate) fn note_version(&mut self, entry: &VersionEntry) {
        if let Some(record) = &mut self.record {
            record.version = Some(entry.version.to_string());
            record.deprecated = entry.status == Status::Deprecated;
            record.sunset = entry.sunset;
        }
    }

    pub(crate) fn note_search(&mut self, request: &str, hits: usize) {
        if let Some(record) = &mut self.record {
            record.query = Some(clip(request));
            record.hits = Some(hits);
        }
    }

    pub(crate) fn note_mcp(&mut self, usage: Usage, status: u16) {
        self.mcp_status = Some(status);
        if let Some(skill) = &usage.skill {
            self.note_skill(skill);
        }
        self.note_range(usage.range.as_deref());
        if let Some((request, hits)) = &usage.search {
            self.note_search(request, *hits);
        }
        if let Some(Given::Document(entry) | Given::File(entry)) = &usage.given {
            self.note_version(entry);
        }
        if let Some(record) = &mut self.record {
            record.file = matches!(usage.given, Some(Given::File(_)));
        }
    }

    /// The line of the log, if one is kept.
    pub(crate) fn into_record(self, status: u16, duration: Duration) -> Option<Box<AccessRecord>> {
        let mut record = self.record?;
        record.route = self.route;
        record.status = self.mcp_status.unwrap_or(status);
        record.duration_ms = duration.as_micros() as f64 / 1000.0;
        // A request can fail after its version was found, and then nothing was given.
        if record.status >= 400 {
            record.version = None;
            record.file = false;
            record.deprecated = false;
            record.sunset = None;
        }
        Some(record)
    }
}

fn clip(text: &str) -> String {
    text::shorten(text, MAX_CHARACTERS).into_owned()
}
