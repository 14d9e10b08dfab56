//! What becomes of a changed skill, which is all that tells a build's catalog from a release's.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use skillsite_model::{Bump, SkillId, text::shell_word};
use skillsite_source::{Diagnostic, Skill, WorkingSkill, rules};

use crate::{
    plan::{DroppedNumbers, Next, Purpose},
    record::Addition,
    store::paths,
    version::CatalogVersion,
};

/// What a build makes of a working skill that differs from its last release.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unreleased {
    /// It is an error.
    Refused,
    /// It is published as a prerelease.
    AsDraft,
    /// It is shown as if it were released today.
    AsReleased,
}

/// What a catalog is assembled for.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Build(Unreleased),
    Release(&'a Recording<'a>),
    /// A release of everything, which takes the consent to a new major for granted.
    Preview,
}

/// How changes are released.
pub(crate) struct Recording<'a> {
    /// These skills only; all if empty.
    pub(crate) only: &'a [SkillId],
    pub(crate) bump: Option<Bump>,
    pub(crate) note: Option<&'a str>,
    /// After a merge: the versions on the branch that is published.
    pub(crate) published: Option<&'a [CatalogVersion]>,
    /// After a merge: the numbers of the releases that it dropped.
    pub(crate) dropped: Option<&'a DroppedNumbers>,
    /// After a merge: the notes of those releases.
    pub(crate) dropped_notes: Option<&'a BTreeMap<SkillId, String>>,
}

impl<'a> Goal<'a> {
    pub(super) fn purpose(self) -> Purpose<'a> {
        match self {
            Self::Build(_) => Purpose::Build,
            Self::Release(it) => Purpose::Release { asked: it.bump, dropped: it.dropped },
            Self::Preview => Purpose::Release { asked: None, dropped: None },
        }
    }

    /// The skills that were asked for by name.
    pub(super) fn only(self) -> &'a [SkillId] {
        match self {
            Self::Build(_) | Self::Preview => &[],
            Self::Release(recording) => recording.only,
        }
    }

    /// The release that a changed skill becomes, or the error that keeps it out.
    pub(super) fn admit(
        self,
        root: &Path,
        working: &Arc<WorkingSkill>,
        next: Next,
    ) -> Result<Addition, Box<Diagnostic>> {
        if let Some(objection) = next.objection {
            return Err(objection.into());
        }
        let (skill, note) = match self {
            Self::Build(Unreleased::Refused) => return Err(unreleased(root, working, &next).into()),
            Self::Build(_) => (working.skill.clone(), None),
            Self::Release(_) if next.needs_consent => {
                return Err(unasked_major(root, working, &next).into());
            }
            Self::Release(recording) => {
                (numbered(working, &next)?, recording.note_for(&working.id))
            }
            Self::Preview => (numbered(working, &next)?, None),
        };
        Ok(Addition { working: working.clone(), skill, next, note })
    }
}

impl Recording<'_> {
    fn note_for(&self, id: &SkillId) -> Option<String> {
        match self.note {
            Some(note) => Some(note.to_owned()),
            None => self.dropped_notes?.get(id).cloned(),
        }
    }
}

/// The skill as it is released, with its new number in its text.
fn numbered(working: &WorkingSkill, next: &Next) -> Result<Arc<Skill>, Box<Diagnostic>> {
    let skill = working.with_version(&next.version);
    skill.map_err(|error| rules::VERSION_BUMP.on(&working.file.path, error.to_string()).into())
}

/// The error for a change that was not released, with the command that releases it.
fn unreleased(root: &Path, skill: &WorkingSkill, next: &Next) -> Diagnostic {
    let id = &skill.id;
    let message = match &next.previous {
        Some(previous) => {
            format!("{id} has changed since {previous} was released: {}", next.changes.reason())
        }
        None => format!("{id} is not released: {} does not list it", paths::history(id)),
    };
    let command = release_command(root, id, next);
    let fix = format!("run `{command}`, or preview it with `skillsite dev`");
    rules::UNRELEASED.on(&skill.file.path, message).with_fix(fix).of_skill(&skill.file.path)
}

/// A major starts the retirement of the old one, so it is never made unasked.
fn unasked_major(root: &Path, skill: &WorkingSkill, next: &Next) -> Diagnostic {
    let id = &skill.id;
    let reason = next.changes.reason();
    let message = format!("{id} has a breaking change, so it needs a new major: {reason}");
    let command = release_command(root, id, next);
    let fix = format!("run `{command}`, or declare `version: {}`", next.version);
    rules::VERSION_BUMP.on(&skill.file.path, message).with_fix(fix)
}

fn release_command(root: &Path, id: &SkillId, next: &Next) -> String {
    let command = format!("skillsite release {}", shell_word(&root.to_string_lossy()));
    if next.needs_consent { format!("{command} --only {id} --major") } else { command }
}
