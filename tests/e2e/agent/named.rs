//! Named sites, and commands without SITE.

use serde_json::json;

use super::{Host, INSTALLED, Reply, ids, locked, signing::write_key, site_with_a_dependency};
use crate::harness::{Project, Run, skill};

/// A site with `chart`, like the usual one, and with `translate`.
pub(super) fn second_site() -> Project {
    let project = Project::new();
    project.skill("chart", "version: 7.0.0").skill("translate", "").ok("build");
    project
}

/// A project that names the usual site `team` and the second one `vendor`.
pub(super) fn two_sites() -> (Project, [Host; 2], [Project; 2]) {
    let publishers = [site_with_a_dependency(), second_site()];
    let hosts = publishers.each_ref().map(Host::start);
    let project = Project::new();
    project.ok(&format!("site add team {}", hosts[0].url()));
    project.ok(&format!("site add vendor {} --global", hosts[1].url()));
    (project, hosts, publishers)
}

pub(super) fn run_in(project: &Project, folder: &str, args: &str) -> Run {
    std::fs::create_dir_all(project.path(folder)).unwrap();
    let mut command = project.command(&args.split_whitespace().collect::<Vec<_>>());
    Run::of(command.current_dir(project.path(folder)))
}

#[test]
fn a_site_is_added_listed_and_removed_and_the_settings_keep_their_comments() {
    let project = site_with_a_dependency();
    let settings = "# Ours.\r\ntitle = \"Team\" # short\r\n";
    project.write("skillsite.toml", settings).ok("site add own dist").ok("site add own ./dist/");
    assert!(project.read("skillsite.toml").starts_with(settings));
    project.ok("build").run("site add own https://example.com").fails().says("site remove own");
    let listed = project.run("site list").ok().json();
    assert_eq!(listed, json!({"sites": [{"name": "own", "url": "dist", "scope": "project"}]}));
    project.run("site remove own --global").fails().says("leave out --global");
    project.ok("site remove own").run("list").exits(2).says("site add");
    assert_eq!(project.read("skillsite.toml"), settings);
    project.run("site add Own! dist").exits(2);
    project.run("site add own example.com").fails().says("https://");
}

#[test]
fn a_folder_is_found_from_anywhere() {
    let project = site_with_a_dependency();
    project.write("skillsite.toml", "");
    run_in(&project, "a/b", "site add own ../../dist").ok();
    assert!(project.read("skillsite.toml").contains("url = \"dist\""));
    for folder in ["", "a", "a/b"] {
        assert_eq!(ids(&run_in(&project, folder, "list").ok()), ["chart", "report"]);
    }
    // Another repository does not take the sites of the folder that it lies in.
    project.write("other/.git/HEAD", "");
    run_in(&project, "other", "list").exits(2);
    project.ok("site add own dist --global");
    run_in(&project, "other", "get chart").ok();
}

#[test]
fn all_sites_are_listed_and_ranked_together() {
    let (project, _hosts, _publishers) = two_sites();
    let placed = |args: &str| {
        let answer = project.run(args).ok().json();
        let skills = answer["skills"].as_array().unwrap().iter();
        Vec::from_iter(skills.map(|it| format!("{}/{}", it["site"], it["id"]).replace('"', "")))
    };
    assert_eq!(placed("list"), ["team/chart", "vendor/chart", "team/report", "vendor/translate"]);
    assert_eq!(placed("search translate"), ["vendor/translate"]);
    assert_eq!(placed("search histogram chart"), ["team/chart", "vendor/chart"]);
    assert_eq!(placed("search vendor chart"), ["null/chart"]);
    project.run("search team chart work").ok().says("only the site team");
    project.run("list --format table").ok().prints("SITE    SKILL");
    assert!(project.run("list team --format table").ok().stdout.starts_with("SKILL"));
}

#[test]
fn a_skill_that_two_sites_have_is_never_picked() {
    let (project, _hosts, _publishers) = two_sites();
    project.run("get translate").ok().prints("translate");
    project.run("get report --file SKILL.md").ok().prints("The body of report");
    project.run("get chart").fails().says("more than one site: team, vendor");
    project.run("call chart").fails().prints("ambiguous_skill");
    project.run("get vendor chart").ok().prints("7.0.0");
    project.run("get translat").fails().says("Did you mean translate?");
}

#[test]
fn a_site_that_is_down_is_left_out_of_a_search_but_no_other_stands_in_for_it() {
    let (project, hosts, _publishers) = two_sites();
    hosts[0].script("*", [Reply::status(502)]);
    assert_eq!(ids(&project.run("search chart").ok().says("team is left out")), ["chart"]);
    project.run("get chart").fails().says("cannot tell whether the site team has chart");

    hosts[0].mend();
    project.ok("list");
    hosts[0].script("*", [Reply::status(502)]);
    project.ok("get translate");
    project.run("get chart").fails().says("more than one site");
}

#[test]
fn a_folder_or_a_url_is_still_a_site_and_a_word_with_two_meanings_is_refused() {
    let project = site_with_a_dependency();
    let other = second_site();
    let url = Host::start(&other).url();
    project.ok(&format!("site add vendor {url}"));
    assert_eq!(ids(&project.run("search dist report").ok()), ["report"]);
    assert_eq!(ids(&project.run(&format!("search {url} translate")).ok()), ["translate"]);
    assert_eq!(ids(&project.run("search skills translate").ok()), ["translate"]);
    project.ok(&format!("site add dist {url}")).run("list dist").exits(2).says("./dist");
    assert_eq!(ids(&project.run("list ./dist").ok()), ["chart", "report"]);
}

