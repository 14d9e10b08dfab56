//! Follows each of today's skills through the revisions, and notes where it changed.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use skillsite_model::{Digest, RelativePath, SkillId};

use crate::{
    Diagnostic, ReleasedId, ReleasedIds, Source, WorkingSkill, folder::git::log::Revision, rules,
};

/// The skills that one revision changed.
#[derive(Debug)]
pub struct Step {
    /// The revision.
    pub revision: Revision,
    /// Its place among all revisions.
    pub(super) position: usize,
    /// Sorted by id, newest version first. A skill with versions side by side has all of them here.
    pub skills: Vec<Arc<WorkingSkill>>,
}

/// A part of the past that is not released.
#[derive(Debug)]
pub enum Skipped {
    /// A skill in this revision, or with an error that blames no skill, the whole revision.
    Invalid(Revision, Box<Diagnostic>),
    /// All that a skill was before this revision deleted it. What later took its id may be another.
    Deleted(Revision, SkillId),
    /// What a skill was, up to this revision, outside the source. It may have been kept there so as
    /// not to be published.
    Outside(Revision, SkillId),
    /// A file that seems to have been moved to where it is not published. If it is the main file,
    /// all that the skill was until then is left out.
    Private {
        /// Its skill.
        id: SkillId,
        /// Its path in the skill, then.
        path: RelativePath,
        /// Where it went, from the top of the work tree.
        place: String,
    },
    /// All that a skill was under another id. Its users would have known it by that one.
    Renamed {
        /// The last revision that was read in which it had that id.
        revision: Revision,
        /// Its id today.
        id: SkillId,
        /// Its id then.
        old_id: SkillId,
    },
}

/// Where one of today's skills stands in the revisions so far.
#[derive(Default)]
struct Track {
    /// Those of its files at its last step.
    digests: Vec<Digest>,
    /// The revision since which it has been missing.
    deleted_by: Option<Revision>,
    /// The steps before this one are of a skill that was deleted, or kept out of the source.
    first_step: usize,
}

pub(super) struct Timeline {
    /// Today's skills, as if released, so that each is recognized wherever it once lay.
    pub(super) ids: ReleasedIds,
    /// The id that each main file last had, for one that cannot be parsed.
    ids_by_path: HashMap<String, SkillId>,
    tracks: HashMap<SkillId, Track>,
    /// The errors of the revision before, by the main file that they blame.
    errors: BTreeMap<Option<String>, Diagnostic>,
    /// For each of today's skills, the last other id that it had, and when.
    other_ids: BTreeMap<SkillId, (SkillId, Revision)>,
    /// For each of today's skills, the last revision in which it was kept out of the source.
    outside: BTreeMap<SkillId, Revision>,
    steps: Vec<Step>,
    skipped: Vec<Skipped>,
}

