//! What other people's clients and hosts need.

use skillsite_model::{ManifestEntry, RelativePath};

use super::{Emitters, Site};

pub(super) fn emitters(_site: Site<'_>) -> Emitters<'_> {
    Vec::new()
}

/// What a common host will not take of these files.
pub(crate) fn host_warnings(_files: &[(RelativePath, ManifestEntry)]) -> Vec<String> {
    Vec::new()
}
