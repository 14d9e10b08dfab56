//! Without a range, `mcp` and every command that runs a skill mean its locked version.

use serde_json::{Value, json};

use super::{add_version, stdio::Session};
use crate::harness::Project;

/// `ask` has three versions, each with its number in its endpoint, and `report` needs it.
fn site() -> Project {
    let project = Project::new();
    for version in ["1.0.0", "1.1.0", "1.2.0"] {
        let url = format!("https://api.example.com/{version}");
        add_version(&project, "ask", version, &format!("endpoint: {{url: '{url}', method: GET}}"));
    }
    project.skill("report", "depends_on: {ask: ^1}").ok("release").ok("build");
    project
}

fn tool(session: &mut Session, name: &str, arguments: Value) -> Value {
    serde_json::from_str(&session.call(name, arguments)).unwrap()
}

#[track_caller]
fn all_take(project: &Project, version: &str) {
    project.run("call dist ask --dry-run").ok().prints(version);
    project.ok("grants add dist ask --for 1h --yes");
    project.run("grants list").ok().prints(version);
    project.ok("grants forget --all");

    let mut session = Session::start(project, &["dist", "--allow-calls"]);
    assert_eq!(tool(&mut session, "get_skill", json!({"id": "ask"}))["version"], version);
    let report = tool(&mut session, "get_skill", json!({"id": "report", "include_deps": true}));
    assert_eq!(report["dependencies"][0]["version"], version);
    let question = session.call("call_skill", json!({"id": "ask"}));
    assert!(question.contains(&format!("ask@{version}")), "{question}");
    let file = session.ask("resources/read", json!({"uri": "skill://ask/SKILL.md"}));
    assert!(file["result"]["contents"][0]["text"].as_str().unwrap().contains(version));
    let listing = session.ask("skills/list", json!({}));
    assert_eq!(listing["result"]["skills"][0]["_meta"]["skillsite/version"], version);
}

#[test]
fn the_projects_lock_comes_first_then_the_users_and_then_the_latest() {
    let project = site();
    all_take(&project, "1.2.0");
    all_take(project.ok("install dist ask@1.1.0 --global"), "1.1.0");
    all_take(project.ok("install dist ask@1.0.0"), "1.0.0");
    let latest = project.run("get dist ask").ok().says("your lock has ask@1.0.0");
    assert_eq!(latest.json()["version"], "1.2.0");
}

#[test]
fn a_range_or_another_site_passes_over_the_lock() {
    let project = site();
    project.ok("build --out other").ok("install dist ask@1.0.0").ok("site add team dist");
    for (operands, version) in [("ask", "1.0.0"), ("ask@latest", "1.2.0"), ("other ask", "1.2.0")] {
        project.run(&format!("call {operands} --dry-run")).ok().prints(version);
    }

    let mut session = Session::start(project.ok("site add more other"), &[]);
    for (id, version) in [("team/ask", "1.0.0"), ("team/ask@^1", "1.2.0"), ("more/ask", "1.2.0")] {
        assert_eq!(tool(&mut session, "get_skill", json!({"id": id}))["version"], version);
    }
}

#[test]
fn no_other_version_stands_in_for_a_retired_one_or_for_a_broken_lock() {
    let project = site();
    project.ok("install dist ask@1.0.0").ok("retire ask@1.0.0").ok("build");
    let run = project.run("call dist ask --dry-run").fails().says("retired").says("1.2.0");
    run.says("the version in skillsite.lock");
    let listing = Session::start(&project, &["dist"]).ask("skills/list", json!({}));
    assert_eq!(listing["result"]["skills"][0]["uri"], "skill://report/SKILL.md");

    project.write("skillsite.lock", "<<<<<<< HEAD\n");
    project.run("call dist ask --dry-run").fails().says("skillsite.lock");
    project.ok("get dist ask").ok("list dist");
}
