//! A running `serve` or `dev`, on a free loopback port.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use super::{Connection, Project, Response};

pub(crate) struct Server {
    pub(crate) process: Child,
    /// `127.0.0.1:PORT`.
    pub(crate) address: String,
    stderr: PathBuf,
}

impl Project {
    /// Starts `serve` with further arguments that are separated by spaces.
    #[track_caller]
    pub(crate) fn serve(&self, args: &str) -> Server {
        let mut command = self.command(&["serve", "--listen", "127.0.0.1:0"]);
        Server::start(self, command.args(args.split_whitespace()))
    }
}

impl Server {
    /// Starts a command that prints its URL as its first line, and fails if it does not.
    #[track_caller]
    pub(crate) fn start(project: &Project, command: &mut Command) -> Self {
        let log = tempfile::Builder::new().prefix(".stderr").tempfile_in(project.path(""));
        let (log, stderr): (File, _) = log.unwrap().keep().unwrap();
        let process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut server = Self { process, address: String::new(), stderr };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        match line.trim().strip_prefix("http://") {
            Some(address) => server.address = address.trim_end_matches('/').to_owned(),
            None => panic!("the server did not start: {line}{}", server.stderr()),
        }
        server
    }

    /// `http://127.0.0.1:PORT`.
    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(crate) fn connect(&self) -> Connection {
        Connection::open(&self.address)
    }

    pub(crate) fn get(&self, target: &str) -> Response {
        self.connect().request("GET", target, &[], b"")
    }

    /// What the server has printed to stderr so far.
    pub(crate) fn stderr(&self) -> String {
        std::fs::read_to_string(&self.stderr).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
