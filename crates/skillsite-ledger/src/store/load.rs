//! Reads the ledger whole, and verifies every byte of it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use skillsite_model::{Change, FileEntry, Sha256, SkillId, Version, layout::SKILL_FILE};
use skillsite_source::{BundledFile, Progress, rules};

use super::{
    files::{self, BundledFiles, Checked, damaged},
    format1,
    paths::{self, FORMAT_1, FORMAT_2, HISTORY, MIGRATED, OLD_FOLDERS},
};
use crate::{
    calendar::Calendar,
    history::{
        Event, History, Release,
        lines::{Chain, Fault},
    },
    ledger::{Ledger, OnDisk},
    snapshot::{Objects, Snapshot},
};

impl Ledger {
    /// The ledger of a source folder, if it has one. What is in format 1 is migrated in memory.
    pub fn load(root: &Path, calendar: Calendar, progress: &dyn Progress) -> Option<Self> {
        let folders = match Folders::list(root) {
            Ok(folders) => folders?,
            Err(problem) => return Some(Self { damage: vec![*problem], ..Self::default() }),
        };
        let ids = folders.ids();
        progress.start("Verifying", ids.len());
        let load = |id: SkillId| {
            let loaded = folders.load_skill(&id, calendar);
            progress.step();
            (id, loaded)
        };
        let loaded: Vec<_> = ids.into_par_iter().map(load).collect();

        let mut ledger = Self::default();
        for (id, loaded) in loaded {
            match loaded {
                Ok(Some((history, on_disk))) => {
                    ledger.histories.insert(id.clone(), history);
                    ledger.on_disk.insert(id, on_disk);
                }
                Ok(None) => {}
                Err(problem) => {
                    ledger.unreadable.insert(id, *problem);
                }
            }
        }
        ledger.damage = format1::lost_lines(&ledger, &folders.listings, &folders.unfinished);
        Some(ledger)
    }
}

/// The names at the top of a ledger.
struct Folders<'a> {
    root: &'a Path,
    skills: BTreeSet<String>,
    listings: BTreeSet<String>,
    unfinished: BTreeSet<String>,
}

impl<'a> Folders<'a> {
    fn list(root: &'a Path) -> Checked<Option<Self>> {
        let skills = files::names_in(root, &paths::within("skills"))?;
        let [listings, objects] = OLD_FOLDERS.map(|it| files::names_in(root, &paths::within(it)));
        let listings = listings?;
        objects?;
        let format = paths::within("format");
        if skills.is_empty() && listings.is_empty() && !root.join(&format).exists() {
            return Ok(None);
        }
        let file = files::read_text(root, &format, "the ledger's format number")?;
        if ![FORMAT_1, FORMAT_2].contains(&file.text.trim()) {
            let message = format!("this skillsite reads nothing later than `{FORMAT_2}`");
            let problem = rules::LEDGER.at(&file, 0..file.text.len(), message);
            let fix = "upgrade skillsite, or restore the file from version control";
            return Err(problem.with_fix(fix).into());
        }
        Ok(Some(Self { root, skills, listings, unfinished: files::unfinished(root) }))
    }

    fn ids(&self) -> BTreeSet<SkillId> {
        let names = self.skills.iter().map(|name| name.strip_suffix(".txt").unwrap_or(name));
        names.filter_map(|name| name.parse().ok()).collect()
    }

    /// `None` for a folder that a command was cut short in, before it had a history.
    fn load_skill(&self, id: &SkillId, calendar: Calendar) -> Checked<Option<(History, OnDisk)>> {
        let names = files::names_in(self.root, &paths::folder(id))?;
        let is_unfinished = self.unfinished.contains(id.as_str());
        let has_history = names.contains(HISTORY) || names.contains(MIGRATED);

        // Removing this file is the last step of a skill's migration.
        if self.skills.contains(&format!("{id}.txt")) {
            if has_history && !is_unfinished {
                let message = format!("an older skillsite changed {id} after it was migrated");
                let fix = "remove this file, and make that change again with this skillsite";
                return Err(damaged(&paths::old_history(id), message).with_fix(fix).into());
            }
            let history = format1::load(self.root, id, calendar)?;
            let on_disk = OnDisk { migrated: history.events().len(), saved: None };
            return Ok(Some((history, on_disk)));
        }

        let mut chain = Chain::start(id);
        let mut events = Vec::new();
        if names.contains(MIGRATED) {
            events = self.read_events(id, &paths::migrated(id), &mut chain)?;
        }
        let migrated = events.len();
        if names.contains(HISTORY) {
            events.extend(self.read_events(id, &paths::history(id), &mut chain)?);
        }
        let on_disk = OnDisk { migrated, saved: Some(events.len()) };
        let mut history = History::of(events);
        attach_contents(self.root, id, &mut history);

        if !names.contains(HISTORY) && !is_unfinished && has_unclaimed_objects(&names, &history) {
            return Err(damaged(&paths::history(id), format!("the history of {id} is missing")));
        }
        Ok(has_history.then_some((history, on_disk)))
    }

