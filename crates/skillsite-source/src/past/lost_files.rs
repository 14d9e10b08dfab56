//! Tells the bundled files that were deleted from those that were moved out of sight.
//!
//! The past keeps the former. The latter were taken away so as not to be published.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use skillsite_model::{RelativePath, Sha256, SkillId, layout::SKILL_FILE};

use super::{
    moves::Moves,
    private_files::{folders, replace_files},
    renames::Trails,
    timeline::{Skipped, Step},
};
use crate::{
    BundledFile, WorkingSkill,
    folder::{Patterns, Private, authors_files, git::log::Revision, join_path, split_path},
};

/// The repository in which lost files are looked for.
pub(super) struct Search<'a> {
    pub(super) top: &'a Path,
    /// The source folder, from the top.
    pub(super) source: &'a str,
    pub(super) today: &'a [Arc<WorkingSkill>],
    pub(super) revisions: &'a [Revision],
    pub(super) moves: &'a Moves,
}

/// A file of the past that no skill has today.
struct Lost<'a> {
    id: &'a SkillId,
    file: &'a BundledFile,
    /// That of a revision which had it.
    position: usize,
    /// Where it then lay, from the top.
    path: String,
}

/// Where a lost file went, from the top, by its skill and its path in that skill.
type Found = BTreeMap<(SkillId, RelativePath), String>;

