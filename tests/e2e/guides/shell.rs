//! Stands in for the reader's terminal: it takes a guide's steps in order, and holds each command
//! to the output that the page shows.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use regex::Regex;
use snapbox::{Assert, Data, assert::Action};

use super::steps::{self, Blocks, Step};
use crate::harness::{Project, Run, Server, repository};

/// The commands that run until they are stopped.
const SERVERS: [&str; 3] = ["serve", "dev", "gateway"];
/// The commands that print a table on a terminal, and JSON into a test's pipe.
const TABLES: [&str; 4] = ["list", "search", "get", "outdated"];

pub(super) struct Shell<'a> {
    project: &'a Project,
    folder: PathBuf,
    jobs: Vec<Job>,
}

/// A server on a free port, and the address that the page gives it.
struct Job {
    shown_address: String,
    server: Server,
}

impl<'a> Shell<'a> {
    /// Opens a shell in a folder of the project.
    pub(super) fn new(project: &'a Project, folder: &str) -> Self {
        Self { project, folder: project.path(folder), jobs: Vec::new() }
    }

    pub(super) fn add_server(&mut self, shown_address: &str, server: Server) {
        self.jobs.push(Job { shown_address: shown_address.to_owned(), server });
    }

    pub(super) fn follow(&mut self, guide: &str, blocks: Blocks) {
        let steps = steps::read(&fs::read_to_string(repository(guide)).unwrap(), blocks);
        assert!(!steps.is_empty(), "{guide} has no commands");
        for step in steps {
            match step {
                Step::Run { command, output } => self.run(&command, &output),
                Step::Write { path, text } => fs::write(self.folder.join(path), text).unwrap(),
                Step::Append { path, text } => {
                    let path = self.folder.join(path);
                    fs::write(&path, fs::read_to_string(&path).unwrap() + &text).unwrap();
                }
            }
        }
    }

    fn run(&mut self, command: &str, shown: &str) {
        let words: Vec<&str> = command.split_whitespace().collect();
        match words[..] {
            ["cd", folder] => self.folder.push(folder),
            ["kill", "%%"] => self.stop_last_server(),
            ["skillsite", name, ..] if SERVERS.contains(&name) => self.start_server(command, shown),
            ["skillsite", name, ..] if TABLES.contains(&name) && !words.contains(&"--format") => {
                self.run_to_end(&format!("{command} --format table"), shown);
            }
            _ => self.run_to_end(command, shown),
        }
    }

    /// A command must fail if the page shows an error, and succeed otherwise.
    fn run_to_end(&self, command: &str, shown: &str) {
        let run = Run::of(&mut self.sh(&format!("exec 2>&1\n{command}")));
        let mut printed = run.stdout.clone();
        for job in &self.jobs {
            printed = printed.replace(&job.server.address, &job.shown_address);
        }
        let printed = Data::text(printed.trim_end());
        let expected = Data::text(pattern(shown).trim_end());
        let assert = Assert::new().action(Action::Verify);
        if let Err(difference) = assert.try_eq(Some(&"printed"), printed, expected) {
            panic!("$ {command}\n{difference}");
        }
        let shows_error = shown.lines().any(|line| line.starts_with("error"));
        assert_eq!(run.code, Some(i32::from(shows_error)), "$ {command}\n{}", run.stdout);
    }

    /// The page shows the server's URL. Without a final `&`, the reader stops it before going on.
    fn start_server(&mut self, command: &str, shown: &str) {
        let url = shown.lines().find_map(|line| line.strip_prefix("http://"));
        let shown_address = url.expect("the page shows the URL").trim_end_matches('/');
        let script = format!("exec {} --listen 127.0.0.1:0", command.trim_end_matches('&'));
        let server = Server::start(self.project, &mut self.sh(&script));
        if command.ends_with('&') {
            self.add_server(shown_address, server);
        }
    }

    /// Waits for the server to end, so that its log is complete.
    fn stop_last_server(&mut self) {
        let mut server = self.jobs.pop().expect("a running server").server;
        Run::of(&mut self.sh(&format!("kill {}", server.process.id()))).ok();
        assert!(server.process.wait().unwrap().success(), "{}", server.stderr());
    }

    /// A script that finds the binary under test, and reaches only the servers of this shell.
    fn sh(&self, script: &str) -> Command {
        let address = Regex::new(r"127\.0\.0\.1:[1-9]\d*").unwrap();
        let script = address.replace_all(script, |shown: &regex::Captures| {
            let job = self.jobs.iter().find(|job| job.shown_address == shown[0]);
            job.expect("a server at the page's address").server.address.clone()
        });
        let binaries = Path::new(env!("CARGO_BIN_EXE_skillsite")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let mut sh = self.project.program("sh");
        sh.args(["-c", &*script]).current_dir(&self.folder).env("PATH", path);
        sh
    }
}

/// The shown output as a snapbox pattern. A line of only `…` stands for any lines, and `…` within a
/// line for any text. Dates, durations and short commit ids differ from run to run.
fn pattern(shown: &str) -> String {
    let omitted_lines = Regex::new("(?m)^…$").unwrap();
    let varying = Regex::new(r"…|\d{4}-\d\d-\d\d|\d+\.\d\d s\b|\b[0-9a-f]{7,10}\b").unwrap();
    varying.replace_all(&omitted_lines.replace_all(shown, "..."), "[..]").into_owned()
}
