//! Each stated limit, just under and just over.

use crate::harness::{Project, skill};

const MAIN: &str = "skills/big/SKILL.md";

#[test]
fn frontmatter_of_256_kib() {
    let project = Project::new();
    let write = |size: usize| {
        let header = "name: big\ndescription: Do it.\n#";
        project.write(MAIN, format!("---\n{header}{}\n---\n", " ".repeat(size - header.len() - 1)))
    };
    write(256 << 10).ok("build");
    write((256 << 10) + 1)
        .run("build")
        .fails()
        .says(MAIN)
        .says("`frontmatter_bytes` allows 262144");
    project.write("skillsite.toml", "limits.frontmatter_bytes = 300_000").ok("build");
}

#[test]
fn frontmatter_of_32_levels() {
    let project = Project::new();
    let nest = |lists: usize| format!("deep: {}{}", "[".repeat(lists), "]".repeat(lists));
    project.skill("big", &nest(31)).ok("build");
    for lists in [32, 100_000] {
        project
            .skill("big", &nest(lists))
            .run("build")
            .fails()
            .says(MAIN)
            .says("nested too deeply");
    }
}

#[test]
fn a_main_file_of_4_mib() {
    let project = Project::new();
    let write = |size: usize| {
        let text = skill("big", "");
        project.write(MAIN, format!("{text}{}", "x".repeat(size - text.len())))
    };
    write(4 << 20).ok("build");
    write((4 << 20) + 1).run("build").fails().says(MAIN).says("`skill_bytes` allows 4194304");
}

#[test]
fn a_bundled_file_of_100_mib() {
    let project = Project::new();
    project.skill("big", "");
    let file = std::fs::File::create(project.path("skills/big/data.bin")).unwrap();
    for size in [(100 << 20) + 1, 1 << 40] {
        file.set_len(size).unwrap();
        project.run("build").fails().says("big/data.bin").says("`file_bytes` allows 104857600");
    }
    // Hashing 100 MiB takes a debug build too long, so the edge is tried at a lower setting.
    project.write("skillsite.toml", "limits.file_bytes = 1000");
    file.set_len(1000).unwrap();
    project.ok("build");
    file.set_len(1001).unwrap();
    project.run("build").fails().says("`file_bytes` allows 1000");
}

#[test]
fn a_skill_of_10_000_files() {
    let project = Project::new();
    project.skill("big", "");
    for number in 1..10_000 {
        project.write(&format!("skills/big/{number}"), "");
    }
    project.ok("release --dry-run");
    project.write("skills/big/last", "").run("build").fails().says("more than the 10000 files");
}

#[test]
fn a_yaml_bomb_is_refused() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{},", n - 1).repeat(9));
    let bomb = "l0: &l0 lol\n".to_owned() + &(1..20).map(level).collect::<String>();
    Project::new().skill("big", &bomb).run("build").fails().says(MAIN).says("aliases");
}
