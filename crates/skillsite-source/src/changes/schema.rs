//! Compares two JSON Schemas by the values that they admit.
//!
//! A caller breaks when an input admits less or an output admits more. A difference whose
//! direction is not known counts as breaking.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use skillsite_model::Bump;

use super::Changes;

const LOWER_BOUNDS: &[&str] =
    &["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: &[&str] =
    &["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains"];

/// Keywords that restrict when they are `true`. The last two are so in draft 4.
const SWITCHES: &[&str] = &["uniqueItems", "exclusiveMinimum", "exclusiveMaximum"];

/// Keywords that hold the schema of every field or item that is not named.
const OF_THE_REST: &[&str] =
    &["additionalProperties", "unevaluatedProperties", "additionalItems", "unevaluatedItems"];

/// Keywords that restrict a value in a way that cannot be ordered: adding one admits less.
const OTHER_RULES: &[&str] = &[
    "pattern",
    "format",
    "multipleOf",
    "$ref",
    "not",
    "if",
    "then",
    "else",
    "contains",
    "prefixItems",
    "patternProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "minContains",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Input,
    Output,
}

/// What a change does to the set of admitted values.
#[derive(Clone, Copy)]
enum Admits {
    Less,
    More,
    Other,
}

pub(super) fn compare(role: Role, old: Option<&Value>, new: Option<&Value>, changes: &mut Changes) {
    if old == new {
        return;
    }
    // No schema is one with no fields, whatever type the other has.
    let empty =
        |other: Option<&Value>| json!({"type": other.and_then(|schema| schema.get("type"))});
    let known = changes.0.len();
    let mut comparison = Comparison { role, changes };
    match (old, new) {
        (Some(old), None) if role == Role::Output && old.get("properties").is_none() => {
            comparison.admits(Admits::More, "", "is no longer described");
        }
        _ => comparison.schemas("", old.unwrap_or(&empty(new)), new.unwrap_or(&empty(old))),
    }
    if comparison.changes.0.len() == known {
        comparison.note(Bump::Patch, "", "is described differently");
    }
}

struct Comparison<'a> {
    role: Role,
    changes: &'a mut Changes,
}

