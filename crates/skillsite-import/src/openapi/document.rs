//! An OpenAPI description: its text, its references, and the operations that it lists.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use skillsite_frontmatter::{self as frontmatter, Fault, MAX_DEPTH};
use skillsite_source::SourceFile;

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// A longer chain of `$ref`s is taken for a loop.
const MAX_HOPS: usize = 32;

/// A description in OpenAPI 3.0 or 3.1.
#[derive(Debug)]
pub struct Document {
    pub(super) root: Value,
    /// Version 3.0 has `nullable`, and ignores what stands beside a `$ref`.
    pub(super) is_3_0: bool,
}

/// Why a text is no description that can be imported.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    /// It is in another encoding.
    #[error("it is neither UTF-8 nor UTF-16 with a byte order mark")]
    Encoding,
    /// It cannot be parsed.
    #[error("it is not valid JSON or YAML: {0}")]
    Syntax(String),
    /// It is in the format that came before OpenAPI 3.
    #[error("it is a Swagger 2 description, and only OpenAPI 3.0 and 3.1 are read")]
    Swagger,
    /// It has another version, or none.
    #[error("it has no `openapi` key with the version 3.0 or 3.1")]
    Version,
    /// There is nothing to call.
    #[error("it has no operation under `paths`")]
    NoOperations,
}

/// One method of one path.
pub(super) struct Operation<'a> {
    /// In capitals.
    pub(super) method: String,
    pub(super) path: &'a str,
    /// What the operations of the path share.
    pub(super) path_item: &'a Value,
    pub(super) json: &'a Value,
}

impl Operation<'_> {
    /// Such as `GET /pets/{id}`.
    pub(super) fn route(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub(super) fn id(&self) -> Option<&str> {
        self.json["operationId"].as_str()
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = &str> {
        items(&self.json["tags"]).iter().filter_map(Value::as_str)
    }
}

impl Document {
    /// Reads JSON or YAML.
    pub fn parse(bytes: &[u8]) -> Result<Self, DocumentError> {
        let (file, is_text) = SourceFile::decode("", bytes);
        if !is_text {
            return Err(DocumentError::Encoding);
        }
        let root = if file.text.trim_start().starts_with('{') {
            serde_json::from_str(&file.text).map_err(|error| error.to_string())
        } else {
            parse_yaml(&file.text)
        };
        let root: Value = root.map_err(DocumentError::Syntax)?;
        if root.get("swagger").is_some() {
            return Err(DocumentError::Swagger);
        }
        // Without quotes, YAML reads `3.1` as a number.
        let version = root["openapi"].to_string();
        match version.trim_matches('"').split('.').take(2).collect::<Vec<_>>()[..] {
            ["3", minor @ ("0" | "1")] => Ok(Self { root, is_3_0: minor == "0" }),
            _ => Err(DocumentError::Version),
        }
    }

    pub(super) fn title(&self) -> &str {
        self.root["info"]["title"].as_str().unwrap_or_default()
    }

    /// Every operation, and each path that cannot be read, with the cause.
    pub(super) fn operations(&self) -> (Vec<Operation<'_>>, Vec<(&str, String)>) {
        let mut operations = Vec::new();
        let mut unreadable = Vec::new();
        for (path, item) in entries(&self.root["paths"]) {
            if path.starts_with("x-") {
                continue;
            }
            match self.resolve(item) {
                Ok(path_item) => {
                    let methods = entries(path_item).filter(|(key, _)| METHODS.contains(key));
                    for (method, json) in methods {
                        let method = method.to_ascii_uppercase();
                        operations.push(Operation { method, path, path_item, json });
                    }
                }
                Err(cause) => unreadable.push((path, cause)),
            }
        }
        (operations, unreadable)
    }

    /// The value, or what it refers to in the end.
    pub(super) fn resolve<'a>(&'a self, start: &'a Value) -> Result<&'a Value, String> {
        let mut value = start;
        for _ in 0..=MAX_HOPS {
            match value["$ref"].as_str() {
                Some(reference) => value = self.target(reference)?,
                None => return Ok(value),
            }
        }
        let first = &start["$ref"];
        Err(format!("the `$ref` to {first} leads back to itself, or takes over {MAX_HOPS} steps"))
    }

    /// What one `$ref` points to. Nothing is ever fetched.
    pub(super) fn target(&self, reference: &str) -> Result<&Value, String> {
        let Some(pointer) = reference.strip_prefix('#') else {
            return Err(format!("the `$ref` to `{reference}` leaves the file; bundle it first"));
        };
        let target = self.root.pointer(&percent_decode_str(pointer).decode_utf8_lossy());
        target.ok_or_else(|| format!("the `$ref` to `{reference}` points to nothing"))
    }
}

fn parse_yaml(text: &str) -> Result<Value, String> {
    let node = frontmatter::parse(text, 0..text.len(), MAX_DEPTH).map_err(|error| {
        let line = text.bytes().take(error.offset).filter(|byte| *byte == b'\n').count() + 1;
        match error.fault {
            Fault::TooDeep => format!("line {line} is nested more than {MAX_DEPTH} levels deep"),
            Fault::TooManyAliases => "its aliases expand to more than 4 MiB".to_owned(),
            fault => format!("{fault}, on line {line}"),
        }
    })?;
    Ok(node.to_json())
}

/// The entries of a map, and none of anything else.
pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The items of a list, and none of anything else.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
