//! Joins the parts of a new dist into its manifest.

use rayon::prelude::*;
use skillsite_model::{DIST_FORMAT, Manifest, RelativePath};

use super::Part;

/// The whole of a new dist, staged.
pub(crate) struct Draft {
    pub(crate) manifest: Manifest,
    /// The staged paths, in the order of the parts.
    pub(crate) changed: Vec<RelativePath>,
    /// For each part, where its files stand in the manifest.
    pub(crate) positions: Vec<Vec<usize>>,
}

impl Draft {
    pub(crate) fn join(parts: Vec<Part>, ledger: bool) -> Self {
        let mut files = Vec::with_capacity(parts.iter().map(|part| part.files.len()).sum());
        let mut changed = Vec::with_capacity(parts.iter().map(|part| part.changed.len()).sum());
        let mut positions = Vec::with_capacity(parts.len());
        for (number, part) in parts.into_iter().enumerate() {
            positions.push(Vec::with_capacity(part.files.len()));
            files.extend(part.files.into_iter().map(|(path, entry)| (path, entry, number)));
            changed.extend(part.changed);
        }
        files.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (position, (.., part)) in files.iter().enumerate() {
            positions[*part].push(position);
        }
        let files = files.into_iter().map(|(path, entry, _)| (path, entry)).collect();
        Self { manifest: Manifest { format: DIST_FORMAT, ledger, files }, changed, positions }
    }
}
