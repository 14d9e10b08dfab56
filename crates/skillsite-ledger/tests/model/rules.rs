//! What must hold between a ledger before a command and after it.

use std::collections::BTreeSet;

use skillsite_ledger::{
    Calendar, Catalog, CatalogVersion, Ledger,
    release::{Consequences, rewritten_histories},
};
use skillsite_model::{Date, Status};

/// What a command was told to do, and what it said.
#[derive(Default)]
pub(crate) struct Command {
    /// The skills that it deprecated or retired by name.
    pub(crate) withdrew: BTreeSet<String>,
    pub(crate) restored: BTreeSet<String>,
    pub(crate) consequences: Consequences,
    /// A merge may bring the text of any day back into the working files.
    pub(crate) is_merge: bool,
}

pub(crate) fn hold(before: &Ledger, after: &Ledger, command: &Command, calendar: Calendar) {
    assert_eq!(after.problems(), []);
    assert_eq!(rewritten_histories(Some(after), before), []);
    let old = Catalog::released(before);
    let new = Catalog::released(after);
    if new.state() > old.state() {
        assert_ne!(rewritten_histories(Some(before), after), []);
    }
    for was in old.skills() {
        let id = &was[0].id;
        let is = new.versions_of(id);
        assert!(new.state_of(id) >= old.state_of(id));
        for version in was {
            let now = is.iter().find(|it| it.version == version.version).unwrap();
            hold_version(version, now, command, calendar);
        }
        let today = calendar.today;
        if has_version(was, today) && !has_version(is, today) {
            assert!(command.consequences.left_empty.contains(&(id.clone(), None)), "{id} is gone");
        }
        if !command.restored.contains(id.as_str()) && !command.is_merge {
            hold_texts(was, is, today);
        }
    }
}

fn hold_version(old: &CatalogVersion, new: &CatalogVersion, command: &Command, calendar: Calendar) {
    let name = format!("{} {}", old.id, old.version);
    assert_eq!(old.digest, new.digest, "{name}");
    if let Some(document) = new.released_document().unwrap() {
        assert_eq!(old.released_document().unwrap().unwrap().json, document.json, "{name}");
    }
    let was = old.lifecycle.status_on(calendar.today);
    if !command.restored.contains(old.id.as_str()) {
        assert!(new.lifecycle.status_on(calendar.today) >= was, "{name} came back from {was}");
    }
    if was != Status::Retired && !command.withdrew.contains(old.id.as_str()) {
        let in_time = calendar.today.plus_days(calendar.retire_after_days.unwrap());
        let earliest = old.lifecycle.sunset().map_or(in_time, |day| day.min(in_time));
        let sunset = new.lifecycle.sunset();
        assert!(sunset.is_none_or(|day| day >= earliest), "{name} retires early: {sunset:?}");
    }
}

/// A text that was released before stands no better under a new number.
fn hold_texts(old: &[CatalogVersion], new: &[CatalogVersion], today: Date) {
    let words = |version: &CatalogVersion| {
        Some(version.skill.as_ref()?.text.split_whitespace().collect::<String>())
    };
    for added in new.iter().filter(|it| old.iter().all(|known| known.version != it.version)) {
        let twins = old.iter().filter(|known| words(known) == words(added));
        if let Some(best) = twins.map(|twin| twin.lifecycle.status_on(today)).min() {
            let status = added.lifecycle.status_on(today);
            assert!(status >= best, "{} {} is {status}, and was {best}", added.id, added.version);
        }
    }
}

fn has_version(versions: &[CatalogVersion], today: Date) -> bool {
    versions.iter().any(|version| version.lifecycle.status_on(today) != Status::Retired)
}
