//! What a site publishes: the working skills, or with a ledger every release, each with its
//! lifecycle worked out and its dependencies checked.

mod admit;
mod assembly;
pub(crate) mod dependencies;
pub(crate) mod unfinished;

use std::collections::BTreeMap;

pub use admit::Unreleased;
pub(crate) use admit::{Goal, Recording};
pub(crate) use assembly::Assembly;
use skillsite_model::{Digest, SkillId, Version};
use skillsite_source::{Diagnostic, Policy, Source, rules};

use crate::{
    calendar::Calendar,
    ledger::Ledger,
    version::{self, CatalogVersion},
};

/// Every version to publish.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// Sorted by id, newest version first. What an error made invalid is not here.
    pub versions: Vec<CatalogVersion>,
    /// Whether the versions come from a ledger.
    pub has_ledger: bool,
    /// The state number of every skill in the ledger; see [`Catalog::state_of`]. A site that
    /// publishes only some skills keeps them all, so that its sum never goes down either.
    pub states: BTreeMap<SkillId, u64>,
    /// The versions that are kept from this audience. They are never published, and tell a release
    /// that was left out from one that was lost.
    pub withheld: BTreeMap<(SkillId, Version), Digest>,
    /// Every finding of reading and of assembling, sorted by place.
    pub diagnostics: Vec<Diagnostic>,
}

impl Catalog {
    /// Joins the working skills with the ledger, if there is one.
    pub fn assemble(
        mut source: Source,
        ledger: Option<Ledger>,
        policy: &Policy,
        calendar: Calendar,
        unreleased: Unreleased,
    ) -> Self {
        if unreleased == Unreleased::AsReleased {
            // Looking at one part of a source harms nothing.
            source.diagnostics.retain(|finding| finding.rule != &rules::OTHER_LEDGER);
        }
        let has_ledger = ledger.is_some();
        let states = ledger.as_ref().map(Ledger::states).unwrap_or_default();
        let mut assembly = match ledger {
            Some(mut ledger) => {
                Assembly::new(source, &mut ledger, policy, calendar, Goal::Build(unreleased))
            }
            None => Assembly::without_ledger(source, policy, calendar),
        };
        if has_ledger && unreleased == Unreleased::AsDraft {
            assembly.label_drafts();
            assembly.check_drafts(policy, calendar.today);
        }
        let Assembly { versions, diagnostics, .. } = assembly;
        Self { versions, has_ledger, states, withheld: BTreeMap::new(), diagnostics }
    }

    /// What a ledger holds, whatever state the working files are in.
    pub fn released(ledger: &Ledger) -> Self {
        Self {
            versions: version::all_released(ledger),
            has_ledger: true,
            states: ledger.states(),
            withheld: BTreeMap::new(),
            diagnostics: ledger.problems(),
        }
    }

    /// The versions of each skill.
    pub fn skills(&self) -> impl Iterator<Item = &[CatalogVersion]> {
        self.versions.chunk_by(|a, b| a.id == b.id)
    }

    /// The versions of one skill, newest first.
    pub fn versions_of(&self, id: &SkillId) -> &[CatalogVersion] {
        version::of_skill(&self.versions, id)
    }

    /// The version of a skill that its author is working on: the newest that is not released, or
    /// else the newest that stands in the source.
    pub fn edited_version(&self, id: &SkillId) -> Option<&Version> {
        let in_source = self.versions_of(id).iter().filter(|version| version.working.is_some());
        in_source.min_by_key(|version| version.is_frozen).map(|edited| &edited.version)
    }

    /// The number by which a client tells a skill's older files from its newer ones. Every event
    /// raises it, and neither a rebuild nor the clock changes it. Without a ledger it is 0.
    pub fn state_of(&self, id: &SkillId) -> u64 {
        self.states.get(id).copied().unwrap_or(0)
    }

    /// The sum of the states of all skills.
    pub fn state(&self) -> u64 {
        self.states.values().sum()
    }
}
