//! The arguments of any tool: their schema, and how a model's JSON is read.

use rmcp::model::JsonObject;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillsite_model::{Problem, ProblemCode, text};

pub(crate) fn schema<A: JsonSchema>() -> JsonObject {
    let generator =
        SchemaSettings::draft2020_12().with(|it| it.meta_schema = None).into_generator();
    let mut schema = generator.into_root_schema_for::<A>().as_object().cloned().unwrap_or_default();
    schema.shift_remove("title");
    schema.shift_remove("description");
    schema
}

pub(crate) fn read<A: DeserializeOwned>(arguments: &JsonObject) -> Result<A, Box<Problem>> {
    // Models often fill in an argument that they mean to leave out.
    let mut given = arguments.clone();
    given.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    A::deserialize(Value::Object(given)).map_err(|error| {
        let detail =
            format!("The arguments are wrong: {}.", text::shorten(&error.to_string(), 300));
        let hint = "Follow the tool's input schema.";
        Box::new(Problem::new(ProblemCode::InvalidParameter, detail, hint))
    })
}
