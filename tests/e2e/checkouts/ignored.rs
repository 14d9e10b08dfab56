//! What git ignores stays private.

use super::{clone, commit, published, repository};
use crate::harness::{Project, Run, skill};

#[test]
fn a_file_that_git_ignores_and_does_not_track_is_left_out_and_named() {
    let project = repository();
    project.write(".gitignore", "*.yaml\nscratch/\n").write(".git/info/exclude", "local.txt\n");
    project.write(".home/.config/git/ignore", "global.txt\n");
    for name in ["secrets.yaml", "local.txt", "global.txt", "scratch/a.txt"] {
        project.write(&format!("skills/notes/{name}"), "PRIVATE");
    }
    project.write("skills/notes/new.txt", "new").write("skills/notes/forced.yaml", "a: 1");
    project.git("add --force skills/notes/forced.yaml").ok();
    project.link("skills/notes/alias.txt", "secrets.yaml");
    std::fs::create_dir(project.path("skills/notes/empty")).unwrap();

    project.run("release").ok().says("secrets.yaml: left out: git ignores it").never_says("empty");
    assert_eq!(published(project.ok("build"), "notes"), ["forced.yaml", "new.txt"]);
    project.holds_nowhere("skills/.releases", "PRIVATE");
}

#[test]
fn keep_publishes_an_ignored_file_or_folder_and_nothing_beside_it() {
    let project = repository();
    project.write(".gitignore", "made/\ndata/\n");
    for name in ["made/a.js", "data/public.csv", "data/private.csv"] {
        project.write(&format!("skills/notes/{name}"), "x");
    }
    project.write("skillsite.toml", "keep = ['notes/made/', 'notes/data/public.csv']");
    assert_eq!(published(project.ok("build"), "notes"), ["data/public.csv", "made/a.js"]);
}

#[test]
fn a_source_that_is_ignored_itself_is_read_from_disk() {
    let project = repository();
    project.write("skills/notes/a.txt", "a").write(".gitignore", "/skills/\n");
    project.run("release").ok().never_says("ignored-ledger");
    assert_eq!(published(project.ok("build"), "notes"), ["a.txt"]);

    let project = repository();
    project.write(".gitignore", "/skills/*\n").run("build").fails().says("git ignores it");
}

#[test]
fn a_nested_repository_and_a_submodule_follow_their_own_ignores() {
    let inner = Project::new();
    inner.git("init").ok();
    inner.write("SKILL.md", skill("inner", "")).write(".gitignore", "private.txt\n");
    commit(&inner);
    for verb in ["clone", "-c protocol.file.allow=always submodule add"] {
        let project = repository();
        project.git(&format!("{verb} {} skills/inner", inner.path("").display())).ok();
        project.write("skills/inner/private.txt", "x").write("skills/inner/new.txt", "x");
        assert_eq!(published(project.ok("build"), "inner"), [".gitignore", "new.txt"]);
        if verb != "clone" {
            commit(&project);
            let clone = clone(&project, "-q");
            clone.run("build").fails().says("skills/inner").says("submodule is not checked out");
        }
    }
}

#[test]
fn a_hook_in_a_linked_work_tree_sees_the_same_files() {
    let project = repository();
    commit(project.write(".gitignore", "/skills/notes/private.txt\n"));
    project.git("worktree add linked").ok();
    project.write("linked/skills/notes/private.txt", "x").write("linked/skills/notes/a.txt", "x");
    let mut build = project.command(&["build", "--out", "../dist"]);
    build.current_dir(project.path("linked"));
    build.env("GIT_DIR", project.path(".git/worktrees/linked")).env("GIT_INDEX_FILE", ".git/index");
    Run::of(&mut build).ok();
    assert_eq!(published(&project, "notes"), ["a.txt"]);
}

#[test]
fn nothing_is_published_when_git_is_missing_or_refuses() {
    let project = repository();
    Run::of(project.command(&["build"]).env("PATH", "")).fails().says("git cannot be run");
    project.write(".git/index", "damaged").run("release").fails().says("git says");
    assert!(!project.has("dist") && !project.has("skills/.releases"));
    Run::of(project.remove(".git").command(&["build"]).env("PATH", "")).ok();
}

#[test]
fn the_ledger_is_committed_whole_or_the_release_says_so() {
    let project = repository();
    commit(project.write(".gitignore", "*.txt\nobjects/\n.home\n").ok("release"));
    clone(&project, "-q").ok("build");

    let project = repository();
    project.write(".gitignore", ".*\n").run("release").ok().says("warning[ignored-ledger]");
    project.write(".gitignore", ".*\n!.releases/\n!**/.releases/**\n");
    project.run("release").ok().never_says("ignored-ledger");
}

#[test]
fn init_adds_what_an_existing_gitignore_lacks_once() {
    let project = repository();
    project.write(".gitignore", "mine\r\n/tokens").ok("init").ok("init");
    let expected = "mine\r\n/tokens\r\n/dist/\r\n/site-key\r\n/access.jsonl*\r\n/calls.jsonl*\r\n";
    assert_eq!(project.read(".gitignore"), expected);

    let project = repository();
    commit(project.write(".gitignore", ".home\n").ok("build"));
    assert!(!project.ok("init").read(".gitignore").contains("dist"));
}
