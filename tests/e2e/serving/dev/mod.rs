//! `dev`: a preview that follows the source.

mod browser;
mod verdict;

use std::{fs, io::Write};

use serde_json::Value;

use super::get_with;
use crate::harness::{Project, Server, eventually, skill};

const SOURCE: &str = "skills/notes/SKILL.md";

fn notes() -> Project {
    let project = Project::new();
    project.skill("notes", "");
    project
}

fn dev(project: &Project) -> Server {
    fs::create_dir_all(project.path("scratch")).unwrap();
    let mut command = project.command(&["dev", "--listen", "127.0.0.1:0"]);
    Server::start(project, command.env("TMPDIR", project.path("scratch")))
}

fn state(server: &Server) -> Value {
    server.get("/_preview/state").is(200).json()
}

fn errors(server: &Server) -> String {
    state(server)["errors"].as_str().unwrap().to_owned()
}

#[track_caller]
fn comes_to_show(server: &Server, target: &str, text: &str) {
    eventually(&format!("{target} shows {text}"), || server.get(target).text().contains(text));
}

#[test]
fn a_save_is_served_and_a_waiting_page_is_told() {
    let project = notes();
    let built = project.ok("build").files("dist");
    let server = dev(&project);
    let before = state(&server);
    let page = server.get("/browse/notes/").is(200);
    let script = format!("live.js\" data-skill=\"notes\" data-site={}></script>", before["site"]);
    assert!(page.text().contains(&script), "{}", page.text());
    assert_eq!(page.header("cache-control"), Some("private, no-cache"));
    assert!(server.get("/_preview/live.js").is(200).text().contains("location.reload()"));

    let mut waiting = server.connect();
    let seen = before["seen"].as_str().unwrap();
    write!(
        waiting.stream.get_mut(),
        "GET /_preview/state?{seen} HTTP/1.1\r\nhost: localhost\r\n\r\n"
    )
    .unwrap();
    // As editors do, the file is replaced whole.
    project.write("new", project.read(SOURCE).replace("The body", "A new body"));
    fs::rename(project.path("new"), project.path(SOURCE)).unwrap();
    assert_ne!(waiting.response("GET").is(200).json()["site"], before["site"]);
    assert!(server.get("/browse/notes/").text().contains("A new body"));
    assert!(project.files("dist") == built, "dist was changed");
}

#[test]
fn an_error_is_shown_while_the_last_good_site_stays() {
    let project = notes();
    let server = dev(&project);
    project.edit(SOURCE, "The body", "A new body").edit(SOURCE, "name: notes", "name: a\nname: b");
    eventually("the error is shown", || errors(&server).contains("SKILL.md:3"));
    eventually("the error is printed", || server.stderr().contains("SKILL.md:3"));
    assert!(!errors(&server).contains('\x1b'));
    server.get("/api/skills/notes").is(200);

    project.edit(SOURCE, "name: a\nname: b", "name: notes");
    comes_to_show(&server, "/api/skills/notes", "A new body");
    eventually("the error is gone", || errors(&server).is_empty());
    assert!(!project.has("dist"));
}

#[test]
fn the_page_of_a_diff_follows_the_number_that_a_release_would_give() {
    let project = notes();
    let server = dev(project.ok("release").edit(SOURCE, "The body", "A new body"));
    server.get("/browse/notes/1.0.1.html").is(200);
    project.write("skills/notes/added.txt", "Text.");
    comes_to_show(&server, "/browse/notes/1.1.0.html", "added.txt");
    assert_eq!(
        server.get("/browse/notes/1.0.1.html").is(302).header("location"),
        Some("1.1.0.html")
    );
    server.get("/browse/notes/1.0.0.html").is(200);
}

