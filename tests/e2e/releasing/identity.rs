//! Which id a skill gets, and that it keeps it.

use crate::harness::{Project, Run, repository};

const MAIL: &str = "Connect a mailbox. Use when mail is not configured.";
const DB: &str = "Create the database schema. Use when tables are missing.";

impl Project {
    /// Writes a skill in `skills/<folder>`, named as the folder's last part.
    fn skill_at(&self, folder: &str, description: &str, more: &str) -> &Self {
        let name = folder.rsplit('/').next().unwrap();
        let text = format!("---\nname: {name}\ndescription: {description}\n{more}---\n\nDo it.\n");
        self.write(&format!("skills/{folder}/SKILL.md"), text)
    }

    fn with_namesakes(&self) -> &Self {
        self.skill_at("mail/skills/setup", MAIL, "").skill_at("db/skills/setup", DB, "")
    }

    /// Releases and builds, and gives the ids in the index.
    #[track_caller]
    fn published_ids(&self) -> Vec<String> {
        let index = self.ok("release").ok("build").json("dist/index.json");
        let skills = index["skills"].as_array().unwrap().iter();
        skills.map(|skill| skill["id"].as_str().unwrap().to_owned()).collect()
    }

    fn intent_of(&self, id: &str) -> String {
        self.json(&format!("dist/skills/{id}.json"))["intent"].as_str().unwrap().to_owned()
    }

    fn declare_id(&self, folder: &str, id: &str) -> &Self {
        self.edit(&format!("skills/{folder}/SKILL.md"), "---\n", &format!("---\nid: {id}\n"))
    }

    fn rename(&self, from: &str, to: &str) -> &Self {
        std::fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }
}

#[test]
fn namesakes_get_their_plugins_names_whatever_versions_they_declare() {
    let project = Project::new();
    project
        .skill_at("mail/skills/setup", MAIL, "version: 1.0.0\n")
        .skill_at("other/setup", DB, "version: 1.2.0\n")
        .write("skills/other/.claude-plugin/plugin.json", "\u{FEFF}{\"name\": \"db\"}")
        .ok("build --strict");
    assert_eq!([project.intent_of("mail-setup"), project.intent_of("db-setup")], [MAIL, DB]);
    assert!(project.read("dist/skills/db-setup/1.2.0/SKILL.md").contains("name: db-setup\n"));
    assert_eq!(project.published_ids(), ["db-setup", "mail-setup"]);
}

