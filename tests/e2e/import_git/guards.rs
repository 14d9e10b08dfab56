//! What an import refuses, and that it then writes nothing.

use super::*;

#[test]
fn an_existing_skill_is_never_overwritten() {
    let project = with_upstream();
    commit(&project);
    project.write("skills/team/documents/SKILL.md", skill("pdf", ""));
    project.write("skills/team/documents/a.bak", "");
    project.write("skillsite.toml", "keep = [\"team/documents/a.bak\"]");
    let before = project.files("skills");
    project.run("import git up").fails().says("`pdf` exists already").says("--prefix");
    project.run("import git up --skill pfd").fails().says("it has: pdf");
    project.run("import git up --prefix a --dry-run").ok().says("Would import 1 skill");
    assert_eq!(project.files("skills"), before);
}

#[test]
fn a_credential_never_lands_in_the_source() {
    let token = ["ghp", "_", "Zx81kQ7mWv3Rt9Yb2Nc5Lp0Hd4Fg6Js8Ae1U"].concat();
    let project = with_upstream();
    import(&project);
    let before = project.files("skills");
    project.write("up/skills/pdf/notes.md", &token);
    commit(&project);
    for command in ["import --update", "import git up --prefix a"] {
        project.run(command).fails().says("credential").never_says(&token);
        assert_eq!(project.files("skills"), before);
    }
}

#[test]
fn no_link_is_followed_out_of_the_repository_or_the_skill() {
    let project = with_upstream();
    project.write("outside/note.md", "private words").write("up/skills/pdf/refs/note.md", "old");
    project.link("up/skills/pdf/a.md", "../../../outside/note.md");
    project.link("up/skills/pdf/b", project.path("outside").to_str().unwrap());
    project.link("up/skills/pdf/loop", ".");
    commit(&project);
    project.run("import git up").ok().says("skills/pdf/a.md leads nowhere or out").says("circle");
    project.holds_nowhere("skills", "private words");

    project.remove("skills/pdf/refs").link("skills/pdf/refs", "../../outside");
    project.write("up/skills/pdf/refs/new.md", "new");
    commit(&project);
    project.run("import --update").fails().says("never writes through");
    assert!(!project.has("outside/new.md"));

    project.edit(RECORD, "\"refs/note.md\"", "\"../../outside/note.md\"");
    project.run("import --update").fails().says("not a path in the skill");
}

#[test]
fn a_link_of_over_4096_bytes_is_named_and_left_out() {
    let project = with_upstream();
    project.write("up/skills/pdf/a.md", "A");
    commit(&project);
    // No file system holds such links, so they are put straight into git.
    for (name, size) in [("at.md", 4096), ("over.md", 4097)] {
        project.write("up/target", format!(".{}a.md", "/".repeat(size - ".a.md".len())));
        let object = project.git("-C up hash-object -w target").ok().stdout;
        let entry = format!("120000,{},skills/pdf/{name}", object.trim());
        project.git(&format!("-C up update-index --add --cacheinfo {entry}")).ok();
    }
    project.git("-C up commit -q -m links").ok();
    project.run("import git up").ok().says("skills/pdf/over.md leads nowhere");
    assert_eq!(project.read("skills/pdf/at.md"), "A");
    assert!(!project.has("skills/pdf/over.md"));
}

#[test]
fn lfs_pointers_and_submodules_are_named() {
    let project = with_upstream();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    project.write("up/skills/pdf/font.ttf", pointer);
    let first = commit(&project);
    project.run("import git up").fails().says("font.ttf: this is a Git LFS pointer");

    project.git("-C up rm -q skills/pdf/font.ttf").ok();
    project
        .git(&format!("-C up update-index --add --cacheinfo 160000,{first},skills/pdf/lib"))
        .ok();
    project.git("-C up commit -qm submodule").ok();
    project.run("import git up").fails().says("skills/pdf/lib: this is a submodule");
    project.run("import git up --skill pdf").fails().says("skills/pdf/lib: this is a submodule");
    project.run("import git up --skill lib").fails().says("skills/pdf/lib: this is a submodule");
    assert!(project.files("skills").is_empty());
}

#[test]
fn no_hook_filter_or_option_is_run() {
    let project = with_upstream();
    project.write("up/skills/pdf/.gitattributes", "* filter=mark\n");
    commit(&project);
    let touch = format!("touch {}", project.path("ran").display());
    project.write("hooks/reference-transaction", format!("#!/bin/sh\n{touch}\n"));
    make_executable(&project, "hooks/reference-transaction");
    let hooks = project.path("hooks");
    let config =
        format!("[core]\nhooksPath = {}\n[filter \"mark\"]\nsmudge = {touch}\n", hooks.display());
    project.write(".home/.gitconfig", config);

    project.run_args(&["import", "git", &format!("ext::{touch}")]).fails().says("refused");
    project
        .run_args(&["import", "git", "--", "--upload-pack=true"])
        .fails()
        .says("starts with `-`");
    project.run("import git up@--upload-pack=true").fails().says("is not a branch");
    project.ok("import git up");
    assert!(!project.has("ran") && !project.has("skills/pdf/.gitattributes"));
}
