//! The access log and the metrics.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use super::{get_with, mcp, site_with_two_majors, today, tool};
use crate::harness::{Connection, Project, eventually};

/// The records so far, once there are that many, without their times.
fn records(project: &Project, path: &str, count: usize) -> Vec<Value> {
    eventually("the log is written", || {
        project.has(path) && project.read(path).matches('\n').count() >= count
    });
    let record = |line| {
        let mut record: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        assert!(record.remove("time").unwrap().as_str().unwrap().ends_with('Z'));
        assert!(record.remove("duration_ms").unwrap().is_number());
        Value::Object(record)
    };
    project.read(path).lines().map(record).collect()
}

#[test]
fn each_request_is_one_line_of_what_was_asked_and_given() {
    let project = site_with_two_majors();
    let server = project.serve("--access-log log");
    get_with(&server, "/api/skills/file_read?version=<2", &[("x-agent-id", "a \"b\"")]);
    server.get("/api/skills/file-read?version=^3");
    server.get("/skills/calculator/1.0.0/SKILL.md");
    server.get("/api/search?q=zebra%0Astripes");
    server.get("/no/such/path?key=secret");
    tool(&server, "get_skill", json!({"id": "calculator", "version": "2"}));
    let sunset = today().plus_days(30);
    let expected = [
        json!({"agent": "a \"b\"", "route": "skill", "skill": "file-read", "range": "<2",
               "version": "1.2.0", "deprecated": true, "sunset": sunset, "status": 200}),
        json!({"route": "skill", "skill": "file-read", "range": "^3", "status": 409}),
        json!({"route": "file", "skill": "calculator", "version": "1.0.0", "status": 200}),
        json!({"route": "search", "query": "zebra\nstripes", "hits": 0, "status": 200}),
        json!({"route": "other", "status": 404}),
        json!({"route": "mcp", "skill": "calculator", "range": "2", "status": 409}),
    ];
    assert_eq!(records(&project, "log", expected.len()), expected);
}

#[cfg(unix)]
#[test]
fn the_log_follows_a_rotation_holds_no_token_and_is_flushed_on_exit() {
    let project = site_with_two_majors();
    let mut server =
        project.write("tokens", "s3cret").serve("--access-log log --token-file tokens");
    let get = |token| get_with(&server, "/api/skills", &[("authorization", token)]);
    get("Bearer s3cret");
    records(&project, "log", 1);
    std::fs::rename(project.path("log"), project.path("log.1")).unwrap();
    get("Bearer s3cret-guess");
    super::signal(&server, "TERM");
    assert!(server.process.wait().unwrap().success());
    assert!(project.read("log").contains("\"status\":401"));
    assert!(!(project.read("log") + &project.read("log.1") + &server.stderr()).contains("s3cret"));
}

#[test]
fn a_log_on_stdout_is_only_json_and_stalls_no_request_when_nobody_reads_it() {
    let project = site_with_two_majors();
    let mut command = project.command(&["serve", "--listen=0", "--access-log=-", "--agent-rate=0"]);
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
    let url = messages.find(|line| line.starts_with("http://")).expect("the server did not start");
    let mut connection = Connection::open(url["http://".len()..].trim_end_matches('/'));
    // These are several times what the pipe holds.
    let agent = "a".repeat(250);
    let mut request = || connection.request("GET", "/api/skills", &[("x-agent-id", &agent)], b"");
    let served = (0..1000).filter(|_| request().status == 200).count();
    let first = BufReader::new(process.stdout.take().unwrap()).lines().next();
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(served, 1000);
    assert_eq!(serde_json::from_str::<Value>(&first.unwrap().unwrap()).unwrap()["route"], "index");
}

#[test]
fn metrics_count_by_route_and_status_and_no_client_adds_a_series() {
    let project = site_with_two_majors();
    let server = project.serve("");
    for number in 0..3 {
        get_with(&server, &format!("/api/skills/made-up-{number}"), &[("x-agent-id", "made-up")]);
        server.get(&format!("/made-up-{number}"));
    }
    let metrics = server.get("/metrics").is(200);
    for line in [
        "skillsite_requests_total{route=\"skill\",status=\"404\"} 3",
        "skillsite_request_duration_seconds_count{route=\"other\"} 3",
        "skillsite_skills 2",
    ] {
        assert!(metrics.text().lines().any(|it| it == line), "{line} in {}", metrics.text());
    }
    assert!(!metrics.text().contains("made-up"));
}

#[test]
fn stats_counts_an_install_as_one_load_and_a_file_over_mcp_as_none() {
    let project = site_with_two_majors();
    let server = project.serve("--access-log log");
    project.ok(&format!("install {} calculator --dir one --dir two", server.url()));
    tool(&server, "get_skill", json!({"id": "file-read"}));
    let arguments = json!({"id": "file-read", "path": "SKILL.md"});
    mcp(&server, "tools/call", json!({"name": "get_skill_file", "arguments": arguments}));
    mcp(&server, "resources/read", json!({"uri": "skill://file-read/SKILL.md"}));
    eventually("the log is written", || project.read("log").matches(r#""mcp""#).count() == 3);

    let stats = project.run("stats log --format json").ok().json();
    let counts = |skill: &str| {
        let loaded = stats["loaded"].as_array().unwrap();
        loaded.iter().find(|row| row["skill"] == skill).unwrap().clone()
    };
    assert_eq!(counts("calculator")["loads"], 1);
    assert_eq!(
        counts("file-read"),
        json!({"skill": "file-read", "loads": 1, "files": 2, "agents": 0})
    );
}
