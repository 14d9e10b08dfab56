//! Clients that are too many, too slow or too large. The server keeps answering the others.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use super::{get_with, site_with_two_majors};
use crate::harness::with_short_timeout;
use crate::harness::{Server, eventually};

const REQUEST: &[u8] = b"GET /llms-full.txt HTTP/1.1\r\nhost: localhost\r\n\r\n";

fn open(server: &Server) -> TcpStream {
    server.connect().stream.into_inner()
}

#[test]
fn what_is_oversized_is_refused_with_a_status() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let long = |bytes| "1".repeat(bytes);
    server.get(&format!("/api/skills/calculator?version={}", "1+||+".repeat(300))).is(400);
    server.get(&format!("/api/search?q={}", long(8000))).is(200);
    server.get(&format!("/api/search?q={}", long(8200))).is(414);
    server.get(&format!("/api/skills/{}", long(8000))).is(404);
    get_with(&server, "/api/skills", &[("x-agent-id", &long(30_000))]).is(200);
    get_with(&server, "/api/skills", &[("cookie", &long(4_000_000))]).is(431);
    get_with(&server, "/api/skills", &[("a", "b"); 101]).is(431);

    let post = |body: &str| {
        let headers = [("content-type", "application/json")];
        server.connect().request("POST", "/mcp", &headers, body.as_bytes())
    };
    let ping = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
    let padded = |size: usize| ping.to_owned() + &" ".repeat(size - ping.len());
    post(&padded(65_536)).is(200);
    post(&padded(65_537)).is(413);
    post(&padded(20_000_000)).is(413);
    assert!((400..500).contains(&post(&"[".repeat(60_000)).status));
    server.get("/healthz").is(200);
}

#[test]
fn a_client_that_trickles_or_stays_silent_is_cut_off() {
    let project = site_with_two_majors();
    with_short_timeout(|seconds| {
        let server = project.serve(&format!("--timeout {seconds}"));
        let mut silent = open(&server);
        let post = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 60000\r\n\r\n";
        let mut trickling = ["GET / HTTP/1.1\r\nx: ", post].map(|start| {
            let mut stream = open(&server);
            stream.write_all(start.as_bytes()).unwrap();
            stream
        });
        let mut patient = server.connect();
        eventually("both are cut off", || {
            patient.request("GET", "/api/skills", &[], b"").is(200);
            trickling.iter_mut().filter_map(|stream| stream.write_all(b"a").err()).count() == 2
        });
        assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn a_client_that_never_reads_is_cut_off() {
    let project = site_with_two_majors();
    with_short_timeout(|seconds| {
        let server = project.serve(&format!("--timeout {seconds}"));
        let mut deaf = open(&server);
        deaf.set_nonblocking(true).unwrap();
        let requests = REQUEST.repeat(100);
        let mut sent = 0;
        eventually("it is cut off", || {
            server.get("/api/skills").is(200);
            loop {
                match deaf.write(&requests[sent % REQUEST.len()..]) {
                    Ok(written) => sent += written,
                    Err(error) => return error.kind() != std::io::ErrorKind::WouldBlock,
                }
            }
        });
    });
}

/// Holds so many connections, half of them in the middle of a request, while others are served.
fn crowd(server: &Server, size: usize) -> Vec<TcpStream> {
    let member = |number: usize| {
        let mut stream = open(server);
        let _ = stream.write_all(&REQUEST[..REQUEST.len() - number % 2]);
        stream
    };
    let crowd = (0..size).map(member).collect();
    for target in ["/api/skills/calculator", "/skills/calculator/1.0.0/SKILL.md"] {
        server.get(target).is(200);
    }
    crowd
}

#[cfg(unix)]
fn serve_with_64_descriptors(project: &crate::harness::Project) -> Server {
    let script = "ulimit -n 64 && exec \"$0\" serve --listen 127.0.0.1:0 --timeout 600";
    let binary = env!("CARGO_BIN_EXE_skillsite");
    Server::start(project, project.program("sh").args(["-c", script, binary]))
}

#[cfg(unix)]
#[test]
fn downloads_that_nobody_reads_leave_descriptors_for_others() {
    let (project, _) = super::site_with_a_large_file();
    let server = serve_with_64_descriptors(&project);
    let large = format!("/{}", super::LARGE);
    let stall = |_| {
        let mut connection = server.connect();
        write!(connection.stream.get_mut(), "GET {large} HTTP/1.1\r\n\r\n").unwrap();
        (connection.response("HEAD").status, connection)
    };
    let stalled: Vec<_> = (0..25).map(stall).collect();
    assert_eq!((stalled[0].0, stalled[24].0), (200, 503));
    server.get("/skills/big/0.0.0/SKILL.md").is(200);
    drop(stalled);
    eventually("it can be had again", || server.get(&large).status == 200);
}

#[cfg(unix)]
#[test]
fn with_few_descriptors_quiet_connections_make_room() {
    let project = site_with_two_majors();
    let server = serve_with_64_descriptors(&project);
    let _crowd = crowd(&server, 200);
    project.skill("new", "").ok("build");
    eventually("a reload still works", || server.get("/api/skills/new").status == 200);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a limit of over 5,000 open files"]
fn five_thousand_connections_take_bounded_memory() {
    let project = site_with_two_majors();
    let server = project.serve("--timeout 600");
    let mut crowd = crowd(&server, 5000);
    assert!(crowd[0].read(&mut [0]).unwrap() > 0);
    crowd[1].write_all(b"\n").unwrap();
    assert!(crowd[1].read(&mut [0]).unwrap() > 0, "an early connection was closed");

    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kilobytes: u64 = peak.trim().trim_end_matches(" kB").parse().unwrap();
    assert!(kilobytes < 250_000, "{peak}");
}
