//! The skills that ask for an id, and what becomes of each.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use skillsite_model::{Digest, SkillId};

use super::plugin::Plugin;
use crate::{Diagnostic, Skill, WorkingSkill, rules};

/// A skill as it was parsed, with the id that it asks for.
#[derive(Clone)]
pub(crate) struct Parsed {
    pub(crate) skill: Arc<WorkingSkill>,
    /// The name of its folder or file.
    pub(crate) place: String,
}

/// The files of one plugin that ask for one id: usually one, or else its versions side by side.
pub(super) struct Claimant {
    pub(super) plugin: Plugin,
    pub(super) wanted: SkillId,
    /// The name that `wanted` spells in Latin letters, if it has other letters or a sign, as C# does.
    pub(super) original: Option<String>,
    pub(super) files: Vec<Parsed>,
    /// The same files, as they would be published under the ids of the last round.
    pub(super) published: Vec<Arc<WorkingSkill>>,
}

/// What became of one claimant.
#[derive(Clone)]
pub(super) enum Outcome {
    Id(SkillId),
    /// It may or may not be the skill that was released under this id.
    Ambiguous(SkillId),
    /// This id, which it would get, is another skill's.
    Taken(SkillId),
}

/// The ids that are wanted by claimants which are not copies of each other.
pub(super) fn shared_ids<'a>(
    wishes: impl Iterator<Item = (&'a Claimant, &'a SkillId)>,
) -> HashSet<&'a SkillId> {
    let mut first_to_ask = HashMap::new();
    let mut shared = HashSet::new();
    for (claimant, id) in wishes {
        if !claimant.is_copy_of(first_to_ask.entry(id).or_insert(claimant)) {
            shared.insert(id);
        }
    }
    shared
}

/// The id that skillsite 0.1.0 made of a name.
pub(super) fn ascii_words(name: &str) -> Option<SkillId> {
    SkillId::slug(&name.replace(|c: char| !c.is_ascii_alphanumeric(), " "))
}

impl Parsed {
    /// The name from which its id was made, if the id spells out some of it.
    pub(super) fn original_name(&self) -> Option<&str> {
        let skill = &self.skill;
        if skill.declared_id.is_some()
            || SkillId::normalize(&self.place).as_ref() == Some(&skill.id)
        {
            return None;
        }
        let name = skill.declared_name.as_deref().filter(|name| SkillId::slug(name).is_some());
        Some(name.unwrap_or(&self.place))
            .filter(|name| !name.is_ascii() || SkillId::slug(name) != ascii_words(name))
    }
}

impl Claimant {
    pub(super) fn is_declared(&self) -> bool {
        self.files.iter().any(|file| file.skill.declared_id.is_some())
    }

    pub(super) fn digests(&self) -> impl Iterator<Item = Digest> {
        self.published.iter().map(|skill| skill.digest)
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        self.digests().eq(other.digests())
    }

    /// Whether a released text has this skill's name, or none that says otherwise.
    pub(super) fn has_name_of(&self, released: &Skill) -> bool {
        let Some(name) = released.declared_name.as_deref() else { return true };
        SkillId::normalize(name).as_ref() == Some(&self.wanted)
            || self.files.iter().any(|file| file.skill.declared_name.as_deref() == Some(name))
    }

    /// An id to suggest for one of its files, which is not among `ids` and is added to them.
    pub(super) fn free_id(&self, skill: &WorkingSkill, ids: &mut HashSet<SkillId>) -> SkillId {
        let wanted = &self.wanted;
        let mut readable = vec![wanted.clone()];
        readable.extend(self.plugin.name.iter().map(|plugin| wanted.with_prefix(plugin)));
        for folder in skill.file.path.rsplit('/').skip(1).filter_map(SkillId::slug) {
            if folder != *wanted && folder.as_str() != "skills" {
                readable.push(wanted.with_prefix(&folder));
            }
        }
        let free = readable.into_iter().find(|id| !ids.contains(id));
        let id = free.unwrap_or_else(|| wanted.with_hash_of(&skill.file.path));
        ids.insert(id.clone());
        id
    }

    /// The error for an outcome that only the author can settle.
    pub(super) fn objection(
        &self,
        outcome: &Outcome,
        ids: &mut HashSet<SkillId>,
    ) -> Option<Diagnostic> {
        let skill = &self.files[0].skill;
        let span = skill.span_of("name");
        let error = match outcome {
            Outcome::Id(_) => return None,
            Outcome::Ambiguous(id) => {
                let free = self.free_id(skill, ids);
                let message = format!("cannot tell whether this skill is the released `{id}`");
                let fix = format!("write `id: {id}` if it is, and `id: {free}` if it is not");
                rules::AMBIGUOUS_ID.at(&skill.file, span, message).with_fix(fix)
            }
            Outcome::Taken(id) => {
                let free = self.free_id(skill, ids);
                let message = format!("this skill would be `{id}`, which is another skill's id");
                let fix = format!("write `id: {free}`");
                rules::DUPLICATE_SKILL.at(&skill.file, span, message).with_fix(fix)
            }
        };
        Some(error.of_skill(&skill.file.path))
    }
}
