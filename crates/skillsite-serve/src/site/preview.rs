//! What a preview's site has besides its dist. It is swapped with that, so the two always agree.

use std::{io, sync::Arc};

use serde::Serialize;
use skillsite_model::{
    Sha256, SkillId,
    layout::{self, DistPath, SkillPart},
    to_json,
};

use super::Site;

/// Gives the bytes of the file at a path, or `None` if the site has no such file.
pub type FileMaker = dyn Fn(&str) -> io::Result<Option<Vec<u8>>> + Send + Sync;

/// The parts of a preview that are not in its folder.
pub struct PreviewExtras {
    /// Makes the skills' pages, `words.json` and `llms-full.txt`, when one is asked for.
    pub make_file: Box<FileMaker>,
    /// The versions that are shown although they are not released.
    pub marks: Vec<UnreleasedMark>,
}

/// What pages say of a version that is not released, as plain text.
#[derive(Debug, Clone, Serialize)]
pub struct UnreleasedMark {
    /// The skill.
    pub id: SkillId,
    /// A word for its state, such as "Draft".
    pub label: &'static str,
    /// What a release would do with it.
    pub text: String,
}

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
