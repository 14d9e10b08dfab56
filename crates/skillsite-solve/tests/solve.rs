//! The solver, held against trying every combination.

#![allow(clippy::unwrap_used, clippy::panic, reason = "this is a test")]

use std::{cell::Cell, collections::BTreeMap, convert::Infallible};

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use skillsite_model::{SkillId, SkillRef, Version};
use skillsite_solve::{Catalog, Conflict, Error, Limit, Solution, solve};

const IDS: [&str; 4] = ["a", "b", "c", "d"];
const VERSIONS: [&str; 5] = ["1.0.0", "1.1.0", "2.0.0-rc.1", "2.0.0", "3.0.0"];
const RANGES: [&str; 8] =
    ["latest", "^1", "^2", ">=1.1", "<3", "1.0.0 || 3", ">=2.0.0-rc.1", ">=1.1 <3"];

type Skills = BTreeMap<SkillId, BTreeMap<Version, Vec<SkillRef>>>;

#[derive(Default)]
struct InMemory {
    skills: Skills,
    batches: Cell<usize>,
}

impl InMemory {
    fn add(&mut self, id: &str, version: &str, needs: &[&str]) {
        let versions = self.skills.entry(id.parse().unwrap()).or_default();
        versions.insert(version.parse().unwrap(), references(needs));
    }
}

impl Catalog for InMemory {
    type Error = Infallible;

    fn versions(&self, ids: &[SkillId]) -> Result<Vec<Vec<Version>>, Infallible> {
        self.batches.update(|count| count + 1);
        let list = |id| self.skills.get(id).into_iter().flat_map(|it| it.keys().rev().cloned());
        Ok(ids.iter().map(|id| list(id).collect()).collect())
    }

    fn needs(&self, versions: &[(SkillId, Version)]) -> Result<Vec<Vec<SkillRef>>, Infallible> {
        self.batches.update(|count| count + 1);
        Ok(versions.iter().map(|(id, version)| self.skills[id][version].clone()).collect())
    }
}

fn references(texts: &[&str]) -> Vec<SkillRef> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// Every way to take one version or none of each skill that meets all ranges.
fn every_solution(skills: &Skills, wanted: &[SkillRef]) -> Vec<Solution> {
    let mut choices = vec![Solution::new()];
    for (id, versions) in skills {
        for without in choices.clone() {
            for version in versions.keys() {
                let mut with = without.clone();
                with.insert(id.clone(), version.clone());
                choices.push(with);
            }
        }
    }
    choices.retain(|choice| {
        let needs = choice.iter().flat_map(|(id, version)| &skills[id][version]);
        let is_met = |it: &SkillRef| choice.get(&it.id).is_some_and(|v| it.range.contains(v));
        needs.chain(wanted).all(is_met)
    });
    choices
}

/// The same skills and wishes, with no demands but those that the conflict names.
fn reduced_to(conflict: &Conflict, skills: &Skills) -> (Skills, Vec<SkillRef>) {
    let mut reduced = skills.clone();
    reduced.values_mut().flat_map(BTreeMap::values_mut).for_each(Vec::clear);
    let mut wanted = Vec::new();
    for demand in &conflict.demands {
        let Some(by) = &demand.by else {
            wanted.push(demand.need.clone());
            continue;
        };
        for version in &by.versions {
            assert!(skills[&by.id][version].contains(&demand.need), "{demand} is made up");
            reduced.get_mut(&by.id).unwrap().get_mut(version).unwrap().push(demand.need.clone());
        }
    }
    (reduced, wanted)
}

fn reference() -> impl Strategy<Value = SkillRef> {
    (select(&IDS), select(&RANGES)).prop_map(|(id, range)| format!("{id}@{range}").parse().unwrap())
}

/// Graphs with cycles, prereleases, unknown skills, and skills that need themselves.
fn skills() -> impl Strategy<Value = Skills> {
    let version = select(&VERSIONS).prop_map(|text| text.parse::<Version>().unwrap());
    let id = select(&IDS).prop_map(|text| text.parse::<SkillId>().unwrap());
    btree_map(id, btree_map(version, vec(reference(), 0..3), 2..5), 3..=4)
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_solver_agrees_with_brute_force(skills in skills(), wanted in vec(reference(), 1..3)) {
        let all = every_solution(&skills, &wanted);
        let catalog = InMemory { skills, ..InMemory::default() };
        match solve(&catalog, &wanted) {
            Ok(solution) => {
                prop_assert!(all.contains(&solution));
                let roots = |it: &Solution| -> Vec<Version> {
                    wanted.iter().map(|root| it[&root.id].clone()).collect()
                };
                prop_assert_eq!(Some(roots(&solution)), all.iter().map(roots).max());

                // No skill could be left out, and none could be higher with the rest unchanged.
                for id in solution.keys() {
                    let mut other = solution.clone();
                    other.remove(id);
                    prop_assert!(!all.contains(&other));
                    for higher in catalog.skills[id].keys().filter(|it| **it > solution[id]) {
                        other.insert(id.clone(), higher.clone());
                        prop_assert!(!all.contains(&other));
                    }
                }
            }
            Err(Error::Conflict(conflict)) => {
                prop_assert!(all.is_empty());
                let (skills, wanted) = reduced_to(&conflict, &catalog.skills);
                prop_assert!(every_solution(&skills, &wanted).is_empty(), "{}", conflict);
            }
            Err(other) => panic!("{other}"),
        }
    }
}

