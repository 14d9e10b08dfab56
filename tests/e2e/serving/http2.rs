//! h2c, frame by frame, so that the client can misbehave as no library would.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;

use super::{LARGE, site_with_a_large_file, site_with_two_majors};
use crate::harness::with_short_timeout;
use crate::harness::{Server, eventually};

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const RESET: u8 = 3;
const SETTINGS: u8 = 4;
const PING: u8 = 6;
const GO_AWAY: u8 = 7;
const WINDOW_UPDATE: u8 = 8;
const ACKNOWLEDGED: u8 = 1;
const END_STREAM: u8 = 1;
const END_HEADERS: u8 = 4;

struct Frame {
    kind: u8,
    flags: u8,
    stream: u32,
    payload: Vec<u8>,
}

struct Client(TcpStream);

impl Client {
    fn open(server: &Server) -> Self {
        let mut client = Self(server.connect().stream.into_inner());
        client.0.set_nodelay(true).unwrap();
        client.0.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").unwrap();
        client.send(SETTINGS, 0, 0, &[]);
        client.until(SETTINGS);
        client.send(SETTINGS, ACKNOWLEDGED, 0, &[]);
        client
    }

    fn send(&mut self, kind: u8, flags: u8, stream: u32, payload: &[u8]) {
        let length = (payload.len() as u32).to_be_bytes();
        let frame = [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat();
        self.0.write_all(&frame).unwrap();
    }

    /// Any request but a GET is left open for its body.
    fn ask(&mut self, stream: u32, method: &str, path: &str) {
        let fields = [
            (":method", method),
            (":scheme", "http"),
            (":authority", "localhost"),
            (":path", path),
            ("content-type", "application/json"),
        ];
        let literal = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
        let fields = fields.map(|(name, value)| [vec![0], literal(name), literal(value)].concat());
        let flags = if method == "GET" { END_HEADERS | END_STREAM } else { END_HEADERS };
        self.send(HEADERS, flags, stream, &fields.concat());
    }

    /// `None` once the server has closed the connection.
    fn receive(&mut self) -> Option<Frame> {
        let mut head = [0; 9];
        if let Err(error) = self.0.read_exact(&mut head) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the server is silent");
            return None;
        }
        let [a, b, c, kind, flags, stream @ ..] = head;
        let mut payload = vec![0; u32::from_be_bytes([0, a, b, c]) as usize];
        self.0.read_exact(&mut payload).unwrap();
        Some(Frame { kind, flags, stream: u32::from_be_bytes(stream), payload })
    }

    fn until(&mut self, kind: u8) -> Frame {
        std::iter::from_fn(|| self.receive()).find(|frame| frame.kind == kind).unwrap()
    }

    /// Reads the body of a stream to its end, and makes room for more as it goes.
    fn body(&mut self, stream: u32) -> Vec<u8> {
        let mut body = Vec::new();
        loop {
            let Frame { flags, payload, .. } = self.until(DATA);
            body.extend(&payload);
            if flags & END_STREAM != 0 {
                return body;
            }
            for window in [0, stream] {
                self.send(WINDOW_UPDATE, 0, window, &(payload.len() as u32).to_be_bytes());
            }
        }
    }

    fn json(&mut self, stream: u32) -> Value {
        serde_json::from_slice(&self.body(stream)).unwrap()
    }
}

#[test]
fn documents_problems_files_and_mcp_share_a_connection() {
    let (project, bytes) = site_with_a_large_file();
    let server = project.serve("");
    let mut client = Client::open(&server);
    client.ask(1, "GET", "/api/skills/big?version=%3E=0");
    assert_eq!(client.json(1), project.json("dist/skills/big.json"));
    client.ask(3, "GET", "/api/skills/big?version=^3");
    assert_eq!(client.json(3)["status"], 409);
    client.ask(5, "POST", "/mcp");
    client.send(DATA, END_STREAM, 5, br#"{"jsonrpc":"2.0","id":"<1>","method":"ping"}"#);
    assert_eq!(client.json(5)["id"], "<1>");
    client.ask(7, "GET", &format!("/{LARGE}"));
    assert!(client.body(7) == bytes);
}

#[test]
fn a_stream_that_is_not_read_is_reset_though_its_connection_is_lively() {
    let (project, _) = site_with_a_large_file();
    project.write("skills/big/notes.txt", "Notes.\n".repeat(100_000)).ok("build");
    with_short_timeout(|seconds| {
        let server = project.serve(&format!("--timeout {seconds}"));
        let mut client = Client::open(&server);
        client.ask(1, "GET", &format!("/{LARGE}"));
        client.ask(3, "GET", "/skills/big/0.0.0/notes.txt");
        let mut reset = Vec::new();
        eventually("both are reset", || {
            client.send(PING, 0, 0, &[0; 8]);
            let frames = std::iter::repeat_with(|| client.receive().unwrap());
            let frames = frames.take_while(|frame| frame.kind != PING);
            reset.extend(frames.filter(|frame| frame.kind == RESET).map(|frame| frame.stream));
            reset.contains(&1) && reset.contains(&3)
        });
    });
}

#[test]
fn a_message_that_never_ends_is_refused_and_a_quiet_connection_closed() {
    let project = site_with_two_majors();
    with_short_timeout(|seconds| {
        let server = project.serve(&format!("--timeout {seconds}"));
        let mut client = Client::open(&server);
        client.ask(1, "POST", "/mcp");
        client.send(DATA, 0, 1, b"{");
        assert_eq!(client.json(1)["status"], 408);
        client.send(HEADERS, 0, 3, &[0x82]);
        while client.receive().is_some() {}
        server.get("/healthz").is(200);
    });
}

#[test]
fn what_is_oversized_is_refused_and_the_connection_stays() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut client = Client::open(&server);
    // A connection may carry 65,535 bytes until the server widens its window. Sending more sooner
    // breaks flow control, for which the server rightly closes it.
    assert_eq!(client.until(WINDOW_UPDATE).stream, 0);
    client.ask(1, "POST", "/mcp");
    (0..5).for_each(|_| client.send(DATA, 0, 1, &[b' '; 16_000]));
    assert_eq!(client.json(1)["status"], 413);
    client.ask(3, "GET", "/healthz");
    assert_eq!(client.json(3)["status"], "ok");

    let mut client = Client::open(&server);
    (0..33).for_each(|number| client.ask(number * 2 + 1, "POST", "/mcp"));
    assert_eq!(client.until(RESET).stream, 65);
}

#[cfg(unix)]
#[test]
fn a_server_that_stops_says_so_and_finishes_its_answers() {
    let project = site_with_two_majors();
    let mut server = project.serve("");
    let mut client = Client::open(&server);
    client.ask(1, "POST", "/mcp");
    client.ask(3, "GET", "/healthz");
    client.body(3);
    super::signal(&server, "TERM");
    client.until(GO_AWAY);
    client.send(DATA, END_STREAM, 1, br#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#);
    assert_eq!(client.json(1)["id"], 1);
    drop(client);
    assert!(server.process.wait().unwrap().success());
}
