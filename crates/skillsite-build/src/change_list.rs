//! A release's list of changes as it is published, without the words of a retired version.
//!
//! The ledger's list names headings, files and fields of the release and of the one before it.
//! Breaking changes are always listed, since whoever leaves a retired version has to act on them.

use skillsite_ledger::CatalogVersion;
use skillsite_model::{Change, Date, Status};

/// How the ledger's summaries follow a name that only the earlier version has.
const REMOVED: &str = "` was removed";
const WITHHELD: &str = "some details went with a retired version";

/// The changes of `version` on that day. `versions` are all of its skill's, newest first.
pub(crate) fn published(
    version: &CatalogVersion,
    versions: &[CatalogVersion],
    date: Date,
) -> Vec<Change> {
    let mark_of_retired_text = if is_retired(version, date) {
        // Whatever it names may be its own.
        "`"
    } else if follows_retired(version, versions, date) {
        REMOVED
    } else {
        return version.changes.clone();
    };
    let mut changes = version.changes.clone();
    changes.retain(|change| change.breaking || !change.summary.contains(mark_of_retired_text));
    if changes.len() < version.changes.len() {
        changes.push(Change { summary: WITHHELD.to_owned(), breaking: false });
    }
    changes
}

fn follows_retired(version: &CatalogVersion, versions: &[CatalogVersion], date: Date) -> bool {
    let Some(earlier) = &version.compared_with else { return false };
    let position = versions.binary_search_by(|other| earlier.cmp(&other.version));
    position.is_ok_and(|position| is_retired(&versions[position], date))
}

fn is_retired(version: &CatalogVersion, date: Date) -> bool {
    version.lifecycle.status_on(date) == Status::Retired
}
