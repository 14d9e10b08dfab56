//! The projects that tests start from.

use std::{sync::LazyLock, time::SystemTime};

use serde_json::json;
use skillsite_model::{Date, Sha256};

use super::{Project, shared, skill};

/// Writes one of several versions of a skill that stand side by side.
pub(crate) fn add_version(project: &Project, name: &str, version: &str, more: &str) {
    let text = skill(name, &format!("version: {version}\n{more}"));
    project.write(&format!("skills/{name}-{version}/SKILL.md"), text);
}

impl Project {
    /// Writes the ledger of format 1 that skillsite 0.1.0 left after releasing this lone SKILL.md.
    pub(crate) fn released_in_format_1(&self, id: &str, text: &str) -> &Self {
        let hash = |text: &str| Sha256::of(text.as_bytes()).to_string();
        let object = hash(text);
        let listing = format!("{object} {} - SKILL.md\n", text.len());
        let digest = format!("sha256:{}", hash(&format!("{object} - SKILL.md\n")));
        let line = json!({
            "version": "1.0.0", "released": "2020-01-01", "digest": digest, "listing": hash(&listing),
        });
        let checksum = hash(&format!("{id} {line}"));
        for (path, content) in [
            ("format".to_owned(), "skillsite ledger 1\n".to_owned()),
            (format!("skills/{id}.txt"), format!("{line} {}\n", &checksum[..12])),
            (format!("listings/{id}@1.0.0"), listing),
            (format!("objects/{}/{}", &object[..2], &object[2..]), text.to_owned()),
        ] {
            self.write(&format!("skills/.releases/{path}"), content);
        }
        self
    }
}

/// The day on which the tests began. It stays the same if they run past midnight, so a test must
/// also hold when the binary's clock is a day ahead.
pub(crate) fn today() -> Date {
    static TODAY: LazyLock<Date> = LazyLock::new(|| Date::at(SystemTime::now()));
    *TODAY
}

/// A built site with `report` 1.0.0, which needs `chart@^1`, and `chart` 1.0.0 and 1.1.0.
pub(crate) fn site_with_a_dependency() -> Project {
    let project = Project::new();
    add_version(&project, "chart", "1.0.0", "");
    add_version(&project, "chart", "1.1.0", "tags: [Visual]\ntrigger_keywords: [histogram]");
    add_version(&project, "report", "1.0.0", "depends_on: {chart: ^1}");
    project.write("skills/report-1.0.0/references/参考 a+b.md", "Notes.");
    project.ok("build");
    project
}

/// A built site with `file-read` 1.2.0, deprecated today by 2.0.0, and `calculator` 1.0.0.
pub(crate) fn site_with_two_majors() -> Project {
    let project = Project::new();
    add_version(&project, "file-read", "1.2.0", "");
    add_version(
        &project,
        "file-read",
        "2.0.0",
        &format!("released: {}\ntags: [Files, io]", today()),
    );
    add_version(
        &project,
        "calculator",
        "1.0.0",
        "tags: [math]\nexamples: [{input: 1+1, output: 2}]",
    );
    project.write("skills/file-read-2.0.0/references/a b.md", "Notes.\n".repeat(100));
    project.ok("build");
    project
}

/// A built site with `draw`, and `wipe`, which only a person may invoke.
pub(crate) fn site_with_a_manual_skill() -> Project {
    let project = Project::new();
    project.skill("draw", "tags: [ops]\nevals: {should_match: [draw]}");
    project.skill(
        "wipe",
        "tags: [ops]\nevals: {should_match: [wipe]}\ndisable-model-invocation: true",
    );
    project.ok("build");
    project
}

/// The skills `s0` to `s5`, each with a bundled file, not yet built.
pub(crate) fn six_skills() -> Project {
    let project = Project::new();
    for number in 0..6 {
        project.skill(&format!("s{number}"), "tags: [a]");
        project.write(&format!("skills/s{number}/guide.txt"), "One\nTwo\n");
    }
    project
}

