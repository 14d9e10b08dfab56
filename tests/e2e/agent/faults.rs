//! A site that misbehaves gives a clear error, and harms neither the cache nor what is installed.

use std::{io::Write, time::Duration};

use super::{CACHE, Host, INSTALLED, Reply, add_version, forge, site_with_a_dependency};
use crate::harness::{Project, eventually, with_short_timeout};

const DOCUMENT: &str = "skills/chart/1.2.0.json";
const FILE: &str = "skills/chart/1.2.0/SKILL.md";

/// A project that has installed `report` and `chart` 1.1.0 from a site that now has 1.2.0.
fn outdated() -> (Project, Host) {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} report", host.url()));
    add_version(&project, "chart", "1.2.0", "");
    project.write("skills/chart-1.2.0/notes.md", "New.").ok("build");
    // Without its zip, each file of the version has a request of its own to go wrong.
    for zip in project.files("dist/skills/chart").keys().filter(|path| path.ends_with(".zip")) {
        project.remove(&format!("dist/skills/chart/{zip}"));
    }
    (project, host)
}

/// Seconds to wait where no test means to time out. A busy machine must not pass for a hang.
const PATIENT: u64 = 60;

/// The update must fail with that message and change nothing. Gives what was asked of the host.
#[track_caller]
fn update_fails(project: &Project, host: &Host, message: &str) -> Vec<String> {
    update_fails_within(PATIENT, project, host, message)
}

#[track_caller]
fn update_fails_within(timeout: u64, project: &Project, host: &Host, message: &str) -> Vec<String> {
    let state = || (project.files(INSTALLED), project.read("skillsite.lock"));
    let (before, cached) = (state(), project.files(CACHE));
    host.requests();
    project.run(&format!("install --update --timeout {timeout}")).fails().says(message);
    assert!(state() == before);
    let now = project.files(CACHE);
    assert!(cached.keys().all(|path| now.contains_key(path)));
    host.requests().into_iter().map(|request| request.target).collect()
}

/// Tries a fault on a document and on a file. Gives how often each was asked for.
#[track_caller]
fn withstands(fault: Reply, message: &str) -> [usize; 2] {
    withstands_within(PATIENT, fault, message)
}

#[track_caller]
fn withstands_within(timeout: u64, fault: Reply, message: &str) -> [usize; 2] {
    [DOCUMENT, FILE].map(|path| {
        let (project, host) = outdated();
        host.script(path, [fault.clone()]);
        let message = format!("{}{path}{message}", host.url());
        let asked = update_fails_within(timeout, &project, &host, &message);

        host.script("*", [Reply::status(503)]);
        let old = project.run(&format!("get {} chart@1.1.0", host.url())).ok();
        assert_eq!(old.stdout.trim(), project.read("dist/skills/chart/1.1.0.json"));
        host.mend();
        project.run("install --update").ok().says("Updated chart 1.1.0 -> 1.2.0");
        asked.iter().filter(|target| *target == path).count()
    })
}

#[test]
fn a_wrong_digest() {
    withstands(Reply::ok("{}"), " does not match the digest");
}

#[test]
fn a_truncated_body() {
    let cut = b"HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\n{".to_vec();
    assert_eq!(withstands(Reply::Raw(cut), ": the answer was cut short"), [3, 3]);
}

#[test]
fn an_oversized_body() {
    let announced = b"HTTP/1.1 200 OK\r\ncontent-length: 99999999999\r\n\r\n".to_vec();
    let unannounced = [&b"HTTP/1.1 200 OK\r\n\r\n"[..], &vec![b' '; 33 << 20]].concat();
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    member.write_all(&vec![b' '; 1 << 20]).unwrap();
    let bomb = Reply::new(200, "content-encoding: gzip\r\n", member.finish().unwrap().repeat(33));
    for fault in [Reply::Stall(announced), Reply::Stall(unannounced), bomb] {
        assert_eq!(withstands(fault, " is larger than the"), [1, 1]);
    }
}

#[test]
fn a_redirect_to_another_origin() {
    let other = Host::start(&Project::new());
    let redirect = Reply::new(302, &format!("location: {}\r\n", other.url()), "");
    withstands(redirect, " redirects to another origin");
    assert!(other.requests().is_empty());
}

#[test]
fn a_redirect_in_a_circle() {
    let (project, host) = outdated();
    host.script(FILE, [Reply::new(302, "location: SKILL.md\r\n", "")]);
    update_fails(&project, &host, "redirects in a circle");
}

#[test]
fn status_429_with_a_long_wait() {
    let busy = Reply::new(429, "retry-after: 3600\r\n", "");
    assert_eq!(withstands(busy, ": it answered 429; try again in 3600 s"), [1, 1]);
}

#[test]
fn status_500() {
    assert_eq!(withstands(Reply::status(500), ": it answered 500"), [3, 3]);
}

#[test]
fn a_hang_before_the_answer() {
    with_short_timeout(|seconds| {
        assert_eq!(withstands_within(seconds, Reply::HANG, ": it timed out"), [1, 1]);
    });
}

#[test]
fn a_hang_in_the_body() {
    let start = b"HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\n{".to_vec();
    with_short_timeout(|seconds| {
        let stall = Reply::Stall(start.clone());
        assert_eq!(withstands_within(seconds, stall, ": it timed out"), [1, 1]);
    });
}

#[test]
fn a_path_that_leaves_the_skill() {
    for path in ["../../../escaped", "a/../../escaped", r"..\\escaped", "PROJECT/escaped"] {
        let (project, host) = outdated();
        let path = path.replace("PROJECT", &project.path(".agents").to_string_lossy());
        forge(&project, "chart", "1.2.0", "notes.md", &path);
        update_fails(&project, &host, "is not a path that stays inside its folder");
        assert!(!project.files("").keys().any(|path| path.contains("escaped")));
    }
}

#[test]
fn a_document_that_lies_in_other_ways() {
    for (old, new, message) in [
        ("notes.md", ".git/config", "it holds a `.git`"),
        (r#""path":"SKILL.md""#, r#""path":"README.md""#, "it has no SKILL.md"),
        (r#""id":"chart""#, r#""id":"report""#, "does not match the digest"),
        (r#""size":4,"#, r#""size":4000000000,"#, "a skill may have at most"),
    ] {
        let (project, host) = outdated();
        forge(&project, "chart", "1.2.0", old, new);
        update_fails(&project, &host, message);
    }
}

#[test]
fn a_short_wait_is_honoured_and_a_redirect_within_the_site_followed() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let moved = Reply::new(307, "location: moved.json\r\n", "");
    host.script("index.json", [Reply::new(429, "retry-after: 1\r\n", ""), moved]);
    host.script("moved.json", [Reply::ok(project.read("dist/index.json"))]);
    project.run(&format!("list {}", host.url())).ok().prints("chart");
    let requests = host.requests();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(1));
}

#[test]
fn a_killed_install_leaves_each_skill_whole() {
    let (project, host) = outdated();
    let before = project.files(".agents/skills/chart");
    host.script(FILE, [Reply::HANG]);
    let mut install = project.command(&["install", "--update"]).spawn().unwrap();
    eventually("the other file is staged", || {
        project.has(".agents/skills/.skillsite/staging/chart/notes.md")
    });
    install.kill().unwrap();
    install.wait().unwrap();
    assert_eq!(project.files(".agents/skills/chart"), before);

    host.mend();
    project.ok("install --update");
    assert_eq!(project.files(".agents/skills/chart"), project.files("skills/chart-1.2.0"));
    assert!(!project.has(".agents/skills/.skillsite/staging"));
}
