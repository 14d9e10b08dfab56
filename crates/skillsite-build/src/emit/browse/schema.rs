//! A JSON Schema as a table with a row for each field. No keyword of a field is left out.

use std::collections::HashSet;

use maud::{Markup, html};
use serde_json::Value;

use super::wording::{self, note};

pub(super) fn table(schema: &Value) -> Markup {
    let rows = rows(item_of(schema), 0);
    html! {
        @if rows.0.is_empty() || schema.get("items").is_some() { p { (type_name(schema)) } }
        @if !rows.0.is_empty() {
            table.fields {
                thead lang="en" { tr { th { "Name" } th { "Type" } th { "Description" } } }
                tbody { (rows) }
            }
        }
        (details(schema))
    }
}

fn rows(object: &Value, depth: usize) -> Markup {
    let required: HashSet<&str> =
        object["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    html! {
        @for (name, field) in object["properties"].as_object().into_iter().flatten() {
            tr {
                th scope="row" {
                    @for _ in 0..depth { span.indent {} }
                    code { (name) }
                    @if required.contains(name.as_str()) { " " span.required { "required" } }
                }
                td { (type_name(field)) }
                td { (details(field)) }
            }
            (rows(item_of(field), depth + 1))
        }
    }
}

/// What an array holds, or else the schema itself.
fn item_of(schema: &Value) -> &Value {
    schema.get("items").map_or(schema, item_of)
}

fn type_name(schema: &Value) -> Markup {
    fn name(schema: &Value) -> String {
        match (&schema["type"], schema.get("items")) {
            (Value::String(_) | Value::Null, Some(items)) => format!("{}[]", name(items)),
            (Value::String(name), None) => name.clone(),
            (Value::Array(names), _) => {
                names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" | ")
            }
            _ if schema == false => "never".to_owned(),
            _ => "any".to_owned(),
        }
    }
    html! { code.type { (name(schema)) } }
}

/// The description, then every keyword that the name, the type and further rows do not show.
fn details(schema: &Value) -> Markup {
    let keywords = schema.as_object().into_iter().flatten();
    html! {
        @if let Some(description) = schema.get("description") { p { (wording::value(description)) } }
        @for (keyword, value) in keywords {
            @match (keyword.as_str(), value) {
                ("description" | "type" | "properties" | "required", _) => {},
                ("items", Value::Object(_)) => (details(value)),
                ("enum", Value::Array(values)) => (note("One of", literals(values))),
                ("examples", Value::Array(values)) => (note("Example", literals(values))),
                ("pattern" | "format", Value::String(text)) => (note(&label(keyword), html! { code { (text) } })),
                _ => (note(&label(keyword), html! { code { (value) } })),
            }
        }
    }
}

/// `minLength` as `Min length`.
fn label(keyword: &str) -> String {
    if !keyword.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return keyword.to_owned();
    }
    let mut label = String::new();
    for letter in keyword.chars() {
        match letter {
            _ if label.is_empty() => label.push(letter.to_ascii_uppercase()),
            'A'..='Z' => label.extend([' ', letter.to_ascii_lowercase()]),
            _ => label.push(letter),
        }
    }
    label
}

fn literals(values: &[Value]) -> Markup {
    html! { @for value in values { code { (value) } " " } }
}
