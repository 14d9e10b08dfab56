//! Takes the source, and the folders that its skills came from, through the revisions, and keeps
//! what is needed of each.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::Path,
    sync::Arc,
};

use skillsite_model::{Date, SkillId};
use tempfile::TempDir;

use super::{
    lost_files::Search,
    moves::{Moves, Stay},
    place::Place,
    private_files::{self, replace_files},
    reader::Reader,
    renames,
    timeline::{Skipped, Step, Timeline},
};
use crate::{
    Options, Progress, ReleasedIds, Source, WorkingSkill,
    folder::{
        Patterns, Private, Tree,
        git::{
            self,
            log::{self, Revision},
        },
        join_path, path_from,
    },
};

/// Why the past cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no repository.
    #[error("the skills are not in a git repository, so they have no history")]
    NotInGit,
    /// There is no revision.
    #[error("the repository has no commit, so the skills have no history")]
    NoCommits,
    /// The oldest commits are missing, and all numbers would be wrong.
    #[error("the repository is a shallow clone, which lacks the start of its history")]
    Shallow,
    /// Git failed, or the scratch folder cannot be written.
    #[error("cannot read the history: {0}")]
    Io(#[from] io::Error),
}

/// The earlier states of a source's skills.
#[derive(Debug)]
pub struct Past {
    /// Oldest first.
    pub steps: Vec<Step>,
    /// What was left out, and why.
    pub skipped: Vec<Skipped>,
    /// The folders where skills lay before the source had any, from the top of the work tree.
    pub earlier_sources: BTreeSet<String>,
    /// Holds the bundled files of the steps.
    _scratch: TempDir,
}

impl Past {
    /// The past of the skills of `today`, up to `date`. `judge` does for each revision what
    /// [`Source::judge`] does for a work tree.
    pub fn read(
        today: &Source,
        options: &Options,
        date: Date,
        judge: &dyn Fn(&mut Source),
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let root = fs_err::canonicalize(&today.root)?;
        let top = git::top_of(&root).ok_or(Error::NotInGit)?;
        if log::is_shallow(top)? {
            return Err(Error::Shallow);
        }
        let commits = log::revisions(top, date)?;
        let has_tags = commits.first().ok_or(Error::NoCommits)?.tag.is_some();
        let mut revisions = commits.clone();
        revisions.retain(|revision| revision.tag.is_some() || !has_tags);
        let scratch = private_folder()?;
        let folder = path_from(top, &root);
        let moves = Moves::new(&folder, &today.skills, &renames::of_markdown(top, &revisions)?);
        let mut private = private_today(&root, options)?;
        let mut current = Place::new(scratch.path(), top, &folder, &revisions)?;
        current.leave_out_private(&mut private)?;
        let mut patterns = Patterns::new(top);
        let mut earlier = Vec::new();
        for (old_folder, end) in moves.folders().into_iter().filter(|(it, _)| *it != folder) {
            // The revision of the last move shows what was left behind.
            let until_left = &revisions[..revisions.len().min(end + 1)];
            let mut place = Place::new(scratch.path(), top, old_folder, until_left)?;
            place.leave_out_folder(&folder);
            place.leave_out_private(&mut private)?;
            place.leave_out_ignored(&mut patterns, |path| moves.has_path(path))?;
            earlier.push(place);
        }

        let mut replay = Replay {
            current,
            earlier,
            origins: HashMap::new(),
            moves,
            options,
            timeline: Timeline::new(&today.skills),
        };
        progress.start("Reading the past", revisions.len());
        for (position, revision) in revisions.iter().enumerate() {
            progress.step();
            if let Some((source, read_anew)) = replay.read(position, revision)? {
                for skill in replay.timeline.add(position, revision, source, &read_anew, judge) {
                    set_files_aside(skill, scratch.path())?;
                }
            }
            replay.check_departures(top, position, revision);
        }
        let (mut steps, mut skipped) = replay.timeline.finish(&today.skills);
        private_files::drop_from_moved_skills(&mut steps, &today.skills, &mut private)?;
        let (source, today, moves) = (&folder, &today.skills, &replay.moves);
        let search = Search { top, source, today, commits: &commits, revisions: &revisions, moves };
        skipped.extend(search.drop_hidden_files(&mut steps, &mut private)?);
        let earlier_sources = replay.origins.into_values().flatten().collect();
        Ok(Self { steps, skipped, earlier_sources, _scratch: scratch })
    }
}

struct Replay<'a> {
    /// Today's source folder.
    current: Place,
    /// The folders from which skills were moved into it.
    earlier: Vec<Place>,
    /// Those of them that served as the source, for each skill.
    origins: HashMap<SkillId, BTreeSet<String>>,
    moves: Moves,
    options: &'a Options,
    timeline: Timeline,
}

