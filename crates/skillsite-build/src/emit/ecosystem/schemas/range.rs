//! The schema of a version range as a request parameter.

use serde_json::{Value, json};
use skillsite_model::Range;

/// npm's grammar as a regular expression, so that a caller can tell a valid range before it asks.
/// It leaves out oddities that the server takes too, such as `~=1.2`.
pub(super) fn schema() -> Value {
    let number = "(0|[1-9][0-9]{0,14})";
    let any = r"\.[xX*]";
    let label = "(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)";
    let build = r"\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*";
    let patch = format!(r"\.{number}(-{label}(\.{label})*)?({build})?");
    let minor = format!(r"\.{number}({any}|{patch})?");
    let version = format!("v?(([xX*]|{number})({any}){{0,2}}|{number}{minor})");
    let comparator = format!(r"(([<>]=?|=|\^|~>?) *)?{version}");
    let set = format!("({version} +- +{version}|{comparator}( +{comparator})*)?");
    let pattern = format!(r"^[ \t-\r]*(latest|{set}( *\|\| *{set})*)[ \t-\r]*$");
    json!({
        "type": "string", "default": "latest", "maxLength": Range::MAX_LENGTH, "pattern": pattern,
    })
}
