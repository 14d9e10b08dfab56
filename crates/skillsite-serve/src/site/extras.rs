//! What a preview's site has besides its dist. It is swapped with that, so the two always agree.

use std::io;

use serde::Serialize;
use skillsite_model::{SkillId, Version};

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
    /// The number that it would get.
    pub version: Version,
    /// A word for its state, such as "Draft".
    pub label: &'static str,
    /// What a release would do with it.
    pub text: String,
}
