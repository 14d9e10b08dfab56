//! What `call` checks before anything is sent.

use serde_json::{Value, json};

use super::{Host, Reply, call, callable, host_skill};
use crate::harness::{Project, Run};

const INPUTS: &str = "
inputs:
  city: {type: string, required: true, example: Oslo}
  days: {type: integer, default: 3, maximum: 14}
  unit: {type: string, enum: [celsius, fahrenheit]}
  from: {type: string, format: date}";

fn error(run: Run) -> Value {
    run.fails().json()["error"].take()
}

#[test]
fn a_dry_run_prints_the_completed_request_and_sends_nothing() {
    let (project, host) = callable("method: POST", INPUTS);
    for day in ["2025/6/15", "June 15, 2025", "2025年6月15日"] {
        let input = json!({"city": "Oslo", "from": day}).to_string();
        assert_eq!(
            call(&project, &host, &input, &["--dry-run"]).ok().json(),
            json!({
                "method": "POST",
                "url": format!("http://{}/run", host.address),
                "body": {"city": "Oslo", "from": "2025-06-15", "days": 3},
            })
        );
    }
    assert!(host.calls().is_empty());
}

#[test]
fn a_wrong_input_is_explained_with_a_valid_example() {
    let (project, host) = callable("method: POST", INPUTS);
    for (input, detail, shown) in [
        (r#"{"city": "a", "days": "3"}"#, r#"days: "3" is not of type "integer""#, r#","days":3"#),
        (r#"{"city": 7}"#, r#"city: 7 is not of type "string""#, ""),
        (r#"{"city": "a", "unit": "Celcius"}"#, r#"mean "celsius"?"#, r#","unit":"celsius""#),
        (r#"{"city": "a", "from": "01/02/2025"}"#, "as YYYY-MM-DD", r#","from":"2027-01-31""#),
        (r#"{"city": "a", "ids": [18446744073709551616]}"#, "too large to send exactly", ""),
        ("{}", r#""city" is a required property"#, ""),
        ("{city: Oslo}", "The input is not JSON", ""),
    ] {
        let error = error(call(&project, &host, input, &[]).says(detail));
        assert_eq!(error["code"], "invalid_input");
        assert_eq!(error["example"].to_string(), format!(r#"{{"city":"Oslo"{shown}}}"#));
    }
    assert!(host.calls().is_empty());
}

#[test]
fn the_schema_is_shown_where_no_valid_example_is_known() {
    let inputs =
        "inputs: {code: {type: string, required: true, pattern: '^[A-Z]{3}$', maxLength: 2}}";
    let (project, host) = callable("method: POST", inputs);
    let error = error(call(&project, &host, "{}", &[]));
    assert_eq!((error.get("example"), &error["schema"]["required"]), (None, &json!(["code"])));
}

#[test]
fn the_input_may_be_a_file_as_people_save_it_or_stdin() {
    let (project, host) = callable("method: POST", INPUTS);
    let text = "\u{FEFF}{\r\n\"city\": \"Tromsø\"\r\n}\r\n";
    for saved in [text.into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))] {
        project.write("in.json", saved);
        call(&project, &host, "@in.json", &["--dry-run"]).ok().prints("Tromsø");
        let mut piped =
            project.command(&["call", &host.url(), "weather", "--input=-", "--dry-run"]);
        piped.stdin(std::fs::File::open(project.path("in.json")).unwrap());
        Run::of(&mut piped).ok().prints("Tromsø");
    }
    project.write("in.json", b"{\"city\": \"Troms\xF8\"}");
    call(&project, &host, "@in.json", &["--dry-run"]).fails().says("in.json is not text in UTF-8");
}

#[test]
fn defaults_reach_the_end_of_a_long_input() {
    let inputs = "inputs: {rows: {type: array, items: {properties: {n: {default: 1}}}}}";
    let (project, host) = callable("method: POST", inputs);
    project.write("in.json", json!({"rows": vec![json!({}); 60_000]}).to_string());
    let request = call(&project, &host, "@in.json", &["--dry-run"]).ok().json();
    assert_eq!(request["body"]["rows"][59_999], json!({"n": 1}));
}

#[test]
fn values_stay_values_in_a_url() {
    let project = Project::new();
    project.skill("weather", "endpoint: {url: '/run/{city}?v=1', method: GET}").ok("build");
    let host = Host::start(&project);
    host.script("/run/a%2F..%3F%23", [Reply::ok("1")]);
    call(&project, &host, r#"{"city": "a/..?#", "q": ["x&y=z", 2]}"#, &[]).ok();
    let sent = host.calls().remove(0);
    assert_eq!((&*sent.method, &*sent.target), ("GET", "/run/a%2F..%3F%23?v=1&q=x%26y%3Dz&q=2"));
    assert_eq!(error(call(&project, &host, r#"{"city": ".."}"#, &[]))["code"], "invalid_input");
}

#[test]
fn a_call_that_changes_something_needs_consent() {
    for (endpoint, more) in [
        ("method: POST", "permission_level: write"),
        ("method: POST", "side_effects: [sends mail]"),
        ("method: POST", "permissions: ['fs:write']"),
        ("method: POST", ""),
        ("method: POST", "side_effect: false"),
        ("method: GET", "permissions: ['mail:send']"),
        ("method: DELETE", "side_effects: none"),
    ] {
        let (project, host) = host_skill(endpoint, more);
        host.script("/run", [Reply::ok("true")]);
        assert_eq!(error(call(&project, &host, "{}", &[]))["code"], "not_confirmed");
        assert!(host.calls().is_empty());
        assert_eq!(call(&project, &host, "{}", &["--yes"]).ok().stdout, "true\n");
    }
}

#[test]
fn another_origin_needs_allow_host_and_never_gets_the_token() {
    let project = Project::new();
    let (host, other) = (Host::start(&project), Host::start(&project));
    other.script("/run", [Reply::ok("{}")]);
    let endpoint = format!("endpoint: {{url: 'http://{}/run', method: GET}}", other.address);
    project.skill("weather", &endpoint);
    project.write("token", "sesame").ok("build");
    for flags in [&["--yes"][..], &["--allow-host", &host.address]] {
        assert_eq!(error(call(&project, &host, "{}", flags))["code"], "host_not_allowed");
    }
    assert!(other.calls().is_empty());

    let flags = ["--allow-host", &other.address, "--token-file=token", "--header", "X-Key: k"];
    call(&project, &host, "{}", &flags).ok();
    let headers = other.calls().remove(0).headers;
    assert_eq!((headers.get("authorization"), &*headers["x-key"]), (None, "k"));
}

#[test]
fn what_cannot_be_called_is_a_failure_in_json_too() {
    let (project, _) = callable("method: POST", "");
    project.skill("prose", "").ok("build");
    for (skill, code) in [
        ("prose", "not_callable"),
        ("weather", "not_callable"),
        ("weather@9", "no_matching_version"),
    ] {
        assert_eq!(error(project.run(&format!("call dist {skill}")))["code"], code);
    }
}

#[test]
fn defaults_that_multiply_are_refused() {
    let child = json!({"$ref": "#", "default": {}});
    let inputs = json!({"type": "object", "properties": {"left": child, "right": child}});
    let (project, host) = callable("method: POST", &format!("input_schema: {inputs}"));
    assert_eq!(error(call(&project, &host, "{}", &["--dry-run"]))["code"], "not_callable");
}

#[test]
fn an_integer_that_is_typed_with_a_fraction_is_sent_without_it() {
    let inputs = "
inputs:
  type: object
  properties:
    days: {type: integer, default: 3.0}
    ids: {type: array, items: {$ref: '#/$defs/id'}}
    counts: {type: object, additionalProperties: {enum: [1, 2]}}
    ratio: {type: number}
  $defs:
    id: {anyOf: [{type: string}, {type: integer}]}";
    let (project, host) = callable("method: POST", inputs);
    host.script("/run", [Reply::ok("1")]);
    let input = r#"{"ids": [5.0, 1e3, "5.0"], "counts": {"a": 2.0}, "ratio": 5.0}"#;
    call(&project, &host, input, &[]).ok();
    let sent = r#"{"ids":[5,1000,"5.0"],"counts":{"a":2},"ratio":5.0,"days":3}"#;
    assert_eq!(host.calls()[0].body, sent);
    call(&project, &host, r#"{"days": 5.5}"#, &[]).fails().says("integer");
}
