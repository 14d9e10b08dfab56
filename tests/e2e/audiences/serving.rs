//! `serve --audience`, and tokens with names.

use serde_json::json;

use super::{assert_keeps_secrets, company};
use crate::harness::{Project, Response, Server, eventually};

fn both_sites() -> (Project, Server) {
    let project = company();
    project.ok("build --audience sales --out a").ok("build --audience finance --out b");
    project.write("a.tokens", "ann: key-1\nkey-2\n").write("b.tokens", "bob: key-3\n");
    let server =
        project.serve("--audience sales a a.tokens --audience finance b b.tokens --access-log log");
    (project, server)
}

fn ask(server: &Server, method: &str, target: &str, token: &str, body: &str) -> Response {
    let token = format!("Bearer {token}");
    let headers = [("authorization", token.as_str()), ("content-type", "application/json")];
    let mut answer = server.connect().request(method, target, &headers, body.as_bytes());
    answer.headers.retain(|(name, _)| name != "date");
    answer
}

fn get(server: &Server, target: &str, token: &str) -> Response {
    ask(server, "GET", target, token, "")
}

#[test]
fn another_audiences_site_looks_like_one_that_does_not_exist() {
    let (_project, server) = both_sites();
    get(&server, "/finance/api/skills/payroll", "key-3").is(200);
    get(&server, "/finance/api/skills/payroll", "key-1").is(401);
    get(&server, "/sales/../finance/api/skills/payroll", "key-1").is(404);
    get(&server, "/healthz", "").is(200);
    assert_eq!(get(&server, "/sales", "").is(302).header("location"), Some("sales/"));
    for method in ["GET", "HEAD", "POST", "OPTIONS"] {
        for path in ["", "healthz", "metrics", "mcp", "api/skills/payroll", "index.json"] {
            let [real, unreal] = ["finance", "nothing"]
                .map(|name| ask(&server, method, &format!("/{name}/{path}"), "key-1", ""));
            assert_eq!(format!("{real:?}"), format!("{unreal:?}"), "{method} {path}");
        }
    }
}

#[test]
fn a_browser_gets_a_realm_for_each_name_whether_or_not_it_exists() {
    let (project, server) = both_sites();
    let without_finance = project.serve("--audience sales a a.tokens");
    let visit = |server: &Server, target: &str, accept: &str| {
        let headers = [("user-agent", "Mozilla/5.0"), ("accept", accept)];
        let mut answer = server.connect().request("GET", target, &headers, b"").is(401);
        answer.headers.retain(|(name, _)| name != "date");
        format!("{answer:?}")
    };
    for accept in ["text/html", "text/css"] {
        let real = visit(&server, "/finance/browse/", accept);
        assert!(real.contains("skillsite/finance"), "{real}");
        assert_eq!(real, visit(&without_finance, "/finance/browse/", accept));
        assert!(!visit(&server, "/no.name/browse/", accept).contains("no.name"));
    }
}

#[test]
fn no_answer_or_error_names_a_skill_outside() {
    let (project, server) = both_sites();
    get(&server, "/finance/api/search?q=payroll", "key-3").is(200);
    let metrics = get(&server, "/sales/metrics", "key-1").is(200);
    assert!(!metrics.text().contains("skillsite_requests_total{"), "{}", metrics.text());

    let mut paths: Vec<String> = project.files("a").into_keys().collect();
    let computed = [
        ("", 200),
        ("api/skills", 200),
        ("api/search?q=work+payrol", 200),
        ("api/skills/payrol", 404),
        ("api/skills/zebr", 404),
        ("api/skills/pitch?version=1.0.0", 409),
        ("api/skills/old-pitch", 200),
        ("api/skills/older-pitch", 410),
    ];
    for (path, status) in computed {
        get(&server, &format!("/sales/{path}"), "key-2").is(status);
        paths.push(path.to_owned());
    }
    for path in paths {
        let answer = get(&server, &format!("/sales/{path}"), "key-1");
        assert_keeps_secrets(&format!("{path} {:?}", answer.headers), &answer.body);
    }

    let tool =
        |name: &str, arguments| ("tools/call", json!({"name": name, "arguments": arguments}));
    for (method, params) in [
        ("resources/list", json!({})),
        tool("search_skills", json!({"query": "work"})),
        tool("get_skill", json!({"id": "old-pitch"})),
    ] {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let answer = ask(&server, "POST", "/sales/mcp", "key-1", &message.to_string()).is(200);
        assert!(answer.text().contains("pitch"), "{}", answer.text());
        assert_keeps_secrets(method, &answer.body);
    }
}

#[test]
fn the_client_reads_an_audience_and_the_log_and_stats_name_its_token() {
    let (project, server) = both_sites();
    project.ok(&format!("install {}/sales pitch --token-file a.tokens", server.url()));
    get(&server, "/finance/api/skills/payroll", "key-3").is(200);
    eventually("the log is written", || project.read("log").contains("bob"));
    assert!(!project.read("log").contains("key-"));

    let report = project.run("stats log --format json --audience finance").ok().json();
    assert_eq!(report["requests"], 1);
    assert_eq!(report["tokens"][0]["token"], "bob");
    assert_eq!(report["tokens"][0]["audience"], "finance");
    project.run("stats log").ok().prints("ann").prints("bob");
}

#[test]
fn each_site_takes_up_its_own_rebuilds_and_tokens() {
    let (project, server) = both_sites();
    project.skill("bonus", "tags: [finance]").ok("release").ok("build --audience finance --out b");
    project.write("b.tokens", "bob: key-40\n");
    eventually("both are read", || {
        get(&server, "/finance/api/skills/bonus", "key-40").status == 200
    });
    get(&server, "/finance/", "key-3").is(401);
    get(&server, "/sales/api/skills/bonus", "key-1").is(404);
    eventually("it is reported", || server.stderr().contains("finance: Reloaded 3 skills"));
}

#[test]
fn a_site_is_open_only_when_that_is_asked_for() {
    let project = company();
    project.ok("build --audience sales").write("tokens", "ann: key-1\n").write("unset", "ann: \n");
    let serve = |args: &str| project.run(&format!("serve --listen 127.0.0.1:0 {args}"));
    serve("--audience sales dist").exits(2);
    serve("--open-audience sales dist --token-file tokens").exits(2);
    serve("--audience sales dist unset").fails().says("line 1");
    serve("--audience a dist tokens --open-audience a dist").fails().says("given twice");
    serve("--open-audience a/b dist").fails().says("only ASCII letters");

    project.ok("build --audience finance --out b");
    let server = project.serve("--audience sales dist tokens --open-audience finance b");
    assert_eq!(
        [server.get("/sales/index.json").status, server.get("/finance/index.json").status],
        [401, 200]
    );
}

#[test]
fn a_dist_is_served_only_to_the_audience_that_it_was_built_for() {
    let (project, server) = both_sites();
    project.ok("build --out all");
    let serve = |args: &str| project.run(&format!("serve --listen 127.0.0.1:0 {args}")).fails();
    serve("--audience sales b a.tokens").says("built for the audience `finance`");
    serve("--open-audience sales all").says("holds every skill");

    project.copy(&project.path("b"), "a");
    eventually("the swap is refused", || server.stderr().contains("the audience `finance`"));
    get(&server, "/sales/api/skills/payroll", "key-1").is(404);
}