#[test]
#[ignore = "needs faketime"]
fn the_preview_moves_on_at_midnight_without_a_save() {
    let project = notes();
    project.skill("chart", "").ok("release").ok("deprecate chart --sunset 2090-01-02");
    project.edit(SOURCE, "The body", "A new body").write("clock", "2090-01-01 23:59:59");
    // Under the wrapper itself, the server would outlive the test.
    let mut wrapper = project.program("faketime");
    let library = wrapper.args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output().unwrap();
    let mut command = project.command(&["dev", "--listen", "127.0.0.1:0"]);
    command.env("LD_PRELOAD", String::from_utf8(library.stdout).unwrap().trim());
    command.env("FAKETIME_TIMESTAMP_FILE", project.path("clock")).env("FAKETIME_NO_CACHE", "1");
    command.env("FAKETIME_DONT_FAKE_MONOTONIC", "1").env("TZ", "UTC");
    let server = Server::start(&project, command.env("TMPDIR", project.path("")));
    comes_to_show(&server, "/skills/notes/versions.json", "2090-01-01");
    assert!(server.get("/browse/").text().contains("chart"));

    fs::rename(project.write("later", "2090-01-02 00:00:01").path("later"), project.path("clock"))
        .unwrap();
    comes_to_show(&server, "/skills/notes/versions.json", "2090-01-02");
    assert!(!server.get("/browse/").text().contains("chart"));
    comes_to_show(&server, "/browse/chart/", "Retired.");
}

#[test]
fn it_starts_with_an_error_or_with_no_skill() {
    let project = notes();
    let server = dev(project.write("skills/broken/SKILL.md", "---\nname: broken\n"));
    assert!(errors(&server).contains("broken/SKILL.md"));
    server.get("/api/skills/notes").is(200);

    let server = dev(project.remove("skills/broken").remove("skills/notes"));
    let page = get_with(&server, "/browse/later/", &[("accept", "text/html")]).is(404);
    assert!(page.text().contains("live.js"));
    eventually("the hint is printed", || server.stderr().contains("skillsite new"));
    project.skill("later", "");
    comes_to_show(&server, "/browse/", "later");
    project.write("skills/later/deep/down/a.md", "First.");
    comes_to_show(&server, "/skills/later/1.0.0/deep/down/a.md", "First.");
    project.write("skills/later/deep/down/a.md", "Second.");
    comes_to_show(&server, "/skills/later/1.0.0/deep/down/a.md", "Second.");

    project.remove("skills").run("dev --listen 127.0.0.1:0").fails().says("skillsite init");
}

#[test]
fn drafts_and_unreleased_changes_are_shown_and_nothing_is_recorded() {
    let project = Project::new();
    project.skill("notes", "inputs: [{name: a, type: string}]").ok("release");
    let ledger = project.files("skills/.releases");
    let server = dev(project.skill("sketch", "draft: true").edit(SOURCE, "The body", "A new body"));
    server.get("/api/skills/sketch").is(200);
    assert_eq!(server.get("/api/skills/notes").header("skill-version"), Some("1.0.1"));
    project.edit(SOURCE, "type: string", "type: integer");
    comes_to_show(&server, "/api/skills/notes", "\"version\":\"2.0.0\"");
    assert!(project.files("skills/.releases") == ledger);
}

#[test]
fn it_finds_the_source_again_when_a_folder_above_it_comes_back() {
    let project = Project::new();
    let write = |id| project.write(&format!("a/b/skills/{id}/SKILL.md"), skill(id, ""));
    let server = dev(write("first").write("skillsite.toml", "source = 'a/b/skills'"));
    project.remove("a");
    eventually("the loss is shown", || errors(&server).contains("does not exist"));
    write("second");
    comes_to_show(&server, "/api/skills", "second");
}

