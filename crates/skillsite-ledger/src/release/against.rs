//! Compares what would be published with what is. The ledger can only vouch for itself; this
//! catches one that was rewritten, lost or merged late.

use skillsite_model::{Date, SkillId, Status, Version, VersionEntry, VersionList};
use skillsite_source::{Diagnostic, Policy, SETTINGS_FILE, rules};

use crate::{
    calendar::Calendar,
    catalog::Catalog,
    ledger::Ledger,
    store::paths,
    version::{self, CatalogVersion},
};

const RECONCILE: &str =
    "merge the published branch, then run `skillsite release --reconcile BRANCH` with its name";

/// An error for each history of `base`, such as the ledger of a pull request's base branch, that
/// `ledger` does not continue. A history may only have gained events at its end.
pub fn rewritten_histories(ledger: Option<&Ledger>, base: &Ledger) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (id, history) in &base.histories {
        let published = history.events();
        let what = match ledger.and_then(|ledger| ledger.history(id)) {
            Some(own) if own.events().starts_with(published) => continue,
            Some(own) if published.starts_with(own.events()) => "lacks its last published events",
            Some(_) => "was rewritten",
            // That has an error of its own.
            None if ledger.is_some_and(|ledger| ledger.unreadable.contains_key(id)) => continue,
            None => "is published, and is missing",
        };
        let message = format!("the history of {id} {what}");
        let fix =
            "take .releases back from the base branch, merged into this one, and release again";
        found.push(rules::PUBLISHED_VERSION.on(&paths::history(id), message).with_fix(fix));
    }
    found
}

/// An error for each published version that publishing the catalog would change, drop, bring back,
/// or retire without enough notice.
pub fn compare_with_published(
    catalog: &Catalog,
    published: &[VersionList],
    policy: &Policy,
    calendar: Calendar,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for VersionList { id, versions, .. } in published {
        for entry in versions {
            if entry.version == Version::new(0, 0, 0) || entry.version.is_draft() {
                continue;
            }
            let own = version::find(&catalog.versions, id, &entry.version);
            let breach = if catalog.withheld.contains_key(&(id.clone(), entry.version.clone())) {
                let is_served = entry.status_on(calendar.today) != Status::Retired;
                is_served.then_some(Breach::LeavesAudience)
            } else {
                Breach::of(entry, own, calendar)
            };
            if let Some(breach) = breach {
                found.push(breach.finding(id, &entry.version, own, catalog));
            }
        }
    }
    policy.judge(&mut found);
    found
}

#[derive(Clone, Copy)]
enum Breach {
    Vanishes,
    LeavesAudience,
    Changes,
    RetiresWithoutNotice,
    /// Its sunset was worked out when a release was made, and most of the notice has passed since.
    Hurried(Date),
    ComesBack,
}

impl Breach {
    fn of(
        published: &VersionEntry,
        own: Option<&CatalogVersion>,
        calendar: Calendar,
    ) -> Option<Self> {
        let today = calendar.today;
        let Some(own) = own else { return Some(Self::Vanishes) };
        if own.digest != published.digest {
            return Some(Self::Changes);
        }
        let was_restored = own.restored.is_some_and(|it| Some(it.date) >= published.sunset);
        let had_notice = published.sunset.is_some() || own.has_own_end();
        match (published.status_on(today), own.lifecycle.status_on(today)) {
            (Status::Active, Status::Retired) if !own.lifecycle.retired => {
                Some(Self::RetiresWithoutNotice)
            }
            (Status::Deprecated, Status::Retired) if !had_notice => {
                Some(Self::RetiresWithoutNotice)
            }
            (Status::Retired, Status::Active | Status::Deprecated) if !was_restored => {
                Some(Self::ComesBack)
            }
            (Status::Active | Status::Deprecated, Status::Deprecated) if !own.has_own_end() => {
                // A release is published some time after it is made, so half of the notice will do.
                let in_time = today.plus_days(calendar.retire_after_days.unwrap_or(0) / 2);
                let earliest = published.sunset.map_or(in_time, |sunset| sunset.min(in_time));
                own.lifecycle.sunset().filter(|sunset| *sunset < earliest).map(Self::Hurried)
            }
            _ => None,
        }
    }

    fn finding(
        self,
        id: &SkillId,
        version: &Version,
        own: Option<&CatalogVersion>,
        catalog: &Catalog,
    ) -> Diagnostic {
        let what = match self {
            Self::Vanishes => "vanish",
            Self::LeavesAudience => "vanish from this audience's site",
            Self::Changes => "change",
            Self::Hurried(day) => &format!("retire on {day}, with less than half of its notice"),
            Self::RetiresWithoutNotice => "go from active to retired without notice",
            Self::ComesBack => "come back from retirement",
        };
        let message = format!("{id} {version} is published, and would {what}");
        if matches!(self, Self::LeavesAudience) {
            let fix = "add it to the audience's `skills`; if it is meant to leave, deploy once \
                       without this comparison";
            return rules::PUBLISHED_VERSION.on(SETTINGS_FILE, message).with_fix(fix);
        }
        if !catalog.has_ledger {
            let working = own.and_then(|own| own.working.as_ref());
            let path = working.map_or_else(|| paths::history(id), |it| it.file.path.clone());
            let fix =
                "put the ledger or that version back; `skillsite release` keeps every version";
            return rules::PUBLISHED_VERSION.on(&path, message).with_fix(fix);
        }
        let fix = match self {
            Self::RetiresWithoutNotice => format!(
                "give notice with `skillsite restore {id}@{version}` and `skillsite deprecate \
                 {id}@{version} --sunset DAY`, or confirm with `skillsite retire {id}@{version}`"
            ),
            Self::Hurried(_) => {
                format!("choose its day with `skillsite deprecate {id}@{version} --sunset DAY`")
            }
            _ => RECONCILE.to_owned(),
        };
        rules::PUBLISHED_VERSION.on(&paths::history(id), message).with_fix(fix)
    }
}
