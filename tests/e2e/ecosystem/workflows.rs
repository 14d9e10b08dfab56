//! The GitHub workflows: linted, and the publishing one run step by step on a local remote.

use serde_json::{Value, json};
use skillsite_model::Sha256;

use super::runner::{PUBLISH, Runner, workflow};
use crate::{
    agent::host::Reply,
    harness::{Project, Run, repository, skill},
};

fn with_a_skill() -> Runner {
    let runner = Runner::new();
    runner.project.write("author/skills/a/SKILL.md", skill("a", "version: 1.0.0"));
    runner.project.write("author/skills/a/data.bin", b"\0\xff \r\n");
    runner.push("true");
    runner
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_every_workflow() {
    let own = std::fs::read_dir(repository(".github/workflows")).unwrap();
    let workflows = own.map(|entry| entry.unwrap().path()).chain([repository(PUBLISH)]);
    Run::of(Project::new().program("actionlint").args(workflows)).ok();
}

#[test]
fn a_job_that_runs_skillsite_can_only_read() {
    let workflow = workflow();
    let mut running = Vec::new();
    for (name, job) in workflow["jobs"].as_object().unwrap() {
        if job["steps"].to_string().contains("skillsite ") {
            let rights = job.get("permissions").unwrap_or(&workflow["permissions"]);
            assert!(rights.as_object().unwrap().values().all(|right| right == "read"), "{name}");
            running.push(name);
        }
    }
    assert_eq!(running, ["check", "build"]);
}

#[test]
fn init_says_what_the_workflow_needs() {
    Project::new().run("init").ok().says("SKILLSITE_GIT and SKILLSITE_REV");
}

#[test]
#[ignore = "needs git and bash"]
fn only_a_full_commit_or_a_checksum_is_a_source() {
    let runner = Runner::new();
    let (commit, checksum) = ("a".repeat(40), "b".repeat(64));
    let git = ("SKILLSITE_GIT", "origin");
    let url = ("SKILLSITE_URL", "archive");
    for env in [
        vec![],
        vec![git],
        vec![git, ("SKILLSITE_REV", "main")],
        vec![git, ("SKILLSITE_REV", &commit[..12])],
        vec![("SKILLSITE_REV", commit.as_str())],
        vec![url, git, ("SKILLSITE_REV", &commit)],
        vec![url, ("SKILLSITE_SHA256", &commit)],
    ] {
        runner.step("build", "Require", &env).fails().prints("SKILLSITE_REV to a full commit");
    }
    runner.step("build", "Require", &[git, ("SKILLSITE_REV", &commit)]).ok();
    runner.step("build", "Require", &[url, ("SKILLSITE_SHA256", &checksum)]).ok();
    assert_eq!(runner.project.read("temp/output"), format!("pin={commit}\npin={checksum}\n"));
}

#[test]
#[ignore = "needs git, bash and curl"]
fn an_archive_is_installed_only_if_it_has_the_checksum() {
    let runner = Runner::new();
    runner.project.write("skillsite-v1/skillsite", "program");
    runner.project.write("skillsite-v1/skillsite.1", "manual");
    runner.bash("mkdir dist; tar -czf dist/a.tar.gz skillsite-v1", &[]).ok();
    let url = format!("{}a.tar.gz", runner.host.url());
    let install = |bytes: &[u8]| {
        let checksum = Sha256::of(bytes).to_string();
        runner.step("build", "Install", &[("SKILLSITE_URL", &url), ("SKILLSITE_SHA256", &checksum)])
    };
    install(b"another archive").fails();
    assert!(!runner.project.has("temp/skillsite/bin/skillsite"));
    install(&runner.project.files("dist")["a.tar.gz"]).ok();
    assert_eq!(runner.project.read("temp/skillsite/bin/skillsite"), "program");
}

#[test]
#[ignore = "needs git, bash and cargo"]
fn the_pinned_commit_is_installed_and_not_the_tip() {
    let runner = Runner::new();
    let project = &runner.project;
    let package = "name = \"skillsite\"\nversion = \"0.1.0\"\n";
    project.write("author/Cargo.toml", format!("[package]\n{package}"));
    project.write("author/Cargo.lock", format!("version = 4\n[[package]]\n{package}"));
    project.write("author/src/main.rs", "fn main() { println!(\"pinned\"); }");
    runner.push("true");
    let commit = runner.check_out();
    runner.push("sed -i s/pinned/tip/ src/main.rs");
    let url = format!("file://{}", project.path("origin").display());
    // Under the test's own home folder, rustup would find no toolchain.
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
    let path = format!("{}:{}", toolchain.display(), std::env::var("PATH").unwrap());
    let cargo_home = project.path("cargo");
    let env = [
        ("SKILLSITE_GIT", url.as_str()),
        ("SKILLSITE_REV", &commit),
        ("PATH", &path),
        ("CARGO_HOME", cargo_home.to_str().unwrap()),
    ];
    runner.step("build", "Install", &env).ok();
    runner.bash("temp/skillsite/bin/skillsite", &[]).ok().prints("pinned");
}

#[test]
#[ignore = "needs git, bash and curl"]
fn the_workflow_pushes_its_releases_and_stops_at_a_lost_ledger() {
    let runner = with_a_skill();
    runner.record(&runner.build()).ok();
    assert_eq!(runner.subjects(), "Release skills\nEdit\n");
    assert_eq!(runner.project.read("temp/output"), "changed=true\n");
    runner.go_live();

    runner.record(&runner.build()).ok();
    assert_eq!(runner.subjects(), "Release skills\nEdit\n");
    assert_eq!(runner.project.read("temp/output"), "");

    runner.push("git pull -q; echo More. >> skills/a/SKILL.md");
    runner.record(&runner.build()).ok();
    assert_eq!(runner.subjects(), "Release skills\nEdit\nRelease skills\nEdit\n");

    runner.push("git pull -q; rm -r skills/.releases; sed -i /^version/d skills/a/SKILL.md");
    runner.check_out();
    let run = runner.step("build", "Release", &[]);
    run.fails().prints("a 1.0.0 is published, and would change");
}

#[test]
fn only_the_step_that_builds_gets_the_signing_key() {
    let workflow = workflow();
    assert_eq!(workflow.to_string().matches("secrets.SKILLSITE_SIGNING_KEY").count(), 1);
    let mut steps = workflow["jobs"]["build"]["steps"].as_array().unwrap().iter();
    let step = steps.find(|step| step["env"]["SKILLSITE_SIGNING_KEY"].is_string()).unwrap();
    assert!(step["run"].as_str().unwrap().starts_with("skillsite build "));
}

#[test]
#[ignore = "needs git, bash and curl"]
fn only_a_release_of_the_built_commit_is_pushed() {
    let runner = with_a_skill();
    for stray in ["echo x > README.md", "echo x >> skills/a/data.bin", "rm skills/a/SKILL.md"] {
        let commit = runner.build();
        runner.bash(&format!("cd runner; {stray}"), &[]).ok();
        runner.step("build", "Collect", &[]).ok();
        runner.record(&commit).fails().prints("no part of a release");
    }
    let commit = runner.build();
    runner.push("echo More. >> skills/a/SKILL.md");
    runner.record(&commit).fails().prints("The branch has moved");
    assert_eq!(runner.subjects(), "Edit\nEdit\n");
}

#[test]
#[ignore = "needs git, bash, curl and jq"]
fn a_run_without_a_new_commit_deploys_under_one_of_its_own() {
    let runner = with_a_skill();
    let mut commits = vec![runner.check_out()];
    for attempt in ["1", "2"] {
        let env = [("GITHUB_RUN_ID", "7"), ("GITHUB_RUN_ATTEMPT", attempt)];
        runner.step("record", "Make a commit", &env).ok();
        let pushed = runner.bash("git -C origin rev-parse skillsite-deployment", &[]).ok().stdout;
        assert!(runner.project.read("temp/output").ends_with(&format!("commit={pushed}")));
        assert!(!commits.contains(&pushed.trim().to_owned()));
        commits.push(pushed.trim().to_owned());
    }
    assert_eq!(runner.subjects(), "Edit\n");

    runner.host.script("identity", [Reply::ok(r#"{"value":"proof"}"#)]);
    runner.host.script("api/repos/a/b/pages/deployments", [Reply::ok("{}"), Reply::status(400)]);
    let [identity, api] = ["identity", "api"].map(|path| runner.host.url() + path);
    let env = [
        ("ACTIONS_ID_TOKEN_REQUEST_URL", identity.as_str()),
        ("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "first"),
        ("GITHUB_API_URL", &api),
        ("GITHUB_REPOSITORY", "a/b"),
        ("TOKEN", "second"),
        ("ARTIFACT", "12"),
        ("COMMIT", &commits[2]),
    ];
    runner.step("deploy", "Deploy under", &env).ok();
    let request = runner.host.requests().pop().unwrap();
    assert_eq!(request.headers["authorization"], "Bearer second");
    assert_eq!(
        serde_json::from_str::<Value>(&request.body).unwrap(),
        json!({"artifact_id": 12, "pages_build_version": commits[2], "oidc_token": "proof"})
    );
    runner.step("deploy", "Deploy under", &env).exits(22);
}

#[test]
#[ignore = "needs git, bash, curl and jq"]
fn the_live_check_waits_for_the_cdn_and_fails_on_another_site() {
    let runner = with_a_skill();
    let check = || runner.step("deploy", "Check that the live site", &[]);
    runner.build();
    runner.go_live();
    let manifest = Reply::ok(runner.project.read("dist/manifest.json"));
    runner.host.script("manifest.json", [Reply::status(404), Reply::ok("old"), manifest]);
    assert_eq!(check().ok().stdout.lines().count(), 2);

    runner.host.script("manifest.json", [Reply::ok("old")]);
    check().fails().prints("still not the site that was built");

    runner.host.mend();
    runner.project.remove("dist/.well-known");
    check().fails().prints("agent-skills/index.json is not the one that was built");
}

#[test]
#[ignore = "needs git and bash"]
fn a_project_with_audiences_publishes_only_what_the_workflow_names() {
    let runner = with_a_skill();
    runner.project.skill("payroll", "").copy(&runner.project.path("skills"), "author/skills");
    let ask = |job, env: &[(&str, &str)]| runner.step(job, "Ask for a choice", env);
    ask("build", &[]).ok();
    runner.project.write("runner/skillsite.toml", "# [audiences.a]\ntitle = 'For audiences'\n");
    ask("build", &[]).ok();
    for settings in [
        "audiences.public.skills = ['a']\n",
        "\u{FEFF}[ 'audiences' ]\r\npublic = {skills = ['a']}\r\n",
        "[audiences.public]\nskills = ['a']\n",
    ] {
        runner.project.write("runner/skillsite.toml", settings);
        runner.project.write("author/skillsite.toml", settings);
        ask("check", &[]).fails();
        ask("build", &[]).fails().prints("would publish every skill");
    }
    ask("build", &[("PUBLISH_ALL", "true")]).ok();

    runner.push("true");
    // The second run compares with the audience's live site.
    for _ in 0..2 {
        runner.check_out();
        let steps = ["Ask for a choice", "Release", "Build"];
        runner.steps("build", &steps, &[("AUDIENCE", "public")]).ok();
        runner.go_live();
        assert!(runner.project.has("dist/skills/a.json"));
        runner.project.holds_nowhere("dist", "payroll");
    }
}
