//! What a script cannot do until it is granted, in shell, Python and Node.

use std::{
    fs,
    net::{TcpListener, UdpSocket},
    os::unix::net::{UnixDatagram, UnixListener},
    process::{Command, Stdio},
};

use super::{run, site_with};
use crate::harness::{Project, Run};

/// Each takes an action and its target, and fails if the action does.
const SHELL: &str = r#"case $1 in
    read) cat "$2" ;;
    write) echo changed > "$2" ;;
    link) ln -s "$2" "$TMPDIR/link" && cat "$TMPDIR/link" ;;
    connect) exec 3<> "/dev/tcp/127.0.0.1/$2" ;;
    signal) kill -TERM "$2" ;;
    env) set -u; echo "${!2}" ;;
esac
"#;
const PYTHON: &str = r#"import os, resource, socket, sys
action, target = sys.argv[1:]
link = os.environ["TMPDIR"] + "/link"
def datagram():
    socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"x", target)
{
    "read": lambda: print(open(target).read()),
    "write": lambda: open(target, "w").write("changed\n"),
    "link": lambda: (os.symlink(target, link), print(open(link).read())),
    "connect": lambda: socket.create_connection(("127.0.0.1", int(target))),
    "signal": lambda: os.kill(int(target), 15),
    "env": lambda: print(os.environ[target]),
    "hardlink": lambda: os.link(target, link),
    "truncate": lambda: os.truncate(target, 0),
    "remove": lambda: os.remove(target),
    "metadata": lambda: (os.chmod(target, 0o777), os.utime(target, (0, 0))),
    "setuid": lambda: os.open(target, os.O_CREAT | os.O_WRONLY, 0o4755),
    "setgid": lambda: os.mknod(target, 0o102755),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", int(target))),
    "unix": lambda: socket.socket(socket.AF_UNIX).connect(target),
    "datagram": datagram,
    "limit": lambda: resource.prlimit(int(target), resource.RLIMIT_NOFILE, (1, 1)),
    "renice": lambda: os.setpriority(os.PRIO_PROCESS, int(target), 19),
}[action]()
"#;
const NODE: &str = r#"const fs = require("fs"), [action, target] = process.argv.slice(2);
const link = process.env.TMPDIR + "/link";
({
  read: () => console.log(fs.readFileSync(target, "utf8")),
  write: () => fs.writeFileSync(target, "changed\n"),
  link: () => { fs.symlinkSync(target, link); console.log(fs.readFileSync(link, "utf8")); },
  connect: () => require("net").connect(+target, "127.0.0.1", () => process.exit(0)),
  signal: () => process.kill(+target),
  env: () => { if (!process.env[target]) throw `set ${target}`; console.log(process.env[target]); },
})[action]();
"#;
const SCRIPTS: [&str; 3] = ["try.sh", "try.py", "try.js"];
const PRIVATE: &str = ".home/diary.txt";

