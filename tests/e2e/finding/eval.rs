//! `eval`.

use serde_json::json;

use super::describe;
use crate::harness::Project;

const QUERIES: &str = r#"{"query": "merge two PDF files", "skills": ["pdf-merge"]}
{"query": "merge PDF forms", "skills": ["pdf-forms"]}
{"query": "summarise a spreadsheet", "skills": ["pdf-merge"]}
{"query": "walk the dog", "skills": []}
{"query": "sign PDF forms", "not": ["pdf-merge"]}
"#;

fn project() -> Project {
    let project = Project::new();
    let evals = "evals: {should_match: [merge these PDFs], should_not_match: [sign a PDF]}";
    describe(&project, "pdf-merge", "Merge PDF files and merge forms.", evals);
    describe(&project, "pdf-forms", "Fill in and sign a PDF.", "");
    project.write("queries.jsonl", QUERIES);
    project
}

#[test]
fn a_skills_own_requests_must_all_pass() {
    let project = project();
    project.run("eval").ok().prints("2 of 2").says("Not tested: 1 skill");
    project.edit("skills/pdf-merge/SKILL.md", "sign a PDF", "merge PDF forms");
    let failed = project.run("eval").fails().says("1 of 2 requests passed");
    failed.prints("merge PDF forms  not pdf-merge  pdf-merge");
    project.ok("eval --min-pass 0.5");
}

#[test]
fn a_file_of_queries_is_scored_and_its_confusions_are_named() {
    let project = project();
    let report = project.run("eval --queries queries.jsonl --format json").ok().json();
    assert_eq!((&report["requests"], &report["passed"]), (&json!(5), &json!(3)));
    // Of three wanted skills, one is first, one is second and one is not found.
    assert_eq!(report["hit_at_1"], 1.0 / 3.0);
    let ndcg = (1.0 + 1.0 / 3f64.log2()) / 3.0;
    assert!((report["ndcg_at_5"].as_f64().unwrap() - ndcg).abs() < 1e-9);
    assert_eq!(
        report["confused"],
        json!([{"wanted": "pdf-forms", "found": "pdf-merge", "requests": 1}])
    );
    assert_eq!(report["failures"][1]["found"], json!([]));
}

#[test]
fn it_fails_under_a_threshold() {
    let project = project();
    for (flags, code) in [
        ("--min-pass 0.6", 0),
        ("--min-pass 0.61", 1),
        ("--min-ndcg 0.54", 0),
        ("--min-ndcg 0.55", 1),
        ("--min-pass 60", 2),
    ] {
        project.run(&format!("eval --queries queries.jsonl {flags}")).exits(code);
    }
}

#[test]
fn against_compares_two_wordings_on_the_same_requests() {
    let project = project();
    let compare = "eval --queries queries.jsonl --against dist --format json";
    let same = project.ok("build").run(compare).ok().json();
    assert_eq!(same["against"]["ndcg_at_5"], same["ndcg_at_5"]);

    project.edit("skills/pdf-merge/SKILL.md", "evals:", "trigger_keywords: [spreadsheet]\nevals:");
    let better = project.run(compare).ok().json();
    assert_eq!((&better["passed"], &better["against"]["passed"]), (&json!(4), &json!(3)));
    assert_eq!(better["against"]["gained"][0]["query"], "summarise a spreadsheet");

    project.ok("build").edit("skills/pdf-merge/SKILL.md", "[spreadsheet]", "[join]");
    let worse = project.run("eval --queries queries.jsonl --against dist").fails();
    worse.says("4 passed on dist, and only 3 here").prints("Lost: these pass only on dist");
}

#[test]
fn a_file_as_people_save_or_type_it_gives_the_same_report() {
    let project = project();
    let report = || project.run("eval --queries queries.jsonl").ok().stdout;
    let clean = report();
    let windows = format!("\u{FEFF}{}\r\n\r\n", QUERIES.replace('\n', "\r\n"));
    let respelled = QUERIES.replace("query", "Request").replace("skills", "tools");
    for saved in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        respelled.replace(r#"["pdf-merge"]"#, r#""PDF_Merge""#).into_bytes(),
    ] {
        project.write("queries.jsonl", saved);
        assert_eq!(report(), clean);
    }
}

#[test]
fn a_line_that_cannot_be_used_is_named() {
    let project = project();
    for (line, cause) in [
        ("merge files,pdf-merge", "it is not a JSON object"),
        (r#"{"skills": []}"#, "it has no `query`"),
        (r#"{"query": "a", "skils": ["pdf-merge"]}"#, "it has neither `skills` nor `not`"),
        (r#"{"query": "a", "skills": [7]}"#, "7 is not a skill's id"),
        (
            r#"{"query": "a", "not": "pdf-form"}"#,
            r#"there is no skill "pdf-form"; did you mean pdf-forms?"#,
        ),
        (&"x".repeat(2 << 20), "the line is over 1048576 bytes"),
    ] {
        project.write("queries.jsonl", format!("{QUERIES}\n{line}"));
        project
            .run("eval --queries queries.jsonl")
            .fails()
            .says(&format!("queries.jsonl:7: {cause}"));
    }
}

#[test]
fn having_nothing_to_try_is_no_success() {
    let project = Project::new();
    project.skill("a", "").run("eval").fails().says("no skill has any `evals`");
    project.write("empty", "\n").run("eval --queries empty").fails().says("empty holds no request");
    project
        .write("skills/b/SKILL.md", "No header.")
        .run("eval")
        .fails()
        .says("no request was tried");
}
