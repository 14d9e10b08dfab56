//! A folder of installed skills, as far as reading it goes.

use std::{
    io,
    path::{Path, PathBuf},
};

use skillsite_model::SkillId;

use super::{
    Scope,
    contents::Contents,
    lock::LockEntry,
    project::Project,
    receipts::{self, Receipts},
};

/// Holds what an install keeps for itself. Git ignores it.
const STATE: &str = ".skillsite";
const RECEIPTS: &str = "receipts.json";

pub(super) struct Folder {
    path: PathBuf,
    /// The project, as this folder's receipts name it.
    owner: String,
    /// Whether a skill without a recorded owner can only be the project's.
    is_in_project: bool,
    receipts: Receipts,
}

impl Folder {
    /// The folder that the lock calls `name`, which need not exist.
    pub(super) fn read(project: &Project, name: &str) -> Self {
        let path = project.locate(name);
        Self {
            owner: project.seen_from(name),
            is_in_project: project.scope() == Scope::Project && project.trusts(name),
            receipts: Receipts::read(&state_of(&path).join(RECEIPTS)),
            path,
        }
    }

    pub(super) fn place(&self, id: &SkillId) -> PathBuf {
        self.path.join(id.as_str())
    }

    pub(super) fn receipts(&self) -> &Receipts {
        &self.receipts
    }

    /// The skills that this project has installed here, whatever its lock says now.
    pub(super) fn installed(&self) -> impl Iterator<Item = &SkillId> {
        let is_ours = |owner: Option<&str>| owner.map_or(self.is_in_project, |it| it == self.owner);
        self.receipts.owners().filter(move |(_, owner)| is_ours(*owner)).map(|(id, _)| id)
    }

    /// What is in a skill's place, given the version that is locked and the one that is to be there.
    pub(super) fn contents(
        &self,
        id: &SkillId,
        locked: Option<&LockEntry>,
        wanted: Option<&LockEntry>,
    ) -> io::Result<Contents> {
        let mut known = self.receipts.files(id);
        known.extend(locked.into_iter().chain(wanted).flat_map(receipts::files_of));
        let mixed = locked.map(|entry| entry.with_lf.clone()).unwrap_or_default();
        Contents::read(&self.place(id), &known, &mixed, wanted)
    }

    /// Notes that files of this version may be in the skill's place.
    pub(super) fn expect(&mut self, id: &SkillId, entry: &LockEntry) {
        self.receipts.add(id, entry, &self.owner);
    }

    /// Notes that the skill's place has this version and no other, or none.
    pub(super) fn settle(&mut self, id: &SkillId, entry: Option<&LockEntry>) {
        self.receipts.forget(id);
        if let Some(entry) = entry {
            self.expect(id, entry);
        }
    }

    pub(super) fn save_receipts(&self) -> io::Result<()> {
        self.receipts.write(&state_of(&self.path).join(RECEIPTS))
    }
}

pub(super) fn state_of(folder: &Path) -> PathBuf {
    folder.join(STATE)
}

/// Git runs the hooks in `.git`, and the programs that the settings there name.
pub(super) fn is_in_git(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}
