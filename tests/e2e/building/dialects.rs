//! The three dialects, and files as people really save and type them.

use serde_json::json;

use super::{STRUCTURED, listed};
use crate::harness::{Project, skill};

#[test]
fn an_agent_skill_is_published_as_written() {
    let project = Project::new();
    project.skill("notes", "requires: [numpy]\nmetadata: {version: v1.10, team: docs}").ok("build");
    let document = project.json("dist/skills/notes/1.10.0.json");
    assert_eq!(document["intent"], "Do notes work. Use when asked to.");
    assert_eq!(document["detail"], "The body of notes.");
    assert_eq!(document["extra"]["requires"], json!(["numpy"]));
    assert_eq!(
        project.read("dist/skills/notes/1.10.0/SKILL.md"),
        project.read("skills/notes/SKILL.md")
    );
}

#[test]
fn a_structured_skill_gets_schemas_and_a_standard_header() {
    let project = Project::new();
    project.write("skills/deep/line-count.md", STRUCTURED).ok("build");
    let document = project.json("dist/skills/line-count.json");
    assert_eq!((&document["name"], &document["version"]), (&json!("统计行数"), &json!("1.10.0")));
    assert_eq!(
        document["inputs"],
        json!({"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string", "examples": ["notes.txt"]},
            "skip_blank": {"type": "boolean", "default": false},
        }})
    );
    assert_eq!(document["steps"], json!([{"action": "打开 path", "expected": "得到文件句柄"}]));
    assert_eq!(document["detail"], "最后一行没有换行符也算一行。");
    assert_eq!(project.json("dist/skills/line-count/examples.json"), document["examples"]);

    let published = project.read("dist/skills/line-count/1.10.0/SKILL.md");
    assert!(published.starts_with("---\nname: line-count\ndescription: "), "{published}");
    for text in ["文件是二进制的", "skip_blank", "得到文件句柄", "请用户检查路径", "**没有**"]
    {
        assert!(published.contains(text), "{text} is not in {published}");
    }
}

#[test]
fn a_tool_takes_each_spelling_of_its_schemas() {
    let project = Project::new();
    let schema = json!({"type": "object", "properties": {"a": {"type": "number"}}});
    project
        .skill("one", &format!("input_schema: {schema}\noutput_schema: {schema}"))
        .skill("two", &format!("parameters: {schema}\nreturns: {schema}"))
        .ok("build");
    for id in ["one", "two"] {
        let document = project.json(&format!("dist/skills/{id}.json"));
        assert_eq!([&document["inputs"], &document["outputs"]], [&schema; 2]);
    }
}

#[test]
fn every_way_of_saving_gives_the_same_dist() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect()
    };
    for clean in [STRUCTURED, &skill("notes", "tags: [é]")] {
        let build = |bytes: &[u8]| {
            Project::new().write("skills/notes/SKILL.md", bytes).ok("build").files("dist")
        };
        let expected = build(clean.as_bytes());
        let crlf = clean.replace('\n', "\r\n");
        for (how, saved) in [
            ("CRLF", crlf.clone().into_bytes()),
            ("CR", clean.replace('\n', "\r").into_bytes()),
            ("BOM", format!("\u{FEFF}{clean}").into_bytes()),
            ("UTF-16LE", utf16(&crlf, u16::to_le_bytes)),
            ("UTF-16BE", utf16(clean, u16::to_be_bytes)),
            ("blank lines first", format!("\n  \n{clean}").into_bytes()),
            ("spaces after fences", clean.replace("---\n", "--- \n").into_bytes()),
        ] {
            assert!(build(&saved) == expected, "{how} changes dist");
        }
    }
}

#[test]
fn keys_in_another_case_and_a_string_for_a_list_read_the_same() {
    let project = Project::new();
    let text = "---\nName: notes\nDESCRIPTION: Take notes.\nwhenToUse: A meeting starts\nTags: a, b\n---\n";
    project.write("skills/notes/skill.MD", text).ok("build");
    let document = project.json("dist/skills/notes.json");
    assert_eq!(document["when_to_use"], json!(["A meeting starts"]));
    assert_eq!(document["tags"], json!(["a", "b"]));
    let published = project.read("dist/skills/notes/0.0.0/SKILL.md");
    assert!(published.starts_with("---\nname: notes\ndescription: Take notes.\n"), "{published}");
}

#[test]
fn a_repair_changes_only_the_broken_value() {
    let project = Project::new();
    let text =
        "---\nname: notes  # short\ndescription: Take notes. Use when: asked\n---\nBody: x\n";
    project.write("skills/notes/SKILL.md", text).run("build").ok().says("unquoted-value");
    assert_eq!(
        project.read("dist/skills/notes/0.0.0/SKILL.md"),
        text.replace("Take notes. Use when: asked", "\"Take notes. Use when: asked\"")
    );
    project.run("build --strict").fails().says("skills/notes/SKILL.md:3:14");
}

#[test]
fn one_of_our_keys_in_another_shape_is_kept_with_a_warning() {
    let project = Project::new();
    project.skill("notes", "depends_on: [numpy, pandas]").run("build").ok().says("field-shape");
    assert_eq!(project.json("dist/skills/notes.json")["extra"]["depends_on"][1], "pandas");
}