#[test]
fn it_follows_the_settings_and_a_source_folder_that_is_replaced() {
    let project = notes();
    let server = dev(&project);
    project.write("skillsite.toml", "titel = 'Renamed'");
    eventually("the slip is shown", || errors(&server).contains("skillsite.toml"));
    project.write("other/memo/SKILL.md", skill("memo", ""));
    project.write("skillsite.toml", "title = 'Renamed'\nsource = 'other'");
    comes_to_show(&server, "/browse/memo/", "Renamed");

    fs::rename(project.path("other"), project.path("away")).unwrap();
    eventually("the loss is shown", || errors(&server).contains("does not exist"));
    fs::rename(project.path("skills"), project.path("other")).unwrap();
    comes_to_show(&server, "/api/skills", "notes");
    project.edit("other/notes/SKILL.md", "The body", "A new body");
    comes_to_show(&server, "/api/skills/notes", "A new body");
}

#[test]
fn other_web_sites_cannot_read_a_preview() {
    let project = notes();
    let server = dev(&project);
    for target in ["/api/skills/notes", "/_preview/state"] {
        assert_eq!(server.get(target).is(200).header("access-control-allow-origin"), None);
        get_with(&server, target, &[("host", "rebound.example.com")]).is(403);
    }
}

#[cfg(unix)]
#[test]
fn stopping_it_leaves_nothing_behind() {
    let project = notes();
    for name in ["TERM", "INT", "HUP"] {
        let mut server = dev(&project);
        assert!(!project.files("scratch").is_empty());
        super::signal(&server, name);
        assert!(server.process.wait().unwrap().success());
        assert_eq!(fs::read_dir(project.path("scratch")).unwrap().count(), 0);
    }
}

#[test]
fn a_change_to_what_git_ignores_is_followed() {
    let project = notes();
    project.git("init").ok();
    project.write("skills/notes/extra.txt", "x");
    let server = dev(&project);
    let is_served = || server.get("/skills/notes.json").text().contains("extra.txt");
    assert!(is_served());
    project.write(".gitignore", "extra.txt\n");
    eventually("the ignored file is gone", || !is_served());
    project.git("add --force skills/notes/extra.txt").ok();
    eventually("the tracked file is back", is_served);
}

#[test]
fn files_that_come_to_decide_what_is_read_are_followed() {
    let project = notes();
    project.write("skills/notes/a.txt", "x").write("skills/notes/b.txt", "x");
    project.write("skillsite.toml", "").write(".gitignore", "a.txt\n");
    let server = dev(project.skill("theirs", ""));
    let comes_to_lack = |target: &str, text: &str| {
        eventually(&format!("{text} is gone"), || !server.get(target).text().contains(text));
    };
    comes_to_show(&server, "/skills/notes.json", "a.txt");
    project.git("init").ok();
    comes_to_lack("/skills/notes.json", "a.txt");

    project.write("elsewhere/ignore", "");
    project.git("config core.excludesFile elsewhere/ignore").ok();
    project.edit(SOURCE, "The body", "A new body");
    comes_to_show(&server, "/skills/notes.json", "A new body");
    project.write("elsewhere/ignore", "b.txt\n");
    comes_to_lack("/skills/notes.json", "b.txt");

    project.write(".clawhub/lock.json", r#"{"skills": {"theirs": {}}}"#);
    comes_to_lack("/api/skills", "theirs");
}

#[cfg(unix)]
#[test]
fn settings_are_followed_through_a_link() {
    let project = notes();
    project.write("common/settings.toml", "title = 'First'");
    let server = dev(project.link("skillsite.toml", "common/settings.toml"));
    project.write("common/settings.toml", "title = 'Second'");
    comes_to_show(&server, "/browse/notes/", "Second");
}

#[test]
fn the_last_good_page_outlives_the_files_that_it_was_made_from() {
    let project = notes();
    let server = dev(project.write("skills/notes/guide.md", "Good."));
    project.edit(SOURCE, "name: notes", "name: a\nname: b");
    eventually("the error is shown", || !errors(&server).is_empty());
    project.remove("skills/notes/guide.md");
    let page = server.get("/browse/notes/").is(200);
    let (_, after) = page.text().split_once("href=\"guide_").unwrap();
    let guide = format!("/browse/notes/guide_{}", after.split('"').next().unwrap());
    assert!(server.get(&guide).is(200).text().contains("Good."));
}
