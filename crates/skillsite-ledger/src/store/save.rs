//! Writes what is new in a ledger, so that the one on disk is whole at every moment.
//!
//! Each file appears by a rename, and only after all that it refers to. `work/` is made first and
//! removed last; while it is there, the next command has tidying to do.

use std::{
    collections::HashSet,
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use rayon::prelude::*;
use skillsite_model::{Sha256, SkillId, to_json};
use skillsite_source::Progress;

use super::{
    files,
    paths::{self, FORMAT_2, OLD_FOLDERS},
};
use crate::{
    history::{History, Release, lines::Chain},
    ledger::{Ledger, OnDisk},
};

/// Stored files must come out of git as they went in, and only the histories need a review.
const GIT_ATTRIBUTES: &str = "* -text -ident -filter !eol !working-tree-encoding\n\
                              skills/*/* linguist-generated\n\
                              history.txt -linguist-generated\n";

/// Overrides patterns further up, such as `*.txt`, which would keep a part of the ledger out of git.
const GIT_IGNORE: &str = "!*\n";

/// A step to take for a skill once its files are stored, and before its history is.
pub(crate) type BeforeHistory<'a> = &'a (dyn Fn(&SkillId) -> io::Result<()> + Sync);

impl Ledger {
    /// Writes the events that were added, and migrates what is in format 1. With nothing new it
    /// writes nothing. The caller has held the source folder's lock since it loaded the ledger.
    pub fn save(&mut self, root: &Path, progress: &dyn Progress) -> io::Result<()> {
        self.save_with(root, progress, &|_| Ok(()))
    }

    pub(crate) fn save_with(
        &mut self,
        root: &Path,
        progress: &dyn Progress,
        before_history: BeforeHistory,
    ) -> io::Result<()> {
        if let Some(problem) = self.problems().first() {
            return Err(io::Error::other(format!("{}: {}", problem.path, problem.message)));
        }
        if !self.has_new_events() && !root.join(paths::within("work")).exists() {
            return Ok(());
        }
        let mut unsaved = Vec::new();
        for (id, history) in &self.histories {
            let on_disk = self.on_disk.get(id).copied().unwrap_or_default();
            if on_disk.saved != Some(history.events().len()) {
                unsaved.push((id, history, on_disk));
            }
        }
        // Reconciling can drop every release of a skill that only a branch had.
        let dropped = self.on_disk.keys().filter(|id| !self.histories.contains_key(*id));
        let writer = Writer::begin(root, unsaved.iter().map(|(id, ..)| *id).chain(dropped))?;
        progress.start("Recording", unsaved.len());
        unsaved.into_par_iter().try_for_each(|(id, history, on_disk)| {
            for release in history.releases().filter(|release| !release.is_stored) {
                writer.store_release(id, release)?;
            }
            before_history(id)?;
            progress.step();
            writer.store_history(id, history, on_disk)
        })?;
        writer.finish(self)?;

        self.is_rewritten = false;
        for (id, history) in &mut self.histories {
            history.releases_mut().for_each(|release| release.is_stored = true);
            self.on_disk.entry(id.clone()).or_default().saved = Some(history.events().len());
        }
        Ok(())
    }
}

struct Writer<'a> {
    root: &'a Path,
    /// The skills that this command, or one that was cut short, has written to.
    touched: Vec<SkillId>,
    files_begun: AtomicUsize,
}

impl<'a> Writer<'a> {
    fn begin<'b>(root: &'a Path, ids: impl Iterator<Item = &'b SkillId>) -> io::Result<Self> {
        // What an unfinished command named must stay named until it is tidied away.
        let mut names = files::unfinished(root);
        names.extend(ids.map(SkillId::to_string));
        let touched = names.iter().filter_map(|name| name.parse().ok()).collect();
        let writer = Self { root, touched, files_begun: AtomicUsize::new(0) };

