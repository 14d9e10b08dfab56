//! Versions retire by the clock, with no rebuild.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use serde_json::json;
use skillsite_model::{Date, layout::url_path};
use skillsite_serve::Options;

use super::{add_version, each, get_with, mcp, tool};
use crate::harness::{Connection, Project};

const BASE_URL: &str = "--base-url https://example.com/team";

/// Built before 2020-01-31, when `old` 1.0.0 is superseded, `gone` ends with nothing after it, and
/// `flawed` 1.1.0 ends and leaves 1.0.0 as the latest.
fn aged_site() -> Project {
    let project = Project::new();
    let ending = "deprecated: true\nsunset: 2020-01-31\nexamples: [{input: late}]\ntags: [late]";
    add_version(&project, "old", "1.0.0", "");
    add_version(&project, "old", "2.0.0", "released: 2020-01-01");
    add_version(&project, "gone", "1.0.0", &format!("{ending}\nsuccessor: old"));
    add_version(&project, "flawed", "1.0.0", "examples: [{input: early}]\ntags: [early]");
    add_version(&project, "flawed", "1.1.0", ending);
    add_version(&project, "needy", "1.0.0", "depends_on: {gone: ^1}");
    for folder in ["old-1.0.0", "gone-1.0.0", "flawed-1.1.0"] {
        project.write(&format!("skills/{folder}/notes.md"), "Withdrawn text.");
    }
    project.write("skills/flawed-1.0.0/early.md", "Standing text.");
    project.ok(&format!("build --date 2020-01-02 {BASE_URL}"));
    project
}

fn seconds(day: &str) -> u64 {
    day.parse::<Date>().unwrap().unix_seconds().unsigned_abs()
}

/// Serves a folder in this process, by a clock that the test sets, for the length of `test`.
fn with_server(folder: &Path, clock: fn() -> SystemTime, test: impl FnOnce(&mut Connection)) {
    let options = Options { listen: ([127, 0, 0, 1], 0).into(), clock, ..Options::default() };
    let server = skillsite_serve::Server::bind(folder, &options, drop).unwrap();
    let mut connection = Connection::open(&server.address().to_string());
    let stopper = server.stopper();
    let running = std::thread::spawn(|| server.run());
    test(&mut connection);
    drop(connection);
    stopper.stop();
    running.join().unwrap();
}

#[test]
fn through_several_sunsets_every_path_answers_as_after_a_rebuild() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let clock = || SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS.load(Relaxed));
    let project = aged_site();
    project.remove("skills/needy-1.0.0");
    for (number, sunset) in
        [("1.2.0", "2020-01-20"), ("1.1.0", "2020-02-10"), ("1.0.0", "2020-03-01")]
    {
        add_version(&project, "fading", number, &format!("deprecated: true\nsunset: {sunset}"));
    }
    // The last step passes two sunsets at once.
    let days = ["2020-01-02", "2020-01-20", "2020-02-01", "2020-06-01"];
    let mut paths = BTreeSet::new();
    for day in days {
        project.ok(&format!("build --date {day} --out {day} {BASE_URL}"));
        paths.extend(project.files(day).into_keys());
    }

    SECONDS.store(seconds(days[0]), Relaxed);
    with_server(&project.path(days[0]), clock, |running| {
        for day in days {
            SECONDS.store(seconds(day), Relaxed);
            let on_disk = project.files(day);
            with_server(&project.path(day), clock, |rebuilt| {
                for path in &paths {
                    let target = format!("/{}", url_path(path));
                    let answer = running.request("GET", &target, &[], b"");
                    let expected = rebuilt.request("GET", &target, &[], b"");
                    assert_eq!(answer.status, expected.status, "{path} on {day}");
                    assert!(answer.body == expected.body, "{path} on {day}");
                    assert!(
                        on_disk.get(path).is_none_or(|bytes| *bytes == answer.body),
                        "{path} on {day}"
                    );
                }
            });
        }
    });
}

#[test]
fn a_range_that_was_asked_for_before_follows_the_clock() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let clock = || SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS.load(Relaxed));
    let project = aged_site();
    SECONDS.store(seconds("2020-01-02"), Relaxed);
    with_server(&project.path("dist"), clock, |connection| {
        for (day, version, sunset) in
            [("2020-01-30", "1.1.0", true), ("2020-01-31", "1.0.0", false)]
        {
            SECONDS.store(seconds(day), Relaxed);
            for _ in 0..2 {
                let answer = connection.request("GET", "/api/skills/flawed?version=^1", &[], b"");
                assert_eq!(answer.header("skill-version"), Some(version));
                assert_eq!(answer.header("sunset").is_some(), sunset);
                assert_eq!(answer.json()["version"], version);
            }
        }
    });
}

#[test]
fn a_dist_without_overlays_still_refuses_what_has_retired() {
    let project = aged_site();
    let mut manifest = project.json("dist/manifest.json");
    manifest["files"].as_object_mut().unwrap().retain(|path, _| !path.starts_with("overlays/"));
    project.remove("dist/overlays").write("dist/manifest.json", manifest.to_string());
    let server = project.serve("");
    for path in project.files("dist").into_keys().filter(|path| !path.ends_with("versions.json")) {
        if ["old/1.0.0", "old/v1", "flawed/1.1.0", "gone"].iter().any(|it| path.contains(it)) {
            assert_eq!(server.get(&format!("/{path}")).status, 410, "{path}");
        }
    }
    assert_eq!(server.get("/skills/flawed.json").json()["version"], "1.0.0");
    server.get("/.well-known/skills/flawed/notes.md").is(404);
    assert!(!server.get("/api/search?q=gone").text().contains("\"id\":\"gone\""));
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
    assert_eq!(each(&plugins["plugins"], "name"), ["flawed", "needy", "old"]);
    let rows = server.get("/browse/list.json").json();
    assert_eq!(each(&rows, "version"), ["1.0.0", "1.0.0", "2.0.0"]);
    assert_eq!(server.get("/browse/unlisted.json").json()["gone"], "retired");
    let list = server.get("/browse/").is(200);
    for (text, is_there) in [("flawed/", true), ("old/", true), ("gone/", false), ("1.1.0", false)]
    {
        assert_eq!(list.text().contains(text), is_there, "{text}");
    }
    let visit = |server, target| get_with(server, target, &[("accept", "text/html")]).is(410);
    assert!(visit(&server, "/browse/gone/").text().contains("../old/"));
    assert!(server.get("/browse/flawed/").is(200).text().contains("flawed/1.0.0/SKILL.md"));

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
    let sunset = seconds("2020-01-31");
    SECONDS.store(sunset - 1, Relaxed);
    let clock = || SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS.load(Relaxed));
    let project = aged_site();
    with_server(&project.path("dist"), clock, |connection| {
        let mut get = |target| connection.request("GET", target, &[], b"");
        for (second, status, hits) in [(sunset - 1, 200, 1), (sunset, 410, 0)] {
            SECONDS.store(second, Relaxed);
            get("/skills/gone/1.0.0/notes.md").is(status);
            get("/api/skills/old?version=1").is(status);
            assert_eq!(get("/api/skills").text().matches("\"gone\"").count(), hits);
            assert_eq!(each(&get("/api/search?q=gone").json()["skills"], "id").len(), hits);
        }
    });
}
