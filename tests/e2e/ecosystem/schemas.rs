//! The JSON Schemas and openapi.json, against the files that they describe.

use serde_json::{Value, json};

use super::{corpus, examples, released, text};
use crate::harness::{Project, repository};

fn validator(project: &Project, name: &str) -> jsonschema::Validator {
    let schema = project.json(&format!("dist/schema/{name}.json"));
    let options = jsonschema::options().should_validate_formats(true);
    options.should_ignore_unknown_formats(false).build(&schema).unwrap()
}

fn assert_fits_its_schemas(project: &Project) {
    let [frontmatter, index, cues, manifest, versions, examples, problem, document] =
        ["frontmatter", "index", "cues", "manifest", "versions", "examples", "problem", "document"]
            .map(|name| validator(project, name));
    let packages = validator(project, "packages");
    let words = validator(project, "words");
    for (path, bytes) in project.files("dist") {
        let json = || serde_json::from_slice::<Value>(&bytes).unwrap();
        let header = || skillsite_frontmatter::to_json(str::from_utf8(&bytes).unwrap());
        let (schema, value) = match path.split('/').collect::<Vec<_>>()[..] {
            ["index.json"] => (&index, json()),
            ["cues.json"] => (&cues, json()),
            ["packages.json"] => (&packages, json()),
            ["words.json"] => (&words, json()),
            ["manifest.json"] => (&manifest, json()),
            ["skills", _, "versions.json"] => (&versions, json()),
            ["skills", _, "examples.json"] => (&examples, json()),
            ["skills", _, _, "SKILL.md"] => (&frontmatter, json!(header().unwrap())),
            ["skills", name] | ["skills", _, name] if name.ends_with(".json") => {
                (if json()["status"] == 410 { &problem } else { &document }, json())
            }
            _ => continue,
        };
        schema.validate(&value).unwrap_or_else(|error| panic!("{path}: {error}"));
        assert!(!schema.is_valid(&json!({"other": 1})), "the schema of {path} takes anything");
    }
}

#[test]
fn every_document_fits_its_schema() {
    assert_fits_its_schemas(examples().ok("build"));
    let project = released();
    assert_fits_its_schemas(project.ok("retire file-read@1.2.0").ok("deprecate notes").ok("build"));
    let hits = project.serve("").get("/api/search?q=notes").json();
    assert_eq!(hits["skills"][0]["id"], "notes");
    validator(&project, "search").validate(&hits).unwrap();
}

#[test]
#[ignore = "needs the shared corpus"]
fn every_public_skill_fits_the_schemas() {
    corpus().for_each(|project| assert_fits_its_schemas(&project));
}

#[test]
fn the_frontmatter_schema_takes_what_the_reader_takes() {
    let project = Project::new();
    let schema = validator(project.skill("a", "").ok("build"), "frontmatter");
    let fits = |text: &str| schema.is_valid(&json!(skillsite_frontmatter::to_json(text).unwrap()));
    assert!(fits(&std::fs::read_to_string(repository("skills/choose-version.md")).unwrap()));
    project.skill("other", "version: 1.0.0").write("skills/a/run.sh", "cat");
    for (fields, is_right) in [
        ("version: 1.10\ntags: a, b\nwhen_to_use: Asked\nside_effects: none", true),
        ("steps: [Do it, {action: Check}]\nfailure_modes: [It fails]", true),
        ("error_codes: {429: Wait}\ndepends_on: {other: 1}", true),
        ("error_codes: [{code: 429, action: Wait}]\ndeprecated: true\nsunset: 2999-01-01", true),
        ("endpoint: {url: /a, timeouts: {soft: 2s, hard_ms: 5000}}", true),
        ("endpoint: {method: GET}", false),
        ("endpoint: {url: /a, timeouts: {soft: 2}}", false),
        ("command: {script: ./run.sh, arguments: [-n, 1], timeouts: {hard: 2s}}", true),
        ("command: {arguments: [-n]}", false),
        ("context_budget: many", false),
        ("sunset: soon", false),
        ("tags: {a: b}", false),
    ] {
        let run = project.skill("a", fields).run("build");
        let is_read = run.code == Some(0) && project.json("dist/skills/a.json")["extra"].is_null();
        assert_eq!(
            (fits(&project.read("skills/a/SKILL.md")), is_read),
            (is_right, is_right),
            "{fields}"
        );
    }
}

#[test]
fn every_link_in_openapi_json_leads_somewhere() {
    let project = Project::new();
    project.skill("a", "").ok("build --base-url https://example.com/team/");
    let (api, json) = (project.json("dist/openapi.json"), project.read("dist/openapi.json"));
    assert_eq!(api["servers"], json!([{"url": "https://example.com/team"}]));
    let links: Vec<&str> = json.split(r##""$ref":"#"##).skip(1).collect();
    assert!(links.len() > 100);
    for pointer in links.iter().flat_map(|rest| rest.split('"').next()) {
        assert!(api.pointer(pointer).is_some(), "{pointer}");
    }
}

#[test]
fn the_pattern_for_a_range_agrees_with_the_resolver() {
    const FORGIVEN: [&str; 5] =
        [">=1.2.0\t<2.0.0", "1.2+b", "1.2.x-beta", "~=1.2", "9007199254740991.0.0"];
    let project = Project::new();
    let api = project.skill("a", "").ok("build").json("dist/openapi.json");
    let schema =
        jsonschema::validator_for(&api["components"]["parameters"]["range"]["schema"]).unwrap();
    let cases = repository("crates/skillsite-model/tests/data/ranges.jsonl");
    for line in std::fs::read_to_string(cases).unwrap().lines().skip(1) {
        let case: Value = serde_json::from_str(line).unwrap();
        let range = text(&case["range"]);
        let is_valid = range.parse::<skillsite_model::Range>().is_ok();

        assert_eq!(
            schema.is_valid(&case["range"]),
            is_valid && !FORGIVEN.contains(&range),
            "{range:?}"
        );
    }
}
