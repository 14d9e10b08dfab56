//! `init --history`, for files that a skill no longer has.

use super::{
    history::{commit_on, releases},
    repository,
};
use crate::harness::{Project, skill};

const LIST: &str = "skills/notes/list.md";

/// Long enough for git to know it again after an edit.
fn list(ending: &str) -> String {
    "The customers are A, B and C.\n".repeat(5) + ending
}

/// A repository in which `notes` has had two texts of a list, and the file `old.md`.
fn with_a_list() -> Project {
    let project = repository();
    project.write("skills/notes/old.md", "Merely deleted.");
    commit_on(project.write(LIST, list("1")), "2020-03-01");
    commit_on(project.write(LIST, list("2")), "2020-04-01");
    project.remove(LIST).remove("skills/notes/old.md");
    project
}

fn keeps_the_list_out(project: &Project, place: &str) {
    let run = project.run("init --history").ok().prints("publishes old.md");
    run.says(&format!("skipped list.md of notes, which is kept unpublished as ./{place} "));
    project.holds_nowhere("skills/.releases", "customers");
}

#[test]
fn a_file_that_was_moved_to_where_it_is_left_out_stays_out() {
    for (ignore_file, place, text) in [
        (".skillignore", "skills/notes/internal/list.md", "Rewritten.".to_owned()),
        (".gitignore", "skills/notes/internal/list.md", "Rewritten.".to_owned()),
        (".gitignore", "skills/internal/renamed.txt", list("2")),
        (".gitignore", "internal/notes/list.md", list("2")),
        (".skillignore", "skills/internal/renamed.txt", list("3")),
        (".skillignore", "beside/the/source.txt", list("3")),
    ] {
        let project = with_a_list();
        commit_on(project.write(place, text).write(ignore_file, "internal/"), "2020-05-01");
        keeps_the_list_out(&project, place);
    }
}

#[test]
fn a_file_that_is_ignored_under_a_later_name_stays_out() {
    for is_deleted in [false, true] {
        let (project, place) = (with_a_list(), "skills/notes/clients.txt");
        commit_on(project.write(place, list("2")), "2020-05-01");
        commit_on(project.remove(place).write(".gitignore", "clients.txt"), "2020-06-01");
        if !is_deleted {
            project.write(place, "Rewritten.");
        }
        keeps_the_list_out(&project, place);
    }
}

#[test]
fn a_file_that_its_skill_left_behind_stays_out() {
    let project = with_a_list();
    project.write(LIST, list("2")).write("skills/moved/.gitkeep", "");
    project.git("mv skills/notes/SKILL.md skills/moved").ok();
    project.remove("skills/moved/.gitkeep");
    commit_on(&project, "2020-05-01");
    keeps_the_list_out(&project, LIST);
}

#[test]
fn a_file_keeps_its_past_beside_a_tools_namesake_a_copy_or_a_published_heir() {
    for (place, text) in [
        ("skills/notes/node_modules/x/list.md", list("2")),
        ("skills/notes/ignored/lib/site-packages/x/list.md", list("2")),
        ("ignored/notes/1.0.0/list.md", list("2")),
        ("skills/notes/renamed.md", list("3")),
    ] {
        let project = with_a_list();
        project.write("ignored/notes/1.0.0/SKILL.md", skill("notes", ""));
        project.write(".gitignore", "ignored/\nnode_modules/\n").write(place, text);
        commit_on(&project, "2020-05-01");
        project.run("init --history").ok().prints("publishes list.md").never_says("skipped");
    }
}

/// Long enough for git to tell a new file from an edited one.
fn lines_about(subject: &str) -> String {
    (0..30).map(|number| format!("{subject} {number} {subject}\n")).collect()
}

#[test]
fn a_file_stays_out_though_a_new_one_took_its_path() {
    for (path, versions) in [("skills/notes/SKILL.md", 2), (LIST, 3)] {
        let text = |subject| skill("notes", "") + &lines_about(subject);
        for is_one_commit in [true, false] {
            let project = repository();
            commit_on(project.write(path, text("CUSTOMERS")), "2020-03-01");
            project.write("private/kept.md", text("CUSTOMERS")).remove(path);
            if !is_one_commit {
                commit_on(&project, "2020-04-01");
            }
            commit_on(project.write(path, text("first of the public ones")), "2020-05-01");
            commit_on(project.write(path, text("second")), "2020-06-01");

            project.run("init --history").ok().says("skipped");
            project.holds_nowhere("skills/.releases", "CUSTOMERS");
            let all = releases(&project, "notes");
            assert_eq!(all.len(), versions, "{path} {all:?}");
            let before_last = all[all.len() - 2].split(' ').next().unwrap();
            let file = path.replace("notes/", &format!("notes/{before_last}/"));
            assert!(project.read(&format!("dist/{file}")).contains("first of the public ones"));
        }
    }
}

#[test]
fn a_file_that_was_moved_away_and_rewritten_between_two_tags_stays_out() {
    let project = with_a_list();
    project.git("tag first").ok();
    commit_on(project.write("private/list.md", list("2")), "2020-05-01");
    commit_on(project.write("private/list.md", "Rewritten."), "2020-06-01");
    project.git("tag second").ok();
    keeps_the_list_out(&project, "private/list.md");
}

#[test]
fn a_file_that_was_copied_away_and_then_deleted_stays_out() {
    // Only tags let git see the move of a file that was edited on its way.
    for (has_tags, text) in [(false, list("2")), (true, list("3"))] {
        let project = with_a_list();
        project.write(LIST, list("2")).write("private/list.md", text);
        commit_on(&project, "2020-05-01");
        commit_on(project.remove(LIST), "2020-06-01");
        if has_tags {
            project.git("tag first HEAD~2").ok();
            project.git("tag second").ok();
        }
        keeps_the_list_out(&project, "private/list.md");
    }
}

#[test]
fn the_original_of_a_redacted_text_stays_out_unless_it_is_only_built_installed_or_backed_up() {
    let main = "skills/notes/SKILL.md";
    for (place, is_private) in [
        ("private/notes/SKILL.md", true),
        ("ignored/notes/SKILL.md", true),
        ("skills/notes/ignored/full.md", true),
        ("skills/notes/SKILL.md.private", true),
        ("skills/notes/SKILL.md.orig", false),
        (".claude/skills/notes/SKILL.md", false),
        ("site/skills/notes/1.0.0/SKILL.md", false),
    ] {
        let project = repository();
        let original = skill("notes", "") + "CUSTOMERS\n";
        commit_on(project.write(main, &original), "2020-03-01");
        project.write(".gitignore", "ignored/\n*.private\n").write(place, original);
        commit_on(project.edit(main, "CUSTOMERS", "Others"), "2020-04-01");
        let all = releases(project.ok("init --history"), "notes");
        assert_eq!(all[0] == "1.0.0 2020-04-01", is_private, "{place}: {all:?}");
    }
}

#[test]
fn an_older_build_costs_a_skill_none_of_its_past() {
    let project = repository();
    commit_on(project.write(LIST, list("1")), "2020-03-01");
    project.ok("build --base-url https://example.com").write(LIST, list("2"));
    commit_on(project.edit("skills/notes/SKILL.md", "The body", "More"), "2020-04-01");
    project.run("init --history").ok().never_says("skipped");
    assert_eq!(releases(&project, "notes"), ["1.0.0 2020-03-01", "1.0.1 2020-04-01"]);
}
