//! Takes out of the past the bundled files that are left out where their skill is today.

use std::{
    collections::{BTreeSet, HashMap},
    io,
    sync::Arc,
};

use skillsite_model::SkillId;

use super::timeline::Step;
use crate::{
    BundledFile, Skill, WorkingSkill,
    folder::{Private, join_path, split_path},
};

/// A skill may have moved, and today's exclusions name its files where they are now.
pub(super) fn drop_from_moved_skills(
    steps: &mut [Step],
    today: &[Arc<WorkingSkill>],
    private: &mut Private,
) -> io::Result<()> {
    let folders = folders(today);
    let place = |id: &SkillId, file: &BundledFile| join_path(folders[id], file.entry.path.as_str());
    let has_moved = |skill: &WorkingSkill| split_path(&skill.file.path).0 != folders[&skill.id];
    let skills = steps.iter_mut().flat_map(|step| &mut step.skills);
    let moved: Vec<&mut Arc<WorkingSkill>> = skills.filter(|skill| has_moved(skill)).collect();

    let mut places = BTreeSet::new();
    for skill in &moved {
        places.extend(skill.files.iter().map(|file| place(&skill.id, file)));
    }
    let excluded = private.among(places.iter().map(String::as_str).collect())?;
    for skill in moved {
        let mut files = skill.files.clone();
        files.retain(|file| !excluded.contains(&place(&skill.id, file)));
        replace_files(skill, files);
    }
    Ok(())
}

/// The folder of each skill's newest version.
pub(super) fn folders(today: &[Arc<WorkingSkill>]) -> HashMap<SkillId, &str> {
    today.iter().rev().map(|it| (it.id.clone(), split_path(&it.file.path).0)).collect()
}

pub(super) fn replace_files(skill: &mut Arc<WorkingSkill>, files: Vec<BundledFile>) {
    if files != skill.files {
        let working = Arc::make_mut(skill);
        working.skill = Arc::new(Skill::clone(&working.skill).with_files(files));
    }
}