    fn read_events(&self, id: &SkillId, path: &str, chain: &mut Chain) -> Checked<Vec<Event>> {
        let file = files::read_text(self.root, path, &format!("the history of {id}"))?;
        chain.read(&file.text).map_err(|(fault, span)| {
            let at_line = |message: String| rules::LEDGER.at(&file, span, message);
            Box::new(match fault {
                Fault::Conflict => {
                    at_line(format!("two branches changed {id}, and the merge is not resolved"))
                        .with_fix(
                            "resolve any conflict in the skill's own files, then run \
                             `skillsite release --reconcile BRANCH` with the branch that is published",
                        )
                }
                Fault::Altered => at_line(format!(
                    "this line of the history of {id} was altered, or one before it is missing"
                )),
                Fault::CutShort => at_line(format!("the history of {id} is cut short")),
                Fault::Unknown => at_line("a later skillsite wrote this line".to_owned())
                    .with_fix("upgrade skillsite"),
            })
        })
    }
}

/// Stored files that no line refers to betray a history that was lost.
fn has_unclaimed_objects(names: &BTreeSet<String>, history: &History) -> bool {
    let claimed: HashSet<Sha256> = history.releases().flat_map(Release::objects).collect();
    let mut stored = names.iter().filter_map(|name| name.parse::<Sha256>().ok());
    history.releases().all(|it| it.damage.is_none()) && stored.any(|it| !claimed.contains(&it))
}

fn attach_contents(root: &Path, id: &SkillId, history: &mut History) {
    let mut bundled = BundledFiles::default();
    let mut changes = HashMap::new();
    for release in history.releases_mut() {
        let version = release.version().clone();
        let mut reader =
            Reader { root, id, version: &version, bundled: &mut bundled, changes: &mut changes };
        release.is_stored = true;
        release.damage = reader.attach(release).err().map(|problem| *problem);
    }
}

/// Reads the stored files of one release.
struct Reader<'a> {
    root: &'a Path,
    id: &'a SkillId,
    version: &'a Version,
    bundled: &'a mut BundledFiles,
    changes: &'a mut HashMap<Sha256, Vec<Change>>,
}

impl Reader<'_> {
    fn attach(&mut self, release: &mut Release) -> Checked<()> {
        if let Some(hash) = release.record.changes.filter(|_| !release.has_lost_changes) {
            if !self.changes.contains_key(&hash) {
                let bytes = self.object(hash, "list of changes")?;
                let changes = serde_json::from_slice(&bytes).map_err(|_| self.unreadable())?;
                self.changes.insert(hash, changes);
            }
            release.changes.clone_from(&self.changes[&hash]);
        }
        if !release.is_purged {
            let hash = release.record.snapshot.ok_or_else(|| self.unreadable())?;
            let bytes = self.object(hash, "document")?;
            let snapshot = Snapshot::from_bytes(self.id, &bytes, hash, self)?;
            if snapshot.skill.digest != release.record.digest || snapshot.skill.id != *self.id {
                return Err(self.unreadable());
            }
            release.snapshot = Some(snapshot.into());
        }
        Ok(())
    }

    fn object(&self, hash: Sha256, name: &str) -> Checked<Vec<u8>> {
        let what = || format!("the stored {name} of {} {}", self.id, self.version);
        files::read_verified(self.root, &paths::object(self.id, &hash), hash, &what)
    }
}

impl Objects for Reader<'_> {
    type Error = Box<skillsite_source::Diagnostic>;

    fn text(&mut self, hash: Sha256) -> Checked<String> {
        String::from_utf8(self.object(hash, SKILL_FILE)?).map_err(|_| self.unreadable())
    }

    fn bundled(&mut self, entry: &FileEntry) -> Checked<BundledFile> {
        let what = || format!("the stored {} of {} {}", entry.path, self.id, self.version);
        self.bundled.verify(self.root, &paths::object(self.id, &entry.sha256), entry, &what)
    }

    fn path(&self, hash: Sha256) -> PathBuf {
        self.root.join(paths::object(self.id, &hash))
    }

    fn unreadable(&self) -> Self::Error {
        let message = format!("the line of {} {} leads to no such release", self.id, self.version);
        damaged(&paths::history(self.id), message)
    }
}
