//! The fields of `inputs` and `outputs`, each with its schema and the place where it was typed.

use std::{collections::HashMap, fmt, ops::Range};

use serde_json::{Value, json};
use skillsite_model::{
    frontmatter::{Kind, Node},
    validate::{Schema, Violation},
};

use super::subject::{INPUTS, OUTPUTS, Subject, child};

/// The inputs or the outputs.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Input,
    Output,
}

/// One field, at any depth.
pub(super) struct Field<'a> {
    /// The names that lead to it. `None` is a step into the items of a list.
    path: Vec<Option<&'a str>>,
    pub(super) schema: &'a Value,
    pub(super) node: Option<&'a Node>,
    /// Where its name stands, or else the name of what holds it.
    pub(super) span: Range<usize>,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Input, Self::Output];

    pub(super) fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Input => INPUTS,
            Self::Output => OUTPUTS,
        }
    }

    pub(super) fn schema<'a>(self, subject: &Subject<'a>) -> Option<&'a Value> {
        match self {
            Self::Input => subject.skill.definition.inputs.as_ref(),
            Self::Output => subject.skill.definition.outputs.as_ref(),
        }
    }

    /// The schema without its list of required fields, so that one field can be checked alone.
    pub(super) fn compiled<'s>(
        self,
        subject: &'s Subject,
    ) -> Option<&'s Result<Schema, Violation>> {
        let compile = || {
            let mut schema = self.schema(subject)?.clone();
            schema.as_object_mut().map(|keywords| keywords.swap_remove("required"));
            Some(Schema::new(&schema))
        };
        subject.schemas[self as usize].get_or_init(compile).as_ref()
    }

    /// Every field, each before those within it.
    pub(super) fn fields<'a>(self, subject: &Subject<'a>) -> std::vec::IntoIter<Field<'a>> {
        let mut fields = Vec::new();
        if let Some(schema) = self.schema(subject) {
            let (node, span) = (subject.value(self.keys()), subject.key_span(self.keys()));
            Field { path: Vec::new(), schema, node, span }.add_children(&mut fields);
        }
        fields.into_iter()
    }
}

impl<'a> Field<'a> {
    /// 1 for a field at the top.
    pub(super) fn depth(&self) -> usize {
        self.path.iter().flatten().count()
    }

    /// A whole input or output that holds only this field, and the JSON Pointer to it there.
    pub(super) fn alone(&self, value: &Value) -> (Value, String) {
        let whole = self.path.iter().rfold(value.clone(), |inner, step| match step {
            Some(name) => json!({ *name: inner }),
            None => json!([inner]),
        });
        let token = |step: &Option<&str>| step.unwrap_or("0").replace('~', "~0").replace('/', "~1");
        (whole, self.path.iter().map(|step| format!("/{}", token(step))).collect())
    }

    fn add_children(&self, fields: &mut Vec<Self>) {
        let below = |step, schema, node, span| {
            let path = self.path.iter().copied().chain([step]).collect();
            Self { path, schema, node, span }
        };
        if let Some(items) = self.schema.get("items") {
            let node = self.node.and_then(|node| child(node, "items"));
            below(None, items, node, self.span.clone()).add_children(fields);
        }
        let Some(properties) = self.schema["properties"].as_object() else { return };
        // In the short form the fields stand directly under the key.
        let is_short = properties.contains_key("properties") && self.path.is_empty();
        let holder = self.node.and_then(|node| child(node, "properties").filter(|_| !is_short));
        let mut places = holder.or(self.node).map(places).unwrap_or_default();
        for (name, schema) in properties {
            let (node, span) = places.remove(name.as_str()).unzip();
            let field = below(Some(name), schema, node, span.unwrap_or(self.span.clone()));
            let mut within = Vec::new();
            field.add_children(&mut within);
            fields.push(field);
            fields.append(&mut within);
        }
    }
}

/// By name, each field's value and where its name stands.
fn places(holder: &Node) -> HashMap<&str, (&Node, Range<usize>)> {
    match &holder.kind {
        Kind::Map(entries) => {
            entries.iter().map(|e| (e.key.as_str(), (&e.value, e.key_span.clone()))).collect()
        }
        Kind::List(items) => (items.iter())
            .filter_map(|item| {
                let name = item.get("name")?;
                Some((name.text()?, (item, name.span.clone())))
            })
            .collect(),
        Kind::Scalar { .. } => HashMap::new(),
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Output => "output",
        })
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path.iter().flatten().copied().collect::<Vec<_>>().join("."))
    }
}