impl Comparison<'_> {
    fn note(&mut self, bump: Bump, path: &str, what: &str) {
        let noun = if self.role == Role::Input { "input" } else { "output" };
        let subject =
            if path.is_empty() { format!("the {noun}") } else { format!("{noun} `{path}`") };
        self.changes.add(bump, format!("{subject} {what}"));
    }

    fn admits(&mut self, admits: Admits, path: &str, what: &str) {
        let is_safe = matches!(
            (self.role, admits),
            (Role::Input, Admits::More) | (Role::Output, Admits::Less)
        );
        self.note(if is_safe { Bump::Minor } else { Bump::Major }, path, what);
    }

    /// Absent and `true` admit anything, as indexing them for a keyword finds nothing.
    fn schemas(&mut self, path: &str, old: &Value, new: &Value) {
        match (old, new) {
            _ if old == new => return,
            (_, Value::Bool(false)) => {
                return self.admits(Admits::Less, path, "is no longer allowed");
            }
            (Value::Bool(false), _) => return self.admits(Admits::More, path, "is now allowed"),
            (Value::Array(_), _) | (_, Value::Array(_)) => {
                return self.admits(Admits::Other, path, "changed");
            }
            _ => {}
        }
        self.types(path, &old["type"], &new["type"]);
        self.values(path, old, new);
        self.bounds(path, old, new);
        self.properties(path, old, new);
        self.schemas(&format!("{path}[]"), &old["items"], &new["items"]);
        for keyword in OF_THE_REST {
            self.schemas(&join(path, "*"), &old[keyword], &new[keyword]);
        }
        for keyword in ["anyOf", "oneOf", "allOf"] {
            self.alternatives(path, keyword, &old[keyword], &new[keyword]);
        }
        for keyword in ["$defs", "definitions"] {
            for (name, definition) in old[keyword].as_object().into_iter().flatten() {
                self.schemas(name, definition, new[keyword].get(name).unwrap_or(definition));
            }
        }
        for keyword in OTHER_RULES.iter().chain(SWITCHES) {
            let restricts = |rule: &&Value| **rule == true || !SWITCHES.contains(keyword);
            let rule = |schema: &'_ Value| schema.get(keyword).filter(restricts).cloned();
            if let Some(admits) = direction(rule(old), rule(new), |_, _| Admits::Other) {
                self.admits(admits, path, &format!("has another `{keyword}`"));
            }
        }
        match (old.get("default"), new.get("default")) {
            (old, new) if old == new || self.role == Role::Output => {}
            (None, _) => self.note(Bump::Minor, path, "now has a default"),
            _ => self.note(Bump::Major, path, "has another default"),
        }
    }

    fn types(&mut self, path: &str, old: &Value, new: &Value) {
        let admitted = |declared: &Value| {
            let names = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
            let mut names: BTreeSet<String> =
                names.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            if names.contains("number") {
                names.insert("integer".to_owned());
            }
            Some(names).filter(|names| !names.is_empty())
        };
        let name = |declared: &Value| match declared {
            Value::Null => "any type".to_owned(),
            _ => declared.to_string().replace('"', ""),
        };
        if let Some(admits) = direction(admitted(old), admitted(new), inclusion) {
            self.admits(admits, path, &format!("changed from {} to {}", name(old), name(new)));
        }
    }

    fn values(&mut self, path: &str, old: &Value, new: &Value) {
        let allowed = |schema: &Value| {
            let listed = schema["enum"]
                .as_array()
                .map(Vec::as_slice)
                .or(schema.get("const").map(std::slice::from_ref));
            listed.map(|values| values.iter().map(Value::to_string).collect::<BTreeSet<_>>())
        };
        if let Some(admits) = direction(allowed(old), allowed(new), inclusion) {
            self.admits(admits, path, &format!("has {} allowed values", admits.comparative()));
        }
    }

    fn bounds(&mut self, path: &str, old: &Value, new: &Value) {
        let lower = LOWER_BOUNDS.iter().map(|keyword| (*keyword, 1.0));
        for (keyword, sign) in lower.chain(UPPER_BOUNDS.iter().map(|keyword| (*keyword, -1.0))) {
            // No count is below zero anyway.
            let is_count = matches!(keyword, "minLength" | "minItems" | "minProperties");
            let bound = |schema: &Value| {
                schema[keyword]
                    .as_f64()
                    .filter(|bound| !is_count || *bound > 0.0)
                    .map(|bound| bound * sign)
            };
            let order = |old: f64, new: f64| if new > old { Admits::Less } else { Admits::More };
            if let Some(admits) = direction(bound(old), bound(new), order) {
                let what = new
                    .get(keyword)
                    .map_or(format!("has no `{keyword}`"), |b| format!("has `{keyword}` {b}"));
                self.admits(admits, path, &format!("now {what}"));
            }
        }
    }

    fn properties(&mut self, path: &str, old: &Value, new: &Value) {
        let names = |list: &Value| -> BTreeSet<String> {
            list.as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect()
        };
        let (was_required, is_required) = (names(&old["required"]), names(&new["required"]));
        let (old, new) = (&old["properties"], &new["properties"]);
        for (name, schema) in old.as_object().into_iter().flatten() {
            match new.get(name) {
                Some(changed) => self.schemas(&join(path, name), schema, changed),
                None => self.note(Bump::Major, &join(path, name), "was removed"),
            }
        }
        for name in new.as_object().into_iter().flat_map(|fields| fields.keys()) {
            if old.get(name).is_none() && !is_required.contains(name) {
                self.note(Bump::Minor, &join(path, name), "was added");
            }
        }
        for name in is_required.difference(&was_required) {
            let what =
                if old.get(name).is_some() { "is now required" } else { "is new and required" };
            self.admits(Admits::Less, &join(path, name), what);
        }
        for name in was_required.difference(&is_required).filter(|name| new.get(name).is_some()) {
            self.admits(Admits::More, &join(path, name), "is now optional");
        }
    }

    fn alternatives(&mut self, path: &str, keyword: &str, old: &Value, new: &Value) {
        let as_set = |list: &Value| {
            list.as_array().map(|all| all.iter().map(Value::to_string).collect::<BTreeSet<_>>())
        };
        // Each further `allOf` is a further condition, where each further `anyOf` is a further way.
        let order =
            |old, new| if keyword == "allOf" { inclusion(new, old) } else { inclusion(old, new) };
        match (direction(as_set(old), as_set(new), order), old.as_array().zip(new.as_array())) {
            (None, _) => {}
            (Some(Admits::Other), Some((old, new))) if old.len() == new.len() => {
                old.iter().zip(new).for_each(|(old, new)| self.schemas(path, old, new));
            }
            (Some(admits), _) => {
                self.admits(admits, path, &format!("has {} allowed shapes", admits.comparative()))
            }
        }
    }
}