#[test]
fn an_install_takes_each_skill_from_its_site_and_never_moves_one() {
    let (project, hosts, _publishers) = two_sites();
    let site_of =
        |id: &str| project.json("skillsite.lock")["folders"][INSTALLED][id]["site"].clone();
    project.run("install translate chart").fails().says("more than one site");
    project.run("install --all").exits(2).says("team or vendor");
    assert!(!project.has(INSTALLED));
    project.run("diff report 1.0.0 1.0.0").ok().says("the same files");

    project.ok("install translate").ok("install team chart@1.0.0");
    run_in(&project, "sub", "install report chart@^1").ok();
    let expected = [&hosts[1], &hosts[0], &hosts[0]].map(|host| json!(host.url()));
    assert_eq!(["translate", "chart", "report"].map(site_of), expected);
    project.ok("site remove vendor --global").ok("install translate");
    assert_eq!(site_of("translate"), expected[0]);
    project.run("diff chart 1.0.0 1.1.0 --site team").ok().prints("+tags");
    project.ok("install --all --dir all").ok("install").ok("outdated");
    assert!(project.has("all/report"));
}

#[test]
fn each_site_is_held_to_its_own_key_however_it_is_given() {
    let (project, hosts, publishers) = two_sites();
    for (name, publisher) in ["team", "vendor"].into_iter().zip(&publishers) {
        write_key(publisher, name);
        write_key(&project, name);
        publisher.ok(&format!("build --sign {name}"));
    }
    project.ok(&format!("site add team {} --key team.pub", hosts[0].url()));
    project.ok(&format!("site add vendor {} --key vendor.pub --global", hosts[1].url()));
    project.run("site list").ok().prints("SHA256:");
    project.run("list --no-cache").ok().never_says("left out");

    // Neither a new user nor the project can make the site pass with another key.
    project.remove(".home/.local");
    write_key(&publishers[1], "team");
    publishers[1].remove("dist").ok("build --sign team");
    project.ok(&format!("site add vendor {} --key team.pub", hosts[1].url()));
    for args in ["get vendor translate", &format!("install {} translate", hosts[1].url())] {
        project.run(args).fails().says("tampered");
    }
    project.run("get chart").fails().says("cannot tell whether the site vendor");
}

#[test]
fn settings_with_a_wrong_site_name_their_line() {
    let project = site_with_a_dependency();
    project.write("skillsite.toml", "[sites.team]\nurl = \"https://me:sesame@example.com\"\n");
    project.run("list").fails().says("skillsite.toml").says("line 2").never_says("sesame");
    project.write("skillsite.toml", "[sites.team]\nurl = \"dist\"\ntoken_env = \"HOME\"\n");
    project.run("list").fails().says("unknown field `token_env`");
}

#[test]
fn an_install_from_two_sites_is_done_whole_or_not_at_all() {
    let (project, _hosts, publishers) = two_sites();
    publishers[1].skill("poster", "depends_on: {chart: ^7}").ok("build");
    for skills in ["report@9 translate", "report translate@9", "report poster"] {
        project.run(&format!("install {skills}")).fails();
        assert!(!project.has("skillsite.lock"), "{skills}");
        assert!(!project.files("").keys().any(|path| path.starts_with(".agents/skills/report")));
    }
    project.ok("install report translate");
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0", "translate 0.0.0"]);
}

#[test]
fn every_command_takes_the_name_that_the_author_wrote() {
    let (project, _hosts, publishers) = two_sites();
    let publish = |publisher: &Project| {
        publisher.write("skills/rev/SKILL.md", skill("team:review", "version: 1.0.0")).ok("build");
    };
    project.run("get team:review").fails().says("no skill");
    publish(&publishers[1]);
    assert_eq!(project.run("get team:review@^1").ok().json()["id"], "rev");
    assert_eq!(project.run("get vendor team:review --versions").ok().json()["id"], "rev");
    project.run("call team:review").fails().prints("not_callable");
    project.ok("install team:review");
    assert_eq!(locked(&project), ["rev 1.0.0"]);
    publish(&publishers[0]);
    project.run("get team:review --refresh").fails().says("more than one site: team, vendor");
}

#[test]
fn a_publishers_commands_take_the_name_of_a_site() {
    let project = site_with_a_dependency();
    project.ok(&format!("site add live {}", Host::start(&project).url()));
    project.run("verify live").ok().says("2 skills");
    project.run("check --against live").ok().says("Compared with 3 versions");
    let stats = project.write("log", "").run("stats log --site live --format json").ok().json();
    assert_eq!(stats["never_loaded"], json!(["chart", "report"]));
}

#[test]
fn a_site_that_cannot_be_read_is_added_with_a_warning() {
    let publisher = site_with_a_dependency();
    let host = Host::start(&publisher);
    let (project, url) = (Project::new(), host.url());
    project.run(&format!("site add team {url}")).ok().never_says("warning");
    let mistyped = project.run(&format!("site add typo {url}skils --global")).ok();
    mistyped
        .says("typo cannot be read: no skill site")
        .says("`skillsite site remove typo --global`");

    // A cached index does not hide that the site is down.
    project.ok("list team");
    host.script("*", [Reply::status(502)]);
    project.run(&format!("site add down {url}")).ok().says("down cannot be read").says("502");
    host.mend();
    project.ok("list down --refresh");
}

#[test]
fn adding_a_site_tries_its_key_and_trusts_no_other() {
    let publisher = site_with_a_dependency();
    let (project, url) = (Project::new(), Host::start(&publisher).url());
    write_key(&publisher, "team");
    write_key(&project, "vendor");
    publisher.ok("build --sign team");
    project.run(&format!("site add team {url}")).ok().never_says("warning").never_says("trusted");
    project.run("list").ok().says("trusted from now on");
    project.run(&format!("site add team {url} --key vendor.pub")).ok().says("team cannot be read");
}
