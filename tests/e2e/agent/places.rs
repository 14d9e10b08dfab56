//! Which lock an install uses: the project's from any of its folders, or the user's.

use super::{CHART, locked, site_with_a_dependency};
use crate::harness::{Project, Run};

const LOCK: &str = "skillsite.lock";

fn run_in(project: &Project, folder: &str, args: &str) -> Run {
    std::fs::create_dir_all(project.path(folder)).unwrap();
    let mut command = project.command(&args.split_whitespace().collect::<Vec<_>>());
    Run::of(command.current_dir(project.path(folder)))
}

#[test]
fn the_lock_is_found_from_a_subfolder() {
    let project = site_with_a_dependency();
    project.ok("install dist chart").remove(".agents");
    run_in(&project, "src/deep", "install").ok().says("in ../../.agents/skills/chart");
    run_in(&project, "src", "install ../dist report").ok();
    run_in(&project, "src", "install ../dist chart --dir here").ok();
    assert_eq!(locked(&project), ["chart 1.1.0", "report 1.0.0"]);
    assert_eq!(project.json(LOCK)["folders"]["src/here"]["chart"]["site"], "dist");
    assert!(project.has(CHART) && !project.has("src/skillsite.lock"));
    run_in(&project, "src", "install --check").ok().says("3 skills as locked");
}

#[test]
fn a_repository_or_an_empty_lock_starts_a_project_of_its_own() {
    let project = site_with_a_dependency();
    project.ok("install dist chart").write("a/.git/HEAD", "").write("b/skillsite.lock", "");
    for folder in ["a", "b"] {
        run_in(&project, folder, "install ../dist report").ok();
        assert!(project.has(&format!("{folder}/.agents/skills/report")));
    }
    assert_eq!(locked(&project), ["chart 1.1.0"]);
}

#[test]
fn a_lock_in_the_home_folder_is_not_that_of_the_projects_below() {
    let project = site_with_a_dependency();
    run_in(&project, ".home", "install ../dist chart").ok();
    run_in(&project, ".home/app", "install ../../dist chart").ok();
    assert!(project.has(".home/app/skillsite.lock"));
}

#[cfg(unix)]
#[test]
fn global_uses_each_agents_own_folder_and_the_users_lock() {
    let project = site_with_a_dependency();
    let agents = "claude-code,codex,cursor,gemini-cli,github-copilot,opencode,windsurf";
    project.ok(&format!("install dist chart --global --agent {agents}"));
    project.remove(".home/.claude");
    run_in(&project, "elsewhere", "install --global").ok();
    for folder in [
        ".claude",
        ".agents",
        ".cursor",
        ".gemini",
        ".copilot",
        ".config/opencode",
        ".codeium/windsurf",
    ] {
        assert!(project.has(&format!(".home/{folder}/skills/chart/SKILL.md")), "{folder}");
    }
    assert!(!project.has(LOCK) && !project.has(".agents"));

    let mut moved = project.command(&["install", "dist", "chart", "-g", "--agent", "claude-code"]);
    Run::of(moved.env("CLAUDE_CONFIG_DIR", project.path("work"))).ok();
    assert!(project.has("work/skills/chart"));
    assert!(!project.ok("install --global --remove chart").has("work/skills/chart"));
}

#[cfg(unix)]
#[test]
fn a_projects_lock_gets_no_path_of_this_machine() {
    let project = site_with_a_dependency();
    let (dist, outside) = (project.path("dist"), project.path(".home/skills"));
    let (dist, outside) = (dist.display(), outside.display());
    run_in(&project, "app", &format!("install {dist} chart --dir own --dir {outside}")).ok();
    assert!(!project.read("app/skillsite.lock").contains(project.path("").to_str().unwrap()));
    assert_eq!(project.json("app/skillsite.lock")["folders"]["own"]["chart"]["site"], "../dist");
    for args in ["install --dir=~/skills", "install --global"] {
        run_in(project.remove(".home/skills"), "app", args).ok();
        assert!(project.has(".home/skills/chart/SKILL.md"));
    }
}

#[test]
fn two_projects_that_share_a_folder_keep_each_others_skills() {
    let project = site_with_a_dependency();
    project.skill("other", "").ok("build");
    run_in(&project, "a", "install ../dist chart --dir ../common").ok();
    run_in(&project, "b", "install ../dist other --dir ../common").ok();
    run_in(&project, "a", "install --dir ../common").ok();
    assert!(project.has("common/chart") && project.has("common/other"));
}
