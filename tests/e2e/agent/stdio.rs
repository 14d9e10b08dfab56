//! `skillsite mcp`, as a host that keeps it running sees it.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use super::{Host, Reply, age_cache, named::two_sites, site_with_a_dependency};
use crate::{
    finding::tiny_model,
    harness::{Project, Run, eventually, repository},
};

pub(crate) struct Session {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Session {
    pub(crate) fn start(project: &Project, args: &[&str]) -> Self {
        Self::of(&mut project.command(&[&["mcp"], args].concat()))
    }

    fn of(command: &mut Command) -> Self {
        Self::offering(command, json!({}))
    }

    /// Without `initialize`, as in the newer generation.
    pub(super) fn unopened(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    pub(super) fn offering(command: &mut Command, capabilities: Value) -> Self {
        let mut session = Self::unopened(command);
        let client = json!({"name": "test", "version": "1"});
        let opening = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client});
        assert_eq!(session.ask("initialize", opening)["result"]["serverInfo"]["name"], "skillsite");
        session
    }

    /// The next line of stdout, which must be the answer.
    pub(super) fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    /// Writes a line.
    pub(super) fn tell(&self, message: &Value) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// Writes a line, and reads the next.
    pub(super) fn send(&mut self, message: &Value) -> Value {
        self.tell(message);
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The text that a tool gives.
    pub(crate) fn call(&mut self, name: &str, arguments: Value) -> String {
        let answer = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        answer["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn main_file(&mut self, id: &str) -> String {
        self.call("get_skill_file", json!({"id": id, "path": "SKILL.md"}))
    }
}

impl Drop for Session {
    /// Waiting closes stdin, which must end the process.
    fn drop(&mut self) {
        let status = self.process.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

#[test]
fn it_starts_while_the_site_is_down_and_outlasts_outages() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    host.script("*", [Reply::status(503)]);
    let mut session = Session::start(&project, &[&host.url()]);
    assert!(session.main_file("chart").contains("site_unavailable"));
    host.mend();
    assert!(session.main_file("chart").contains("The body of chart"));

    age_cache(&project, 60);
    host.script("*", [Reply::status(503)]);
    assert!(session.main_file("chart").contains("The body of chart"));
    assert!(session.main_file("report").contains("site_unavailable"));
    host.mend();
    project.edit("skills/chart-1.1.0/SKILL.md", "The body", "A new body").ok("build");
    assert!(session.main_file("chart").contains("A new body"));
}

#[test]
fn a_file_is_verified_even_across_a_deployment() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let mut session = Session::start(&project, &[&host.url()]);
    assert!(session.call("get_skill", json!({"id": "chart"})).contains("The body"));
    project.edit("skills/chart-1.1.0/SKILL.md", "The body", "A longer body").ok("build");
    assert!(session.main_file("chart").contains("A longer body"));
    project.edit("dist/skills/report/1.0.0/SKILL.md", "The body", "The fake");
    assert!(session.main_file("report").contains("does not match"));
}

#[test]
fn a_file_that_an_install_fetched_is_not_fetched_again() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} chart", host.url()));
    host.script("skills/chart/1.1.0/SKILL.md", [Reply::status(404)]);
    assert!(Session::start(&project, &[&host.url()]).main_file("chart").contains("The body"));
}

