//! A description just within each limit is imported, and one just past it is refused by name.

use std::fs::File;

use serde_json::{Map, Value, json};

use crate::harness::{Project, Run};

/// Imports one operation with this request body.
fn import(body: Value, components: Value) -> (Project, Run) {
    let description = json!({
        "openapi": "3.1.0",
        "servers": [{"url": "https://example.com"}],
        "paths": {"/a": {"post": {"operationId": "a", "requestBody": body}}},
        "components": components,
    });
    let project = Project::new();
    let run = project.write("a.json", description.to_string()).run("import openapi a.json");
    (project, run)
}

fn body(schema: Value) -> Value {
    json!({"content": {"application/json": {"schema": schema}}})
}

#[test]
fn one_all_of_may_join_200_schemas() {
    let joined = |count: usize| {
        let mut parts = vec![json!({"type": "object"}); count - 4];
        parts.push(json!({"allOf": [{"properties": {"serial": {"readOnly": true}}}]}));
        parts.push(json!({"required": ["serial"]}));
        import(body(json!({"allOf": parts})), json!({}))
    };
    let (project, run) = joined(200);
    run.ok();
    project.holds_nowhere("skills", "serial");
    joined(201).1.fails().says("too large");
}

#[test]
fn a_reference_may_take_32_steps() {
    let reference = |to: usize| json!({"$ref": format!("#/components/requestBodies/b{to}")});
    let chain = |steps: usize| {
        let mut bodies: Map<_, _> =
            (1..steps).map(|at| (format!("b{at}"), reference(at + 1))).collect();
        bodies.insert(format!("b{steps}"), body(json!({"type": "object"})));
        import(reference(1), json!({"requestBodies": bodies})).1
    };
    chain(32).ok();
    chain(33).fails().says("requestBodies/b1").says("over 32 steps");
}

#[test]
fn a_description_over_128_mib_is_refused_unread() {
    let project = Project::new();
    File::create(project.path("a.json")).unwrap().set_len((128 << 20) + 1).unwrap();
    project.run("import openapi a.json").fails().says("a.json is larger than");
    assert!(!project.has("skills"));
}
