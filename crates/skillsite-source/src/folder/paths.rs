//! Paths within the source, which always have `/` between their parts.

use std::path::Path;

/// The file that marks a project's folder.
pub const SETTINGS_FILE: &str = "skillsite.toml";

/// The file in which `import openapi` keeps what a skill was made from. It is never published.
pub const OPENAPI_RECORD: &str = ".skillsite-openapi.json";

/// The folder of the ledger, directly in the source.
pub const LEDGER_FOLDER: &str = ".releases";

/// The file in an imported skill that says where it came from. It is never published.
pub const IMPORT_RECORD: &str = ".skillsite-import.json";

/// A path's folder and its last part.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(crate) fn join_path(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The path from a folder to something within it.
pub(crate) fn path_from(folder: &Path, inner: &Path) -> String {
    let parts = inner.iter().skip(folder.iter().count());
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The folders that hold a path, innermost first, ending with the source itself.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain((!path.is_empty()).then_some(""))
}

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(skillsite_model::layout::SKILL_FILE)
}

pub(super) fn is_markdown(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}