impl Timeline {
    pub(super) fn new(today: &[Arc<WorkingSkill>]) -> Self {
        let mut ids = ReleasedIds::new();
        for files in today.chunk_by(|a, b| a.id == b.id) {
            let newest = &files[0];
            let known = ReleasedId {
                digests: digests(files),
                is_active: true,
                newest: Some(newest.skill.clone()),
                path: Some(newest.file.path.clone()),
            };
            ids.insert(newest.id.clone(), known);
        }
        Self {
            ids,
            ids_by_path: today.iter().map(|it| (it.file.path.clone(), it.id.clone())).collect(),
            tracks: HashMap::new(),
            errors: BTreeMap::new(),
            other_ids: BTreeMap::new(),
            outside: BTreeMap::new(),
            steps: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// Notes each skill of a revision that has another id than today. `owner` gives today's id for
    /// a main file.
    pub(super) fn note_other_ids<'a>(
        &mut self,
        revision: &Revision,
        source: &Source,
        owner: impl Fn(&str) -> Option<&'a SkillId>,
    ) {
        for skill in &source.skills {
            if let Some(id) = owner(&skill.file.path).filter(|id| **id != skill.id) {
                self.other_ids.insert(id.clone(), (skill.id.clone(), revision.clone()));
            }
        }
    }

    /// Notes that a skill lay outside the source, which ends any past that it had.
    pub(super) fn note_outside(&mut self, revision: &Revision, id: &SkillId) {
        self.tracks.insert(id.clone(), Track { first_step: self.steps.len(), ..Track::default() });
        self.outside.insert(id.clone(), revision.clone());
    }

    /// Takes in the next revision, which is not yet judged, and gives the skills of its step.
    pub(super) fn add(
        &mut self,
        position: usize,
        revision: &Revision,
        mut source: Source,
        read_anew: &HashSet<String>,
        judge: &dyn Fn(&mut Source),
    ) -> &mut [Arc<WorkingSkill>] {
        let mut present: HashSet<SkillId> = source.drafts.iter().map(|it| it.id.clone()).collect();
        for skill in &source.skills {
            self.ids_by_path.insert(skill.file.path.clone(), skill.id.clone());
            present.insert(skill.id.clone());
        }
        let errors = first_errors(&mut source, judge);
        self.report(revision, errors, read_anew);
        if self.errors.contains_key(&None) {
            return &mut [];
        }
        let blamed = self.errors.keys().flatten();
        let invalid: HashSet<SkillId> =
            blamed.filter_map(|path| self.ids_by_path.get(path)).cloned().collect();
        for (id, track) in &mut self.tracks {
            if !present.contains(id) && !invalid.contains(id) {
                track.deleted_by.get_or_insert_with(|| revision.clone());
            }
        }

        let mut skills = Vec::new();
        for files in source.skills.chunk_by(|a, b| a.id == b.id) {
            let id = &files[0].id;
            if self.ids.contains_key(id) && !invalid.contains(id) && self.advance(files) {
                skills.extend_from_slice(files);
            }
        }
        let index = self.steps.len();
        self.steps.push(Step { revision: revision.clone(), position, skills });
        &mut self.steps[index].skills
    }

    /// An error that merely lasts is named once, and one in a skill that has gone not at all.
    fn report(
        &mut self,
        revision: &Revision,
        errors: BTreeMap<Option<String>, Diagnostic>,
        read_anew: &HashSet<String>,
    ) {
        for (blamed, error) in &errors {
            let id = blamed.as_ref().and_then(|path| self.ids_by_path.get(path));
            let is_new = self.errors.get(blamed) != Some(error)
                || blamed.as_ref().is_some_and(|path| read_anew.contains(path));
            if is_new && id.is_none_or(|id| self.ids.contains_key(id)) {
                self.skipped.push(Skipped::Invalid(revision.clone(), error.clone().into()));
            }
        }
        self.errors = errors;
    }

    /// Moves one skill on to these files, and says whether they differ from its last.
    fn advance(&mut self, files: &[Arc<WorkingSkill>]) -> bool {
        let id = &files[0].id;
        let digests = digests(files);
        let track = self.tracks.entry(id.clone()).or_default();
        let deleted_by = track.deleted_by.take();
        if track.digests == digests {
            return false;
        }
        if let Some(revision) = deleted_by {
            track.first_step = self.steps.len();
            if !self.outside.contains_key(id) {
                self.skipped.push(Skipped::Deleted(revision, id.clone()));
            }
        }
        // Until it changes again it is then known by its digest, without comparing any text.
        if let Some(known) = self.ids.get_mut(id) {
            known.digests.clone_from(&digests);
        }
        track.digests = digests;
        true
    }

    pub(super) fn finish(mut self, today: &[Arc<WorkingSkill>]) -> (Vec<Step>, Vec<Skipped>) {
        // A deleted skill's id may have been taken again in the work tree alone.
        for files in today.chunk_by(|a, b| a.id == b.id) {
            self.advance(files);
        }
        for (index, step) in self.steps.iter_mut().enumerate() {
            step.skills.retain(|skill| self.tracks[&skill.id].first_step <= index);
        }
        for (id, revision) in self.outside {
            self.skipped.push(Skipped::Outside(revision, id));
        }
        for (id, (old_id, revision)) in self.other_ids {
            self.skipped.push(Skipped::Renamed { revision, id, old_id });
        }
        (self.steps, self.skipped)
    }
}

fn digests(files: &[Arc<WorkingSkill>]) -> Vec<Digest> {
    files.iter().map(|file| file.digest).collect()
}

/// The first error of each skill. Settings that allow a credential were written for today's text,
/// so in the past every one counts.
fn first_errors(
    source: &mut Source,
    judge: &dyn Fn(&mut Source),
) -> BTreeMap<Option<String>, Diagnostic> {
    let is_credential = |finding: &&Diagnostic| finding.rule == &rules::CREDENTIAL;
    let credentials: Vec<Diagnostic> =
        source.diagnostics.iter().filter(is_credential).cloned().collect();
    judge(source);
    let others = source.diagnostics.drain(..).filter(Diagnostic::is_error);
    let mut errors = BTreeMap::new();
    for error in credentials.into_iter().chain(others) {
        errors.entry(error.skill.clone()).or_insert(error);
    }
    errors
}