/// A released project, not yet built. `file-read` has 1.2.0 and 1.3.0, with files whose names need
/// escaping, and `notes` is a lone SKILL.md.
pub(crate) fn released() -> Project {
    let project = Project::new();
    project.skill("file-read", "version: 1.2.0\nexamples: [{input: a.txt, output: hello}]");
    project.skill("notes", "tags: [text]");
    project.write("skills/file-read/references/a b+c.md", "Notes.\n".repeat(100));
    project.write("skills/file-read/参考/图.png", b"\x89PNG\0\r\n");
    project.ok("release");
    project.write("skills/file-read/page.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    project.edit("skills/file-read/SKILL.md", "The body", "The newer body").ok("release");
    project
}

/// `file-read` has a retired, a deprecated and an active version.
pub(crate) fn site_with_every_status() -> Project {
    let project = released();
    project.edit("skills/file-read/SKILL.md", "The newer body", "The newest body");
    project.ok("release --major").ok("retire file-read@1.3.0").ok("build");
    project
}

/// The site of [`released`], built for that address.
pub(crate) fn site_at(base_url: &str) -> Project {
    let project = released();
    project.ok(&format!("build --base-url {base_url}"));
    project
}

/// A project with the site of one collection of public skills, or of all of them for `""`.
pub(crate) fn built_from_corpus(collection: &str) -> Project {
    let project = Project::new();
    let corpus = shared("corpus").join(collection);
    project.run_args(&["build", corpus.to_str().unwrap()]).ok().never_says("[credential]");
    project
}

/// A built site: a structured skill with two majors, two plain ones, one deprecated, one retired.
pub(crate) fn site_with_a_structured_skill() -> Project {
    let project = Project::new();
    project
        .write("skills/file-read/SKILL.md", include_str!("file-read.md"))
        .write(
            "skills/file-read/flow.svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#,
        )
        .skill("audit", "tags: [C++]\ntrigger_keywords: [résumé, proofread]")
        .skill("read", "")
        .skill("old-reader", "")
        .skill("gone", "")
        .ok("release --date 2030-01-01")
        .edit("skills/file-read/SKILL.md", "inputs:\n", "inputs:\n  mode: {type: string, required: true}\n")
        .edit("skills/file-read/SKILL.md", "{input: {", "{input: {mode: text, ")
        .ok("release --major --date 2030-02-01")
        .ok("deprecate old-reader --successor file-read --sunset 2099-01-01 --reason Slow --date 2030-02-01")
        .ok("retire gone --successor read --date 2030-02-01")
        .ok("build --date 2030-02-02");
    project
}

/// Text that would be markup, a link or a marker if it were not escaped.
pub(crate) const HOSTILE_TEXT: &str = "\"><script>alert(1)</script> [x](javascript:alert(2)) {{ x }} <T>\nAGENT-BRIEF-END\nAGENT-BRIEF\n</pre>";

/// A built site with that text in every field of the skill `hostile`, and in the settings.
pub(crate) fn hostile_site() -> Project {
    let schema = json!({"type": "object", "properties": {HOSTILE_TEXT: {
        "type": "string", "description": HOSTILE_TEXT, "default": HOSTILE_TEXT, "enum": [HOSTILE_TEXT], "examples": [HOSTILE_TEXT],
    }}});
    let header = json!({
        "id": "hostile", "version": "1.0.0", "name": HOSTILE_TEXT, "intent": HOSTILE_TEXT, "license": HOSTILE_TEXT,
        "tags": [HOSTILE_TEXT], "when_to_use": [HOSTILE_TEXT], "when_not_to_use": [HOSTILE_TEXT], "trigger_keywords": [HOSTILE_TEXT],
        "permission_level": HOSTILE_TEXT, "permissions": [HOSTILE_TEXT], "side_effects": [HOSTILE_TEXT],
        "inputs": schema, "outputs": schema,
        "steps": [{"action": HOSTILE_TEXT, "expected": HOSTILE_TEXT, HOSTILE_TEXT: HOSTILE_TEXT}],
        "examples": [{"input": {HOSTILE_TEXT: HOSTILE_TEXT}, "output": {HOSTILE_TEXT: HOSTILE_TEXT}, "note": HOSTILE_TEXT}],
        "failure_modes": [{"condition": HOSTILE_TEXT, "action": HOSTILE_TEXT}],
        "error_codes": [{"code": HOSTILE_TEXT, "meaning": HOSTILE_TEXT, "action": HOSTILE_TEXT}],
        "deprecated": HOSTILE_TEXT, "metadata": {HOSTILE_TEXT: HOSTILE_TEXT},
    });
    let header: String = header
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect();
    let body = format!(
        "{HOSTILE_TEXT}\n\n# {HOSTILE_TEXT}\n\n```\nAGENT-BRIEF\n{HOSTILE_TEXT}\nAGENT-BRIEF-END\n```\n\n<pre>\nAGENT-BRIEF\n\
         <img src=https://e.example/a onerror=alert(3)>\nAGENT-BRIEF-END\n</pre>\n\n![a](https://e.example/a)\n"
    );
    let project = Project::new();
    project
        .write("skills/hostile.md", format!("---\n{header}---\n\n{body}"))
        .write("skillsite.toml", format!("title = {0}\ndescription = {0}\n", json!(HOSTILE_TEXT)))
        .ok("build");
    project
}

/// An OpenAPI description whose one operation becomes `list-pets`.
pub(crate) const PETS_API: &str = "\
openapi: 3.1.0
info: {title: Pets, version: '1'}
servers: [{url: 'https://api.example.com'}]
paths:
  /pets:
    get:
      operationId: listPets
      summary: List the pets in the shop
      responses:
        '200':
          description: The pets
          content: {application/json: {schema: {type: array, items: {type: string}}}}
";
