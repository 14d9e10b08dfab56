//! What is made from the definition of the command line: completions and the manual page.

use super::command_reference::{help, subcommands};
use crate::harness::{Project, Run};

#[test]
fn one_manual_page_has_every_command_and_flag() {
    let project = Project::new();
    let page = project.run("man").ok().stdout.replace("\\-", "-");
    assert!(page.contains(".TH skillsite 1"), "{page}");
    let commands = subcommands(&help(&project, ""));
    assert!(commands.iter().any(|name| name == "build"), "{commands:?}");
    for command in commands {
        let section = page.split(".SS ").find(|it| it.starts_with(&format!("{command}\n")));
        let (section, help) = (section.expect(&command), help(&project, &command));
        let flags = help.lines().filter_map(|line| line.get(6..)?.split(' ').next());
        for flag in
            flags.filter(|word| word.starts_with("--")).map(|flag| flag.trim_end_matches('.'))
        {
            assert!(section.contains(flag), "{command} lacks {flag}");
        }
    }
}

#[test]
fn each_shell_gets_completions() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run_args(&["completions", shell]).ok().prints("base-url");
    }
    project.run("completions cmd").exits(2).says("bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_and_flags() {
    const COMPLETE: &str = r#"source completions; COMP_WORDS=(skillsite "$@"); COMP_CWORD=$#
        _skillsite skillsite "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    let project = Project::new();
    project.write("completions", project.run("completions bash").ok().stdout);
    for (typed, completed) in [(&["rel"][..], "release\n"), (&["build", "--ba"], "--base-url\n")] {
        let run = Run::of(project.program("bash").args(["-c", COMPLETE, "bash"]).args(typed));
        assert_eq!(run.ok().stdout, completed);
    }
}
