//! The tables of inputs and outputs.

use serde_json::{Map, Value, json};

use super::{between, page, text_of};
use crate::harness::Project;

/// The text of each row of the table for these outputs, with a `>` for each level of nesting.
fn rows(outputs: &Value) -> Vec<String> {
    let project = Project::new();
    project.skill("a", &format!("outputs: {outputs}")).ok("build");
    let html = page(&project, "a").replace(r#"<span class="indent"></span>"#, "&gt; ");
    between(&html, "<tbody>", "</tbody>").split_terminator("</tr>").map(text_of).collect()
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

#[test]
fn a_definition_is_spelled_out_at_its_first_use() {
    let address = json!({"$ref": "#/$defs/Address"});
    let schema = json!({
        "properties": {
            "home": {"$ref": "#/$defs/Address", "description": "Where they live"},
            "work": {"anyOf": [address, {"type": "null"}]},
            "past": {"type": "array", "items": address},
            "heir": {"$ref": "#"},
        },
        "$defs": {"Address": {"properties": {"city": {"type": "string"}}, "required": ["city"]}},
    });
    assert_eq!(
        rows(&schema),
        [
            "home Address Where they live",
            "> city required string",
            "work Address | null See home",
            "past Address[] See home",
            "heir object See the top level",
        ]
    );
}

#[test]
fn each_alternative_has_a_row_unless_the_type_says_all() {
    let schema = object(json!({
        "id": {"anyOf": [{"type": "string"}, {"type": "integer"}]},
        "by": {"oneOf": [object(json!({"kind": {"const": "card"}})), {"type": "string", "minLength": 2}]},
        "to": {"type": "object", "anyOf": [{"required": ["mail"]}, {"required": ["phone"]}]},
    }));
    assert_eq!(
        rows(&schema),
        [
            "id string | integer",
            "by object | string Fits exactly one option",
            "> option 1 object",
            "> > kind any Always \"card\"",
            "> option 2 string Min length 2",
            "to object Fits at least one option",
            "> option 1 any Requires mail",
            "> option 2 any Requires phone",
        ]
    );
}

#[test]
fn schemas_under_other_keywords_have_rows() {
    let schema = object(json!({
        "both": {"allOf": [object(json!({"a": {"type": "string"}})), {"required": ["a"]}]},
        "map": {"additionalProperties": {"type": "number"}, "patternProperties": {"^x": {"type": "null"}}},
        "pair": {"type": "array", "prefixItems": [{"type": "string"}, {"type": "integer"}]},
    }));
    assert_eq!(
        rows(&schema),
        [
            "both object",
            "> a required string",
            "map any",
            "> any other field number",
            "> fields that match ^x null",
            "pair array",
            "> item 1 string",
            "> item 2 integer",
        ]
    );
}

#[test]
fn fields_nested_without_properties_have_rows_and_data_has_none() {
    let schema = json!({"user": {
        "name": {"type": "string", "required": true},
        "title": {"type": "string"},
        "address": {"zip": "int"},
        "default": {"name": "x"},
    }});
    assert_eq!(
        rows(&schema),
        [
            r#"user object Default {"name":"x"}"#,
            "> name required string",
            "> title string",
            "> address object",
            "> > zip int",
        ]
    );
}

#[test]
fn references_that_double_at_every_level_make_a_short_table() {
    let mut definitions = Map::new();
    for level in 0..40 {
        let next = json!({"$ref": format!("#/$defs/D{}", level + 1)});
        definitions.insert(format!("D{level}"), object(json!({"a": next, "b": next})));
    }
    definitions.insert("D40".to_owned(), json!({"type": "string"}));
    let rows = rows(&json!({"$ref": "#/$defs/D0", "$defs": definitions}));
    assert_eq!(rows.len(), 34);
    assert!(rows[16].ends_with("a D17 Deeper fields are in the JSON"), "{}", rows[16]);
}

#[test]
fn fields_are_shown_down_to_sixteen_levels() {
    let nested = |levels: usize| {
        let mut definitions = Map::new();
        for level in 0..=levels {
            let next = json!({"$ref": format!("#/$defs/D{}", level + 1)});
            definitions.insert(format!("D{level}"), object(json!({"a": next})));
        }
        definitions.insert(format!("D{}", levels + 1), json!({"type": "string"}));
        rows(&json!({"$ref": "#/$defs/D0", "$defs": definitions})).pop().unwrap()
    };
    let indent = "> ".repeat(16);
    assert_eq!(nested(16), format!("{indent}a string"));
    assert_eq!(nested(17), format!("{indent}a D17 Deeper fields are in the JSON"));
}
