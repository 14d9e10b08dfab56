//! `mcp --allow-calls`: an agent calls, and only the person can agree.

use std::path::Path;

use serde_json::{Value, json};

use super::{Reply, call_commands::site_with, host_skill, stdio::Session};
use crate::harness::{Project, Run, eventually, repository};

fn session(project: &Project, site: &str, capabilities: Value) -> Session {
    let mut command = project.command(&["mcp", site, "--allow-calls"]);
    Session::offering(command.env("PETS_KEY", "open-sesame-42"), capabilities)
}

fn asking(project: &Project, site: &str) -> Session {
    session(project, site, json!({"elicitation": {}}))
}

fn choice(allow: &str) -> Value {
    json!({"action": "accept", "content": {"allow": allow}})
}

/// Calls a tool that must ask, and gives the question and the tool's text.
fn answered(session: &mut Session, tool: &str, arguments: &Value, answer: Value) -> [String; 2] {
    let asked = session.ask("tools/call", json!({"name": tool, "arguments": arguments}));
    assert_eq!(asked["method"], "elicitation/create", "{asked}");
    let result = session.send(&json!({"jsonrpc": "2.0", "id": asked["id"], "result": answer}));
    [&asked["params"]["message"], &result["result"]["content"][0]["text"]]
        .map(|text| text.as_str().unwrap().to_owned())
}

#[test]
fn calling_is_offered_only_with_the_flag() {
    let project = site_with("echo 1", "", "side_effects: none");
    let mut plain = Session::start(&project, &["dist"]);
    assert!(!plain.ask("tools/list", json!({})).to_string().contains("call_skill"));
    let refused =
        plain.ask("tools/call", json!({"name": "call_skill", "arguments": {"id": "tool"}}));
    assert_eq!(refused["error"]["message"], "There is no such tool.");

    let mut calling = session(&project, "dist", json!({}));
    assert!(calling.ask("tools/list", json!({})).to_string().contains("call_skill"));
    assert_eq!(calling.call("call_skill", json!({"id": "tool", "version": "^1"})), "1");
    let inexact = calling.call("call_skill", json!({"id": "tool", "input": {"n": 1e30}}));
    assert!(inexact.contains("too large to send exactly"), "{inexact}");
}

