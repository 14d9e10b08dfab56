//! Starting on a dist, and following it as it is rebuilt.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use super::{etag_of, site_with_two_majors};
use crate::harness::{Project, Server, eventually};

const SOURCE: &str = "skills/calculator-1.0.0/SKILL.md";

fn serves(server: &Server, text: &str) -> bool {
    server.get("/api/skills/calculator").is(200).text().contains(text)
}

#[test]
fn a_damaged_dist_is_refused_with_the_name_of_the_file() {
    let project = site_with_two_majors();
    let refusal = || project.run("serve --listen 127.0.0.1:0").fails();
    for name in ["1.0.0.json", "1.0.0/SKILL.md", "versions.json"] {
        let path = format!("dist/skills/calculator/{name}");
        let good = project.read(&path);
        project.edit(&path, "calculator", "CALCULATOR");
        refusal().says(name).says("SHA-256");
        project.write(&path, &good[1..]);
        refusal().says(name).says("bytes");
        project.remove(&path);
        refusal().says(name).says("missing");
        project.write(&path, good);
    }
    project.remove("dist/browse").remove("dist/skills");
    refusal().says("browse/calculator/index.html").says("browse/feed.xml").says(" more\n");
    project.edit("dist/manifest.json", "\"index.json\"", "\"../index.json\"");
    refusal().says("manifest.json");
    project.edit("dist/manifest.json", "\"format\":1", "\"format\":2");
    refusal().says("newer skillsite");
    project.remove("dist");
    refusal().says("skillsite build");
}

#[test]
fn an_address_in_use_is_named() {
    let project = site_with_two_majors();
    let server = project.serve("");
    project.run(&format!("serve --listen {}", server.address)).fails().says(&server.address);
}

#[test]
fn a_damaged_rebuild_leaves_the_last_good_site_until_it_is_mended() {
    let project = site_with_two_majors();
    let server = project.serve("");
    project.edit(SOURCE, "The body", "A new body").ok("build --out next");
    fs::copy(project.path("next/manifest.json"), project.path("dist/manifest.json")).unwrap();
    eventually("the failure is reported", || server.stderr().contains("the last good site stays"));
    assert!(serves(&server, "The body"));

    for (path, bytes) in project.files("next").iter().filter(|file| file.0 != "manifest.json") {
        project.write(&format!("dist/{path}"), bytes);
    }
    eventually("the mended site is served", || serves(&server, "A new body"));
}

#[test]
fn a_dist_that_is_removed_and_built_anew_is_followed() {
    let project = site_with_two_majors();
    let server = project.serve("");
    project.remove("dist");
    assert!(serves(&server, "The body"));
    project.edit(SOURCE, "The body", "A new body").remove("skills/file-read-1.2.0").ok("build");
    eventually("the new site is served", || serves(&server, "A new body"));
    server.get("/api/skills/file-read?version=1").is(409);
    server.get("/skills/file-read/1.2.0/SKILL.md").is(404);
}

/// Rebuilds so many times, each seen to be served, while clients check every answer.
fn rebuild_under_load(times: usize) {
    let project = site_with_two_majors();
    project.edit(SOURCE, "The body", "Edit 0.");
    let server = project.ok("build").serve("");
    let is_done = AtomicBool::new(false);
    let load = |targets: &[&str]| {
        let mut connection = server.connect();
        for target in targets.iter().cycle().take_while(|_| !is_done.load(Relaxed)) {
            let answer = connection.request("GET", target, &[], b"").is(200);
            assert_eq!(answer.header("etag"), Some(etag_of(&answer.body).as_str()), "{target}");
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| load(&["/api/skills/calculator?version=^1", "/api/skills", "/llms.txt"]));
        scope.spawn(|| load(&["/skills/calculator/1.0.0/SKILL.md", "/llms-full.txt"]));
        let rebuilds =
            scope.spawn(|| (1..=times).for_each(|edit| rebuild(&project, &server, edit)));
        let outcome = rebuilds.join();
        is_done.store(true, Relaxed);
        outcome.unwrap();
    });
    assert!(!server.stderr().contains("warning"), "{}", server.stderr());
}

fn rebuild(project: &Project, server: &Server, edit: usize) {
    let text = format!("Edit {edit}.");
    project.edit(SOURCE, &format!("Edit {}.", edit - 1), &text).ok("build");
    eventually("the edit is served", || serves(server, &text));
}

#[test]
fn no_request_fails_during_a_reload() {
    rebuild_under_load(10);
}

#[test]
#[ignore = "takes half a minute"]
fn no_request_fails_during_200_reloads() {
    rebuild_under_load(200);
}
