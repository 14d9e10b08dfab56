//! Quotas, queues, timeouts and sizes.

use std::{io::Write, thread, time::Duration};

use super::{Holder, Reply, Team, refused};
use crate::harness::{Connection, Server, eventually};

/// Sends a call, and does not wait for its answer.
fn begin_call(gateway: &Server, skill: &str) -> Connection {
    let mut connection = gateway.connect();
    let request = format!(
        "POST /skills/{skill}/invoke HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ada-token\r\n\r\n"
    );
    connection.stream.get_mut().write_all(request.as_bytes()).unwrap();
    connection
}

#[test]
fn a_skills_quota_is_shared_by_its_agents_and_counts_only_calls_that_are_sent() {
    let team = Team::new();
    team.add_skill("other", "1.0.0", "method: GET", "");
    team.api.script("/run/other", [Reply::ok("1")]);
    team.configure("[skills.weather]\nquota = '5/day'").project.ok("build");
    let gateway = team.start();
    let [ada, bob] = ["ada", "bob"].map(|name| Holder(name, &gateway.address));
    refused(ada.invoke("weather", "{"), 400, "invalid_input");

    let statuses = thread::scope(|scope| {
        let calls = [ada, bob, ada, bob, ada, bob, ada, bob];
        let calls = calls.map(|agent| scope.spawn(move || agent.invoke("weather", "{}").status));
        calls.map(|call| call.join().unwrap())
    });
    assert_eq!(statuses.iter().filter(|&&status| status == 200).count(), 5);
    assert_eq!(team.api.calls().len(), 5);
    let answer = bob.invoke("weather", "{}");
    let wait: u64 = answer.header("retry-after").unwrap().parse().unwrap();
    assert!((80_000..=86_400).contains(&wait), "{wait}");
    assert_eq!(refused(answer, 429, "quota_exceeded")["retryable"], true);
    ada.invoke("other", "{}").is(200);
}

#[test]
fn an_apis_own_retry_after_reaches_the_agent() {
    let team = Team::new();
    team.api.script("/run/weather", [Reply::new(429, "retry-after: 900\r\n", "")]);
    let gateway = team.start();
    let answer = Holder("ada", &gateway.address).invoke("weather", "{}");
    assert_eq!(answer.header("retry-after"), Some("900"));
    assert_eq!(refused(answer, 502, "endpoint_error")["retry_after"], 900);
}

#[test]
fn a_slow_skill_fills_only_its_own_queue() {
    let team = Team::new();
    team.add_skill("slow", "1.0.0", "method: GET, timeouts: {hard: 300s}", "");
    team.api.script("/run/slow", [Reply::HANG]);
    team.configure("[skills.slow]\nconcurrency = 2\nqueue = 1").project.ok("build");
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);

    let _calls = [(); 3].map(|()| begin_call(&gateway, "slow"));
    eventually("two run and one waits", || {
        let health = ada.get("/skills/slow/health").json();
        health["running"] == 2 && health["waiting"] == 1
    });
    let answer = ada.invoke("slow", "{}");
    assert_eq!(answer.header("retry-after"), Some("1"));
    refused(answer, 503, "busy");
    ada.invoke("weather", "{}").is(200);
}

#[test]
fn the_timeout_shrinks_to_what_the_skill_usually_needs() {
    let team = Team::new();
    team.add_skill("weather", "1.0.0", "method: GET, timeouts: {soft: 1s, hard: 600s}", "");
    team.project.ok("build");
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let timeout = || ada.get("/skills/weather").json()["gateway"]["timeout_ms"].as_u64().unwrap();
    assert_eq!(timeout(), 600_000);
    for _ in 0..20 {
        ada.invoke("weather", "{}").is(200);
    }
    let shortened = timeout();
    assert!((1000..60_000).contains(&shortened), "{shortened}");

    team.api.script("/run/weather", [Reply::HANG]);
    let problem = refused(ada.invoke("weather", "{}"), 504, "timeout");
    assert!(problem["detail"].as_str().unwrap().contains(&format!("in {shortened} ms")));
}

#[test]
fn an_input_may_have_256_kib_and_no_more() {
    let team = Team::new();
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let input = format!(r#"{{"text":"{}"}}"#, "a".repeat((256 << 10) - r#"{"text":""}"#.len()));
    let approval = ada.ask("send-mail", &input);
    Holder("pat", &gateway.address).post(&approval, "").is(200);
    ada.invoke_with(&approval, "send-mail", &input).is(200);
    refused(ada.invoke("send-mail", &format!("{input} ")), 413, "message_too_large");
}

#[test]
fn feedback_may_have_2000_characters_however_they_are_escaped() {
    let team = Team::new();
    let gateway = team.start();
    let give = |characters: usize| {
        let body = format!(r#"{{"text":"{}"}}"#, r"\ud83d\udd11".repeat(characters));
        Holder("ada", &gateway.address).post("/skills/weather/feedback", &body)
    };
    give(2000).is(200);
    refused(give(2001), 400, "invalid_body");
}

#[test]
fn the_largest_queue_and_concurrency_can_be_set() {
    let team = Team::new();
    let gateway = team.configure("[skills.weather]\nconcurrency = 128\nqueue = 384").start();
    Holder("ada", &gateway.address).invoke("weather", "{}").is(200);
}

#[test]
#[cfg(unix)]
fn a_call_under_way_is_answered_and_logged_when_the_gateway_stops() {
    let team = Team::new();
    let slowly = Reply::After(Duration::from_millis(500), Box::new(Reply::ok("7")));
    team.api.script("/run/weather", [slowly]);
    let mut gateway = team.start();
    let mut call = begin_call(&gateway, "weather");
    eventually("the API is called", || !team.api.calls().is_empty());

    let stop = format!("kill -TERM {}", gateway.process.id());
    crate::harness::Run::of(team.project.program("sh").args(["-c", &stop])).ok();
    assert_eq!(call.response("POST").is(200).json()["result"], 7);
    assert!(gateway.process.wait().unwrap().success());
    assert!(team.project.read("audit.jsonl").contains(r#""outcome":"ok""#));
}

#[test]
#[ignore = "sits out the 20 s for which a client may be silent"]
fn a_long_call_keeps_its_connection() {
    let team = Team::new();
    let slowly = Reply::After(Duration::from_secs(23), Box::new(Reply::ok("7")));
    team.api.script("/run/weather", [slowly]);
    let gateway = team.start();
    Holder("ada", &gateway.address).invoke("weather", "{}").is(200);
}
