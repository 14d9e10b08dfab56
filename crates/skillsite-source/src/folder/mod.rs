//! The source folder: what is in it, which of that are skills, and which files each one owns.
//!
//! Only what the [`Tree`] lists can be published. An excluded path never enters it, and a link is
//! followed only to a path in it, so each exclusion holds however a file is reached.

mod bundle;
mod bundled_file;
mod discover;
mod exclusions;
pub(crate) mod git;
mod ignore_file;
mod installed;
mod mirror;
mod names;
mod needed;
mod paths;
mod patterns;
mod private;
mod scope;
mod tree;
mod walk;

pub(crate) use bundle::Bundler;
pub use bundled_file::BundledFile;
pub use discover::Draft;
pub(crate) use discover::{KnownTexts, MainFile, Seen, discover, discover_again};
pub(crate) use exclusions::is_generated;
pub(crate) use mirror::Mirror;
use paths::is_markdown;
pub use paths::{IMPORT_RECORD, LEDGER_FOLDER, OPENAPI_RECORD, SETTINGS_FILE};
pub(crate) use paths::{ancestors, is_skill_file, join_path, path_from, split_path};
pub(crate) use patterns::Patterns;
pub(crate) use private::{Private, authors_files};
pub use scope::control_files;
pub(crate) use tree::Tree;
