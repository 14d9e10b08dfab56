//! What the cache saves, and what it must never hide.

use skillsite_client::{Options, Site};
use skillsite_model::registry::Registry;

use super::{CACHE, Host, Reply, add_version, age_cache, ids, site_with_a_dependency};
use crate::harness::{Project, eventually};

fn version(project: &Project, args: &str) -> String {
    project.run(args).ok().json()["version"].as_str().unwrap().to_owned()
}

#[test]
fn an_answer_is_fresh_for_ten_minutes_and_then_revalidated() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let get = format!("get {} chart", host.url());
    let conditions = || {
        assert_eq!(version(&project, &get), "1.1.0");
        Vec::from_iter(host.requests().iter().map(|it| it.headers.contains_key("if-none-match")))
    };
    assert_eq!(conditions(), [false, false]);
    age_cache(&project, 9);
    assert_eq!(conditions(), [false; 0]);
    age_cache(&project, 11);
    assert_eq!(conditions(), [true, true]);
    assert_eq!(conditions(), [false; 0]);
}

#[test]
fn a_new_version_shows_once_the_site_is_asked() {
    let project = site_with_a_dependency();
    let url = Host::start(&project).url();
    project.ok(&format!("get {url} chart"));
    let steps =
        [("1.2.0", "chart --refresh"), ("1.3.0", "chart@^1.3"), ("1.4.0", "chart --no-cache")];
    for (new, args) in steps {
        add_version(&project, "chart", new, "");
        project.ok("build");
        assert_ne!(version(&project, &format!("get {url} chart")), new);
        assert_eq!(version(&project, &format!("get {url} {args}")), new);
    }
}

#[test]
fn no_answer_lags_behind_a_version_that_was_just_seen() {
    for is_static in [true, false] {
        let project = site_with_a_dependency();
        let (host, server) = (Host::start(&project), project.serve(""));
        let url = if is_static { host.url() } else { server.url() };
        let both_show = |version: &str| {
            project.run(&format!("list {url}")).ok().prints(version);
            project.run(&format!("search {url} chart")).ok().prints(version);
        };
        both_show("1.1.0");
        for (new, command) in [
            ("1.2.0", format!("install {url} chart")),
            ("1.3.0", "install --update".to_owned()),
            ("1.4.0", format!("list {url} --refresh")),
        ] {
            add_version(&project, "chart", new, "");
            project.ok("build");
            eventually("it has reloaded", || server.get("/api/skills/chart").text().contains(new));
            project.ok(&command);
            both_show(new);
            assert_eq!(version(&project, &format!("get {url} chart")), new);
        }
    }
}

#[test]
fn sites_do_not_share_answers() {
    let (project, other) = (site_with_a_dependency(), site_with_a_dependency());
    add_version(&other, "chart", "1.2.0", "");
    for (site, latest) in [(&project, "1.1.0"), (other.ok("build"), "1.2.0")] {
        assert_eq!(version(&project, &format!("get {} chart", Host::start(site).url())), latest);
    }
}

#[test]
fn the_cache_answers_for_a_site_that_is_down_and_says_so() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let url = host.url();
    let commands =
        [format!("get {url} chart"), format!("list {url}"), format!("search {url} chart")];
    let answers = commands.each_ref().map(|command| project.run(command).ok().stdout);
    age_cache(&project, 60);
    for outage in [Reply::status(503), Reply::Raw(Vec::new())] {
        host.script("*", [outage]);
        for (command, answer) in commands.iter().zip(&answers) {
            assert_eq!(&project.run(command).ok().says("is from the cache").stdout, answer);
        }
    }
    project.run(&format!("get {url} report")).fails().says("cannot fetch");
}

