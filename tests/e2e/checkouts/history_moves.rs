//! `init --history`, for skills that were moved or renamed.

use super::{
    history::{commit_on, releases},
    repository,
};
use crate::harness::{Project, credential, skill};

const BOTH: [&str; 2] = ["1.0.0 2020-01-01", "1.0.1 2020-02-01"];

/// A repository in which the skill `mail` lies in that folder, and has had two texts.
fn with_mail_in(folder: &str) -> Project {
    let project = repository();
    let path = format!("{folder}/SKILL.md");
    commit_on(project.write(&path, skill("mail", "")), "2020-01-01");
    commit_on(project.write(&path, skill("mail", "") + "More.\n"), "2020-02-01");
    project
}

#[test]
fn a_skill_keeps_its_past_within_the_source() {
    for folder in ["skills/post", "skills/deep/post"] {
        let project = with_mail_in(folder);
        project.git(&format!("mv {folder} skills/mail")).ok();
        // The move counts once it is staged.
        project.run("init --history --dry-run").ok().prints("mail 1.0.1").never_says("skipped");
        commit_on(&project, "2020-03-01");
        project.run("init --history").ok().never_says("skipped");
        assert_eq!(releases(&project, "mail"), BOTH, "{folder}");
        assert_eq!(releases(&project, "notes"), BOTH[..1], "{folder}");
    }
}

#[test]
fn a_source_that_was_moved_twice_keeps_its_past_and_its_exclusions() {
    let project = with_mail_in("skills/mail");
    project.write("skills/.skillignore", "then.txt\n");
    for path in ["mail/then.txt", "mail/now.txt"] {
        project.write(&format!("skills/{path}"), "PRIVATE");
    }
    commit_on(project.write("skills/gone/SKILL.md", skill("gone", "") + "PRIVATE"), "2020-03-01");
    commit_on(project.write("skills/notes/key.txt", credential()), "2020-04-01");
    for path in ["notes/key.txt", "gone", "mail/then.txt", "mail/now.txt"] {
        project.remove(&format!("skills/{path}"));
    }
    project.write("skills/.skillignore", "/mail/now.txt\n");
    for (step, day) in [("mv skills second", "2020-05-01"), ("mv second third", "2020-06-01")] {
        project.git("add --all").ok();
        project.git(step).ok();
        commit_on(&project, day);
    }

    let run = project.write("skillsite.toml", "source = 'third'").run("init --history").ok();
    run.says("back to ./skills").says("back to ./second").says("notes/key.txt");
    assert_eq!(releases(&project, "mail"), BOTH);
    assert_eq!(releases(&project, "notes"), BOTH[..1]);
    for text in ["PRIVATE", &credential()] {
        project.holds_nowhere("third/.releases", text);
    }
}

#[test]
fn what_was_kept_out_of_a_source_in_use_stays_unpublished() {
    for folder in ["internal/mail", "old/deep/post", ".claude/skills/mail", "mail"] {
        let project = with_mail_in(folder);
        let path = format!("{folder}/SKILL.md");
        commit_on(project.edit(&path, "More.", "PRIVATE"), "2020-03-01");
        project.git(&format!("mv {folder} skills/mail")).ok();
        commit_on(project.edit("skills/mail/SKILL.md", "PRIVATE", "Public."), "2020-04-01");
        let run = project.run("init --history").ok();
        run.says("skipped what mail was outside the source").never_says("Followed");
        project.holds_nowhere("skills/.releases", "PRIVATE");
        assert_eq!(releases(&project, "mail"), ["1.0.0 2020-04-01"], "{folder}");
    }
}

