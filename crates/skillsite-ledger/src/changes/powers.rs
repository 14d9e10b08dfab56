//! Changes to what a skill may do.

use heck::ToSnakeCase;
use serde_json::Value;
use skillsite_model::{Bump, Capability};
use skillsite_source::Skill;

use super::{file_at, list::Changes};

/// Keys that bind a caller or an agent, and that we keep without understanding them: a host's own,
/// or ours in a shape that could not be read. No change to one can be shown to be compatible.
pub(super) const OPAQUE_KEYS: &[&str] = &[
    "disallowed_tools",
    "arguments",
    "mcp_servers",
    "inputs",
    "input_schema",
    "parameters",
    "outputs",
    "output_schema",
    "returns",
    "endpoint",
    "permissions",
    "permission_level",
    "side_effects",
];

/// The keys that say who may start a skill, each with what holds without it.
const INVOCATION_KEYS: [(&str, bool); 2] =
    [("disable_model_invocation", false), ("user_invocable", true)];

/// What a host runs by itself where a skill is installed as a plugin.
pub const HOST_FILES: [&str; 2] = ["hooks/hooks.json", ".mcp.json"];

impl Changes {
    pub(super) fn compare_capabilities(&mut self, old: &Skill, new: &Skill) {
        let before = Capability::all(&old.definition, &old.extra);
        let after = Capability::all(&new.definition, &new.extra);
        for gained in after.difference(&before) {
            let was_covered = match gained {
                // Of the levels above reading only `write` is known, as the least.
                Capability::Level(level) => level == "write" && old.definition.has_writing_level(),
                Capability::SideEffect(_) => before.contains(&Capability::UnlistedSideEffects),
                _ => false,
            };
            if !was_covered {
                self.add(Bump::Major, format!("it now {gained}"));
            }
        }
        // A hook may be a guard that users rely on.
        for lost in before.difference(&after) {
            if let Capability::Hook { event, .. } = lost {
                self.add(Bump::Major, format!("its hook on `{event}` was changed or removed"));
            }
        }
        for key in OPAQUE_KEYS {
            if extra_value(old, key) != extra_value(new, key) {
                self.add(Bump::Major, format!("`{key}` changed, and cannot be compared"));
            }
        }
        for (key, default) in INVOCATION_KEYS {
            let default = Value::Bool(default);
            let [before, after] = [old, new].map(|it| extra_value(it, key).unwrap_or(&default));
            if before != after {
                self.add(Bump::Major, format!("`{key}` changed who may start it"));
            }
        }
        for path in HOST_FILES {
            if file_at(old, path).map(|it| it.text_hash)
                != file_at(new, path).map(|it| it.text_hash)
            {
                self.add(Bump::Major, format!("`{path}` changed what an agent's host runs"));
            }
        }
    }
}

/// The value of an uninterpreted key, in whatever case it was typed.
fn extra_value<'a>(skill: &'a Skill, key: &str) -> Option<&'a Value> {
    skill.extra.iter().find(|(typed, _)| typed.to_snake_case() == key).map(|(_, value)| value)
}
