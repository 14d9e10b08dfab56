//! What a skill's page says.

use super::{between, page, site_with_a_structured_skill, text_of};
use crate::harness::Project;

fn section(html: &str, anchor: &str) -> String {
    text_of(between(html, &format!("id=\"skill.{anchor}\""), "</section>"))
}

#[test]
fn each_field_has_its_section() {
    let html = page(&site_with_a_structured_skill(), "file-read");
    for (anchor, expected) in [
        (
            "when",
            "When to use Use it when 用户提供了文件路径 Not when 文件在远程服务器 Keywords 读取",
        ),
        (
            "inputs",
            "Inputs Name Type Description mode required string \
             path required string 文件的路径 Example \"/data/a.txt\" \
             encoding string One of \"utf-8\" \"gbk\" Default \"utf-8\" \
             ranges object[] first required integer Multiple of 2",
        ),
        ("outputs", "Outputs Name Type Description content string 文件的内容"),
        ("steps", "Steps 检查 path 是否存在 Expected 得到布尔值 Skill read@^1 Expected 得到字符串"),
        (
            "examples",
            r#"Examples Input { "mode": "text", "path": "/data/a.txt" } Output { "content": "季度报告" }"#,
        ),
        ("failures", "Failure modes If Then 文件不存在 请用户检查路径 没有权限 请用户授权"),
        ("permissions", "What it may do Side effects no"),
    ] {
        assert_eq!(section(&html, anchor), expected);
    }
    assert!(section(&html, "files").ends_with("flow.svg 62 B"));
    assert!(html.contains(r#"<div class="content" lang="zh">"#));
}

#[test]
fn a_tool_shows_its_endpoint_and_errors() {
    let project = Project::new();
    let fields = "endpoint: {url: api/a, method: GET, retries: 2, timeouts: {hard: 3s}}
error_codes: [{code: 429, meaning: Too fast, action: Wait}]
outputs: string[]";
    project.skill("a", fields).ok("build");
    let html = page(&project, "a");
    assert_eq!(
        section(&html, "endpoint"),
        "Endpoint Request GET api/a Cut off after 3,000 ms Retries 2"
    );
    assert_eq!(section(&html, "errors"), "Error codes Code Meaning Then 429 Too fast Wait");
    assert_eq!(section(&html, "outputs"), "Outputs string[]");
    assert!(html.contains("\ncall: GET api/a\n"));
}

#[test]
fn a_tool_shows_its_command() {
    let project = Project::new();
    let fields = "command: {script: run.sh, arguments: [--json], timeouts: {hard: 3s}}";
    project.skill("a", fields).write("skills/a/run.sh", "#!/bin/sh\ncat\n").ok("build");
    assert_eq!(
        section(&page(&project, "a"), "command"),
        "Command Runs run.sh --json Cut off after 3,000 ms"
    );
}

#[test]
fn the_facts_give_the_cost_and_the_dependencies() {
    let project = site_with_a_structured_skill();
    let tokens = &project.json("dist/skills/file-read.json")["tokens"];
    let html = page(&project, "file-read");
    let facts = between(&html, r#"<div class="facts">"#, "</dl>");
    let text = text_of(facts);
    assert!(text.starts_with(&format!("Raw SKILL.md JSON Cost about {tokens} tokens")), "{text}");
    assert!(text.ends_with("2030-02-01 Licence MIT Access read Depends on audit@^1 read@^1"));
    for href in ["../../skills/file-read/2.0.0/SKILL.md", "../audit/", "../read/"] {
        assert!(facts.contains(&format!("href=\"{href}\"")), "{href}");
    }
}

#[test]
fn a_page_names_itself_to_agents() {
    let project = site_with_a_structured_skill();
    let document = project.json("dist/skills/file-read.json");
    let digest = document["digest"].as_str().unwrap();
    let change = &project.json("dist/skills/file-read/versions.json")["versions"][0]["changes"][0];
    let change = change["summary"].as_str().unwrap();
    let html = page(&project, "file-read");
    assert!(html.contains(r#"<meta name="page-id" content="skill:file-read:v2">"#));
    assert_eq!(
        between(&html, "\nAGENT-BRIEF\n", "\nAGENT-BRIEF-END\n"),
        format!(
            "page: skill:file-read:v2
version: 2.0.0
status: active
updated: 2030-02-01
digest: {digest}
summary: 读取指定路径的文本文件并返回其内容
breaking change: {change}
endpoints:
  ../../skills/file-read/2.0.0/SKILL.md : the instructions
  ../../skills/file-read/2.0.0.json : the same as JSON
  ../../skills/file-read/examples.json : the examples
  ../../skills/file-read/versions.json : every version"
        )
    );
    assert!(between(&html, "<footer>", "</footer>").contains(digest));
}

#[test]
fn the_history_says_what_changed_and_what_is_going() {
    let project = site_with_a_structured_skill();
    let history = section(&page(&project, "file-read"), "versions");
    let (newer, older) = history.split_once(" breaking ").unwrap();
    assert!(newer.starts_with("Versions 2.0.0 latest 2030-02-01") && newer.contains("mode"));
    assert!(older.ends_with(
        "1.0.0 deprecated 2030-01-01 SKILL.md JSON Use file-read@^2.0.0 instead. It retires on 2030-03-03 ."
    ));

    let banner = |id| text_of(between(&page(&project, id), r#"role="note">"#, "</p>"));
    assert_eq!(
        banner("old-reader"),
        "Deprecated. Use file-read instead. It retires on 2099-01-01 . Reason: Slow"
    );
    assert_eq!(banner("gone"), "Retired. Use read instead. Gone since 2030-02-01 .");
    assert!(!page(&project, "gone").contains("gone work"));
    assert!(!page(&project, "file-read").contains("banner"));
}

#[test]
fn a_skill_with_only_a_prerelease_has_a_page_and_no_row() {
    let project = Project::new();
    project.skill("beta", "version: 1.0.0-beta.1").ok("build");
    let html = page(&project, "beta");
    assert!(html.contains("Prerelease.") && html.contains("beta/1.0.0-beta.1/SKILL.md"));
    assert!(text_of(&project.read("dist/browse/index.html")).contains(" 0 skills "));
}

#[test]
fn commands_name_the_base_url_and_only_the_outputs_that_exist() {
    let project = Project::new();
    let commands = || text_of(between(&page(&project, "a"), r#"class="install""#, "</section>"));
    project.skill("a", "").ok("build --base-url https://example.com/s");
    assert_eq!(
        commands(),
        "skillsite install https://example.com/s a npx skills add https://example.com/s --skill a \
         claude plugin marketplace add https://example.com/s/marketplace.json; \
         claude plugin install a@example-com-s curl https://example.com/s/skills/a.json"
    );
    project.write("skillsite.toml", "[outputs]\ndiscovery = false\n").ok("build");
    assert_eq!(commands(), "skillsite install SITE a curl SITE /skills/a.json");
}

#[test]
fn a_page_stays_as_it_is_when_other_skills_change() {
    let project = Project::new();
    project.skill("kept", "tags: [x]").skill("edited", "").skill("removed", "").ok("build");
    let before = page(&project, "kept");
    project.skill("edited", "tags: [x]\ndepends_on: {kept: '*'}").skill("added", "");
    project.remove("skills/removed").ok("build");
    assert_eq!(page(&project, "kept"), before);
    assert!(!project.has("dist/browse/removed"));
}
