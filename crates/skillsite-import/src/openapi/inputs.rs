//! An operation's parameters and body, as one object of inputs and the place of each.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use skillsite_model::{
    Endpoint, JsonObject,
    endpoint::{Body, BodyFormat, Parameter, Place, Style},
};

use super::{
    document::{Document, Operation, entries, items},
    media::{self, Media},
    names::Names,
    schema::{Converter, Detail, Direction, Unusable, conjuncts, hidden_fields},
    wording::{Wording, drop_shown_values, names_a_secret},
};

/// Headers that the request's other parts decide.
const IGNORED_HEADERS: &[&str] =
    &["accept", "accept-encoding", "authorization", "content-length", "content-type", "host"];
/// A body's fields become inputs of their own if its schema says no more than this.
const PLAIN_OBJECT: &[&str] =
    &["type", "properties", "required", "description", "examples", "additionalProperties"];

/// The inputs of an operation.
pub(super) struct Inputs {
    pub(super) schema: Value,
    /// The description's own examples of the body, each as the inputs that it would be.
    pub(super) body_examples: Vec<JsonObject>,
}

/// Gives the inputs, and adds their places to the endpoint. `accept` is the media type to ask for.
pub(super) fn of(
    document: &Document,
    operation: &Operation,
    wording: &Wording,
    accept: Option<&str>,
    names: Names,
    endpoint: &mut Endpoint,
) -> Result<Inputs, Unusable> {
    let mut builder = Builder {
        document,
        wording,
        converter: Converter::new(document, wording, Direction::Request, Detail::Whole),
        endpoint,
        names,
        properties: JsonObject::new(),
        required: Vec::new(),
        body_fields: JsonObject::new(),
        required_fields: Vec::new(),
        is_closed: true,
    };
    // The body comes first, since its fields keep their names where two new ones clash.
    let body_examples = builder.add_body(document.resolve(&operation.json["requestBody"])?)?;
    builder.add_parameters(operation)?;
    if let Some(accept) = accept {
        let input = builder.names.take(Place::Header, "accept");
        let schema = json!({"type": "string", "const": accept, "default": accept});
        builder.place(&input, "accept", Parameter::new(Place::Header));
        builder.properties.insert(input, schema);
    }
    Ok(Inputs { schema: builder.finish()?, body_examples })
}

struct Builder<'a, 'e> {
    document: &'a Document,
    wording: &'a Wording,
    converter: Converter<'a>,
    endpoint: &'e mut Endpoint,
    names: Names,
    /// The inputs that are parameters.
    properties: JsonObject,
    required: Vec<Value>,
    /// The inputs that make the body.
    body_fields: JsonObject,
    required_fields: Vec<Value>,
    /// Whether an input that is not declared is a mistake.
    is_closed: bool,
}

