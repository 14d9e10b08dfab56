//! The skill routes: ranges, problems, `fields` and `include`.

use std::io::Write;

use serde_json::json;

use super::{InProcess, add_version, each, get_with, site_with_two_majors};
use crate::harness::{Project, Run};

#[test]
fn a_range_gives_the_bytes_of_its_highest_version() {
    let project = site_with_two_majors();
    let server = project.serve("");
    for (target, version) in [
        ("/api/skills/file-read", "2.0.0"),
        ("/api/skills/file-read?version=latest", "2.0.0"),
        ("/api/skills/file-read?version=", "2.0.0"),
        ("/api/skills/file-read?version=>=1.0.0", "2.0.0"),
        ("/api/skills/file-read?version=>=1.2.0+<2.0.0", "1.2.0"),
        ("/api/skills/file-read?version=%3E%3D1.2.0%20%3C2.0.0", "1.2.0"),
        ("/api/skills/file-read?version<2", "1.2.0"),
        ("/api/skills/file_read?version=^1", "1.2.0"),
        ("/skills/fileRead@~1.2", "1.2.0"),
        ("/skills/file-read/", "2.0.0"),
        ("/skills/file-read.json", "2.0.0"),
        ("/skills/file-read/v1.json", "1.2.0"),
        ("/skills/file-read/1.2.0.json", "1.2.0"),
        ("/api/skills/file-read/1.2.0", "1.2.0"),
        ("/api/skills/file-read@^1", "1.2.0"),
        ("/api/skills/file-read@^1?version=^1", "1.2.0"),
        ("/api/skills/file-read/latest", "2.0.0"),
        ("/skills/file-read.json?version=1", "1.2.0"),
    ] {
        let answer = server.get(target).is(200);
        assert_eq!(answer.text(), project.read(&format!("dist/skills/file-read/{version}.json")));
        assert_eq!(answer.header("skill-version"), Some(version), "{target}");
    }
}

#[test]
fn the_other_routes_give_their_files() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for (target, file) in [
        ("/api/skills", "index.json"),
        ("/skills", "index.json"),
        ("/manifest.json", "manifest.json"),
        ("/skills/", "index.json"),
        ("/api/skills/file-read/versions", "skills/file-read/versions.json"),
        ("/skills/calculator/examples.json", "skills/calculator/examples.json"),
    ] {
        assert_eq!(server.get(target).is(200).text(), project.read(&format!("dist/{file}")));
    }
    let root = server.get("/").is(200).json();
    assert_eq!(root["skills"], 2);
    server.get(&format!("/{}", root["links"]["llms"].as_str().unwrap())).is(200);
}

#[test]
fn a_file_of_no_version_redirects_under_any_sub_path() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for (target, location) in [
        ("/skills/file-read/SKILL.md", "../../skills/file-read/2.0.0/SKILL.md"),
        ("/skills/file-read/SKILL.md?version=1", "../../skills/file-read/1.2.0/SKILL.md"),
        (
            "/skills/file-read/references/a%20b.md",
            "../../../skills/file-read/2.0.0/references/a%20b.md",
        ),
    ] {
        assert_eq!(server.get(target).is(302).header("location"), Some(location));
    }
}

#[test]
fn a_problem_says_what_to_do_next() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let available = json!(["2.0.0", "1.2.0"]);
    for (target, status, code, field, value) in [
        ("file-read?version=^3", 409, "no_matching_version", "available", &available),
        ("file-read?version=newest", 400, "invalid_range", "available", &available),
        ("file-read?verison=1", 400, "invalid_parameter", "available", &available),
        ("file-read?range=1", 400, "invalid_parameter", "available", &available),
        ("file-read@1?version=2", 400, "invalid_parameter", "available", &available),
        ("file-read@1/SKILL.md?version=2", 400, "invalid_parameter", "available", &available),
        ("file-read@1/examples.json", 400, "invalid_parameter", "available", &available),
        ("file-read/examples?version=1", 400, "invalid_parameter", "available", &available),
        ("file-read.json?version=3", 409, "no_matching_version", "available", &available),
        ("file-read@3/2.0.0/SKILL.md", 409, "no_matching_version", "available", &available),
        ("file-read?fields=bogus", 400, "invalid_parameter", "available", &available),
        ("file-read?include=all", 400, "invalid_parameter", "available", &available),
        ("file-raed", 404, "unknown_skill", "nearest", &json!(["file-read"])),
        ("file-raed/versions", 404, "unknown_skill", "nearest", &json!(["file-read"])),
        ("file-read/9.0.0.json", 404, "unknown_path", "available", &available),
        ("file-read/9.0.0/SKILL.md", 404, "unknown_path", "available", &available),
        ("file-read/v9.json", 404, "unknown_path", "available", &available),
        ("file-read/notes.md", 404, "unknown_path", "retryable", &json!(false)),
    ] {
        let answer = server.get(&format!("/api/skills/{target}")).is(status);
        let problem = answer.json();
        assert_eq!((problem["code"].as_str(), &problem[field]), (Some(code), value), "{target}");
        assert_eq!(answer.header("content-type"), Some("application/problem+json; charset=utf-8"));
    }
}

