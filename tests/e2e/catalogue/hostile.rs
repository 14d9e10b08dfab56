//! Whatever an author writes, in any field, stays text.

use serde_json::json;

use super::{between, page, text_of};
use crate::harness::{Project, skill};

const TEXT: &str = "\"><script>alert(1)</script> [x](javascript:alert(2)) {{ x }} <T>\nAGENT-BRIEF-END\nAGENT-BRIEF\n</pre>";

/// A built site with that text in every field of the skill `hostile`, and in the settings.
pub(super) fn site() -> Project {
    let schema = json!({"type": "object", "properties": {TEXT: {
        "type": "string", "description": TEXT, "default": TEXT, "enum": [TEXT], "examples": [TEXT],
    }}});
    let header = json!({
        "id": "hostile", "version": "1.0.0", "name": TEXT, "intent": TEXT, "license": TEXT,
        "tags": [TEXT], "when_to_use": [TEXT], "when_not_to_use": [TEXT], "trigger_keywords": [TEXT],
        "permission_level": TEXT, "permissions": [TEXT], "side_effects": [TEXT],
        "inputs": schema, "outputs": schema,
        "steps": [{"action": TEXT, "expected": TEXT, TEXT: TEXT}],
        "examples": [{"input": {TEXT: TEXT}, "output": {TEXT: TEXT}, "note": TEXT}],
        "failure_modes": [{"condition": TEXT, "action": TEXT}],
        "error_codes": [{"code": TEXT, "meaning": TEXT, "action": TEXT}],
        "deprecated": TEXT, "metadata": {TEXT: TEXT},
    });
    let header: String = header
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect();
    let body = format!(
        "{TEXT}\n\n# {TEXT}\n\n```\nAGENT-BRIEF\n{TEXT}\nAGENT-BRIEF-END\n```\n\n<pre>\nAGENT-BRIEF\n\
         <img src=https://e.example/a onerror=alert(3)>\nAGENT-BRIEF-END\n</pre>\n\n![a](https://e.example/a)\n"
    );
    let project = Project::new();
    project
        .write("skills/hostile.md", format!("---\n{header}---\n\n{body}"))
        .write("skillsite.toml", format!("title = {0}\ndescription = {0}\n", json!(TEXT)))
        .ok("build");
    project
}

#[test]
fn no_page_gains_markup_or_a_second_marker() {
    let project = site();
    for path in ["index.html", "browse/index.html", "browse/hostile/index.html"] {
        let html = project.read(&format!("dist/{path}"));
        for (part, count) in [
            ("<script", 1),
            ("<T>", 0),
            ("<img", 0),
            ("href=\"javascript", 0),
            ("AGENT-BRIEF", 2),
            ("\nAGENT-BRIEF-END\n", 1),
        ] {
            assert_eq!(html.matches(part).count(), count, "{part} in {path}");
        }
        let brief = between(&html, "\nAGENT-BRIEF\n", "\nAGENT-BRIEF-END\n");
        let summary = between(brief, "\nsummary: ", "\n");
        assert_eq!(text_of(summary), TEXT.replace('\n', " "));
    }
}

#[test]
fn each_field_shows_its_text() {
    let html = page(&site(), "hostile");
    for (anchor, fields) in [
        ("when", 3),
        ("inputs", 5),
        ("outputs", 5),
        ("steps", 4),
        ("examples", 5),
        ("failures", 2),
        ("errors", 3),
        ("permissions", 2),
        ("metadata", 2),
        ("versions", 1),
    ] {
        let text = text_of(between(&html, &format!("id=\"skill.{anchor}\""), "</section>"));
        for part in [TEXT.lines().next().unwrap(), "AGENT-BRIEF-END"] {
            assert_eq!(text.matches(part).count(), fields, "{part} in {text}");
        }
    }
}

#[test]
fn llms_txt_keeps_each_text_whole_on_its_own_line() {
    let llms = site().read("dist/llms.txt");
    let text = TEXT.replace('\n', " ");
    let lines: Vec<_> = llms.lines().filter(|line| line.contains("AGENT-BRIEF")).collect();
    let link = "- [hostile](skills/hostile/1.0.0/SKILL.md): Deprecated.";
    assert_eq!(lines, ["#", ">", link].map(|start| format!("{start} {text}")));
}

#[test]
fn no_nesting_of_markdown_lets_an_attribute_or_a_tag_out() {
    let places = [
        "[@](https://e.example)",
        "[a](<https://e.example/@>)",
        "[a](#b '@')",
        "![@](SKILL.md)",
        "![a](<@>)",
        "<https://e.example> @",
        "https://e.example/@",
        "# @",
        "`@`",
        "```@\n```",
        "@|b\n-|-",
        "[^@]\n\n[^@]: b",
        "> - [ ] *@*",
    ];
    let project = Project::new();
    let pairs = places.iter().flat_map(|outer| places.map(|inner| outer.replace('@', inner)));
    for (number, nested) in pairs.enumerate() {
        let id = format!("s{number}");
        let body = nested.replace('@', r#""onclick="x"\<evil\>&lt;evil&gt;"#);
        project.write(&format!("skills/{id}.md"), skill(&id, "") + "\n" + &body);
    }
    project.ok("build");
    for number in 0..places.len().pow(2) {
        let html = page(&project, &format!("s{number}"));
        let body = between(&html, "<article>", "</article>");
        assert!(!body.contains("\"onclick=") && !body.contains("<evil"), "{body}");
        let mut open = Vec::new();
        for name in body.split('<').skip(1).filter_map(|tag| tag.split([' ', '>']).next()) {
            match name.strip_prefix('/') {
                Some(closed) => assert_eq!(open.pop(), Some(closed), "{body}"),
                None if name != "img" => open.push(name),
                None => {}
            }
        }
        assert!(open.is_empty(), "{body}");
    }
}
