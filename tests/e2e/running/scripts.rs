//! A script runs as it is, with its arguments, streams and exit code.

use std::{fs::File, process::Command};

use super::{run, site_with};
use crate::harness::Run;

#[test]
fn only_a_verified_script_of_the_skill_is_started() {
    let project = site_with(&[("scripts/hello.sh", "echo hello\n"), ("notes.txt", "Notes.\n")]);
    run(&project, "", "hello.sh").fails().says("did you mean scripts/hello.sh?");
    run(&project, "", "/bin/sh").fails().says("tool 0.0.0 has no file /bin/sh");
    run(&project, "", "notes.txt").fails().says("notes.txt is not a script");
    run(&project, "--allow-read absent", "scripts/hello.sh").fails().says("cannot grant absent");
    project.ok("site add team dist").run("run tool -- notes.txt").fails().says("is not a script");

    for archive in project.files("dist").keys().filter(|path| path.ends_with(".zip")) {
        project.remove(&format!("dist/{archive}"));
    }
    project.write("dist/skills/tool/0.0.0/scripts/hello.sh", "echo forgd\n");
    run(&project, "", "scripts/hello.sh").fails().says("scripts/hello.sh").never_says("forgd");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn arguments_streams_and_the_exit_code_pass_through() {
    let script = "#!/bin/sh\nprintf '[%s]' \"$@\"\ncat\necho warned >&2\nexit 7\n";
    let project = site_with(&[("echo", script), ("crash.sh", "kill -TERM $$\n")]);
    project.write("input", "typed");
    let mut command =
        project.command(&["run", "dist", "tool", "--", "./echo", "a b", "--allow-net"]);
    let ran = Run::of(command.stdin(File::open(project.path("input")).unwrap())).exits(7);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("[a b][--allow-net]typed", "warned\n"));
    run(&project, "", "crash.sh").exits(143);
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn everyday_work_needs_no_grant() {
    let shell = r#"set -e; cd "$TMPDIR"; mkdir a b; cp "$SKILL_DIR/data.txt" a; touch a/new
        test -z "$(ls -l a 2>&1 > /dev/null)"
        mv a/data.txt b; ln b/data.txt a/linked; timeout 0.1 sleep 60 || sort a/linked; echo "$PWD" >&2"#;
    let python = "import asyncio, os, pathlib, shutil, ssl, subprocess, tempfile, threading\n\
        asyncio.run(asyncio.sleep(0))\n\
        thread = threading.Thread(target=int); thread.start(); thread.join()\n\
        copy = shutil.copy2(pathlib.Path(__file__).parent / 'data.txt', tempfile.mkdtemp())\n\
        subprocess.run(['cat', copy], check=True, start_new_session=True)\n";
    let node = "const fs = require('fs'), copy = require('os').tmpdir() + '/copy';\n\
        fs.promises.copyFile(__dirname + '/data.txt', copy).then(() =>\n\
          process.stdout.write(require('child_process').execFileSync('cat', [copy])));\n";
    let project =
        site_with(&[("data.txt", "data\n"), ("a.sh", shell), ("a.py", python), ("a.js", node)]);
    for script in ["a.py", "a.js"] {
        assert_eq!(run(&project, "", script).ok().stdout, "data\n");
    }
    let ran = run(&project, "", "a.sh").ok();
    assert_eq!(ran.stdout, "data\n");
    assert!(!std::path::Path::new(ran.stderr.trim()).exists(), "the temporary folder is left");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn a_program_outside_the_system_is_named_and_works_once_granted() {
    let project = site_with(&[("greet.sh", "greeter\n")]);
    project.write("kit/bin/greeter", "#!/bin/sh\necho hello\n").write("kit/lib/empty", "");
    Run::of(Command::new("chmod").arg("+x").arg(project.path("kit/bin/greeter"))).ok();
    let greet = |flags: &[&str]| {
        let mut command =
            project.command(&[&["run", "dist", "tool"], flags, &["--", "greet.sh"]].concat());
        Run::of(command.env("PATH", project.path("kit/bin")))
    };
    greet(&[]).exits(127).says(&format!("--allow-read {}\n", project.path("kit").display()));
    greet(&["--allow-read", "kit"]).ok().prints("hello");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock and Python"]
fn first_lines_and_endings_are_read_as_people_write_them() {
    let long = format!("#!/usr/bin/env A={} sh\necho ran\n", "a".repeat(300));
    let scripts = [
        ("bare.sh", "#!\necho ran\n"),
        ("LOUD.PY", "print('ran')\n"),
        ("quoted", "#!/usr/bin/env -S sh -c \"echo ran\"\n"),
        ("long", &long),
    ];
    let project = site_with(&scripts);
    for (script, _) in scripts {
        assert_eq!(run(&project, "", script).ok().stdout, "ran\n");
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock and Python"]
fn a_pool_of_processes_is_told_which_grant_it_needs() {
    let pool = "import multiprocessing\n\
        print(multiprocessing.get_context('fork').Pool(2).map(abs, [-1]))\n";
    let project = site_with(&[("pool.py", pool)]);
    run(&project, "", "pool.py").fails().says("--allow-write /dev/shm");
    run(&project, "--allow-write /dev/shm", "pool.py").ok().prints("[1]");
}
