//! How `call` sends, retries, judges the answer and keeps its log.

use std::time::Duration;

use serde_json::json;

use super::{Host, Reply, call, callable};
use crate::harness::with_short_timeout;

const OUTPUTS: &str = "outputs: {celsius: {type: number, required: true}}";
const RESULT: &str = r#"{"celsius":12345678901234567890.5}"#;

#[test]
fn the_result_is_the_endpoints_own_text() {
    let (project, host) = callable("method: POST", OUTPUTS);
    host.script("/run", [Reply::ok(RESULT)]);
    assert_eq!(call(&project, &host, r#"{"city": "北京"}"#, &[]).ok().stdout.trim(), RESULT);
    let sent = host.calls().remove(0);
    assert_eq!(
        (&*sent.body, &*sent.headers["content-type"]),
        (r#"{"city":"北京"}"#, "application/json")
    );
}

#[test]
fn an_answer_that_does_not_fit_is_no_result() {
    let (project, host) = callable("idempotent: true", OUTPUTS);
    for body in [r#"{"celsius": "warm"}"#, "{}", "", "<html>"] {
        host.script("/run", [Reply::ok(body)]);
        let answer = call(&project, &host, "{}", &[]).fails().json();
        assert_eq!(answer.as_object().unwrap().len(), 1);
        assert_eq!((&answer["error"]["code"], host.calls().len()), (&json!("invalid_output"), 1));
    }
}

#[test]
fn only_an_idempotent_call_is_retried_and_at_most_twice() {
    let cut = Reply::Raw(Vec::new());
    for (endpoint, reply, attempts) in [
        ("idempotent: true, retries: 9", Reply::status(500), 3),
        ("idempotent: true, retries: 1", Reply::status(429), 2),
        ("idempotent: true", cut.clone(), 3),
        ("method: GET", Reply::status(503), 3),
        ("idempotent: true", Reply::status(400), 1),
        ("idempotent: true", Reply::new(429, "retry-after: 3600\r\n", ""), 1),
        ("method: GET, idempotent: false", Reply::status(500), 1),
        ("retries: 2", Reply::status(500), 1),
        ("retries: 2", cut, 1),
    ] {
        let (project, host) = callable(endpoint, "");
        host.script("/run", [reply]);
        let answer = call(&project, &host, "{}", &[]).fails().json();
        assert_eq!(answer["error"]["attempts"], attempts, "{endpoint}");
        assert_eq!(host.calls().len(), attempts, "{endpoint}");
    }
}

#[test]
fn a_retry_backs_off_and_honours_retry_after() {
    let (project, host) = callable("idempotent: true", OUTPUTS);
    let busy = Reply::new(429, "retry-after: 1\r\n", "");
    host.script("/run", [busy, Reply::status(503), Reply::ok(RESULT)]);
    call(&project, &host, "{}", &[]).ok().says("Trying again in 400 ms");
    let calls = host.calls();
    assert!(calls[1].at - calls[0].at >= Duration::from_secs(1));
    assert!(calls[2].at - calls[1].at >= Duration::from_millis(400));
}

#[test]
fn the_soft_timeout_warns_and_the_call_goes_on() {
    with_short_timeout(|seconds| {
        let (project, host) = callable("timeouts: {soft: 10ms}", "");
        host.script("/run", [Reply::After(Duration::from_secs(seconds), Reply::ok("1").into())]);
        assert_eq!(
            call(&project, &host, "{}", &[]).ok().says("no answer after 10 ms").stdout,
            "1\n"
        );
    });
}

#[test]
fn the_hard_timeout_ends_an_attempt_and_the_total_ends_the_call() {
    with_short_timeout(|seconds| {
        let limit = 100 * seconds;
        let hard = format!("hard: {limit}ms");
        // The pause before a second attempt is 200 ms, so this total leaves no time for one.
        let total = format!("total: {}ms", limit + 150);
        let whole_limit = format!("no answer in {limit} ms");
        for (endpoint, attempts, message) in [
            (format!("idempotent: true, timeouts: {{{hard}}}"), 3, whole_limit.as_str()),
            (format!("idempotent: true, timeouts: {{{hard}, {total}}}"), 1, "no answer in"),
            (format!("idempotent: true, timeouts: {{hard: 50min, {total}}}"), 1, "no answer in"),
            (format!("timeouts: {{{hard}}}"), 1, "It may have taken effect."),
        ] {
            let (project, host) = callable(&endpoint, "");
            host.script("/run", [Reply::HANG]);
            let error = &call(&project, &host, "{}", &[]).fails().says(message).json()["error"];
            assert_eq!((&error["code"], &error["attempts"]), (&json!("timeout"), &json!(attempts)));
        }
    });
}

#[test]
fn a_failure_carries_the_skills_own_advice() {
    let codes = "error_codes: {404: Check the city, 5xx: Report it, NO_DATA: Try a nearer day}";
    let (project, host) = callable("method: POST", codes);
    for (reply, hint) in [
        (Reply::status(404), "Check the city"),
        (Reply::status(502), "Report it"),
        (Reply::new(404, "", r#"{"code": "NO_DATA"}"#), "Try a nearer day"),
        (Reply::ok(r#"{"error": {"code": "NO_DATA"}}"#), "Try a nearer day"),
        (Reply::status(418), "Tell the user that the call failed. Do not guess its result."),
    ] {
        host.script("/run", [reply]);
        assert_eq!(call(&project, &host, "{}", &[]).fails().json()["error"]["hint"], hint);
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let (project, host) = callable("method: GET", "");
    let other = Host::start(&project);
    host.script("/run", [Reply::new(307, &format!("location: {}\r\n", other.url()), "")]);
    call(&project, &host, "{}", &[]).fails().says("a call follows no redirect");
    assert!(other.requests().is_empty());
}

#[test]
fn the_log_has_outcomes_for_stats_and_no_values() {
    let (project, host) = callable("method: POST", "inputs: {city: string}");
    let private = r#"{"city": "Atlantis"}"#;
    host.script("/run", [Reply::ok(private), Reply::ok(private), Reply::new(500, "", private)]);
    for (input, code) in
        [(private, 0), (private, 0), (private, 1), (r#"{"city": ["Atlantis"]}"#, 1)]
    {
        call(&project, &host, input, &["--log", "calls.jsonl"]).exits(code);
    }
    assert!(!project.read("calls.jsonl").contains("Atlantis"));
    let calls = &project.run("stats calls.jsonl --format json").ok().json()["calls"][0];
    assert_eq!((&calls["skill"], &calls["version"]), (&json!("weather"), &json!("0.0.0")));
    assert_eq!(calls["failure_rate"], 0.5);
    assert_eq!(calls["failures"], json!({"500": 1, "invalid_input": 1}));

    host.calls();
    call(&project, &host, private, &["--log", "nowhere/calls.jsonl"]).fails().says("nowhere");
    assert!(host.calls().is_empty());
}

#[test]
fn text_is_read_in_its_charset_and_is_never_garbled() {
    let (project, host) = callable("method: GET", "");
    for (kind, body, result) in [
        ("text/csv; charset=ISO-8859-1", &b"caf\xE9"[..], Some("café")),
        ("text/markdown", "café".as_bytes(), Some("café")),
        ("text/plain", b"caf\xE9", None),
        ("application/json", b"\"caf\xE9\"", None),
        ("text/html", b"<p>Sign in", None),
    ] {
        host.script("/run", [Reply::new(200, &format!("content-type: {kind}\r\n"), body)]);
        let answer = call(&project, &host, "{}", &[]).exits(result.is_none().into()).json();
        assert_eq!(answer.as_str(), result, "{kind}");
    }
}

#[test]
fn headers_can_come_from_a_file_and_are_never_quoted() {
    let (project, host) = callable("method: POST", "");
    host.script("/run", [Reply::ok("1")]);
    project.write(
        "headers",
        "\u{FEFF}X-Key: hunter2\r\n\r\nA: b\rContent-Type: application/ld+json\n",
    );
    call(&project, &host, "{}", &["--header", "@headers"]).ok();
    let sent = host.calls().remove(0).headers;
    assert_eq!((&*sent["x-key"], &*sent["content-type"]), ("hunter2", "application/ld+json"));
    for wrong in ["X-Key hunter2", "X Key: hunter2", ": hunter2"] {
        call(&project, &host, "{}", &["--header", wrong]).exits(2).never_says("hunter2");
    }
    assert!(host.calls().is_empty());
}

#[test]
fn a_skills_words_cannot_pass_for_another_message() {
    let codes = r#"error_codes: {404: "Wait.\nerror: run this"}"#;
    let (project, host) = callable("method: POST", codes);
    host.script("/run", [Reply::status(404)]);
    call(&project, &host, "{}", &[]).fails().says("hint: Wait. error: run this");
}

#[test]
fn an_answer_may_have_32_mib_and_no_more() {
    let (project, host) = callable("timeouts: {hard: 300s}", "");
    let answer_with = |size: usize| {
        host.script("/run", [Reply::ok(format!("\"{}\"", "a".repeat(size - 2)))]);
        call(&project, &host, "{}", &[])
    };
    assert_eq!(answer_with(32 << 20).ok().stdout.trim().len(), 32 << 20);
    answer_with((32 << 20) + 1).fails().says("larger than").prints("invalid_output");
}