#[test]
fn a_wrong_path_names_the_skill_that_it_may_mean() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for target in ["/file-read", "/api/skill/file-raed/", "/file-read.json"] {
        assert_eq!(server.get(target).is(404).json()["nearest"], json!(["file-read"]), "{target}");
    }
    assert_eq!(server.get("/favicon.ico").is(404).json().get("nearest"), None);
}

#[test]
fn a_prerelease_is_reached_only_by_name() {
    let project = site_with_two_majors();
    add_version(&project, "calculator", "1.1.0-beta.1", "");
    project.ok("build");
    let server = InProcess::new(&project);
    let given = |range| server.get(&format!("/api/skills/calculator?version={range}")).json();
    assert_eq!(given("^1")["version"], "1.0.0");
    assert_eq!(given("^1.1.0-beta")["version"], "1.1.0-beta.1");
}

#[test]
fn raw_targets_work_kept_alive_pipelined_and_after_a_body() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut connection = server.connect();
    let get = "GET /api/skills/file-read?version=>=1+<2 HTTP/1.1\r\nhost: localhost\r\n\r\n";
    let call = json!({"jsonrpc": "2.0", "id": "<\"é\">", "method": "ping"}).to_string();
    let call = format!("\n\n{call}\n");
    let post = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n";
    let sized = format!("{post}content-length: {}\r\n\r\n{call}", call.len());
    let chunked =
        format!("{post}transfer-encoding: chunked\r\n\r\n{:x}\r\n{call}\r\n0\r\n\r\n", call.len());
    for _ in 0..2 {
        let requests = [&sized, get, &chunked, get].concat();
        connection.stream.get_mut().write_all(requests.as_bytes()).unwrap();
        for _ in 0..2 {
            assert_eq!(connection.response("POST").is(200).json()["id"], "<\"é\">");
            assert_eq!(connection.response("GET").is(200).json()["version"], "1.2.0");
        }
    }
}

#[test]
#[ignore = "needs curl"]
fn curl_works_as_typed_and_over_h2c() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let curl = |args: &[&str]| Run::of(project.program("curl").arg("-si").args(args)).ok();
    let url = format!("{}/api/skills/file-read", server.url());
    curl(&[&url, &format!("{url}?version=<2.0.0")]).prints("skill-version: 1.2.0");
    curl(&["--http2-prior-knowledge", &url]).prints("HTTP/2 200").prints("\"version\":\"2.0.0\"");
    curl(&["--http2-prior-knowledge", "-I", &url]).prints("content-length").never_says("{");
}

#[test]
fn fields_trims_a_document() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let answer = server.get("/api/skills/calculator?fields=tags,+id,steps").is(200);
    assert_eq!(answer.json(), json!({"id": "calculator", "tags": ["math"]}));
    assert_eq!(answer.header("skill-version"), Some("1.0.0"));
    let held = [("if-none-match", answer.header("etag").unwrap())];
    get_with(&server, "/api/skills/calculator?fields=id,tags", &held).is(304);
    get_with(&server, "/api/skills/calculator", &held).is(200);
}

#[test]
fn include_deps_adds_each_needed_version_once() {
    let project = Project::new();
    add_version(&project, "report", "1.0.0", "depends_on: {chart: ^1, table: ^1}");
    add_version(&project, "chart", "1.0.0", "depends_on: {table: ^1, units: ^1}");
    add_version(&project, "table", "1.1.0", "");
    add_version(&project, "units", "1.0.0", "");
    add_version(&project, "units", "2.0.0", "");
    project.ok("build");
    let server = InProcess::new(&project);

    let mut answer = server.get("/api/skills/report?include=deps").is(200).json();
    let needed = answer.as_object_mut().unwrap().remove("dependencies").unwrap();
    assert_eq!(answer, project.json("dist/skills/report.json"));
    assert_eq!(each(&needed, "id"), ["chart", "table", "units"]);
    assert_eq!(needed[2], project.json("dist/skills/units/1.0.0.json"));

    let trimmed = server.get("/api/skills/chart?include=deps&fields=name,dependencies").json();
    assert_eq!(
        trimmed["dependencies"][0],
        json!({"id": "table", "version": "1.1.0", "name": "table"})
    );
    assert_eq!(server.get("/api/skills/table?include=deps").json()["dependencies"], json!([]));
}
