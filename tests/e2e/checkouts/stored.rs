//! Line ends, executable bits and links are git's.

use super::{clone, commit, published, repository, set_mode};
use crate::harness::Project;

const SCRIPT: &str = "skills/notes/scripts/run.sh";

#[test]
fn one_repository_checked_out_four_ways_gives_the_same_ledger_and_dist() {
    let origin = repository();
    origin.write(".gitattributes", "*.bat eol=crlf\n*.raw -text\n*.auto text=auto\n");
    origin.write(SCRIPT, "#!/bin/sh\necho ok\n").write("skills/_shared/deep/style.md", "a\nb\n");
    set_mode(&origin, SCRIPT, 0o755);
    for name in ["a.bat", "a.raw", "a.auto", "committed.csv"] {
        origin.write(&format!("skills/notes/{name}"), "a\r\nb\r\n");
    }
    origin.write("skills/notes/image.bin", "\0\r\n");
    origin
        .link("skills/notes/shared", "../_shared")
        .link("skills/notes/style.md", "shared/deep/style.md");
    origin.write("skills/_shared/main.txt", crate::harness::skill("linked", ""));
    origin
        .write("skills/linked/a.txt", "a\n")
        .link("skills/linked/SKILL.md", "../_shared/main.txt");
    commit(&origin);

    let mut outcomes = Vec::new();
    for setting in ["autocrlf=false", "autocrlf=true", "symlinks=false", "fileMode=false"] {
        let clone = clone(&origin, &format!("-c core.{setting}"));
        if setting == "fileMode=false" {
            set_mode(&clone, SCRIPT, 0o644);
            set_mode(&clone, "skills/notes/a.raw", 0o755);
        }
        assert_eq!(clone.read(SCRIPT).contains('\r'), setting == "autocrlf=true");
        assert_eq!(clone.path("skills/notes/shared").is_symlink(), setting != "symlinks=false");
        clone.ok("release --date 2027-01-01").ok("build --date 2027-01-01");

        let file = |name: &str| clone.read(&format!("dist/skills/notes/1.0.0/{name}"));
        for name in ["a.bat", "a.auto", "style.md", "shared/deep/style.md"] {
            assert_eq!(file(name), "a\nb\n", "{name} with {setting}");
        }
        for name in ["a.raw", "committed.csv"] {
            assert_eq!(file(name), "a\r\nb\r\n", "{name} with {setting}");
        }
        assert_eq!(published(&clone, "linked"), ["a.txt"]);
        outcomes.push((clone.files("skills/.releases"), clone.files("dist")));
    }
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
}

#[test]
fn uncommitted_work_is_published_as_git_add_would_store_it() {
    const NAMES: [&str; 6] = ["edited.txt", "new.txt", "a.raw", "a.text", "a.auto", "lone.txt"];
    for autocrlf in ["false", "true", "input"] {
        let project = repository();
        project.write(".gitattributes", "*.raw -text\n*.text text\n*.auto text=auto eol=crlf\n");
        commit(project.write("skills/notes/edited.txt", "old\n"));
        project.git(&format!("config core.autocrlf {autocrlf}")).ok();
        for name in NAMES {
            let text = if name == "lone.txt" { "a\rb\r\n" } else { "a\r\nb\n" };
            project.write(&format!("skills/notes/{name}"), text);
        }
        project.ok("build").git("add skills").ok();
        for name in NAMES {
            let stored = project.git(&format!("show :skills/notes/{name}")).ok().stdout;
            let built = project.read(&format!("dist/skills/notes/0.0.0/{name}"));
            assert_eq!(built, stored, "{name} with {autocrlf}");
        }
    }
}

#[test]
fn a_script_with_mended_line_ends_is_released_and_installed() {
    let project = Project::new();
    project.skill("notes", "").write(SCRIPT, "#!/bin/sh\r\necho ok\r\n");
    project.run("release").ok().says("warning[crlf-script]");
    project.ok("build").ok("install dist notes");

    project.write(SCRIPT, "#!/bin/sh\necho ok\n").ok("build");
    project.run("release").ok().prints("1.0.0 -> 1.0.1").prints("line ends of `scripts/run.sh`");
    project.ok("build").ok("install --update");
    assert_eq!(project.read(".agents/skills/notes/scripts/run.sh"), "#!/bin/sh\necho ok\n");
    project.write(SCRIPT, "#!/bin/sh\r\necho ok\r\n");
    project.run("release").ok().says("Nothing has changed");
}

#[test]
fn a_ledger_that_holds_crlf_builds_from_a_checkout_that_has_none() {
    let project = Project::new();
    project.skill("notes", "").write("skills/notes/guide.txt", "a\r\n").ok("release");
    project.git("init").ok();
    project.git("config core.autocrlf true").ok();
    project.ok("build").run("release").ok().says("Nothing has changed");
    assert_eq!(project.read("dist/skills/notes/1.0.0/guide.txt"), "a\r\n");
}

#[test]
fn a_link_that_is_checked_out_as_text_may_have_4096_bytes() {
    let project = repository();
    commit(project.write("skills/notes/a.md", "A").link("skills/notes/b.md", "a.md"));
    let windows = clone(&project, "-c core.symlinks=false");
    let target = |size: usize| format!(".{}a.md", "/".repeat(size - ".a.md".len()));
    windows.write("skills/notes/b.md", target(4096)).ok("build");
    assert_eq!(windows.read("dist/skills/notes/0.0.0/b.md"), "A");
    windows.write("skills/notes/b.md", target(4097)).run("build").fails().says("holds no path");
}
