//! How each keyword of a JSON Schema reads in the table of fields.

use std::collections::HashSet;

use maud::{Markup, html};
use serde_json::Value;
use skillsite_schema::Part;
use skillsite_source::named_type;

use super::wording::{self, note};

/// What a keyword becomes in the table.
#[derive(PartialEq)]
pub(super) enum Role {
    /// A note beside the description.
    Note,
    /// A field of that name, which the author nested without `properties`.
    Field,
    /// A row with this label.
    Row(&'static str),
    /// A row for each of its keys, whose label starts with these words.
    Rows(&'static str),
    /// Nothing of its own: the type, the description or other rows say it.
    ShownElsewhere,
}

pub(super) fn role(keyword: &str, value: &Value) -> Role {
    let is_map = value.is_object();
    match keyword {
        "properties" | "items" | "prefixItems" | "allOf" | "anyOf" | "oneOf" => {
            Role::ShownElsewhere
        }
        "$defs" | "definitions" | "components" => Role::ShownElsewhere,
        "type" | "description" | "required" | "$ref" if !is_map => Role::ShownElsewhere,
        "additionalProperties" | "unevaluatedProperties" if is_map => Role::Row("any other field"),
        "additionalItems" | "unevaluatedItems" if is_map => Role::Row("any other item"),
        "propertyNames" if is_map => Role::Row("each field's name"),
        "contains" if is_map => Role::Row("some item"),
        "contentSchema" if is_map => Role::Row("decoded"),
        "not" if is_map => Role::Row("must not be"),
        "if" if is_map => Role::Row("if"),
        "then" if is_map => Role::Row("then"),
        "else" if is_map => Role::Row("else"),
        "patternProperties" if is_map => Role::Rows("fields that match"),
        "dependentSchemas" if is_map => Role::Rows("together with"),
        // These hold data, whatever it looks like.
        "const" | "default" | "example" | "examples" | "enumDescriptions" => Role::Note,
        "dependencies" | "dependentRequired" | "discriminator" | "externalDocs" | "xml" => {
            Role::Note
        }
        _ if keyword.starts_with("x-") || keyword.starts_with('$') => Role::Note,
        _ if is_map => Role::Field,
        "title" | "format" | "pattern" => Role::Note,
        _ if value.as_str().and_then(named_type).is_some() => Role::Field,
        _ => Role::Note,
    }
}

/// The alternatives that need a row each. The type says all of `string | integer`, and an optional
/// value is shown as the value itself.
pub(super) fn options(part: Part<'_>) -> Vec<Part<'_>> {
    let branches = part.branches();
    if branches.iter().all(|branch| is_bare_type(branch.json())) {
        return Vec::new();
    }
    let applied: HashSet<_> = part.applied().into_iter().map(address).collect();
    if branches.iter().any(|&branch| applied.contains(&address(branch))) {
        return Vec::new();
    }
    branches
}

fn address(part: Part<'_>) -> *const Value {
    part.json()
}

fn is_bare_type(schema: &Value) -> bool {
    schema.as_object().is_some_and(|keywords| keywords.keys().all(|keyword| keyword == "type"))
}

/// Such as `string`, `Address[]` or `integer | null`.
pub(super) fn type_name(schema: Part) -> String {
    let json = schema.json();
    let types = schema.types();
    if let Some(target) = schema.target() {
        return reference_name(json["$ref"].as_str().unwrap_or_default(), target);
    }
    if let Some(items) = schema.child("items").filter(|items| !items.json().is_array()) {
        let item = type_name(items);
        let array = if item.contains(" | ") { format!("({item})[]") } else { format!("{item}[]") };
        let others = types.into_iter().filter(|&name| name != "array").map(str::to_owned);
        return union([array].into_iter().chain(others));
    }
    if !types.is_empty() {
        return types.join(" | ");
    }
    let branches = schema.branches();
    if !branches.is_empty() {
        return union(branches.into_iter().map(type_name));
    }
    if json.get("allOf").is_some() {
        let name = schema.keyword("type").and_then(Value::as_str);
        return name.unwrap_or("any").to_owned();
    }
    match json {
        Value::Bool(false) => "never".to_owned(),
        Value::String(text) if named_type(text).is_some() => text.clone(),
        Value::Object(keywords) if keywords.iter().any(holds_fields) => "object".to_owned(),
        _ => "any".to_owned(),
    }
}

fn holds_fields((keyword, value): (&String, &Value)) -> bool {
    keyword == "properties" || role(keyword, value) == Role::Field
}

/// A definition goes by its name, unless it is only a kind of string, number or boolean.
fn reference_name(reference: &str, target: Part) -> String {
    if let Some(name @ ("string" | "integer" | "number" | "boolean")) =
        target.json()["type"].as_str()
    {
        return name.to_owned();
    }
    match reference.rsplit(['/', '#']).next() {
        Some("") | None => "object".to_owned(),
        Some(name) => name.to_owned(),
    }
}

fn union(names: impl Iterator<Item = String>) -> String {
    let mut seen = HashSet::new();
    let distinct: Vec<_> = names.filter(|name| seen.insert(name.clone())).collect();
    distinct.join(" | ")
}

/// The description, then every keyword that the name, the type and further rows do not show.
pub(super) fn details(schema: Part) -> Markup {
    let json = schema.json();
    let keywords = json.as_object().into_iter().flatten();
    let description = json.get("description").filter(|text| !text.is_object());
    let how_many = if json.get("oneOf").is_some() { "exactly one" } else { "at least one" };
    html! {
        @if let Some(description) = description { p { (wording::value(description)) } }
        @for (keyword, value) in keywords {
            @let is_broken_reference = keyword == "$ref" && schema.target().is_none();
            @if role(keyword, value) == Role::Note || is_broken_reference {
                (keyword_note(keyword, value))
            }
        }
        @if !options(schema).is_empty() { (note("Fits", html! { (how_many) " option" })) }
    }
}

fn keyword_note(keyword: &str, value: &Value) -> Markup {
    match (keyword, value) {
        ("enum", Value::Array(values)) => note("One of", literals(values)),
        ("examples", Value::Array(values)) => note("Example", literals(values)),
        ("const", _) => note("Always", html! { code { (value) } }),
        ("title", Value::String(text)) => note("Title", wording::prose(text)),
        ("pattern" | "format", Value::String(text)) => {
            note(&label(keyword), html! { code { (text) } })
        }
        _ => note(&label(keyword), html! { code { (value) } }),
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
