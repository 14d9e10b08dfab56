//! The schema of a skill's frontmatter, for editors.
//!
//! Its fields are those of [`Definition`], so a new one appears here by itself. Authors may write
//! many of them in a shorter way than documents hold them, and the schema is widened to match.

use schemars::{
    Schema, json_schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Value, json};
use skillsite_model::Definition;
use skillsite_source::table;

/// The further type that a place in the schema takes.
const SHORT_FORMS: [(&str, &str); 4] = [
    ("/steps/items", "string"),
    ("/failure_modes/items", "string"),
    ("/error_codes", "object"),
    ("/error_codes/items/properties/code", "integer"),
];

pub(super) fn schema() -> Schema {
    let mut properties = identity_and_lifecycle();
    if let (Some(properties), Value::Object(defined)) = (properties.as_object_mut(), definition()) {
        properties.extend(defined);
    }
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Frontmatter",
        "description": "The YAML header of a skill. Other keys are kept as they are.",
        "type": "object",
        "properties": properties,
        "anyOf": [
            {"title": "Agent Skill", "required": [table::DESCRIPTION.name()]},
            {"title": "Structured skill", "required": required_when_structured()},
        ],
    })
}

/// An `intent` is what makes a skill structured, so the reader never finds that one missing.
fn required_when_structured() -> Vec<&'static str> {
    let mut names = Vec::new();
    for field in table::FIELDS {
        if field.needs_value() || field.name() == table::INTENT.name() {
            names.push(field.name());
        }
    }
    names
}

fn identity_and_lifecycle() -> Value {
    let text = |description: &str| json!({"type": "string", "description": description});
    let date = |about: &str| json!({"type": "string", "format": "date", "description": about});
    let mark =
        |description: &str| json!({"type": ["boolean", "string"], "description": description});
    json!({
        "id": text("The name in URLs, such as `file-read`; by default made from `name`."),
        "name": text("The skill's name; in an Agent Skill, lowercase words joined by hyphens."),
        "description": text("What the skill does and when to use it, in up to 1,024 characters."),
        "intent": text("What a structured skill does, in one sentence."),
        "version": {"type": ["string", "number"], "description": "The version, such as 1.2.0."},
        "compatibility": text("What the skill needs of its environment."),
        "allowed-tools": {"type": ["string", "array"], "description": "Tools that it may use unasked."},
        "metadata": {"type": "object", "description": "Anything else. `version` may stand here."},
        "draft": {"type": "boolean", "description": "Whether the skill is kept unpublished."},
        "released": date("The day of the release, where no ledger records it."),
        "deprecated": mark("`true`, the day or the reason."),
        "sunset": date("The first day on which this version is retired."),
        "retired": mark("`true`, the day or the reason."),
        "successor": text("What to use instead: `id` or `id@range`."),
    })
}

fn definition() -> Value {
    let settings = super::generator::settings().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<Definition>();
    RecursiveTransform(one_for_a_list).transform(&mut schema);
    let mut fields = schema.remove("properties").unwrap_or_default();
    for (pointer, further) in SHORT_FORMS {
        fields.pointer_mut(pointer).into_iter().for_each(|place| widen(place, further));
    }
    fields["depends_on"] = json!({
        "description": fields["depends_on"]["description"],
        "type": "object",
        "additionalProperties": {"type": ["string", "number", "null"]},
    });
    let endpoint = &mut fields["endpoint"];
    endpoint["required"] = json!(["url"]);
    let parts = &mut endpoint["properties"];
    widen(&mut parts["parameters"]["additionalProperties"], "string");
    widen(&mut parts["body"], "string");
    parts["body"]["required"] = json!([]);
    let one_key = parts["auth"]["items"].clone();
    parts["auth"] = json!({"anyOf": [one_key, parts["auth"]]});
    for callable in ["endpoint", "command"] {
        allow_units(&mut fields[callable]["properties"]["timeouts"]["properties"]);
    }
    widen(&mut fields["command"]["properties"]["arguments"]["items"], "number");
    // An author may write `./scripts/run.py`, which a document would not.
    let script = &mut fields["command"]["properties"]["script"];
    *script = json!({"type": "string", "description": script["description"]});
    fields
}

/// Beside `soft_ms: 2000`, an author may write `soft: 2s`.
fn allow_units(timeouts: &mut Value) {
    for name in ["soft", "hard", "total"] {
        let description = &timeouts[format!("{name}_ms")]["description"];
        let with_unit = json!({"type": "string", "description": description, "examples": ["2s"]});
        timeouts[name] = with_unit;
    }
}

/// Text stands for a list of one, or for a list with commas.
fn one_for_a_list(schema: &mut Schema) {
    if let Some(kind) = schema.get_mut("type").filter(|kind| **kind == "array") {
        *kind = json!(["array", "string"]);
    }
}

fn widen(schema: &mut Value, further: &str) {
    match &mut schema["type"] {
        Value::Array(kinds) => kinds.push(further.into()),
        kind => *kind = json!([kind.take(), further]),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn property_names(schema: &Value) -> BTreeSet<&str> {
        schema["properties"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    #[test]
    fn editors_are_told_of_the_fields_that_are_read_and_of_no_others() {
        let schema = schema().to_value();
        assert_eq!(property_names(&schema), table::FIELDS.iter().map(table::Field::name).collect());
        for (field, keys) in table::LISTS {
            let item = &schema["properties"][field.name()]["items"];
            assert_eq!(property_names(item), keys.iter().map(|key| key[0]).collect());
        }
    }
}
