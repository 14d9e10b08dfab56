//! `build --sign`, and what the server makes of a signed dist.

use super::{Host, on, release_chart, signed_site, write_key};
use crate::harness::{Project, Run, repository};

#[test]
fn the_same_key_gives_the_same_site_however_it_is_handed_in() {
    let (project, _host) = signed_site();
    let pasted = format!("\n  {}\n", project.read("key").replace('\n', "\r\n"));
    Run::of(project.command(&["build", "--check"]).env("SKILLSITE_SIGNING_KEY", &pasted)).ok();
    project.write("saved", format!("\u{FEFF}{pasted}")).ok("build --check --sign saved");

    project.remove("dist");
    let unset_secret = Run::of(project.command(&["build"]).env("SKILLSITE_SIGNING_KEY", ""));
    unset_secret.ok().never_says("Signed with");
}

#[test]
fn a_signed_site_is_replaced_only_under_its_key_or_a_successor() {
    let (project, _host) = signed_site();
    let before = project.files("dist");
    project.skill("chart", "version: 1.1.0").ok("release");
    for build in ["build", "build --sign other"] {
        project.run(build).fails().says("dist is signed by SHA256:").says("hand-over");
        assert!(project.files("dist") == before);
    }
    project.ok("hand-over other.pub --sign key").ok("build --sign other");
    project.remove("skills/.handovers").run("build --sign key").fails().says("is signed by");

    project.edit("dist/index.json", "chart", "damaged").ok("build --sign other").ok("verify dist");
}

#[test]
fn a_key_that_cannot_be_used_is_named_and_never_printed() {
    let (project, _host) = signed_site();
    let before = project.files("dist");
    let key = project.read("key");
    let secret_line = key.lines().nth(3).unwrap();
    project.write("cut", &key[..key.len() - 60]);

    project.run("build --sign key.pub").fails().says("key.pub: it is a public key");
    project.run("build --sign cut").fails().says("cut: it is not an").never_says(secret_line);
    project.run("list dist --key key").fails().says("it is a private key").never_says(secret_line);
    project.run_args(&["build", &format!("--sign={key}")]).exits(2).never_says(secret_line);
    assert!(project.files("dist") == before);
}

#[test]
fn the_state_rises_with_each_step_of_the_ledger_and_with_nothing_else() {
    let (project, _host) = signed_site();
    let state = |path: &str| project.json(&format!("dist/{path}"))["state"].as_u64().unwrap();
    let states = || (state("skills/chart/versions.json"), state("index.json"));
    let untouched = project.read("dist/skills/report/versions.json");
    release_chart(&project, "1.1.0");
    for step in ["deprecate chart@1.0.0", "retire chart@1.0.0", "retire chart@1.0.0 --purge"] {
        let before = states();
        project.ok(step).ok("build --sign key");
        let after = states();
        assert!(after.0 > before.0 && after.1 > before.1, "{step}");
        project.ok("build --sign key --date 2099-01-01");
        assert_eq!(states(), after);
    }
    assert_eq!(project.read("dist/skills/report/versions.json"), untouched);
}

#[test]
fn a_server_sends_signed_files_as_they_are_also_after_a_sunset() {
    let project = Project::new();
    write_key(&project, "key");
    project.skill("chart", "").skill("gone", "deprecated: true\nsunset: 2020-02-01\ntags: [late]");
    project.ok("build --sign key --date 2020-01-01");
    project.ok("build --sign key --date 2020-02-01 --out later");
    let server = project.serve("");
    for path in ["index.json", "cues.json", "words.json", "skills/gone/versions.json"] {
        let later = project.read(&format!("later/{path}"));
        assert_ne!(later, project.read(&format!("dist/{path}")));
        assert_eq!(server.get(&format!("/{path}")).is(200).text(), later);
    }
    let url = server.url();
    project.run(&format!("search {url} chart")).ok().says("trusted from now on").prints("chart");
    project.run(&format!("get {url} gone")).fails().says("is retired");
    project.ok(&format!("verify {url} --key key.pub")).ok("verify dist --key key.pub");
}

#[test]
fn verifying_one_skill_costs_the_same_in_a_larger_catalogue() {
    let (project, host) = signed_site();
    let download = |host: &Host| {
        host.requests();
        on(&Project::new(), host, "install SITE chart").ok();
        let mut paths: Vec<String> = host.requests().into_iter().map(|it| it.target).collect();
        paths.sort();
        let size = |path: &String| project.path("dist").join(path).metadata().unwrap().len();
        (paths.iter().map(size).sum::<u64>(), paths)
    };
    let small = download(&host);
    for number in 0..40 {
        project.skill(&format!("more-{number}"), "");
    }
    project.ok("release").ok("build --sign key");
    assert_eq!(download(&host), small);
}

#[test]
#[ignore = "needs ssh-keygen, sha256sum and jq"]
fn the_documented_check_needs_no_skillsite() {
    let page = std::fs::read_to_string(repository("docs/signing.md")).unwrap();
    let section = page.split("## Check without skillsite").nth(1).unwrap();
    let script = section.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new();
    project.skill("notes", "").write("skills/notes/more/a b.md", "More.").ok("release");
    for name in ["site-key", "other"] {
        Run::of(project.program("ssh-keygen").args(["-t", "ed25519", "-N", "", "-f", name])).ok();
    }
    let check = || Run::of(project.program("sh").args(["-e", "-c", script]));

    project.ok("build --sign site-key");
    check().ok().prints("Good \"skillsite:skills/notes/versions.json\"").prints("a b.md: OK");
    for (path, old) in
        [("versions.json", "active"), ("1.0.0.json", "body"), ("1.0.0/more/a b.md", "More")]
    {
        project.edit(&format!("dist/skills/notes/{path}"), old, "else");
        assert_ne!(check().code, Some(0), "{path}");
        project.remove("dist").ok("build --sign site-key");
    }
    project.remove("dist").ok("build --sign other");
    assert_ne!(check().code, Some(0));

    let locked = ["-t", "ed25519", "-N", "a passphrase", "-f", "locked"];
    Run::of(project.program("ssh-keygen").args(locked)).ok();
    project.run("build --sign locked").fails().says("it has a passphrase");
}
