//! Writes integers without a fraction. JSON Schema takes `5.0` for one, and most services do not.

use serde_json::Value;

use crate::Part;

/// Beyond this, a float no longer tells one whole number from the next.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

impl Part<'_> {
    /// Turns each whole float into an integer, wherever some schema of the value asks for one.
    pub fn respell_integers(self, value: &mut Value) {
        respell(vec![self], value);
    }
}

fn respell(schemas: Vec<Part>, value: &mut Value) {
    // Alternatives count too, since whatever takes `5.0` also takes `5`.
    let schemas = Part::reach(schemas, Part::in_place);
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                respell(schemas.iter().flat_map(|it| of_field(*it, name)).collect(), field);
            }
        }
        Value::Array(items) => {
            for (position, item) in items.iter_mut().enumerate() {
                respell(schemas.iter().filter_map(|it| it.item(position)).collect(), item);
            }
        }
        Value::Number(number) if number.is_f64() => {
            if let Some(float) = number.as_f64()
                && float.fract() == 0.0
                && float.abs() < MAX_EXACT
                && schemas.iter().any(|schema| asks_for_integer(*schema, float as i64))
            {
                *number = (float as i64).into();
            }
        }
        _ => {}
    }
}

/// The schemas that may hold for a field.
fn of_field<'a>(schema: Part<'a>, name: &str) -> Vec<Part<'a>> {
    if let Some(property) = schema.property(name) {
        return vec![property];
    }
    let by_pattern = schema.named("patternProperties").map(|(_, part)| part);
    by_pattern.chain(schema.child("additionalProperties")).collect()
}

fn asks_for_integer(schema: Part, integer: i64) -> bool {
    schema.types().contains(&"integer")
        || schema.allowed_values().is_some_and(|values| values.contains(&integer.into()))
}
