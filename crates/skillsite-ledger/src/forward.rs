//! Holds every command to the rule that a lifecycle only moves forward.
//!
//! A sunset that a major implies follows from other versions, even those of other skills, so any
//! event can move it. Rather than each command foreseeing that, the schedules before and after are
//! compared here, and what went the wrong way is put right by further events.

use std::collections::BTreeMap;

use skillsite_model::{Date, Deprecation, SkillId, Version};

use crate::{
    calendar::Calendar,
    history::{Event, Notice, Postponed},
    ledger::Ledger,
    version::{self, CatalogVersion},
};

/// Adds the events that keep each retired version retired, and give each other one its notice.
/// `before` are the versions as they were published. Gives them as they are now.
pub(crate) fn enforce(
    ledger: &mut Ledger,
    before: &[CatalogVersion],
    calendar: Calendar,
) -> Vec<CatalogVersion> {
    // A correction is final for its version, so this ends. It can call for others, though.
    loop {
        let after = version::all_released(ledger);
        let mut is_settled = true;
        for skill in after.chunk_by(|a, b| a.id == b.id) {
            let events = corrections(version::of_skill(before, &skill[0].id), skill, calendar);
            is_settled &= events.is_empty();
            if let Some(history) = ledger.histories.get_mut(&skill[0].id) {
                events.into_iter().for_each(|event| history.push(event));
            }
        }
        if is_settled {
            return after;
        }
    }
}

fn corrections(
    before: &[CatalogVersion],
    after: &[CatalogVersion],
    calendar: Calendar,
) -> Vec<Event> {
    let mut revived = Vec::new();
    let mut hurried: BTreeMap<Date, Vec<Version>> = BTreeMap::new();
    for new in after {
        let Some(old) = version::find(before, &new.id, &new.version) else { continue };
        if old.is_retired_on(calendar.today) {
            if !new.is_retired_on(calendar.today) && new.restored == old.restored {
                revived.push(old);
            }
        } else if !new.has_own_end() {
            let in_time = calendar.earliest_sunset();
            let earliest = old.lifecycle.sunset().map_or(in_time, |sunset| sunset.min(in_time));
            if new.lifecycle.sunset().is_some_and(|sunset| sunset < earliest) {
                hurried.entry(earliest).or_default().push(new.version.clone());
            }
        }
    }
    let mut events = record_retirements(revived);
    for (until, versions) in hurried {
        events.push(Event::Postponed(Postponed { versions, until }));
    }
    events
}

/// The events that say of versions which the clock has retired that they are retired, and since when.
pub(crate) fn record_retirements(retired: Vec<&CatalogVersion>) -> Vec<Event> {
    let mut by_days: BTreeMap<_, Vec<Version>> = BTreeMap::new();
    for version in retired {
        let since = version.lifecycle.deprecation.as_ref().and_then(|notice| notice.since);
        let days = (since, version.lifecycle.sunset());
        by_days.entry(days).or_default().push(version.version.clone());
    }
    let mut events = Vec::new();
    for ((since, sunset), versions) in by_days {
        let terms = Deprecation { since, sunset, ..Deprecation::default() };
        events.push(Event::Retired(Notice { versions, reach: None, date: None, terms }));
    }
    events
}

/// What a command brought about besides what it was asked for.
#[derive(Debug, Default)]
pub struct Consequences {
    /// The versions that nobody named and that got a sunset, or an earlier one. Of those of one
    /// skill and day, only the newest.
    pub sunsets: Vec<(SkillId, Version, Date)>,
    /// The skills that are left with no latest version, from that day or, for `None`, at once.
    pub left_empty: Vec<(SkillId, Option<Date>)>,
    /// For those of them that then still serve prereleases, the newest.
    pub prereleases_left: BTreeMap<SkillId, Version>,
}

impl Consequences {
    pub(crate) fn between(
        before: &[CatalogVersion],
        after: &[CatalogVersion],
        today: Date,
    ) -> Self {
        let mut consequences = Self::default();
        for new_versions in after.chunk_by(|a, b| a.id == b.id) {
            let id = &new_versions[0].id;
            let old_versions = version::of_skill(before, id);
            if old_versions.is_empty() {
                continue;
            }
            consequences.add_sunsets(old_versions, new_versions, today);
            if let Some(last_day) = end_of(new_versions, today)
                && end_of(old_versions, today).is_none_or(|old| last_day < old)
            {
                consequences.left_empty.push((id.clone(), (last_day > today).then_some(last_day)));
                let served = new_versions.iter().filter(|it| !it.is_retired_on(last_day));
                if let Some(newest) = served.map(|it| &it.version).max() {
                    consequences.prereleases_left.insert(id.clone(), newest.clone());
                }
            }
        }
        consequences
    }

    fn add_sunsets(&mut self, before: &[CatalogVersion], after: &[CatalogVersion], today: Date) {
        let mut last_named = None;
        for new in after.iter().filter(|new| !new.has_own_end() && !new.is_retired_on(today)) {
            let Some(old) = version::find(before, &new.id, &new.version) else { continue };
            if let Some(sunset) = new.lifecycle.sunset()
                && old.lifecycle.sunset().is_none_or(|old| sunset < old)
                && last_named != Some(sunset)
            {
                self.sunsets.push((new.id.clone(), new.version.clone(), sunset));
                last_named = Some(sunset);
            }
        }
    }
}

/// The first day, from today on, on which a skill has no latest version; `None` if none comes.
fn end_of(versions: &[CatalogVersion], today: Date) -> Option<Date> {
    let mut end = today;
    for version in versions {
        if !version.version.is_prerelease() && !version.is_retired_on(today) {
            end = end.max(version.lifecycle.sunset()?);
        }
    }
    Some(end)
}
