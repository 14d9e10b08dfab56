//! The HTTP request that an endpoint and an input make.

use serde::Serialize;
use serde_json::Value;
use skillsite_model::{Endpoint, layout};
use url::Url;

use super::{Code, Failure};

/// What a call sends. It holds no header, so it can be shown without giving a secret away.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The URL, with the input in its query where the method has no body.
    #[serde(serialize_with = "as_text")]
    pub url: Url,
    /// The JSON body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Value>,
}

fn as_text<S: serde::Serializer>(url: &Url, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(url.as_str())
}

impl Request {
    pub(super) fn new(
        endpoint: &Endpoint,
        site: Option<&Url>,
        mut input: Value,
    ) -> Result<Self, Failure> {
        let unusable = |cause: &str| {
            let detail = format!("The endpoint `{}` cannot be called: {cause}.", endpoint.url);
            Failure::new(Code::NotCallable, detail)
        };
        let filled = fill_template(&endpoint.url, &mut input)?;
        let mut url =
            Url::options().base_url(site).parse(&filled).map_err(|cause| match cause {
                url::ParseError::RelativeUrlWithoutBase => unusable("it needs a site with a URL"),
                cause => unusable(&cause.to_string()),
            })?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(unusable("it is not an http or https URL"));
        }
        let method = endpoint.method.to_ascii_uppercase();
        match method.as_str() {
            "POST" | "PUT" | "PATCH" => return Ok(Self { method, url, body: Some(input) }),
            "GET" | "HEAD" | "DELETE" => append_query(&mut url, &input)?,
            _ => return Err(unusable(&format!("`{method}` is not a method for calls"))),
        }
        Ok(Self { method, url, body: None })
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

/// Moves the fields that the URL names as `{field}` out of the input and into the URL.
fn fill_template(template: &str, input: &mut Value) -> Result<String, Failure> {
    let (mut url, mut rest, mut used) = (String::new(), template, Vec::new());
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        // Dots and emptiness survive escaping, and would lead to another path.
        let value = input.get(name).filter(|it| !it.is_null()).map(plain);
        let value = value.filter(|it| !matches!(&**it, "" | "." | ".."));
        let value = value.ok_or_else(|| {
            Failure::new(Code::InvalidInput, format!("The endpoint's URL needs a usable `{name}`."))
        })?;
        url.push_str(before);
        url.push_str(&layout::url_path(&value).replace('/', "%2F"));
        used.push(name);
        rest = after;
    }
    if let Some(fields) = input.as_object_mut() {
        fields.retain(|name, _| !used.contains(&name.as_str()));
    }
    Ok(url + rest)
}

fn append_query(url: &mut Url, input: &Value) -> Result<(), Failure> {
    let fields = input.as_object().ok_or_else(|| {
        Failure::new(Code::InvalidInput, "The input goes into a query, so it must be an object.")
    })?;
    for (name, value) in fields {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for value in values.iter().filter(|value| !value.is_null()) {
            url.query_pairs_mut().append_pair(name, &plain(value));
        }
    }
    Ok(())
}

/// A string without its quotes, and anything else as JSON.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
