//! `call`, for a skill that declares a command.

use serde_json::{Value, json};

use crate::harness::{Project, Run};

const READS: &str = "side_effects: none";

/// A built site whose skill `tool` has this script as its command.
pub(super) fn site_with(script: &str, command: &str, more: &str) -> Project {
    let project = Project::new();
    let fields = format!("version: 1.0.0\ncommand: {{script: run.sh, {command}}}\n{more}");
    project.skill("tool", &fields);
    project.write("skills/tool/run.sh", format!("#!/bin/sh\n{script}\n")).ok("build");
    project
}

fn error(run: Run) -> Value {
    run.fails().json()["error"].take()
}

#[test]
fn it_gets_the_checked_input_on_stdin_and_only_its_own_arguments() {
    let script = r#"read -r input; printf '{"got":%s,"arguments":"%s|%s|%s"}' "$input" "$@""#;
    let inputs = "inputs: {n: {type: integer, required: true}, unit: {type: string, default: m}}";
    let project = site_with(script, "arguments: [-x, 'a $b']", &format!("{READS}\n{inputs}"));
    let result = project.run(r#"call dist tool --input {"n":3}"#).ok().json();
    assert_eq!(result, json!({"got": {"n": 3, "unit": "m"}, "arguments": "-x|a $b|"}));

    let refused = error(project.run(r#"call dist tool --input {"n":"3"}"#));
    assert_eq!((&refused["code"], &refused["attempts"]), (&json!("invalid_input"), &Value::Null));
    let shown = project.run(r#"call dist tool --dry-run --input {"n":3}"#).ok().json();
    let input = json!({"n": 3, "unit": "m"});
    assert_eq!(shown, json!({"script": "run.sh", "arguments": ["-x", "a $b"], "input": input}));
}

#[test]
fn it_needs_consent_unless_the_skill_says_that_it_only_reads() {
    let project = site_with("echo done > out/mark", "", "");
    project.write("out/keep", "");
    assert_eq!(error(project.run("call dist tool --allow-write out"))["code"], "not_confirmed");
    project.run("call dist tool --allow-write out --yes --dry-run").ok();
    assert!(!project.has("out/mark"));

    // To agree to a write grants no path.
    project.run("call dist tool --yes").fails().says("--allow-write");
    assert!(!project.has("out/mark"));
    project.run("call dist tool --allow-write out --yes").ok().prints("null");
    assert!(project.has("out/mark"));
}

#[test]
fn a_failure_gets_the_advice_for_its_own_code_or_its_exit_code_and_is_logged() {
    let script = r#"case $(cat) in
        *coded*) echo '{"error":{"code":"NO_ROOM"}}'; exit 3 ;;
        *bare*) echo 'It broke.' >&2; exit 3 ;;
        *other*) exit 4 ;;
        *prose*) echo Done. ;;
        *) echo '{"n":"one"}' ;;
    esac"#;
    let more = "error_codes: {NO_ROOM: Make room, 3: Give up}\noutputs: {n: integer}";
    let project = site_with(script, "", &format!("{READS}\n{more}"));
    let call =
        |word| error(project.run(&format!(r#"call dist tool --log log --input {{"{word}":1}}"#)));

    assert_eq!(call("coded")["hint"], "Make room");
    let bare = call("bare");
    assert_eq!([&bare["hint"], &bare["stderr"]], ["Give up", "It broke."]);
    let other = call("other");
    assert_eq!((&other["exit_code"], &other["advice"]), (&json!(4), &Value::Null));
    assert_eq!(call("prose")["response"], "Done.");
    assert_eq!(call("misfit")["violations"][0]["path"], "/n");

    let outcome = |line| serde_json::from_str::<Value>(line).unwrap()["outcome"].take();
    let log = project.read("log");
    let outcomes: Vec<Value> = log.lines().map(outcome).collect();
    assert_eq!(outcomes, ["NO_ROOM", "3", "command_error", "invalid_output", "invalid_output"]);
}

#[test]
fn it_is_stopped_at_its_timeout_and_at_the_limits_of_the_sandbox() {
    let more = format!("{READS}\nerror_codes: {{timeout: Ask for less}}");
    let project = site_with("sleep 600", "timeouts: {soft: 1ms, hard: 300ms}", &more);
    let late = error(project.run("call dist tool").says("still waiting"));
    assert_eq!([&late["code"], &late["hint"]], ["timeout", "Ask for less"]);

    let flood = site_with("yes", "", READS).run("call dist tool --max-output 1").says("1 MiB");
    assert_eq!(error(flood.says("with --max-output"))["code"], "limit_exceeded");
    // That flag cannot raise the limit on a result.
    site_with("yes", "", READS).run("call dist tool").fails().says("32 MiB").never_says("--max");
}

#[test]
fn it_may_print_32_mib_and_no_more() {
    let call = |size: usize| {
        let script =
            format!("printf '\"'; head -c {} /dev/zero | tr -c a a; printf '\"'", size - 2);
        site_with(&script, "timeouts: {hard: 300s}", READS).run("call dist tool")
    };
    assert_eq!(call(32 << 20).ok().stdout.trim().len(), 32 << 20);
    assert_eq!(error(call((32 << 20) + 1))["code"], "limit_exceeded");
}

#[test]
fn a_long_stack_trace_keeps_its_message_at_either_end() {
    let project = site_with("{ echo First; seq 5000; echo Last; } >&2; exit 1", "", READS);
    let failure = error(project.run("call dist tool"));
    let stderr = failure["stderr"].as_str().unwrap();
    assert!(stderr.starts_with("First") && stderr.ends_with("Last"), "{stderr}");
    assert!(stderr.len() < 1100, "{stderr}");
}

#[test]
fn a_grant_that_would_give_nothing_is_refused_with_its_cause() {
    let project = site_with("echo 1", "", READS);
    for (flag, cause) in [
        ("--allow-env KEY=sesame", "by its name"),
        ("--allow-write new.txt", "grant its folder"),
        ("--allow-read absent", "cannot grant absent"),
    ] {
        let run = project.run(&format!("call dist tool {flag}")).says(cause).never_says("sesame");
        assert_eq!(error(run.prints(cause))["code"], "no_sandbox");
        project.run(&format!("run dist tool {flag} -- run.sh")).fails().says(cause);
    }
}

#[test]
fn a_granted_variable_that_it_prints_is_hidden() {
    let script = r#"printf '{"key":"%s"}' "$PETS_KEY"; echo "with $PETS_KEY" >&2; grep -qv fail"#;
    let project = site_with(script, "", READS);
    let call = |input| {
        let args = ["call", "dist", "tool", "--allow-env", "PETS_KEY", "--input", input];
        Run::of(project.command(&args).env("PETS_KEY", "open-sesame-42")).never_says("sesame")
    };
    assert_eq!(call("{}").ok().json(), json!({"key": "[hidden]"}));
    let failed = error(call(r#"{"fail":1}"#));
    assert_eq!(
        [&failed["response"], &failed["stderr"]],
        [r#"{"key":"[hidden]"}"#, "with [hidden]"]
    );
}

#[test]
fn a_file_that_was_changed_on_the_site_is_not_run() {
    let project = site_with("echo 1", "", READS);
    project.edit("dist/skills/tool/1.0.0/run.sh", "echo 1", "echo 2");
    for archive in project.files("dist").keys().filter(|path| path.ends_with(".zip")) {
        project.remove(&format!("dist/{archive}"));
    }
    assert_eq!(error(project.run("call dist tool"))["code"], "files_unavailable");
}

#[test]
fn a_change_to_the_command_moves_the_version() {
    let project = Project::new();
    project.write("skills/tool/run.sh", "cat");
    for (command, expected) in [
        ("", "1.0.0"),
        ("command: {script: run.sh}", "1.1.0"),
        ("command: {script: run.sh, timeouts: {hard: 2s}}", "1.1.1"),
        ("command: {script: run.sh, timeouts: {hard: 2s}, arguments: [-n]}", "2.0.0"),
        ("", "3.0.0"),
    ] {
        project.skill("tool", &format!("{READS}\n{command}"));
        if matches!(expected, "2.0.0" | "3.0.0") {
            project.run("release").fails().says("needs a new major: the command");
            project.ok("release --major");
        }
        project.ok("release").ok("build");
        assert_eq!(project.json("dist/skills/tool.json")["version"], expected, "{command}");
    }
}

#[test]
fn run_takes_a_skill_by_its_own_name() {
    let project = site_with("echo ran", "", READS);
    project.edit("skills/tool/SKILL.md", "name: tool", "name: team:tool").ok("build");
    project.run("run dist team:tool@^1 -- run.sh").ok().prints("ran");
}
