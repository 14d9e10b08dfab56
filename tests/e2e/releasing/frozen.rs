//! What the first release of skillsite stored must open in every later one. The fixtures never change.

use super::statuses;
use crate::harness::{Project, repository};

fn fixture() -> Project {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/format-1"), "");
    project
}

#[test]
fn a_ledger_of_format_1_opens_whole() {
    let project = fixture();
    let stored = project.json("dist/skills/notes/versions.json");
    project.remove("dist").run("release").ok().says("Nothing has changed");
    project.ok("build --date 2027-03-02");
    assert_eq!(
        statuses(&project, "notes"),
        [
            "2.1.0-beta.1 active",
            "2.0.0 active",
            "1.1.0 deprecated",
            "1.0.1 retired",
            "1.0.0 retired"
        ]
    );
    let built = project.json("dist/skills/notes/versions.json");
    for (position, entry) in stored["versions"].as_array().unwrap().iter().enumerate() {
        for key in ["digest", "released", "sunset", "successor", "reason"] {
            assert_eq!(built["versions"][position][key], entry[key], "{key}");
        }
    }
    assert_eq!(project.files("dist/skills/notes/1.1.0")["data.bin"], b"\x00\xff\r\n");
}

#[test]
fn a_dist_of_format_1_is_served_installed_from_and_rebuilt() {
    let project = fixture();
    let server = project.serve("");
    assert_eq!(
        server.get("/api/skills/notes").is(200).text(),
        project.read("dist/skills/notes.json")
    );
    server.get("/api/skills/notes?version=1.0.0").is(410);
    assert!(
        project.ok("install dist notes --dir got").read("got/notes/SKILL.md").contains("2.0.0")
    );
    project.ok("build --date 2027-03-02").ok("build --date 2027-03-02 --out fresh");
    assert!(project.files("dist") == project.files("fresh"));
}
