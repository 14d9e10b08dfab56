//! `check --against`, on a dist folder and on a server.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use crate::harness::Project;

const LEDGER: &str = "skills/.releases";

/// A project that has published `a` 1.0.0 and 1.0.1, with its ledger of before 1.0.1 in `earlier`.
fn published() -> Project {
    let project = Project::new();
    project.skill("a", "").ok("release --date 2020-01-01").copy(&project.path(LEDGER), "earlier");
    project.skill_with_body("a", "Second.").ok("release --date 2020-01-02").ok("build");
    project
}

/// The folder and a server of it must both give this finding, or both none.
#[track_caller]
fn expect(project: &Project, finding: Option<&str>) {
    let server = project.serve("dist");
    for site in ["dist".to_owned(), server.url()] {
        let run = project.run(&format!("check --against {site} --allow-unpublished"));
        match finding {
            Some(text) => run.fails().prints("error[published-version]").prints(text),
            None => run.ok().says("Compared with").says("no findings"),
        };
    }
    // The ledger cannot see the fault by itself.
    project.ok("check");
}

#[test]
fn new_work_and_new_releases_pass() {
    let project = published();
    expect(&project, None);
    expect(project.skill_with_body("a", "Third.").skill("b", ""), None);
    expect(project.ok("release --major"), None);
}

#[test]
fn a_lost_ledger_is_caught() {
    let project = published();
    expect(project.remove(LEDGER), Some("a 1.0.1 is published, and would vanish"));
    expect(project.ok("release"), Some("a 1.0.0 is published, and would change"));
}

#[test]
fn a_rewritten_ledger_is_caught() {
    let project = published();
    project.remove(LEDGER).copy(&project.path("earlier"), LEDGER);
    project.skill_with_body("a", "Another second.").ok("release");
    expect(&project, Some("a 1.0.1 is published, and would change"));
}

#[test]
fn a_branch_that_lacks_a_release_is_caught() {
    let project = published();
    project.remove(LEDGER).copy(&project.path("earlier"), LEDGER).skill("a", "");
    expect(&project, Some("a 1.0.1 is published, and would vanish"));
}

#[test]
fn a_major_that_is_merged_late_needs_notice_or_an_explicit_retire() {
    let project = published();
    project.skill_with_body("a", "Third.").ok("release --major --date 2020-02-01");
    expect(
        &project,
        Some("a 1.0.1 is published, and would go from active to retired without notice"),
    );
    project.ok("check --against dist --date 2020-02-02");
    expect(project.ok("retire a@1"), None);
}

#[test]
fn following_the_advice_on_a_late_major_gives_notice() {
    let project = published();
    project.skill_with_body("a", "Third.").ok("release --major --date 2020-02-01");
    expect(project.ok("restore a@1").ok("deprecate a@1 --sunset 2999-01-01"), None);
}

#[test]
fn a_retired_version_cannot_come_back() {
    let project = published();
    project.copy(&project.path(LEDGER), "before").ok("retire a@1.0.0 --purge").ok("build");
    expect(&project, None);
    project.remove(LEDGER).copy(&project.path("before"), LEDGER);
    expect(&project, Some("a 1.0.0 is published, and would come back from retirement"));
}

#[test]
fn a_restored_version_may_come_back() {
    let project = published();
    project.ok("retire a@1.0.0").ok("build");
    expect(project.ok("restore a@1.0.0"), None);
}

#[test]
fn without_a_ledger_a_declared_version_is_still_a_promise() {
    let project = Project::new();
    project.skill("a", "version: 1.0.0").skill("b", "").ok("build");
    expect(project.skill_with_body("b", "Unversioned, so free to change."), None);
    expect(project.edit("skills/a/SKILL.md", "body", "text"), Some("skills/a/SKILL.md"));
}

/// The URL of a host that gives every request the same answer.
fn host(status: u16, body: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let head = format!(
                "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}",
                body.len()
            );
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        }
    });
    url
}

#[test]
fn an_unpublished_site_passes_only_when_that_is_allowed() {
    let project = Project::new();
    project.skill("a", "");
    for site in ["dist".to_owned(), host(404, "<h1>No site here</h1>")] {
        project.run(&format!("check --against {site}")).fails().says("--allow-unpublished");
        let run = project.run(&format!("check --against {site} --allow-unpublished"));
        run.ok().says("nothing was compared");
    }
}

#[test]
fn a_site_that_cannot_be_read_never_passes_for_an_unpublished_one() {
    let project = published();
    let check = |site: &str| project.run_args(&["check", "--allow-unpublished", "--against", site]);
    check(&host(500, "")).fails().says("500");
    check(&host(403, "")).fails().says("403");
    check(&host(200, "<html>")).fails().says("web page");
    check("").exits(2);
    project.remove("dist/skills/a/versions.json");
    check("dist").fails().says("versions.json");
    project.remove("dist/manifest.json");
    check("dist").fails().says("manifest.json");
}

#[test]
fn a_private_site_is_read_with_its_token() {
    let project = published();
    let server =
        project.write("token", "a-token-for-this-test-only\n").serve("dist --token-file token");
    let check = format!("check --allow-unpublished --against {}", server.url());
    project.run(&check).fails().says("401");
    project.run(&format!("{check} --token-file token")).ok().says("Compared with 2 versions");
}

#[test]
fn a_late_merge_may_not_use_up_most_of_the_notice() {
    let project = published();
    project.skill_with_body("a", "Third.").ok("release --major --date 2020-02-01");
    let late = "check --against dist --date 2020-02-28";
    project.run(late).fails().prints("a 1.0.1 is published, and would retire on 2020-03-02");
    project.ok("deprecate a@1 --sunset 2020-04-01 --date 2020-02-28").ok(late);

    // A sunset that was published in time may come as near as it likes.
    let project = published();
    project.skill_with_body("a", "Third.").ok("release --major --date 2020-02-01");
    project.ok("build --date 2020-02-01").ok(late);
}
