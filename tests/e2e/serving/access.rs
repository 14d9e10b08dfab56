//! Tokens and rate limits.

use serde_json::json;
use skillsite_model::layout::url_path;

use super::{get_with, post_mcp, site_with_two_majors};
use crate::harness::{Server, eventually};

fn status_with(server: &Server, token: &str) -> u16 {
    get_with(server, "/api/skills", &[("authorization", &format!("Bearer {token}"))]).status
}

#[test]
fn without_a_token_every_request_gets_the_same_refusal() {
    let project = site_with_two_majors();
    let server = project.write("tokens", "s3cret\n").serve("--token-file tokens");
    let refusal = server.get("/").is(401);
    assert_eq!(refusal.header("www-authenticate"), Some("Bearer"));
    let routes = ["api/skills", "api/skills/file-raed", "api/search?q=file", "metrics", "mcp", "x"];
    let files = project.files("dist").into_keys().map(|path| url_path(&path).into_owned());
    for path in files.chain(routes.map(String::from)) {
        for credentials in ["", "Bearer s3cre", "Bearer s3cret2", "Basic s3cret", "s3cret"] {
            let headers = [("authorization", credentials), ("if-none-match", "*")];
            let answer = get_with(&server, &format!("/{path}"), &headers).is(401);
            assert_eq!(
                (&answer.body, answer.headers.len()),
                (&refusal.body, refusal.headers.len())
            );
        }
    }
    for method in ["initialize", "skills/list", "resources/list", "tools/list"] {
        assert_eq!(post_mcp(&server, method, json!({}), &[]).body, refusal.body);
    }
    server.connect().request("DELETE", "/api/skills/file-read", &[], b"").is(401);
    assert_eq!(server.get("/healthz").is(200).json(), json!({"status": "ok"}));
}

#[test]
fn with_a_token_every_answer_is_private() {
    let project = site_with_two_majors();
    let server = project.write("tokens", "s3cret\n").serve("--token-file tokens");
    let token = [("authorization", "bearer s3cret")];
    for (target, status) in [
        ("/api/skills/file-read", 200),
        ("/api/search?q=file", 200),
        ("/skills/file-read/2.0.0/SKILL.md", 200),
        ("/skills/file-read/SKILL.md", 302),
        ("/api/skills/file-raed", 404),
        ("/metrics", 200),
    ] {
        let answer = get_with(&server, target, &token).is(status);
        assert!(answer.header("cache-control").unwrap().starts_with("private"), "{target}");
    }
}

#[test]
fn the_token_file_is_read_as_people_save_it_and_again_when_it_changes() {
    let project = site_with_two_majors();
    project.write("tokens", "\u{FEFF}first\r\n\r\n# the robots\r  second  # ci\r\n");
    let server = project.serve("--token-file tokens");
    assert_eq!(["first", "second", "#"].map(|it| status_with(&server, it)), [200, 200, 401]);

    let utf16 = "\u{FEFF}second\r\nthird".encode_utf16().flat_map(u16::to_le_bytes);
    project.write("tokens", utf16.collect::<Vec<_>>());
    eventually("the new token works", || status_with(&server, "third") == 200);
    assert_eq!(status_with(&server, "first"), 401);
    project.write("tokens", "");
    eventually("no token works", || status_with(&server, "third") == 401);
}

#[test]
fn a_token_is_revoked_even_by_an_edit_that_breaks_the_file() {
    let project = site_with_two_majors();
    let server = project.write("tokens", "ann: first\nbob: second\n").serve("--token-file tokens");
    project.write("tokens", "bob:\nann: first\n");
    eventually("the line is named", || server.stderr().contains("line 1 is not"));
    assert_eq!(["first", "second"].map(|it| status_with(&server, it)), [200, 401]);
    project.remove("tokens");
    eventually("no token works", || status_with(&server, "first") == 401);
    project.write("tokens", "ann: first\n");
    eventually("it works again", || status_with(&server, "first") == 200);
}

