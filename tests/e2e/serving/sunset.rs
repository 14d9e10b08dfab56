//! Versions retire by the clock, with no rebuild.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use serde_json::json;
use skillsite_model::{Date, layout::url_path};
use skillsite_serve::Options;

use super::{each, get_with, mcp, tool, version};
use crate::harness::{Connection, Project};

const BASE_URL: &str = "--base-url https://example.com/team";

/// Built before 2020-01-31, when `old` 1.0.0 is superseded, `gone` ends with nothing after it, and
/// `flawed` 1.1.0 ends and leaves 1.0.0 as the latest.
fn aged_site() -> Project {
    let project = Project::new();
    let ending = "deprecated: true\nsunset: 2020-01-31\nexamples: [{input: late}]\ntags: [late]";
    version(&project, "old", "1.0.0", "");
    version(&project, "old", "2.0.0", "released: 2020-01-01");
    version(&project, "gone", "1.0.0", &format!("{ending}\nsuccessor: old"));
    version(&project, "flawed", "1.0.0", "examples: [{input: early}]\ntags: [early]");
    version(&project, "flawed", "1.1.0", ending);
    version(&project, "needy", "1.0.0", "depends_on: {gone: ^1}");
    for folder in ["old-1.0.0", "gone-1.0.0", "flawed-1.1.0"] {
        project.write(&format!("skills/{folder}/notes.md"), "Withdrawn text.");
    }
    project.write("skills/flawed-1.0.0/early.md", "Standing text.");
    project.ok(&format!("build --date 2020-01-02 {BASE_URL}"));
    project
}

#[test]
fn every_path_answers_as_after_a_rebuild() {
    let project = aged_site();
    project.remove("skills/needy-1.0.0").ok(&format!("build --date 2020-01-02 {BASE_URL}"));
    project.ok(&format!("build --out rebuilt {BASE_URL}"));
    let (aged, rebuilt) = (project.serve("dist"), project.serve("rebuilt"));
    let paths = project.files("dist").into_keys().chain(project.files("rebuilt").into_keys());
    let is_for_people = |path: &str| path.ends_with(".html") || path.starts_with("browse/");
    let is_exempt = |path: &str| ["manifest.json", "marketplace.json"].contains(&path);
    for path in paths.filter(|path| !is_for_people(path) && !is_exempt(path)) {
        let target = format!("/{}", url_path(&path));
        let (answer, expected) = (aged.get(&target), rebuilt.get(&target));
        let text = |body| String::from_utf8_lossy(body);
        assert_eq!(
            (answer.status, text(&answer.body)),
            (expected.status, text(&expected.body)),
            "{path}"
        );
    }
}

#[test]
fn every_route_to_a_retired_version_gives_410() {
    let project = aged_site();
    let server = project.serve("");
    let problem = server.get("/api/skills/old?version=^1").is(410).json();
    assert_eq!(
        (&problem["successor"], &problem["available"]),
        (&json!("old@^2.0.0"), &json!(["2.0.0"]))
    );

    let of_retired = ["skills/old/1.0.0", "skills/flawed/1.1.0", "skills/old/v1", "gone"];
    let paths = project.files("dist").into_keys().filter(|path| !path.ends_with("versions.json"));
    let paths: Vec<_> =
        paths.filter(|path| of_retired.iter().any(|it| path.contains(it))).collect();
    assert!(paths.iter().any(|path| path.ends_with(".zip")), "{paths:?}");
    let others = ["skills/gone/SKILL.md", "api/skills/gone", "api/skills/needy?include=deps"];
    for path in paths.iter().map(String::as_str).chain(others) {
        assert_eq!(server.get(&format!("/{path}")).status, 410, "{path}");
    }
    let manifest = server.get("/manifest.json");
    assert!(!manifest.text().contains("notes.md"));
    let index = server.get("/index.json");
    assert_eq!(manifest.json()["files"]["index.json"]["size"], index.body.len());
}

#[test]
fn the_catalogue_and_the_marketplace_drop_a_retired_version() {
    let project = aged_site();
    let server = project.serve("");
    let plugins = server.get("/marketplace.json").json();
    assert_eq!(each(&plugins["plugins"], "name"), ["needy", "old"]);
    let rows = server.get("/browse/list.json").json();
    assert_eq!(each(&rows, "version"), ["1.0.0", "1.0.0", "2.0.0"]);
    let list = server.get("/browse/").is(200);
    for (text, is_there) in [("flawed/", true), ("old/", true), ("gone/", false), ("1.1.0", false)]
    {
        assert_eq!(list.text().contains(text), is_there, "{text}");
    }
    let visit = |server, target| get_with(server, target, &[("accept", "text/html")]).is(410);
    assert!(visit(&server, "/browse/gone/").text().contains("browse/old/"));
    assert!(visit(&server, "/browse/flawed/").text().contains("flawed/1.0.0/SKILL.md"));

    let rebuilt = project.remove("skills/needy-1.0.0").ok("build").serve("");
    assert_eq!(
        visit(&rebuilt, "/browse/gone/").text(),
        project.read("dist/browse/gone/index.html")
    );
    rebuilt.get("/browse/flawed/").is(200);
}

#[test]
fn search_and_mcp_forget_a_retired_version() {
    let project = aged_site();
    let server = project.serve("");
    let found = server.get("/api/search?q=gone+flawed").json();
    assert_eq!(each(&found["skills"], "version"), ["1.0.0"]);
    assert_eq!(
        each(&tool(&server, "list_skills", json!({}))["skills"], "id"),
        ["flawed", "needy", "old"]
    );
    assert_eq!(tool(&server, "get_skill", json!({"id": "gone"}))["status"], 410);
    assert!(!mcp(&server, "skills/list", json!({})).to_string().contains("skill://gone"));
    for uri in ["skill://gone/SKILL.md", "skill://v1.0.0/old/SKILL.md"] {
        for method in ["skills/get", "resources/read"] {
            assert_eq!(mcp(&server, method, json!({"uri": uri}))["error"]["data"]["status"], 410);
        }
    }
}

#[test]
fn a_running_server_retires_at_midnight() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let sunset = "2020-01-31".parse::<Date>().unwrap().unix_seconds().unsigned_abs();
    SECONDS.store(sunset - 1, Relaxed);
    let clock = || SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS.load(Relaxed));
    let options = Options { listen: ([127, 0, 0, 1], 0).into(), clock, ..Options::default() };
    let project = aged_site();
    let server = skillsite_serve::Server::bind(&project.path("dist"), &options, drop).unwrap();
    let (mut connection, stopper) =
        (Connection::open(&server.address().to_string()), server.stopper());
    let running = std::thread::spawn(|| server.run());

    let mut get = |target| connection.request("GET", target, &[], b"");
    for (second, status, hits) in [(sunset - 1, 200, 1), (sunset, 410, 0)] {
        SECONDS.store(second, Relaxed);
        get("/skills/gone/1.0.0/notes.md").is(status);
        get("/api/skills/old?version=1").is(status);
        assert_eq!(get("/api/skills").text().matches("\"gone\"").count(), hits);
        assert_eq!(each(&get("/api/search?q=gone").json()["skills"], "id").len(), hits);
    }
    stopper.stop();
    running.join().unwrap();
}
