//! The HTTP request that an endpoint and an input make.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use skillsite_model::{
    Endpoint, JsonObject,
    endpoint::{Body, BodyFormat, Parameter, Place},
    to_json,
};
use url::Url;

use super::style::{self, Pair};
use crate::call::{Code, Failure};

/// What a call sends. It holds no key, so it can be shown without giving a secret away.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The URL, with the inputs that go into its path and query.
    #[serde(serialize_with = "as_text")]
    pub url: Url,
    /// The headers that inputs fill, by their names in lower case.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// The body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Content>,
}

/// What a body holds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Content {
    /// A JSON value.
    Json(Value),
    /// A form or other text.
    Text(String),
}

impl Content {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Json(value) => to_json(value),
            Self::Text(text) => text.clone().into_bytes(),
        }
    }
}

fn as_text<S: serde::Serializer>(url: &Url, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(url.as_str())
}

impl Request {
    pub(super) fn new(
        endpoint: &Endpoint,
        site: Option<&Url>,
        input: Value,
    ) -> Result<Self, Failure> {
        let unusable = |cause: &str| {
            let detail = format!("The endpoint `{}` cannot be called: {cause}.", endpoint.url);
            Failure::new(Code::NotCallable, detail)
        };
        endpoint.check().map_err(|cause| unusable(&cause))?;
        let filled = fill_template(endpoint, &input)?;
        let url = Url::options().base_url(site).parse(&filled).map_err(|cause| match cause {
            url::ParseError::RelativeUrlWithoutBase => unusable("it needs a site with a URL"),
            cause => unusable(&cause.to_string()),
        })?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(unusable("it is not an http or https URL"));
        }
        let method = endpoint.method.to_ascii_uppercase();
        if !matches!(method.as_str(), "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE") {
            return Err(unusable(&format!("`{method}` is not a method for calls")));
        }

        let mut request = Self { method, url, headers: BTreeMap::new(), body: None };
        let is_all_body = endpoint.parameters.is_empty()
            && endpoint.effective_body() == Body::new(BodyFormat::Json);
        match input {
            Value::Object(inputs) => request.place(endpoint, inputs)?,
            other if is_all_body => request.body = Some(Content::Json(other)),
            _ => return Err(invalid("The input goes into a query, so it must be an object.")),
        }
        Ok(request)
    }

    /// Puts each input that is not in the URL's template where the endpoint wants it.
    fn place(&mut self, endpoint: &Endpoint, inputs: JsonObject) -> Result<(), Failure> {
        let body = endpoint.effective_body();
        let rest = if body.has_fields() { Place::Body } else { Place::Query };
        let (mut query, mut cookies, mut form) = (Vec::new(), Vec::new(), Vec::new());
        let mut fields = JsonObject::new();
        for (input, value) in inputs {
            if endpoint.placeholders().any(|name| name == input) {
                continue;
            }
            if body.input.as_ref() == Some(&input) {
                self.body = Some(whole_body(body.format, value)?);
                continue;
            }
            let parameter = endpoint.parameters.get(&input);
            let name = parameter.and_then(|it| it.name.as_deref()).unwrap_or(&input);
            let pairs = || match parameter {
                Some(parameter) => style::pairs(name, &value, parameter),
                None => style::repeated(name, &value),
            };
            match (parameter.map_or(rest, |it| it.place), parameter) {
                (Place::Body, _) if body.format == BodyFormat::Json => {
                    if fields.insert(name.to_owned(), value).is_some() {
                        return Err(invalid(format!("Two inputs give the body's `{name}`.")));
                    }
                }
                _ if value.is_null() => {}
                (Place::Header, Some(parameter)) => self.add_header(name, &value, parameter)?,
                (Place::Body, _) => form.extend(pairs()),
                (Place::Cookie, _) => cookies.extend(pairs()),
                _ => query.extend(pairs()),
            }
        }

        let own: Vec<String> = self.url.query_pairs().map(|(name, _)| name.into_owned()).collect();
        refuse_fixed_names(endpoint, Place::Query, &own, &query)?;
        refuse_fixed_names(endpoint, Place::Cookie, &[], &cookies)?;
        append_query(&mut self.url, &query);
        for (name, value) in &cookies {
            // A cookie is no form: `+` would stay a plus.
            append_cookie(&mut self.headers, &style::escape(name), &value.replace('+', "%20"));
        }
        match body.format {
            _ if !body.has_fields() => {}
            BodyFormat::Form => self.body = Some(Content::Text(style::join(&form))),
            _ => self.body = Some(Content::Json(fields.into())),
        }
        Ok(())
    }

    fn add_header(
        &mut self,
        name: &str,
        value: &Value,
        parameter: &Parameter,
    ) -> Result<(), Failure> {
        let text = style::header(value, parameter);
        if !is_header_value(&text) {
            return Err(invalid(format!("The header `{name}` can hold only printable ASCII.")));
        }
        self.headers.insert(name.to_ascii_lowercase(), text);
        Ok(())
    }

    /// `host`, or `host:port` where the port is not the scheme's own.
    pub fn host(&self) -> &str {
        &self.url[url::Position::BeforeHost..url::Position::AfterPort]
    }

    /// Whether the user's word for a host covers this one. A bare host covers all of its ports.
    pub(super) fn is_to(&self, allowed: &str) -> bool {
        let host = self.url.host_str().unwrap_or_default();
        let with_port = format!("{host}:{}", self.url.port_or_known_default().unwrap_or_default());
        [host, &with_port, &self.url.origin().ascii_serialization()]
            .iter()
            .any(|spelling| spelling.eq_ignore_ascii_case(allowed.trim_end_matches('/')))
    }
}

