//! What a site has told of its skills ahead of being asked.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillsite_model::{Document, Sha256, SkillId, Version};

#[derive(Default)]
pub(super) struct Known {
    /// Latest documents without their `detail`, each after the ETag of the whole.
    pub(super) outlines: BTreeMap<SkillId, (String, Arc<Document>)>,
    /// The zips that the version lists have named so far.
    pub(super) archives: BTreeMap<(SkillId, Version), Sha256>,
}