#[test]
fn a_captive_portal_is_an_outage_and_nothing_but_the_site_empties_the_cache() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let get = format!("get {} chart", host.url());
    let answer = project.run(&get).ok().stdout;
    age_cache(&project, 60);
    let redirect = Reply::new(302, "location: http://localhost:1/login\r\n", "");
    for portal in [Reply::ok("\u{FEFF}<html>Sign in"), redirect, Reply::status(511)] {
        host.script("*", [portal]);
        assert_eq!(project.run(&get).ok().says("is from the cache").stdout, answer);
    }
    for stranger in [Reply::status(404), Reply::status(403), Reply::ok("Sign in")] {
        host.script("*", [stranger]);
        project.run(&get).fails();
    }
    host.script("*", [Reply::status(503)]);
    assert_eq!(project.run(&get).ok().stdout, answer);

    // A host that sends its home page for a skill that is gone is no portal.
    host.mend();
    host.script("skills/chart/versions.json", [Reply::ok("<html>Home")]);
    project.remove("skills").skill("other", "").ok("build");
    project.run(&get).fails().says("no skill `chart`");
}

#[test]
fn a_server_that_is_down_is_searched_through_its_cached_index() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    project.ok(&format!("list {}", host.url()));
    host.script("*", [Reply::status(502)]);
    let found = project.run(&format!("search {} report", host.url())).ok().says("from the cache");
    assert_eq!(ids(&found), ["report"]);
}

#[test]
fn a_retired_version_leaves_the_cache() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let get = format!("get {} chart@1.0.0 --refresh", host.url());
    let is_cached =
        || project.files(CACHE).values().any(|it| it.windows(4).any(|it| it == b"body"));
    project.ok(&get);
    assert!(is_cached());
    add_version(&project, "chart", "1.0.0", "retired: true");
    project.ok("build").run(&get).fails().says("is retired");
    assert!(!is_cached());
    host.script("*", [Reply::status(503)]);
    project.run(&get).fails().says("is retired");
}

#[test]
fn a_damaged_or_unwritable_cache_costs_only_requests() {
    let project = site_with_a_dependency();
    let get = format!("get {} chart", Host::start(&project).url());
    let answer = project.run(&get).ok().stdout;
    for path in project.files(CACHE).keys() {
        project.edit(&format!("{CACHE}/{path}"), "1.1.0\"", "6.6.6\"");
    }
    assert_eq!(project.run(&get).ok().stdout, answer);
    assert_eq!(project.run(&format!("{get} --cache-dir dist/index.json")).ok().stdout, answer);
}

#[test]
fn what_a_site_has_published_is_never_read_from_the_cache() {
    let project = site_with_a_dependency();
    let host = Host::start(&project);
    let options = Options { cache: Some(project.path(CACHE)), ..Options::default() };
    let site = Site::new(host.url().parse().unwrap(), options);
    let chart = ["chart".parse().unwrap()];
    site.versions(&chart[0]).unwrap();
    assert_eq!(site.published_ids().unwrap().len(), 2);

    add_version(&project, "chart", "1.2.0", "");
    project.skill("new", "").ok("build");
    assert_eq!(site.published_ids().unwrap().len(), 3);
    assert_eq!(site.version_lists(&chart).unwrap()[0].versions.len(), 3);
    host.script("*", [Reply::new(503, "retry-after: 60\r\n", "")]);
    assert!(site.published_ids().is_err() && site.version_lists(&chart).is_err());
}

#[test]
fn a_file_is_given_after_an_edit_that_kept_its_version() {
    let project = site_with_a_dependency();
    let get = format!("get {} chart --file SKILL.md", Host::start(&project).url());
    project.ok(&get).edit("skills/chart-1.1.0/SKILL.md", "The body", "A longer body").ok("build");
    project.run(&get).ok().prints("A longer body");
}

#[test]
fn a_full_file_cache_loses_what_went_unused_for_longest() {
    let project = super::site_with_a_dependency();
    project.ok("install dist chart");
    let files = format!("{}/files", super::CACHE);
    let old = project.write(&format!("{files}/00/old"), "").path(&format!("{files}/00/old"));
    std::fs::File::options().write(true).open(&old).unwrap().set_len(1 << 30).unwrap();

    // The files of `chart` are older, until a restore uses them.
    project.remove(".agents").ok("install --offline");
    let _ = std::fs::remove_file(project.path(&format!("{files}/trimmed")));
    project.ok("install dist report");
    assert!(!old.exists());
    project.remove(".agents").ok("install --offline");
}
