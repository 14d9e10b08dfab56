//! `endpoint`: how a skill is called over HTTP.

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error};
use skillsite_frontmatter::Node;
use skillsite_model::{
    Endpoint, Timeouts,
    endpoint::{Auth, Body, BodyFormat, Parameter},
};

use super::values::{FieldResult, Fields, count, flag, invalid, list, text};
use crate::header;

const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
const KNOWN: &str =
    "`url`, `method`, `parameters`, `body`, `auth`, `timeouts`, `retries` and `idempotent`";

/// Whether a value is meant as our `endpoint`, even if it cannot be read. Other tools use the key
/// for a bare address.
pub(crate) fn is_endpoint(node: &Node) -> bool {
    let entries = node.entries().unwrap_or_default();
    ["url", "method", "timeouts", "retries", "idempotent"]
        .iter()
        .any(|key| header::find(entries, key).is_some())
}

pub(super) fn read(source: &str, node: &Node) -> FieldResult<Endpoint> {
    let mut fields = Fields::nested(source, node, &format!("a map with {KNOWN}"))?;
    let url = fields.take(&["url"], url);
    let method = fields.take(&["method"], method).unwrap_or_else(|| "POST".to_owned());
    let timeouts = fields.take(&["timeouts"], |node| timeouts(source, node));
    let retries = fields.take(&["retries"], count);
    let idempotent = fields.take(&["idempotent"], flag);
    let parameters = fields.take(&["parameters"], |node| parameters(source, node));
    let body = fields.take(&["body"], |node| body(source, node));
    let auth = fields.take(&["auth"], |node| list(node, |item| auth(source, item)));
    fields.finish_closed(KNOWN)?;
    let url = url.map_or_else(|| invalid(node, "expected a `url`"), Ok)?;
    let endpoint = Endpoint {
        url,
        method,
        timeouts,
        retries,
        idempotent,
        parameters: parameters.unwrap_or_default(),
        body,
        auth: auth.unwrap_or_default(),
    };
    match endpoint.check() {
        Ok(()) => Ok(endpoint),
        Err(cause) => invalid(node, cause),
    }
}

fn parameters(source: &str, node: &Node) -> FieldResult<IndexMap<String, Parameter>> {
    let Some(entries) = node.entries() else {
        return invalid(node, "expected one input a line, such as `limit: query`");
    };
    entries.iter().map(|entry| Ok((entry.key.clone(), parameter(source, &entry.value)?))).collect()
}

fn parameter(source: &str, node: &Node) -> FieldResult<Parameter> {
    const KNOWN: &str =
        "a place such as `query`, or a map with `in`, `name`, `style` and `explode`";
    if node.text().is_some() {
        return choice(node).map(Parameter::new);
    }
    let mut fields = Fields::nested(source, node, KNOWN)?;
    let place = fields.take(&["in"], choice);
    let name = fields.take(&["name"], text);
    let style = fields.take(&["style"], choice);
    let explode = fields.take(&["explode"], flag);
    fields.finish_closed(KNOWN)?;
    let Some(place) = place else { return invalid(node, "expected `in`") };
    Ok(Parameter { place, name, style, explode })
}

fn body(source: &str, node: &Node) -> FieldResult<Body> {
    const KNOWN: &str = "a format such as `form`, or a map with `format`, `input` and `media_type`";
    if node.text().is_some() {
        return choice(node).map(Body::new);
    }
    let mut fields = Fields::nested(source, node, KNOWN)?;
    let format = fields.take(&["format"], choice).unwrap_or(BodyFormat::Json);
    let input = fields.take(&["input"], text);
    let media_type = fields.take(&["media_type"], text);
    fields.finish_closed(KNOWN)?;
    Ok(Body { format, input, media_type })
}

fn auth(source: &str, node: &Node) -> FieldResult<Auth> {
    const KNOWN: &str = "a map with `type`, `env`, `name` and `optional`";
    let mut fields = Fields::nested(source, node, KNOWN)?;
    let kind = fields.take(&["type"], choice);
    let env = fields.take(&["env"], text);
    let name = fields.take(&["name"], text);
    let optional = fields.take(&["optional"], flag).unwrap_or_default();
    fields.finish_closed(KNOWN)?;
    match (kind, env) {
        (Some(kind), Some(env)) => Ok(Auth { kind, name, env, optional }),
        _ => invalid(node, "expected `type` and `env`, as in `{type: bearer, env: PETS_TOKEN}`"),
    }
}

/// A variant of an enum, by its published name.
fn choice<T: DeserializeOwned>(node: &Node) -> FieldResult<T> {
    let chosen: Result<T, Error> = T::deserialize(text(node)?.into_deserializer());
    chosen.or_else(|error| invalid(node, error.to_string().replace("variant", "value")))
}

fn url(node: &Node) -> FieldResult<String> {
    let url = text(node)?;
    let scheme = url.split(['/', '?']).next().and_then(|start| start.split_once(':'));
    let is_web = scheme
        .is_none_or(|(scheme, _)| matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https"));
    if is_web && !url.is_empty() && !url.contains(|c: char| c.is_whitespace() || c.is_control()) {
        Ok(url)
    } else {
        invalid(node, "expected an http or https URL, or a path such as `/api/calc`")
    }
}

fn method(node: &Node) -> FieldResult<String> {
    let method = text(node)?.to_ascii_uppercase();
    if METHODS.contains(&method.as_str()) {
        Ok(method)
    } else {
        invalid(node, format!("expected one of {}", METHODS.join(", ")))
    }
}

pub(super) fn timeouts(source: &str, node: &Node) -> FieldResult<Timeouts> {
    const KNOWN: &str = "`soft`, `hard` and `total`, each a time such as `2s` or `500ms`";
    let mut fields = Fields::nested(source, node, KNOWN)?;
    let mut limit =
        |key, key_ms| fields.take(&[key], milliseconds).or_else(|| fields.take(&[key_ms], count));
    let timeouts = Timeouts {
        soft_ms: limit("soft", "soft_ms"),
        hard_ms: limit("hard", "hard_ms"),
        total_ms: limit("total", "total_ms"),
    };
    fields.finish_closed(KNOWN).map(|()| timeouts)
}

/// A bare number could be seconds or milliseconds, so it is refused.
fn milliseconds(node: &Node) -> FieldResult<u64> {
    let typed = text(node)?;
    let units = [("ms", 1.0), ("s", 1e3), ("min", 6e4), ("m", 6e4)];
    let time = units.into_iter().find_map(|(unit, factor)| {
        Some(typed.strip_suffix(unit)?.trim().parse::<f64>().ok()? * factor)
            .filter(|ms| (1.0..=1e9).contains(ms))
    });
    time.map_or_else(
        || invalid(node, "expected a time with its unit, such as `2s` or `500ms`"),
        |ms| Ok(ms.round() as u64),
    )
}
