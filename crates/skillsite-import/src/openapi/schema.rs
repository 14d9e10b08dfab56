//! Turns OpenAPI's schemas into one JSON Schema that stands alone.
//!
//! Each schema that is referred to is copied once, under `$defs`, so a circle stays a circle.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Value, json};
use skillsite_model::JsonObject;

use super::{
    document::{Document, entries, items},
    wording::{Wording, drop_shown_values, names_a_secret},
};

/// Keywords whose values are copied as they are.
const DATA: &str = "type enum const pattern minLength maxLength minimum maximum exclusiveMinimum \
    exclusiveMaximum multipleOf minItems maxItems uniqueItems minContains maxContains \
    minProperties maxProperties dependentRequired deprecated";
/// Keywords that hold a schema for a part of the value, or for a test of it.
const SUBSCHEMAS: &str = "items additionalProperties unevaluatedProperties unevaluatedItems \
    propertyNames contains not if then else";
/// More would not fit into a frontmatter, and the work for each operation must be bounded.
const MAX_SCHEMAS: usize = 5_000;
/// The same for the schemas that one `allOf` brings together.
const MAX_CONJUNCTS: usize = 200;

/// Which way the value travels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Request,
    Response,
}

/// How much of a schema is kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Whole,
    /// No descriptions, and any value where a second `$ref` would be followed.
    Outline,
}

/// Why a schema cannot be converted.
pub(super) enum Unusable {
    TooLarge,
    Broken(String),
}

impl From<String> for Unusable {
    fn from(cause: String) -> Self {
        Self::Broken(cause)
    }
}

/// Converts the schemas of one request or one response, which share their `$defs`.
pub(super) struct Converter<'a> {
    document: &'a Document,
    wording: &'a Wording,
    direction: Direction,
    detail: Detail,
    /// The name under `$defs` of each `$ref` met so far.
    names: HashMap<&'a str, String>,
    pending: VecDeque<&'a str>,
    is_in_definitions: bool,
    converted: usize,
}

impl<'a> Converter<'a> {
    pub(super) fn new(
        document: &'a Document,
        wording: &'a Wording,
        direction: Direction,
        detail: Detail,
    ) -> Self {
        Self {
            document,
            wording,
            direction,
            detail,
            names: HashMap::new(),
            pending: VecDeque::new(),
            is_in_definitions: false,
            converted: 0,
        }
    }

    /// Converts the schema of a parameter or a body, and writes it out if it is a bare `$ref`.
    pub(super) fn convert_top(&mut self, mut schema: &'a Value) -> Result<JsonObject, Unusable> {
        // Finds a loop, so that the next one ends.
        self.document.resolve(schema)?;
        while let Some(reference) = schema["$ref"].as_str()
            && entries(schema).count() == 1
        {
            schema = self.document.target(reference)?;
        }
        Ok(match self.convert(schema, &HashSet::new())? {
            Value::Object(keywords) => keywords,
            _ => JsonObject::from_iter([("not".to_owned(), json!({}))]),
        })
    }

    /// Adds to the outermost schema all that was referred to.
    pub(super) fn finish(mut self, mut root: JsonObject) -> Result<Value, Unusable> {
        self.is_in_definitions = true;
        let mut definitions = JsonObject::new();
        while let Some(reference) = self.pending.pop_front() {
            let schema = self.convert(self.document.target(reference)?, &HashSet::new())?;
            definitions.insert(self.names[reference].clone(), schema);
        }
        if !definitions.is_empty() {
            root.insert("$defs".to_owned(), definitions.into());
        }
        Ok(root.into())
    }

    /// `inherited` names the fields that an enclosing `allOf` keeps from travelling this way.
    fn convert(
        &mut self,
        schema: &'a Value,
        inherited: &HashSet<&'a str>,
    ) -> Result<Value, Unusable> {
        self.converted += 1;
        if self.converted > MAX_SCHEMAS || conjuncts(self.document, schema).len() > MAX_CONJUNCTS {
            return Err(Unusable::TooLarge);
        }
        if schema == false {
            return Ok(schema.clone());
        }
        let mut hidden = hidden_fields(self.document, schema, self.direction);
        hidden.extend(inherited);
        let ignores_siblings = self.document.is_3_0 && schema["$ref"].is_string();
        let mut out = JsonObject::new();
        for (keyword, value) in entries(schema) {
            if ignores_siblings && !matches!(keyword, "$ref" | "description") {
                continue;
            }
            // Alternatives often overlap, where a discriminator or the server tells them apart.
            let may_overlap =
                self.direction == Direction::Response || schema.get("discriminator").is_some();
            let name = match keyword {
                "oneOf" if may_overlap && schema.get("anyOf").is_none() => "anyOf",
                other => other,
            };
            if let Some(converted) = self.keyword(keyword, value, &hidden)? {
                out.insert(name.to_owned(), converted);
            }
        }
        spell_out_bounds(&mut out);
        if self.direction == Direction::Request {
            self.add_examples(schema, &mut out);
        }
        if self.document.is_3_0 && schema["nullable"] == true {
            out = or_null(out);
        }
        Ok(out.into())
    }

