//! Compares two versions of a skill line by line, so that the client and the catalogue agree.

use std::time::Duration;

use similar::TextDiff;
use skillsite_model::{Definition, JsonObject};

/// The fields of a document on which callers rely, or that give a skill its powers.
const CONTRACT: [&str; 9] = [
    "inputs",
    "outputs",
    "endpoint",
    "command",
    "error_codes",
    "permission_level",
    "permissions",
    "side_effects",
    "depends_on",
];
/// The same among the frontmatter keys that skillsite passes on.
const EXTRA_CONTRACT: [&str; 2] = ["allowed-tools", "hooks"];

/// A skill's contract as a text to compare: each field as indented JSON.
pub fn contract(definition: &Definition, extra: &JsonObject) -> String {
    let definition = serde_json::to_value(definition).unwrap_or_default();
    let own = CONTRACT.map(|key| (key, definition.get(key)));
    let extra = EXTRA_CONTRACT.map(|key| (key, extra.get(key)));
    let mut text = String::new();
    for (key, value) in own.into_iter().chain(extra) {
        if let Some(value) = value {
            text += &format!("{key}: {value:#}\n");
        }
    }
    text
}

/// A file's bytes, if they are text that can be compared.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

/// The hunks of a unified diff; empty if the texts are the same.
///
/// Like git's, the search settles for a longer diff where the shortest is hard to find. It also does
/// so after `timeout`. Without one, the result depends on the texts alone.
pub fn hunks(old: &str, new: &str, timeout: Option<Duration>) -> String {
    // `similar` would also end a line at a lone CR, and the next would then lack its sign.
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let mut config = TextDiff::configure();
    config.newline_terminated(true);
    if let Some(timeout) = timeout {
        config.timeout(timeout);
    }
    config.diff_slices(&old, &new).unified_diff().to_string()
}
