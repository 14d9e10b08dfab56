//! Takes out of the past the bundled files that are private today under another path.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    io,
    path::Path,
    sync::Arc,
};

use skillsite_model::{RelativePath, Sha256, SkillId};

use super::timeline::{Skipped, Step};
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

/// A file that a skill has lost may have been moved to where it is left out, which git need not
/// track. It is known there by its bytes or, within the skill's folder, by its name.
pub(super) fn drop_moved_files(
    steps: &mut [Step],
    today: &[Arc<WorkingSkill>],
    private: &Private,
) -> Vec<Skipped> {
    let lost = lost_files(steps, today);
    if lost.is_empty() {
        return Vec::new();
    }
    let sizes: HashSet<u64> = lost.iter().map(|(_, file)| file.entry.size).collect();
    let mut by_hash = HashMap::new();
    let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
    for (path, entry) in private.files() {
        // Empty files are all alike, and one that cannot be read is still known by its name.
        if entry.metadata().is_ok_and(|it| it.len() > 0 && sizes.contains(&it.len()))
            && let Ok(bytes) = fs_err::read(entry.path())
        {
            by_hash.insert(Sha256::of(&bytes), path.clone());
        }
        by_name.entry(split_path(&path).1.to_owned()).or_default().push(path);
    }

    let folders = folders(today);
    let mut moved: BTreeMap<(SkillId, RelativePath), &String> = BTreeMap::new();
    for (id, file) in lost {
        let mut namesakes =
            by_name.get(split_path(file.entry.path.as_str()).1).into_iter().flatten();
        let namesake = namesakes.find(|path| Path::new(path).starts_with(folders[id]));
        if let Some(place) = by_hash.get(&file.entry.sha256).or(namesake) {
            moved.insert((id.clone(), file.entry.path.clone()), place);
        }
    }
    for skill in steps.iter_mut().flat_map(|step| &mut step.skills) {
        let mut files = skill.files.clone();
        files.retain(|file| !moved.contains_key(&(skill.id.clone(), file.entry.path.clone())));
        replace_files(skill, files);
    }
    let skipped = moved.into_iter();
    skipped.map(|((id, path), place)| Skipped::Private { id, path, place: place.clone() }).collect()
}

/// The files of the past that their skills have no longer, under any name.
fn lost_files<'a>(
    steps: &'a [Step],
    today: &[Arc<WorkingSkill>],
) -> Vec<(&'a SkillId, &'a BundledFile)> {
    let mut paths = HashSet::new();
    let mut hashes = HashSet::new();
    for skill in today {
        paths.extend(skill.files.iter().map(|file| (&skill.id, &file.entry.path)));
        hashes.extend(skill.files.iter().map(|file| file.entry.sha256));
    }
    let mut lost = Vec::new();
    for skill in steps.iter().flat_map(|step| &step.skills) {
        for file in &skill.files {
            if !paths.contains(&(&skill.id, &file.entry.path))
                && !hashes.contains(&file.entry.sha256)
            {
                lost.push((&skill.id, file));
            }
        }
    }
    lost
}

/// The folder of each skill's newest version.
fn folders(today: &[Arc<WorkingSkill>]) -> HashMap<SkillId, &str> {
    today.iter().rev().map(|it| (it.id.clone(), split_path(&it.file.path).0)).collect()
}

pub(super) fn replace_files(skill: &mut Arc<WorkingSkill>, files: Vec<BundledFile>) {
    if files != skill.files {
        let working = Arc::make_mut(skill);
        working.skill = Arc::new(Skill::clone(&working.skill).with_files(files));
    }
}
