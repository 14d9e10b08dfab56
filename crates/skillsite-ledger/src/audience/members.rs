//! Which versions belong to an audience.

use skillsite_model::SkillId;
use skillsite_source::Skill;

use crate::version::CatalogVersion;

/// The skills that one team may see.
#[derive(Debug, Clone, Default)]
pub struct Audience {
    /// A version belongs if it has one of these tags, and its skill's newest version has one too.
    pub tags: Vec<String>,
    /// Every version of these skills belongs.
    pub skills: Vec<SkillId>,
}

impl Audience {
    /// For each version of one skill, newest first, whether it belongs.
    pub(super) fn admits(&self, versions: &[CatalogVersion]) -> Vec<bool> {
        if self.skills.contains(&versions[0].id) {
            return vec![true; versions.len()];
        }
        let is_tagged = |skill: &Skill| self.tags.iter().any(|tag| has_tag(skill, tag));
        let mut admitted = vec![false; versions.len()];
        if !newest(versions).is_some_and(is_tagged) {
            return admitted;
        }
        let mut belongs = false;
        for (position, version) in versions.iter().enumerate().rev() {
            // A purged version has no tags left, and only a tombstone. It follows the one before.
            if let Some(skill) = &version.skill {
                belongs = is_tagged(skill);
            }
            admitted[position] = belongs;
        }
        admitted
    }
}

/// The text that speaks for a skill as a whole. A prerelease does so only while there is no other.
pub(super) fn newest(versions: &[CatalogVersion]) -> Option<&Skill> {
    let mut with_text = versions.iter().filter(|version| version.skill.is_some());
    let stable = with_text.clone().find(|version| !version.version.is_prerelease());
    stable.or_else(|| with_text.next())?.skill.as_deref()
}

/// Letter case does not count, as in a search.
pub(super) fn has_tag(skill: &Skill, tag: &str) -> bool {
    let wanted = tag.trim().to_lowercase();
    skill.definition.tags.iter().any(|own| own.to_lowercase() == wanted)
}
