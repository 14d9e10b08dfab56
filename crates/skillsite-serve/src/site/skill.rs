//! One skill in memory: its versions, each with its document and its headers ready to send.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use hyper::header::HeaderValue;
use serde::Deserialize;
use skillsite_model::{Date, Deprecation, Problem, Status, VersionEntry, VersionList};

use crate::{http::text_value, store::Content};

/// A skill whose statuses are those of the site's day.
pub(crate) struct Skill {
    pub(crate) list: VersionList,
    /// One for each entry of the list, in its order.
    prepared: Vec<Prepared>,
}

pub(crate) struct Prepared {
    /// The document, or the tombstone.
    pub(crate) document: Arc<Content>,
    pub(crate) version: HeaderValue,
    pub(crate) deprecation: Option<HeaderValue>,
    pub(crate) sunset: Option<HeaderValue>,
}

/// One version of a skill.
#[derive(Clone, Copy)]
pub(crate) struct Release<'a> {
    pub(crate) list: &'a VersionList,
    pub(crate) entry: &'a VersionEntry,
    pub(crate) prepared: &'a Prepared,
}

impl Skill {
    /// `documents` has one for each entry of the list.
    pub(super) fn new(list: VersionList, documents: Vec<Arc<Content>>) -> Self {
        let prepared = list.versions.iter().zip(documents).map(prepare).collect();
        Self { list, prepared }
    }

    /// The same documents, with the statuses of a later day.
    pub(super) fn advanced_to(&self, today: Date) -> Self {
        let mut list = self.list.clone();
        list.advance_to(today);
        Self::new(list, self.prepared.iter().map(|it| it.document.clone()).collect())
    }

    pub(crate) fn releases(&self) -> impl Iterator<Item = Release<'_>> {
        let pairs = self.list.versions.iter().zip(&self.prepared);
        pairs.map(|(entry, prepared)| Release { list: &self.list, entry, prepared })
    }

    /// The version that is spelled so, retired or not.
    pub(crate) fn release(&self, version: &str) -> Option<Release<'_>> {
        self.releases().find(|release| release.prepared.version == version)
    }

    pub(crate) fn latest(&self) -> Option<Release<'_>> {
        let latest = self.list.latest.as_ref()?;
        self.releases().find(|release| release.entry.version == *latest)
    }

    /// The version of that entry of the list.
    pub(crate) fn release_of(&self, entry: &VersionEntry) -> Option<Release<'_>> {
        self.releases().find(|release| release.entry.version == entry.version)
    }
}

impl Release<'_> {
    pub(crate) fn is_retired(&self) -> bool {
        self.entry.status == Status::Retired
    }

    /// 404: this version has no such file.
    pub(crate) fn unknown_file(&self) -> Problem {
        Problem::unknown_file(&self.list.id, &self.entry.version)
    }
}

fn prepare((entry, document): (&VersionEntry, Arc<Content>)) -> Prepared {
    #[derive(Deserialize)]
    struct Notice {
        deprecated: Deprecation,
    }

    let deprecation = (entry.status == Status::Deprecated).then(|| {
        let notice = serde_json::from_slice::<Notice>(&document.bytes).ok();
        deprecation_header(notice.and_then(|notice| notice.deprecated.since))
    });
    let sunset = entry.sunset.map(sunset_header);
    Prepared { document, version: text_value(entry.version.to_string()), deprecation, sunset }
}

/// The value of `Deprecation`. It needs a date; where none is known, a past one says "already".
pub fn deprecation_header(since: Option<Date>) -> HeaderValue {
    text_value(format!("@{}", since.map_or(0, Date::unix_seconds)))
}

/// The value of `Sunset`.
pub fn sunset_header(day: Date) -> HeaderValue {
    text_value(httpdate::fmt_http_date(start_of(day)))
}

/// The first moment of the day.
pub(crate) fn start_of(day: Date) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(day.unix_seconds().unsigned_abs())
}
