//! Validators, codings, caching, methods and CORS.

use std::{
    io::Read,
    time::{Duration, SystemTime},
};

use super::{InProcess, etag_of, get_with, site_with_two_majors, today};
use crate::harness::{Project, Response};

const SKILL: &str = "/api/skills/file-read";

fn without(response: &Response, names: &[&str]) -> Vec<(String, String)> {
    let kept = response.headers.iter().filter(|(name, _)| !names.contains(&name.as_str()));
    let mut kept: Vec<_> = kept.cloned().collect();
    kept.sort();
    kept
}

#[test]
fn a_304_repeats_what_a_cache_must_refresh() {
    let project = site_with_two_majors();
    let server = project.serve("");
    for target in [SKILL, "/skills/file-read@1", "/api/skills", "/skills/file-read/2.0.0/SKILL.md"]
    {
        let full = server.get(target).is(200);
        let etag = etag_of(&full.body);
        assert_eq!(full.header("etag"), Some(etag.as_str()));
        assert_eq!(full.header("cache-control"), Some("public, max-age=60"));
        let of_body = ["date", "content-type", "content-length", "x-content-type-options"];
        for held in [etag.clone(), format!("W/{etag}"), format!("\"a\", {etag}"), "*".into()] {
            let empty = get_with(&server, target, &[("if-none-match", &held)]).is(304);
            assert_eq!(without(&empty, &["date"]), without(&full, &of_body));
        }
        get_with(&server, target, &[("if-none-match", "\"other\"")]).is(200);
    }
    get_with(&server, "/api/skills/unknown", &[("if-none-match", "*")]).is(404);
}

#[test]
fn text_is_compressed_for_those_who_ask() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for target in [SKILL, "/skills/file-read/2.0.0/references/a%20b.md", "/manifest.json"] {
        let plain = server.get(target);
        for coding in ["gzip", "br"] {
            let answer = get_with(&server, target, &[("accept-encoding", coding)]).is(200);
            let mut body = Vec::new();
            match answer.header("content-encoding").unwrap() {
                "gzip" => flate2::read::GzDecoder::new(&answer.body[..]).read_to_end(&mut body),
                _ => brotli::Decompressor::new(&answer.body[..], 4096).read_to_end(&mut body),
            }
            .unwrap();
            assert_eq!(body, plain.body);
            assert_eq!(answer.header("vary"), Some("accept-encoding"));
            let etag = answer.header("etag").unwrap();
            assert!(etag.ends_with(&format!("-{coding}\"")), "{etag}");
            get_with(&server, target, &[("if-none-match", etag)]).is(304);
        }
    }
}

#[test]
fn head_is_get_without_the_body() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut connection = server.connect();
    for target in [SKILL, "/llms-full.txt", "/missing", "/skills/file-read/SKILL.md"] {
        let head = connection.request("HEAD", target, &[], b"");
        let get = connection.request("GET", target, &[], b"").is(head.status);
        assert_eq!(without(&head, &["date"]), without(&get, &["date"]));
    }
}

#[test]
fn a_deprecated_version_says_so_on_its_document_and_files() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for target in ["/api/skills/file-read?version=1", "/skills/file-read/1.2.0/SKILL.md"] {
        let answer = server.get(target).is(200);
        let since = format!("@{}", today().unix_seconds());
        assert_eq!(answer.header("deprecation"), Some(since.as_str()));
        let year = &today().plus_days(30).to_string()[..4];
        assert!(answer.header("sunset").unwrap().ends_with(&format!("{year} 00:00:00 GMT")));
        let successor = "../api/skills/file-read?version=%5E2.0.0>; rel=\"successor-version\"";
        assert!(answer.header("link").unwrap().ends_with(successor));
    }
    assert_eq!(server.get(SKILL).header("deprecation"), None);
}

#[test]
fn only_the_files_of_a_released_version_are_cached_for_long() {
    let project = Project::new();
    project.skill("a", "").skill("b", "").ok("release --date 2030-01-01");
    project.ok("deprecate b --sunset 2030-01-02 --date 2030-01-01").ok("build --date 2030-01-01");
    let noon_of_that_day = || SystemTime::UNIX_EPOCH + Duration::from_secs(1_893_499_200);
    let server = InProcess::with_clock(&project, noon_of_that_day);
    let max_age = |target| -> u64 {
        let answer = server.get(target).is(200);
        answer.header("cache-control").unwrap().replace("public, max-age=", "").parse().unwrap()
    };
    assert_eq!(max_age("/skills/a/1.0.0/SKILL.md"), 86_400);
    assert_eq!(max_age("/skills/a/1.0.0.json"), 60);
    assert_eq!(max_age("/skills/b/1.0.0/SKILL.md"), 43_200, "it must expire by its sunset");
}

#[test]
fn only_reads_are_allowed_and_any_page_may_make_them() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut connection = server.connect();
    for method in ["POST", "PUT", "DELETE", "PATCH", "TRACE"] {
        let refusal = connection.request(method, SKILL, &[], b"").is(405);
        assert_eq!(refusal.header("allow"), Some("GET, HEAD, OPTIONS"));
    }
    assert_eq!(
        connection.request("GET", "/mcp", &[], b"").is(405).header("allow"),
        Some("POST, OPTIONS")
    );
    let preflight = connection.request("OPTIONS", SKILL, &[], b"").is(204);
    assert!(preflight.header("access-control-allow-headers").unwrap().contains("authorization"));
    for answer in [preflight, server.get(SKILL), server.get("/missing")] {
        assert_eq!(answer.header("access-control-allow-origin"), Some("*"));
    }
}