fn site() -> Project {
    let project = site_with(&[("try.sh", SHELL), ("try.py", PYTHON), ("try.js", NODE)]);
    project.write(PRIVATE, "dear diary\n");
    project
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn the_home_folder_is_read_only_when_granted() {
    let project = site();
    let diary = project.path(PRIVATE).display().to_string();
    for script in SCRIPTS {
        let read = format!("{script} read {PRIVATE}");
        run(&project, "", &read).fails().never_says("dear").says(&format!("--allow-read {diary}"));
        run(&project, "--allow-read .home", &read).ok().prints("dear diary");

        let follow = format!("{script} link {diary}");
        run(&project, "", &follow).fails().never_says("dear");
        run(&project, "--allow-read .home", &follow).ok().prints("dear diary");
    }
    project.write("work/plain.txt", "").link("work/out", &diary);
    run(&project, "--allow-write work", "try.sh read work/out").fails().never_says("dear");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock and Python"]
fn no_file_is_made_that_would_run_with_the_users_rights() {
    let project = site();
    for action in ["setuid", "setgid"] {
        run(&project, "--allow-write .home", &format!("try.py {action} .home/program")).fails();
        assert!(!project.has(".home/program"));
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn files_outside_are_written_only_when_granted() {
    let project = site();
    let home = project.path(".home").display().to_string();
    for script in SCRIPTS {
        let create = format!("{script} write .home/{script}");
        run(&project, "", &create).fails().says(&format!("--allow-write {home}\n"));
        run(&project, "--allow-read .home", &format!("{script} write {PRIVATE}"))
            .fails()
            .says("--allow-write");
        assert!(!project.has(&format!(".home/{script}")));
        run(&project, "--allow-write .home", &create).ok();
        assert_eq!(project.read(&format!(".home/{script}")), "changed\n");
    }

    let metadata = || fs::metadata(project.path(PRIVATE)).unwrap();
    let before = metadata();
    for action in ["hardlink", "truncate", "remove"] {
        run(&project, "--allow-read .home", &format!("try.py {action} {PRIVATE}")).fails();
    }
    run(&project, "--allow-read .home", &format!("try.py metadata {PRIVATE}")).ok();
    assert_eq!(metadata().permissions(), before.permissions());
    assert_eq!(metadata().modified().unwrap(), before.modified().unwrap());
    assert_eq!(project.read(PRIVATE), "dear diary\n");
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn ip_sockets_need_a_grant_and_unix_sockets_never_open() {
    let project = site();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    for script in SCRIPTS {
        let connect = format!("{script} connect {port}");
        run(&project, "", &connect).fails().says("--allow-net");
        assert!(listener.accept().is_err());
        run(&project, "--allow-net", &connect).ok();
        listener.accept().unwrap();
    }

    let receiver = UdpSocket::bind("127.0.0.1:0").unwrap();
    let send = format!("try.py udp {}", receiver.local_addr().unwrap().port());
    run(&project, "", &send).fails();
    run(&project, "--allow-net", &send).ok();

    let _stream = UnixListener::bind(project.path("unix")).unwrap();
    let _datagram = UnixDatagram::bind(project.path("datagram")).unwrap();
    for kind in ["unix", "datagram"] {
        run(&project, "--allow-net --allow-write .", &format!("try.py {kind} {kind}"))
            .fails()
            .says("PermissionError");
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn another_process_is_out_of_reach() {
    let project = site();
    let mut other =
        Command::new("cat").stdin(Stdio::piped()).env("NOTE", "hidden").spawn().unwrap();
    let pid = other.id();
    for script in SCRIPTS {
        run(&project, "", &format!("{script} signal {pid}")).fails();
        run(&project, "", &format!("{script} read /proc/{pid}/cmdline")).fails();
        run(&project, "--allow-read /proc", &format!("{script} read /proc/{pid}/environ"))
            .fails()
            .never_says("hidden");
    }
    for action in ["limit", "renice"] {
        run(&project, "", &format!("try.py {action} {pid}")).fails().says("PermissionError");
    }
    // It ends of itself once its input is closed.
    assert!(other.wait().unwrap().success());
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock, Python and Node"]
fn a_variable_is_seen_only_when_granted() {
    let project = site();
    for script in SCRIPTS {
        let show = |flags: &[&str]| {
            let arguments = [&["run", "dist", "tool"], flags, &["--", script, "env", "MY_KEY"]];
            Run::of(project.command(&arguments.concat()).env("MY_KEY", "opensesame"))
        };
        let refused = show(&[]).never_says("opensesame");
        assert_ne!(refused.code, Some(0));
        // The shell names the variable that holds the name.
        if script != "try.sh" {
            refused.says("--allow-env MY_KEY");
        }
        show(&["--allow-env", "MY_KEY"]).ok().prints("opensesame");
    }
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn the_skill_and_the_callers_open_files_are_not_the_scripts_to_use() {
    let project = site_with(&[("self.sh", "echo changed > \"$0\"\n"), ("fd.sh", "cat <&5\n")]);
    run(&project, "", "self.sh").fails().says("Permission denied").never_says("--allow");
    project.write(PRIVATE, "dear diary\n");
    let mut shell = project.program("sh");
    shell.args(["-c", "exec \"$0\" run dist tool -- fd.sh 5< \"$1\""]);
    Run::of(shell.args([env!("CARGO_BIN_EXE_skillsite"), PRIVATE])).fails().never_says("dear");
}
