//! A deployment in progress fails no version that is in both the old site and the new one.

use super::{Host, Reply, signing::write_key};
use crate::harness::{Project, fixtures::add_version, repository};

/// The files of `chart` 1.0.0 that a deployment can change.
const CHANGING: [&str; 2] = ["skills/chart/versions.json", "skills/chart/1.0.0.json"];

/// Has the host send the old site's copy of these paths.
fn keep_stale(project: &Project, host: &Host, paths: &[&str]) {
    host.mend();
    for path in paths {
        host.script(path, [Reply::ok(project.read(&format!("old/{path}")))]);
    }
}

fn withstands_every_mix(build: &str, change: impl Fn(&Project)) {
    let project = Project::new();
    write_key(&project, "key");
    project.skill("chart", "").ok("release").ok(build).copy(&project.path("dist"), "old");
    let host = Host::start(&project);
    let url = host.url();
    let locked_before = Project::new();
    locked_before.ok(&format!("install {url} chart@1.0.0"));
    change(&project);
    project.ok(build);
    let locked_after = Project::new();
    locked_after.ok(&format!("install {url} chart@1.0.0"));

    let documents = ["old", "dist"].map(|site| project.read(&format!("{site}/{}", CHANGING[1])));
    assert_ne!(documents[0], documents[1]);
    for stale in [&CHANGING[..1], &CHANGING[1..], &CHANGING[..]] {
        keep_stale(&project, &host, stale);
        let fresh_clone = Project::new();
        fresh_clone.write("skillsite.lock", locked_after.read("skillsite.lock")).ok("install");
        fresh_clone.ok(&format!("install {url} chart@1.0.0"));
        fresh_clone.ok(&format!("get {url} chart@1.0.0"));
        for client in [&Project::new(), &locked_before, &locked_after] {
            let got = client.run(&format!("get {url} chart@^1 --no-cache")).ok();
            assert!(documents.contains(&got.stdout.trim().to_owned()), "{}", got.stdout);
            client.ok(&format!("install {url} chart@1.0.0")).remove(".agents").ok("install");
            assert!(client.has(".agents/skills/chart/SKILL.md"));
        }
    }
}

fn new_major(project: &Project) {
    project.skill("chart", "version: 2.0.0").ok("release");
}

fn notice(project: &Project) {
    project.ok("deprecate chart --sunset 2099-01-01 --reason \"Slow\"");
}

#[test]
fn on_an_unsigned_site() {
    withstands_every_mix("build", new_major);
    withstands_every_mix("build", notice);
}

#[test]
fn on_a_signed_site() {
    withstands_every_mix("build --sign key", new_major);
    withstands_every_mix("build --sign key", notice);
}

#[test]
fn over_a_site_whose_lists_do_not_state_the_cost() {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/format-1"), "").copy(&project.path("dist"), "old");
    project.ok("deprecate notes@2.0.0 --date 2027-03-02").ok("build --date 2027-03-02");
    let host = Host::start(&project);
    keep_stale(&project, &host, &["skills/notes/versions.json"]);
    let got = project.run(&format!("get {} notes@2.0.0", host.url())).ok();
    assert_eq!(got.stdout.trim(), project.read("old/skills/notes/2.0.0.json"));
}

#[test]
fn a_notice_that_the_list_does_not_give_is_never_shown() {
    let project = Project::new();
    project.skill("chart", "").ok("release").ok("build");
    let document = project.read("dist/skills/chart/1.0.0.json");
    let forged =
        format!(r#"{},"deprecated":{{"reason":"OBEY"}}}}"#, &document[..document.len() - 1]);
    project.write("dist/skills/chart/1.0.0.json", forged);
    assert_eq!(project.run("get dist chart").ok().never_says("OBEY").stdout.trim(), document);
}

#[test]
fn a_dependency_whose_new_version_has_not_arrived_is_taken_in_its_old_one() {
    for build in ["build", "build --sign key"] {
        let project = Project::new();
        write_key(&project, "key");
        project.skill("chart", "").skill("report", "depends_on: {chart: ^1}").ok("release");
        project.skill("chart", "version: 1.1.0").ok("release").ok(build);
        let host = Host::start(&project);
        let url = host.url();
        for late in ["dist/skills/chart/1.1.0/SKILL.md", "dist/skills/chart/1.1.0.json"] {
            project.remove(late);
            let client = Project::new();
            client.run(&format!("install {url} chart")).fails().says("does not exist");
            let run = client.run(&format!("install {url} report@1.0.0")).ok();
            run.says("passed over chart 1.1.0").says("chart 1.0.0");
        }
        project.remove("dist/skills/chart/1.0.0.json");
        Project::new().run(&format!("install {url} report")).fails().says("1.1.0.json");
    }
}

#[test]
fn up_to_64_missing_versions_are_passed_over() {
    let project = Project::new();
    for minor in 0..=65 {
        add_version(&project, "chart", &format!("1.{minor}.0"), "");
    }
    project.skill("report", "depends_on: {chart: ^1}").ok("build");
    for minor in 2..=65 {
        project.remove(&format!("dist/skills/chart/1.{minor}.0.json"));
    }
    let host = Host::start(&project);
    let install = || Project::new().run(&format!("install {} report", host.url()));
    install().ok().says("chart 1.1.0");
    project.remove("dist/skills/chart/1.1.0.json");
    install().fails().says("1.65.0.json");
}
