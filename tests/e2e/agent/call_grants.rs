//! Consent that is remembered: `--remember` and `grants`.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{Reply, call, call_commands::site_with, host_skill};
use crate::harness::{Project, Run, repository};

const GRANTS: &str = ".home/.local/state/skillsite/grants.json";

/// A skill that writes, and has been allowed to for an hour.
fn granted() -> Project {
    let project = site_with("echo 1", "", "");
    project.run("call dist tool --yes --remember 1h").ok().says("tool 1.0.0 has --yes until");
    project.ok("call dist tool");
    project
}

fn is_asked_again(project: &Project, site: &str) {
    project.run(&format!("call {site} tool")).fails().prints("not_confirmed");
}

#[test]
fn a_grant_is_for_one_version_of_exact_files_on_one_site() {
    let project = granted();
    project.copy(&project.path("dist"), "mirror");
    is_asked_again(&project, "mirror");

    // Without a ledger the version stays 1.0.0.
    project.edit("skills/tool/run.sh", "echo 1", "echo 2").ok("build");
    is_asked_again(&project, "dist");
    project.edit("skills/tool/run.sh", "echo 2", "echo 1").ok("build").ok("call dist tool");
    project.skill("tool", "version: 1.1.0\ncommand: {script: run.sh}").ok("build");
    is_asked_again(&project, "dist");
}

#[test]
fn a_grant_ends_when_it_expires_or_is_forgotten() {
    let project = granted();
    let listed = project.run("grants list").ok().json();
    let expires = listed["grants"][0]["expires"].as_str().unwrap();
    project.run("grants list --format table").ok().prints(expires).prints("--yes");
    project.edit(GRANTS, expires, "2020-01-01T00:00:00Z");
    is_asked_again(&project, "dist");
    assert_eq!(project.run("grants list").ok().json(), json!({"grants": []}));

    for forget in ["grants forget tool", "grants forget --all"] {
        project.ok("grants add dist tool --for 7d --yes").ok("call dist tool").ok(forget);
        is_asked_again(&project, "dist");
    }
    project.run("grants forget tool").fails().says("has no grants");
}

#[test]
fn nothing_is_remembered_unasked_or_for_a_call_that_was_refused() {
    let project = site_with("echo 1", "", "inputs: {n: integer}");
    project.ok("call dist tool --yes");
    project.run("call dist tool --allow-net --remember 1h").fails();
    project.run(r#"call dist tool --yes --remember 1h --input {"n":"x"}"#).fails();
    project.run("call dist tool --yes --remember 1h --dry-run").exits(2);
    project.run("call dist tool --yes --remember 8").exits(2).says("with its unit");
    project.run("grants add dist tool --for 1h").exits(2).says("nothing to remember");
    project.run("grants add dist tool --for 1h --allow-env A=sesame").fails().never_says("sesame");
    assert!(!project.has(GRANTS));
}

#[test]
#[expect(clippy::disallowed_methods, reason = "the mode is what is tested")]
fn the_file_is_private_and_holds_no_key() {
    let (project, host) = host_skill("auth: {type: bearer, env: PETS_KEY}", "");
    host.script("/run", [Reply::ok("1")]);
    let call = |flags: &[&str]| {
        let mut command = project.command(&[&["call", &host.url(), "weather"], flags].concat());
        Run::of(command.env("PETS_KEY", "open-sesame-42"))
    };
    let tie = format!("PETS_KEY=http://{}", host.address);
    call(&["--yes", "--allow-key", &tie, "--remember", "1h"]).ok();
    call(&[]).ok();
    assert_eq!(host.calls()[1].headers["authorization"], "Bearer open-sesame-42");
    project.holds_nowhere(".home", "sesame");
    assert_eq!(project.path(GRANTS).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_project_cannot_bring_its_own_grants() {
    let (project, host) = host_skill("", "");
    host.script("/run", [Reply::ok("1")]);
    call(&project, &host, "{}", &["--yes", "--remember", "1h"]).ok();
    let grants = project.read(GRANTS);
    project.remove(GRANTS).write("grants.json", &grants).write("skillsite/grants.json", &grants);
    let mut command = project.command(&["call", &host.url(), "weather"]);
    Run::of(command.env("XDG_STATE_HOME", ".")).fails().prints("not_confirmed");
}

#[test]
fn a_grant_to_a_script_is_for_that_script_and_stays_on_its_path() {
    let project = site_with("cat data/note", "", "side_effects: none");
    project.write("skills/tool/other.sh", "cat data/note").ok("build");
    project.write("data/note", "1").write("private/note", "2");
    project.ok("run dist tool --allow-read data --remember 1h -- run.sh");
    assert_eq!(project.run("run dist tool -- run.sh").ok().stdout, "1");
    project.run("run dist tool -- other.sh").fails();
    project.run("call dist tool").fails();

    project.remove("data").link("data", "private");
    assert_eq!(project.run("run dist tool -- run.sh").fails().stdout, "");
}

#[test]
fn a_damaged_or_newer_file_grants_nothing_and_is_not_written_over() {
    let project = granted();
    let newer = project.read(GRANTS).replace(r#""format": 1"#, r#""format": 2"#);
    for (text, cause) in [(newer.as_str(), "newer than"), ("{", "EOF")] {
        project.write(GRANTS, text);
        project.run("call dist tool").fails().says("grants.json").says(cause);
        project.run("grants add dist tool --for 1h --yes").fails().says(cause);
        assert_eq!(project.read(GRANTS), text);
    }
    project.ok("grants forget --all").ok("grants list");
}

#[test]
fn a_file_of_format_1_is_read_whole_and_still_applies() {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/grants-1"), "").ok("build");
    let dist = project.path("dist").canonicalize().unwrap();
    project.write(GRANTS, project.read("grants.json").replace("/srv/dist", dist.to_str().unwrap()));
    assert_eq!(project.run("grants list").ok().json()["grants"], project.json(GRANTS)["grants"]);
    project.ok("call dist tool");
}
