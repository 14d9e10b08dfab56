//! Who may invoke what, and that the keys stay with the gateway.

use serde_json::json;

use super::{Holder, KEY, Reply, Team, refused};
use crate::harness::eventually;

#[test]
fn an_agent_gets_the_result_and_the_api_gets_the_key() {
    let team = Team::new();
    let gateway = team.start();
    team.api.script("/run/weather", [Reply::ok(r#"{"id": 123456789012345678901234567890}"#)]);
    let answer = Holder("ada", &gateway.address).invoke("weather", r#"{"city":"Oslo"}"#).is(200);
    assert_eq!(
        answer.text().trim(),
        r#"{"skill":"weather","version":"1.0.0","result":{"id": 123456789012345678901234567890}}"#
    );
    let sent = team.api.calls().remove(0);
    assert_eq!(sent.target, "/run/weather?city=Oslo");
    assert_eq!(sent.headers["authorization"], format!("Bearer {KEY}"));

    let record = &team.audit(1)[0];
    assert_eq!((&record["agent"], &record["outcome"]), (&json!("ada"), &json!("ok")));
    let log = team.project.read("audit.jsonl");
    assert!(["Oslo", "1234567890", "ada-token"].iter().all(|text| !log.contains(text)), "{log}");
}

#[test]
fn nothing_is_sent_without_an_agents_token_and_a_grant() {
    let team = Team::new();
    team.project.write("agents.txt", "ada: ada-token\ncy: cy-token\n");
    team.configure(
        "[[grants]]\nagents = ['cy']\nskills = ['weather']\nexpires = 2020-01-01\n\
         [[grants]]\nagents = ['pat']\nskills = ['weather']\nexpires = 2999-01-01",
    );
    let gateway = team.start();
    let holder = |name| Holder(name, &gateway.address);

    let bare = gateway.connect().request("POST", "/skills/weather/invoke", &[], b"{}");
    assert_eq!(bare.header("www-authenticate"), Some("Bearer"));
    refused(bare, 401, "unauthorized");
    refused(gateway.get("/skills"), 401, "unauthorized");
    refused(holder("bob").invoke("weather", "{}"), 401, "unauthorized");
    refused(holder("pat").invoke("weather", "{}"), 403, "not_an_agent");
    refused(holder("cy").invoke("weather", "{}"), 403, "grant_expired");
    refused(holder("cy").invoke("send-mail", "{}"), 403, "not_granted");
    refused(holder("cy").get("/skills/absent"), 403, "not_granted");
    refused(holder("ada").invoke("absent", "{}"), 404, "unknown_skill");
    assert_eq!(holder("cy").get("/skills").json(), json!({"skills": []}));
    assert!(team.api.calls().is_empty());
    assert!(gateway.stderr().contains("a grant names bob, who has no token"));
}

#[test]
fn a_skill_has_one_path_so_that_a_proxy_can_hash_it() {
    let team = Team::new();
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    for id in ["Weather", "weathe%72", "weather@1", "x/../weather", "/weather", "./weather"] {
        ada.invoke(id, "{}").is(404);
    }
    assert_eq!(ada.get("/skills/weather/invoke").is(405).header("allow"), Some("POST"));
    assert!(team.api.calls().is_empty());
}

#[test]
fn a_key_that_an_api_repeats_reaches_no_answer_and_no_log() {
    let team = Team::new();
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let echo = format!(r#"{{"error": "{KEY}"}}"#);
    let redirect = Reply::new(302, &format!("location: /{KEY}\r\n"), "");
    team.api.script("/run/weather", [Reply::new(401, "", &echo), redirect, Reply::ok(&echo)]);

    let problem = refused(ada.invoke("weather", "{}"), 502, "endpoint_error");
    assert_eq!(problem["endpoint_status"], 401);
    assert!(problem["hint"].as_str().unwrap().contains("operator"));
    refused(ada.invoke("weather", "{}"), 502, "endpoint_error");
    assert_eq!(ada.invoke("weather", "{}").is(200).json()["result"]["error"], "[hidden]");
    team.audit(3);
    team.project.holds_nowhere("", KEY);
}

#[test]
fn a_host_and_a_key_need_the_operators_leave() {
    for (setting, code) in [("allow_hosts", "host_not_allowed"), ("allow_keys", "key_not_allowed")]
    {
        let team = Team::new();
        team.project.edit("gateway.toml", setting, "#");
        let gateway = team.start();
        let ada = Holder("ada", &gateway.address);
        for skill in ["weather", "send-mail"] {
            let problem = refused(ada.invoke(skill, "{}"), 502, code);
            assert!(problem["hint"].as_str().unwrap().contains(setting));
        }
        assert_eq!(ada.get("/skills/weather/health").json()["quota_left"], 600);
        assert!(team.api.calls().is_empty());
    }
}

#[test]
fn tokens_and_grants_change_without_a_restart() {
    let team = Team::new();
    let gateway = team.start();
    let status = |name| Holder(name, &gateway.address).invoke("weather", "{}").status;

    team.project.edit("gateway.toml", "'ada', 'bob'", "'bob'");
    eventually("the grant is gone", || status("ada") == 403);
    team.project.edit("gateway.toml", "expires", "expries");
    eventually("the mistake is told", || gateway.stderr().contains("unknown field `expries`"));
    assert_eq!(status("bob"), 200);
    team.project.write("agents.txt", "");
    eventually("the token is gone", || status("bob") == 401);
}
