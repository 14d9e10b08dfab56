//! `build --audience`.

use serde_json::{Value, json};

use super::{SETTINGS, assert_keeps_secrets, company};
use crate::{agent::signing::write_key, harness::Project};

fn versions(project: &Project, dist: &str, id: &str) -> Vec<Value> {
    let list = project.json(&format!("{dist}/skills/{id}/versions.json"));
    list["versions"].as_array().unwrap().clone()
}

#[test]
fn no_byte_names_a_skill_outside_even_in_a_folder_that_held_them_all() {
    let project = company();
    write_key(&project, "key");
    project.ok("build --sign key").ok("build --audience sales --sign key");
    project.ok("verify dist --audience sales").run("verify dist --audience finance").fails();
    assert!(project.has("dist/overlays/2999-01-01.bin"));
    for entry in walkdir::WalkDir::new(project.path("dist")) {
        let path = entry.unwrap().into_path();
        let bytes = if path.is_file() { std::fs::read(&path).unwrap() } else { Vec::new() };
        let inside = path.strip_prefix(project.path("dist")).unwrap();
        assert_keeps_secrets(&inside.to_string_lossy(), &bytes);
    }
    project.ok("build --audience sales --sign key --check");
}

#[test]
fn a_note_that_a_skill_outside_shares_is_left_out() {
    let project = company();
    let release = |note: &str, edited: &[&str]| {
        for id in edited {
            project.write(&format!("skills/{id}/{}.md", note.len()), "Text.");
        }
        project.run_args(&["release", "-m", note]).ok();
        project.ok("build --audience sales --out sales").ok("build");
        ["sales", "dist"].map(|dist| versions(&project, dist, "chart")[0]["note"].clone())
    };
    let shared = release("For the layoffs", &["chart", "payroll"]);
    assert_eq!(shared, [Value::Null, json!("For the layoffs")]);
    project.holds_nowhere("sales", "layoffs");
    assert_eq!(release("Bars", &["chart"]), ["Bars", "Bars"]);
    // The dates of one release may differ.
    project.edit("skills/payroll/SKILL.md", "\n---\n", "\nreleased: 2020-01-01\n---\n");
    assert_eq!(release("The merger", &["chart", "payroll"])[0], Value::Null);
}

#[test]
fn an_audiences_site_is_not_replaced_by_another_or_by_the_whole() {
    let project = company();
    let before = project.ok("build --audience sales").files("dist");
    for other in ["build", "build --audience finance"] {
        project.run(other).fails().says("is the site of the audience `sales`");
    }
    assert!(project.files("dist") == before);
}

#[test]
fn a_version_has_the_same_number_bytes_and_lifecycle_on_every_site() {
    let project = company();
    project.ok("build --out all").ok("build --audience sales --out sales");
    let [all, sales] = ["all", "sales"].map(|dist| versions(&project, dist, "pitch"));
    assert_eq!((all.len(), sales.len()), (2, 1));
    assert_eq!(sales[0]["version"], "1.1.0");
    let document = |dist: &str| project.read(&format!("{dist}/skills/pitch/1.1.0.json"));
    assert_eq!(document("sales"), document("all"));
    assert_eq!(versions(&project, "sales", "chart").len(), 2);

    let [all, sales] = ["all", "sales"].map(|dist| versions(&project, dist, "old-pitch").remove(0));
    assert_eq!(all["reason"], "use_payroll");
    assert_eq!((&sales["sunset"], &sales["reason"]), (&json!("2999-01-01"), &Value::Null));
    assert_eq!(versions(&project, "sales", "older-pitch")[0]["reason"], "outdated");
}

#[test]
fn a_draft_neither_brings_a_skill_in_nor_takes_one_out() {
    let project = company();
    project.skill("payroll", "tags: [sales]").skill("pitch", "tags: [quokka]");
    project.ok("build --audience sales --drafts");
    assert_eq!(versions(&project, "dist", "pitch").len(), 1);
    for (path, bytes) in project.files("dist") {
        assert_keeps_secrets(&path, &bytes);
    }
}

#[test]
fn a_dependency_outside_is_an_error_even_that_of_an_old_version() {
    let project = company();
    project.write("skillsite.toml", "[audiences.sales]\nskills = ['pitch', 'chart']");
    project.run("build --audience sales").fails().says("pitch 1.0.0 (needs payroll@^1)");
    assert!(!project.has("dist"));
    project.ok("retire pitch@1.0.0").ok("build --audience sales");
    project.holds_nowhere("dist", "payroll");
}

#[test]
fn a_choice_that_matches_nothing_builds_nothing() {
    let project = company();
    project.run("build --audience sale").fails().says("no [audiences.sale]").says("finance, sales");
    for (old, new, cause) in [
        ("\"Sales\"", "'sales', 'salse'", "the tag `salse`"),
        ("\"chart\"", "'chrat'", "did you mean `chart`"),
        ("tags = [\"Sales\"]\nskills = [\"chart\"]", "", "neither `tags` nor `skills`"),
        ("skills =", "skill =", "unknown field `skill`"),
    ] {
        project.write("skillsite.toml", SETTINGS.replace(old, new));
        project.run("build --audience sales").fails().says(cause);
    }
    assert!(!project.has("dist"));
}

#[test]
fn a_shared_title_or_description_may_not_name_a_skill_outside() {
    let project = company();
    for key in ["title", "description"] {
        let settings = format!("{key} = 'Pitch and Payroll'\n{SETTINGS}");
        project.write("skillsite.toml", &settings);
        project.run("build --audience sales").fails().says(&format!("`{key}` of its own"));
        let own = format!("[audiences.sales]\n{key} = 'For sellers'");
        project.write("skillsite.toml", settings.replace("[audiences.sales]", &own));
        project.ok("build --audience sales").holds_nowhere("dist", "Payroll");
        assert!(project.read("dist/llms.txt").contains("For sellers"));
    }
    project.write("skillsite.toml", SETTINGS).skill("agent", "").ok("release");
    project.ok("build --audience sales");
}

#[test]
fn check_compares_a_site_with_what_its_audience_would_get() {
    let project = company();
    let check = "check --against dist --audience sales";
    project.ok("build --audience sales").ok(check);
    project.skill("pitch", "depends_on: {chart: ^1}").ok("release").ok("check --against dist");
    project.run(check).fails().prints("would vanish from this audience's site");
    project.write("skillsite.toml", SETTINGS.replace("chart", "chrat"));
    project.run("check --audience sales").fails().says("did you mean `chart`");
}

#[test]
fn an_audience_never_gets_the_address_of_the_full_site() {
    let project = company();
    project.ok("build --audience finance").holds_nowhere("dist", "zebra.example.com");
    project.ok("build --audience sales --out sales");
    assert_eq!(project.json("sales/marketplace.json")["name"], "sales-example-com");
}
