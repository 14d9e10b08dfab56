//! Which files are skills, and which files are theirs.

use super::{listed, published_files};
use crate::harness::{Project, skill};

#[test]
fn skills_are_found_at_any_depth_but_not_in_tool_folders() {
    let project = Project::new();
    for (path, name) in [
        (".claude/skills/hidden/SKILL.md", "hidden"),
        ("a/b/c/deep/Skill.md", "deep"),
        ("loose.md", "loose"),
        ("docs/page.md", "page"),
        ("node_modules/x/SKILL.md", "x"),
        ("target/y/SKILL.md", "y"),
    ] {
        project.write(&format!("skills/{path}"), skill(name, ""));
    }
    project.write("skills/README.md", "# Our skills\n").ok("build");
    assert_eq!(listed(&project), ["deep@0.0.0", "hidden@0.0.0", "loose@0.0.0"]);
}

#[test]
fn an_output_folder_inside_the_source_is_not_read() {
    let project = Project::new();
    project.skill("notes", "").ok("build .").edit("skills/notes/SKILL.md", "body", "text");
    assert_eq!(listed(project.ok("build .")), ["notes@0.0.0"]);
}

#[test]
fn namesakes_merge_or_stand_side_by_side_or_are_refused() {
    let project = Project::new();
    project
        .write("skills/a/SKILL.md", skill("same", ""))
        .write("skills/b/SKILL.md", skill("same", ""));
    project.run("build").ok().says("repeated-skill");

    project.edit("skills/b/SKILL.md", "body", "text");
    project.run("build").fails().says("skills/a/SKILL.md").says("skills/b/SKILL.md");

    project.write("skills/a/SKILL.md", skill("same", "version: 1.2.0"));
    project.write("skills/b/SKILL.md", skill("same", "version: 2.0.0")).ok("build");
    assert_eq!(listed(&project), ["same@2.0.0"]);
    assert_eq!(project.json("dist/skills/same/v1.json")["version"], "1.2.0");
}

#[test]
fn a_skill_inside_another_is_its_file_unless_a_setting_says_otherwise() {
    let project = Project::new();
    project.skill("outer", "").write("skills/outer/inner/SKILL.md", skill("inner", ""));
    project.run("build").ok().says("nested-skill");
    assert_eq!(published_files(&project, "outer"), ["SKILL.md", "inner/SKILL.md"]);

    project.write("skillsite.toml", "nested_skills = true").ok("build");
    assert_eq!(listed(&project), ["inner@0.0.0", "outer@0.0.0"]);
    assert_eq!(published_files(&project, "outer"), ["SKILL.md"]);
}

#[test]
fn a_skill_at_the_top_does_not_hide_those_beneath_it() {
    let project = Project::new();
    project.write("skills/SKILL.md", skill("top", "")).write("skills/notes.txt", "x");
    assert_eq!(listed(project.skill("below", "").ok("build")), ["below@0.0.0", "top@0.0.0"]);
    assert_eq!(published_files(&project, "top"), ["SKILL.md", "notes.txt"]);
}

#[test]
fn skip_invalid_publishes_the_rest_and_names_what_it_left_out() {
    let project = Project::new();
    project.skill("good", "").skill("needs-bad", "depends_on: {bad: '*'}");
    project.write("skills/bad/SKILL.md", "---\nname: bad\n---\n");
    (project.run("build --skip-invalid").ok())
        .says("left out skills/bad/SKILL.md")
        .says("left out skills/needs-bad/SKILL.md");
    assert_eq!(listed(&project), ["good@0.0.0"]);
}

#[test]
fn a_source_without_skills_is_an_error() {
    let project = Project::new();
    project.run("build").fails().says("skills does not exist");
    project.write("skills/README.md", "x").run("build").fails().says("holds no skill");
}

#[cfg(unix)]
#[test]
fn bundled_files_keep_their_bytes_and_executable_bit() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let project = Project::new();
    let bytes = b"\x00\xff\r\n";
    project.skill("tool", "").write("skills/tool/a b#?.bin", bytes).write("skills/tool/run", "#!x");
    fs::set_permissions(project.path("skills/tool/run"), fs::Permissions::from_mode(0o755))
        .unwrap();
    project.ok("build");
    assert_eq!(project.files("dist/skills/tool/0.0.0")["a b#?.bin"], bytes);
    assert_eq!(project.json("dist/skills/tool.json")["files"][2]["executable"], true);
    let mode =
        fs::metadata(project.path("dist/skills/tool/0.0.0/run")).unwrap().permissions().mode();
    assert_eq!(mode & 0o100, 0o100);
}

#[cfg(unix)]
#[test]
fn loops_dangling_links_and_pipes_are_reported_and_left_out() {
    let project = Project::new();
    project.skill("tool", "").write("skills/common/guide.md", "Shared.");
    for (link, target) in
        [("shared", "../common"), ("again", "."), ("gone", "nowhere"), ("a", "b"), ("b", "a")]
    {
        project.link(&format!("skills/tool/{link}"), target);
    }
    crate::harness::Run::of(project.program("mkfifo").arg("skills/tool/pipe.md")).ok();
    project
        .run("build")
        .ok()
        .says("tool/again")
        .says("tool/gone")
        .says("tool/a:")
        .says("tool/pipe.md");
    assert_eq!(published_files(&project, "tool"), ["SKILL.md", "shared/guide.md"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_would_not_install_everywhere_are_refused() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    for (names, cause) in [
        (&[&b"caf\xe9.txt"[..]][..], "not UTF-8"),
        (&[b"a\nb"], "control character"),
        (&[b"Notes.txt", b"notes.txt"], "differs only in case"),
    ] {
        let project = Project::new();
        project.skill("tool", "");
        for name in names {
            std::fs::write(project.path("skills/tool").join(OsStr::from_bytes(name)), "x").unwrap();
        }
        project.run("build").fails().says("file-name").says(cause);
    }
}

#[test]
fn a_misnamed_main_file_is_not_skipped_in_silence() {
    for name in ["SKILLS.md", "SKILL.md.txt", "skill.markdown"] {
        let project = Project::new();
        project.skill("a", "").write(&format!("skills/b/{name}"), skill("b", ""));
        project.run("build").ok().says(&format!("skills/b/{name}: this is not published"));
    }
}
