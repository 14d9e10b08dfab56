//! The input of a call: completed from the skill's schema, then held to it.

use serde_json::{Value, json};
use skillsite_model::{
    Definition,
    validate::{Schema, Violation, referent},
};

use super::{Code, Failure, dates};

/// The most schemas that one walk visits and bytes that it copies: a schema may refer to itself.
const BUDGET: usize = 1_000_000;
/// What each byte of input adds to that, so that a long input is completed to its end.
const BUDGET_PER_BYTE: usize = 64;
const MAX_DEPTH: usize = 64;

/// The input with its defaults filled and its dates made regular. No type is ever converted.
pub(super) fn prepare(definition: &Definition, text: &str) -> Result<Value, Failure> {
    let any = json!({});
    let root = definition.inputs.as_ref().unwrap_or(&any);
    let schema = compile(root, "inputs")?;
    let refuse = |detail: String, violations: Vec<Violation>| {
        Failure::new(Code::InvalidInput, detail).with(|it| {
            it.example = example(definition, root, &schema, &violations);
            it.schema = it.example.is_none().then(|| root.clone());
            it.violations = violations;
        })
    };
    let mut input = parse(text).map_err(|detail| refuse(detail, Vec::new()))?;
    let mut walk = Walk::new(root, BUDGET + BUDGET_PER_BYTE * text.len());
    walk.complete(root, &mut input, 0);
    if walk.budget == 0 {
        let detail = "The skill's `inputs` fills in too many defaults.";
        return Err(Failure::new(Code::NotCallable, detail));
    }
    let violations = schema.check(&input);
    match violations.first() {
        None => Ok(input),
        Some(first) => Err(refuse(format!("{first}."), violations)),
    }
}

fn parse(text: &str) -> Result<Value, String> {
    let input =
        serde_json::from_str(text).map_err(|cause| format!("The input is not JSON: {cause}."))?;
    // A whole number beyond 64 bits is read as the nearest float, which may be another record's id.
    let is_overlong = |digits: &str| digits.len() >= 19 && digits.parse::<i64>().is_err();
    if has_huge_float(&input) && text.split(|c: char| !c.is_ascii_digit()).any(is_overlong) {
        return Err("The input has a whole number that is too large to send exactly.".to_owned());
    }
    Ok(input)
}

fn has_huge_float(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_huge_float),
        Value::Object(fields) => fields.values().any(has_huge_float),
        _ => value.is_f64() && value.as_f64().is_some_and(|it| it.abs() >= i64::MAX as f64),
    }
}

/// A valid input, the author's own if there is one, which also shows each field that was wrong.
fn example(
    definition: &Definition,
    root: &Value,
    schema: &Schema,
    violations: &[Violation],
) -> Option<Value> {
    let is_valid = |input: &Value| schema.check(input).is_empty();
    let mut walk = Walk::new(root, BUDGET);
    let given = definition.examples.iter().filter_map(|example| example.input.clone());
    let mut example = given.chain([walk.sample(root, 0)]).find(is_valid)?;
    for name in violations.iter().filter_map(|violation| violation.path.split('/').nth(1)) {
        let mut wider = example.clone();
        if let Some((fields, property)) = wider.as_object_mut().zip(root["properties"].get(name)) {
            fields.entry(name).or_insert_with(|| walk.sample(property, 0));
        }
        if is_valid(&wider) {
            example = wider;
        }
    }
    Some(example)
}

pub(super) fn compile(schema: &Value, name: &str) -> Result<Schema, Failure> {
    Schema::new(schema).map_err(|cause| {
        Failure::new(Code::NotCallable, format!("The skill's `{name}` is not valid: {cause}."))
    })
}

/// A bounded walk through a schema and its own `$ref`s.
struct Walk<'a> {
    root: &'a Value,
    budget: usize,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Value, budget: usize) -> Self {
        Self { root, budget }
    }

    fn may_enter(&mut self, depth: usize) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0 && depth < MAX_DEPTH
    }

    /// A copy of one of the schema's own values, which uses up as much budget as it is long.
    fn copy(&mut self, value: &Value) -> Value {
        self.budget = self.budget.saturating_sub(value.to_string().len());
        value.clone()
    }

    fn complete(&mut self, schema: &'a Value, value: &mut Value, depth: usize) {
        if !self.may_enter(depth) {
            return;
        }
        let parts = schema["allOf"].as_array().into_iter().flatten();
        for part in parts.chain(referent(self.root, schema)).chain(non_null_branch(schema)) {
            self.complete(part, value, depth + 1);
        }
        match value {
            Value::Object(fields) => {
                for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                    let default = property.get("default");
                    let default = default.or_else(|| referent(self.root, property)?.get("default"));
                    // `default: null` is how many schemas say that a field may be left out.
                    if let Some(default) = default.filter(|default| !default.is_null()) {
                        fields.entry(name).or_insert_with(|| self.copy(default));
                    }
                    if let Some(field) = fields.get_mut(name) {
                        self.complete(property, field, depth + 1);
                    }
                }
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.complete(&schema["items"], item, depth + 1));
            }
            Value::String(text) => {
                if let Some(regular) = dates::respell(&schema["format"], text) {
                    *text = regular;
                }
            }
            _ => {}
        }
    }

    /// A value that the schema is likely to accept, from the author's own where there are any.
    fn sample(&mut self, schema: &'a Value, depth: usize) -> Value {
        let own = [&schema["examples"][0], &schema["example"], &schema["default"]];
        let mut own = own.into_iter().chain([&schema["const"], &schema["enum"][0]]);
        if !self.may_enter(depth) {
            return Value::Null;
        }
        if let Some(value) = own.find(|value| !value.is_null()) {
            return self.copy(value);
        }
        if let Some(other) = referent(self.root, schema).or_else(|| non_null_branch(schema)) {
            return self.sample(other, depth + 1);
        }
        match (schema["type"].as_str().or(schema["type"][0].as_str()), schema["format"].as_str()) {
            (_, Some("date")) => json!("2027-01-31"),
            (_, Some("date-time")) => json!("2027-01-31T09:00:00Z"),
            (_, Some("email")) => json!("name@example.com"),
            (_, Some("uri")) => json!("https://example.com/"),
            (Some("string"), _) => json!("text"),
            (Some("integer" | "number"), _) => {
                let above = schema["exclusiveMinimum"].as_i64().map(|it| it.saturating_add(1));
                let bound = schema.get("minimum").or(schema.get("maximum"));
                above.map(Value::from).or(bound.cloned()).unwrap_or(json!(1))
            }
            (Some("boolean"), _) => json!(true),
            (Some("array"), _) => json!([self.sample(&schema["items"], depth + 1)]),
            _ => (schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str))
                .map(|name| (name, self.sample(&schema["properties"][name], depth + 1)))
                .collect(),
        }
    }
}

/// The `X` of `anyOf: [X, {type: null}]`, the usual spelling of an optional field.
fn non_null_branch(schema: &Value) -> Option<&Value> {
    match &schema.get("anyOf").or(schema.get("oneOf"))?.as_array()?[..] {
        [branch, null] | [null, branch] if null["type"] == "null" => Some(branch),
        _ => None,
    }
}
