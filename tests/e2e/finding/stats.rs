//! `stats`.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Project, Run, eventually, skill};

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

fn load(day: u8, skill: &str) -> Value {
    json!({
        "time": format!("2027-01-{day:02}T10:00:00.000Z"), "route": "skill", "skill": skill,
        "version": "1.0.0", "status": 200, "duration_ms": 1,
    })
}

/// These fields of each row of a list.
fn columns(rows: &Value, names: &[&str]) -> Value {
    let cells = |row: &Value| Value::from_iter(names.iter().map(|name| row[name].clone()));
    rows.as_array().unwrap().iter().map(cells).collect()
}

#[test]
fn a_servers_log_answers_the_operators_questions() {
    let project = Project::new();
    for (version, more) in
        [("0.9.0", "retired: true"), ("1.0.0", "sunset: 2999-01-01"), ("2.0.0", "")]
    {
        let text = skill("chart", &format!("version: {version}\n{more}"));
        project.write(&format!("skills/chart-{version}/SKILL.md"), text);
    }
    project.skill("report", "").skill("unused", "").ok("build");
    let server = project.serve("--access-log access.jsonl --agent-rate 6");
    let requests = [
        ("old", "/api/skills/chart?version=1", 200),
        ("old", "/api/skills/chart?version=0.9", 410),
        ("old", "/api/skills/chart?version=^7", 409),
        ("new", "/api/skills/chart", 200),
        ("new", "/skills/report/0.0.0/SKILL.md", 200),
        ("new", "/skills/unused/versions.json", 200),
        ("new", "/api/search?q=chart", 200),
        ("new", "/api/search?q=Zebra", 200),
        ("old", "/api/search?q=zebra", 200),
    ];
    let looping = (0..8).map(|turn| ("loop", "/api/skills", if turn < 6 { 200 } else { 429 }));
    for (agent, target, status) in requests.into_iter().chain(looping) {
        server.connect().request("GET", target, &[("x-agent-id", agent)], b"").is(status);
    }
    project.ok(&format!("get {} chart@1 --agent-id old", server.url()));
    eventually("all is logged", || project.read("access.jsonl").matches('\n').count() == 19);

    let report = project.run("stats access.jsonl --format json").ok().json();
    let table = |name: &str, names: &[&str]| columns(&report[name], names);
    assert_eq!(
        table("loaded", &["skill", "loads", "files", "agents"]),
        json!([["chart", 3, 0, 2], ["report", 0, 1, 1]])
    );
    assert_eq!(report["never_loaded"], json!(["unused"]));
    assert_eq!(
        table("deprecated", &["agent", "skill", "version", "sunset", "requests"]),
        json!([["old", "chart", "1.0.0", "2999-01-01", 2]])
    );
    assert_eq!(table("refused", &["range", "status"]), json!([["0.9", 410], ["^7", 409]]));
    assert_eq!(report["empty_searches"], json!([{"query": "zebra", "requests": 2}]));
    assert_eq!(table("limited", &["agent", "requests"]), json!([["loop", 2]]));

    let text = project.run("stats access.jsonl").ok().prints("19 requests and 0 calls, from ");
    text.prints("Never loaded\nSKILL\nunused\n").prints("old    chart  1.0.0    2999-01-01  2");
}

#[test]
fn what_verify_fetches_is_no_load() {
    let project = Project::new();
    project.skill("unused", "").skill("used", "").ok("build");
    let server = project.serve("--access-log access.jsonl");
    project.ok(&format!("verify {}", server.url()));
    server.connect().request("GET", "/api/skills/used", &[("x-agent-id", "last")], b"").is(200);
    eventually("all is logged", || project.read("access.jsonl").contains(r#""agent":"last""#));
    let report = project.run("stats access.jsonl --format json").ok().json();
    assert_eq!(report["never_loaded"], json!(["unused"]));
}

#[test]
fn asking_which_of_several_sites_has_a_skill_is_no_refusal() {
    let (project, other) = (Project::new(), Project::new());
    project.skill("report", "").ok("build");
    other.skill("translate", "").ok("build");
    let server = project.serve("--access-log access.jsonl");
    project.copy(&other.path("dist"), "other").ok("site add vendor ./other");
    project.ok(&format!("site add team {}", server.url()));
    project.ok("get translate").ok("install translate");
    project.run("get team absent").fails();
    eventually("all is logged", || {
        let log = project.read("access.jsonl");
        log.contains(r#""skill":"translate","lookup":true"#) && log.contains("absent")
    });
    let report = project.run("stats access.jsonl --format json").ok().json();
    assert_eq!(columns(&report["refused"], &["skill", "status"]), json!([["absent", 404]]));
}

#[test]
fn calls_have_a_failure_rate_and_p95_for_each_version() {
    let call = |version: &str, outcome: &str, ms: u32| {
        json!({
            "time": "2027-01-01T10:00:00.000Z", "skill": "weather", "version": version,
            "outcome": outcome, "duration_ms": ms, "refused": outcome == "invalid_input",
        })
    };
    let sent =
        (1..=40).rev().map(|n| call("1.0.0", if n % 10 == 0 { "503" } else { "ok" }, n * 10));
    let refused = (0..99).map(|_| call("2.0.0", "invalid_input", 0));
    let project = Project::new();
    project.write("calls", lines(sent.chain(refused).chain([call("2.0.0", "ok", 70)])));
    let report = project.run("stats calls --format json").ok().json();
    assert_eq!(
        columns(&report["calls"], &["version", "calls", "failure_rate", "p95_ms"]),
        json!([["2.0.0", 100, 0.99, 70.0], ["1.0.0", 40, 0.1, 380.0]])
    );
    project.run("stats calls").ok().prints("weather  1.0.0    40     10.0%   380     503: 4");
}

#[test]
fn logs_add_up_in_any_order_and_from_a_day_on() {
    let project = Project::new();
    let old = lines([load(1, "a"), load(2, "b")]);
    project.write("old", old.replace("01T10:00:00.000Z", "02 00:00:00+14:00"));
    project.write("new", lines([load(4, "c"), load(3, "b")]));
    let all = project.run("stats old new").ok().says("pass --site").stdout;
    assert!(all.starts_with("4 requests and 0 calls, from 2027-01-01T10:00:00.000Z to 2027-01-04"));
    let stdin = File::open(project.path("old")).unwrap();
    assert_eq!(Run::of(project.command(&["stats", "new", "-"]).stdin(stdin)).ok().stdout, all);
    project.run("stats old new --top 1").ok().prints("\nb      2      0      0\nand 2 more\n");
    project.run("stats old new --since 2027-01-02").ok().prints("3 requests");
}

#[test]
fn a_damaged_log_is_read_with_a_warning_and_another_file_is_refused() {
    let project = Project::new();
    let log = format!("\u{FEFF}http://127.0.0.1:8080/\r\n{}\r\n\r\n{{\"time\":\"20", load(1, "a"));
    let run = project.write("log", log).run("stats log").ok().prints("1 request");
    run.says("log: skipped 2 lines without a record, the first at line 1");
    project.write("log", "").run("stats log").ok().prints("0 requests");
    project.write("log.gz", b"\x1f\x8b\x08").run("stats log.gz").fails().says("log.gz holds no");
    project.run("stats absent").fails().says("absent");
}

#[test]
fn what_a_client_typed_cannot_steer_the_terminal() {
    let mut search = load(1, "a");
    (search["query"], search["hits"]) = (json!("\x1b[2J\nx"), json!(0));
    let project = Project::new();
    project.write("log", lines([search])).run("stats log").ok().never_says("\x1b").prints("[2j x");
}
