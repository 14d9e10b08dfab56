//! How a preview's site uses its extras.

use std::{io, sync::Arc};

use skillsite_model::{
    Sha256,
    layout::{self, DistPath, SkillPart},
    to_json,
};

use super::{PreviewExtras, Site};

impl Site {
    pub(crate) fn with_preview(mut self, extras: Option<Arc<PreviewExtras>>) -> Self {
        if let Some(extras) = &extras {
            // A release changes the marks and may change no file, and the pages must reload.
            self.revision = Sha256::of(&to_json(&(&self.revision, &extras.marks))).etag();
        }
        self.preview = extras;
        self
    }

    /// Whether a file at this path would be made on request. It may turn out that there is none.
    pub(crate) fn makes(&self, path: &str) -> bool {
        if self.preview.is_none() {
            return false;
        }
        match DistPath::parse(path).skill() {
            Some((id, SkillPart::Page(name))) => {
                !name.contains('/') && self.skills.contains_key(id)
            }
            Some(_) => false,
            None => path == layout::WORDS || path == layout::LLMS_FULL,
        }
    }

    pub(crate) fn make(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match &self.preview {
            Some(extras) => (extras.make_file)(path),
            None => Ok(None),
        }
    }
}
