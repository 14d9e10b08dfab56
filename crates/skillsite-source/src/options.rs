//! How a folder of skills is read.

use std::path::PathBuf;

use serde::Deserialize;

/// Everything that decides what reading finds.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A folder not to look in: the output, when it lies inside the source.
    pub skip: Option<PathBuf>,
    /// Whether a SKILL.md inside another skill is a skill of its own.
    pub nested_skills: bool,
    /// Whether skills marked `draft` or `internal` are read too.
    pub include_withheld: bool,
    /// Exact paths to publish although git ignores them, or they look secret, generated or installed.
    pub keep: Vec<String>,
    /// The sizes past which input is refused.
    pub limits: Limits,
}

/// The sizes past which input is refused.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The bytes of one frontmatter.
    pub frontmatter_bytes: u64,
    /// The levels of nesting in one frontmatter.
    pub frontmatter_depth: usize,
    /// The bytes of one SKILL.md.
    pub skill_bytes: u64,
    /// The bytes of one bundled file.
    pub file_bytes: u64,
    /// The files of one skill, SKILL.md included.
    pub files: usize,
}

impl Limits {
    /// For what was accepted once, and must never be refused later.
    pub const NONE: Self = Self {
        frontmatter_bytes: u64::MAX,
        frontmatter_depth: usize::MAX,
        skill_bytes: u64::MAX,
        file_bytes: u64::MAX,
        files: usize::MAX,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            frontmatter_bytes: 256 << 10,
            frontmatter_depth: 32,
            skill_bytes: 4 << 20,
            file_bytes: 100 << 20,
            files: 10_000,
        }
    }
}