fn invalid(detail: impl Into<String>) -> Failure {
    Failure::new(Code::InvalidInput, detail)
}

pub(super) fn is_header_value(text: &str) -> bool {
    text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}

/// The URL, with the inputs that it names as `{input}`.
fn fill_template(endpoint: &Endpoint, input: &Value) -> Result<String, Failure> {
    let mut url = String::new();
    let mut rest = endpoint.url.as_str();
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        let text = match (input.get(name), endpoint.parameters.get(name)) {
            (None | Some(Value::Null), _) => String::new(),
            (Some(value), None) => style::escape(&style::plain(value)),
            (Some(value), Some(parameter)) => {
                style::segment(parameter.name.as_deref().unwrap_or(name), value, parameter)
            }
        };
        // Dots and emptiness survive escaping, and would lead to another path.
        if matches!(text.as_str(), "" | "." | "..") {
            return Err(invalid(format!("The endpoint's URL needs a usable `{name}`.")));
        }
        url.push_str(before);
        url.push_str(&text);
        rest = after;
    }
    Ok(url + rest)
}

fn whole_body(format: BodyFormat, value: Value) -> Result<Content, Failure> {
    match (format, value) {
        (BodyFormat::Json, value) => Ok(Content::Json(value)),
        (BodyFormat::Form, Value::Object(fields)) => {
            let pairs = fields.iter().flat_map(|(name, value)| style::repeated(name, value));
            Ok(Content::Text(style::join(&pairs.collect::<Vec<_>>())))
        }
        (BodyFormat::Form, _) => Err(invalid("The body is a form, so it must be an object.")),
        (_, value) => Ok(Content::Text(style::plain(&value))),
    }
}

/// A server takes the first or the last of two values, so an input may not repeat a name that the
/// endpoint gives itself. Some servers ignore case, and some read `name[]` as `name`.
fn refuse_fixed_names(
    endpoint: &Endpoint,
    place: Place,
    own: &[String],
    pairs: &[Pair],
) -> Result<(), Failure> {
    let keys = endpoint.auth.iter().map(|auth| auth.slot()).filter(|slot| slot.0 == place);
    for fixed in keys.map(|(_, name)| name).chain(own.iter().map(String::as_str)) {
        for (name, _) in pairs {
            let stem = name.split('[').next().unwrap_or_default();
            if name.eq_ignore_ascii_case(fixed) || stem.eq_ignore_ascii_case(fixed) {
                return Err(invalid(format!("The endpoint sets `{fixed}`, so no input can.")));
            }
        }
    }
    Ok(())
}

pub(super) fn append_query(url: &mut Url, pairs: &[Pair]) {
    if pairs.is_empty() {
        return;
    }
    let query = match url.query() {
        None | Some("") => style::join(pairs),
        Some(own) => format!("{own}&{}", style::join(pairs)),
    };
    url.set_query(Some(&query));
}

pub(super) fn append_cookie(headers: &mut BTreeMap<String, String>, name: &str, value: &str) {
    let line = headers.entry("cookie".to_owned()).or_default();
    let separator = if line.is_empty() { "" } else { "; " };
    line.push_str(&format!("{separator}{name}={value}"));
}
