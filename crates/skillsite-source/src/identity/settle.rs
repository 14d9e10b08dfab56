//! Gives out the ids, in rounds until no reference changes.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};

use skillsite_model::SkillId;

use super::{
    claimant::{Claimant, Outcome, Parsed, shared_ids},
    duplicates,
    plugin::Plugins,
    references, released,
    released_ids::{self, ReleasedIds},
};
use crate::{
    Diagnostic, WorkingSkill,
    folder::{Draft, Tree},
};

/// Copies of a skill stop being copies once each refers to its own plugin's skills, and then need
/// ids of their own. Each round follows such references one step further.
const MAX_ROUNDS: usize = 8;

/// Gives each skill its id, and keeps one of identical copies. The result is sorted by id, newest
/// version first.
pub(crate) fn settle(
    root: &Path,
    tree: &Tree,
    parsed: Vec<Parsed>,
    released_ids: &ReleasedIds,
    found: &mut Vec<Diagnostic>,
) -> Vec<Arc<WorkingSkill>> {
    let mut claimants = claimants(tree, parsed, found);
    let mut outcomes = Vec::new();
    for _ in 0..MAX_ROUNDS {
        outcomes = released::recognize(&claimants, released_ids);
        name_new_skills(&claimants, released_ids, &mut outcomes);
        if !references::apply(&mut claimants, &outcomes) {
            break;
        }
    }

    let mut ids: HashSet<SkillId> = released_ids.keys().cloned().collect();
    ids.extend(given_ids(&outcomes));
    let mut members = Vec::new();
    for (claimant, outcome) in claimants.iter().zip(&outcomes) {
        match outcome.as_ref().and_then(|outcome| claimant.objection(outcome, &mut ids)) {
            Some(error) => found.push(error),
            None => members.extend(claimant.published.iter().map(|it| (it.clone(), claimant))),
        }
    }
    duplicates::merge(root, members, released_ids, &mut ids, found)
}

fn claimants(tree: &Tree, parsed: Vec<Parsed>, found: &mut Vec<Diagnostic>) -> Vec<Claimant> {
    let plugins = Plugins::above(tree, parsed.iter().map(|it| it.skill.file.path.as_str()), found);
    let mut claimants = BTreeMap::new();
    for file in parsed {
        let plugin = plugins.of(&file.skill.file.path);
        let wanted = file.skill.id.clone();
        let original = file.original_name().map(str::to_owned);
        let key = (wanted.clone(), plugin.folder.clone(), original.clone());
        let claimant = claimants.entry(key).or_insert_with(|| Claimant {
            plugin,
            wanted,
            original,
            files: Vec::new(),
            published: Vec::new(),
        });
        claimant.published.push(file.skill.clone());
        claimant.files.push(file);
    }
    claimants.into_values().collect()
}

/// Gives an outcome to each claimant that continues no release.
fn name_new_skills(
    claimants: &[Claimant],
    released_ids: &ReleasedIds,
    outcomes: &mut [Option<Outcome>],
) {
    let mut taken: HashSet<SkillId> = released_ids.keys().cloned().collect();
    for (claimant, outcome) in claimants.iter().zip(outcomes.iter_mut()) {
        if claimant.is_declared() {
            taken.insert(claimant.wanted.clone());
            *outcome = Some(Outcome::Id(claimant.wanted.clone()));
        }
    }

    let spelled = without_homophones(claimants, released_ids);
    let shared = shared_ids(claimants.iter().zip(&spelled));
    let mut prefixed = Vec::new();
    for (position, (claimant, id)) in claimants.iter().zip(&spelled).enumerate() {
        if outcomes[position].is_some() {
            continue;
        }
        let is_taken = taken.contains(id);
        match &claimant.plugin.name {
            Some(plugin) if is_taken || shared.contains(id) => {
                prefixed.push((position, id.with_prefix(plugin)));
            }
            None if is_taken => outcomes[position] = Some(Outcome::Taken(id.clone())),
            _ => outcomes[position] = Some(Outcome::Id(id.clone())),
        }
    }

    // A skill that is really named `mail-setup` comes before the `setup` of the plugin `mail`.
    taken.extend(given_ids(outcomes));
    for (position, id) in prefixed {
        let outcome = if taken.contains(&id) { Outcome::Taken(id) } else { Outcome::Id(id) };
        outcomes[position] = Some(outcome);
    }
}

fn given_ids(outcomes: &[Option<Outcome>]) -> impl Iterator<Item = SkillId> {
    outcomes.iter().filter_map(|outcome| match outcome {
        Some(Outcome::Id(id)) => Some(id.clone()),
        _ => None,
    })
}

/// The id that each claimant wants, with a hash of its name where another name gives the same id.
fn without_homophones(claimants: &[Claimant], released_ids: &ReleasedIds) -> Vec<SkillId> {
    let mut ids = Vec::with_capacity(claimants.len());
    for namesakes in claimants.chunk_by(|a, b| a.wanted == b.wanted) {
        let first = &namesakes[0];
        let newest = released_ids::newest_text(released_ids, &first.wanted);
        let has_homophones = namesakes.iter().any(|other| other.original != first.original)
            || newest.is_some_and(|newest| !first.has_name_of(newest));
        for claimant in namesakes {
            ids.push(match &claimant.original {
                Some(original) if has_homophones => claimant.wanted.with_hash_of(original),
                _ => claimant.wanted.clone(),
            });
        }
    }
    ids
}

/// Gives each draft the id that it was released under, if that has its plugin's name.
pub(crate) fn settle_drafts(
    tree: &Tree,
    drafts: &mut [Draft],
    released: &ReleasedIds,
    found: &mut Vec<Diagnostic>,
) {
    let plugins = Plugins::above(tree, drafts.iter().map(|draft| draft.path.as_str()), found);
    for draft in drafts {
        let prefixed = plugins.of(&draft.path).name.map(|plugin| draft.id.with_prefix(&plugin));
        if let Some(id) = prefixed.filter(|id| released.contains_key(id)) {
            draft.id = id;
        }
    }
}
