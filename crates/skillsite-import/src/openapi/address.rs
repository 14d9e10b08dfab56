//! Where an operation is served, and which keys it takes.

use heck::ToShoutySnakeCase;
use serde_json::Value;
use skillsite_model::{
    Endpoint, SkillId,
    endpoint::{Auth, AuthKind, Place},
};

use super::{
    api::Api,
    document::{Document, Operation, entries, items},
};

const AUTHORIZATION: &str = "Authorization";

/// The operation's URL, with its path parameters still in braces.
pub(super) fn url(document: &Document, operation: &Operation, api: &Api) -> Result<String, String> {
    let server = match &api.server {
        Some(server) => server.clone(),
        None => server(document, operation)?,
    };
    // Some descriptions tell two operations of one path apart by a fragment.
    let path = operation.path.split('#').next().unwrap_or_default().trim_start_matches('/');
    Ok(format!("{}/{path}", server.trim_end_matches('/')).replace(' ', "%20"))
}

/// The first absolute one of the nearest `servers`. A relative one is relative to where the
/// description was served, which a file does not tell.
fn server(document: &Document, operation: &Operation) -> Result<String, String> {
    let levels = [operation.json, operation.path_item, &document.root];
    let nearest = levels.iter().map(|level| &level["servers"]).find(|it| !items(it).is_empty());
    nearest.and_then(first_absolute).ok_or_else(|| NO_SERVER.to_owned())
}

/// The first http or https URL of a list of servers, with its variables at their defaults.
pub(super) fn first_absolute(servers: &Value) -> Option<String> {
    for server in items(servers) {
        let mut url = server["url"].as_str().unwrap_or_default().trim().to_owned();
        for (name, variable) in entries(&server["variables"]) {
            let default = match &variable["default"] {
                Value::String(text) => text.clone(),
                Value::Number(number) => number.to_string(),
                _ => continue,
            };
            url = url.replace(&format!("{{{name}}}"), &default);
        }
        let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if matches!(scheme.as_deref(), Some("http" | "https")) && !url.contains('{') {
            return without_login(&url);
        }
    }
    None
}

/// The URL without any `user:password@`, since it will be published.
fn without_login(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let authority = rest.split('/').next()?;
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    Some(format!("{scheme}://{}", &rest[host_start..]))
}

/// The cause for an operation that has no known address.
pub const NO_SERVER: &str = "no server has an http or https URL, with a default for each variable";

/// The keys that an operation takes.
pub(super) fn keys(
    document: &Document,
    operation: &Operation,
    api: &Api,
) -> Result<Vec<Auth>, String> {
    let mut keys = declared_keys(document, operation, api)?;
    // OpenAPI says to ignore a parameter of this name, yet many descriptions give their key no
    // other way. As an input, a model would have to be told the secret.
    let Some(parameter) = authorization_parameter(document, operation) else { return Ok(keys) };
    let optional = parameter["required"] != true;
    let is_same_header = |key: &&mut Auth| {
        let (place, name) = key.slot();
        place == Place::Header && name.eq_ignore_ascii_case(AUTHORIZATION)
    };
    if let Some(key) = keys.iter_mut().find(is_same_header) {
        key.optional &= optional;
    } else {
        let given = api.key_env.clone().filter(|_| keys.is_empty());
        let env = given.unwrap_or_else(|| variable(api, AUTHORIZATION));
        let name = Some(AUTHORIZATION.to_owned());
        keys.push(Auth { kind: AuthKind::Header, name, env, optional });
    }
    Ok(keys)
}

/// The operation's own parameter overrides the path's.
fn authorization_parameter<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
) -> Option<&'a Value> {
    let listed = [operation.json, operation.path_item].map(|level| items(&level["parameters"]));
    let mut parameters = listed.into_iter().flatten().filter_map(|it| document.resolve(it).ok());
    parameters.find(|parameter| {
        let name = parameter["name"].as_str().unwrap_or_default();
        parameter["in"] == "header" && name.eq_ignore_ascii_case(AUTHORIZATION)
    })
}

/// The keys of the first security requirement that can be met.
fn declared_keys(
    document: &Document,
    operation: &Operation,
    api: &Api,
) -> Result<Vec<Auth>, String> {
    let Some(declared) = operation.json.get("security").or(document.root.get("security")) else {
        // Where the description is silent, only the user knows that there is a key.
        let env = api.key_env.clone();
        let auth = env.map(|env| Auth { kind: AuthKind::Bearer, name: None, env, optional: true });
        return Ok(auth.into_iter().collect());
    };
    let requirements = items(declared);
    let is_empty = |requirement: &Value| entries(requirement).next().is_none();
    let optional = requirements.iter().any(is_empty);
    let mut first_cause = None;
    for requirement in requirements.iter().filter(|it| !is_empty(it)) {
        let keys = entries(requirement).map(|(name, _)| key(document, name, api));
        match keys.collect::<Result<Vec<_>, _>>().and_then(sendable_together) {
            Ok(mut keys) => {
                for key in &mut keys {
                    key.optional = optional;
                }
                if let ([key], Some(env)) = (&mut keys[..], &api.key_env) {
                    key.env.clone_from(env);
                }
                return Ok(keys);
            }
            Err(cause) => first_cause = first_cause.or(Some(cause)),
        }
    }
    first_cause.filter(|_| !optional).map_or(Ok(Vec::new()), Err)
}

/// Two keys may claim one header, and then another requirement must do.
fn sendable_together(auth: Vec<Auth>) -> Result<Vec<Auth>, String> {
    let endpoint = Endpoint { auth, ..Endpoint::new("GET".to_owned(), "/".to_owned()) };
    endpoint.check()?;
    Ok(endpoint.auth)
}

fn key(document: &Document, scheme_name: &str, api: &Api) -> Result<Auth, String> {
    let scheme = document.resolve(&document.root["components"]["securitySchemes"][scheme_name])?;
    let word = |key: &str| scheme[key].as_str().unwrap_or_default().to_ascii_lowercase();
    let name = scheme["name"].as_str().map(str::to_owned);
    let (kind, name) = match (&*word("type"), &*word("scheme"), &*word("in")) {
        ("http", "bearer", _) | ("oauth2" | "openidconnect", ..) => (AuthKind::Bearer, None),
        ("http", "basic", _) => (AuthKind::Basic, None),
        ("apikey", _, "header") => (AuthKind::Header, name),
        ("apikey", _, "query") => (AuthKind::Query, name),
        ("apikey", _, "cookie") => (AuthKind::Cookie, name),
        ("", ..) => return Err(format!("the security scheme `{scheme_name}` is not defined")),
        _ => return Err(format!("the security scheme `{scheme_name}` needs more than a key")),
    };
    Ok(Auth { kind, name, env: variable(api, scheme_name), optional: false })
}

/// Such as `PETSTORE_API_KEY`.
fn variable(api: &Api, scheme_name: &str) -> String {
    let owner = api.prefix.as_ref().map_or(api.title.as_str(), SkillId::as_str);
    let words = [owner, &scheme_name.to_shouty_snake_case()].map(SkillId::slug);
    let words: Vec<&str> = words.iter().flatten().map(SkillId::as_str).collect();
    let name = words.join("_").replace('-', "_").to_ascii_uppercase();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("API_{name}") }
}
