//! The keys and states of signed sites, on their way out of a lock and back into it.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    error::Result,
    lock::{Lock, SitePin},
    project::{Project, Scope},
};
use crate::{
    Address,
    trust::{Locked, Pin},
};

/// What the lock around the working folder holds of signed sites, for commands that only read.
pub fn locked_sites() -> Result<BTreeMap<Address, Locked>> {
    let project = Project::find(Scope::Project)?;
    let lock = Lock::read(&project.lock_path())?.unwrap_or_default();
    Ok(of_lock(&project, &lock))
}

/// What a lock holds of signed sites, by their addresses from the working folder.
pub(super) fn of_lock(project: &Project, lock: &Lock) -> BTreeMap<Address, Locked> {
    let mut signed = BTreeMap::new();
    for (address, SitePin { key, states }) in &lock.sites {
        if let Some(key) = *key {
            let pin = Pin { key, states: states.clone() };
            signed.insert(address, Locked { pin, versions: BTreeMap::new() });
        }
    }
    for (id, entry) in lock.all_entries() {
        if let Some(locked) = signed.get_mut(&entry.site) {
            locked.versions.entry(id.clone()).or_default().insert(entry.version.clone());
        }
    }
    signed.into_iter().map(|(address, locked)| (project.locate_site(address), locked)).collect()
}

/// Which news of a site is worth a change to the lock.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Worth {
    /// A restore must not change a committed file each time that the site moves on.
    NewKeys,
    NewKeysAndStates,
}

/// Writes what was seen of each site into the lock, for the skills that it holds from there.
pub(super) fn record(lock: &mut Lock, seen: Vec<(Address, Pin)>, worth: Worth) {
    for (address, Pin { key, mut states }) in seen {
        let from_site = lock.all_entries().filter(|(_, entry)| entry.site == address);
        let ids: BTreeSet<_> = from_site.map(|(id, _)| id).collect();
        states.retain(|id, _| ids.contains(id));
        let pin = lock.sites.entry(address).or_default();
        if worth == Worth::NewKeysAndStates || pin.key != Some(key) {
            *pin = SitePin { key: Some(key), states };
        }
    }
}
