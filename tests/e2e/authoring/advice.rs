//! Findings point at the cause, and go away when their advice is followed.

use crate::harness::{Project, Run, skill};

const FILE: &str = "skills/a/SKILL.md";

/// The finding must be there, and the edit must leave none.
#[track_caller]
fn is_mended_by(project: &Project, finding: &str, old: &str, new: &str) -> Run {
    let run = project.run("check --strict").fails().prints(finding);
    project.edit(FILE, old, new).ok("check --strict");
    run
}

#[test]
fn an_unclosed_quote_or_bracket_is_reported_at_its_own_line() {
    for (open, closer) in
        [("title: \"A", "\""), ("title: 'A", "'"), ("tags: [a, b", "]"), ("x: {a: b", "}")]
    {
        let project = Project::new();
        project.skill("a", &format!("{open}\nlicense: MIT\nmore: [\"x\", 'y']\nlast: {{a: b}}"));
        is_mended_by(&project, "SKILL.md:4:", open, &format!("{open}{closer}"))
            .prints(&format!("end the value with `{closer}`"));
    }
}

#[test]
fn a_first_word_that_yaml_takes_for_markup_is_restored_by_fix() {
    for start in ["&str and", "&mdash; Fix", "! Fix"] {
        let project = Project::new();
        project.skill("a", "one: &used x\ntwo: *used").edit(FILE, "Do a", start);
        project.run("check --strict").fails().prints("unquoted-value");
        project.ok("check --fix --strict").ok("build");
        let intent = format!("{start} work. Use when asked to.");
        assert_eq!(project.json("dist/skills/a.json")["intent"], intent);
    }
}

#[test]
fn a_description_that_is_all_comment_needs_quotes() {
    let project = Project::new();
    project.skill("a", "").edit(FILE, "Do a", "# Do a");
    let text = "# Do a work. Use when asked to.";
    is_mended_by(&project, "double quotes", text, &format!("\"{text}\""));
}

#[test]
fn a_long_description_is_said_to_lose_its_end() {
    let project = Project::new();
    let filler = "word ".repeat(220);
    project.skill("a", "").edit(FILE, "Do a", &format!("Do a {filler}"));
    project.run("check --explain long-description").ok().prints("without its end");
    is_mended_by(&project, "long-description", &filler, "");
}

#[test]
fn a_nested_key_in_two_spellings_is_an_error() {
    for field in [
        "steps: [{Action: one, action: two, expected: x}]",
        "failure_modes: {condition: x, Action: one, action: two}",
        "error_codes: {404: {Action: one, action: two}}",
    ] {
        let project = Project::new();
        project.skill("a", field).run("build").fails().says("`Action` and `action` are the same");
        project.edit(FILE, "Action: one, ", "").ok("build").ok("get dist a");
    }
}

#[test]
fn an_endpoint_is_never_dropped_for_an_unknown_key() {
    let project = Project::new();
    project.skill("a", "endpoint: {url: /api, headers: {a: b}}");
    project.run("release").fails().says("unknown key `headers`");
    project.edit(FILE, ", headers: {a: b}", "").ok("build");
    assert_eq!(project.json("dist/skills/a.json")["endpoint"]["url"], "/api");
}

#[test]
fn only_a_slip_of_the_finger_gets_a_did_you_mean() {
    let project = Project::new();
    project.skill("pdf-read", "").skill("a", "depends_on: {csv-read: '*'}");
    project.run("build").fails().never_says("did you mean");
    project.skill("csv-read", "tags: [open").skill("csv-reads", "");
    project.run("build").fails().says("mend the error in csv-read/SKILL.md");
    project.remove("skills/csv-read").remove("skills/csv-reads").edit(FILE, "csv-read", "pdf-raed");
    is_mended_by(&project, "did you mean `pdf-read`?", "pdf-raed", "pdf-read");
}

#[test]
fn a_path_into_a_dependency_is_sound_if_the_file_is_there() {
    for (body, rule) in
        [("[b](../b/SKILL.md#top)", "outside-link"), ("`../b/SKILL.md`", "missing-file")]
    {
        let project = Project::new();
        project.skill("b", "").skill_with_body("a", body);
        is_mended_by(&project, rule, "name: a\n", "name: a\ndepends_on: {b: '*'}\n");
        project.edit(FILE, "SKILL.md", "gone.md").run("check --strict").fails().prints(rule);
    }
}

