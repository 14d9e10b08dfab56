//! Tokens, agent ids, proxies and HTTPS.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::{Host, Reply, site_with_a_dependency};
use crate::harness::{Project, Run};

fn run_with(project: &Project, args: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = project.command(&args.split_whitespace().collect::<Vec<_>>());
    Run::of(command.env_remove("no_proxy").env_remove("NO_PROXY").envs(variables.iter().copied()))
}

#[test]
fn a_private_site_needs_its_token_even_where_the_cache_has_the_answer() {
    let project = site_with_a_dependency();
    project.write("tokens", "\u{FEFF}# Ours.\r\n\r\nsesame # since May\r\n");
    let server = project.serve("--token-file tokens");
    let get = format!("get {} chart", server.url());
    project.ok(&format!("{get} --token-file tokens"));
    run_with(&project, &get, &[("SKILLSITE_TOKEN", "sesame")]).ok();
    project.run(&get).fails().says("401").says("SKILLSITE_TOKEN");
    run_with(&project, &get, &[("SKILLSITE_TOKEN", "guess")]).fails().never_says("guess");
    project.holds_nowhere(".home", "sesame");
}

#[test]
fn a_token_goes_only_to_the_site_that_was_named() {
    let project = site_with_a_dependency();
    let (own, other) = (Host::start(&project), Host::start(&project));
    project.ok(&format!("install {} chart --dir other", other.url()));
    project.ok(&format!("install {} chart --dir own", own.url()));
    let tokens = |args: &str| {
        let _ = (own.requests(), other.requests());
        run_with(&project, args, &[("SKILLSITE_TOKEN", "sesame")]).ok();
        [&own, &other].map(|host| host.requests()[0].headers.get("authorization").cloned())
    };
    let bearer = Some("Bearer sesame".to_owned());
    assert_eq!(tokens("install"), [None, None]);
    assert_eq!(tokens(&format!("install {}", own.url())), [bearer.clone(), None]);
    assert_eq!(tokens(&format!("install --token-for {}", other.url())), [None, bearer]);
    assert!(!project.read("skillsite.lock").contains("sesame"));
}

#[test]
fn the_agent_id_is_sent() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    run_with(&project, &format!("list {}", host.url()), &[("SKILLSITE_AGENT_ID", "triage")]).ok();
    assert_eq!(host.requests()[0].headers["x-agent-id"], "triage");
    project.run_args(&["list", &host.url(), "--agent-id", "a\r\nb: c"]).exits(2);
}

#[test]
fn the_usual_proxy_variables_apply() {
    let project = site_with_a_dependency();
    let (host, proxy) = (Host::start(&project), Host::start(&project));
    proxy.script("*", [Reply::ok(project.read("dist/index.json"))]);
    let list = format!("list {} --no-cache --timeout 60", host.url());
    let address = &*format!("http://{}", proxy.address);
    for (variables, is_used) in [
        (&[("http_proxy", address)][..], true),
        (&[("ALL_PROXY", address)], true),
        (&[("https_proxy", address)], false),
        (&[("http_proxy", address), ("no_proxy", "127.0.0.1")], false),
        (&[("http_proxy", address), ("NO_PROXY", "a.example, 127.0.0.0/8")], false),
    ] {
        run_with(&project, &list, variables).ok();
        let counts = (proxy.requests().len(), host.requests().len());
        assert_eq!(counts, if is_used { (1, 0) } else { (0, 1) }, "{variables:?}");
    }
    // The mock does not speak SOCKS, and the site is not asked behind its back.
    let socks = format!("socks5://{}", proxy.address);
    run_with(&project, &list.replace("timeout 60", "timeout 1"), &[("all_proxy", &socks)]).fails();
    assert!(host.requests().is_empty());
}

#[test]
#[ignore = "needs openssl"]
fn https_trusts_the_systems_roots_and_no_others() {
    let project = site_with_a_dependency();
    let openssl = |args: &str| {
        let mut command = project.program("openssl");
        command.args(args.split_whitespace());
        command
    };
    let new_key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let leaf = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for args in [
        format!("{new_key} -subj /CN=root -keyout root.key -out root.pem"),
        format!(
            "{new_key} -subj /CN=site -keyout key -out cert -CA root.pem -CAkey root.key {leaf}"
        ),
    ] {
        Run::of(&mut openssl(&args)).ok();
    }
    let mut server = openssl("s_server -WWW -accept 127.0.0.1:0 -key key -cert cert");
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned()));
    let secure = format!("https://{}/dist", address.expect("the server starts"));
    let get = format!("get {secure} chart");
    let plain = Host::start(&project);
    plain.script("*", [Reply::new(301, &format!("location: {secure}/index.json\r\n"), "")]);
    let upgraded =
        run_with(&project, &format!("list {}", plain.url()), &[("SSL_CERT_FILE", "root.pem")]);
    let untrusted = project.run(&get);
    let trusted = run_with(&project, &get, &[("SSL_CERT_FILE", "root.pem")]);
    server.kill().unwrap();
    server.wait().unwrap();
    upgraded.ok().prints("chart");
    untrusted.fails().says("certificate");
    trusted.ok().prints("1.1.0");
}
