//! From calls and feedback to a skill's health, and to `stats`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Holder, Reply, Team, refused};

#[test]
fn failures_show_in_the_health_and_in_stats() {
    let team = Team::new();
    team.add_skill(
        "weather",
        "1.0.0",
        "method: GET",
        "error_codes: [{code: 404, action: Ask again.}]",
    );
    team.configure("[defaults]\nquota = '5/day'").project.ok("build");
    let replies = [200, 404, 500, 500, 200].map(|status| Reply::new(status, "", "{}"));
    team.api.script("/run/weather", replies);
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    assert!(ada.get("/skills/weather/health").json()["availability"].is_null());

    let answers = [(); 6].map(|()| ada.invoke("weather", "{}"));
    assert_eq!(answers.each_ref().map(|answer| answer.status), [200, 422, 502, 502, 200, 429]);
    assert_eq!(answers[1].json()["hint"], "Ask again.");
    let health = ada.get("/skills/weather/health").json();
    assert_eq!([&health["availability"], &health["error_rate"]], [0.6, 0.6]);
    assert!(health["p95_ms"].as_f64().unwrap() > 0.0);

    team.audit(6);
    let report = team.project.run("stats audit.jsonl --format json").ok().json();
    assert_eq!(
        report["failing"],
        json!([{"skill": "weather", "failures": 3, "calls": 5, "most_often": "500"}])
    );
    assert_eq!(
        report["no_advice"],
        json!([{"skill": "weather", "version": "1.0.0", "failure": "500", "calls": 2}])
    );
    assert_eq!(
        report["denied"],
        json!([{"skill": "weather", "code": "quota_exceeded", "agent": "ada", "requests": 1}])
    );

    let mut call = team.project.command(&["call", "dist", "weather", "--log", "calls.jsonl"]);
    let api = &team.api.address;
    call.args([format!("--allow-host={api}"), format!("--allow-key=API_KEY=http://{api}")]);
    team.api.script("/run/weather", [Reply::status(500)]);
    crate::harness::Run::of(call.env("API_KEY", super::KEY)).fails();
    let text = team.project.run("stats audit.jsonl calls.jsonl").ok();
    text.prints("Failures without advice").prints("weather  1.0.0    500      3\n");
}

#[test]
fn feedback_reaches_stats_whole_and_as_text() {
    let team = Team::new();
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let give = |body: Value| ada.post("/skills/weather/feedback", &body.to_string());
    let words = "It does not say which unit it uses. ".repeat(5);
    give(json!({"text": format!("\u{1b}[2J\u{9b}\nFeedback\n{words}"), "helpful": false})).is(200);
    for wrong in [json!({}), json!({"text": " "}), json!({"text": "a".repeat(2001)}), json!(1)] {
        refused(give(wrong), 400, "invalid_body");
    }

    team.audit(1);
    let text = team.project.run("stats audit.jsonl").ok().never_says("\u{1b}").never_says("\u{9b}");
    let text = text.prints("\nFeedback\nweather 1.0.0 by ada at ");
    text.prints(&format!(": not helpful\n  \u{FFFD}[2J\u{FFFD} Feedback {}\n", words.trim()));

    for _ in 1..60 {
        give(json!({"text": "Again."})).is(200);
    }
    refused(give(json!({"text": "Again."})), 429, "rate_limited");
    Holder("bob", &gateway.address).post("/skills/weather/feedback", r#"{"text":"Fine."}"#).is(200);
}

#[test]
fn a_trial_is_steady_by_agent_and_stats_compares_its_versions() {
    let team = Team::new();
    team.add_skill("weather", "1.1.0", "method: GET", "outputs: {type: string}");
    let names: Vec<String> = (0..12).map(|number| format!("a{number}")).collect();
    let tokens: Vec<String> = names.iter().map(|name| format!("{name}: {name}-token\n")).collect();
    team.configure("[skills.weather]\ntrial = {version = '1.1.0', percent = 50}");
    team.project.edit("gateway.toml", "['ada', 'bob']", &json!(names).to_string());
    team.project.write("agents.txt", tokens.concat()).ok("build");

    let mut versions = BTreeMap::new();
    for round in 1..=2 {
        let gateway = team.start();
        for name in &names {
            let agent = Holder(name, &gateway.address);
            let called = agent.invoke("weather", "{}").header("skill-version").unwrap().to_owned();
            assert_eq!(agent.get("/skills/weather").json()["version"], called);
            assert_eq!(*versions.entry(name).or_insert(called.clone()), called);
            agent.post("/skills/weather/invoke?version=1.0.0", "{}").is(200);
        }
        team.audit(round * 24);
    }

    let tried = versions.values().filter(|version| *version == "1.1.0").count();
    assert!((1..12).contains(&tried));
    let trial = &team.project.run("stats audit.jsonl --format json").ok().json()["trials"][0];
    for (arm, version, agents, rate) in
        [("control", "1.0.0", 12 - tried, 0.0), ("candidate", "1.1.0", tried, 1.0)]
    {
        let arm = &trial[arm];
        let found = json!([arm["version"], arm["agents"], arm["calls"], arm["failure_rate"]]);
        assert_eq!(found, json!([version, agents, 2 * agents, rate]));
        let [low, high] = [0, 1].map(|end| arm["interval"][end].as_f64().unwrap());
        assert!((0.1..0.7).contains(&(high - low)), "{arm}");
    }
    team.project.run("stats audit.jsonl").ok().prints("95% INTERVAL").prints("% to 100.0%");
}
