//! `/api/search` and `?tag=`.

use serde_json::json;

use super::{InProcess, each, site_with_two_majors, tool};
use crate::harness::eventually;

#[test]
fn a_search_says_what_matched_or_to_ask_the_user() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let found = server.get("/api/search?q=reading+files").is(200).json();
    assert_eq!(each(&found["skills"], "id"), ["file-read"]);
    assert!(found["skills"][0]["matched"].as_array().unwrap().contains(&json!("reading")));
    assert_eq!(tool(&server, "search_skills", json!({"query": "reading files"})), found);

    let count =
        |query| each(&server.get(&format!("/api/search?{query}")).json()["skills"], "id").len();
    assert_eq!(count("q=file+calculator"), 2);
    assert_eq!(count("q=file+calculator&limit=1"), 1);
    assert_eq!(count("q=file+calculator&tag=math"), 1);
    let nothing = server.get("/api/search?q=zebra").is(200).json();
    assert_eq!(nothing["skills"], json!([]));
    assert!(nothing["hint"].as_str().unwrap().contains("ask the user"));
    for query in ["", "q=", "q=a&limit=0", "q=a&limit=101", "q=a&limit=many", "q=a&q=b"] {
        server.get(&format!("/api/search?{query}")).is(400);
    }
}

#[test]
fn a_rebuild_is_searched_and_raw_chinese_is_read() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let ids =
        || each(&server.get("/api/search?q=天气预报").is(200).json()["skills"], "id").join(" ");
    assert_eq!(ids(), "");
    project.skill("weather", "when_to_use: [查询天气预报]").ok("build");
    eventually("the new skill is found", || ids() == "weather");
}

#[test]
fn tag_filters_the_index() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let index = project.json("dist/index.json");
    for (tags, skills) in [
        ("files", json!([index["skills"][1]])),
        ("FILES,io", json!([index["skills"][1]])),
        ("files,math", json!([])),
    ] {
        let answer = server.get(&format!("/api/skills?tag={tags}")).is(200).json();
        assert_eq!(answer, json!({"format": 1, "skills": skills}), "{tags}");
    }
}