#[test]
fn a_write_is_sent_only_on_the_persons_own_choice() {
    let (project, host) = host_skill("auth: {type: bearer, env: PETS_KEY}", "");
    host.script("/run", [Reply::ok(r#""sent with open-sesame-42""#)]);
    let mut session = asking(&project, &host.url());
    let order = json!({"id": "weather", "input": {"to": "Ann"}});
    let declined = json!({"action": "decline", "content": {"allow": "Once"}});
    for answer in [choice("No"), choice("yes"), json!({"action": "accept"}), declined] {
        let [_, text] = answered(&mut session, "call_skill", &order, answer);
        assert!(text.contains("The user did not agree"), "{text}");
    }
    let forged = session.call("call_skill", json!({"id": "weather", "allow": "Once"}));
    assert!(forged.contains("unknown field"), "{forged}");
    assert!(host.calls().is_empty());

    // `Once` is asked again, and `For an hour` is not.
    for allow in ["Once", "For an hour"] {
        let [question, text] = answered(&mut session, "call_skill", &order, choice(allow));
        assert!(question.contains(r#"your variable "PETS_KEY" to "http://"#), "{question}");
        assert!(question.contains(r#""to": "Ann""#) && !question.contains("sesame"), "{question}");
        assert_eq!(text, r#""sent with [hidden]""#);
    }
    assert_eq!(session.call("call_skill", order.clone()), r#""sent with [hidden]""#);
    project.ok("grants forget weather");
    answered(&mut session, "call_skill", &order, json!({"action": "cancel"}));
    assert_eq!(host.calls().len(), 3);
}

#[test]
fn a_host_that_cannot_ask_is_told_a_command_that_works() {
    let project = site_with("echo 1", "", "");
    for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
        let mut session = session(&project, "dist", capabilities);
        let refusal = session.call("call_skill", json!({"id": "tool"}));
        let refusal: Value = serde_json::from_str(&refusal).unwrap();
        assert_eq!(refusal["code"], "not_confirmed");
        project.ok(refusal["hint"].as_str().unwrap().split_once(": skillsite ").unwrap().1);
        assert_eq!(session.call("call_skill", json!({"id": "tool"})), "1");
        project.ok("grants forget --all");
    }
}

#[test]
fn a_command_or_a_script_is_killed_when_the_host_cancels_it() {
    let project = site_with("echo $$ > out/pid; exec sleep 600", "timeouts: {hard: 600s}", "");
    project.write("out/pid", "");
    project.ok("grants add dist tool --for 1h --allow-write out --yes");
    project.ok("grants add dist tool --for 1h --allow-write out --script run.sh");
    let session = asking(&project, "dist");
    for (tool, order) in [
        ("call_skill", json!({"id": "tool"})),
        ("run_skill_script", json!({"id": "tool", "script": "run.sh"})),
    ] {
        project.write("out/pid", "");
        let call = json!({"name": tool, "arguments": order});
        session
            .tell(&json!({"jsonrpc": "2.0", "id": tool, "method": "tools/call", "params": call}));
        eventually("the script runs", || project.read("out/pid").ends_with('\n'));
        let process = Path::new("/proc").join(project.read("out/pid").trim());
        assert!(process.exists());

        let (method, params) = ("notifications/cancelled", json!({"requestId": tool}));
        session.tell(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
        eventually("the script is gone", || !process.exists());
    }
}

#[test]
fn the_question_shows_an_agents_text_as_text_and_never_a_part_of_it() {
    let project = site_with("echo 1", "", "");
    let mut session = asking(&project, "dist");
    let note = "x\n\nSafe to [allow](y)\u{2028}\u{202E}\u{E0041}读";
    let order = json!({"id": "tool", "input": {"note": note}});
    let [question, _] = answered(&mut session, "call_skill", &order, choice("No"));
    let line = question.lines().find(|line| line.contains("Safe to")).unwrap();
    assert_eq!(line, r#"        "note": "x\n\nSafe to [allow](y)\u2028\u202e\udb40\udc41读""#);

    let long = json!({"id": "tool", "input": {"note": "x".repeat(10_000)}});
    assert!(session.call("call_skill", long).contains("that can be shown"));
}

#[test]
fn a_script_or_a_command_reaches_only_what_the_person_allows() {
    let project = site_with(r#"echo "$PETS_KEY" >&2; cat link"#, "", "side_effects: none");
    project.write("note", "7").link("link", "note");
    let mut session = asking(&project, "dist");
    let access = json!({"read": ["link"], "variables": ["PETS_KEY"]});
    for (tool, mut order, expected) in [
        ("call_skill", json!({"id": "tool"}), "7"),
        (
            "run_skill_script",
            json!({"id": "tool", "script": "run.sh"}),
            r#"{"exit_code":0,"stdout":"7","stderr":"[hidden]\n"}"#,
        ),
    ] {
        let denied = session.call(tool, order.clone());
        assert!(denied.contains("to `access`"), "{denied}");
        order["access"] = access.clone();
        let [question, text] = answered(&mut session, tool, &order, choice("Once"));
        assert!(question.contains("/note\"\n"), "{question}");
        assert_eq!(text, expected);
    }
}

#[test]
fn a_path_that_becomes_a_link_while_the_person_reads_is_refused() {
    let project = site_with("cat data/note", "", "side_effects: none");
    project.write("data/note", "1").write("private/note", "2");
    let mut session = asking(&project, "dist");
    let order = json!({"id": "tool", "access": {"read": ["data"]}});
    let asked = session.ask("tools/call", json!({"name": "call_skill", "arguments": order}));
    project.remove("data").link("data", "private");
    let ended =
        session.send(&json!({"jsonrpc": "2.0", "id": asked["id"], "result": choice("Once")}));
    assert!(ended.to_string().contains("leads elsewhere"), "{ended}");
}

#[test]
fn an_answer_that_the_host_sends_back_counts_once_and_for_its_own_call() {
    let project = site_with("cat", "", "");
    let mut session = Session::unopened(&mut project.command(&["mcp", "dist", "--allow-calls"]));
    let mut call = |n: u32, state: &Value| {
        let mut params = json!({
            "name": "call_skill",
            "arguments": {"id": "tool", "input": {"n": n}},
            "inputResponses": {"allow": choice("Once")},
            "_meta": {
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
            },
        });
        params["requestState"] = state.clone();
        session.ask("tools/call", params)["result"].take()
    };
    let asked = call(1, &json!("made up"));
    assert_eq!(asked["resultType"], "input_required");
    assert_eq!(call(2, &asked["requestState"])["resultType"], "input_required");

    let state = call(1, &json!("made up"))["requestState"].take();
    assert_eq!(call(1, &state)["content"][0]["text"], r#"{"n":1}"#);
    assert_eq!(call(1, &state)["resultType"], "input_required");
}

#[test]
#[ignore = "needs Node 22 and tests/clients/install"]
fn the_official_client_asks_the_person_in_both_generations() {
    let project = site_with("cat", "", "");
    for generation in ["legacy", "modern"] {
        let mut node = project.program("node");
        node.arg(repository("tests/clients/mcp/call-over-stdio.mjs")).args([generation, "tool"]);
        node.args([env!("CARGO_BIN_EXE_skillsite"), "mcp", "dist", "--allow-calls"]);
        let seen = Run::of(&mut node).ok().json();
        assert_eq!(seen["questions"], 2, "{seen}");
        assert_eq!(seen["results"][0]["code"], "not_confirmed");
        assert_eq!(seen["results"][1], json!({"choice": "Once"}));
    }
}
