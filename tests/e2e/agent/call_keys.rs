//! `call` sends a key only where the user has tied it, and never shows it.

use serde_json::json;

use super::{Host, Reply, callable};
use crate::harness::{Project, Run};

const KEY: &str = "open/sesame+1";
const BEARER: &str = "method: GET, auth: {type: bearer, env: PETS_KEY}";
const USER_FILE: &str = ".home/.config/skillsite/keys.toml";

fn call_with(project: &Project, host: &Host, key: &str, flags: &[&str]) -> Run {
    let url = host.url();
    let mut command = project.command(&[&["call", &url, "weather"], flags].concat());
    Run::of(command.env("PETS_KEY", key)).never_says("sesame")
}

fn tie(host: &Host) -> String {
    format!("--allow-key=PETS_KEY=http://{}", host.address)
}

#[test]
fn a_key_is_sent_in_each_declared_way() {
    for (auth, key, target, header, value) in [
        ("type: bearer", KEY, "/run", "authorization", "Bearer open/sesame+1"),
        ("type: basic", "me:sesame\n", "/run", "authorization", "Basic bWU6c2VzYW1l"),
        ("type: header, name: X-Key", KEY, "/run", "x-key", KEY),
        ("type: cookie, name: id", KEY, "/run", "cookie", "id=open/sesame+1"),
        ("type: query, name: k", KEY, "/run?k=open%2Fsesame%2B1", "accept", "application/json"),
    ] {
        let (project, host) = callable(&format!("auth: {{{auth}, env: PETS_KEY}}"), "");
        host.script("/run", [Reply::ok("1")]);
        call_with(&project, &host, key, &[&tie(&host), "--dry-run"]).ok();
        call_with(&project, &host, key, &[&tie(&host)]).ok();
        let sent = host.calls().remove(0);
        assert_eq!((&*sent.target, &*sent.headers[header]), (target, value));
    }
}

#[test]
fn nothing_is_sent_unless_that_variable_is_tied_to_that_origin() {
    let (project, host) = callable(BEARER, "");
    let other = Host::start(&project);
    let line = format!("PETS_KEY = 'http://{}'", host.address);
    project.write("keys.toml", &line).write(".config/skillsite/keys.toml", &line);
    for flag in [
        format!("--allow-host={}", host.address),
        tie(&other),
        tie(&host).replace("http:", "https:"),
        tie(&host).replace("PETS_", "OTHER_"),
    ] {
        let answer = call_with(&project, &host, KEY, &[&flag, "--yes"]).fails().json();
        assert_eq!(answer["error"]["code"], "key_not_allowed", "{flag}");
    }
    call_with(&project, &host, KEY, &["--dry-run"]).ok().says("needs --allow-key");
    call_with(&project, &host, "", &[&tie(&host)]).fails().says("PETS_KEY is not set");
    call_with(&project, &host, KEY, &["--allow-key", "PETS_KEY=sesame"]).exits(2);
    assert!(host.calls().is_empty());
}

#[test]
fn the_users_own_file_ties_a_key() {
    let (project, host) = callable(BEARER, "");
    host.script("/run", [Reply::ok("1")]);
    for wrong in ["PETS_KEY = 'sesame'", "PETS_KEY = sesame"] {
        project.write(USER_FILE, wrong);
        call_with(&project, &host, KEY, &[]).fails().says("keys.toml is not valid");
    }
    project.write(USER_FILE, "# Mine\nPETS_KEY = sesame");
    call_with(&project, &host, KEY, &[]).fails().says("line 2");
    project.write(USER_FILE, format!("PETS_KEY = ['http://{}/']", host.address));
    call_with(&project, &host, KEY, &[]).ok();
    assert_eq!(host.calls()[0].headers["authorization"], format!("Bearer {KEY}"));
}

#[test]
fn an_optional_key_or_one_given_as_a_header_needs_no_tie() {
    let (project, host) = callable("auth: {type: bearer, env: PETS_KEY, optional: true}", "");
    host.script("/run", [Reply::ok("1")]);
    call_with(&project, &host, KEY, &[]).ok();
    assert!(!host.calls()[0].headers.contains_key("authorization"));

    let (project, host) = callable(BEARER, "");
    host.script("/run", [Reply::ok("1")]);
    call_with(&project, &host, KEY, &["--header", "Authorization: Bearer mine"]).ok();
    assert_eq!(host.calls()[0].headers["authorization"], "Bearer mine");
}

#[test]
fn a_key_that_the_endpoint_repeats_is_hidden_and_follows_no_redirect() {
    let (project, host) = callable("auth: {type: query, name: k, env: PETS_KEY}", "");
    let other = Host::start(&project);
    for reply in [
        Reply::ok(format!(r#"{{"key": "{KEY}"}}"#)),
        Reply::new(401, "", r#"{"bad": "open\/sesame+1"}"#),
        Reply::new(400, "", "No page at ?k=open/sesame%2b1"),
        Reply::new(400, "", "<p>open&#x2F;sesame&#43;1</p>"),
        Reply::ok(r#"{"cursor": "b3Blbi9zZXNhbWUrMQ=="}"#),
        Reply::ok(r#"{"cursor": "b3Blbi9zZX\nNhbWUrMQ==\n"}"#),
        Reply::new(400, "", r"b'open\x2fsesame\x2b1'"),
        Reply::new(307, &format!("location: {}?k=open%2Fsesame%2B1\r\n", other.url()), ""),
    ] {
        host.script("/run", [reply]);
        call_with(&project, &host, KEY, &[&tie(&host), "--log", "calls.log"]).prints("[hidden]");
    }
    assert!(other.requests().is_empty());
    assert!(!project.read("calls.log").contains("sesame"));
}

#[test]
fn a_key_that_comes_back_as_a_number_is_hidden_and_the_call_succeeds() {
    let (project, host) = callable(BEARER, "outputs: {account: integer, size: integer}");
    let answer_with = |size: &str| {
        host.script("/run", [Reply::ok(format!(r#"{{"account": 20481024, "size": {size}}}"#))]);
        call_with(&project, &host, "20481024", &[&tie(&host)]).never_says("20481024")
    };
    assert_eq!(answer_with("3").ok().json(), json!({"account": "[hidden]", "size": 3}));
    answer_with("true").fails().prints("invalid_output").prints("/size");
}

#[test]
fn a_short_key_is_hidden_in_a_result_and_the_rest_stays() {
    for (auth, key) in [("bearer", "sesame"), ("basic", "me:sesame"), ("basic", "sesame:X")] {
        let (project, host) = callable(&format!("auth: {{type: {auth}, env: PETS_KEY}}"), "");
        host.script("/run", [Reply::ok(r#"["key=sesame", "pin 4711", 47110, "X", "en", 100]"#)]);
        let flags = [
            &tie(&host),
            "--header=X-Api-Key: 4711",
            "--header=Cookie: lang=en",
            "--header=X-Max-Tokens: 100",
        ];
        let result = call_with(&project, &host, key, &flags).ok().json();
        assert_eq!(result, json!(["key=[hidden]", "pin [hidden]", 47110, "X", "en", 100]));
    }
}