    /// The converted value of a keyword, unless it is to be left out.
    fn keyword(
        &mut self,
        keyword: &str,
        value: &'a Value,
        hidden: &HashSet<&'a str>,
    ) -> Result<Option<Value>, Unusable> {
        let is_among = |keywords: &str| keywords.split(' ').any(|it| it == keyword);
        let nothing = HashSet::new();
        Ok(match (keyword, value) {
            ("$ref", Value::String(reference)) => self.refer(reference)?,
            ("$dynamicRef", _) => return Err("`$dynamicRef` is not read".to_owned().into()),
            ("description", Value::String(text)) if self.detail == Detail::Whole => {
                Some(self.wording.text(text).into())
            }
            // `call` asserts formats, and a call that took effect must not fail over an empty URL.
            ("format", Value::String(_)) if self.direction == Direction::Request => {
                Some(value.clone())
            }
            ("required", Value::Array(names)) => {
                let travels = |name: &&Value| name.as_str().is_some_and(|it| !hidden.contains(it));
                let names: Vec<Value> = names.iter().filter(travels).cloned().collect();
                (!names.is_empty()).then(|| names.into())
            }
            ("properties" | "patternProperties" | "dependentSchemas", Value::Object(named)) => {
                let mut out = JsonObject::new();
                for (name, schema) in named.iter().filter(|(it, _)| !hidden.contains(it.as_str())) {
                    let mut field = self.convert(schema, &nothing)?;
                    if let (Value::Object(field), true) = (&mut field, names_a_secret(name)) {
                        drop_shown_values(field);
                    }
                    out.insert(name.clone(), field);
                }
                Some(out.into())
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(schemas)) => {
                let inherited = if keyword == "prefixItems" { &nothing } else { hidden };
                let converted = schemas.iter().map(|schema| self.convert(schema, inherited));
                Some(converted.collect::<Result<_, _>>()?)
            }
            (_, Value::Bool(_)) if is_among(SUBSCHEMAS) => Some(value.clone()),
            _ if is_among(SUBSCHEMAS) => Some(self.convert(value, &nothing)?),
            _ if is_among(DATA) => Some(value.clone()),
            _ => None,
        })
    }

    fn refer(&mut self, reference: &'a str) -> Result<Option<Value>, Unusable> {
        self.document.resolve(self.document.target(reference)?)?;
        if self.detail == Detail::Outline && self.is_in_definitions {
            return Ok(None);
        }
        if !self.names.contains_key(reference) {
            let path = reference.trim_start_matches("#/components/schemas/");
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
            let mut name = path.trim_start_matches("#/").replace(|c| !is_plain(c), "_");
            while self.names.values().any(|taken| *taken == name) {
                name.push('_');
            }
            self.names.insert(reference, name);
            self.pending.push_back(reference);
        }
        Ok(Some(format!("#/$defs/{}", self.names[reference]).into()))
    }

    /// A default says what the server assumes. `call` would send it, and in an update it would
    /// overwrite what is stored, so it is kept as a remark and an example.
    fn add_examples(&self, schema: &Value, out: &mut JsonObject) {
        let given =
            items(&schema["examples"]).iter().chain([&schema["example"], &schema["default"]]);
        if let Some(example) = given.into_iter().find(|it| self.wording.may_show(it)) {
            out.insert("examples".to_owned(), json!([example]));
        }
        if self.wording.may_show(&schema["default"]) {
            out.insert("x-server-default".to_owned(), schema["default"].clone());
        }
    }
}

/// The schema, and all that apply with it through `$ref` and `allOf`. It stops one past the limit,
/// and such a schema is then refused.
pub(super) fn conjuncts<'a>(document: &'a Document, schema: &'a Value) -> Vec<&'a Value> {
    let mut all = vec![schema];
    let mut done = 0;
    while let Some(&part) = all.get(done) {
        let target = part["$ref"].as_str().and_then(|it| document.target(it).ok());
        for next in target.into_iter().chain(items(&part["allOf"])) {
            if !all.iter().any(|known| std::ptr::eq(*known, next)) {
                all.push(next);
            }
            if all.len() > MAX_CONJUNCTS {
                return all;
            }
        }
        done += 1;
    }
    all
}

/// The fields that never travel this way: `readOnly` in a request, `writeOnly` in a response.
pub(super) fn hidden_fields<'a>(
    document: &'a Document,
    schema: &'a Value,
    direction: Direction,
) -> HashSet<&'a str> {
    let mark = if direction == Direction::Request { "readOnly" } else { "writeOnly" };
    let mut hidden = HashSet::new();
    // A bare reference has no fields of its own to hide.
    if ["properties", "required", "allOf"].iter().all(|keyword| schema.get(keyword).is_none()) {
        return hidden;
    }
    for part in conjuncts(document, schema) {
        for (name, field) in entries(&part["properties"]) {
            if conjuncts(document, field).iter().any(|it| it[mark] == true) {
                hidden.insert(name);
            }
        }
    }
    hidden
}

/// OpenAPI 3.0 writes `minimum: 1` and `exclusiveMinimum: true` for `exclusiveMinimum: 1`.
fn spell_out_bounds(schema: &mut JsonObject) {
    for (exclusive, inclusive) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")]
    {
        if let Some(is_exclusive) = schema.get(exclusive).and_then(Value::as_bool) {
            schema.shift_remove(exclusive);
            if is_exclusive && let Some(bound) = schema.shift_remove(inclusive) {
                schema.insert(exclusive.to_owned(), bound);
            }
        }
    }
}

/// The schema, widened to accept null.
fn or_null(mut schema: JsonObject) -> JsonObject {
    if ["$ref", "allOf", "anyOf", "oneOf", "not"].iter().any(|it| schema.contains_key(*it)) {
        let mut outer = JsonObject::new();
        for keyword in ["description", "examples"] {
            outer.extend(schema.shift_remove_entry(keyword));
        }
        outer.insert("anyOf".to_owned(), json!([schema, {"type": "null"}]));
        return outer;
    }
    if let Some(kind) = schema.get_mut("type").filter(|kind| kind.is_string() && *kind != "null") {
        *kind = json!([kind.take(), "null"]);
    }
    if let Some(Value::Array(allowed)) = schema.get_mut("enum")
        && !allowed.contains(&Value::Null)
    {
        allowed.push(Value::Null);
    }
    schema
}
