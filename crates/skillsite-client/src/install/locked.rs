//! The locked versions, for the commands that read or run a skill and are given no range.

use std::{
    collections::HashMap,
    io,
    sync::{Arc, LazyLock},
};

use skillsite_model::{SkillId, Version};

use super::{
    error::{Error, Result},
    lock::Lock,
    project::{Project, Scope},
};
use crate::{Address, site::LockedVersions};

/// What one lock holds of each skill, with each site as it is reached from the working folder.
type Entries = HashMap<SkillId, Vec<(Address, Version)>>;

/// Looks in the lock around the working folder, and then in the user's. Where folders have
/// different versions, it gives the newest.
///
/// Each lock is read when it is first needed, so a broken one stops only what depends on it.
pub fn locked_versions() -> LockedVersions {
    let locks = [Scope::Project, Scope::User].map(|scope| LazyLock::new(move || read(scope)));
    Arc::new(move |site, id| {
        for lock in &locks {
            let entries = lock.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
            let of_site = entries.get(id).into_iter().flatten().filter(|it| it.0.is_same(site));
            if let Some(newest) = of_site.map(|(_, version)| version).max() {
                return Ok(Some(newest.clone()));
            }
        }
        Ok(None)
    })
}

fn read(scope: Scope) -> Result<Entries> {
    let mut entries = Entries::new();
    let project = match Project::find(scope) {
        Err(Error::NoHome) => return Ok(entries),
        found => found?,
    };
    let lock = Lock::read(&project.lock_path())?.unwrap_or_default();
    for (id, entry) in lock.all_entries() {
        let site = project.locate_site(&entry.site);
        entries.entry(id.clone()).or_default().push((site, entry.version.clone()));
    }
    Ok(entries)
}