#[test]
fn a_move_of_the_source_does_not_publish_what_was_kept_out_of_it() {
    let in_turn = ["FOLDER/post skills/post", "skills new"];
    let source_first = ["skills new", "FOLDER/post new/post"];
    for (folder, moves, is_one_commit) in [
        ("skills/wip", in_turn, false),
        ("internal", in_turn, false),
        ("internal", source_first, false),
        ("skills/wip", in_turn, true),
        ("internal", in_turn, true),
    ] {
        let project = with_mail_in("skills/mail");
        let path = format!("{folder}/post/SKILL.md");
        project.write("skills/.skillignore", "wip/\n").write(&path, skill("post", "") + "PRIVATE");
        commit_on(&project, "2020-03-01");
        commit_on(project.edit(&path, "PRIVATE", ""), "2020-04-01");
        project.git(&format!("mv {}", moves[0].replace("FOLDER", folder))).ok();
        if !is_one_commit {
            commit_on(&project, "2020-05-01");
        }
        project.git(&format!("mv {}", moves[1].replace("FOLDER", folder))).ok();
        commit_on(project.write("skillsite.toml", "source = 'new'"), "2020-06-01");

        let run = project.run("init --history").ok().never_says(&format!("back to ./{folder}"));
        project.holds_nowhere("new/.releases", "PRIVATE");
        // Of two folders that are merged at once, either may have been the private one.
        if is_one_commit && folder == "internal" {
            run.says("skipped what mail was outside the source");
        } else {
            assert_eq!(releases(&project, "mail"), BOTH, "{folder} {moves:?}");
        }
    }
}

