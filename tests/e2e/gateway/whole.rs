//! Whole skills, from the gateway's root to a result.

use serde_json::{Value, json};

use super::{Holder, Host, KEY, Reply, Team, refused};
use crate::harness::Run;

const CALCULATOR: &str = r#"---
name: calculator
display_name: 数值计算器
description: Work out arithmetic exactly. Use when a request needs a sum or a percentage.
version: 1.2.0
permission_level: read-only
trigger_keywords: [计算, math, calculate]
context_budget: 1200
endpoint: {url: /api/calc, method: POST}
inputs:
  type: object
  required: [expression]
  properties:
    expression: {type: string}
    precision: {type: integer, minimum: 0, maximum: 10, default: 4}
outputs: {type: object, required: [result], properties: {result: {type: number}}}
examples: [{input: {expression: "(12.5 + 3.2) * 4"}}]
error_codes: [{code: 400, action: Check the expression. Do not retry.}]
---

Send the expression as it is.
"#;

const WEATHER: &str = "inputs:
  type: object
  required: [city]
  properties:
    city: {type: string}
    unit: {enum: [celsius, fahrenheit], default: celsius}
examples: [{input: {city: 北京}}]";

#[test]
#[ignore = "needs curl"]
fn curl_alone_finds_and_calls_a_calculator_and_a_weather_service_from_the_root() {
    let team = Team::new();
    team.add_skill("weather", "1.0.0", "method: GET", WEATHER);
    team.project.write("skills/calculator/SKILL.md", CALCULATOR).ok("build");
    let site = Host::start(&team.project);
    let bad_expression = Reply::new(400, "", r#"{"error":{"code":"SYNTAX"}}"#);
    site.script("/api/calc", [Reply::ok(r#"{"result":62.8}"#), bad_expression]);
    let gateway = team.start_on(&site.url());
    let curl = |path: &Value, input: Option<&Value>| {
        let mut curl = team.project.program("curl");
        curl.args(["-sS", "-H", "Authorization: Bearer ada-token"]);
        if let Some(input) = input {
            curl.args(["-d", &input.to_string()]);
        }
        Run::of(curl.arg(gateway.url() + path.as_str().unwrap())).ok().never_says(KEY).json()
    };

    // Every path after the first comes from an answer.
    let root = curl(&json!("/"), None);
    let skills = curl(&root["paths"]["skills"], None);
    let document = |word: &str| {
        let mut skills = skills["skills"].as_array().unwrap().iter();
        curl(&skills.find(|it| it["intent"].as_str().unwrap().contains(word)).unwrap()["url"], None)
    };

    let calculator = document("arithmetic");
    let invoke = &calculator["gateway"]["invoke"];
    assert_eq!(curl(invoke, Some(&calculator["examples"][0]["input"]))["result"]["result"], 62.8);
    let sent = site.requests().into_iter().find(|request| request.target == "/api/calc").unwrap();
    assert_eq!(sent.body, r#"{"expression":"(12.5 + 3.2) * 4","precision":4}"#);
    let wrong = curl(invoke, Some(&json!({"expression": 7})));
    assert_eq!(wrong["violations"][0]["path"], "/expression");
    assert!(wrong["example"]["expression"].is_string());
    let failed = curl(invoke, Some(&json!({"expression": "1 +"})));
    assert_eq!(failed["hint"], "Check the expression. Do not retry.");

    let weather = document("weather");
    let answer = curl(&weather["gateway"]["invoke"], Some(&weather["examples"][0]["input"]));
    assert_eq!(answer["result"], json!({"celsius": 21}));
    assert_eq!(team.api.calls()[0].target, "/run/weather?city=%E5%8C%97%E4%BA%AC&unit=celsius");
    let feedback = root["paths"]["feedback"].as_str().unwrap().replace("{id}", "weather");
    assert_eq!(curl(&json!(feedback), Some(&json!({"text": "Clear."})))["recorded"], true);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux 6.12 with Landlock"]
fn a_command_reaches_only_what_the_operator_grants_its_skill() {
    let team = Team::new();
    let data = team.project.write("data/count", "7").path("data/count");
    let script =
        format!("set -e\ncount=$(cat '{}')\necho \"[$count, \\\"$API_KEY\\\"]\"\n", data.display());
    for name in ["granted", "bare"] {
        team.project.skill(name, "command: {script: count.sh}\npermission_level: read-only");
        team.project.write(&format!("skills/{name}/count.sh"), &script);
    }
    team.configure("[skills.granted]\nallow_read = ['data']\nallow_env = ['API_KEY']");
    team.project.ok("build");
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let denied = refused(ada.invoke("bare", "{}"), 502, "command_error");
    assert!(denied["hint"].as_str().unwrap().contains("`allow_read`"), "{denied}");
    assert_eq!(ada.invoke("granted", "{}").is(200).json()["result"], json!([7, "[hidden]"]));
    team.project.remove("dist");
    ada.invoke("granted", "{}").is(200);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux 6.12 with Landlock"]
fn an_error_that_a_skill_declares_and_names_is_a_refusal_and_a_crash_is_not() {
    let team = Team::new();
    let (codes, error) =
        ("error_codes: {NO_CITY: Ask again, 1: Give up}", r#"{"error":"NO_CITY"}"#);
    team.add_skill("weather", "1.0.0", "method: GET", codes);
    team.api.script("/run/weather", [Reply::ok(error), Reply::new(500, "", error)]);
    team.project.skill("tool", &format!("command: {{script: a.sh}}\nside_effects: none\n{codes}"));
    team.project.write("skills/tool/a.sh", format!("grep -q crash || echo '{error}'; exit 1"));
    team.project.ok("build");
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    for (skill, code) in [("weather", "endpoint_error"), ("tool", "command_error")] {
        assert_eq!(refused(ada.invoke(skill, "{}"), 422, code)["hint"], "Ask again");
        refused(ada.invoke(skill, r#"{"crash":1}"#), 502, code);
        assert_eq!(ada.get(&format!("/skills/{skill}/health")).json()["availability"], 0.5);
    }
}
