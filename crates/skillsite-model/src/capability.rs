//! What a skill may do beyond giving advice, and above all whether it writes.
//!
//! The lint, the version bump and the consent to a call all ask here, so that they agree.

use std::{collections::BTreeSet, fmt};

use heck::ToSnakeCase;
use serde_json::Value;

use crate::{Definition, JsonObject, SideEffects};

/// Permissions are free text, such as `fs:write` or `calendar.delete`. These count anywhere in one.
const WRITING_STEMS: [&str; 4] = ["write", "delete", "写", "删"];
/// These count as whole words only: `sender:read` sends nothing.
const WRITING_WORDS: [&str; 7] =
    ["send", "create", "update", "modify", "remove", "manage", "admin"];

/// One thing that a skill may do. A user who agreed to one version has not agreed to more of these.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Capability {
    /// It has this `permission_level` above reading, in lower case.
    Level(String),
    /// It needs one of its `permissions`.
    Permission(String),
    /// It has one of its listed `side_effects`.
    SideEffect(String),
    /// It has side effects that it does not list.
    UnlistedSideEffects,
    /// It changes something outside the conversation.
    Writes,
    /// The agent may use this tool without asking.
    Tool(String),
    /// The agent's host runs something by itself.
    Hook {
        /// When, such as `PreToolUse`.
        event: String,
        /// What, as JSON with sorted keys.
        action: String,
    },
}

/// Why a skill counts as one that writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Write<'a> {
    /// It declares side effects.
    SideEffects,
    /// Its `permission_level` is above reading.
    Level,
    /// It needs this permission.
    Permission(&'a str),
    /// Its endpoint has this method.
    Method(&'a str),
    /// It has a command, and does not say that it only reads.
    Command,
}

impl Definition {
    /// Whether the skill may change something outside the conversation.
    pub fn writes(&self) -> bool {
        self.why_it_writes().is_some()
    }

    /// The plainest sign that it writes, if there is any.
    pub fn why_it_writes(&self) -> Option<Write<'_>> {
        if self.has_side_effects() {
            return Some(Write::SideEffects);
        }
        if self.has_writing_level() {
            return Some(Write::Level);
        }
        if let Some(permission) = self.permissions.iter().find(|it| permits_writing(it)) {
            return Some(Write::Permission(permission));
        }
        let says_it_only_reads = self.has_reading_level() || self.side_effects.is_some();
        if self.command.is_some() && !says_it_only_reads {
            return Some(Write::Command);
        }
        match self.endpoint.as_ref()?.method.as_str() {
            "GET" | "HEAD" => None,
            // A search is often a POST, but these have no use other than to change something.
            method @ ("PUT" | "PATCH" | "DELETE") => Some(Write::Method(method)),
            _ if says_it_only_reads => None,
            method => Some(Write::Method(method)),
        }
    }

    /// Whether it has an endpoint that is safe to call twice: it says so, or it is a GET that does
    /// not write.
    pub fn is_idempotent(&self) -> bool {
        let Some(endpoint) = &self.endpoint else { return false };
        let only_reads = matches!(endpoint.method.as_str(), "GET" | "HEAD") && !self.writes();
        endpoint.idempotent.unwrap_or(only_reads)
    }

    /// Whether it has a `permission_level` that is known to be harmless.
    pub fn has_reading_level(&self) -> bool {
        self.permission_level.as_deref().is_some_and(|level| {
            let letters = level.to_ascii_lowercase().replace(['-', '_', ' '], "");
            matches!(
                letters.as_str(),
                "none" | "read" | "readonly" | "无" | "读" | "读取" | "只读" | "唯讀"
            )
        })
    }

    /// Whether it has any other `permission_level`.
    pub fn has_writing_level(&self) -> bool {
        self.permission_level.is_some() && !self.has_reading_level()
    }

    /// Whether it declares any side effect.
    pub fn has_side_effects(&self) -> bool {
        match &self.side_effects {
            Some(SideEffects::Any(any)) => *any,
            Some(SideEffects::Listed(effects)) => !effects.is_empty(),
            None => false,
        }
    }
}

