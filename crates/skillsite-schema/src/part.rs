//! One schema within a whole, and the ways from it to others.

use std::collections::HashSet;

use serde_json::Value;

use crate::{View, keywords::is_rule, view::address};

static ANYTHING: Value = Value::Bool(true);

/// A schema, or a schema within one.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    view: &'a View<'a>,
    json: &'a Value,
}

impl<'a> Part<'a> {
    pub(crate) fn new(view: &'a View<'a>, json: &'a Value) -> Self {
        Self { view, json }
    }

    /// The schema as it was written.
    pub fn json(self) -> &'a Value {
        self.json
    }

    /// The schema that its `$ref` points to.
    pub fn target(self) -> Option<Self> {
        self.view.target_of(self.json).map(|target| self.at(target))
    }

    /// The value of a keyword: its own, or else that of a schema that [applies](Self::applied).
    pub fn keyword(self, keyword: &str) -> Option<&'a Value> {
        let own = self.json.get(keyword);
        own.or_else(|| self.applied().iter().find_map(|part| part.json.get(keyword)))
    }

    /// This schema and all that hold for the same value, unless it is null: through `$ref`, `allOf`
    /// and the `X` of `anyOf: [X, {type: null}]`, the usual spelling of an optional value.
    pub fn applied(self) -> Vec<Self> {
        Self::reach(vec![self], |part| {
            let mut next = part.conjuncts();
            next.extend(part.non_null_branch());
            next
        })
    }

    /// The alternatives under its `anyOf` and `oneOf`.
    pub fn branches(self) -> Vec<Self> {
        [self.list("anyOf"), self.list("oneOf")].concat()
    }

    /// The names in its own `type`.
    pub fn types(self) -> Vec<&'a str> {
        let declared = &self.json["type"];
        let names = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        names.iter().filter_map(Value::as_str).collect()
    }

    /// The names in its own `required`.
    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.json["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// The schema under one of its own keywords, such as `items`.
    pub fn child(self, keyword: &str) -> Option<Self> {
        self.json.get(keyword).map(|child| self.at(child))
    }

    /// The schema under a name in its own `properties`.
    pub fn property(self, name: &str) -> Option<Self> {
        self.child("properties")?.child(name)
    }

    pub(crate) fn at(self, json: &'a Value) -> Self {
        Self { view: self.view, json }
    }

    pub(crate) fn id(self) -> usize {
        address(self.json)
    }

    pub(crate) fn has(self, keyword: &str) -> bool {
        self.json.get(keyword).is_some()
    }

    /// The schema that every value fits.
    pub(crate) fn anything(self) -> Self {
        self.at(&ANYTHING)
    }

    pub(crate) fn is_anything(self) -> bool {
        self.json != false && self.rules().next().is_none()
    }

    /// Its keywords that may bear on which values are right.
    pub(crate) fn rules(self) -> impl Iterator<Item = &'a str> {
        let keywords = self.json.as_object().into_iter().flatten();
        keywords.filter(|(keyword, value)| is_rule(keyword, value)).map(|(key, _)| key.as_str())
    }

    pub(crate) fn list(self, keyword: &str) -> Vec<Self> {
        self.json[keyword].as_array().into_iter().flatten().map(|item| self.at(item)).collect()
    }

    pub(crate) fn named(self, keyword: &str) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let entries = self.json[keyword].as_object().into_iter().flatten();
        entries.map(move |(name, schema)| (name.as_str(), self.at(schema)))
    }

    /// The schemas that a value must fit as well: the target of `$ref`, and `allOf`.
    pub(crate) fn conjuncts(self) -> Vec<Self> {
        self.target().into_iter().chain(self.list("allOf")).collect()
    }

    /// Every schema that it tries on the value itself, rather than on a field or an item.
    pub(crate) fn in_place(self) -> Vec<Self> {
        let mut parts = [self.conjuncts(), self.branches()].concat();
        parts.extend(["not", "if", "then", "else"].into_iter().filter_map(|key| self.child(key)));
        for keyword in ["dependentSchemas", "dependencies"] {
            parts.extend(self.named(keyword).map(|(_, schema)| schema));
        }
        parts
    }

    /// The schemas of the first items of an array, one for each position.
    pub fn tuple(self) -> Vec<Self> {
        self.list(if self.json["items"].is_array() { "items" } else { "prefixItems" })
    }

    /// The schema of the items after the [tuple](Self::tuple).
    pub(crate) fn further_items(self) -> Option<Self> {
        self.child(if self.json["items"].is_array() { "additionalItems" } else { "items" })
    }

    pub(crate) fn item(self, position: usize) -> Option<Self> {
        self.tuple().get(position).copied().or(self.further_items())
    }

    /// The values of its `enum` or `const`.
    pub(crate) fn allowed_values(self) -> Option<&'a [Value]> {
        let listed = self.json["enum"].as_array().map(Vec::as_slice);
        listed.or(self.json.get("const").map(std::slice::from_ref))
    }

    pub(crate) fn is_only_null(self) -> bool {
        self.types() == ["null"] || self.allowed_values() == Some(&[Value::Null])
    }

    /// The parts and all that `next` leads to, each once, the nearest first.
    pub(crate) fn reach(mut parts: Vec<Self>, next: impl Fn(Self) -> Vec<Self>) -> Vec<Self> {
        let mut seen = HashSet::new();
        parts.retain(|part| seen.insert(part.id()));
        let mut done = 0;
        while let Some(&part) = parts.get(done) {
            parts.extend(next(part).into_iter().filter(|other| seen.insert(other.id())));
            done += 1;
        }
        parts
    }

    fn non_null_branch(self) -> Option<Self> {
        match self.branches()[..] {
            [branch, null] | [null, branch] if null.is_only_null() => Some(branch),
            _ => None,
        }
    }
}
