//! Checks a value against the JSON Schema of a skill.
//!
//! A schema is the author's text, so it never reaches the network or the disk: a `$ref` to anything
//! outside the schema makes it invalid. Types are strict, and `format` is checked.

use std::fmt;

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind};
use serde::Serialize;
use serde_json::Value;

use crate::text;

/// Enough to mend an input by, and few enough to read.
const MAX_VIOLATIONS: usize = 20;
const MAX_QUOTED: usize = 60;
const MAX_MESSAGE: usize = 400;
/// A few lines of `$ref`s can stand for billions of checks. This many steps are allowed.
const MAX_EXPANSION: usize = 100_000;
/// How far a `$ref` that leads back to itself is followed.
const MAX_DEPTH: usize = 64;

/// A schema that is ready to check values.
pub struct Schema(Validator);

/// One way in which a value, or a schema itself, is wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
pub struct Violation {
    /// Where, as a JSON Pointer such as `/items/0`. Empty for the whole value.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// What is wrong there, on one line.
    pub message: String,
}

impl Schema {
    /// Compiles a schema, or says what is wrong with it.
    pub fn new(schema: &Value) -> Result<Self, Violation> {
        if !(Expansion { root: schema, steps: 0 }).is_bounded(schema) {
            let message = format!("its `$ref`s expand to more than {MAX_EXPANSION} checks");
            return Err(Violation { path: String::new(), message });
        }
        let options = jsonschema::options().offline().should_validate_formats(true);
        options.build(schema).map(Self).map_err(Violation::new)
    }

    /// The first 20 violations, so none if the value is valid.
    pub fn check(&self, value: &Value) -> Vec<Violation> {
        self.0.iter_errors(value).take(MAX_VIOLATIONS).map(Violation::new).collect()
    }
}

/// Counts the schemas that `$ref`s and combinations apply to one value.
struct Expansion<'a> {
    root: &'a Value,
    steps: usize,
}

impl Expansion<'_> {
    fn is_bounded(&mut self, part: &Value) -> bool {
        match part {
            Value::Array(items) => items.iter().all(|item| self.is_bounded(item)),
            Value::Object(fields) => {
                (!fields.contains_key("$ref") || self.follow(part, 0))
                    && fields.values().all(|field| self.is_bounded(field))
            }
            _ => true,
        }
    }

    fn follow(&mut self, schema: &Value, depth: usize) -> bool {
        self.steps += 1;
        let lists = ["allOf", "anyOf", "oneOf"].map(|key| schema[key].as_array());
        let single = ["not", "if", "then", "else"].map(|key| schema.get(key));
        let mut applied = (lists.into_iter().flatten().flatten())
            .chain(single.into_iter().flatten())
            .chain(referent(self.root, schema));
        self.steps <= MAX_EXPANSION
            && (depth == MAX_DEPTH || applied.all(|other| self.follow(other, depth + 1)))
    }
}

/// The part of `root` that the `$ref` of `schema` points to.
pub fn referent<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
}

impl Violation {
    fn new(error: ValidationError) -> Self {
        let value = error.instance().to_string();
        let value = text::shorten(&value, MAX_QUOTED);
        let message = match error.kind() {
            ValidationErrorKind::Enum { options } => {
                let advice = nearest_option(error.instance(), options)
                    .map(|option| format!(" (did you mean {}?)", Value::from(option)));
                format!("{value}{} is not one of {options}", advice.unwrap_or_default())
            }
            ValidationErrorKind::Format { format } if format == "date" => {
                format!("{value} is not a \"date\"; write it as YYYY-MM-DD")
            }
            _ => error.masked_with(value).to_string(),
        };
        let message = text::one_line(&text::shorten(&message, MAX_MESSAGE)).into_owned();
        Self { path: error.instance_path().to_string(), message }
    }
}

fn nearest_option<'a>(given: &Value, options: &'a Value) -> Option<&'a str> {
    let options = options.as_array()?.iter().filter_map(Value::as_str);
    text::nearest(given.as_str()?, options, 1).pop()
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_prefix('/') {
            Some(path) => write!(f, "{}: {}", text::one_line(path), self.message),
            None => f.write_str(&self.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn violations_name_the_place_and_the_cause() {
        let schema = json!({"required": ["city"], "properties": {
            "days": {"type": "integer"}, "day": {"format": "date"},
            "unit": {"enum": ["celsius", "fahrenheit"]},
        }});
        let schema = Schema::new(&schema).unwrap();
        for (value, expected) in [
            (json!({"city": 1}), ""),
            (json!({}), r#""city" is a required property"#),
            (json!({"city": 1, "days": "3"}), r#"days: "3" is not of type "integer""#),
            (
                json!({"city": 1, "day": "soon"}),
                r#"day: "soon" is not a "date"; write it as YYYY-MM-DD"#,
            ),
            (
                json!({"city": 1, "unit": "Celcius"}),
                r#"unit: "Celcius" (did you mean "celsius"?) is not one of ["celsius","fahrenheit"]"#,
            ),
        ] {
            let found: String = schema.check(&value).iter().map(Violation::to_string).collect();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn references_that_multiply_are_refused() {
        let doubling = |levels: usize| {
            let twice =
                |n: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{n}")}); 2]});
            let parts = (1..=levels).map(twice).chain([json!({"type": "object"})]);
            let parts: Value = parts.enumerate().map(|(n, part)| (n.to_string(), part)).collect();
            Schema::new(&json!({"$ref": "#/$defs/0", "$defs": parts}))
        };
        assert!(!doubling(5).unwrap().check(&json!([])).is_empty());
        assert!(doubling(40).err().unwrap().message.contains("expand"));
    }

    #[test]
    fn a_schema_may_refer_only_to_itself() {
        assert!(Schema::new(&json!({"$ref": "#/$defs/a", "$defs": {"a": true}})).is_ok());
        assert!(Schema::new(&json!({"$ref": "file:///no/such/schema.json"})).is_err());
        assert_eq!(Schema::new(&json!({"type": "text"})).err().unwrap().path, "/type");
    }
}
