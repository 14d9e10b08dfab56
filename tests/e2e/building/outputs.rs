//! What dist holds.

use serde_json::json;
use skillsite_model::Sha256;

use super::{STRUCTURED, listed};
use crate::harness::{Project, skill};

fn side_by_side() -> Project {
    let project = Project::new();
    for (version, more) in [("1.2.0", ""), ("2.0.0", "released: 2027-03-01"), ("3.0.0-rc.1", "")] {
        let text = skill("notes", &format!("version: {version}\n{more}"));
        project.write(&format!("skills/{version}/SKILL.md"), text);
    }
    project
}

#[test]
fn aliases_are_the_bytes_of_their_version() {
    let project = side_by_side();
    let files = project.ok("build --date 2027-03-30").files("dist/skills");
    assert_eq!(listed(&project), ["notes@2.0.0"]);
    assert_eq!(files["notes.json"], files["notes/2.0.0.json"]);
    assert_eq!(files["notes/v2.json"], files["notes/2.0.0.json"]);
    assert_eq!(files["notes/v1.json"], files["notes/1.2.0.json"]);
    assert!(files.contains_key("notes/3.0.0-rc.1.json") && !files.contains_key("notes/v3.json"));
    assert_eq!(
        project.json("dist/skills/notes/1.2.0.json")["deprecated"],
        json!({"since": "2027-03-01", "sunset": "2027-03-31", "successor": "notes@^2.0.0"})
    );
    for entry in project.json("dist/skills/notes/versions.json")["versions"].as_array().unwrap() {
        let body = &files[&format!("notes/{}.json", entry["version"].as_str().unwrap())];
        assert_eq!(entry["etag"], Sha256::of(body).to_string()[..32]);
    }
}

#[test]
fn a_retired_version_leaves_only_tombstones() {
    let project = side_by_side();
    project.ok("build --date 2027-03-30").ok("build --date 2027-03-31");
    for path in ["1.2.0.json", "v1.json"] {
        let tombstone = project.json(&format!("dist/skills/notes/{path}"));
        assert_eq!(tombstone["status"], 410);
        assert_eq!(tombstone["successor"], "notes@^2.0.0");
    }
    assert!(!project.has("dist/skills/notes/1.2.0"));

    project.write("skillsite.toml", "retire_after_days = 'never'").ok("build --date 2099-01-01");
    assert!(project.has("dist/skills/notes/1.2.0/SKILL.md"));
}

#[test]
fn the_manifest_describes_every_other_file() {
    let project = side_by_side();
    let mut files = project.ok("build").files("dist");
    files.remove("manifest.json");
    let described = files.iter().map(|(path, bytes)| {
        (path.clone(), json!({"size": bytes.len(), "sha256": Sha256::of(bytes).to_string()}))
    });
    assert_eq!(
        project.json("dist/manifest.json")["files"],
        described.collect::<serde_json::Value>()
    );
}

#[test]
fn the_index_holds_only_what_choosing_needs() {
    let project = Project::new();
    let text = STRUCTURED.replace("[需要知道文件有多少行]", "[一, 二, 三, 四]");
    project.write("skills/line-count.md", text).skill("notes", "tags: [a]").ok("build");
    let tokens = |id: &str| project.json(&format!("dist/skills/{id}.json"))["tokens"].clone();
    let expected = json!({"format": 1, "skills": [
        {"id": "line-count", "version": "1.10.0", "intent": "统计文本文件的行数", "name": "统计行数",
         "when_to_use": ["一", "二", "三"], "tokens": tokens("line-count")},
        {"id": "notes", "version": "0.0.0", "intent": "Do notes work. Use when asked to.", "tokens": tokens("notes")},
    ]});
    assert_eq!(project.read("dist/index.json"), expected.to_string());
}

#[test]
fn dist_depends_on_neither_folder_nor_day() {
    let (here, there) = (Project::new(), Project::new());
    here.write("skills/a.md", STRUCTURED).skill("b", "").ok("build --date 2020-01-01");
    there.write("x/y/b/SKILL.md", skill("b", "")).write("x/y/a.md", STRUCTURED);
    there.run_args(&["build", there.path("x/y").to_str().unwrap(), "--out", "site"]).ok();
    assert!(here.files("dist") == there.files("site"));
}

#[test]
fn settings_are_checked_and_flags_win() {
    let project = Project::new();
    project
        .skill("notes", "")
        .write("skillsite.toml", "\u{FEFF}out = 'site'\r\ntitle = 'Ours'\r\n");
    assert!(project.ok("build").read("site/llms.txt").starts_with("# Ours\n"));
    assert!(project.ok("build --out other").has("other/index.json"));
    project.write("skillsite.toml", "titel = 'Ours'");
    project.run("build").fails().says("skillsite.toml").says("unknown field `titel`");
    project.run("build --date tomorrow").exits(2);
}
