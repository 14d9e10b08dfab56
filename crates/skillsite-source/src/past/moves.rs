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
#[derive(Clone)]
pub(super) struct Stay {
    /// The id that its skill has today.
    pub(super) id: SkillId,
    /// The folder from which it is read, from the top of the work tree.
    folder: String,
    /// The folder to which it then went, if it and all that came with it were from this one.
    /// Otherwise nothing shows that this one was a source.
    pub(super) next_folder: Option<String>,
    /// The positions of the revisions.
    during: Range<usize>,
}

#[derive(Default)]
pub(super) struct Moves {
    /// By their paths from the top of the work tree.
    stays: HashMap<String, Vec<Stay>>,
    /// The skills that went to another folder, by the one that they left and the revision's position.
    departures: HashMap<(String, usize), Vec<SkillId>>,
}

impl Moves {
    /// Goes back from the skills in the folder `source`, through the renames before each revision.
    pub(super) fn new(source: &str, today: &[Arc<WorkingSkill>], renames: &[Vec<Rename>]) -> Self {
        // The stays whose start has not been reached yet.
        let mut followed: HashMap<String, Stay> = HashMap::new();
        for skill in today {
            let (id, folder) = (skill.id.clone(), source.to_owned());
            let stay = Stay { id, folder, next_folder: None, during: 0..renames.len() };
            followed.insert(join_path(source, &skill.file.path), stay);
        }
        let mut moves = Self::default();
        for (position, renames) in renames.iter().enumerate().rev() {
            // By the folder that they came to.
            let mut arrivals: HashMap<String, Vec<(String, Stay)>> = HashMap::new();
            for Rename { from, to } in renames {
                // A skill that has the old path today came to it later.
                if let Some(other) = followed.remove(from) {
                    moves.add(from, other, position);
                }
                let Some(stay) = followed.remove(to) else { continue };
                let folder = folder_of(from, to, &stay.folder, source).to_owned();
                let before = Stay { folder, during: 0..position, ..stay.clone() };
                if before.folder == stay.folder || before.folder == source {
                    followed.insert(from.clone(), before);
                } else {
                    arrivals.entry(stay.folder.clone()).or_default().push((from.clone(), before));
                }
                moves.add(to, stay, position);
            }
            for (destination, mut stays) in arrivals {
                link_to(&destination, &mut stays);
                for (_, Stay { id, folder, .. }) in &stays {
                    moves
                        .departures
                        .entry((folder.clone(), position))
                        .or_default()
                        .push(id.clone());
                }
                followed.extend(stays);
            }
        }
        for (path, stay) in followed {
            moves.add(&path, stay, 0);
        }
        moves
    }

    fn add(&mut self, path: &str, mut stay: Stay, start: usize) {
        stay.during.start = start;
        self.stays.entry(path.to_owned()).or_default().push(stay);
    }

    /// The folders that held a skill, each with the position from which it no longer did.
    pub(super) fn folders(&self) -> BTreeMap<&str, usize> {
        let mut folders = BTreeMap::new();
        for stay in self.stays.values().flatten() {
            let end = folders.entry(stay.folder.as_str()).or_default();
            *end = stay.during.end.max(*end);
        }
        folders
    }

    /// The skills that left that folder with the revision at that position.
    pub(super) fn departures(&self, folder: &str, position: usize) -> &[SkillId] {
        self.departures.get(&(folder.to_owned(), position)).map_or(&[], Vec::as_slice)
    }

    /// Whether a main file ever had that path, from the top of the work tree.
    pub(super) fn has_path(&self, path: &str) -> bool {
        self.stays.contains_key(path)
    }

    /// The stay of the main file that had that path in that folder, at that position.
    pub(super) fn stay(&self, folder: &str, path: &str, position: usize) -> Option<&Stay> {
        let mut stays = self.stays.get(&join_path(folder, path))?.iter();
        stays.find(|stay| stay.folder == folder && stay.during.contains(&position))
    }
}

/// The folder from which to read the main file at `from`, which then became `to` in `next_folder`.
fn folder_of<'a>(from: &'a str, to: &str, next_folder: &'a str, source: &'a str) -> &'a str {
    for known in [source, next_folder] {
        if Path::new(from).starts_with(known) {
            return known;
        }
    }
    // The folder was moved as a whole.
    if let Some(folder) = format!("/{from}").strip_suffix(&to[next_folder.len()..]) {
        return &from[..folder.len().saturating_sub(1)];
    }
    match split_path(from) {
        (folder, name) if name.eq_ignore_ascii_case(SKILL_FILE) => split_path(folder).0,
        (folder, _) => folder,
    }
}

/// Takes the stays that one revision ended with a move to `destination`. If one of their folders
/// holds the others, all are read from that one, so that its exclusions count.
fn link_to(destination: &str, stays: &mut [(String, Stay)]) {
    let folders = || stays.iter().map(|(_, stay)| stay.folder.as_str());
    let outermost = folders().min_by_key(|folder| folder.len()).unwrap_or_default().to_owned();
    let holds_all = folders().all(|folder| Path::new(folder).starts_with(&outermost));
    for (_, stay) in stays {
        stay.next_folder = holds_all.then(|| destination.to_owned());
        if holds_all {
            stay.folder.clone_from(&outermost);
        }
    }
}