#[test]
fn a_path_from_the_plugins_root_is_reported() {
    let project = Project::new();
    let start = "${CLAUDE_PLUGIN_ROOT}/skills/a/";
    project.skill_with_body("a", &format!("```\ncat {start}notes.txt\n```\n"));
    project.write("skills/a/notes.txt", "");
    is_mended_by(&project, "write `notes.txt`", start, "");
}

#[test]
fn a_path_through_the_skills_installed_folder_must_lead_to_one_of_its_files() {
    for folder in [".claude/skills/a", "~/.agents/skills/a"] {
        let project = Project::new();
        project.skill_with_body("a", &format!("Read `{folder}/notes.txt`."));
        project.run("check --strict").fails().prints("has no file `notes.txt`");
        project.write("skills/a/notes.txt", "");
        project.skill_with_body("b", &format!("Read `{folder}/other.txt`.")).ok("check --strict");
    }
}

#[test]
fn a_missing_file_in_backticks_is_reported_unless_it_need_not_exist() {
    let project = Project::new();
    project.skill_with_body("a", "See `references/api.md`.");
    project.run("check --strict").fails().prints("has no file `references/api.md`");
    project.write("skills/a/references/api.md", "").ok("check --strict");
    for body in [
        "The skill a has `references/api.md`.",
        "Split it up, e.g. `references/forms.md`.",
        "Move the rest out:\n- Forms: `references/forms.md`",
        "See the `pdf` skill's `references/forms.md`.",
        "Write the result to `../report.md`.",
        "Open `assets/logo.png`, `../config.json` and `references/<topic>.md`.",
    ] {
        project.skill_with_body("b", body).ok("check --strict");
    }
}

#[test]
fn a_missing_file_is_found_between_fences_and_never_within_them() {
    const PATH: &str = "`references/api.md`";
    let project = Project::new();
    for (body, line) in [
        (format!("```sh\nls\n```\n\nSee {PATH}.\n\n~~~\nls\n~~~"), 5),
        (format!("````md\n```\n````\nSee {PATH}."), 4),
        (format!("```md\n1. Run:\n    ```\n```\nSee {PATH}."), 5),
        (format!("```diff\n+```\n```\nSee {PATH}."), 4),
        (format!("<!--\n```\n-->\n\nSee {PATH}."), 5),
        (format!("\n10. Run:\n\n    ```\n    ls\n    ```\n\n    See {PATH}."), 8),
    ] {
        project.skill_with_body("a", &body);
        let header_lines = project.read(FILE).lines().count() - body.lines().count();
        project.run("check --strict").fails().prints(&format!("SKILL.md:{}:", header_lines + line));
    }
    for body in [
        format!("```md\nSee {PATH}.\n```"),
        format!("````md\n```\nSee {PATH}.\n````"),
        format!("```md\n1. Run:\n    ```sh\n    ls\n    ```\n2. See {PATH}.\n```"),
        format!("- Write:\n  ~~~\n  See {PATH}.\n  ~~~"),
        format!("See [{PATH}][api].\n\n```\nls\n```\n\n[api]: https://example.com/api"),
    ] {
        project.skill_with_body("a", &body).ok("check --strict");
    }
}

#[test]
fn a_script_that_is_run_directly_must_be_executable() {
    for body in [
        "```bash\nscripts/tidy.py DIR\n```",
        "1. Tidy:\n   ```sh\n   cd x && scripts/tidy.py\n   ```",
        "Run `scripts/tidy.py`.",
        "Try `scripts/tidy.py --all`.",
    ] {
        let project = Project::new();
        project.skill_with_body("a", body).write("skills/a/scripts/tidy.py", "");
        is_mended_by(&project, "is not executable", "scripts/", "python3 scripts/");
        project.skill_with_body("a", "See `scripts/tidy.py`.").ok("check --strict");
    }
}

#[test]
fn a_chinese_description_may_say_before_or_during_what_to_use_it() {
    for description in ["在发布新版本之前使用，检查变更记录", "提交代码前使用", "部署期间检查日志"]
    {
        let text = skill("a", "").replace("Do a work. Use when asked to.", description);
        Project::new().write(FILE, text).ok("check --strict");
    }
}