        fs_err::create_dir_all(root.join(paths::within("work")))?;
        let intent: String = names.into_iter().map(|name| name + "\n").collect();
        writer.write(&paths::intent(), intent.as_bytes())?;
        let format = format!("{FORMAT_2}\n");
        let is_current = std::fs::read_to_string(root.join(paths::within("format")))
            .is_ok_and(|stored| stored == format);
        for (name, content) in
            [(".gitattributes", GIT_ATTRIBUTES), (".gitignore", GIT_IGNORE), ("format", &format)]
        {
            if !is_current || !root.join(paths::within(name)).exists() {
                writer.write(&paths::within(name), content.as_bytes())?;
            }
        }
        Ok(writer)
    }

    fn store_release(&self, id: &SkillId, release: &Release) -> io::Result<()> {
        if release.record.changes.is_some() && !release.has_lost_changes {
            self.store_bytes(id, &to_json(&release.changes))?;
        }
        let Some(snapshot) = &release.snapshot else { return Ok(()) };
        let skill = &snapshot.skill;
        let published = skill.published_text(release.version());
        self.store_bytes(id, published.as_bytes())?;
        if *published != *skill.text {
            self.store_bytes(id, skill.text.as_bytes())?;
        }
        for file in &skill.files {
            let path = paths::object(id, &file.entry.sha256);
            if !self.holds(&path, file.entry.sha256) {
                self.write(&path, &file.read()?)?;
            }
        }
        self.store_bytes(id, &snapshot.bytes()?)
    }

    fn store_history(&self, id: &SkillId, history: &History, on_disk: OnDisk) -> io::Result<()> {
        let (migrated, later) = history.events().split_at(on_disk.migrated);
        let mut chain = Chain::start(id);
        let migrated_text = chain.write(migrated);
        if on_disk.saved.is_none() && !migrated.is_empty() {
            self.write(&paths::migrated(id), migrated_text.as_bytes())?;
        }
        if migrated.is_empty() {
            remove(&self.root.join(paths::migrated(id)))?;
        }
        if later.is_empty() {
            remove(&self.root.join(paths::history(id)))?;
        } else {
            self.write(&paths::history(id), chain.write(later).as_bytes())?;
        }
        remove(&self.root.join(paths::old_history(id)))
    }

    /// Removes every byte that no event refers to.
    fn finish(self, ledger: &Ledger) -> io::Result<()> {
        self.touched.par_iter().try_for_each(|id| self.sweep(id, ledger.history(id)))?;
        for folder in OLD_FOLDERS.into_iter().chain(["work"]) {
            let folder = self.root.join(paths::within(folder));
            if folder.exists() {
                fs_err::remove_dir_all(folder)?;
            }
        }
        Ok(())
    }

    fn sweep(&self, id: &SkillId, history: Option<&History>) -> io::Result<()> {
        let folder = self.root.join(paths::folder(id));
        if !folder.exists() {
            return Ok(());
        }
        let Some(history) = history else { return fs_err::remove_dir_all(folder) };
        let needed: HashSet<Sha256> = history.releases().flat_map(Release::objects).collect();
        for entry in fs_err::read_dir(folder)? {
            let entry = entry?;
            let hash = entry.file_name().to_string_lossy().parse::<Sha256>();
            if hash.is_ok_and(|hash| !needed.contains(&hash)) {
                fs_err::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn store_bytes(&self, id: &SkillId, bytes: &[u8]) -> io::Result<()> {
        let hash = Sha256::of(bytes);
        let path = paths::object(id, &hash);
        if self.holds(&path, hash) { Ok(()) } else { self.write(&path, bytes) }
    }

    fn holds(&self, path: &str, hash: Sha256) -> bool {
        files::read_verified(self.root, path, hash, &String::new).is_ok()
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let target = self.root.join(path);
        if let Some(folder) = target.parent().filter(|folder| !folder.exists()) {
            fs_err::create_dir_all(folder)?;
        }
        let number = self.files_begun.fetch_add(1, Ordering::Relaxed);
        let temporary = self.root.join(paths::within(&format!("work/{number}")));
        skillsite_fs::replace_via(&target, &temporary, |file| file.write_all(bytes))
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs_err::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
