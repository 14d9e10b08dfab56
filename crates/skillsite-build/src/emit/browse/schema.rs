//! A JSON Schema as a table, with a row for each field and each alternative.
//!
//! A definition is spelled out where it is first used, and later uses point there. So the table
//! is no longer than the schema, even if that refers to itself.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    ptr,
};

use maud::{Markup, html};
use serde_json::Value;
use skillsite_schema::{Part, View};

use super::{
    schema_keywords::{self, Role, role, type_name},
    wording::note,
};

/// References can nest fields without end, and a table has only so much room to indent them.
const MAX_DEPTH: usize = 16;

pub(super) fn table(schema: &Value) -> Markup {
    let view = View::new(schema);
    let root = view.root();
    let mut table = Table::default();
    let Content { details, children } = table.content(root, "");
    for child in children {
        table.add_row(child, "", 0);
    }
    html! {
        @if table.rows.is_empty() || root.items().is_some() { p { code.type { (type_name(root)) } } }
        @if !table.rows.is_empty() {
            table.fields {
                thead lang="en" { tr { th { "Name" } th { "Type" } th { "Description" } } }
                tbody { @for row in &table.rows { (row) } }
            }
        }
        (details)
    }
}

#[derive(Default)]
struct Table {
    rows: Vec<Markup>,
    /// For each schema that has been shown, the path of the field at which it was.
    shown_at: HashMap<*const Value, String>,
}

/// What there is to say of one value.
struct Content<'a> {
    details: Markup,
    children: Vec<Child<'a>>,
}

/// A schema that has a row of its own.
struct Child<'a> {
    label: Label<'a>,
    schema: Part<'a>,
}

enum Label<'a> {
    Field {
        name: &'a str,
        is_required: bool,
    },
    /// Our words for what has no name, such as `option 2`.
    Unnamed(String),
}

impl Table {
    fn add_row(&mut self, Child { label, schema }: Child, parent: &str, depth: usize) {
        let path = match label {
            Label::Field { name, .. } if parent.is_empty() => name.to_owned(),
            Label::Field { name, .. } => format!("{parent}.{name}"),
            Label::Unnamed(_) => parent.to_owned(),
        };
        let Content { details, children } = self.content(schema, &path);
        let is_cut = depth == MAX_DEPTH && !children.is_empty();
        self.rows.push(html! {
            tr {
                th scope="row" {
                    @for _ in 0..depth { span.indent {} }
                    @match label {
                        Label::Field { name, is_required } => {
                            code { (name) }
                            @if is_required { " " span.required { "required" } }
                        }
                        Label::Unnamed(words) => { i { (words) } }
                    }
                }
                td { code.type { (type_name(schema)) } }
                td { (details) @if is_cut { (note("Deeper fields", html! { "are in the JSON" })) } }
            }
        });
        if is_cut {
            return;
        }
        for child in children {
            self.add_row(child, &path, depth + 1);
        }
    }

    fn content<'a>(&mut self, schema: Part<'a>, path: &str) -> Content<'a> {
        let (parts, earlier) = self.new_parts(schema, path);
        let mut required: HashSet<&str> = parts.iter().flat_map(|part| part.required()).collect();
        let mut children = Vec::new();
        for &part in &parts {
            children.extend(fields(part, &required));
            children.extend(unnamed(part));
        }
        for child in &children {
            if let Label::Field { name, .. } = child.label {
                required.remove(name);
            }
        }
        // These have no row here that could say that they are required.
        let mut required: Vec<_> = required.into_iter().collect();
        required.sort_unstable();
        let details = html! {
            @for &part in &parts { (schema_keywords::details(part)) }
            @if !required.is_empty() {
                (note("Requires", html! { @for name in required { code { (name) } " " } }))
            }
            @match earlier.as_deref() {
                Some("") => { (note("See", html! { "the top level" })) }
                Some(path) => { (note("See", html! { code { (path) } })) }
                None => {}
            }
        };
        Content { details, children }
    }

    /// The schemas that describe a value or its items and have not been shown yet, and the path
    /// at which the first of the others was.
    fn new_parts<'a>(&mut self, schema: Part<'a>, path: &str) -> (Vec<Part<'a>>, Option<String>) {
        let mut parts = Vec::new();
        let mut earlier = None;
        let mut pending = vec![schema];
        while let Some(schema) = pending.pop() {
            for part in schema.applied() {
                match self.shown_at.entry(ptr::from_ref(part.json())) {
                    Entry::Occupied(shown) => {
                        earlier.get_or_insert_with(|| shown.get().clone());
                    }
                    Entry::Vacant(unshown) => {
                        unshown.insert(path.to_owned());
                        pending.extend(part.child("items").filter(|it| it.json().is_object()));
                        parts.push(part);
                    }
                }
            }
        }
        (parts, earlier)
    }
}

/// The fields under `properties`, and those that an author nested without it.
fn fields<'a>(part: Part<'a>, required: &HashSet<&str>) -> Vec<Child<'a>> {
    let declared = part.own_fields().into_iter().map(|field| (field.name, field.schema));
    let nested = entries(part).filter(|(name, schema)| role(name, schema.json()) == Role::Field);
    let mut fields = Vec::new();
    for (name, schema) in declared.chain(nested) {
        let is_required = required.contains(name) || schema.json()["required"] == true;
        fields.push(Child { label: Label::Field { name, is_required }, schema });
    }
    fields
}

/// The schemas within one that are not those of a named field.
fn unnamed(part: Part<'_>) -> Vec<Child<'_>> {
    let mut children = Vec::new();
    let mut add = |words, schema| children.push(Child { label: Label::Unnamed(words), schema });
    for (position, option) in schema_keywords::options(part).into_iter().enumerate() {
        add(format!("option {}", position + 1), option);
    }
    for (position, item) in part.tuple().into_iter().enumerate() {
        add(format!("item {}", position + 1), item);
    }
    for (keyword, child) in entries(part) {
        match role(keyword, child.json()) {
            Role::Row(words) => add(words.to_owned(), child),
            Role::Rows(words) => {
                for (key, schema) in entries(child) {
                    add(format!("{words} {key}"), schema);
                }
            }
            Role::Field | Role::Note | Role::ShownElsewhere => {}
        }
    }
    children
}

/// Each key of an object, with its value as a schema.
fn entries(part: Part<'_>) -> impl Iterator<Item = (&str, Part<'_>)> {
    let keys = part.json().as_object().into_iter().flat_map(|object| object.keys());
    keys.filter_map(move |key| Some((key.as_str(), part.child(key)?)))
}