#[test]
fn a_manifest_names_its_plugin_even_if_it_is_excluded() {
    for pattern in [".claude-plugin/", "plugin.json"] {
        let project = Project::new();
        project
            .skill_at("mail/skills/setup", MAIL, "")
            .skill_at("other/setup", DB, "")
            .write("skills/other/.claude-plugin/plugin.json", r#"{"name": "db"}"#)
            .write("skills/.skillignore", pattern)
            .ok("build");
        assert_eq!(project.published_ids(), ["db-setup", "mail-setup"], "{pattern}");
    }
}

#[test]
fn a_manifest_that_is_too_large_to_read_is_an_error_that_cannot_be_skipped() {
    const MANIFEST: &str = "skills/db/.claude-plugin/plugin.json";
    let padded = |size: usize| {
        let json = r#"{"name": "data"}"#;
        json.to_owned() + &" ".repeat(size - json.len())
    };
    let project = Project::new();
    project.with_namesakes().skill_at("db/skills/sketch", DB, "draft: true\n");
    project.write(MANIFEST, padded((1 << 20) + 1));
    for command in ["release", "build", "build --skip-invalid"] {
        let run = project.run(command).fails().says("db/.claude-plugin/plugin.json");
        assert_eq!(run.stderr.matches("larger than 1048576 bytes").count(), 1, "{command}");
    }
    project.write(MANIFEST, padded(1 << 20));
    assert_eq!(project.published_ids(), ["data-setup", "mail-setup"]);
}

#[test]
fn a_released_id_stays_when_a_namesake_arrives_even_while_it_is_edited() {
    let project = Project::new();
    assert_eq!(project.skill_at("mail/skills/setup", MAIL, "").published_ids(), ["setup"]);
    project.with_namesakes().edit("skills/mail/skills/setup/SKILL.md", "Do it.", "Ask first.");
    assert_eq!(project.published_ids(), ["db-setup", "setup"]);
    assert_eq!(project.intent_of("setup"), MAIL);

    project.remove("skills/mail").ok("retire setup");
    assert_eq!(project.published_ids(), ["db-setup"]);
}

#[test]
fn a_prefix_stays_when_the_namesake_leaves_and_the_plugin_is_renamed() {
    let project = Project::new();
    project.with_namesakes().ok("release").remove("skills/db").ok("retire db-setup");
    assert_eq!(project.published_ids(), ["mail-setup"]);
    project.rename("skills/mail", "skills/post").run("release").ok().says("Nothing has changed");
    project.edit("skills/post/skills/setup/SKILL.md", "Do it.", "Ask first.");
    assert_eq!(project.published_ids(), ["mail-setup"]);
}

#[test]
fn an_id_does_not_pass_to_an_unrelated_skill() {
    let project = Project::new();
    project.skill_at("mail/skills/setup", MAIL, "").ok("release").remove("skills/mail");
    project.skill_at("db/skills/setup", DB, "");
    project.run("release").fails().says("`id: setup` if it is, and `id: db-setup` if it is not");
    project.declare_id("db/skills/setup", "db-setup").ok("retire setup").ok("check --strict");
    assert_eq!(project.published_ids(), ["db-setup"]);
}

#[test]
fn a_newcomer_cannot_take_a_released_id_by_declaring_it() {
    let project = Project::new();
    project.skill_at("mail/skills/setup", MAIL, "").ok("release");
    project.skill_at("db/skills/setup", DB, "id: setup\nversion: 2.0.0\n");
    project.run("release").fails().says("db/skills/setup/SKILL.md:").says("write `id: db-setup`");
}

#[test]
fn a_rewritten_skill_keeps_its_id_and_asks_only_where_it_also_moved_among_plugins() {
    let project = Project::new();
    project.skill_at("setup", MAIL, "").ok("release").skill_at("setup", DB, "");
    assert_eq!(project.published_ids(), ["setup"]);

    let project = Project::new();
    project.skill_at("mail/skills/setup", "Sign in. Use when locked out.", "").ok("release");
    assert_eq!(project.with_namesakes().published_ids(), ["db-setup", "setup"]);

    let project = Project::new();
    project.skill_at("old/skills/setup", "Sign in. Use when locked out.", "").ok("release");
    project.remove("skills/old").with_namesakes().run("release").fails().says("ambiguous-id");
    assert_eq!(
        project.declare_id("mail/skills/setup", "setup").published_ids(),
        ["db-setup", "setup"]
    );
}

#[test]
fn a_prefix_never_displaces_a_skill_of_that_name() {
    let project = Project::new();
    project.with_namesakes().skill("mail-setup", "");
    let advised = advised_id(&project.run("build").fails());
    project.declare_id("mail/skills/setup", &advised).ok("build --strict");
    assert_eq!(project.intent_of(&advised), MAIL);
}

#[test]
fn a_duplicate_is_reported_once_with_an_id_that_publishes_both() {
    let project = Project::new();
    project.skill_at("a/setup", MAIL, "").skill_at("b/setup", DB, "");
    let run = project.run("build").fails().never_says("different versions");
    assert_eq!(run.stderr.matches("error[duplicate-skill]").count(), 1);
    project.declare_id("b/setup", &advised_id(&run)).ok("check --strict");
    assert_eq!(project.published_ids().len(), 2);
}

#[test]
fn the_advice_for_a_duplicate_spares_the_released_skill() {
    let project = Project::new();
    project.skill_at("b/setup", MAIL, "").ok("release").skill_at("a/setup", DB, "");
    project.run("release").fails().says("a/setup/SKILL.md:").says("write `id: a-setup`");
}

fn advised_id(run: &Run) -> String {
    let (_, advice) = run.stderr.split_once("write `id: ").unwrap();
    advice.split('`').next().unwrap().to_owned()
}

#[test]
fn names_in_any_script_give_readable_ids_and_homophones_stay_apart() {
    let project = Project::new();
    project.skill_at("权利", MAIL, "").skill_at("отчёт", DB, "");
    assert_eq!(project.published_ids(), ["otchiot", "quan-li"]);
    let ids = project.skill_at("权力", MAIL, "").published_ids();
    assert!(ids.len() == 3 && ids[2].starts_with("quan-li-"), "{ids:?}");

    project.remove("skills/权利").ok("retire quan-li").skill_at("权力", DB, "");
    assert_eq!(project.published_ids(), [ids[0].as_str(), ids[2].as_str()]);
}

#[test]
fn the_ids_of_the_first_release_stay() {
    let project = Project::new();
    project.copy(&repository("tests/fixtures/format-1-dialects/skills"), "skills");
    project.run("release").ok().says("Nothing has changed");
    project.edit("skills/xy-配图/SKILL.md", "Do it.", "Ask first.").skill_at("xy-校对", DB, "");
    let ids = project.skill_at("plugins/db/skills/setup", DB, "").published_ids();
    for id in ["xy", "xy-xiao-dui", "setup", "db-setup"] {
        assert!(ids.iter().any(|known| known == id), "{id} is not among {ids:?}");
    }
    assert_eq!(project.json("dist/skills/xy.json")["detail"], "Ask first.");
}

#[test]
fn dependencies_and_links_within_a_plugin_follow_the_prefix() {
    let project = Project::new();
    let more = "version: 1.0.0\ndepends_on: {setup: ^1}\ntags: [x]\n";
    for plugin in ["mail", "db"] {
        let folder = format!("{plugin}/skills/send");
        project.skill_at(&folder, "Send a report. Use when one is due.", more);
        project.edit(
            &format!("skills/{folder}/SKILL.md"),
            "Do it.",
            "[Set up](../setup/SKILL.md).",
        );
    }
    project.with_namesakes();
    assert_eq!(project.published_ids(), ["db-send", "db-setup", "mail-send", "mail-setup"]);
    project.run("check").ok().never_says("outside-link");

    // The new number goes into the author's file, and nothing else does.
    let file = "skills/mail/skills/send/SKILL.md";
    let written = project.edit(file, "[Set up]", "[First]").read(file);
    assert_eq!(project.ok("release").read(file), written.replace("1.0.0", "1.0.1"));
    project.ok("build").ok("install dist mail-send --dir got");
    assert!(project.read("got/mail-send/SKILL.md").contains("(../mail-setup/SKILL.md)"));
    assert!(project.has("got/mail-setup/SKILL.md") && !project.has("got/db-setup"));

    project.skill("outsider", "depends_on: {setup: ^1}");
    project.run("release").fails().says("`db-setup` or `mail-setup`");
}

#[test]
fn one_description_does_not_make_two_plugins_skills_the_same() {
    let project = Project::new();
    project.skill_at("mail/skills/setup", MAIL, "").ok("release").remove("skills/mail");
    project.skill_at("post/skills/setup", MAIL, "tags: [x]\n");
    project.run("release --dry-run").ok().prints("setup 1.0.0 -> 1.0.1");
    project.edit("skills/post/skills/setup/SKILL.md", "Do it.", "Create every table.");
    project.run("release").fails().says("ambiguous-id");
}

#[test]
fn a_sign_tells_languages_apart() {
    let project = Project::new();
    project.skill_at("C", MAIL, "").skill_at("C++", DB, "").skill_at("C#", "Write C#.", "");
    assert_eq!(project.published_ids(), ["c", "c-plus-plus", "c-sharp"]);
}

#[test]
fn a_skill_that_was_released_without_its_sign_keeps_that_id() {
    let text = format!("---\nname: C++\ndescription: {DB}\n---\n\nDo it.\n");
    let project = Project::new();
    project.released_in_format_1("c", &text).skill_at("C++", DB, "");
    assert_eq!(project.published_ids(), ["c"]);
    project.edit("skills/C++/SKILL.md", "Do it", "Do it well").skill_at("C#", MAIL, "");
    assert_eq!(project.published_ids(), ["c", "c-sharp"]);
    project.skill_at("C", "Write C.", "").run("release").fails().says("another skill's id");
    assert_eq!(project.intent_of("c"), DB);
}
