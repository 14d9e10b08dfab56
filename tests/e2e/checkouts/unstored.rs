//! What is on disk in a work tree, and is not what git would store.

use super::{clone, commit, published, repository};
use crate::harness::skill;

#[test]
fn a_file_that_git_stores_through_a_filter_is_refused() {
    let project = repository();
    project.git("config filter.crypt.clean base64").ok();
    project.git("config filter.lfs.clean cat").ok();
    project.write(".gitattributes", "*.yaml filter=crypt\n*.png filter=lfs\n");
    commit(project.write("skills/notes/prod.yaml", "PRIVATE").write("skills/notes/a.png", "x"));
    project.run("release").fails().says("prod.yaml").says("`crypt`").never_says("a.png");

    project.write(".skillignore", "prod.yaml\n").ok("release").ok("build");
    assert_eq!(published(&project, "notes"), ["a.png"]);
    project.remove(".skillignore").write("skillsite.toml", "allow.local-content = ['*.yaml']");
    assert_eq!(published(project.ok("release").ok("build"), "notes"), ["a.png", "prod.yaml"]);
}

#[test]
fn an_edit_that_git_is_told_to_overlook_is_refused() {
    for flag in ["skip-worktree", "assume-unchanged"] {
        for path in ["skills/notes/SKILL.md", "skills/notes/hosts.md"] {
            let project = repository();
            commit(project.write("skills/notes/hosts.md", "The body"));
            project.git(&format!("update-index --{flag} {path}")).ok();
            project.ok("build").edit(path, "The body", "PRIVATE");
            project.run("release").fails().says(path).says("told to overlook");
            project.git(&format!("update-index --no-{flag} {path}")).ok();
            project.ok("release");
        }
    }
}

#[test]
fn an_expanded_id_is_not_released_as_an_edit() {
    let project = repository();
    project.write(".gitattributes", "*.sql ident\n").write("skills/notes/a.sql", "-- $Id$\n");
    commit(project.write("skills/notes/old.txt", "$Id: old.txt,v 1.2 $\n").ok("release"));
    clone(&project, "--quiet")
        .run("release")
        .fails()
        .says("a.sql")
        .says("-ident")
        .never_says("old.txt");
}

#[test]
fn a_merge_conflict_is_refused_until_it_is_resolved() {
    let project = repository();
    commit(project.write("skills/notes/a.md", "start\n"));
    project.git("checkout -b other").ok();
    commit(project.write("skills/notes/a.md", "theirs\n"));
    project.git("checkout main").ok();
    commit(project.write("skills/notes/a.md", "ours\n"));
    project.git("merge other").fails();
    project.run("release").fails().says("a.md").says("merge conflict");
    project.write("skills/notes/a.md", "both\n").ok("release");
}

#[test]
fn another_work_tree_in_the_source_is_left_out() {
    let project = repository();
    commit(&project);
    project.git("worktree add .worktrees/next").ok();
    project.write(".worktrees/next/skills/unfinished/SKILL.md", skill("unfinished", ""));
    project.run("build . --out dist").ok().says("another git work tree");
    assert_eq!(project.json("dist/index.json")["skills"].as_array().unwrap().len(), 1);
    project.ok("build .worktrees/next/skills --out dist");
    assert!(project.has("dist/skills/unfinished.json"));
}

#[test]
fn a_linked_skillignore_holds_in_a_checkout_without_links() {
    for (link, target) in [("skills/.skillignore", "../list"), (".skillignore", "list")] {
        let project = repository();
        project.write("list", "private.md\n").link(link, target);
        commit(project.write("skills/notes/private.md", "x"));
        let windows = clone(&project, "-c core.symlinks=false");
        assert_eq!(published(windows.ok("build"), "notes"), [""; 0]);
    }
}

#[test]
fn a_clone_that_lacks_a_kept_file_does_not_release_without_it() {
    let project = repository();
    project.write(".gitignore", "/.home\n*.json\n").write("skills/notes/a.json", "{}");
    project.write("skillsite.toml", "keep = ['skills/notes/a.json']");
    project.run("release").fails().says("write `notes/a.json`");
    project.write("skillsite.toml", "keep = ['./notes/a.json']");
    project.run("release").ok().prints("includes a.json");
    commit(&project);
    clone(&project, "--quiet").run("release").fails().says("git add --force");

    project.git("add --force skills/notes/a.json").ok();
    commit(&project);
    assert_eq!(published(clone(&project, "--quiet").ok("build"), "notes"), ["a.json"]);
}
