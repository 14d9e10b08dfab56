//! Finds and reads agent skills.
//!
//! [`Source::read`] returns the skills of a folder together with all of their problems, so one
//! mistake does not hide another. Nothing here runs a lint, opens the ledger or knows dist.

pub mod conflict;
pub mod diagnostic;
mod dialect;
pub mod disk;
mod fields;
mod folder;
pub mod header;
mod identity;
mod options;
mod parse;
pub mod past;
mod plugin_manifest;
mod progress;
mod read;
pub mod rules;
mod scan;
mod skill;
mod skill_md;
mod source_file;
pub mod starter;
mod working;
pub mod yaml;

pub use diagnostic::{Diagnostic, Level, MAX_FINDINGS, Policy, Rule, Strictness};
pub use dialect::Dialect;
pub use disk::edit_file;
pub use fields::{schema::named_type, table};
pub use folder::{
    BundledFile, Draft, IMPORT_RECORD, LEDGER_FOLDER, OPENAPI_RECORD, SETTINGS_FILE, control_files,
    git::{command::git_in, copy_ledger_at, ignores_ledger, would_commit},
};
pub use identity::{ReleasedId, ReleasedIds};
pub use options::{Limits, Options};
pub use parse::{name_changed, read_released};
pub use plugin_manifest::is_plugin_manifest;
pub use progress::Progress;
pub use read::{ReadError, Source, check_text};
pub use scan::{Mask, credential_in, unpublishable};
pub use skill::{Skill, SkillMd};
pub use source_file::{Edit, SourceFile};
pub use working::WorkingSkill;
