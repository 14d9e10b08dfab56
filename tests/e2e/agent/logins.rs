//! Which secret reaches which site.

use super::{Host, Reply, site_with_a_dependency};
use crate::harness::{Project, Run};

/// `team:p@ss` in Base64.
const BASIC: &str = "Basic dGVhbTpwQHNz";

fn run(project: &Project, args: &str) -> Run {
    let mut command = project.command(&args.split_whitespace().collect::<Vec<_>>());
    Run::of(command.env("SKILLSITE_TOKEN", "general").env("TEAM_TOKEN", "p@ss"))
}

/// The `Authorization` of the host's last request.
fn sent(host: &Host) -> Option<String> {
    host.requests().pop().unwrap().headers.remove("authorization")
}

fn with_login(url: &str) -> String {
    url.replace("://", "://team:p%40ss@")
}

#[test]
fn basic_comes_from_the_url_from_netrc_or_from_a_token_with_a_user() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let url = host.url();
    project.run(&format!("list {} --no-cache", with_login(&url))).ok().never_says("p%40ss");
    assert_eq!(sent(&host).as_deref(), Some(BASIC));
    project.write("password", "p@ss\r\n");
    project.ok(&format!("list {url} --no-cache --username team --token-file password"));
    assert_eq!(sent(&host).as_deref(), Some(BASIC));

    project.write(".home/.netrc", "default login team password p@ss\n");
    project.ok(&format!("list {url} --no-cache"));
    assert_eq!(sent(&host), None);
    let netrc = "\u{FEFF}# Mine\nmacdef m\nls\n\nmachine 127.0.0.1\n login team\n password p@ss\n";
    for line_end in ["\n", "\r\n", "\r"] {
        project.write(".home/.netrc", netrc.replace('\n', line_end));
        project.ok(&format!("list {url} --no-cache"));
        assert_eq!(sent(&host).as_deref(), Some(BASIC), "{line_end:?}");
    }
    project.write(".home/.netrc", "machine 127.0.0.1 login team password two words");
    project.run(&format!("list {url}")).ok().says(".netrc").never_says("words");
}

#[test]
fn each_named_site_gets_its_own_login_and_the_project_holds_none() {
    let project = site_with_a_dependency();
    let hosts = [(); 3].map(|()| Host::start(&project));
    project.ok(&format!("site add a {}", with_login(&hosts[0].url())));
    project.ok(&format!("site add b {} --token-env TEAM_TOKEN", hosts[1].url()));
    project.ok(&format!("site add c {}", hosts[2].url()));
    run(&project, "list").ok();
    let expected = [Some(BASIC.to_owned()), Some("Bearer p@ss".to_owned()), None];
    assert_eq!(hosts.each_ref().map(sent), expected);
    run(&project, &format!("list {} --refresh", hosts[1].url())).ok();
    assert_eq!(sent(&hosts[1]), expected[1]);

    project.run("site list").ok().prints("token in $TEAM_TOKEN").never_says("p@ss");
    assert!(!project.read("skillsite.toml").contains("ss@"));
    assert!(!project.read("skillsite.toml").contains("TOKEN"));
    hosts[1].script("*", [Reply::status(401)]);
    project.run("list b").fails().says("TEAM_TOKEN is not set");
}

#[test]
fn a_kept_login_restores_a_lock_that_holds_no_password() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("install {} chart", with_login(&host.url())));
    assert_eq!(sent(&host).as_deref(), Some(BASIC));
    assert!(!project.read("skillsite.lock").contains("ss@"));
    project.ok("install");
    assert_eq!(sent(&host), None);
    project.ok(&format!("site add team {}", with_login(&host.url()))).ok("install");
    assert_eq!(sent(&host).as_deref(), Some(BASIC));
}

#[test]
fn a_project_cannot_draw_a_secret_to_a_site_of_its_choosing() {
    let project = site_with_a_dependency();
    let (own, other) = (Host::start(&project), Host::start(&project));
    project.ok(&format!("site add team {} --global --token-env TEAM_TOKEN", own.url()));
    own.script("next/index.json", [Reply::ok(project.read("dist/index.json"))]);
    for (host, url) in [(&other, other.url()), (&own, own.url() + "next/")] {
        project.write("skillsite.toml", format!("[sites.team]\nurl = \"{url}\"\n"));
        for args in ["list --no-cache", "list team --no-cache"] {
            run(&project, args).ok();
            assert_eq!(sent(host), None, "{url} {args}");
        }
    }
    project.run("site list").ok().prints("hidden by the project's");
}

#[test]
fn a_login_does_not_follow_a_redirect_out_of_its_site() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("site add team {}", with_login(&host.url())));
    host.script("index.json", [Reply::new(302, "location: /neighbour/index.json\r\n", "")]);
    host.script("/neighbour/index.json", [Reply::status(401)]);
    project.run("list").fails().says("is not sent on to");
    assert_eq!(sent(&host), None);
}

#[test]
fn a_site_that_wants_a_login_says_how_when_it_is_added_and_when_it_is_left_out() {
    let project = site_with_a_dependency();
    project.write("tokens", "a-token-of-the-team-0123456789\n");
    let server = project.serve("--token-file tokens");
    let add = format!("site add team {} --global", server.url());
    let hint = "to log in, run `skillsite site add team ";
    project.run(&add).ok().says("401").says(hint).says("--global --token-env VARIABLE`");
    project.ok("site add own dist").run("list").ok().says("team is left out").says(hint);

    project.run(&format!("{add} --token-file tokens")).ok().never_says("warning");
    project.run("list").ok().never_says("left out");
    project.write("wrong", "another-token").ok(&format!("{add} --token-file wrong"));
    project.run("list").ok().says("team is left out").says("rejected the token");
}
