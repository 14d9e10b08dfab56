//! The catalogue in headless Chromium. `tests/clients/browser/catalogue.mjs` runs each scenario,
//! which also fails on a console message, a request to another site or a second prompt to sign in.

use std::{env, path::Path};

use super::{site_of, site_with_a_structured_skill};
use crate::harness::fixtures::{built_from_corpus, hostile_site};
use crate::harness::{Project, Run, repository};

const TOKEN: &str = "s3cret-0f-the-reader";

/// `place` is a folder that is then hosted under a sub-path, or a server's URL and any token.
fn drive(project: &Project, scenario: &str, place: &[&str]) {
    let binaries = Path::new(env!("CARGO_BIN_EXE_skillsite")).parent().unwrap();
    let mut node = project.program("node");
    node.env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
    node.arg(repository("tests/clients/browser/catalogue.mjs")).arg(scenario).args(place);
    Run::of(&mut node).ok();
}

fn drive_on_a_private_site(project: &Project, scenario: &str) {
    let server = project.write("tokens", TOKEN).serve("--token-file tokens");
    drive(project, scenario, &[&server.url(), TOKEN]);
}

fn drive_on_every_host(project: &Project, scenario: &str) {
    drive(project, scenario, &["dist"]);
    drive(project, scenario, &[&project.serve("").url()]);
    drive_on_a_private_site(project, scenario);
}

/// The audiences `a` and `b` have every skill. Each has a folder of its name, and `NAME.tokens`.
fn two_audiences() -> Project {
    let project = site_with_a_structured_skill();
    let skills = r#"skills = ["audit", "file-read", "gone", "old-reader", "read"]"#;
    project.write("skillsite.toml", format!("[audiences.a]\n{skills}\n[audiences.b]\n{skills}\n"));
    for name in ["a", "b"] {
        project.ok(&format!("build --date 2030-02-02 --audience {name} --out {name}"));
        project.write(&format!("{name}.tokens"), format!("key-of-{name}"));
    }
    project
}

/// A built site with one skill, whose tables, commands, steps and schemas are hard to show.
fn demanding_site() -> Project {
    let project = Project::new();
    project.write("skills/pay/SKILL.md", include_str!("pay.md")).ok("build");
    project
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn the_box_takes_a_sentence_and_asks_the_server_if_there_is_one() {
    let project = Project::new();
    for (id, description) in [
        ("schema", "Design and maintain PostgreSQL tables"),
        ("tuning", "Explain a slow query, with the aim of speed"),
        ("weekly", "把一周的工作整理成周报"),
    ] {
        let text = format!("---\nname: {id}\ndescription: {description}\n---\n\nThe body.\n");
        project.write(&format!("skills/{id}/SKILL.md"), text);
    }
    drive_on_every_host(project.ok("build"), "sentence");
    drive(&project, "typo", &[&project.serve("").url()]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn words_and_tags_filter_the_list() {
    drive_on_every_host(&site_with_a_structured_skill(), "filter");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn links_lead_through_the_site_and_back() {
    drive_on_every_host(&site_with_a_structured_skill(), "navigate");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn the_keyboard_is_enough() {
    drive_on_every_host(&site_with_a_structured_skill(), "keyboard");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_retired_skill_is_found_by_its_id() {
    drive_on_every_host(&site_with_a_structured_skill(), "retired");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn back_undoes_a_tag() {
    drive_on_every_host(&site_with_a_structured_skill(), "backFromTag");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_long_list_keeps_its_place_and_its_end_is_a_few_keys_away() {
    let project = site_of(250);
    drive_on_every_host(&project, "backToMore");
    drive_on_every_host(&project, "nextPage");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_phone_shows_tables_commands_and_contents() {
    drive_on_every_host(&demanding_site(), "phone");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn steps_keep_their_lines_and_schemas_are_tables() {
    drive_on_every_host(&demanding_site(), "fields");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn copied_commands_work_when_pasted() {
    drive_on_every_host(&site_with_a_structured_skill(), "copy");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn any_link_to_a_private_site_signs_in_once() {
    drive_on_a_private_site(&site_with_a_structured_skill(), "deepLink");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_failed_sign_in_shows_a_page() {
    drive_on_a_private_site(&site_with_a_structured_skill(), "failedSignIn");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn an_audiences_site_signs_in_and_its_commands_work() {
    let project = two_audiences();
    let server = project.serve("--audience a a a.tokens");
    let url = format!("{}/a", server.url());
    drive(&project, "deepLink", &[&url, "key-of-a"]);
    drive(&project, "copy", &[&url, "key-of-a"]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_reader_of_two_audiences_signs_in_to_each_once() {
    let project = two_audiences();
    let server = project.serve("--audience a a a.tokens --audience b b b.tokens");
    drive(&project, "twoAudiences", &[&server.url()]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_reader_past_the_rate_limit_gets_a_page() {
    let project = site_with_a_structured_skill();
    let server = project.serve("--address-rate 1");
    server.get("/llms.txt").is(200);
    drive(&project, "tooFast", &[&server.url()]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn axe_finds_nothing_serious_at_either_width_in_light_or_dark() {
    drive(&site_with_a_structured_skill(), "accessible", &["dist"]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn pages_read_without_javascript() {
    drive(&site_with_a_structured_skill(), "noScript", &["dist"]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn hostile_text_is_visible_and_does_nothing() {
    drive(&hostile_site(), "hostile", &["dist"]);
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn the_list_stays_light_with_ten_thousand_skills() {
    drive(&site_of(10_000), "large", &["dist"]);
}

#[test]
#[ignore = "needs the shared corpus, Chromium, Node 22 and tests/clients/install"]
fn a_sample_of_the_corpus_is_accessible_on_a_phone() {
    let project = built_from_corpus("");
    drive(&project, "sample", &["dist"]);
}
