//! Simple `GET`s are answered by a loop of our own, and all else by hyper. No client can tell.

use std::{
    io::{BufRead, Read, Write},
    net::Shutdown,
};

use super::{LARGE, etag_of, site_with_a_large_file, site_with_two_majors};
use crate::harness::{Connection, Response, Server};

const DOCUMENT: &str = "/api/skills/calculator?version=^1";

/// A request with a length is not simple, even if that is 0.
const FOR_HYPER: (&str, &str) = ("content-length", "0");

#[track_caller]
fn same_either_way(server: &Server, target: &str, headers: &[(&str, &str)]) -> Response {
    let get = |headers: &[(&str, &str)]| {
        let mut response = server.connect().request("GET", target, headers, b"");
        assert!(response.header("date").is_some_and(|date| date.ends_with(" GMT")), "{target}");
        response.headers.retain(|(name, _)| name != "date");
        response.headers.sort();
        response
    };
    let simple = get(headers);
    let other = get(&[headers, &[FOR_HYPER]].concat());
    assert_eq!((simple.status, &simple.headers), (other.status, &other.headers), "{target}");
    assert!(simple.body == other.body, "{target}");
    simple
}

#[test]
fn every_kind_of_answer_is_the_same_either_way() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let etag = etag_of(&same_either_way(&server, DOCUMENT, &[]).is(200).body);
    same_either_way(&server, DOCUMENT, &[("if-none-match", &etag)]).is(304);
    same_either_way(&server, DOCUMENT, &[("accept-encoding", "br"), ("connection", "keep-alive")]);
    for (target, status) in [
        ("/browse/calculator/", 200),
        ("/api/search?q=add", 200),
        ("http://localhost/healthz", 200),
        ("/api/skills/calculator/SKILL.md", 302),
        ("/api/skills/calculator?version=x.y", 400),
        ("/nothing", 404),
        ("/mcp", 405),
        ("/api/skills/calculator?version=^9", 409),
    ] {
        same_either_way(&server, target, &[]).is(status);
    }
}

#[test]
fn a_streamed_or_empty_file_is_the_same_either_way() {
    let (project, bytes) = site_with_a_large_file();
    project.write("skills/big/empty.txt", "").ok("build");
    let server = project.serve("");
    assert!(same_either_way(&server, &format!("/{LARGE}"), &[]).is(200).body == bytes);
    let empty = same_either_way(&server, "/skills/big/0.0.0/empty.txt", &[]).is(200);
    assert_eq!(empty.header("content-length"), Some("0"));
}

#[test]
fn any_request_may_follow_a_simple_one() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let get = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n";
    // The body of a `GET` must not be taken for a request.
    let with_body = format!("GET /nothing HTTP/1.1\r\ncontent-length: {}\r\n\r\n{get}", get.len());
    let long = format!("GET /healthz HTTP/1.1\r\ncookie: {}\r\n\r\n", "a".repeat(9000));
    for (requests, statuses) in [
        (get.repeat(2), vec![200, 200]),
        ("GET /api/skills/calculator?version=>=9 HTTP/1.1\r\n\r\n".to_owned(), vec![409]),
        (with_body, vec![404]),
        (long, vec![200]),
    ] {
        let mut connection = server.connect();
        let document = connection.request("GET", DOCUMENT, &[], b"").is(200).body;
        connection.stream.get_mut().write_all(requests.as_bytes()).unwrap();
        for status in statuses {
            connection.response("GET").is(status);
        }
        let last = connection.request("GET", DOCUMENT, &[("connection", "close")], b"");
        assert_eq!(last.is(200).body, document);
        assert_eq!(connection.stream.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn after_a_refused_body_a_connection_goes_on_or_is_said_to_close() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let refusal = |connection: &mut Connection, headers: &str| {
        let head = format!("POST /index.json HTTP/1.1\r\n{headers}\r\n\r\n");
        connection.stream.get_mut().write_all(head.as_bytes()).unwrap();
        connection.response("POST").is(405)
    };
    let mut connection = server.connect();
    for length in [1, 20_000, 64 << 10] {
        let response = refusal(&mut connection, &format!("content-length: {length}"));
        assert_eq!(response.header("connection"), None);
        connection.stream.get_mut().write_all(&vec![b'x'; length]).unwrap();
        connection.request("GET", DOCUMENT, &[], b"").is(200);
    }
    for headers in [
        "content-length: 65537",
        "content-length: 1\r\nexpect: 100-continue",
        "transfer-encoding: chunked",
    ] {
        assert_eq!(refusal(&mut server.connect(), headers).header("connection"), Some("close"));
    }
}

#[test]
fn http2_starts_only_with_a_connection() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let mut connection = server.connect();
    connection.request("GET", DOCUMENT, &[], b"").is(200);
    connection.stream.get_mut().write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").unwrap();
    let mut answer = Vec::new();
    let _ = connection.stream.read_to_end(&mut answer);
    assert!(answer.is_empty() || answer.starts_with(b"HTTP/1.1 4"), "{answer:?}");
}

#[cfg(unix)]
#[test]
fn a_server_that_stops_does_not_reset_a_connection_with_unread_requests() {
    let (project, bytes) = site_with_a_large_file();
    for header in ["", "content-length: 0\r\n"] {
        let mut server = project.serve("");
        let mut busy = server.connect();
        write!(busy.stream.get_mut(), "GET /{LARGE} HTTP/1.1\r\n{header}\r\n").unwrap();
        busy.stream.fill_buf().unwrap();
        let requests = "GET /healthz HTTP/1.1\r\n\r\n".repeat(2000);
        busy.stream.get_mut().write_all(requests.as_bytes()).unwrap();
        super::signal(&server, "TERM");
        assert!(busy.response("GET").is(200).body == bytes);
        busy.stream.read_to_end(&mut Vec::new()).unwrap();
        drop(busy);
        assert!(server.process.wait().unwrap().success());
    }
}

/// The status lines of the answers to a connection's last bytes.
fn last_statuses(mut connection: Connection, bytes: &[u8]) -> Vec<String> {
    connection.stream.get_mut().write_all(bytes).unwrap();
    // A server that has refused the bytes may have closed already.
    let _ = connection.stream.get_ref().shutdown(Shutdown::Write);
    let mut answers = Vec::new();
    let _ = connection.stream.read_to_end(&mut answers);
    let answers = String::from_utf8_lossy(&answers);
    answers.lines().filter(|line| line.starts_with("HTTP/1.")).map(str::to_owned).collect()
}

#[test]
fn a_request_with_one_odd_byte_gets_the_same_status_either_way() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let request = b"GET /healthz?a=1 HTTP/1.1\r\nhost: localhost\r\nconnection: keep-alive\r\n\r\n";
    assert_eq!(last_statuses(server.connect(), request), ["HTTP/1.1 200 OK"]);
    for at in 0..request.len() {
        for odd in *b"\0\t\n\r \"#%:`\x7f\xff" {
            let changed = [&request[..at], &[odd], &request[at..]].concat();
            let mut with_hyper = server.connect();
            with_hyper.request("GET", "/healthz", &[FOR_HYPER], b"").is(200);
            assert_eq!(
                last_statuses(server.connect(), &changed),
                last_statuses(with_hyper, &changed),
                "{}",
                changed.escape_ascii()
            );
        }
    }
}
