//! What reading needs to know of earlier releases, so that it never opens the ledger itself.

use std::{collections::BTreeMap, sync::Arc};

use skillsite_model::{Digest, SkillId};

use crate::Skill;

/// Every id that was ever released. Empty for a source without a ledger.
pub type ReleasedIds = BTreeMap<SkillId, ReleasedId>;

/// What was released under one id.
#[derive(Debug, Clone)]
pub struct ReleasedId {
    /// The digest of each release.
    pub digests: Vec<Digest>,
    /// Whether some release is neither deprecated nor retired by its author.
    pub is_active: bool,
    /// The newest release that was not purged.
    pub newest: Option<Arc<Skill>>,
    /// Where the main file of the newest release lay in the source, if the ledger says.
    pub path: Option<String>,
}

/// The newest text under an id, if there is one.
pub(super) fn newest_text<'a>(released: &'a ReleasedIds, id: &SkillId) -> Option<&'a Skill> {
    released.get(id)?.newest.as_deref()
}

impl ReleasedId {
    /// Whether one of its releases has exactly this skill's text and files.
    pub(super) fn holds(&self, skill: &Skill) -> bool {
        skill.digests_in_ledger().any(|digest| self.digests.contains(&digest))
    }
}