#[test]
fn a_token_file_that_cannot_work_is_refused_without_quoting_it() {
    let project = site_with_two_majors();
    let refusal =
        || project.run("serve --listen 127.0.0.1:0 --token-file tokens").fails().says("tokens");
    refusal();
    project.write("tokens", "# none yet\n");
    refusal().says("no token");
    project.write("tokens", "good\nalice s3cret\n");
    refusal().says("line 2").never_says("s3cret");
}

#[test]
fn the_61st_request_of_an_agent_is_refused_and_others_are_served() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut connection = server.connect();
    let looping = [("x-agent-id", "looping")];
    for _ in 0..60 {
        connection.request("GET", "/api/skills", &looping, b"").is(200);
    }
    let refusal = connection.request("GET", "/api/skills/calculator", &looping, b"").is(429);
    assert!((1..=60).contains(&refusal.header("retry-after").unwrap().parse::<u64>().unwrap()));
    assert_eq!(refusal.json()["retryable"], true);
    post_mcp(&server, "tools/list", json!({}), &looping).is(429);

    connection.request("GET", "/api/skills", &[("x-agent-id", "other")], b"").is(200);
    for _ in 0..100 {
        connection.request("GET", "/api/skills", &[], b"").is(200);
        connection.request("GET", "/skills/calculator/1.0.0/SKILL.md", &looping, b"").is(200);
    }
}

#[test]
fn the_limit_by_address_believes_only_trusted_proxies() {
    let project = site_with_two_majors();
    let statuses = |flags: &str, hops: &[&str]| -> Vec<u16> {
        let server = project.serve(&format!("--address-rate 1 {flags}"));
        let status = |hops| get_with(&server, "/llms.txt", &[("x-forwarded-for", hops)]).status;
        let statuses = hops.iter().copied().map(status).collect();
        server.get("/healthz").is(200);
        statuses
    };
    assert_eq!(statuses("", &["192.0.2.1", "192.0.2.2"]), [200, 429]);
    let hops =
        ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1, 10.1.1.1", "2001:db8::1", "2001:db8::2"];
    assert_eq!(statuses("--trusted-proxy 127.0.0.1,10.0.0.0/8", &hops), [200, 200, 429, 200, 429]);
}

#[test]
fn a_browser_that_is_too_fast_gets_a_page_that_says_how_long_to_wait() {
    let project = site_with_two_majors();
    let server = project.serve("--address-rate 1");
    let visit = || get_with(&server, "/browse/", &[("accept", "text/html")]);
    visit().is(200);
    let page = visit().is(429);
    assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"));
    let wait = format!("Wait {} s.", page.header("retry-after").unwrap());
    assert!(page.text().contains("<h1>Too many requests</h1>") && page.text().contains(&wait));
    assert_eq!(server.get("/browse/").is(429).json()["code"], "rate_limited");
}

#[test]
fn a_browser_signs_in_with_a_token_as_the_password() {
    let project = site_with_two_majors();
    let server = project.write("tokens", "s3cret").serve("--token-file tokens");
    let visit = |credentials| {
        get_with(&server, "/browse/", &[("accept", "text/html"), ("authorization", credentials)])
    };
    // `s3cret:wrong`, and `s3cret` alone.
    for credentials in ["", "Basic czNjcmV0Ondyb25n", "Basic czNjcmV0", "Basic s3cret"] {
        let refusal = visit(credentials).is(401);
        assert!(refusal.header("www-authenticate").unwrap().starts_with("Basic"));
        assert!(refusal.text().contains("<h1>Sign in</h1>"));
    }
    let styles = get_with(&server, "/browse/site.css", &[("accept", "text/css")]).is(401);
    let challenges = styles.headers.iter().filter(|(name, _)| name == "www-authenticate");
    let challenges: Vec<_> = challenges.map(|(_, value)| value.as_str()).collect();
    assert_eq!(challenges, ["Bearer", r#"Basic realm="skillsite""#]);
    // `me:s3cret`.
    let page = visit("Basic bWU6czNjcmV0").is(200);
    assert_eq!(page.header("cross-origin-resource-policy"), Some("same-origin"));
}
