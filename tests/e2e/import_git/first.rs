//! What a first import writes.

use super::*;

#[test]
fn the_origin_is_published_without_its_credentials() {
    let project = with_upstream();
    let commit = commit(&project);
    // Git turns the URL into the local repository, so nothing is dialled.
    let typed = "https://me:hunter2secret@example.com/acme/skills";
    let alias = format!("[url \"{}\"]\ninsteadOf = {typed}\n", project.path("up").display());
    project.write(".home/.gitconfig", alias);

    project.run(&format!("import git {typed}@main")).ok().never_says("hunter2");
    project.ok("release").ok("build");

    let document = project.json("dist/skills/pdf/1.0.0.json");
    let origin = &document["extra"]["metadata"];
    assert_eq!(origin["origin-url"], "https://example.com/acme/skills");
    assert_eq!(origin["origin-commit"], commit);
    assert_eq!(origin["origin-path"], "skills/pdf");
    assert_eq!(document["license"], "Apache-2.0");
    assert_eq!(document["files"][1]["path"], "LICENSE");
    let files = project.files("dist");
    let mut pages = files.iter().filter(|(path, _)| path.ends_with(".html"));
    assert!(pages.any(|(_, page)| String::from_utf8_lossy(page).contains(&commit)));
    project.holds_nowhere("skills", "hunter2");
    project.holds_nowhere("dist", "skillsite-import");
}

#[test]
fn a_plain_folder_is_imported_and_updated_and_its_path_stays_private() {
    let project = Project::new();
    project.write("private-place/pdf/SKILL.md", skill("pdf", "") + STEPS);
    project.write("private-place/pdf/.env", "A=b");
    project.ok("import git private-place").ok("release").ok("build");
    project.holds_nowhere("dist", "private-place");
    assert!(!project.has("skills/pdf/.env"));

    project.edit(MAIN, "One.", "Mine.").edit("private-place/pdf/SKILL.md", "Four.", "Theirs.");
    project.ok("import --update");
    holds(&project, MAIN, "Mine.\n\nTwo.\n\nThree.\n\nTheirs.");
}

#[test]
fn plugin_files_and_linked_files_come_along_and_work() {
    let project = with_upstream();
    let body = "Run `${CLAUDE_PLUGIN_ROOT}/bin/run.sh`. Read [the rules](../../docs/rules.md#a).\n\
                Then use the `mail` skill.\n";
    project.write(UPSTREAM_MAIN, skill("pdf", "") + body);
    project.write("up/skills/mail/SKILL.md", skill("mail", ""));
    project.write("up/bin/run.sh", "#!/bin/sh\n. \"${CLAUDE_PLUGIN_ROOT}/lib/say.sh\"\n");
    project.write("up/lib/say.sh", "echo works\n").write("up/lib/unused.sh", "");
    project.write("up/docs/rules.md", "See [more](more.md), and [back](../skills/pdf/SKILL.md).\n");
    project
        .write("up/docs/more.md", "More.\n")
        .link("up/skills/pdf/linked.md", "../../docs/more.md");
    make_executable(&project, "up/bin/run.sh");
    commit(&project);

    let run = project.run("import git up --skill pdf").ok();
    run.says("mentions, not imported: mail").says("it has the script upstream/bin/run.sh");
    holds(&project, MAIN, "Run `upstream/bin/run.sh`. Read [the rules](upstream/docs/rules.md#a).");
    holds(&project, "skills/pdf/upstream/docs/rules.md", "(more.md), and [back](../../SKILL.md)");
    assert_eq!(project.read("skills/pdf/linked.md"), "More.\n");
    assert!(project.has("skills/pdf/upstream/docs/more.md"));
    assert!(!project.has("skills/pdf/upstream/lib/unused.sh") && !project.has("skills/mail"));
    let script = project.program(project.path("skills/pdf/upstream/bin/run.sh")).output().unwrap();
    assert_eq!(script.stdout, b"works\n");
    project.run("check").ok().never_says("plugin-path").never_says("outside-link");
}

#[test]
fn a_prefix_reaches_dependencies_and_upstreams_ranges_do_not_bind() {
    let project = with_upstream();
    let mail =
        skill("mail", "depends_on:\n  pdf: ^3") + "See [it](../pdf/SKILL.md), the `pdf` skill.\n";
    project.write("up/skills/mail/SKILL.md", mail);
    commit(&project);

    project.run("import git up --skill mail").fails().says("--skill pdf");
    project.ok("import git up --prefix acme").ok("release").ok("build");
    assert_eq!(project.json("dist/skills/acme-mail/1.0.0.json")["depends_on"]["acme-pdf"], "*");
    holds(&project, "skills/acme-mail/SKILL.md", "(../acme-pdf/SKILL.md), the `acme-pdf` skill");
    project.run("import --update --dry-run").ok().says("2 up to date");
}

#[test]
fn a_tag_or_a_commit_is_followed_until_another_is_chosen() {
    let project = with_upstream();
    let first = commit(&project);
    project.git("-C up tag -a v1 -m v1").ok();
    project.edit(UPSTREAM_MAIN, "One.", "Later.");
    commit(&project);

    project.ok("import git up@v1").ok(&format!("import git up@{} --prefix old", &first[..8]));
    project.run("import --update").ok().says("2 up to date");
    project.ok("import --update --skill pdf --to main");
    holds(&project, MAIN, "Later.");
    holds(&project, "skills/old-pdf/SKILL.md", "One.");
    project.run("import git up@nope --prefix x").fails().says("no branch, tag or commit `nope`");
}

#[test]
fn a_plugins_manifest_that_is_too_large_to_read_is_named() {
    let project = with_upstream();
    for mebibytes in [2, 5] {
        project.write("up/.claude-plugin/plugin.json", " ".repeat(mebibytes << 20));
        commit(&project);
        project.run("import git up").fails().says("plugin.json").says("larger than 1048576 bytes");
        assert!(!project.has("skills/pdf"));
    }
}
