//! The graph, in PubGrub's terms.
//!
//! An npm range is no interval, because it holds only the prereleases that it names. So PubGrub
//! sees each version as its rank, and each range as the set of ranks that are in it.

use std::{
    cell::{Ref, RefCell},
    cmp::Reverse,
    collections::HashMap,
    convert::Infallible,
    fmt,
    ops::Bound::Included,
};

use pubgrub::{Dependencies, DependencyProvider, PackageResolutionStatistics, Ranges};
use skillsite_model::{SkillId, SkillRef};

use crate::{
    Catalog, Error, Limit, MAX_CONFLICTS, MAX_STEPS,
    graph::{Graph, Rank},
};

/// To rule out one version takes a conflict or two, of a few skills each. So a long history is no
/// sign of a search that will not end.
const CONFLICTS_PER_VERSION: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Package {
    /// The root, which has one version and needs what the user wants.
    User,
    Skill(SkillId),
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::User => f.write_str("the user"),
            Self::Skill(id) => id.fmt(f),
        }
    }
}

pub(crate) struct Provider<'a, C> {
    graph: RefCell<Graph<'a, C>>,
    wanted: &'a [SkillRef],
    work: RefCell<Work>,
}

/// What the search has cost so far.
#[derive(Default)]
struct Work {
    steps: usize,
    versions_tried: usize,
    /// The sum of `conflicts_of`.
    conflicts: usize,
    conflicts_of: HashMap<Package, usize>,
}

impl<'a, C> Provider<'a, C> {
    pub(crate) fn new(graph: Graph<'a, C>, wanted: &'a [SkillRef]) -> Self {
        Self { graph: RefCell::new(graph), wanted, work: RefCell::default() }
    }

    pub(crate) fn graph(&self) -> Ref<'_, Graph<'a, C>> {
        self.graph.borrow()
    }
}

impl<C: Catalog> DependencyProvider for Provider<'_, C> {
    type P = Package;
    type V = Rank;
    type VS = Ranges<Rank>;
    type Priority = Reverse<usize>;
    type M = Infallible;
    type Err = Error<C::Error>;

    /// Nearest first. PubGrub takes equals in the order in which it met them.
    fn prioritize(
        &self,
        package: &Package,
        _: &Ranges<Rank>,
        statistics: &PackageResolutionStatistics,
    ) -> Reverse<usize> {
        // Only here does PubGrub tell of its conflicts.
        let conflicts = statistics.conflict_count() as usize;
        if conflicts > 0 {
            let mut work = self.work.borrow_mut();
            let counted = work.conflicts_of.insert(package.clone(), conflicts).unwrap_or(0);
            work.conflicts += conflicts - counted;
        }
        match package {
            Package::User => Reverse(0),
            Package::Skill(id) => Reverse(self.graph().depth(id)),
        }
    }

    fn choose_version(
        &self,
        package: &Package,
        allowed: &Ranges<Rank>,
    ) -> Result<Option<Rank>, Self::Err> {
        let count = match package {
            Package::User => 1,
            Package::Skill(id) => self.graph().versions(id).len(),
        };
        Ok((0..count).find(|rank| allowed.contains(rank)))
    }

    fn get_dependencies(
        &self,
        package: &Package,
        rank: &Rank,
    ) -> Result<Dependencies<Package, Ranges<Rank>, Infallible>, Self::Err> {
        self.work.borrow_mut().versions_tried += 1;
        let mut graph = self.graph.borrow_mut();
        let needs = match package {
            Package::User => {
                graph.read_ahead(self.wanted.to_vec(), 1)?;
                self.wanted.to_vec()
            }
            Package::Skill(id) => graph.read_needs(id, *rank)?,
        };

        let mut constraints = Vec::new();
        for need in &needs {
            let needed = Package::Skill(need.id.clone());
            let ranks = graph.ranks_in(need).map(|rank| (Included(rank), Included(rank)));
            let allowed: Ranges<Rank> = ranks.collect();
            if needed != *package {
                constraints.push((needed, allowed));
            } else if !allowed.contains(rank) {
                // It needs another version of itself, which no folder can hold.
                constraints.push((needed, Ranges::empty()));
            }
        }
        Ok(Dependencies::Available(constraints.into_iter().collect()))
    }

    fn should_cancel(&self) -> Result<(), Self::Err> {
        let mut work = self.work.borrow_mut();
        work.steps += 1;
        if work.steps > MAX_STEPS {
            return Err(Error::Limit(Limit::Steps));
        }
        if work.conflicts > MAX_CONFLICTS + CONFLICTS_PER_VERSION * work.versions_tried {
            return Err(Error::Limit(Limit::Conflicts));
        }
        Ok(())
    }
}
