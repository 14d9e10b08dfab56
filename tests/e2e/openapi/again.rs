//! A second import of a description that has changed.

use serde_json::json;

use super::{IMPORT, LIST, REPLACE, add_operation, described};
use crate::harness::repository;

#[test]
fn the_authors_work_stays_and_a_breaking_change_is_a_major() {
    let project = described();
    project.ok(IMPORT);
    project
        .edit(LIST, "\"List the pets.\"", "Finds pets. # ours\nwhen_to_use: [Asked for pets]")
        .edit(LIST, "\"How many\"", ">\n        The size\n        of a page")
        .edit(LIST, "  method: GET\n", "  method: GET\n  # It is slow.\n  retries: 1\n")
        .edit(LIST, "# List the pets", "# Our own title")
        .edit(REPLACE, "\"No such pet\"", "\"No such pet\"\n    action: List the pets first");
    project.ok("release");
    let before = project.files("skills");
    project.run(IMPORT).ok().says("2 unchanged");
    assert_eq!(project.files("skills"), before);

    project
        .edit("pets.yaml", "List the pets", "Lists pets")
        .edit("pets.yaml", "description: How many,", "description: At most, required: true,")
        .edit("pets.yaml", "{name: kinds,", "{name: species,")
        .edit("pets.yaml", "No such pet", "Unknown pet")
        .edit("pets.yaml", "Replace a pet", "Overwrite a pet");
    project.run(IMPORT).ok().says("2 updated");
    let list = project.read(LIST);
    for kept in
        ["Finds pets. # ours", "when_to_use", "of a page", "# It is slow.", "Our own", "species"]
    {
        assert!(list.contains(kept), "{kept} in {list}");
    }
    assert!(!list.contains("kinds") && !list.contains("At most"), "{list}");
    let replace = project.read(REPLACE);
    for kept in ["List the pets first", "Unknown pet", "# Overwrite a pet"] {
        assert!(replace.contains(kept), "{kept} in {replace}");
    }
    project
        .run("release")
        .fails()
        .says("list-pets has a breaking change")
        .never_says("replace-pet has");
}

#[test]
fn a_skill_follows_its_operation_and_a_vanished_one_is_named() {
    let project = described();
    project.ok(&format!("{IMPORT} --server https://api.example.com --key-env ZOO_KEY"));
    std::fs::rename(project.path("skills/list-pets"), project.path("skills/mine")).unwrap();
    project.edit("pets.yaml", "  /pets:", "  /animals:").edit("pets.yaml", "replacePet", "setPet");
    project.run(IMPORT).ok().says("0 added, 1 updated, 1 unchanged");
    let moved = project.read("skills/mine/SKILL.md");
    assert!(
        moved.contains("https://api.example.com/animals") && moved.contains("ZOO_KEY"),
        "{moved}"
    );

    project.edit("pets.yaml", "    put:", "    x-put:");
    project.run(IMPORT).ok().says("replace-pet: PUT /pets/{name} is no longer in the description");
    assert!(project.has(REPLACE));
}

#[test]
fn a_new_title_is_the_same_api_and_a_namesake_is_not() {
    let project = described();
    project.ok(&format!("{IMPORT} --server https://old.example.com --key-env OLD_KEY"));
    project.edit("pets.yaml", "title: Pets", "title: Animals");
    project.run(IMPORT).ok().says("2 unchanged").says("Using --key-env OLD_KEY");

    let before = project.read(LIST);
    let namesake = project.read("pets.yaml").replace("example.com", "example.org");
    project.write("other.yaml", namesake.replace("replacePet", "setPet"));
    let run = project.run("import openapi other.yaml").ok();
    run.says("another skill is called `list-pets`").never_says("no longer");
    assert_eq!(project.read(LIST), before);
    let added = project.read("skills/set-pet/SKILL.md");
    assert!(added.contains("eu.example.org") && !added.contains("OLD_KEY"), "{added}");
}

#[test]
fn a_new_field_takes_no_inputs_name() {
    let project = described();
    add_operation(&project, "delete: {operationId: drop, parameters: [{name: id, in: query}]}");
    project.ok(IMPORT);
    let body = "requestBody: {content: {application/json: {schema: {properties: {id: {}}}}}}";
    project.edit("pets.yaml", "operationId: drop", &format!("operationId: drop, {body}"));
    project.ok(IMPORT).run(IMPORT).ok().says("3 unchanged");
    project.ok("build");
    assert_eq!(
        project.json("dist/skills/drop.json")["endpoint"]["parameters"],
        json!({"id": {"in": "query"}, "body_id": {"in": "body", "name": "id"}})
    );
}

#[test]
fn an_edited_example_follows_the_contract() {
    let project = described();
    project.ok(IMPORT).edit(REPLACE, "name: Max", "name: Bella");
    project.edit("pets.yaml", "required: [id, name,", "required: [id, age, name,");
    project.ok(IMPORT).ok("build");
    let examples = &project.json("dist/skills/replace-pet.json")["examples"];
    assert_eq!((&examples[0]["input"]["name"], examples.get(1)), (&json!("Bella"), None));
    assert!(examples[0]["input"]["age"].is_number());
}

#[test]
fn a_file_keeps_its_line_ends_and_a_broken_one_is_left_alone() {
    let project = described();
    project.ok(IMPORT).write(LIST, project.read(LIST).replace('\n', "\r\n"));
    project.edit(REPLACE, "endpoint:", "endpoint: [").edit("pets.yaml", "/v1/", "/v2/");
    let broken = project.read(REPLACE);
    project.run(IMPORT).ok().says("not valid YAML").says("1 updated");
    assert!(project.read(LIST).contains("/v2/pets\"\r\n"));
    assert_eq!(project.read(REPLACE), broken);
}

#[test]
fn a_record_that_an_editor_saved_with_a_byte_order_mark_is_read() {
    let project = described();
    let record = "skills/list-pets/.skillsite-openapi.json";
    project.ok(IMPORT).write(record, format!("\u{feff}{}", project.read(record)));
    project.run(IMPORT).ok().says("2 unchanged");
}

#[test]
fn a_record_of_format_1_is_still_followed() {
    let project = described();
    project.copy(&repository("tests/fixtures/openapi-record-1"), "skills/list-pets");
    project.edit("pets.yaml", "/v1/", "/v2/").run(IMPORT).ok().says("Updated list-pets");
    assert!(project.read(LIST).contains("/v2/pets"));
}
