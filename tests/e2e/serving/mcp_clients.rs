//! MCP as outside programs see it. `tests/clients/install` provides them.

use std::process::Command;

use serde_json::{Value, json};

use super::site_with_two_majors;
use crate::harness::{Project, Run, Server, repository, shared};

fn node(project: &Project, script: &str) -> Command {
    let mut command = project.program("node");
    command.arg(repository("tests/clients/mcp").join(script)).env("DO_NOT_TRACK", "1");
    command
}

fn read_skills(project: &Project, server: &Server, args: &[&str]) -> Value {
    let url = format!("{}/mcp", server.url());
    Run::of(node(project, "read-skills.mjs").arg(url).args(args)).ok().json()
}

#[test]
#[ignore = "needs Node 22 and tests/clients/install"]
fn the_conformance_suite_passes() {
    let project = site_with_two_majors();
    // The suite looks for a sub-folder in the first skill.
    let server = project.write("skills/calculator-1.0.0/more/a.md", "More.").ok("build").serve("");
    for scenario in [
        "sep-2640-skills-enumeration",
        "sep-2640-skills-manifest",
        "sep-2640-skills-directory",
        "dns-rebinding-protection",
        "http-header-validation",
        "tools-list",
        "resources-list",
    ] {
        let mut suite = node(&project, "node_modules/.bin/conformance");
        suite.args(["server", "--url", &format!("{}/mcp", server.url()), "--scenario", scenario]);
        let run = Run::of(&mut suite).ok().prints(" 0 failed, 0 warnings");
        run.never_says("Passed: 0/");
    }
}

#[test]
#[ignore = "needs Node 22 and tests/clients/install"]
fn the_official_client_verifies_skills_in_both_generations() {
    let project = site_with_two_majors();
    project.write("skills/calculator-1.0.0/图.png", b"\x89PNG\0").ok("build");
    let server = project.serve("");
    let pinned = "skill://v1.2.0/file-read/SKILL.md";
    let files = json!([
        "skill://calculator/SKILL.md",
        "skill://calculator/%E5%9B%BE.png",
        "skill://file-read/SKILL.md",
        "skill://file-read/references/a%20b.md",
        pinned,
    ]);
    for (generation, protocol) in [("legacy", "2025-11-25"), ("modern", "2026-07-28")] {
        let read = read_skills(&project, &server, &[generation, pinned]);
        assert_eq!((&read["protocol"], &read["verified"]), (&json!(protocol), &files));
        assert_eq!(read["tools"][0], "search_skills");
    }
}

#[test]
#[ignore = "needs the shared corpus, Node 22 and tests/clients/install"]
fn the_official_client_verifies_every_skill_of_the_corpus() {
    for source in std::fs::read_dir(shared("corpus")).unwrap() {
        let project = Project::new();
        project.run_args(&["build", source.unwrap().path().to_str().unwrap()]).ok();
        let read = read_skills(&project, &project.serve(""), &["modern"]);
        for id in super::each(&project.json("dist/index.json")["skills"], "id") {
            let uri = json!(format!("skill://{id}/SKILL.md"));
            assert!(read["verified"].as_array().unwrap().contains(&uri), "{uri}");
        }
    }
}
