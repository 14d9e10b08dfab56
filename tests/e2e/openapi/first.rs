//! What a first import makes of a description.

use serde_json::json;

use super::{IMPORT, LIST, add_operation, described};
use crate::{
    agent::host::{Host, Reply},
    harness::{Project, Run},
};

#[test]
fn an_operation_becomes_a_skill_with_its_contract() {
    let project = described();
    project.ok(IMPORT).ok("release").ok("build");
    let skill = project.json("dist/skills/replace-pet.json");
    assert_eq!(
        skill["endpoint"],
        json!({
            "url": "https://eu.example.com/v1/pets/{path_name}",
            "method": "PUT",
            "parameters": {"path_name": {"in": "path", "name": "name"}},
            "auth": [{"type": "header", "name": "X-Key", "env": "PETS_API_KEY"}],
        })
    );
    assert_eq!(skill["inputs"]["required"], json!(["path_name", "name", "password"]));
    assert_eq!(
        skill["examples"][0]["input"],
        json!({"path_name": "Rex", "name": "Max", "password": "text"})
    );
    assert_eq!(skill["error_codes"], json!([{"code": "404", "meaning": "No such pet"}]));
    assert_eq!(skill["side_effects"], true);
    project.holds_nowhere("dist", "skillsite-openapi");
    project.run("check").ok().prints("the error `404` has no action");
}