impl<'a> Builder<'a, '_> {
    fn add_body(&mut self, body: &'a Value) -> Result<Vec<JsonObject>, Unusable> {
        let is_required = body["required"] == true;
        let takes_none = matches!(self.endpoint.method.as_str(), "GET" | "HEAD");
        if entries(&body["content"]).next().is_none() || (takes_none && !is_required) {
            self.set_body(Body::new(BodyFormat::None));
            return Ok(Vec::new());
        }
        let offered = media::usable(&body["content"]);
        let Some(media) = offered.iter().find(|media| self.can_write(media)) else {
            let names = media::names(&body["content"]);
            return Err(format!("its body is {names}, which a call cannot write").into());
        };
        let mut declared = Body::new(media.format);
        let usual_type = declared.content_type().to_owned();
        declared.media_type = media.name.filter(|it| *it != usual_type).map(str::to_owned);

        let mut schema = self.converter.convert_top(&media.json["schema"])?;
        let mut examples = self.examples(media.json);
        examples.extend(schema.get("examples").map(items).unwrap_or_default().iter().cloned());
        for example in &mut examples {
            self.drop_unsent(&media.json["schema"], example);
        }
        if media.format != BodyFormat::Text && has_plain_fields(&schema, body) {
            self.set_body(declared);
            let inputs = self.add_fields(schema, media)?;
            let as_inputs = |example: &Value| {
                let fields = entries(example).map(|(name, value)| {
                    (inputs.get(name).map_or(name, String::as_str).to_owned(), value.clone())
                });
                fields.collect()
            };
            return Ok(examples.iter().filter(|it| it.is_object()).map(as_inputs).collect());
        }
        if media.format == BodyFormat::Text {
            schema.entry("type").or_insert(json!("string"));
        }
        if let Some(description) = self.wording.prose(&body["description"]) {
            schema.insert("description".to_owned(), description.into());
        }
        let input = self.names.take(Place::Body, "body");
        self.set_body(Body { input: Some(input.clone()), ..declared });
        self.body_fields.insert(input.clone(), schema.into());
        self.required_fields.extend(is_required.then(|| json!(input)));
        let as_inputs = |example| JsonObject::from_iter([(input.clone(), example)]);
        Ok(examples.into_iter().map(as_inputs).collect())
    }

    /// Text can be written only where the input is that text, and not a tree of XML.
    fn can_write(&self, media: &Media) -> bool {
        let schema = self.document.resolve(&media.json["schema"]).unwrap_or(&Value::Null);
        media.format != BodyFormat::Text || schema.is_null() || schema["type"] == "string"
    }

    fn set_body(&mut self, body: Body) {
        if body != self.endpoint.effective_body() {
            self.endpoint.body = Some(body);
        }
    }

    /// Makes an input of each field, and gives its name by the field's.
    fn add_fields(
        &mut self,
        schema: JsonObject,
        media: &Media,
    ) -> Result<HashMap<String, String>, String> {
        let schema = Value::Object(schema);
        self.is_closed = schema["additionalProperties"] == false;
        let mut inputs = HashMap::new();
        for (name, field) in entries(&schema["properties"]) {
            let input = self.names.take(Place::Body, name);
            let encoding = &media.json["encoding"][name];
            let has_style = encoding.get("style").or(encoding.get("explode")).is_some();
            if media.format == BodyFormat::Form && has_style {
                self.place(&input, name, styled(Place::Body, encoding)?);
            } else if input != name {
                self.place(&input, name, Parameter::new(Place::Body));
            }
            self.body_fields.insert(input.clone(), field.clone());
            inputs.insert(name.to_owned(), input);
        }
        for name in items(&schema["required"]).iter().filter_map(Value::as_str) {
            self.required_fields.push(inputs.get(name).map_or(name, String::as_str).into());
        }
        Ok(inputs)
    }

    fn add_parameters(&mut self, operation: &Operation<'a>) -> Result<(), Unusable> {
        let mut unfilled: HashSet<String> =
            self.endpoint.placeholders().map(str::to_owned).collect();
        let mut seen = HashSet::new();
        let mut chosen = Vec::new();
        // The operation's own parameters override the path's.
        let shared = items(&operation.path_item["parameters"]);
        for parameter in shared.iter().chain(items(&operation.json["parameters"])).rev() {
            let parameter = self.document.resolve(parameter)?;
            let (name, place) = name_and_place(parameter)?;
            let key =
                if place == Place::Header { name.to_ascii_lowercase() } else { name.to_owned() };
            let is_ignored = match place {
                Place::Path => !unfilled.remove(name),
                Place::Header if IGNORED_HEADERS.contains(&key.as_str()) => true,
                _ => self.is_key(place, name),
            };
            if !is_ignored && seen.insert((place, key)) {
                chosen.push((name, place, parameter));
            }
        }
        chosen.reverse();
        chosen.sort_by_key(|(_, place, _)| *place != Place::Path);

        let undeclared = self.endpoint.placeholders().filter(|name| unfilled.remove(*name));
        for name in undeclared.map(str::to_owned).collect::<Vec<_>>() {
            let input = self.names.take(Place::Path, &name);
            self.place(&input, &name, Parameter::new(Place::Path));
            self.required.push(input.as_str().into());
            self.properties.insert(input, json!({"type": "string"}));
        }
        for (name, place, parameter) in chosen {
            self.add_parameter(name, place, parameter)?;
        }
        Ok(())
    }

    fn is_key(&self, place: Place, name: &str) -> bool {
        let mut slots = self.endpoint.auth.iter().map(|auth| auth.slot());
        slots.any(|slot| slot.0 == place && slot.1.eq_ignore_ascii_case(name))
    }

    fn add_parameter(&mut self, name: &str, place: Place, json: &'a Value) -> Result<(), Unusable> {
        let mut parameter = styled(place, json)?;
        let mut holder = json;
        if let Some(media) = media::usable(&json["content"]).first() {
            holder = media.json;
            parameter.style = (media.format == BodyFormat::Json).then_some(Style::Json);
        }
        let mut schema = self.converter.convert_top(&holder["schema"])?;
        if schema.is_empty() {
            schema.insert("type".to_owned(), json!("string"));
        }
        if let Some(description) = self.wording.prose(&json["description"]) {
            schema.insert("description".to_owned(), description.into());
        }
        if let Some(example) = self.examples(holder).first() {
            schema.insert("examples".to_owned(), json!([example]));
        }
        if names_a_secret(name) {
            drop_shown_values(&mut schema);
        }
        let input = self.names.take(place, name);
        self.place(&input, name, parameter);
        if place == Place::Path || json["required"] == true {
            self.required.push(input.as_str().into());
        }
        self.properties.insert(input, schema.into());
        Ok(())
    }

    fn place(&mut self, input: &str, name: &str, mut parameter: Parameter) {
        if input != name {
            parameter.name = Some(name.to_owned());
        }
        if parameter.place == Place::Path {
            self.endpoint.url =
                self.endpoint.url.replace(&format!("{{{name}}}"), &format!("{{{input}}}"));
        }
        self.endpoint.parameters.insert(input.to_owned(), parameter);
    }

    /// The `example` and the `examples` of a parameter or a media type.
    fn examples(&self, holder: &Value) -> Vec<Value> {
        let named =
            entries(&holder["examples"]).filter_map(|(_, it)| self.document.resolve(it).ok());
        let all = [&holder["example"]].into_iter().chain(named.map(|it| &it["value"]));
        all.filter(|example| self.wording.may_show(example)).cloned().collect()
    }

    /// One example often serves for both the request and the response, and may hold a secret.
    fn drop_unsent(&self, schema: &Value, example: &mut Value) {
        for part in conjuncts(self.document, schema) {
            match example {
                Value::Object(fields) => {
                    let hidden = hidden_fields(self.document, part, Direction::Request);
                    fields
                        .retain(|name, _| !hidden.contains(name.as_str()) && !names_a_secret(name));
                    for (name, value) in fields {
                        self.drop_unsent(&part["properties"][name], value);
                    }
                }
                Value::Array(values) => {
                    for value in values {
                        self.drop_unsent(&part["items"], value);
                    }
                }
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Result<Value, Unusable> {
        self.properties.extend(self.body_fields);
        self.required.extend(self.required_fields);
        let mut root = JsonObject::from_iter([("type".to_owned(), json!("object"))]);
        if !self.required.is_empty() {
            root.insert("required".to_owned(), self.required.into());
        }
        root.insert("properties".to_owned(), self.properties.into());
        if self.is_closed {
            root.insert("additionalProperties".to_owned(), false.into());
        }
        self.converter.finish(root)
    }
}

fn has_plain_fields(schema: &JsonObject, body: &Value) -> bool {
    let is_object = schema.get("type").is_none_or(|it| it == "object" || it[0] == "object");
    is_object
        && schema.contains_key("properties")
        && schema.keys().all(|keyword| PLAIN_OBJECT.contains(&keyword.as_str()))
        && schema.get("additionalProperties").is_none_or(Value::is_boolean)
        // Otherwise its fields are required only if there is a body at all.
        && (body["required"] == true || !schema.contains_key("required"))
}

fn name_and_place(parameter: &Value) -> Result<(&str, Place), String> {
    let name = parameter["name"].as_str().ok_or("a parameter has no name")?;
    match serde_json::from_value(parameter["in"].clone()) {
        Ok(place) if place != Place::Body => Ok((name, place)),
        _ => Err(format!("the parameter `{name}` is not in the path, query, a header or a cookie")),
    }
}

/// A parameter with the declared style, where that is not the usual one.
fn styled(place: Place, json: &Value) -> Result<Parameter, String> {
    let mut parameter = Parameter::new(place);
    let style: Option<Style> = serde_json::from_value(json["style"].clone())
        .map_err(|_| format!("{} is not a style", json["style"]))?;
    parameter.style = style.filter(|style| *style != parameter.effective_style());
    parameter.explode = json["explode"].as_bool().filter(|it| *it != parameter.explodes());
    Ok(parameter)
}