impl Admits {
    fn comparative(self) -> &'static str {
        match self {
            Self::Less => "fewer",
            Self::More => "more",
            Self::Other => "other",
        }
    }
}

/// What it does when a restriction is added, dropped or changed; `None` if it stays.
fn direction<T: PartialEq>(
    old: Option<T>,
    new: Option<T>,
    changed: impl FnOnce(T, T) -> Admits,
) -> Option<Admits> {
    match (old, new) {
        (old, new) if old == new => None,
        (Some(old), Some(new)) => Some(changed(old, new)),
        (None, _) => Some(Admits::Less),
        (_, None) => Some(Admits::More),
    }
}

fn inclusion(old: BTreeSet<String>, new: BTreeSet<String>) -> Admits {
    match (new.is_subset(&old), old.is_subset(&new)) {
        (true, _) => Admits::Less,
        (_, true) => Admits::More,
        _ => Admits::Other,
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bump(role: Role, old: &Value, new: &Value) -> Bump {
        // Two levels down, since a nested field counts like any other.
        let nest = |field| json!({"properties": {"a": {"items": {"properties": {"b": field}}}}});
        let mut changes = Changes::default();
        compare(role, Some(&nest(old)), Some(&nest(new)), &mut changes);
        changes.0.iter().map(|(bump, _)| *bump).max().unwrap()
    }

    #[test]
    fn narrowing_breaks_an_input_and_widening_breaks_an_output() {
        for (wide, narrow) in [
            (json!({"type": "number"}), json!({"type": "integer"})),
            (json!({"type": ["string", "null"]}), json!({"type": "string"})),
            (json!({}), json!({"type": "string"})),
            (json!({"enum": [1, 2]}), json!({"const": 1})),
            (json!({}), json!({"enum": [1]})),
            (json!({"minimum": 0}), json!({"minimum": 1})),
            (json!({"maxLength": 9}), json!({"maxLength": 5})),
            (json!({}), json!({"pattern": "^a"})),
            (json!({"uniqueItems": false}), json!({"uniqueItems": true})),
            (json!({}), json!({"additionalProperties": false})),
            (json!({}), json!({"unevaluatedProperties": false})),
            (json!({}), json!({"dependencies": {"c": ["d"]}})),
            (json!({"minimum": 0}), json!({"minimum": 0, "exclusiveMinimum": true})),
            (json!({"properties": {"c": {}}}), json!({"properties": {"c": {}}, "required": ["c"]})),
            (json!({"anyOf": [{"const": 1}, {"const": 2}]}), json!({"anyOf": [{"const": 1}]})),
            (
                json!({"allOf": [{"minimum": 1}]}),
                json!({"allOf": [{"minimum": 1}, {"maximum": 2}]}),
            ),
            (json!({"oneOf": [{"minimum": 1}]}), json!({"oneOf": [{"minimum": 2}]})),
            (
                json!({"$defs": {"x": {"type": "number"}}}),
                json!({"$defs": {"x": {"type": "integer"}}}),
            ),
        ] {
            assert_eq!(bump(Role::Input, &wide, &narrow), Bump::Major, "{wide} to {narrow}");
            assert_eq!(bump(Role::Input, &narrow, &wide), Bump::Minor, "{narrow} to {wide}");
            assert_eq!(bump(Role::Output, &wide, &narrow), Bump::Minor, "{wide} to {narrow}");
            assert_eq!(bump(Role::Output, &narrow, &wide), Bump::Major, "{narrow} to {wide}");
        }
    }

    #[test]
    fn other_changes_have_their_own_weight() {
        use Bump::{Major, Minor, Patch};
        for (old, new, input, output) in [
            (json!({"type": "string"}), json!({"type": "integer"}), Major, Major),
            (json!({"pattern": "a"}), json!({"pattern": "b"}), Major, Major),
            (json!({"properties": {"c": {}}}), json!({}), Major, Major),
            (json!({}), json!({"properties": {"c": {}}}), Minor, Minor),
            (json!({}), json!({"properties": {"c": {}}, "required": ["c"]}), Major, Minor),
            (json!({"default": 1}), json!({"default": 2}), Major, Patch),
            (
                json!({"description": "a"}),
                json!({"description": "b", "examples": [1]}),
                Patch,
                Patch,
            ),
            (json!({"enum": [1, 2]}), json!({"enum": [2, 1]}), Patch, Patch),
            (json!({}), json!({"minItems": 0}), Patch, Patch),
        ] {
            assert_eq!(
                [Role::Input, Role::Output].map(|role| bump(role, &old, &new)),
                [input, output],
                "{old} to {new}"
            );
        }
    }
}