#[test]
fn an_imported_skill_sends_and_accepts_what_the_description_says() {
    let project = described();
    let host = Host::start(&project);
    project.ok(&format!("{IMPORT} --server http://{}/run", host.address)).ok("build");
    let call = |id: &str, input: &str| {
        let tie = format!("--allow-key=PETS_API_KEY=http://{}", host.address);
        let mut command = project.command(&["call", &host.url(), id, "-y", &tie, "--input", input]);
        Run::of(command.env("PETS_API_KEY", "k"))
    };
    let pet = r#"[{"id": 1, "name": "a", "age": null, "mother": {"id": 2, "name": "b", "mother": null}}]"#;
    host.script("/run/pets", [Reply::ok(pet), Reply::ok(pet.replace(r#""id": 2,"#, ""))]);
    call("list-pets", r#"{"kinds": ["cat", "dog"]}"#).ok();
    let sent = host.calls().remove(0);
    assert_eq!((&*sent.target, &*sent.headers["x-key"]), ("/run/pets?kinds=cat,dog", "k"));
    call("list-pets", "{}").fails().says("does not fit the skill's outputs");

    let input = r#"{"path_name": "a", "name": "b", "password": "c", "age": 0}"#;
    call("replace-pet", input).fails().says("age: 0 is less than or equal");
}

#[test]
fn json_and_yaml_give_the_same_files_however_they_were_saved() {
    let yaml = include_str!("pets.yaml");
    let tree: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
    let json = serde_json::to_string(&tree).unwrap();
    let utf16 = format!("\u{FEFF}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = described().ok(IMPORT).files("skills");
    for saved in
        [json.into_bytes(), utf16, format!("\u{FEFF}{}", yaml.replace('\n', "\r\n")).into()]
    {
        assert_eq!(Project::new().write("pets.yaml", saved).ok(IMPORT).files("skills"), expected);
    }
}

#[test]
fn an_operation_that_cannot_be_expressed_is_named_and_costs_no_other() {
    for (operation, cause) in [
        ("post: {requestBody: {content: {multipart/form-data: {}}}}", "multipart/form-data"),
        ("get: {responses: {200: {content: {image/png: {}}}}}", "image/png"),
        ("get: {parameters: [{$ref: 'https://example.com/a.json#/p'}]}", "leaves the file"),
        ("get: {parameters: [{$ref: '#/nowhere'}]}", "points to nothing"),
        ("get: {parameters: [{$ref: '#/paths/~1other/get/parameters/0'}]}", "back to itself"),
        ("get: {parameters: [{name: a, in: query, schema: {type: file}}]}", "inputs is not valid"),
        ("get: {security: [{unknown: []}]}", "`unknown` is not defined"),
        ("get: {servers: [{url: /v1}]}", "--server"),
        ("get: {description: \"Be kind.\u{E0072}\u{E006D}\u{E0020}\u{E006D}\"}", "invisible"),
        ("trace: {}", "TRACE"),
    ] {
        let project = described();
        add_operation(&project, operation);
        project.run(IMPORT).ok().says("/other: ").says(cause).says("2 added").says("1 skipped");
        project.ok("build");
    }
}

#[test]
fn a_file_that_is_no_description_is_refused_with_the_cause() {
    for (text, cause) in [
        ("swagger: '2.0'", "Swagger 2"),
        ("openapi: 4.0.0", "3.0 or 3.1"),
        ("{\"openapi\": ", "not valid JSON or YAML"),
        ("openapi: 3.1\nwebhooks: {}", "no operation"),
    ] {
        Project::new().write("pets.yaml", text).run(IMPORT).fails().says("pets.yaml").says(cause);
    }
}

#[test]
fn a_credential_in_an_example_or_a_text_is_left_out() {
    let token = ["ghp", "_16C7e42F292c6912E7710c838347Ae178B4a"].concat();
    let project = described();
    project.edit(
        "pets.yaml",
        "example: Rex",
        &format!("example: {token}, description: Like {token}"),
    );
    project.run(IMPORT).ok().says("looks like a credential").never_says(&token);
    project.ok("release").holds_nowhere("skills", &token);
}

#[test]
fn outputs_past_the_frontmatters_limit_cost_no_skill() {
    let project = described();
    project.write("skillsite.toml", "[limits]\nfrontmatter_bytes = 4000");
    project.edit(
        "pets.yaml",
        "readOnly: true",
        &format!("readOnly: true, description: {}", "word ".repeat(900)),
    );
    project.run(IMPORT).ok().says("list-pets: `outputs` is only an outline").says("2 added");
    project.ok("build");
}

#[test]
fn ids_are_short_enough_distinct_and_never_another_skills() {
    let project = described();
    let long = "veryLong".repeat(10);
    add_operation(
        &project,
        &format!(
            "get: {{operationId: {long}A}}, put: {{operationId: {long}B}}, post: {{operationId: a_b}}, patch: {{operationId: aB}}"
        ),
    );
    project.skill("list-pets", "");
    let own = project.read(LIST);
    project.run(IMPORT).ok().says("another skill is called `list-pets`").says("5 added");
    assert_eq!(project.read(LIST), own);
    project.run(&format!("{IMPORT} --prefix zoo")).ok().says("Added zoo-list-pets").says("6 added");
    project.ok("build");
}

#[test]
fn operations_are_chosen_by_tag_or_name() {
    let project = described();
    project.run(&format!("{IMPORT} --dry-run")).ok().says("2 added");
    project.run(&format!("{IMPORT} --tag nope")).fails().says("no operation has the tag `nope`");
    assert!(!project.has(LIST));
    project.run(&format!("{IMPORT} --tag reading")).ok().says("Added list-pets").says("1 added");
    let args = ["import", "openapi", "pets.yaml", "--operation", "PUT /pets/{name}"];
    project.run_args(&args).ok().says("Added replace-pet").never_says("no longer");
}

#[test]
fn no_password_and_no_command_comes_along() {
    let project = described();
    project.edit("pets.yaml", "https://", "https://bob:sesame@");
    let parameter = "{name: api_key, in: query, required: true, example: sesame}";
    let description = r#""Is !`date`\n\n```!\ndate\n```""#;
    add_operation(
        &project,
        &format!("get: {{description: {description}, parameters: [{parameter}]}}"),
    );
    project.run(IMPORT).ok().says("3 added");
    for text in ["sesame", "!`", "```!"] {
        project.holds_nowhere("skills", text);
    }
    project.run(&format!("{IMPORT} --server https://bob:sesame@example.com")).exits(2);
}

#[test]
fn an_authorization_parameter_becomes_a_key() {
    let project = described();
    let parameter = "{name: authorization, in: header, required: true}";
    let operation = format!("get: {{operationId: me, security: [], parameters: [{parameter}]}}");
    add_operation(&project, &operation);
    let skill = project.ok(IMPORT).ok("build").json("dist/skills/me.json");
    let key = json!({"type": "header", "name": "Authorization", "env": "PETS_AUTHORIZATION"});
    assert_eq!(skill["endpoint"]["auth"], json!([key]));
    assert!(skill["inputs"]["properties"]["authorization"].is_null());
}
