//! Finds the unpublished places to which lost files went.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use skillsite_model::{RelativePath, Sha256, SkillId, Version};

use super::{
    lost_files::{Lost, Search},
    private_files::folders,
    renames::Trails,
};
use crate::folder::{
    Patterns, Private, authors_files, git::log::Revision, is_generated, join_path, split_path,
};

/// A lost file, and where it went, from the top.
type Found<'a> = (&'a Lost<'a>, String);

/// Where a file of a skill went.
pub(super) struct Destination {
    pub(super) place: String,
    /// The last position at which its path in the skill meant that file.
    pub(super) until: usize,
}

impl Search<'_> {
    /// Those of the lost files that were hidden, by skill and path in the skill.
    pub(super) fn destinations(
        &self,
        lost: &[Lost],
        private: &mut Private,
    ) -> io::Result<BTreeMap<(SkillId, RelativePath), Destination>> {
        let mut destinations = BTreeMap::new();
        if lost.is_empty() {
            return Ok(destinations);
        }
        let mut found = self.by_likeness(lost, private)?;
        found.extend(self.by_renames(lost, self.commits)?);
        // From tag to tag, git also sees a move that took two commits.
        if self.revisions.len() < self.commits.len() {
            found.extend(self.by_renames(lost, self.revisions)?);
        }
        found.sort_by_key(|(lost, _)| lost.position);
        for (lost, place) in found {
            let until = if lost.is_replaced { lost.position } else { usize::MAX };
            let key = (lost.id.clone(), lost.in_skill.clone());
            destinations.insert(key, Destination { place, until });
        }
        Ok(destinations)
    }

    /// Those that git follows to a path that is ignored today, or to a file that no skill has.
    fn by_renames<'l>(&self, lost: &'l [Lost], along: &[Revision]) -> io::Result<Vec<Found<'l>>> {
        let trails = Trails::read(self.top, along)?;
        let follow = |it: &'l Lost| trails.follow(&it.path, &self.revisions[it.position]);
        let trails = Vec::from_iter(lost.iter().map(follow));
        let paths: HashSet<&str> = trails.iter().flatten().copied().collect();
        let ignored = Patterns::new(self.top).ignored_among(paths)?;
        let published = self.published();

        let mut found = Vec::new();
        for (lost, trail) in lost.iter().zip(trails) {
            let last = trail.last().copied().unwrap_or(&lost.path);
            if lost.is_replaced && (trail.len() == 1 || is_mere_copy(last, lost)) {
                continue;
            }
            let place = match self.top.join(last).canonicalize() {
                Ok(file) if published.contains(&file) => None,
                Ok(file) if file.is_file() => Some(last),
                _ => trail.into_iter().find(|path| ignored.contains(*path)),
            };
            found.extend(place.map(|place| (lost, place.to_owned())));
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

    /// Git sees no move of a file that it does not track, or that was copied first. Such a one is
    /// known by its bytes or, if it is left out within the skill's folder, by its name.
    fn by_likeness<'l>(
        &self,
        lost: &'l [Lost],
        private: &mut Private,
    ) -> io::Result<Vec<Found<'l>>> {
        let sizes: HashSet<u64> = lost.iter().map(|it| it.entry.size).collect();
        let gone = lost.iter().filter(|it| !it.is_replaced);
        let names: HashSet<&str> = gone.map(|it| split_path(&it.path).1).collect();
        let mut by_hash: HashMap<Sha256, Vec<String>> = HashMap::new();
        let mut named = Vec::new();
        for (path, size) in authors_files(self.top) {
            // Empty files are all alike, and one that cannot be read is still known by its name.
            if size > 0
                && sizes.contains(&size)
                && let Ok(bytes) = fs_err::read(self.top.join(&path))
            {
                by_hash.entry(Sha256::of(&bytes)).or_default().push(path.clone());
            }
            if names.contains(split_path(&path).1) {
                named.push(path);
            }
        }
        let left_out = self.left_out_among(named.iter().map(String::as_str), private)?;
        let mut by_name: HashMap<&str, Vec<&String>> = HashMap::new();
        for path in named.iter().filter(|path| left_out.contains(*path)) {
            by_name.entry(split_path(path).1).or_default().push(path);
        }

        let folders = folders(self.today);
        let mut found = Vec::new();
        for lost in lost {
            let folder = Path::new(self.source).join(folders[lost.id]);
            let mut places = Vec::from_iter(by_hash.get(&lost.entry.sha256).into_iter().flatten());
            places.retain(|path| !is_mere_copy(path, lost));
            if !lost.is_replaced {
                let namesakes = by_name.get(split_path(&lost.path).1).into_iter().flatten();
                places.extend(namesakes.filter(|path| Path::new(path).starts_with(&folder)));
            }
            found.extend(places.first().map(|&place| (lost, place.clone())));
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
}

/// Whether a path is in a build such as `dist/skills/ID/1.0.0`, in an installation such as
/// `.claude/skills/ID`, or is the backup of an edited file. Nobody put the file there to hide it.
fn is_mere_copy(path: &str, lost: &Lost) -> bool {
    if lost.is_replaced && is_generated(split_path(path).1) {
        return true;
    }
    let Some(folder) = path.strip_suffix(lost.in_skill.as_str()) else { return false };
    let parts: Vec<&str> = folder.split_terminator('/').collect();
    match parts[..] {
        [.., id, version] if id == lost.id.as_str() => version.parse::<Version>().is_ok(),
        [ref above @ .., "skills", id] if id == lost.id.as_str() => {
            above.iter().any(|part| part.starts_with('.'))
        }
        _ => false,
    }
}