impl Search<'_> {
    pub(super) fn drop_hidden_files(
        &self,
        steps: &mut [Step],
        private: &mut Private,
    ) -> io::Result<Vec<Skipped>> {
        let lost = self.lost_files(steps);
        if lost.is_empty() {
            return Ok(Vec::new());
        }
        let mut found = self.by_likeness(&lost, private)?;
        found.extend(self.by_renames(&lost)?);
        for skill in steps.iter_mut().flat_map(|step| &mut step.skills) {
            let mut files = skill.files.clone();
            files.retain(|file| !found.contains_key(&(skill.id.clone(), file.entry.path.clone())));
            replace_files(skill, files);
        }
        let skipped = found.into_iter();
        Ok(skipped.map(|((id, path), place)| Skipped::Private { id, path, place }).collect())
    }

    fn lost_files<'s>(&self, steps: &'s [Step]) -> Vec<Lost<'s>> {
        let mut paths = HashSet::new();
        let mut hashes = HashSet::new();
        for skill in self.today {
            paths.extend(skill.files.iter().map(|file| (&skill.id, &file.entry.path)));
            hashes.extend(skill.files.iter().map(|file| file.entry.sha256));
        }
        let sources = self.moves.folders();
        let mut lost = Vec::new();
        for step in steps {
            let position = step.position;
            for skill in &step.skills {
                let (id, main) = (&skill.id, &skill.file.path);
                let held_it = |source: &&str| {
                    self.moves.stay(source, main, position).is_some_and(|stay| stay.id == *id)
                };
                let source = sources.keys().copied().find(held_it).unwrap_or(self.source);
                let main = join_path(source, main);
                for file in &skill.files {
                    let entry = &file.entry;
                    if !paths.contains(&(id, &entry.path)) && !hashes.contains(&entry.sha256) {
                        let path = join_path(split_path(&main).0, entry.path.as_str());
                        lost.push(Lost { id, file, position, path });
                    }
                }
            }
        }
        lost
    }

    /// Those that git follows to a path that is ignored today, or to a file that no skill has.
    fn by_renames(&self, lost: &[Lost]) -> io::Result<Found> {
        let trails = Trails::read(self.top, self.revisions)?;
        let trails = Vec::from_iter(lost.iter().map(|it| trails.follow(&it.path, it.position)));
        let paths: HashSet<&str> = trails.iter().flatten().copied().collect();
        let ignored = Patterns::new(self.top).ignored_among(paths)?;
        let published = self.published();

        let mut found = Found::new();
        for (lost, trail) in lost.iter().zip(trails) {
            let last = trail.last().copied().unwrap_or(&lost.path);
            let place = match self.top.join(last).canonicalize() {
                Ok(file) if published.contains(&file) => None,
                Ok(file) if file.is_file() => Some(last),
                _ => trail.into_iter().find(|path| ignored.contains(*path)),
            };
            found.extend(place.map(|place| (lost.key(), place.to_owned())));
        }
        Ok(found)
    }

    /// The real path of every file that is published today.
    fn published(&self) -> HashSet<PathBuf> {
        let source = self.top.join(self.source);
        let mut paths = Vec::new();
        for skill in self.today {
            paths.push(source.join(&skill.file.path));
            paths.extend(skill.files.iter().map(|file| file.origin.clone()));
        }
        paths.iter().filter_map(|path| path.canonicalize().ok()).collect()
    }

    /// Git need not track a file that is left out. Such a one is known by its bytes or, within the
    /// skill's folder, by its name.
    fn by_likeness(&self, lost: &[Lost], private: &mut Private) -> io::Result<Found> {
        let sizes: HashSet<u64> = lost.iter().map(|it| it.file.entry.size).collect();
        let names: HashSet<&str> = lost.iter().map(|it| split_path(&it.path).1).collect();
        let mut alike = Vec::new();
        for (path, size) in authors_files(self.top) {
            // Empty files are all alike, and one that cannot be read is still known by its name.
            let has_size = size > 0 && sizes.contains(&size);
            let bytes = has_size.then(|| fs_err::read(self.top.join(&path)).ok()).flatten();
            if has_size || names.contains(split_path(&path).1) {
                alike.push((path, bytes.map(|bytes| Sha256::of(&bytes))));
            }
        }
        let left_out = self.left_out_among(alike.iter().map(|(path, _)| path.as_str()), private)?;
        let mut by_hash: HashMap<Option<Sha256>, Vec<&str>> = HashMap::new();
        let mut by_name: HashMap<&str, Vec<&str>> = HashMap::new();
        for (path, hash) in alike.iter().filter(|(path, _)| left_out.contains(path)) {
            by_hash.entry(*hash).or_default().push(path);
            by_name.entry(split_path(path).1).or_default().push(path);
        }

        let folders = folders(self.today);
        let mut found = Found::new();
        for lost in lost {
            let folder = Path::new(self.source).join(folders[lost.id]);
            let twins = by_hash.get(&Some(lost.file.entry.sha256)).into_iter().flatten();
            let namesakes = by_name.get(split_path(&lost.path).1).into_iter().flatten();
            let namesakes = namesakes.filter(|path| Path::new(path).starts_with(&folder));
            let mut places = twins.chain(namesakes);
            let place = places.find(|path| !self.is_in_copy_of_skill(path, lost, &folder));
            found.extend(place.map(|place| (lost.key(), (*place).to_owned())));
        }
        Ok(found)
    }

    /// Those of these files that the source leaves out or, beyond it, an ignore file names.
    fn left_out_among<'p>(
        &self,
        paths: impl Iterator<Item = &'p str>,
        private: &mut Private,
    ) -> io::Result<HashSet<String>> {
        let prefix = join_path(self.source, "");
        let (inside, beyond): (Vec<&str>, Vec<&str>) =
            paths.partition(|it| it.starts_with(&prefix));
        let inside: BTreeSet<&str> = inside.iter().map(|path| &path[prefix.len()..]).collect();
        let mut left_out = Patterns::new(self.top).ignored_among(beyond)?;
        left_out.extend(private.among(inside)?.iter().map(|path| join_path(self.source, path)));
        Ok(left_out)
    }

    /// An older build, an installation or a backup has the file too, and says nothing about it.
    fn is_in_copy_of_skill(&self, path: &str, lost: &Lost, original: &Path) -> bool {
        let folder = path.strip_suffix(lost.file.entry.path.as_str()).map(Path::new);
        folder.is_some_and(|folder| {
            folder != original
                && folder.iter().any(|part| part == lost.id.as_str())
                && self.top.join(folder).join(SKILL_FILE).exists()
        })
    }
}

impl Lost<'_> {
    fn key(&self) -> (SkillId, RelativePath) {
        (self.id.clone(), self.file.entry.path.clone())
    }
}
