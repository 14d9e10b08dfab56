//! `serve`: HTTP and MCP, over real sockets where the wire matters and in-process elsewhere.

mod abuse;
mod access;
mod api;
mod connections;
mod dev;
mod files;
mod headers;
mod http2;
mod in_process;
mod logging;
mod manual;
mod mcp;
mod mcp_clients;
mod mcp_remote;
mod reload;
mod search;
mod slow_search;
mod sunset;

use serde_json::{Value, json};
use skillsite_model::Sha256;

use self::in_process::{Endpoint, InProcess};
use crate::harness::fixtures::add_version;
use crate::harness::fixtures::site_with_two_majors;
use crate::harness::fixtures::today;
use crate::harness::{Project, Response, Server};

const LARGE: &str = "skills/big/0.0.0/model.bin";

/// A built site with a file at [`LARGE`] that no socket can buffer, and that file's bytes.
fn site_with_a_large_file() -> (Project, Vec<u8>) {
    let bytes = (0..=u8::MAX).collect::<Vec<_>>().repeat(80_000);
    let project = Project::new();
    project.write("skillsite.toml", "outputs = { discovery = false, legacy_discovery = false }");
    project.skill("big", "").write("skills/big/model.bin", &bytes).ok("build");
    (project, bytes)
}

fn get_with(server: &impl Endpoint, target: &str, headers: &[(&str, &str)]) -> Response {
    server.request("GET", target, headers, "")
}

fn etag_of(body: &[u8]) -> String {
    format!("\"{}\"", Sha256::of(body).etag())
}

/// One field of each skill in a listing.
fn each<'a>(listing: &'a Value, field: &str) -> Vec<&'a str> {
    let entries = listing.as_array().unwrap_or_else(|| panic!("{listing} is no list")).iter();
    entries.map(|entry| entry[field].as_str().unwrap()).collect()
}

/// A request of the MCP generation that needs no `_meta`.
fn post_mcp(
    server: &impl Endpoint,
    method: &str,
    params: Value,
    headers: &[(&str, &str)],
) -> Response {
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let headers = [&[("content-type", "application/json")], headers].concat();
    server.request("POST", "/mcp", &headers, &message.to_string())
}

fn mcp(server: &impl Endpoint, method: &str, params: Value) -> Value {
    post_mcp(server, method, params, &[]).is(200).json()
}

/// The JSON that a tool gives.
fn tool(server: &impl Endpoint, name: &str, arguments: Value) -> Value {
    let answer = mcp(server, "tools/call", json!({"name": name, "arguments": arguments}));
    serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
}

#[cfg(unix)]
fn signal(server: &Server, name: &str) {
    let id = server.process.id().to_string();
    assert!(std::process::Command::new("kill").args(["-s", name, &id]).status().unwrap().success());
}