impl Capability {
    /// All that a skill declares, in its fields and in the keys that only an agent's host reads.
    pub fn all(definition: &Definition, extra: &JsonObject) -> BTreeSet<Self> {
        let mut all = BTreeSet::new();
        if definition.writes() {
            all.insert(Self::Writes);
        }
        if definition.has_writing_level() {
            all.extend(definition.permission_level.iter().map(|it| Self::Level(it.to_lowercase())));
        }
        all.extend(definition.permissions.iter().cloned().map(Self::Permission));
        match &definition.side_effects {
            Some(SideEffects::Listed(effects)) => {
                all.extend(effects.iter().cloned().map(Self::SideEffect));
            }
            Some(SideEffects::Any(true)) => all.extend([Self::UnlistedSideEffects]),
            _ => {}
        }
        for (key, value) in extra {
            match key.to_snake_case().as_str() {
                "allowed_tools" | "tools" => all.extend(tools(value).into_iter().map(Self::Tool)),
                "hooks" => all.extend(hooks(value)),
                _ => {}
            }
        }
        all
    }
}

/// What follows "it now" or "it no longer".
impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "has the permission level `{level}`"),
            Self::Permission(permission) => write!(f, "needs the permission `{permission}`"),
            Self::SideEffect(effect) => write!(f, "has the side effect `{effect}`"),
            Self::UnlistedSideEffects => f.write_str("has side effects that are not listed"),
            Self::Writes => f.write_str("writes"),
            Self::Tool(tool) => write!(f, "uses `{tool}` unasked"),
            Self::Hook { event, .. } => write!(f, "runs a hook on `{event}`"),
        }
    }
}

fn permits_writing(permission: &str) -> bool {
    let words = permission.to_snake_case();
    WRITING_STEMS.iter().any(|stem| words.contains(stem))
        || words.split('_').any(|word| WRITING_WORDS.contains(&word))
}

/// The tools in a list, or in a line such as `Read, Bash(git add:*)`.
fn tools(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(lines) => lines.iter().flat_map(tools).collect(),
        Value::String(line) => {
            let mut is_in_brackets = false;
            let separates = |c: char| {
                is_in_brackets = c == '(' || (is_in_brackets && c != ')');
                !is_in_brackets && (c == ',' || c.is_whitespace())
            };
            line.split(separates).filter(|tool| !tool.is_empty()).map(str::to_owned).collect()
        }
        // What a host makes of anything else is not known, so it counts as it stands.
        other => vec![other.to_string()],
    }
}

fn hooks(value: &Value) -> Vec<Capability> {
    let hook = |event: &str, action: &Value| {
        let mut action = action.clone();
        action.sort_all_objects();
        Capability::Hook { event: event.to_owned(), action: action.to_string() }
    };
    match value {
        Value::Null => Vec::new(),
        Value::Object(events) => events.iter().map(|(event, it)| hook(event, it)).collect(),
        other => vec![hook("any event", other)],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_skill_writes_unless_all_its_signs_say_that_it_reads() {
        for (method, mut fields, writes) in [
            ("GET", json!({}), false),
            ("POST", json!({}), true),
            ("POST", json!({"side_effects": false}), false),
            ("POST", json!({"permission_level": "Read-only"}), false),
            ("DELETE", json!({"permission_level": "read", "side_effects": false}), true),
            ("GET", json!({"permission_level": "admin"}), true),
            ("GET", json!({"permission_level": "read", "side_effects": ["Logs"]}), true),
            ("GET", json!({"permissions": ["mail:send"]}), true),
            ("GET", json!({"permissions": ["Files.ReadWrite"]}), true),
            ("GET", json!({"permissions": ["sender:read"]}), false),
        ] {
            fields["endpoint"] = json!({"url": "/run", "method": method});
            let definition: Definition = serde_json::from_value(fields.clone()).unwrap();
            assert_eq!(definition.writes(), writes, "{fields}");
        }
    }
}