#[test]
#[ignore = "needs faketime"]
fn a_skill_retires_when_its_sunset_comes_while_the_process_runs() {
    let project = Project::new();
    project.skill("chart", "deprecated: true\nsunset: 2090-01-02").ok("build");
    let host = Host::start(&project);
    project.write("clock", "2090-01-01 23:59:59");
    let mut command = project.program("faketime");
    // The wrapper loads the library, which reads the file only while the variable is unset.
    command.args(["-m", "--exclude-monotonic", "-f", "+0", "env", "-u", "FAKETIME"]);
    command.args([env!("CARGO_BIN_EXE_skillsite"), "mcp", &host.url()]);
    command.env("FAKETIME_TIMESTAMP_FILE", project.path("clock"));
    command.env("FAKETIME_NO_CACHE", "1").env("TZ", "UTC");
    let mut session = Session::of(&mut command);
    assert!(session.main_file("chart").contains("The body of chart"));
    assert!(session.call("list_skills", json!({})).contains("chart"));

    project.write("clock", "2090-01-02 00:00:01");
    assert!(!session.call("list_skills", json!({})).contains("chart"));
    assert!(session.main_file("chart").contains(r#""status":410"#));
}

#[test]
fn several_sites_are_one_catalogue_in_which_a_shared_id_needs_its_site() {
    let (project, _hosts, _publishers) = two_sites();
    let mut session = Session::start(&project, &[]);
    let found = session.call("search_skills", json!({"query": "translate"}));
    assert!(found.contains(r#""site":"vendor""#), "{found}");
    assert!(session.main_file("chart").contains("Ask for team/chart or vendor/chart"));
    assert!(session.main_file("vendor/chart").contains("7.0.0"));
    let report = session.call("get_skill", json!({"id": "report", "include_deps": true}));
    assert!(report.contains("1.1.0") && !report.contains("7.0.0"), "{report}");

    let listed = session.ask("skills/list", json!({}))["result"]["skills"].clone();
    assert_eq!(listed.as_array().unwrap().len(), 4);
    assert_eq!(listed[1]["uri"], "skill://vendor.site/chart/SKILL.md");
    for uri in [&listed[1]["uri"], &listed[1]["_meta"]["skillsite/pinned"]] {
        let read = session.ask("resources/read", json!({"uri": uri}));
        assert!(read["result"]["contents"][0]["text"].as_str().unwrap().contains("7.0.0"));
    }
    let folder = session.ask("resources/directory/read", json!({"uri": "skill://team.site"}));
    assert_eq!(folder["result"]["resources"][1]["uri"], "skill://team.site/report");
}

#[test]
fn without_a_site_it_says_so_and_writes_nothing_to_stdout() {
    assert_eq!(Project::new().run("mcp").exits(2).says("site add").stdout, "");
}

#[test]
#[ignore = "needs Node 22 and tests/clients/install"]
fn the_official_client_finds_and_reads_skills_on_static_hosts() {
    let (project, hosts, _publishers) = two_sites();
    let read = |generation: &str, site: &[&str]| {
        let mut node = project.program("node");
        node.arg(repository("tests/clients/mcp/find-over-stdio.mjs"));
        node.args([generation, "a report", env!("CARGO_BIN_EXE_skillsite"), "mcp"]).args(site);
        Run::of(&mut node).ok().json()
    };
    for generation in ["legacy", "modern"] {
        for (site, root) in [(&[&*hosts[0].url()][..], "skill://"), (&[], "skill://team.site/")] {
            let read = read(generation, site);
            assert_eq!(read["uri"], format!("{root}report/SKILL.md"));
            assert_eq!(read["verified"], 2);
            assert!(read["text"].as_str().unwrap().contains("The body of report."));
        }
    }
}

#[test]
fn it_searches_by_words_until_a_model_has_come_and_follows_a_rebuild() {
    let project = Project::new();
    project.skill("cost", "").ok("build");
    let hub_files = Project::new();
    tiny_model::write(&hub_files, "dist/acme/tiny/resolve/main");
    let hub = Host::start(&hub_files);
    let start = || {
        let mut command = project.command(&["mcp", "dist", "--model", "acme/tiny"]);
        Session::of(command.env("HF_ENDPOINT", hub.url()))
    };
    let search =
        |session: &mut Session, query| session.call("search_skills", json!({"query": query}));

    hub.script("*", [Reply::Stall(Vec::new())]);
    assert!(search(&mut start(), "cost").contains(r#""id":"cost""#));

    hub.mend();
    let mut session = start();
    eventually("the model", || search(&mut session, "bill").contains(r#""id":"cost""#));
    project.skill("chart", "").ok("build");
    assert!(search(&mut session, "chart").contains(r#""id":"chart""#));
}
