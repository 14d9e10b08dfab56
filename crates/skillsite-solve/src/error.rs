//! How a search ends without a solution.

use skillsite_model::SkillId;

use crate::Conflict;

/// The longest chain of dependencies. A site could make up one that never ends.
pub const MAX_DEPTH: usize = 256;
/// The most choices that one search tries. A graph can be built to take exponentially many.
pub const MAX_STEPS: usize = 200_000;
/// How often skills may take part in a conflict, beyond what the versions that were tried explain.
/// The solver remembers each conflict and checks it at later steps, which so get ever slower.
pub const MAX_CONFLICTS: usize = 20_000;

/// Why there is no solution.
#[derive(Debug, thiserror::Error)]
pub enum Error<E> {
    /// The ranges rule each other out.
    #[error("{0}")]
    Conflict(Conflict),
    /// The graph is past a limit.
    #[error(transparent)]
    Limit(Limit),
    /// The catalog failed.
    #[error(transparent)]
    Catalog(E),
}

/// A limit that ended the search.
#[derive(Debug, thiserror::Error)]
pub enum Limit {
    /// This skill is further down than [`MAX_DEPTH`].
    #[error("the chain of dependencies that leads to {0} is longer than {MAX_DEPTH} skills")]
    Depth(SkillId),
    /// The search took [`MAX_STEPS`].
    #[error("the dependencies do not settle within {MAX_STEPS} steps")]
    Steps,
    /// The search met [`MAX_CONFLICTS`].
    #[error("the dependencies do not settle within {MAX_CONFLICTS} conflicts")]
    Conflicts,
}
