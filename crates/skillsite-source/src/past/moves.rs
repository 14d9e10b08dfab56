//! Where the main file of each of today's skills lay in each revision.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    path::Path,
    sync::Arc,
};

use skillsite_model::{SkillId, layout::SKILL_FILE};

use super::renames::Rename;
use crate::{
    WorkingSkill,
    folder::{join_path, split_path},
};

/// The time that a main file spent under one path.
struct Stay {
    /// The id that its skill has today.
    id: SkillId,
    /// The folder that served as its source, from the top of the work tree.
    folder: String,
    /// The positions of the revisions.
    during: Range<usize>,
}

/// The stays, by their paths from the top of the work tree.
#[derive(Default)]
pub(super) struct Moves(HashMap<String, Vec<Stay>>);

impl Moves {
    /// Goes back from the skills in the folder `source`, through the renames before each revision.
    pub(super) fn new(source: &str, today: &[Arc<WorkingSkill>], renames: &[Vec<Rename>]) -> Self {
        // For each path that is being followed: its skill, and the position at which it left.
        let mut followed: HashMap<String, (&WorkingSkill, usize)> = HashMap::new();
        for skill in today {
            followed.insert(join_path(source, &skill.file.path), (skill, renames.len()));
        }
        let mut moves = Self::default();
        for (position, renames) in renames.iter().enumerate().rev() {
            for Rename { from, to } in renames {
                // A skill that has the old path today came to it later.
                if let Some((other, end)) = followed.remove(from) {
                    moves.add(source, from, other, position..end);
                }
                if let Some((skill, end)) = followed.remove(to) {
                    moves.add(source, to, skill, position..end);
                    followed.insert(from.clone(), (skill, position));
                }
            }
        }
        for (path, (skill, end)) in followed {
            moves.add(source, &path, skill, 0..end);
        }
        moves
    }

    fn add(&mut self, source: &str, path: &str, skill: &WorkingSkill, during: Range<usize>) {
        let folder = source_of(path, source, &skill.file.path).to_owned();
        let stay = Stay { id: skill.id.clone(), folder, during };
        self.0.entry(path.to_owned()).or_default().push(stay);
    }

    /// The folders that served as a source, each with the position from which it no longer did.
    pub(super) fn folders(&self) -> BTreeMap<&str, usize> {
        let mut folders = BTreeMap::new();
        for stay in self.0.values().flatten() {
            let end = folders.entry(stay.folder.as_str()).or_default();
            *end = stay.during.end.max(*end);
        }
        folders
    }

    /// Today's id of the skill whose main file had that path in that folder, at that position.
    pub(super) fn owner(&self, folder: &str, path: &str, position: usize) -> Option<&SkillId> {
        let mut stays = self.0.get(&join_path(folder, path))?.iter();
        let stay = stays.find(|stay| stay.folder == folder && stay.during.contains(&position))?;
        Some(&stay.id)
    }
}

/// The folder from which to read the main file at `path`, which today is `today` in `source`.
fn source_of<'a>(path: &'a str, source: &'a str, today: &str) -> &'a str {
    if Path::new(path).starts_with(source) {
        return source;
    }
    // The source was moved as a whole.
    if let Some(folder) = format!("/{path}").strip_suffix(&format!("/{today}")) {
        return &path[..folder.len().saturating_sub(1)];
    }
    match split_path(path) {
        (folder, name) if name.eq_ignore_ascii_case(SKILL_FILE) => split_path(folder).0,
        (folder, _) => folder,
    }
}