impl Replay<'_> {
    /// The next revision as one source, and the main files that were read anew. `None` if it
    /// changes nothing.
    fn read(
        &mut self,
        position: usize,
        revision: &Revision,
    ) -> io::Result<Option<(Source, HashSet<String>)>> {
        let Self { current, earlier, origins, moves, options, timeline } = self;
        earlier.retain(|place| !place.is_finished());
        let changes = current.next_changes();
        let earlier_changes: Vec<_> = earlier.iter_mut().map(Place::next_changes).collect();
        if changes.is_empty() && earlier_changes.iter().all(Vec::is_empty) {
            return Ok(None);
        }

        let (mut source, mut read_anew) = current.read(&changes, options, &timeline.ids)?;
        let stay = |folder: &str, path: &str| moves.stay(folder, path, position);
        timeline.note_other_ids(revision, &source, |path| Some(&stay(&current.folder, path)?.id));

        let mut others = Vec::new();
        let mut in_use = HashSet::new();
        for (place, changes) in earlier.iter_mut().zip(earlier_changes) {
            let (other, other_read_anew) = place.read(&changes, options, &timeline.ids)?;
            let place = &*place;
            let folder = place.folder.as_str();
            timeline.note_other_ids(revision, &other, |path| Some(&stay(folder, path)?.id));
            if !other.skills.is_empty() {
                in_use.insert(folder);
            }
            others.push((place, other, other_read_anew));
        }

        // A folder can have been the source only until a later one had skills.
        let has_own_skills = !source.skills.is_empty();
        let may_be_source = |stay: &Stay| {
            !has_own_skills && stay.next_folder.as_deref().is_some_and(|it| !in_use.contains(it))
        };
        for (place, other, other_read_anew) in others {
            let (folder, ignored) = (place.folder.as_str(), place.ignored_main_files());
            let is_in_source = |path: &str| {
                stay(folder, path).is_some_and(may_be_source)
                    && !ignored.contains(join_path(folder, path).as_str())
            };
            for skill in &other.skills {
                match stay(folder, &skill.file.path) {
                    Some(stay) if is_in_source(&skill.file.path) => {
                        origins.entry(stay.id.clone()).or_default().insert(folder.to_owned());
                    }
                    Some(stay) => {
                        origins.remove(&stay.id);
                        timeline.note_outside(revision, &stay.id);
                    }
                    None => {}
                }
            }
            join(&mut source, other, is_in_source);
            read_anew.extend(other_read_anew);
        }
        Ok(Some((source, read_anew)))
    }

    /// Ends the past of the skills that are about to leave a folder in which others stay. That is no
    /// rename of the source, but a choice of what to publish.
    fn check_departures(&mut self, top: &Path, position: usize, revision: &Revision) {
        for place in &self.earlier {
            let leaving = self.moves.departures(&place.folder, position + 1);
            if leaving.is_empty() {
                continue;
            }
            let keeps_a_skill = place.keeps_a_skill(|path| self.moves.has_path(path));
            if keeps_a_skill.unwrap_or_else(|| place.has_a_skill_today(top, &self.current.folder)) {
                for id in leaving {
                    self.origins.remove(id);
                    self.timeline.note_outside(revision, id);
                }
            }
        }
    }
}

/// Adds those skills of another folder that were later moved, with their findings. A finding names
/// its skill by path, so no two may have the same.
fn join(source: &mut Source, mut other: Source, was_moved: impl Fn(&str) -> bool) {
    let ids: HashSet<&SkillId> = source.skills.iter().map(|skill| &skill.id).collect();
    let paths: HashSet<&str> = source.skills.iter().map(|it| it.file.path.as_str()).collect();
    let is_wanted = |path: &str| was_moved(path) && !paths.contains(path);
    other.skills.retain(|skill| is_wanted(&skill.file.path) && !ids.contains(&skill.id));
    other.drafts.retain(|draft| is_wanted(&draft.path));
    let has_skills = !other.skills.is_empty();
    other.diagnostics.retain(|finding| finding.skill.as_deref().map_or(has_skills, is_wanted));

    source.skills.extend(other.skills);
    source.skills.sort_by(|a, b| a.id.cmp(&b.id));
    source.drafts.extend(other.drafts);
    source.diagnostics.extend(other.diagnostics);
}

/// A past revision may hold a credential, which other users of the machine must not see.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("skillsite-").tempdir()
}

fn private_today(root: &Path, options: &Options) -> io::Result<Private> {
    let mut found = Vec::new();
    let tree = Tree::list(root, options, &mut found)?;
    let (source, _) = Reader::default().read(&tree, &[], options, &ReleasedIds::new(), found);
    Ok(Private::new(tree, &source.diagnostics, &source.drafts))
}

/// Copies a skill's files out of the mirror, which is about to move on.
fn set_files_aside(skill: &mut Arc<WorkingSkill>, scratch: &Path) -> io::Result<()> {
    let mut files = skill.files.clone();
    for file in &mut files {
        let copy = scratch.join(file.entry.sha256.to_string());
        if !copy.exists() {
            fs_err::copy(&file.origin, &copy)?;
        }
        file.origin = copy;
    }
    replace_files(skill, files);
    Ok(())
}
