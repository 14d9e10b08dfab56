//! Writes one input in one of OpenAPI's styles. Delimiters are ours, and all else is escaped.

use serde_json::Value;
use skillsite_model::{
    endpoint::{Parameter, Style},
    layout,
};

/// A name as it reads, and a value that is escaped for a URL.
pub(super) type Pair = (String, String);

/// A string without its quotes, and anything else as JSON.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Leaves only the characters that have no meaning anywhere in a URL.
pub(super) fn escape(text: &str) -> String {
    layout::url_path(text).replace('/', "%2F")
}

/// The text for a path.
pub(super) fn segment(name: &str, value: &Value, parameter: &Parameter) -> String {
    let items = items(value, parameter, escape);
    match (parameter.effective_style(), parameter.explodes()) {
        (Style::Label, true) => format!(".{}", items.join(".")),
        (Style::Label, false) => format!(".{}", items.join(",")),
        (Style::Matrix, true) if value.is_object() => format!(";{}", items.join(";")),
        (Style::Matrix, true) => {
            items.iter().map(|item| format!(";{}={item}", escape(name))).collect()
        }
        (Style::Matrix, false) => format!(";{}={}", escape(name), items.join(",")),
        _ => items.join(","),
    }
}

/// The value for a header, which has no way to escape anything.
pub(super) fn header(value: &Value, parameter: &Parameter) -> String {
    items(value, parameter, str::to_owned).join(",")
}

/// The pairs for a query, a form or a cookie.
pub(super) fn pairs(name: &str, value: &Value, parameter: &Parameter) -> Vec<Pair> {
    let delimiter = match parameter.effective_style() {
        Style::DeepObject => return deep_pairs(name, value),
        Style::Json => return vec![(name.to_owned(), escape(&value.to_string()))],
        Style::SpaceDelimited => "%20",
        Style::PipeDelimited => "%7C",
        _ => ",",
    };
    if let (Value::Object(fields), true) = (value, parameter.explodes()) {
        return fields.iter().flat_map(|(key, value)| repeated(key, value)).collect();
    }
    if parameter.explodes() {
        return repeated(name, value);
    }
    let items = items(value, parameter, escape);
    if items.is_empty() { Vec::new() } else { vec![(name.to_owned(), items.join(delimiter))] }
}

/// The pairs of an input with no declared place: one for each item of a list, and objects as JSON.
pub(super) fn repeated(name: &str, value: &Value) -> Vec<Pair> {
    let pair = |value: &Value| {
        let escaped = url::form_urlencoded::byte_serialize(plain(value).as_bytes()).collect();
        (name.to_owned(), escaped)
    };
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter(|value| !value.is_null()).map(pair).collect()
}

/// Pairs as a query or a form.
pub(super) fn join(pairs: &[Pair]) -> String {
    let written = pairs.iter().map(|(name, value)| {
        let name: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        format!("{name}={value}")
    });
    written.collect::<Vec<_>>().join("&")
}

fn deep_pairs(name: &str, value: &Value) -> Vec<Pair> {
    let nested = |key: &str, value| deep_pairs(&format!("{name}[{key}]"), value);
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, it)| nested(key, it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, it)| nested(&at.to_string(), it)).collect()
        }
        _ => repeated(name, value),
    }
}

/// What stands between the delimiters.
fn items(value: &Value, parameter: &Parameter, escape: fn(&str) -> String) -> Vec<String> {
    let text = |value: &Value| escape(&plain(value));
    match value {
        _ if parameter.style == Some(Style::Json) => vec![escape(&value.to_string())],
        Value::Array(items) => items.iter().filter(|it| !it.is_null()).map(text).collect(),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            if parameter.explodes() {
                fields.map(|(key, value)| format!("{}={}", escape(key), text(value))).collect()
            } else {
                fields.flat_map(|(key, value)| [escape(key), text(value)]).collect()
            }
        }
        _ => vec![text(value)],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_style_writes_a_list_and_an_object_as_openapi_defines() {
        let (list, object) = (json!(["a", "b,"]), json!({"R": 1, "G": 2}));
        for (place, style, explode, of_list, of_object) in [
            ("path", "simple", false, "a,b%2C", "R,1,G,2"),
            ("path", "simple", true, "a,b%2C", "R=1,G=2"),
            ("path", "label", false, ".a,b%2C", ".R,1,G,2"),
            ("path", "label", true, ".a.b%2C", ".R=1.G=2"),
            ("path", "matrix", false, ";c=a,b%2C", ";c=R,1,G,2"),
            ("path", "matrix", true, ";c=a;c=b%2C", ";R=1;G=2"),
            ("query", "form", false, "c=a,b%2C", "c=R,1,G,2"),
            ("query", "form", true, "c=a&c=b%2C", "R=1&G=2"),
            ("query", "spaceDelimited", false, "c=a%20b%2C", "c=R%201%20G%202"),
            ("query", "pipeDelimited", false, "c=a%7Cb%2C", "c=R%7C1%7CG%7C2"),
            ("query", "deepObject", true, "c%5B0%5D=a&c%5B1%5D=b%2C", "c%5BR%5D=1&c%5BG%5D=2"),
            ("header", "simple", true, "a,b,", "R=1,G=2"),
            ("header", "json", false, r#"["a","b,"]"#, r#"{"R":1,"G":2}"#),
        ] {
            let declared = json!({"in": place, "style": style, "explode": explode});
            let parameter: Parameter = serde_json::from_value(declared).unwrap();
            let write = |value| match place {
                "path" => segment("c", value, &parameter),
                "header" => header(value, &parameter),
                _ => join(&pairs("c", value, &parameter)),
            };
            assert_eq!([write(&list), write(&object)], [of_list, of_object], "{parameter:?}");
        }
    }
}
