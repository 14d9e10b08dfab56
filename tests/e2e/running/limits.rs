//! A script is stopped at its limits, and nothing that it started outlives it.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use super::{run, site_with};
use crate::harness::{Run, eventually};

/// Starts a process that leaves the script's session and ignores polite signals, and prints its id.
const DETACH: &str = "trap '' TERM HUP INT\nsetsid sleep 600 > /dev/null 2>&1 &\necho $!\n";

fn is_running(pid: &str) -> bool {
    let pid: u32 = pid.trim().parse().unwrap();
    Path::new(&format!("/proc/{pid}")).exists()
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn nothing_outlives_the_script_its_time_or_its_caller() {
    let waiting = format!("{DETACH}echo \"$TMPDIR\"\necho \"$SKILL_DIR\"\nsleep 600\n");
    let project = site_with(&[("leave.sh", DETACH), ("wait.sh", &waiting)]);
    assert!(!is_running(&run(&project, "", "leave.sh").ok().stdout));

    let stopped = run(&project, "--max-time 1", "wait.sh").exits(124).says("limit of 1 s");
    // On a busy machine it may be stopped before it prints.
    assert!(stopped.stdout.lines().next().is_none_or(|pid| !is_running(pid)));

    let mut command = project.command(&["run", "dist", "tool", "--", "wait.sh"]);
    let mut caller = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(caller.stdout.take().unwrap()).lines().map(Result::unwrap);
    let pid = lines.next().unwrap();
    let folders = [lines.next().unwrap(), lines.next().unwrap()];
    assert!(is_running(&pid));
    caller.kill().unwrap();
    caller.wait().unwrap();
    eventually("all is gone", || {
        !is_running(&pid) && !folders.iter().any(|folder| Path::new(folder).exists())
    });
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn output_stops_at_exactly_its_limit() {
    let project = site_with(&[("print.sh", "head -c \"$1\" /dev/zero\n"), ("endless.sh", "yes\n")]);
    assert_eq!(run(&project, "--max-output 1", "print.sh 1048576").ok().stdout.len(), 1 << 20);
    for script in ["print.sh 1048577", "endless.sh"] {
        let stopped = run(&project, "--max-output 1", script).exits(124).says("--max-output");
        assert_eq!(stopped.stdout.len(), 1 << 20);
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn memory_and_processes_are_counted_over_all_that_it_starts() {
    let hold = "import sys, time\nheld = b'x' * (40 << 20)\ntime.sleep(float(sys.argv[1]))\n";
    let many = "for _ in $(seq \"$1\"); do python3 \"$SKILL_DIR/hold.py\" \"$2\" & done; wait\n";
    let fill = "const held = Buffer.alloc(200 << 20, 1); setTimeout(() => held, 600000);\n";
    let fork = "for _ in $(seq 40); do sleep 600 & done; wait\n";
    let project =
        site_with(&[("hold.py", hold), ("many.sh", many), ("fill.js", fill), ("fork.sh", fork)]);
    run(&project, "--max-memory 100", "many.sh 1 0.1").ok();
    for script in ["many.sh 3 600", "fill.js"] {
        run(&project, "--max-memory 100", script).exits(124).says("100 MiB of memory");
    }
    run(&project, "--max-processes 20", "fork.sh").exits(124).says("limit of 20 processes");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock and Python"]
fn memory_cannot_be_kept_where_no_process_shows_it() {
    let sockets = "import socket, time\n\
        pairs = [socket.socketpair() for _ in range(200)]\n\
        time.sleep(600)\n";
    let shared = "import mmap\nmmap.mmap(-1, 4096)\n";
    let project = site_with(&[("sockets.py", sockets), ("shared.py", shared)]);
    run(&project, "--max-memory 50", "sockets.py").exits(124).says("50 MiB of memory");
    run(&project, "", "shared.py").fails().says("Permission denied");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock and Python"]
fn files_are_limited_however_they_are_held() {
    let files = "cd \"$TMPDIR\"\n\
        for name in $(seq \"$1\"); do head -c \"$2\" /dev/zero > \"$name\"; done\n\
        sleep \"$3\"\n";
    let empty = "cd \"$TMPDIR\"; seq 600 | xargs touch; sleep 600\n";
    let deleted = "import tempfile, time\n\
        held = [tempfile.TemporaryFile() for _ in range(3)]\n\
        for file in held: file.write(b'x' * (1 << 20))\n\
        time.sleep(600)\n";
    let one = "exec head -c \"$1\" /dev/zero > out/file\n";
    let project = site_with(&[
        ("files.sh", files),
        ("empty.sh", empty),
        ("deleted.py", deleted),
        ("one.sh", one),
    ]);
    project.write("out/file", "");
    let flags = "--max-disk 2 --allow-write out";
    for script in ["files.sh 3 600000 0.1", "one.sh 2097152"] {
        run(&project, flags, script).ok();
    }
    for script in ["files.sh 4 600000 600", "empty.sh", "deleted.py", "one.sh 2097153"] {
        run(&project, flags, script).exits(124).says("2 MiB of files").says("--max-disk");
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, and unshare to mount a small disk"]
fn a_granted_folder_does_not_fill_its_disk() {
    let fill = "head -c \"$1\" /dev/zero > out/file; sleep \"$2\"\n";
    let project = site_with(&[("fill.sh", fill)]);
    project.write("out/file", "");
    let on_small_disk = |arguments: &str| {
        let script = format!(
            "mount -t tmpfs -o size=8m tmpfs out && \
             exec \"$0\" run dist tool --allow-write out -- fill.sh {arguments}"
        );
        let mut unshare = project.program("unshare");
        Run::of(unshare.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_skillsite")]))
    };
    on_small_disk("4000000 0.1").ok();
    on_small_disk("4400000 600").exits(124).says("half of the disk's free space");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python, and setpriv to make root obey permissions"]
fn a_folder_that_the_script_closed_is_removed_too() {
    let close = "import os\n\
        folder = os.environ['TMPDIR'] + '/closed'\n\
        print(folder, flush=True)\n\
        os.mkdir(folder, 0o300)\n\
        open(folder + '/file', 'w')\n";
    let project = site_with(&[("close.py", close)]);
    let script = r#"
        [ "$(id -u)" != 0 ] ||
            obey="setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all"
        $obey "$0" run dist tool -- close.py"#;
    let ran = Run::of(project.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_skillsite")]));
    assert!(!Path::new(ran.prints("/closed").stdout.trim()).exists());
}
