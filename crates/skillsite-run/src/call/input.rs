//! The input of a call: completed from the skill's schema, then held to it.

use serde_json::{Value, json};
use skillsite_model::Definition;
use skillsite_schema::{Part, Validator, View, Violation};

use super::{Code, Failure, dates};

const TOO_LARGE: &str = "The input has a whole number that is too large to send exactly.";

/// A skill's `inputs`, compiled.
pub(super) struct Inputs {
    schema: Value,
    validator: Validator,
}

impl Inputs {
    pub(super) fn new(definition: &Definition) -> Result<Self, Failure> {
        let schema = definition.inputs.clone().unwrap_or_else(|| json!({}));
        Ok(Self { validator: compile(&schema, "inputs")?, schema })
    }

    /// The input with its defaults filled, and its dates and integers made regular. No type is ever
    /// converted.
    pub(super) fn check(&self, definition: &Definition, text: &str) -> Result<Value, Failure> {
        let view = View::new(&self.schema);
        let refuse = |detail: String, violations: Vec<Violation>| {
            Failure::new(Code::InvalidInput, detail).with(|it| {
                it.example = example(definition, view.root(), &self.validator, &violations);
                it.schema = it.example.is_none().then(|| self.schema.clone());
                it.violations = violations;
            })
        };
        let mut input = parse(text).map_err(|detail| refuse(detail, Vec::new()))?;
        if view.root().complete(&mut input, dates::respell).is_err() {
            let detail = "The skill's `inputs` fills in too many defaults.";
            return Err(Failure::new(Code::NotCallable, detail));
        }
        view.root().respell_integers(&mut input);
        let violations = self.validator.check(&input);
        match violations.first() {
            None => Ok(input),
            Some(first) => Err(refuse(format!("{first}."), violations)),
        }
    }
}

fn parse(text: &str) -> Result<Value, String> {
    let input =
        serde_json::from_str(text).map_err(|cause| format!("The input is not JSON: {cause}."))?;
    // A whole number beyond 64 bits is read as the nearest float, which may be another record's id.
    let is_overlong = |digits: &str| digits.len() >= 19 && digits.parse::<i64>().is_err();
    if has_huge_float(&input) && text.split(|c: char| !c.is_ascii_digit()).any(is_overlong) {
        return Err(TOO_LARGE.to_owned());
    }
    Ok(input)
}

/// The text of an input that was parsed elsewhere, where a huge number may have lost digits.
pub(super) fn exact_text(input: &Value) -> Result<String, Failure> {
    if has_huge_float(input) {
        return Err(Failure::new(Code::InvalidInput, TOO_LARGE));
    }
    Ok(input.to_string())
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
    root: Part,
    schema: &Validator,
    violations: &[Violation],
) -> Option<Value> {
    let mut given = definition.examples.iter().filter_map(|example| example.input.clone());
    let mut example = given.find(|input| schema.accepts(input)).or_else(|| root.sample(schema))?;
    let wrong: Vec<&str> = violations.iter().filter_map(|it| it.path.split('/').nth(1)).collect();
    for field in root.fields() {
        if !wrong.contains(&field.name) || example.get(field.name).is_some() {
            continue;
        }
        for guess in field.schema.guesses() {
            let mut wider = example.clone();
            if let Some(fields) = wider.as_object_mut() {
                fields.insert(field.name.to_owned(), guess);
            }
            if schema.accepts(&wider) {
                example = wider;
                break;
            }
        }
    }
    Some(example)
}

pub(super) fn compile(schema: &Value, name: &str) -> Result<Validator, Failure> {
    Validator::new(schema).map_err(|cause| {
        Failure::new(Code::NotCallable, format!("The skill's `{name}` is not valid: {cause}."))
    })
}
