//! The engine as a library, as a process that makes many calls uses it.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use serde_json::json;
use skillsite_client::Site;
use skillsite_run::call::{Blame, Callable, Consent, Options};

use super::{Reply, call, callable};
use crate::harness::{Project, repository};

fn prepared(project: &Project, site: &str) -> Callable {
    let site = Site::new(site.parse().unwrap(), skillsite_client::Options::default());
    let document = serde_json::from_value(project.json("dist/skills/weather.json")).unwrap();
    Callable::prepare(&site, document).unwrap()
}

#[test]
fn calls_share_one_connection() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let site = format!("http://{}", listener.local_addr().unwrap());
    // It accepts one connection, and numbers its answers.
    thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        drop(listener);
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        for (number, _) in lines.filter(String::is_empty).enumerate() {
            write!(&stream, "HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\n{number}").unwrap();
        }
    });
    let project = Project::new();
    project.skill("weather", "endpoint: {url: /run, method: GET}").ok("build");
    let skill = prepared(&project, &site);
    for expected in ["0", "1", "2"] {
        let call = skill.check("{}", Options::default()).unwrap();
        assert_eq!(call.send(&Consent::default()).unwrap(), expected);
    }
}

#[test]
fn a_failure_says_who_can_mend_it_and_whether_the_skill_has_advice() {
    let (project, host) = callable("", "error_codes: {404: Check the city}");
    let skill = prepared(&project, &host.url());
    assert_eq!(skill.check("{", Options::default()).err().unwrap().blame(), Blame::Caller);
    for (status, blame, has_advice) in
        [(404, Blame::Caller, true), (401, Blame::Setup, false), (500, Blame::Skill, false)]
    {
        host.script("/run", [Reply::status(status)]);
        let call = skill.check("{}", Options::default()).unwrap();
        let failure = call.send(&Consent::default()).unwrap_err();
        assert_eq!((failure.blame(), failure.has_advice()), (blame, has_advice), "{status}");
    }
}

#[test]
fn the_sites_token_and_a_key_in_a_header_are_hidden_and_other_headers_are_not() {
    let (project, host) = callable("", "");
    project.write("token", "site-sesame-1");
    host.script("/run", [Reply::ok(r#"["site-sesame-1", "own-sesame-22", "en-GB-oxendict"]"#)]);
    let headers =
        ["--header", "X-Api-Key: own-sesame-22", "--header", "X-Language: en-GB-oxendict"];
    let run = call(&project, &host, "{}", &[&["--token-file", "token"][..], &headers].concat());
    assert_eq!(run.ok().json(), json!(["[hidden]", "[hidden]", "en-GB-oxendict"]));
}

#[test]
fn a_command_in_a_release_from_before_the_field_stays_the_authors_own_key() {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/format-1-command"), "");
    let published = project.read("published.json");
    project.ok("build");
    assert_eq!(project.read("dist/skills/tool/1.0.0.json"), published);

    project.edit("skills/tool/SKILL.md", "Run it.", "Call it.").ok("release").ok("build");
    assert_eq!(project.read("dist/skills/tool/1.0.0.json"), published);
    assert_eq!(project.json("dist/skills/tool.json")["command"]["script"], "run.sh");
}
