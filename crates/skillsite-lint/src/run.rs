//! The list of all lints, and how they are run over the skills.

use std::sync::Arc;

use rayon::prelude::*;
use skillsite_source::{Diagnostic, Level, Policy, Rule, WorkingSkill};

use super::{
    clients, collection, command, failures, inputs, keys, links,
    lint::{Audience, Findings, Lint},
    paths, safety, scripts,
    settings::Settings,
    size, standard, steps,
    subject::{NewestById, Subject},
    triggers, wording,
};

static LINTS: &[&[Lint]] = &[
    clients::LINTS,
    triggers::LINTS,
    wording::LINTS,
    inputs::LINTS,
    steps::LINTS,
    failures::LINTS,
    safety::LINTS,
    size::LINTS,
    links::LINTS,
    paths::LINTS,
    scripts::LINTS,
    command::LINTS,
    keys::LINTS,
    standard::LINTS,
];

/// Every rule that settings can name: those of reading and releasing, and then the lints.
pub fn all_rules() -> Vec<&'static Rule> {
    let mut rules: Vec<&Rule> = skillsite_source::rules::all().collect();
    rules.extend(lints().map(|lint| &lint.rule));
    rules.extend([&collection::SIMILAR_SKILLS, &collection::INDEX_BUDGET]);
    rules
}

/// Whether a rule leaves plain Agent Skills alone.
pub fn is_only_for_tools(rule: &Rule) -> bool {
    lints().any(|lint| lint.rule.name == rule.name && lint.audience == Audience::Tools)
}

fn lints() -> impl Iterator<Item = &'static Lint> {
    LINTS.iter().copied().flatten()
}

/// Runs every lint that the policy leaves on. The skills are sorted by id, newest version first.
pub fn check(
    skills: &[Arc<WorkingSkill>],
    settings: &Settings,
    policy: &Policy,
) -> Vec<Diagnostic> {
    let by_id = || skills.chunk_by(|a, b| a.id == b.id);
    let newest = by_id().map(|versions| (versions[0].id.as_str(), &*versions[0])).collect();
    let mut found: Vec<Diagnostic> = skills
        .par_iter()
        .flat_map_iter(|skill| check_skill(skill, &newest, settings, policy))
        .collect();

    let latest: Vec<&WorkingSkill> = by_id().filter_map(latest_version).collect();
    if policy.level(&collection::SIMILAR_SKILLS) != Level::Off {
        found.extend(collection::similar_skills(&latest));
    }
    found.extend(collection::index_budget(&latest, settings.index_tokens));
    found
}

fn check_skill(
    skill: &WorkingSkill,
    all: &NewestById,
    settings: &Settings,
    policy: &Policy,
) -> Vec<Diagnostic> {
    let subject = Subject::new(skill, all, settings);
    let mut found = Vec::from_iter(skillsite_source::name_changed(subject.skill));
    for lint in lints() {
        let applies = lint.audience == Audience::All || subject.is_tool;
        if !applies || policy.level(&lint.rule) == Level::Off {
            continue;
        }
        let mut findings =
            Findings { rule: &lint.rule, file: &subject.skill.file, found: Vec::new() };
        (lint.check)(&subject, &mut findings);
        found.append(&mut findings.found);
    }
    found.into_iter().map(|finding| finding.of_skill(&skill.file.path)).collect()
}

fn latest_version(versions: &[Arc<WorkingSkill>]) -> Option<&WorkingSkill> {
    let describe =
        |skill: &&Arc<WorkingSkill>| (skill.version(), skill.lifecycle.status_before_sunset());
    let latest = skillsite_model::resolve(versions, &[&skillsite_model::Range::LATEST], describe);
    latest.ok().map(Arc::as_ref)
}