#[test]
fn ids_and_versions_are_read_as_typed() {
    let project = Project::new();
    for (folder, header) in [
        ("a", "name: pdfTools\nversion: \"2\""),
        ("b", "name: web_search\nversion: v1.2.3+build.7"),
        ("from-folder", "name: A Long Title\nversion: 1.10"),
        ("中文", "name: Deep Research!"),
    ] {
        let text = format!("---\n{header}\ndescription: Do it.\n---\n");
        project.write(&format!("skills/{folder}/SKILL.md"), text);
    }
    assert_eq!(
        listed(project.ok("build")),
        ["deep-research@0.0.0", "from-folder@1.10.0", "pdf-tools@2.0.0", "web-search@1.2.3"]
    );
    assert!(project.read("dist/skills/pdf-tools/2.0.0/SKILL.md").contains("name: pdf-tools\n"));
}

#[test]
fn all_errors_come_at_once_with_place_line_and_fix() {
    let project = Project::new();
    project
        .write("skills/a/SKILL.md", "---\nname: a\ndescripton: Do it.\n---\n")
        .write("skills/b/SKILL.md", "---\nname: b\ndescription：Do it.\nx: 1\n---\n")
        .write("skills/c/SKILL.md", b"---\nname: c\ndescription: caf\xe9\n---\n")
        .write("skills/d.md", STRUCTURED.replace("type: boolean", "type: boolen"))
        .write("skills/e/SKILL.md", "# No header\n");
    (project.run("build").fails())
        .says("did you mean `description` where it says `descripton`?")
        .says("skills/b/SKILL.md:3:12")
        .says("description：Do it.")
        .says("write an ASCII colon")
        .says("skills/c/SKILL.md:3:17")
        .says("save the file as UTF-8")
        .says("`boolen` is not a type; did you mean `boolean`?")
        .says("skills/e/SKILL.md:1:1")
        .says("5 errors");
    assert!(!project.has("dist"));
}

#[test]
fn a_banner_before_the_frontmatter_is_published_after_it() {
    let (project, banner) = (Project::new(), "<!-- Generated.\n     Do not edit. -->\n");
    let text = skill("notes", "version: 1.0.0");
    project.write("skills/notes/SKILL.md", format!("{banner}\n{text}"));
    for command in ["build", "release"] {
        let published = project.ok(command).ok("build").read("dist/skills/notes/1.0.0/SKILL.md");
        assert_eq!(published, text.replace("\n---\n", &format!("\n---\n{banner}")));
    }
}

#[test]
fn lists_keep_what_was_typed() {
    let project = Project::new();
    let cases = ["\"中文\": 说明", "Says: \"hi\"", "Ends with:", "Fix issue #12"];
    let more =
        format!("tags: [甲，乙, c]\npermissions: [#a, #b]\nwhen_to_use:\n- {}", cases.join("\n- "));
    let document = project.skill("notes", &more).ok("build").json("dist/skills/notes.json");
    assert_eq!(document["when_to_use"], json!(cases));
    assert_eq!(
        [&document["tags"], &document["permissions"]],
        [&json!(["甲", "乙", "c"]), &json!(["#a", "#b"])]
    );
}

#[test]
fn a_pasted_colour_code_is_named() {
    Project::new().skill("a", "\u{1B}[1mnote: bold").run("build").fails().says("control character");
}

#[test]
fn a_long_description_is_cut_however_it_was_typed() {
    let long = "Use: it. ".repeat(150);
    for typed in [long.clone(), format!("'{long}' # long"), format!(">-\n  {long}\n\n  More.\n")] {
        let project = Project::new();
        let text = format!("---\nname: a\ndescription: {typed}\nlicense: MIT\n---\nBody.\n");
        project.write("skills/a/SKILL.md", text).ok("release").ok("build").ok("install dist a");
        let expected = format!("---\nname: a\ndescription: \"{}…\"", &long[..1023]);
        let installed = project.read(".agents/skills/a/SKILL.md");
        let rest = installed.strip_prefix(&expected).expect(&installed);
        assert_eq!(rest.replace(" # long", "").trim_start(), "license: MIT\n---\nBody.\n");
    }
}

#[test]
fn a_long_description_that_was_released_whole_stays_whole() {
    let text = format!("---\nname: a\ndescription: {}.\n---\nBody.\n", "Use it".repeat(200));
    let project = Project::new();
    project.released_in_format_1("a", &text).write("skills/a/SKILL.md", &text);
    assert_eq!(project.ok("build").read("dist/skills/a/1.0.0/SKILL.md"), text);
    project.skill("b", "").ok("release");
    assert_eq!(project.ok("build").read("dist/skills/a/1.0.0/SKILL.md"), text);
}

#[test]
fn a_manual_structured_skill_says_so_where_clients_look_unless_it_was_released_before() {
    let text = STRUCTURED.replacen("---\n", "---\ndisable-model-invocation: true\n", 1);
    let is_marked = |project: &Project| {
        project.write("skills/line-count.md", &text).ok("release").ok("build");
        let published = project.read("dist/.well-known/skills/line-count/SKILL.md");
        published.contains("\ndisable-model-invocation: true\n")
    };
    assert!(is_marked(&Project::new()));
    assert!(!is_marked(Project::new().released_in_format_1("line-count", &text)));
}
