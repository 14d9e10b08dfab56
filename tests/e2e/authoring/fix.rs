//! `check --fix`.

use std::fs;

use super::verdicts;
use crate::harness::Project;

const BROKEN: &str = "\n---  \nname:   read_file # kept\ndescription: 读取. Use when: asked\nmetadata:\n  build: 1.10\nverison: 1\n---\n\ntrailing  \n[a](Docs\\Guide.md#top) [b](none.md)";
const MENDED: &str = "\n---  \nname: read-file # kept\ndescription: \"读取. Use when: asked\"\nmetadata:\n  build: \"1.10\"\nverison: 1\n---\n\ntrailing  \n[a](docs/guide.md#top) [b](none.md)";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn repairs_touch_no_other_byte_however_the_file_was_saved() {
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replacen('\n', "\r\n", 4).into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for save in ways {
        let (project, path) = (Project::new(), "skills/read-file/SKILL.md");
        project.write(path, save(BROKEN)).write("skills/read-file/docs/guide.md", "");
        project.run("check").ok().says("--fix repairs 4 of these");
        assert_eq!(fs::read(project.path(path)).unwrap(), save(BROKEN));

        let run = project.run("check --fix --format json").ok().says("Made 4 repairs");
        assert_eq!(verdicts(&run), ["warning mistyped-key", "warning broken-link"]);
        assert_eq!(fs::read(project.path(path)).unwrap(), save(MENDED));
        project.run("check --fix").ok().never_says("Made");
        assert_eq!(project.files("skills").len(), 2);
    }
}

#[test]
fn a_skill_with_an_error_is_repaired_and_an_allowed_one_is_not() {
    let project = Project::new();
    let text = |name| {
        format!("---\nname: {name}\ndescription: Do {name} work. Use when: asked\n---\nBody\n")
    };
    project.write("skills/x/SKILL.md", text("x")).write("skills/y/SKILL.md", text("y"));
    project.write(
        "skillsite.toml",
        "[rules]\nunquoted-value = 'error'\n[allow]\nunquoted-value = ['y']",
    );
    project.run("check").fails();
    project.ok("check --fix");
    assert!(project.read("skills/x/SKILL.md").contains("\"Do x work. Use when: asked\""));
    assert_eq!(project.read("skills/y/SKILL.md"), text("y"));
}

#[test]
fn two_copies_of_a_skill_stay_the_same_skill() {
    let project = Project::new();
    let text = "---\ndescription: Read. Use when: asked\n---\nBody\n";
    project.write("skills/one/a/SKILL.md", text).write("skills/two/a/SKILL.md", text);
    project.ok("check --fix --strict");
    let mended = "---\nname: a\ndescription: \"Read. Use when: asked\"\n---\nBody\n";
    assert_eq!(
        [project.read("skills/one/a/SKILL.md"), project.read("skills/two/a/SKILL.md")],
        [mended; 2]
    );
}

#[test]
fn a_title_is_not_replaced_by_the_id() {
    let project = Project::new();
    project.skill("pdf", "").edit("skills/pdf/SKILL.md", "name: pdf", "name: PDF Tools");
    let before = project.files("skills");
    project.run("check --fix").ok().prints("name-changed");
    assert_eq!(project.files("skills"), before);
}

#[test]
fn many_findings_of_one_kind_are_abridged_and_all_repaired() {
    let project = Project::new();
    project.skill("a", &(0..500).map(|n| format!("key{n}: a: b\n")).collect::<String>());
    assert_eq!(super::verdicts(&project.run("check --format json")).len(), 20);
    project.run("check --fix").ok().says("Made 500 repairs").says("no findings");
}
