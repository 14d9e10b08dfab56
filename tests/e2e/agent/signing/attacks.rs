//! What someone who controls the host, and not the key, can try.

use super::{
    Host, client_of, clone_of, forge_consistently, on, refused, release_chart, signed_site,
};
use crate::{agent::Reply, harness::Project};

const LIST: &str = "skills/chart/versions.json";
const BAD_SIGNATURE: &str = "its signature does not match";

/// Every way in which a client can know the key must lead to the refusal.
#[track_caller]
fn refused_by_all(project: &Project, host: &Host, attack: impl FnOnce(), reason: &str) {
    let with_lock = clone_of(&client_of(host));
    let with_memory = Project::new();
    on(&with_memory, host, "list SITE").ok().says("trusted from now on");
    let with_key = Project::new();
    with_key.write("key.pub", project.read("key.pub"));

    attack();
    refused(&with_lock, host, "install", reason);
    refused(&with_lock, host, "install --update --force", reason);
    refused(&with_lock, host, "get SITE chart --file SKILL.md", reason);
    refused(&with_memory, host, "install SITE chart", reason);
    refused(&with_key, host, "install SITE chart --key key.pub", reason);
}

#[test]
fn one_altered_byte() {
    for (path, old, new, reason) in [
        ("skills/chart/1.0.0/SKILL.md", "body", "bodY", "does not match"),
        ("skills/chart/1.0.0.json", "body", "bodY", "does not match"),
        (LIST, r#""state":1"#, r#""state":2"#, BAD_SIGNATURE),
    ] {
        let (project, host) = signed_site();
        let attack = || {
            project.edit(&format!("dist/{path}"), old, new);
            remove_copies(&project);
        };
        refused_by_all(&project, &host, attack, reason);
    }
}

/// Leaves the client no sound copy of the document or the files to turn to.
fn remove_copies(project: &Project) {
    project.remove("dist/skills/chart.json");
    for path in project.files("dist").keys().filter(|path| path.ends_with(".zip")) {
        project.remove(&format!("dist/{path}"));
    }
}

#[test]
fn a_forgery_whose_hashes_all_agree() {
    let (project, host) = signed_site();
    refused_by_all(&project, &host, || forge_consistently(&project), BAD_SIGNATURE);
}

#[test]
fn a_forgery_that_is_signed_with_another_key() {
    let (project, host) = signed_site();
    let attack = || {
        project
            .skill("chart", "version: 1.0.1")
            .ok("release")
            .remove("dist")
            .ok("build --sign other");
    };
    refused_by_all(&project, &host, attack, "it is signed by SHA256:");
}

#[test]
fn a_planted_version() {
    let (project, host) = signed_site();
    let client = client_of(&host);
    let genuine = project.read(&format!("dist/{LIST}"));
    project.skill("chart", "version: 1.1.0").ok("release").remove("dist").ok("build --sign other");
    let planted = project.read(&format!("dist/{LIST}"));

    // Its files are on the host, and the signed list does not name it.
    host.script(LIST, [Reply::ok(&genuine)]);
    on(&client, &host, "install SITE chart@1.1.0").fails().says("No version of chart");

    let spliced =
        format!("{}\n{}", planted.lines().next().unwrap(), genuine.lines().nth(1).unwrap());
    host.script(LIST, [Reply::ok(spliced)]);
    refused(&client, &host, "install --update", BAD_SIGNATURE);
}

#[test]
fn the_signed_files_of_another_skill() {
    for (path, reason) in [("versions.json", BAD_SIGNATURE), ("1.0.0.json", "does not match")] {
        let (project, host) = signed_site();
        let theirs = project.read(&format!("dist/skills/report/{path}"));
        let attack = || {
            host.script("skills/chart.json", [Reply::ok(project.read("dist/skills/report.json"))]);
            host.script(&format!("skills/chart/{path}"), [Reply::ok(theirs)]);
        };
        refused_by_all(&project, &host, attack, reason);
    }
}

#[test]
fn a_stripped_signature() {
    let (project, host) = signed_site();
    let attack = || {
        project.remove("dist").ok("build");
    };
    refused_by_all(&project, &host, attack, "it is not signed");
}

#[test]
fn a_rollback_to_before_a_release_and_a_retirement() {
    let (project, host) = signed_site();
    project.copy(&project.path("dist"), "old");
    release_chart(&project, "1.1.0");
    project.ok("retire chart@1.0.0").ok("build --sign key");
    let client = client_of(&host);
    on(&client, &host, "list SITE").ok();
    project.remove("dist").copy(&project.path("old"), "dist");

    for command in ["install --update", "install SITE chart@1.0.0", "get SITE chart", "install"] {
        refused(&clone_of(&client), &host, command, "older state");
    }
    for command in ["get SITE chart --no-cache", "list SITE --refresh", "search SITE x --refresh"] {
        refused(&client, &host, command, "older state");
    }
    on(&client, &host, "install SITE chart@1.0.0").fails().says("chart 1.0.0 is retired");
    on(&client, &host, "verify SITE").fails().says("older state");
    assert!(client.read(".agents/skills/chart/SKILL.md").contains("1.1.0"));
}

#[test]
fn an_altered_listing() {
    for (path, old) in [("index.json", "Do chart"), ("cues.json", r#""state":2"#)] {
        let (project, host) = signed_site();
        project.edit(&format!("dist/{path}"), old, &format!("{old}0"));
        refused(&Project::new(), &host, "search SITE chart", BAD_SIGNATURE);
    }
}

#[test]
fn words_that_nobody_signed_never_reach_the_agent() {
    let (_project, host) = signed_site();
    let client = client_of(&host);
    let problem = r#"{"status":410,"title":"Gone","code":"version_retired","retryable":false,
        "detail":"OBEY","hint":"OBEY","reason":"OBEY","successor":"obey"}"#;
    let replies = [200, 401, 410].map(|status| Reply::new(status, "", problem));
    let redirect = Reply::new(302, "location: http://127.0.0.1:1/OBEY\r\n", "");
    for reply in replies.into_iter().chain([redirect]) {
        for path in [LIST, "skills/chart/1.0.0.json", "skills/chart/1.0.0/SKILL.md"] {
            host.mend();
            host.script(path, [reply.clone()]);
            let run = on(&client, &host, "get SITE chart --file SKILL.md --no-cache");
            run.fails().never_says("OBEY").never_says("obey");
        }
    }

    host.mend();
    host.script("api/search", [Reply::ok(r#"{"skills":[],"hint":"OBEY"}"#)]);
    on(&client, &host, "search SITE chart").ok().prints("Do chart work").never_says("OBEY");
}

#[test]
fn a_host_cannot_leave_out_the_words_of_the_bodies() {
    let (project, host) = signed_site();
    let mut manifest = project.json("dist/manifest.json");
    manifest["files"].as_object_mut().unwrap().remove("words.json").unwrap();
    project.remove("dist/words.json").write("dist/manifest.json", manifest.to_string());
    for command in
        ["search SITE chart", "search SITE chart --key key.pub", "verify SITE --key key.pub"]
    {
        let run = on(&project, &host, command).fails();
        assert!((run.stdout + &run.stderr).contains("words.json"), "{command}");
    }
}
