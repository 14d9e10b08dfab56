//! Tells the files that were deleted or rewritten from those that were moved out of sight.
//!
//! The past keeps the former. The latter were taken away so as not to be published.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use skillsite_model::{ManifestEntry, RelativePath, Sha256, SkillId, layout::SKILL_FILE};

use super::{
    moves::Moves,
    private_files::{folders, replace_files},
    renames::Trails,
    timeline::{Skipped, Step},
};
use crate::{
    WorkingSkill,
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

/// A file of the past whose bytes no skill has today.
struct Lost<'a> {
    id: &'a SkillId,
    /// Its path in the skill.
    in_skill: RelativePath,
    entry: ManifestEntry,
    /// That of a revision which had it.
    position: usize,
    /// Where it then lay, from the top.
    path: String,
    /// Whether its skill has another file under that path today.
    is_replaced: bool,
}

/// Where a lost file went.
struct Destination {
    /// From the top.
    place: String,
    /// The last position at which its path in the skill meant that file.
    until: usize,
}

/// By a lost file's skill and its path in that skill.
type Found = BTreeMap<(SkillId, RelativePath), Destination>;

impl Search<'_> {
    pub(super) fn drop_hidden_files(
        &self,
        steps: &mut [Step],
        private: &mut Private,
    ) -> io::Result<Vec<Skipped>> {
        let main: RelativePath = SKILL_FILE.parse().map_err(io::Error::other)?;
        let lost = self.lost_files(steps, &main);
        if lost.is_empty() {
            return Ok(Vec::new());
        }
        // A backup of a file that has since been edited does not show that it was taken away.
        let gone: Vec<&Lost> = lost.iter().filter(|it| !it.is_replaced).collect();
        let mut found = self.by_likeness(&gone, private)?;
        found.extend(self.by_renames(&lost)?);
        for Step { position, skills, .. } in steps {
            let is_hidden = |id: &SkillId, path: &RelativePath| {
                found.get(&(id.clone(), path.clone())).is_some_and(|it| *position <= it.until)
            };
            skills.retain(|skill| !is_hidden(&skill.id, &main));
            for skill in skills {
                let mut files = skill.files.clone();
                files.retain(|file| !is_hidden(&skill.id, &file.entry.path));
                replace_files(skill, files);
            }
        }
        let skipped = found.into_iter();
        Ok(skipped.map(|((id, path), it)| Skipped::Private { id, path, place: it.place }).collect())
    }

    /// Oldest first. `main` stands for a skill's main file, whatever its name.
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

    /// Those that git follows to a path that is ignored today, or to a file that no skill has.
    fn by_renames(&self, lost: &[Lost]) -> io::Result<Found> {
        let trails = Trails::read(self.top, self.revisions)?;
        let trails = Vec::from_iter(lost.iter().map(|it| trails.follow(&it.path, it.position)));
        let paths: HashSet<&str> = trails.iter().flatten().copied().collect();
        let ignored = Patterns::new(self.top).ignored_among(paths)?;
        let published = self.published();

        let mut found = Found::new();
        for (lost, trail) in lost.iter().zip(trails) {
            if lost.is_replaced && trail.len() == 1 {
                continue;
            }
            let last = trail.last().copied().unwrap_or(&lost.path);
            let place = match self.top.join(last).canonicalize() {
                Ok(file) if published.contains(&file) => None,
                Ok(file) if file.is_file() => Some(last),
                _ => trail.into_iter().find(|path| ignored.contains(*path)),
            };
            found.extend(place.map(|place| lost.went_to(place)));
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
    fn by_likeness(&self, lost: &[&Lost], private: &mut Private) -> io::Result<Found> {
        if lost.is_empty() {
            return Ok(Found::new());
        }
        let sizes: HashSet<u64> = lost.iter().map(|it| it.entry.size).collect();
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
            let twins = by_hash.get(&Some(lost.entry.sha256)).into_iter().flatten();
            let namesakes = by_name.get(split_path(&lost.path).1).into_iter().flatten();
            let namesakes = namesakes.filter(|path| Path::new(path).starts_with(&folder));
            let mut places = twins.chain(namesakes);
            let place = places.find(|path| !self.is_in_copy_of_skill(path, lost, &folder));
            found.extend(place.map(|place| lost.went_to(place)));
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
        let folder = path.strip_suffix(lost.in_skill.as_str()).map(Path::new);
        folder.is_some_and(|folder| {
            folder != original
                && folder.iter().any(|part| part == lost.id.as_str())
                && self.top.join(folder).join(SKILL_FILE).exists()
        })
    }
}

impl Lost<'_> {
    fn went_to(&self, place: &str) -> ((SkillId, RelativePath), Destination) {
        let until = if self.is_replaced { self.position } else { usize::MAX };
        ((self.id.clone(), self.in_skill.clone()), Destination { place: place.to_owned(), until })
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
