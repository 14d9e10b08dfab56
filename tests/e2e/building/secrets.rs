//! Nothing secret, withheld or outside the source is published.

use super::{listed, published_files};
use crate::{
    agent::signing::write_key,
    harness::{Project, credential, skill},
};

const MARK: &str = "not-for-the-public";

#[test]
fn secret_files_are_left_out_and_named() {
    let project = Project::new();
    let secrets =
        [".env", ".env.local", "deploy.pem", "id_rsa", "private/notes.txt", ".git/config"];
    for name in secrets {
        project.write(&format!("skills/tool/{name}"), MARK);
    }
    project.skill("tool", "").write("skills/tool/.env.example", "KEY=");
    project.write("skills/tool/.env.sample", "KEY=").write("skills/tool/.env.template", "KEY=");
    project.write("skills/.skillignore", "\u{FEFF}private/\r\n").write("skills/.gitignore", "*");
    project.run("build").ok().says("tool/.env:").says("deploy.pem").says("tool/private");
    assert_eq!(
        published_files(&project, "tool"),
        ["SKILL.md", ".env.example", ".env.sample", ".env.template"]
    );
    project.holds_nowhere("dist", MARK);
}

#[test]
fn drafts_are_withheld_wherever_they_lie() {
    let project = Project::new();
    let draft = |name, key| skill(name, key) + MARK;
    (project.skill("open", ""))
        .write("skills/draft/SKILL.md", draft("draft", "draft: true"))
        .write("skills/draft/notes.txt", MARK)
        .write("skills/dotted/SKILL.md", draft("dotted", "metadata.internal: true"))
        .write("skills/open/inner/SKILL.md", draft("inner", "metadata: {internal: true}"))
        .write("skills/open/inner/notes.txt", MARK);
    project.run("build").ok().says("`draft` is set").says("`metadata.internal` is set");
    assert_eq!(listed(&project), ["open@0.0.0"]);
    project.holds_nowhere("dist", MARK);
}

#[cfg(unix)]
#[test]
fn a_link_reaches_nothing_that_is_outside_or_left_out() {
    let project = Project::new();
    project.write("outside/SKILL.md", skill("outside", "") + MARK).write("skills/.env", MARK);
    project.skill("draft", "draft: true").write("skills/draft/notes.txt", MARK).skill("tool", "");
    for (link, target) in [
        ("tool/file", "../../outside/SKILL.md"),
        ("tool/folder", "../../outside"),
        ("tool/settings.txt", "../.env"),
        ("tool/drafted", "../draft"),
        ("tool/notes.txt", "../draft/notes.txt"),
        ("linked", "../outside"),
    ] {
        project.link(&format!("skills/{link}"), target);
    }
    project.run("build").ok().says("leads out of the source folder");
    assert_eq!(published_files(&project, "tool"), ["SKILL.md"]);
    project.holds_nowhere("dist", MARK);
}

#[test]
fn a_credential_stops_the_build_and_is_not_printed() {
    for path in ["skills/tool/SKILL.md", "skills/tool/scripts/run.sh"] {
        let project = Project::new();
        project
            .skill("tool", "")
            .write(path, format!("{}use {}\n", skill("tool", ""), credential()));
        project.run("build").fails().says(path).says("a GitHub token").never_says(&credential());
        assert!(!project.has("dist"));

        let allowed = path.strip_prefix("skills/").unwrap();
        project.write("skillsite.toml", format!("[allow]\ncredential = ['{allowed}']")).ok("build");
    }
}

#[test]
fn hidden_instructions_stop_the_build() {
    for more in ["note: a\u{E0072}\u{E006D}", "note: a\u{202E}b", r#"note: "a\U000E0072""#] {
        Project::new().skill("tool", more).run("build").fails().says("hidden-text");
    }
}

#[test]
fn an_ignore_file_holds_wherever_and_however_it_was_written() {
    for (path, line) in [
        (".skillignore", "skills/tool/private/"),
        (".skillignore", "notes.txt"),
        ("skills/.skillignore", r"tool\private\notes.txt"),
        ("skills/.skillignore", r"tool\private\*"),
        ("skills/tool/.skillignore", "  ./private"),
    ] {
        let project = Project::new();
        project.skill("tool", "").write("skills/tool/private/notes.txt", MARK).write(path, line);
        project.run("build").ok().says(".skillignore names it");
        project.holds_nowhere("dist", MARK);
    }
}

#[test]
fn a_nul_byte_does_not_hide_hidden_instructions() {
    let project = Project::new();
    project.skill("tool", "").write("skills/tool/notes.md", "\0a\u{E0072}\u{E006D}");
    project.run("build").fails().says("hidden-text");
}

#[test]
fn an_endpoints_password_stops_the_build_however_plain_it_looks() {
    let project = Project::new();
    project.skill("tool", "endpoint:\n  url: https://bob:plain@api.example.com/x");
    project.run("build").fails().says("the endpoint's URL holds a password").never_says("plain@");
    project.skill("tool", "endpoint:\n  url: https://api.example.com:8443/to/a:b@c").ok("build");
}

#[test]
fn a_slip_in_the_key_that_withholds_a_skill_stops_the_build() {
    let project = Project::new();
    for slip in ["darft: true", "isDraft: yes", "internal: true", "metadata:\n  draft: 'true'"] {
        project.skill("tool", slip).run("build").fails().says("mistyped-draft");
    }
    for slip in ["darft: 1", "metadata.draft: true", "metdata: {internal: true}"] {
        project.skill("tool", slip).run("build").fails().says("mistyped-draft");
    }
    project.skill("tool", "drift: true\ninterval: 1").ok("build");
    project.skill("tool", "internal: false\nexternal: true\nmetadata: {draft: 'no'}").ok("build");
}

#[test]
fn a_signing_key_that_git_would_commit_is_refused() {
    let project = Project::new();
    project.skill("a", "").git("init -q .").ok();
    write_key(&project, "keys/[site]");
    let refused = |args| project.run(args).fails().says("git does not ignore it");
    refused("build --sign keys/[site]");
    refused("hand-over keys/[site].pub --sign keys/[site]");
    assert!(!project.has("dist"));
    project.write(".gitignore", "keys/").ok("build --sign keys/[site]");
    project.git("add --force keys").ok();
    refused("build --sign keys/[site]");
}

#[test]
fn a_signing_key_may_lie_in_another_repository() {
    let project = Project::new();
    project.write("site/a/SKILL.md", skill("a", "")).git("init -q .").ok();
    project.git("init -q site").ok();
    write_key(&project, "key");
    project.ok("build site --sign key");
}

#[test]
fn a_secret_far_below_the_header_of_a_markdown_table_is_found_and_masked() {
    let secret = credential().replace("ghp_", "");
    let rows = "| another service | none |\n".repeat(2000);
    let text = format!("Ours:\n\n| service | API key |\n|---|---|\n{rows}| mail | {secret} |\n");
    let project = Project::new();
    project.skill("a", "").write("skills/a/keys.md", text);
    project.run("build").fails().says("keys.md:2005").never_says(&secret[..8]);
}
