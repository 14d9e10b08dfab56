//! `list`, `search` and `get` give the same answers from a folder, a static host and a server.

use std::thread;

use serde_json::{Value, json};
use skillsite_model::Version;

use super::{Host, Reply, add_version, ids, site_with_a_dependency};
use crate::harness::{Project, Run, Server, shared};

struct Sites<'a> {
    project: &'a Project,
    host: Host,
    server: Server,
}

impl<'a> Sites<'a> {
    fn of(project: &'a Project) -> Self {
        Self { project, host: Host::start(project), server: project.serve("") }
    }

    /// Runs a command on each kind of site. All must end alike and print the same.
    #[track_caller]
    fn agree(&self, command: &str, args: &[&str]) -> Run {
        let on = |site: &str| self.project.run_args(&[&[command, site], args].concat());
        let folder = on("dist");
        for url in [self.host.url(), self.server.url()] {
            let Run { code, stdout, stderr } = &on(&url);
            assert_eq!((code, stdout, stderr), (&folder.code, &folder.stdout, &folder.stderr));
        }
        folder
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_range_gives_npms_answer_from_every_kind_of_site() {
    let text = std::fs::read_to_string(shared("data/ranges.jsonl")).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let project = Project::new();
    for version in cases[0]["versions"].as_array().unwrap() {
        add_version(&project, "a", version.as_str().unwrap(), "");
    }
    let sites = Sites::of(project.ok("build"));
    let check = |case: &Value| {
        let range = case["range"].as_str().unwrap();
        // No argument can hold a NUL, so another control character stands in.
        let range = range.replace('\0', "\x01");
        let run = sites.agree("get", &[&format!("a@{range}")]);
        // `latest` is the one range that skillsite adds to npm's.
        match if range == "latest" { Some("10.0.0") } else { case["best"].as_str() } {
            Some(best) => {
                assert_eq!(run.ok().json()["version"], json!(best.parse::<Version>().unwrap()))
            }
            None if case["valid"] == true => drop(run.fails().says("available: 11.0.0-rc.1")),
            None => drop(run.exits(2).says("is not a version range")),
        }
    };
    assert_eq!(cases[1..].len(), 585);
    thread::scope(|scope| {
        for half in cases[1..].chunks(300) {
            scope.spawn(|| half.iter().for_each(check));
        }
    });
}

#[test]
fn list_and_get_print_the_bytes_of_dist() {
    let project = site_with_a_dependency();
    let sites = Sites::of(&project);
    let published = |path: &str| project.read(&format!("dist/{path}")) + "\n";
    assert_eq!(sites.agree("list", &[]).ok().stdout, published("index.json"));
    for (args, path) in [
        (&["chart"][..], "skills/chart/1.1.0.json"),
        (&["Chart@<1.1"], "skills/chart/1.0.0.json"),
        (&["chart", "--versions"], "skills/chart/versions.json"),
    ] {
        assert_eq!(sites.agree("get", args).ok().stdout, published(path));
    }
    assert_eq!(ids(&sites.agree("list", &["--tag", "visual"]).ok()), ["chart"]);
}

#[test]
fn get_gives_a_part_of_a_skill() {
    let project = site_with_a_dependency();
    let sites = Sites::of(&project);
    assert_eq!(
        sites.agree("get", &["report", "--fields", "depends_on"]).ok().json(),
        json!({"id": "report", "version": "1.0.0", "depends_on": {"chart": "^1"}})
    );
    let file = sites.agree("get", &["report", "--file", "references/参考 a+b.md"]).ok();
    assert_eq!(file.stdout, "Notes.");
    sites.agree("get", &["report", "--file", "../chart.json"]).fails().says("has no file");
}

#[test]
fn search_knows_keywords_and_tags_on_every_kind_of_site() {
    let project = site_with_a_dependency();
    let sites = Sites::of(&project);
    let found = sites.agree("search", &["draw", "a histogram"]).ok();
    assert_eq!(ids(&found), ["chart"]);
    assert_eq!(found.json()["skills"][0]["matched"], json!(["histogram"]));
    assert_eq!(ids(&sites.agree("search", &["report chart", "--tag", "visual"]).ok()), ["chart"]);
    assert_eq!(ids(&sites.agree("search", &["report chart", "--limit", "1"]).ok()).len(), 1);
    // The last is too long for the server's URLs.
    for request in ["zebra", " ", &"斑马".repeat(600)] {
        assert!(ids(&sites.agree("search", &[request]).fails().says("ask the user")).is_empty());
    }
}

#[test]
fn what_cannot_be_had_is_exit_1_with_what_can() {
    let project = site_with_a_dependency();
    add_version(&project, "chart", "0.9.0", "retired: true");
    let sites = Sites::of(project.ok("build"));
    for (wanted, message) in [
        ("chart@^3", "No version of chart is in the range `^3`.\navailable: 1.1.0, 1.0.0\n"),
        ("chart@0.9", "chart 0.9.0 is retired.\navailable: 1.1.0, 1.0.0\nhint: Use chart@^1.0.0"),
        ("chrat", "Did you mean chart?"),
    ] {
        assert_eq!(sites.agree("get", &[wanted]).fails().says(message).stdout, "");
    }
}

#[test]
fn a_deprecated_version_is_given_with_a_warning() {
    let project = site_with_a_dependency();
    add_version(&project, "old", "1.0.0", "deprecated: true\nsunset: 2999-01-01\nsuccessor: chart");
    let sites = Sites::of(project.ok("build"));
    let warning = "warning: old 1.0.0 is deprecated and retires on 2999-01-01; use chart";
    assert_eq!(sites.agree("get", &["old"]).ok().says(warning).json()["version"], "1.0.0");
}

#[test]
fn a_sunset_holds_without_a_rebuild() {
    let project = site_with_a_dependency();
    let ending = "deprecated: true\nsunset: 2020-02-01\ntrigger_keywords: [bygone]";
    add_version(&project, "old", "1.0.0", ending);
    add_version(&project, "chart", "1.2.0", ending);
    let sites = Sites::of(project.ok("build --date 2020-01-01"));
    assert!(project.has("dist/skills/old/1.0.0/SKILL.md"));

    sites.agree("get", &["old"]).fails().says("old 1.0.0 is retired");
    assert_eq!(sites.agree("get", &["chart"]).ok().json()["version"], "1.1.0");
    assert_eq!(ids(&sites.agree("list", &[]).ok().prints("1.1.0")), ["chart", "report"]);
    sites.agree("search", &["bygone"]).fails();
    assert_eq!(ids(&sites.agree("search", &["histogram"]).ok()), ["chart"]);
}

#[test]
fn a_host_that_has_no_404_still_works() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let url = host.url();
    for absent in [Reply::ok("<!doctype html>"), Reply::status(403)] {
        host.script("api/search", [absent.clone()]);
        host.script("skills/chrat/versions.json", [absent]);
        assert_eq!(
            ids(&project.run(&format!("search {url} histogram --no-cache")).ok()),
            ["chart"]
        );
        project.run(&format!("get {url} chrat")).fails().says("Did you mean chart?");
    }
}

#[test]
fn what_is_no_site_is_named_as_such() {
    let project = site_with_a_dependency();
    let elsewhere = Host::start(&project).url() + "elsewhere";
    for site in ["skills", "nowhere", &elsewhere] {
        for args in [format!("list {site}"), format!("get {site} a"), format!("search {site} a")] {
            project.run(&args).fails().says(&format!("no skill site is published at {site}"));
        }
    }
    project.edit("dist/index.json", r#""format":1"#, r#""format":2"#);
    project.run("list dist").fails().says("has format 2").says("upgrade skillsite");
}

#[test]
fn a_table_lines_up_and_cannot_steer_the_terminal() {
    let project = site_with_a_dependency();
    project.edit("dist/index.json", "Do chart work.", r"绘图\u001b[2J\nnow.");
    let table = project.run("list dist --format table").ok().stdout;
    let intents: Vec<_> = table.lines().map(|line| (&line[..17], &line[25..])).collect();
    assert_eq!(
        intents,
        [
            ("SKILL   VERSION  ", "INTENT"),
            ("chart   1.1.0    ", "绘图\u{FFFD}[2J now. Use when asked to."),
            ("report  1.0.0    ", "Do report work. Use when asked to."),
        ]
    );
    project.run("get dist report --format table").ok().prints("\nThe body of report.");
}

#[test]
fn lists_may_be_typed_with_spaces_and_an_empty_range_of_versions_fails() {
    let project = site_with_a_dependency();
    let get = project.run_args(&["get", "dist", "chart", "--fields", "intent, tags"]).ok();
    assert_eq!(get.json()["tags"][0], "Visual");
    assert_eq!(ids(&project.run_args(&["list", "dist", "--tag", " visual,"])), ["chart"]);
    project.run("get dist chart@^9 --versions").fails().says("no version in ^9");
}
