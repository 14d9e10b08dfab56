//! What `release` would make of a source, for an author to look at. Nothing is written.
//!
//! The verdict comes from the assembly that `release` runs, on the skills that `release` reads.
//! Drafts are added afterwards, so they can neither spoil nor mend it.

use std::{cmp::Reverse, collections::HashMap, mem, sync::Arc};

use skillsite_model::{SkillId, Version};
use skillsite_source::{Diagnostic, Level, Policy, Source, WorkingSkill, rules};

use super::record::{Summary, summarize};
use crate::{
    calendar::Calendar,
    catalog::{Assembly, Catalog, Goal, Unreleased, unfinished::is_template},
    ledger::Ledger,
    version::CatalogVersion,
};

/// A release that was only made in memory.
pub struct Preview {
    /// The site after that release, and the drafts. Its findings are those of `release`.
    pub catalog: Catalog,
    /// What would be released. Its findings have moved to the catalog.
    pub summary: Summary,
    /// The versions of the catalog that `release` leaves out.
    pub drafts: Vec<DraftVersion>,
    /// The findings about drafts, which `release` does not read.
    pub draft_findings: Vec<Diagnostic>,
}

/// The version that a skill would get, if it were finished.
pub struct DraftVersion {
    /// The skill.
    pub id: SkillId,
    /// The version.
    pub version: Version,
    /// Its main file.
    pub path: String,
    /// The key that withholds it; `None` for a template that was not filled in.
    pub key: Option<&'static str>,
}

/// Releases `source` in memory, and then the `drafts` that it withholds, if it has any.
pub fn preview(
    mut source: Source,
    drafts: Option<Source>,
    ledger: Option<Ledger>,
    policy: &Policy,
    calendar: Calendar,
) -> Preview {
    let mut ledger = ledger.unwrap_or_default();
    let mut unfinished = drafts.unwrap_or_else(|| Source {
        root: source.root.clone(),
        skills: Vec::new(),
        diagnostics: Vec::new(),
        drafts: Vec::new(),
    });
    let keys: HashMap<String, &'static str> =
        source.drafts.iter().map(|draft| (draft.path.clone(), draft.key)).collect();
    let mut templates: Vec<Arc<WorkingSkill>> =
        source.skills.iter().filter(|skill| is_template(skill)).cloned().collect();
    // Looking at one part of a source harms nothing, though the numbers may be wrong.
    for finding in source.diagnostics.iter_mut().filter(|it| it.rule == &rules::OTHER_LEDGER) {
        finding.level = finding.level.min(Level::Warning);
    }

    let assembly = Assembly::new(source, &mut ledger, policy, calendar, Goal::Preview);
    let (mut summary, versions) = summarize(assembly, calendar.today);
    let mut catalog = Catalog {
        versions,
        has_ledger: true,
        states: ledger.states(),
        diagnostics: mem::take(&mut summary.diagnostics),
        ..Catalog::default()
    };

    templates.retain(|skill| ledger.history(&skill.id).is_none());
    unfinished.skills.append(&mut templates);
    let (draft_versions, draft_findings) = number(unfinished, &mut ledger, policy, calendar);
    let mut drafts = Vec::new();
    for draft in draft_versions {
        let path = draft.working.as_ref().map(|it| it.file.path.clone()).unwrap_or_default();
        let key = keys.get(&path).copied();
        drafts.push(DraftVersion {
            id: draft.id.clone(),
            version: draft.version.clone(),
            path,
            key,
        });
        catalog.versions.push(draft);
    }
    // They are sorted, but not scheduled again: a draft of a new major deprecates nothing.
    catalog.versions.sort_by(|a, b| a.id.cmp(&b.id).then_with(|| b.version.cmp(&a.version)));
    Preview { catalog, summary, drafts, draft_findings }
}

/// The versions that these skills would get on top of the ledger, and the findings about them.
fn number(
    mut drafts: Source,
    ledger: &mut Ledger,
    policy: &Policy,
    calendar: Calendar,
) -> (Vec<CatalogVersion>, Vec<Diagnostic>) {
    if drafts.skills.is_empty() {
        return (Vec::new(), drafts.diagnostics);
    }
    drafts.skills.sort_by_key(|skill| (skill.id.clone(), Reverse(skill.version())));
    let goal = Goal::Build(Unreleased::AsReleased);
    let Assembly { mut versions, mut diagnostics, .. } =
        Assembly::new(drafts, ledger, policy, calendar, goal);
    versions.retain(|version| !version.is_frozen);
    // To this assembly, every other skill seems to have been removed.
    diagnostics.retain(|finding| finding.skill.is_some());
    (versions, diagnostics)
}