#[test]
fn a_conflict_names_its_demands_and_no_others() {
    let mut catalog = InMemory::default();
    for version in ["1.0.0", "1.1.0"] {
        catalog.add("app", version, &["lib@^1", "font"]);
    }
    catalog.add("app", "1.2.0", &["gone"]);
    catalog.add("other", "1.0.0", &["lib@^2"]);
    for (id, version) in [("lib", "1.0.0"), ("lib", "2.0.0"), ("font", "1.0.0")] {
        catalog.add(id, version, &[]);
    }
    let error = solve(&catalog, &references(&["font", "app@^1", "other"])).unwrap_err();
    let expected = [
        "you asked for app@^1",
        "you asked for other",
        "app 1.2.0 needs gone, which is not available",
        "app 1.0.0 and 1.1.0 need lib@^1",
        "other 1.0.0 needs lib@^2",
    ];
    assert_eq!(error.to_string(), expected.join("\n"));
}

#[test]
fn a_wide_graph_takes_two_batches_a_level() {
    let mut catalog = InMemory::default();
    let mut wanted = Vec::new();
    for number in 0..100 {
        catalog.add(&format!("app{number}"), "1.0.0", &[&format!("lib{number}")]);
        catalog.add(&format!("lib{number}"), "1.0.0", &[]);
        wanted.push(format!("app{number}").parse().unwrap());
    }
    assert_eq!(solve(&catalog, &wanted).unwrap().len(), 200);
    assert_eq!(catalog.batches.get(), 4);
}

#[test]
fn a_long_history_is_searched_in_few_batches() {
    let mut catalog = InMemory::default();
    catalog.add("app", "1.0.0", &[]);
    for minor in 1..200 {
        catalog.add("app", &format!("1.{minor}.0"), &["gone"]);
    }
    assert_eq!(solve(&catalog, &references(&["app"])).unwrap()["app"].to_string(), "1.0.0");
    assert!(catalog.batches.get() <= 12, "{}", catalog.batches.get());
}

/// One more guest than there are seats, which takes exponentially many conflicts to rule out.
fn crowd(seats: usize) -> Result<Solution, Error<Infallible>> {
    let mut catalog = InMemory::default();
    let mut wanted = Vec::new();
    for guest in 0..=seats {
        for seat in 0..seats {
            let need = format!("seat{seat}@1.{guest}.0");
            catalog.add(&format!("guest{guest}"), &format!("1.{seat}.0"), &[&need]);
            catalog.add(&format!("seat{seat}"), &format!("1.{guest}.0"), &[]);
        }
        wanted.push(format!("guest{guest}").parse().unwrap());
    }
    solve(&catalog, &wanted)
}

#[test]
fn a_search_that_would_take_hours_ends_at_its_limit_of_conflicts() {
    assert!(matches!(crowd(5), Err(Error::Conflict(_))));
    assert!(matches!(crowd(14), Err(Error::Limit(Limit::Conflicts))));
}

#[test]
#[ignore = "takes many seconds without optimisation"]
fn a_search_may_take_200_000_steps() {
    // Each skill is a step, and so are the start and the end. That makes 200,000 with these.
    let ids: Vec<String> = (0..199_998).map(|number| format!("s{number}")).collect();
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    let mut catalog = InMemory::default();
    let mut wanted = Vec::new();
    for group in ids.chunks(400) {
        catalog.add(group[0], "1.0.0", &group[1..]);
        for id in &group[1..] {
            catalog.add(id, "1.0.0", &[]);
        }
        wanted.push(group[0]);
    }
    assert_eq!(solve(&catalog, &references(&wanted)).unwrap().len(), ids.len());

    catalog.add("more", "1.0.0", &[]);
    wanted.push("more");
    assert!(matches!(solve(&catalog, &references(&wanted)), Err(Error::Limit(Limit::Steps))));
}
