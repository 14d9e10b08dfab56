//! Chooses one version of each skill that an install needs, or says why there is none.
//!
//! The search is PubGrub's, so it finds a solution wherever there is one. This crate reads no file
//! and no socket: a [`Catalog`] answers its questions, which come in batches so that a distant
//! site can answer many at once.

mod catalog;
mod conflict;
mod error;
mod graph;
mod proof;
mod provider;

use std::collections::BTreeMap;

use pubgrub::PubGrubError;
use skillsite_model::{SkillId, SkillRef, Version};

pub use catalog::Catalog;
pub use conflict::{Conflict, Demand, Dependant};
pub use error::{Error, Limit, MAX_CONFLICTS, MAX_DEPTH, MAX_STEPS};
use graph::Graph;
use provider::{Package, Provider};

/// The version of each skill that was wanted or is needed.
pub type Solution = BTreeMap<SkillId, Version>;

/// Chooses versions that meet `wanted` and every need of the chosen versions.
///
/// The first wanted skill gets the most preferred version that any solution has, the second the
/// most preferred that goes with it, and so on. Their dependencies follow, nearest first.
pub fn solve<C: Catalog>(catalog: &C, wanted: &[SkillRef]) -> Result<Solution, Error<C::Error>> {
    let provider = Provider::new(Graph::new(catalog), wanted);
    let outcome = pubgrub::resolve(&provider, Package::User, 0_usize);
    let graph = provider.graph();
    match outcome {
        Ok(chosen) => {
            let mut solution = Solution::new();
            for (package, rank) in chosen {
                if let Package::Skill(id) = package {
                    let version = graph.versions(&id)[rank].clone();
                    solution.insert(id, version);
                }
            }
            Ok(solution)
        }
        Err(PubGrubError::NoSolution(proof)) => {
            Err(Error::Conflict(proof::conflict_in(&proof, &graph, wanted)))
        }
        Err(
            PubGrubError::ErrorRetrievingDependencies { source, .. }
            | PubGrubError::ErrorChoosingVersion { source, .. }
            | PubGrubError::ErrorInShouldCancel(source),
        ) => Err(source),
    }
}
