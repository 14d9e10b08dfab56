//! Tells the files that were deleted or rewritten from those that were moved out of sight.
//!
//! The past keeps the former. The latter were taken away so as not to be published.

use std::{collections::HashSet, io, path::Path, sync::Arc};

use skillsite_model::{ManifestEntry, RelativePath, SkillId, layout::SKILL_FILE};

use super::{
    moves::Moves,
    private_files::replace_files,
    timeline::{Skipped, Step},
};
use crate::{
    WorkingSkill,
    folder::{Private, git::log::Revision, join_path, split_path},
};

/// The repository in which lost files are looked for.
pub(super) struct Search<'a> {
    pub(super) top: &'a Path,
    /// The source folder, from the top.
    pub(super) source: &'a str,
    pub(super) today: &'a [Arc<WorkingSkill>],
    pub(super) commits: &'a [Revision],
    /// Those of the commits that are released.
    pub(super) revisions: &'a [Revision],
    pub(super) moves: &'a Moves,
}

/// A file of the past whose bytes no skill has today.
pub(super) struct Lost<'a> {
    pub(super) id: &'a SkillId,
    /// Its path in the skill.
    pub(super) in_skill: RelativePath,
    pub(super) entry: ManifestEntry,
    /// That of a revision which had it.
    pub(super) position: usize,
    /// Where it then lay, from the top.
    pub(super) path: String,
    /// Whether its skill has another file under that path today.
    pub(super) is_replaced: bool,
}

impl Search<'_> {
    pub(super) fn drop_hidden_files(
        &self,
        steps: &mut [Step],
        private: &mut Private,
    ) -> io::Result<Vec<Skipped>> {
        let main: RelativePath = SKILL_FILE.parse().map_err(io::Error::other)?;
        let hidden = self.destinations(&self.lost_files(steps, &main), private)?;
        for Step { position, skills, .. } in steps {
            let is_hidden = |id: &SkillId, path: &RelativePath| {
                hidden.get(&(id.clone(), path.clone())).is_some_and(|it| *position <= it.until)
            };
            skills.retain(|skill| !is_hidden(&skill.id, &main));
            for skill in skills {
                let mut files = skill.files.clone();
                files.retain(|file| !is_hidden(&skill.id, &file.entry.path));
                replace_files(skill, files);
            }
        }
        let skipped = hidden.into_iter();
        Ok(skipped.map(|((id, path), it)| Skipped::Private { id, path, place: it.place }).collect())
    }

    /// `main` stands for a skill's main file, whatever its name.
    fn lost_files<'s>(&self, steps: &'s [Step], main: &RelativePath) -> Vec<Lost<'s>> {
        let mut paths = HashSet::new();
        let mut hashes = HashSet::new();
        for skill in self.today {
            for (in_skill, entry) in files_of(skill, main) {
                paths.insert((&skill.id, in_skill));
                hashes.insert(entry.sha256);
            }
        }
        let sources = self.moves.folders();
        let mut lost = Vec::new();
        for step in steps {
            let position = step.position;
            for skill in &step.skills {
                let (id, in_source) = (&skill.id, &skill.file.path);
                let held_it = |source: &&str| {
                    self.moves.stay(source, in_source, position).is_some_and(|stay| stay.id == *id)
                };
                let source = sources.keys().copied().find(held_it).unwrap_or(self.source);
                let main_path = join_path(source, in_source);
                for (in_skill, entry) in files_of(skill, main) {
                    if hashes.contains(&entry.sha256) {
                        continue;
                    }
                    let path = if in_skill == main {
                        main_path.clone()
                    } else {
                        join_path(split_path(&main_path).0, in_skill.as_str())
                    };
                    let is_replaced = paths.contains(&(id, in_skill));
                    let in_skill = in_skill.clone();
                    lost.push(Lost { id, in_skill, entry, position, path, is_replaced });
                }
            }
        }
        lost
    }
}

/// Each file of a skill, with its path in the skill.
fn files_of<'a>(
    skill: &'a WorkingSkill,
    main: &'a RelativePath,
) -> impl Iterator<Item = (&'a RelativePath, ManifestEntry)> {
    let text = ManifestEntry { size: skill.text.len() as u64, sha256: skill.text_hash };
    let entries = skill.files.iter().map(|file| &file.entry);
    let bundled = entries.map(|it| (&it.path, ManifestEntry { size: it.size, sha256: it.sha256 }));
    [(main, text)].into_iter().chain(bundled)
}
