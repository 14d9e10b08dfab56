//! Adds an endpoint's keys to a request at the last moment.

use base64::{Engine, prelude::BASE64_STANDARD};
use skillsite_model::{
    Endpoint,
    endpoint::{Auth, AuthKind, Place},
};

use super::{
    request::{Request, append_cookie, append_query, is_header_value},
    style,
};
use crate::call::{Code, Failure, KeyTie, secrets::Secrets};

/// Parts of the names of headers that carry a key.
const KEY_HEADERS: [&str; 5] = ["auth", "cookie", "api-key", "token", "secret"];

/// Whether the user has tied the key to the request's origin.
pub(super) fn is_tied(auth: &Auth, request: &Request, ties: &[KeyTie]) -> bool {
    ties.iter().any(|tie| tie.allows(&auth.env, &request.url))
}

/// Reads a key from the environment and puts it into the request, if the user allows that.
pub(super) fn add(
    auth: &Auth,
    request: &mut Request,
    ties: &[KeyTie],
    secrets: &mut Secrets,
) -> Result<(), Failure> {
    let key = match read(auth, request, ties) {
        Ok(key) => key,
        Err(_) if auth.optional => return Ok(()),
        Err(failure) => return Err(failure),
    };
    let name = auth.slot().1;
    let header = match auth.kind {
        AuthKind::Query => {
            append_query(&mut request.url, &[(name.to_owned(), style::escape(&key))]);
            None
        }
        AuthKind::Basic => {
            let Some((user, password)) = key.split_once(':') else {
                return Err(unusable(auth, "must hold `user:password`"));
            };
            // Some APIs take their key as the user, with no password or with `X` for one.
            secrets.add(if password.len() <= 1 { user } else { password });
            let encoded = BASE64_STANDARD.encode(&key);
            secrets.add(&encoded);
            Some(format!("Basic {encoded}"))
        }
        _ if !is_header_value(&key) => {
            return Err(unusable(auth, "holds more than printable ASCII"));
        }
        AuthKind::Cookie => {
            append_cookie(&mut request.headers, name, &key);
            None
        }
        AuthKind::Bearer => Some(format!("Bearer {key}")),
        AuthKind::Header => Some(key.clone()),
    };
    request.headers.extend(header.map(|value| (name.to_ascii_lowercase(), value)));
    secrets.add(&key);
    Ok(())
}

/// Notes the key in a header that comes from the user, such as the site's token, if it holds one.
pub(super) fn note_header(endpoint: &Endpoint, name: &str, value: &str, secrets: &mut Secrets) {
    let name = name.to_ascii_lowercase();
    if name == "cookie" {
        for (name, key) in value.split(';').filter_map(|cookie| cookie.split_once('=')) {
            if declares(endpoint, Place::Cookie, name.trim()) {
                secrets.add(key.trim());
            } else {
                secrets.add_named(name.trim(), key.trim());
            }
        }
        return;
    }
    // What stands before a space is a scheme, such as `Bearer`.
    let key = value.split_once(' ').map_or(value, |(_, key)| key);
    if declares(endpoint, Place::Header, &name) {
        secrets.add(key);
    } else if KEY_HEADERS.iter().any(|part| name.contains(part)) {
        secrets.add_named(&name, key);
    }
}

/// Whether the endpoint takes a key under that name.
fn declares(endpoint: &Endpoint, place: Place, name: &str) -> bool {
    let mut slots = endpoint.auth.iter().map(Auth::slot);
    slots.any(|slot| slot.0 == place && slot.1.eq_ignore_ascii_case(name))
}

fn read(auth: &Auth, request: &Request, ties: &[KeyTie]) -> Result<String, Failure> {
    if !is_tied(auth, request, ties) {
        let origin = request.url.origin().ascii_serialization();
        let detail = format!("The skill would send the variable {} to {origin}.", auth.env);
        return Err(Failure::new(Code::KeyNotAllowed, detail));
    }
    // A key that was read from a file often ends with a line break.
    match std::env::var(&auth.env).unwrap_or_default().trim() {
        "" => Err(unusable(auth, "is not set")),
        key => Ok(key.to_owned()),
    }
}

fn unusable(auth: &Auth, cause: &str) -> Failure {
    Failure::new(Code::KeyMissing, format!("The variable {} {cause}.", auth.env))
}
