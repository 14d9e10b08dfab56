//! JSON, GitHub annotations and SARIF, with a path and a message that hold each one's syntax.

use serde_json::json;

use crate::harness::Project;

const FILE: &str = "skills/50%, ::x/a/SKILL.md";
const KEY: &str = r"<script>{{ }}%0A[x](javascript:y)\n::error::\e[2J";

fn project() -> Project {
    let project = Project::new();
    project.write(FILE, crate::harness::skill("a", &format!("metadata:\n  \"{KEY}\": 1")));
    project
}

#[test]
fn json_gives_each_part_of_a_finding() {
    let project = Project::new();
    project.skill("a", "licence: MIT").write("skills/a/.env", "");
    let report = project.run("check --format json").ok().json();
    assert_eq!([&report["errors"], &report["warnings"], &report["notes"]], [0, 1, 1]);
    assert_eq!(report["diagnostics"][0]["line"], json!(null));
    let expected = json!({
        "rule": "mistyped-key", "level": "warning", "file": "skills/a/SKILL.md", "line": 4, "column": 1,
        "source_line": "licence: MIT", "fix": "write `license`", "fixable": false,
        "message": "`licence` is not a known key; did you mean `license`?",
    });
    assert_eq!(report["diagnostics"][1], expected);
}

#[test]
fn a_clean_source_gives_an_empty_report_in_every_format() {
    let project = Project::new();
    project.skill("a", "");
    assert_eq!(project.run("check").ok().stdout, "");
    assert_eq!(project.run("check --format github").ok().stdout, "");
    assert_eq!(project.run("check --format json").ok().json()["diagnostics"], json!([]));
    assert_eq!(project.run("check --format sarif").ok().json()["runs"][0]["results"], json!([]));
}

#[test]
#[cfg(unix)]
fn an_annotation_is_one_line_whatever_the_text() {
    let project = project();
    let expected = "::warning file=skills/50%25%2C %3A%3Ax/a/SKILL.md,line=5,col=56,title=standard-field::\
        `metadata.<script>{{ }}%250A[x](javascript:y) ::error::\u{FFFD}[2J` is read as 1, and must be text\
        %0Afix: write \"1\"\n";
    assert_eq!(project.run("check --format github").ok().stdout, expected);
    let absolute = project.path("skills").canonicalize().unwrap();
    let run = project.run_args(&["check", absolute.to_str().unwrap(), "--format", "github"]);
    assert_eq!(run.ok().stdout, expected);
}

#[test]
#[cfg(unix)]
fn sarif_has_no_placeholder_or_link_of_the_users() {
    let report = project().run("check --strict --format sarif").fails().json();
    let (run, result) = (&report["runs"][0], &report["runs"][0]["results"][0]);
    assert_eq!(report["version"], "2.1.0");
    assert_eq!(
        [&run["tool"]["driver"]["rules"][0]["id"], &result["ruleId"]],
        ["standard-field"; 2]
    );
    assert_eq!(result["level"], "error");
    let place = json!({
        "artifactLocation": {"uri": "skills/50%25%2C%20%3A%3Ax/a/SKILL.md"},
        "region": {"startLine": 5, "startColumn": 56},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let text = result["message"]["text"].as_str().unwrap();
    assert!(text.contains(r"<script>{{{{ }}}}%0A\[x\](javascript:y)"), "{text}");
}

#[test]
#[cfg(unix)]
fn text_and_json_cannot_steer_a_terminal() {
    let project = project();
    project.run("check").ok().prints("<script>{{ }}").never_says("\x1b").never_says("\n::error");
    let run = project.run("check --format json").ok().never_says("\x1b");
    assert_eq!(run.json()["diagnostics"][0]["file"], FILE);
}
