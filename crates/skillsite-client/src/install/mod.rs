//! Installs skills into folders and records them in `skillsite.lock`.
//!
//! Every version is chosen, every local edit found and every file downloaded and verified before
//! the first skill is touched, so a failure changes nothing. The lock is written last.

mod folder;
mod lock;
mod plan;
mod solve;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Duration,
};

use skillsite_model::{RelativePath, SkillId, SkillRef};

use crate::{Address, Error, Options, Result, Site};
use lock::{Entries, Lock};
use plan::Plan;
pub use plan::{Action, Change};
use solve::{Choices, Roots};

/// The name of the lock, in the project's folder.
pub const LOCK_FILE: &str = "skillsite.lock";
/// Where skills go unless a folder is named. Several agents read it.
pub const DEFAULT_FOLDER: &str = ".agents/skills";
/// The folder in a project from which each of the common agents loads skills.
pub const AGENT_FOLDERS: [(&str, &str); 7] = [
    ("claude-code", ".claude/skills"),
    ("codex", DEFAULT_FOLDER),
    ("cursor", ".cursor/skills"),
    ("gemini-cli", ".gemini/skills"),
    ("github-copilot", ".github/skills"),
    ("opencode", ".opencode/skills"),
    ("windsurf", ".windsurf/skills"),
];

type Sites = BTreeMap<Address, Site>;

/// What to install. The default restores the lock exactly.
#[derive(Debug, Default)]
pub struct Request {
    /// Skills to add, or to move to another range, and the site that has them.
    pub add: Option<(Address, Vec<SkillRef>)>,
    /// Skills that are no longer wanted.
    pub remove: Vec<SkillId>,
    /// The folders to work on. None means [`DEFAULT_FOLDER`] when adding, else all in the lock.
    pub folders: Vec<PathBuf>,
    /// Whether every skill moves to the highest version in its range.
    pub update: bool,
    /// Whether local edits may be lost.
    pub force: bool,
}

/// What an install did.
#[derive(Debug, Default)]
pub struct Report {
    /// Each skill that was looked at, by folder and id.
    pub changes: Vec<Change>,
    /// Why sites could not be reached, where the cache answered in their place.
    pub outages: Vec<String>,
}

/// Carries out a request for the project in the working folder.
pub fn install(request: &Request, options: &Options) -> Result<Report> {
    let project = std::env::current_dir()?;
    let _turn = wait_for_turn(&project);
    let locked = Lock::read(&project)?;
    let sites = request.sites(&locked, options);

    let (mut plans, none) = (Vec::new(), Entries::new());
    for name in request.folder_names(&project, &locked)? {
        let entries = locked.folders.get(&name).unwrap_or(&none);
        let choices = request.choose(&sites, entries)?;
        plans.push((Plan::new(request, Path::new(&name), entries, choices)?, name));
    }
    plans.iter().try_for_each(|(plan, _)| plan.download(&sites))?;

    let (mut lock, mut report) = (locked.clone(), Report::default());
    for (plan, name) in plans {
        let (entries, changes) = plan.commit()?;
        lock.folders.insert(name, entries);
        report.changes.extend(changes);
    }
    lock.folders.retain(|_, entries| !entries.is_empty());
    if lock != locked {
        lock.write(&project)?;
    }
    report.outages.extend(sites.values().filter_map(Site::outage).map(str::to_owned));
    Ok(report)
}

/// Keeps two installs from losing each other's lock entries, where folders can be locked.
fn wait_for_turn(project: &Path) -> Option<std::fs::File> {
    std::fs::File::open(project).ok().filter(|folder| folder.lock().is_ok())
}

impl Request {
    /// Every site that may be needed. An install always asks them, however fresh the cache is.
    fn sites(&self, lock: &Lock, options: &Options) -> Sites {
        let locked = lock.folders.values().flat_map(Entries::values).map(|entry| &entry.site);
        let addresses: BTreeSet<_> = locked.chain(self.add.iter().map(|(site, _)| site)).collect();
        let options = Options { max_age: Duration::ZERO, ..options.clone() };
        let open =
            |address: &Address| (address.clone(), Site::new(address.clone(), options.clone()));
        addresses.into_iter().map(open).collect()
    }

    fn folder_names(&self, project: &Path, lock: &Lock) -> Result<BTreeSet<String>> {
        let mut names: BTreeSet<_> =
            self.folders.iter().map(|folder| folder::name_in(project, folder)).collect();
        if names.is_empty() && self.add.is_some() {
            names.insert(DEFAULT_FOLDER.to_owned());
        } else if names.is_empty() {
            // A lock may come with a cloned repository, so it cannot point outside by itself.
            let is_inside = |name: &str| name == "." || name.parse::<RelativePath>().is_ok();
            if let Some(name) = lock.folders.keys().find(|name| !is_inside(name)) {
                return Err(Error::OutsideProject { folder: name.clone() });
            }
            names.extend(lock.folders.keys().cloned());
        }
        self.check_locked(&names, lock).map_err(|what| Error::NotLocked { what })?;
        Ok(names)
    }

    /// Names what the request needs from the lock and does not find there.
    fn check_locked(
        &self,
        names: &BTreeSet<String>,
        lock: &Lock,
    ) -> std::result::Result<(), String> {
        let is_asked_for = |id: &SkillId| {
            let mut entries = names.iter().filter_map(|name| lock.folders.get(name)?.get(id));
            entries.any(|entry| entry.range.is_some())
        };
        if let Some(id) = self.remove.iter().find(|id| !is_asked_for(id)) {
            return Err(format!("{id} that was installed by name"));
        }
        match names.iter().find(|name| !lock.folders.contains_key(*name)) {
            Some(name) if self.add.is_none() => Err(format!("skills for {name}")),
            None if names.is_empty() => Err("skills, or does not exist".to_owned()),
            _ => Ok(()),
        }
    }

    fn choose(&self, sites: &Sites, locked: &Entries) -> Result<Choices> {
        if self.add.is_none() && self.remove.is_empty() && !self.update {
            return solve::restore(sites, locked);
        }
        let mut roots: Roots = (locked.iter())
            .filter(|(id, _)| !self.remove.contains(id))
            .filter_map(|(id, it)| Some((id.clone(), (it.site.clone(), it.range.clone()?))))
            .collect();
        let mut staying = if self.update { Entries::new() } else { locked.clone() };
        if let Some((site, added)) = &self.add {
            for SkillRef { id, range } in added {
                let kept = roots.remove(id).filter(|_| self.update && range.is_latest());
                let range = kept.map_or_else(|| range.clone(), |(_, range)| range);
                roots.insert(id.clone(), (site.clone(), range));
                staying.remove(id);
            }
        }
        solve::solve(sites, &roots, &staying)
    }
}