#[test]
fn a_folder_that_keeps_a_skill_or_is_ignored_was_not_the_source() {
    let (other, draft) = (skill("other", ""), skill("other", "draft: true\n"));
    // Each case is a file, and whether it is there before the move, after it, or both.
    for (path, text, is_before, is_after) in [
        ("private/other/SKILL.md", other.as_str(), true, true),
        ("private/other/SKILL.md", draft.as_str(), true, true),
        ("private/other/SKILL.md", other.as_str(), false, true),
        (".skillignore", "private/", true, false),
        (".skillignore", "private/", false, true),
        (".git/info/exclude", "/private", false, true),
    ] {
        for is_committed in [true, false] {
            let project = repository();
            project.remove("skills").write("private/notes/SKILL.md", skill("notes", ""));
            if is_before {
                project.write(path, text);
            }
            let main = "private/notes/SKILL.md";
            commit_on(project.edit(main, "\n---\n", "\n---\nPRIVATE"), "2020-03-01");
            commit_on(project.edit(main, "PRIVATE", ""), "2020-04-01");
            std::fs::create_dir(project.path("skills")).unwrap();
            project.git("mv private/notes skills/notes").ok();
            project.write(path, if is_after { text } else { "" });
            if is_committed {
                commit_on(&project, "2020-05-01");
            }
            let run = project.run("init --history").ok().never_says("Followed");
            run.says("skipped what notes was outside the source");
            project.holds_nowhere("skills/.releases", "PRIVATE");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_link_in_the_old_place_is_no_skill_left_behind() {
    let project = with_mail_in("skills/mail");
    project.git("mv skills new").ok();
    std::os::unix::fs::symlink("new", project.path("skills")).unwrap();
    project.write("skillsite.toml", "source = 'new'");
    assert_eq!(releases(project.ok("init --history"), "mail"), BOTH);
}

#[test]
fn a_source_that_went_into_a_folder_of_its_own_and_on_keeps_its_past() {
    let project = with_mail_in("skills/mail");
    std::fs::create_dir(project.path("skills/inner")).unwrap();
    project.git("mv skills/mail skills/notes skills/inner").ok();
    commit_on(&project, "2020-03-01");
    project.git("mv skills/inner new").ok();
    commit_on(project.write("skillsite.toml", "source = 'new'"), "2020-04-01");
    assert_eq!(releases(project.ok("init --history"), "mail"), BOTH);
}

#[test]
fn a_skill_that_was_rewritten_as_the_source_moved_keeps_its_past() {
    let rewritten = skill("mail", "") + &"Nothing here is as it was before.\n".repeat(50);
    for (old, new) in [("skills", "new"), ("skills", "deep/new"), ("skills", "skills/inner")] {
        for has_tags in [false, true] {
            let project = with_mail_in(&format!("{old}/mail"));
            let notes = project.read(&format!("{old}/notes/SKILL.md"));
            if has_tags {
                project.git("tag first HEAD~1").ok();
                project.git("tag second").ok();
            }
            project.remove(old).write(&format!("{new}/notes/SKILL.md"), notes);
            project.write(&format!("{new}/mail/SKILL.md"), &rewritten);
            commit_on(project.write("skillsite.toml", format!("source = '{new}'")), "2020-04-01");
            if has_tags {
                project.git("tag third").ok();
            }
            let all = [BOTH[0], BOTH[1], "1.0.2 2020-04-01"];
            assert_eq!(releases(project.ok("init --history"), "mail"), all, "{new} {has_tags}");
        }
    }
}

#[test]
fn a_rewritten_skill_is_not_followed_to_a_folder_from_which_no_other_came() {
    let project = with_mail_in("internal/mail");
    let rewritten = skill("mail", "") + &"Nothing here is as it was before.\n".repeat(50);
    project.git("mv skills new").ok();
    project.remove("internal").write("new/mail/SKILL.md", rewritten);
    commit_on(project.write("skillsite.toml", "source = 'new'"), "2020-04-01");
    assert_eq!(releases(project.ok("init --history"), "mail"), ["1.0.0 2020-04-01"]);
    assert_eq!(releases(&project, "notes"), BOTH[..1]);
}

#[test]
fn a_skill_that_was_moved_away_between_two_tags_is_not_the_past_of_its_namesake() {
    for source in ["skills", "new"] {
        let project = with_mail_in("skills/mail");
        commit_on(project.edit("skills/mail/SKILL.md", "More.", "PRIVATE"), "2020-03-01");
        project.git("tag first").ok();
        project.git("mv skills/mail private").ok();
        commit_on(&project, "2020-04-01");
        project.write("private/SKILL.md", "Rewritten.");
        if source != "skills" {
            project.git("mv skills new").ok();
        }
        project.write("skillsite.toml", format!("source = '{source}'"));
        commit_on(
            project.write(&format!("{source}/mail/SKILL.md"), skill("mail", "")),
            "2020-05-01",
        );
        project.git("tag second").ok();

        project.ok("init --history").holds_nowhere(&format!("{source}/.releases"), "PRIVATE");
        assert_eq!(releases(&project, "mail"), ["1.0.0 2020-05-01"], "{source}");
        assert_eq!(releases(&project, "notes"), ["1.0.0 2020-03-01"], "{source}");
    }
}

#[test]
fn a_source_that_moved_in_steps_between_two_tags_keeps_its_past() {
    let project = with_mail_in("skills/mail");
    project.git("tag first HEAD~1").ok();
    project.git("tag second").ok();
    project.write("new/.gitkeep", "").write("skillsite.toml", "source = 'new'");
    for (id, day) in [("mail", "2020-03-01"), ("notes", "2020-04-01")] {
        project.git(&format!("mv skills/{id} new")).ok();
        commit_on(&project, day);
    }
    project.git("tag third").ok();
    project.run("init --history").ok().never_says("skipped");
    assert_eq!(releases(&project, "mail"), BOTH);
}

#[test]
fn a_skill_that_is_deleted_with_the_move_costs_no_other_its_past() {
    let project = with_mail_in("skills/mail");
    project.git("mv skills new").ok();
    commit_on(project.remove("new/notes").write("skillsite.toml", "source = 'new'"), "2020-04-01");
    assert_eq!(releases(project.ok("init --history"), "mail"), BOTH);
}

#[test]
fn a_file_that_is_ignored_where_it_lay_before_the_move_stays_out() {
    let project = with_mail_in("skills/mail");
    commit_on(project.write("skills/mail/list.md", "PRIVATE"), "2020-03-01");
    project.remove("skills/mail/list.md").edit(".gitignore", "/dist", "/skills/mail/list.md");
    commit_on(&project, "2020-04-01");
    project.git("mv skills new").ok();
    commit_on(project.write("skillsite.toml", "source = 'new'"), "2020-05-01");
    project.ok("init --history").holds_nowhere("new/.releases", "PRIVATE");
    assert_eq!(releases(&project, "mail"), BOTH);
}

#[test]
fn the_past_under_another_id_is_skipped_and_named() {
    for (from, to) in
        [("skills/a", "skills/a"), ("skills/mail", "skills/post"), ("old/a", "skills/a")]
    {
        let project = with_mail_in(from);
        let last = project.git("rev-parse --short=10 HEAD").ok().stdout;
        project.remove(from).write(&format!("{to}/SKILL.md"), skill("mail", "") + "More.\n");
        commit_on(
            project.edit(&format!("{to}/SKILL.md"), "name: mail", "name: post"),
            "2020-03-01",
        );
        let said = format!("skipped what post was up to {}, when its id was mail", last.trim());
        project.run("init --history").ok().says(&said);
        assert_eq!(releases(&project, "post"), ["1.0.0 2020-03-01"]);
    }
}
