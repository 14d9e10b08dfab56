//! Skills for which skillsite 0.1.0 published another SKILL.md than today's does.

use serde_json::Value;

use crate::harness::{Project, skill};

const FILE: &str = "skills/a/SKILL.md";
const INSTALLED: &str = ".agents/skills/a/SKILL.md";

/// One skill for each amendment, all at 1.0.0.
fn amended_skills() -> [String; 3] {
    let structured = "---\nid: a\nname: A\nintent: Do a.\nversion: 1.0.0\nsteps: [Do it]\n\
        when_to_use: [asked]\nwhen_not_to_use: [not asked]\ninputs: {n: integer}\n\
        outputs: {n: integer}\nexamples: [{input: {n: 1}, output: {n: 1}}]\n\
        failure_modes: [{condition: It fails, action: Say so}]\n";
    [
        skill("a", "version: 1.0.0").replace("Do a", &"Do a ".repeat(300)),
        skill("a", "version: 1.0.0\nwhen_to_use: [&more queries]"),
        format!("{structured}disable-model-invocation: true\n---\nBody.\n"),
    ]
}

/// A project whose dist and lock hold the skill as skillsite 0.1.0 published it.
fn installed_from_format_1(text: &str) -> Project {
    let project = Project::new();
    project.released_in_format_1("a", text).write(FILE, text).ok("build").ok("install dist a");
    project
}

fn digest(project: &Project) -> Value {
    project.json("dist/skills/a.json")["digest"].clone()
}

#[test]
fn a_released_one_is_unchanged_and_keeps_its_id_when_it_moves() {
    for text in amended_skills() {
        let project = installed_from_format_1(&text);
        let before = project.files("dist/skills/a/1.0.0");
        project.remove("skills/a").write("skills/moved/SKILL.md", &text).skill("b", "");
        project.ok("release").ok("build").remove(".agents").ok("install");
        assert_eq!(project.json("dist/skills/a.json")["version"], "1.0.0");
        assert_eq!(project.files("dist/skills/a/1.0.0"), before);
    }
}

#[test]
fn without_a_ledger_the_new_file_has_a_new_digest_that_an_update_accepts() {
    for text in amended_skills() {
        let project = installed_from_format_1(&text);
        let (old_digest, old_text) = (digest(&project), project.read(INSTALLED));
        project.remove("skills/.releases").remove("dist").ok("build").ok("install --update");
        let new_digest = digest(&project);
        assert_ne!(new_digest, old_digest);
        assert_ne!(project.read(INSTALLED), old_text);

        project.ok("release").ok("build").remove(".agents").ok("install");
        assert_eq!(digest(&project), new_digest);
        project.run("release").ok().says("Nothing has changed");
    }
}

#[test]
fn a_sentence_keeps_a_first_word_that_yaml_takes_for_an_anchor() {
    let project = Project::new();
    let more = "when_to_use: [&more queries, &used one, *used]\nsteps:\n  - &then do it\nn: &x 5";
    project.skill("a", more).edit(FILE, "Do a", "&str and").ok("build");
    let document = project.json("dist/skills/a.json");
    assert_eq!(document["intent"], "&str and work. Use when asked to.");
    assert_eq!(document["when_to_use"][0], "&more queries");
    assert_eq!(document["when_to_use"][1], "one");
    assert_eq!(document["steps"][0]["action"], "&then do it");
    assert_eq!(document["extra"]["n"], 5);
    assert!(project.read("dist/skills/a/0.0.0/SKILL.md").contains(r#"["&more queries", &used"#));
}
