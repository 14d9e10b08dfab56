//! A write needs a person's approval, once and for that very call.

use std::thread;

use serde_json::{Value, json};

use super::{Holder, Team, refused};
use crate::harness::eventually;

const MAIL: &str = r#"{"to":"kim@example.com","text":"Hello"}"#;

#[test]
fn an_agent_that_leaves_out_the_header_is_not_sent_to_the_person_again() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, pat] = ["ada", "pat"].map(|name| Holder(name, &gateway.address));
    let approved = pat.post(&ada.ask("send-mail", MAIL), "").is(200).json();
    let problem = refused(ada.invoke("send-mail", MAIL), 403, "approval_required");
    let id = approved["id"].as_str().unwrap();
    let hint = format!("Send the same request again, with the header `Approval: {id}`.");
    assert_eq!(problem["hint"], hint);
}

#[test]
fn a_write_is_seen_approved_and_made_once() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, pat] = ["ada", "pat"].map(|name| Holder(name, &gateway.address));

    let approval = ada.ask("send-mail", MAIL);
    assert_eq!(ada.ask("send-mail", MAIL), approval);
    refused(ada.invoke_with(&approval, "send-mail", MAIL), 403, "approval_required");
    assert_eq!(pat.get("/skills/send-mail/approvals").json()["approvals"][0]["url"], approval);
    let shown = pat.get(&approval).is(200).json();
    assert_eq!(shown["input"], serde_json::from_str::<Value>(MAIL).unwrap());
    assert_eq!((&shown["agent"], &shown["action"]["method"]), (&json!("ada"), &json!("POST")));
    pat.post(&approval, "").is(200);
    assert_eq!(ada.get(&approval).json()["status"], "approved");
    assert!(team.api.calls().is_empty());

    let reordered = r#"{ "text": "Hello", "to": "kim@example.com" }"#;
    ada.invoke_with(&approval, "send-mail", reordered).is(200);
    refused(ada.invoke_with(&approval, "send-mail", MAIL), 403, "unknown_approval");
    refused(pat.post(&approval, ""), 404, "unknown_approval");
    assert_eq!(team.api.calls().len(), 1);

    let log = team.audit(6);
    assert_eq!((&log[3]["event"], &log[3]["person"]), (&json!("approved"), &json!("pat")));
    assert_eq!((&log[4]["outcome"], &log[4]["approval"]), (&json!("ok"), &shown["id"]));
    assert!(!team.project.read("audit.jsonl").contains("kim@"));
}

#[test]
fn an_approval_fits_no_other_input_agent_skill_or_version() {
    let team = Team::new();
    team.add_skill("send-mail", "1.1.0", "method: POST", "");
    team.add_skill("wipe", "1.1.0", "method: POST", "");
    team.project.ok("build");
    let gateway = team.start();
    let [ada, bob, pat] = ["ada", "bob", "pat"].map(|name| Holder(name, &gateway.address));
    let approval = ada.ask("send-mail", MAIL);
    pat.post(&approval, "").is(200);

    let id = [("approval", approval.rsplit('/').next().unwrap())];
    for answer in [
        ada.invoke_with(&approval, "send-mail", &MAIL.replace("kim", "lee")),
        bob.invoke_with(&approval, "send-mail", MAIL),
        ada.invoke_with(&approval, "wipe", MAIL),
        ada.send("POST", "/skills/send-mail/invoke?version=1.0.0", &id, MAIL),
    ] {
        refused(answer, 403, "approval_mismatch");
    }
    refused(bob.get(&approval), 404, "unknown_approval");
    assert_eq!(bob.get("/skills/send-mail/approvals").json()["approvals"], json!([]));
    assert!(team.api.calls().is_empty());
    ada.invoke_with(&approval, "send-mail", MAIL).is(200);
}

#[test]
fn only_a_person_can_approve() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, bob, pat] = ["ada", "bob", "pat"].map(|name| Holder(name, &gateway.address));
    let approval = ada.ask("send-mail", MAIL);
    refused(ada.post(&approval, ""), 403, "not_a_person");
    refused(bob.post(&approval, ""), 403, "not_a_person");
    let from_a_page = pat.send("POST", &approval, &[("origin", "https://example.com")], "");
    refused(from_a_page, 403, "origin_refused");

    team.project.write("people.txt", "pat: pat-token\nsly: ada-token\n");
    eventually("it is noticed", || gateway.stderr().contains("it holds an agent's token"));
    refused(ada.post(&approval, ""), 403, "not_a_person");
    assert_eq!(pat.get(&approval).json()["status"], "pending");
}

#[test]
fn without_people_nothing_is_written() {
    let team = Team::new();
    team.project.edit("gateway.toml", "person_tokens", "#");
    let gateway = team.start();
    refused(Holder("ada", &gateway.address).invoke("send-mail", MAIL), 403, "no_approver");
    assert!(team.api.calls().is_empty());
}

#[test]
fn a_rejection_withdraws_an_approval_and_stands() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, pat] = ["ada", "pat"].map(|name| Holder(name, &gateway.address));
    let approval = ada.ask("send-mail", MAIL);
    pat.post(&approval, "").is(200);
    pat.send("DELETE", &approval, &[], "").is(200);
    refused(pat.post(&approval, ""), 409, "already_decided");
    refused(ada.invoke_with(&approval, "send-mail", MAIL), 403, "approval_rejected");
    refused(ada.invoke("send-mail", MAIL), 403, "approval_rejected");
    assert!(team.api.calls().is_empty());
}

#[test]
fn of_many_uses_at_once_one_is_made() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, pat] = ["ada", "pat"].map(|name| Holder(name, &gateway.address));
    let approval = ada.ask("send-mail", MAIL);
    pat.post(&approval, "").is(200);
    let mut statuses = thread::scope(|scope| {
        let uses = [(); 8].map(|()| scope.spawn(|| ada.invoke_with(&approval, "send-mail", MAIL)));
        uses.map(|thread| thread.join().unwrap().status)
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 403, 403, 403, 403, 403, 403, 403]);
    assert_eq!(team.api.calls().len(), 1);
    assert_eq!(ada.get("/skills/send-mail/health").json()["quota_left"], 599);
}

#[test]
fn an_input_cannot_steer_the_persons_terminal() {
    let team = Team::new();
    let gateway = team.start();
    let input = json!({"text": "\u{1b}[2J\u{9b}2J\u{202e}"});
    let approval = Holder("ada", &gateway.address).ask("send-mail", &input.to_string());
    let shown = Holder("pat", &gateway.address).get(&approval);
    assert!(shown.text().chars().all(|c| c == '\n' || (' '..='~').contains(&c)));
    assert_eq!(shown.json()["input"], input);
}

#[test]
fn one_agents_requests_leave_room_for_anothers() {
    let team = Team::new();
    let gateway = team.start();
    let [ada, bob] = ["ada", "bob"].map(|name| Holder(name, &gateway.address));
    for number in 0..20 {
        ada.ask("send-mail", &json!({"number": number}).to_string());
    }
    refused(ada.invoke("send-mail", MAIL), 429, "too_many_approvals");
    bob.ask("send-mail", MAIL);
}
