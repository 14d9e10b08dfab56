//! MCP over the client's registry and a byte stream, held against the server's own `/mcp`.

use std::sync::Arc;

use serde_json::{Value, json};
use skillsite_client::{Options, Site};
use skillsite_mcp::{CacheScope, Handler};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::{add_version, mcp, site_with_two_majors};

/// The answers of a handler over the site at that address, one JSON-RPC message a line.
async fn answers_over(address: &str, requests: &[(&str, Value)]) -> Vec<Value> {
    let site = Site::new(address.parse().unwrap(), Options::default());
    let handler = Handler::new(Arc::new(site), CacheScope::Public);
    let (ours, theirs) = tokio::io::duplex(1 << 16);
    let _running = rmcp::service::serve_directly(handler, theirs, None);
    let mut stream = BufReader::new(ours);
    let mut answers = Vec::new();
    for (method, params) in requests {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        stream.write_all(format!("{message}\n").as_bytes()).await.unwrap();
        let mut line = String::new();
        stream.read_line(&mut line).await.unwrap();
        answers.push(serde_json::from_str(&line).unwrap());
    }
    answers
}

fn call(name: &str, arguments: Value) -> (&'static str, Value) {
    ("tools/call", json!({"name": name, "arguments": arguments}))
}

#[test]
fn a_remote_site_and_a_folder_answer_as_the_server_does() {
    let project = site_with_two_majors();
    add_version(&project, "report", "1.0.0", "depends_on: {calculator: ^1}");
    project.ok("build");
    let server = project.serve("");
    // Each request, and a text that its answer must hold.
    let (requests, marks): (Vec<_>, Vec<_>) = [
        (call("search_skills", json!({"query": "calculator"})), "matched"),
        (call("search_skills", json!({"query": "a", "limit": 0})), "invalid_parameter"),
        (call("list_skills", json!({"tag": "files"})), "file-read"),
        (call("get_skill", json!({"id": "File_Read@^1"})), "1.2.0"),
        (call("get_skill", json!({"id": "report", "include_deps": true})), "dependencies"),
        (call("get_skill", json!({"id": "report", "fields": ["nope"]})), "invalid_parameter"),
        (call("get_skill", json!({"id": "file-read", "version": "3"})), "no_matching_version"),
        (call("get_skill", json!({"id": "Calculater"})), "unknown_skill"),
        (call("get_skill_file", json!({"id": "file-read", "path": "references/a b.md"})), "Notes."),
        (("skills/list", json!({})), "skill://report/SKILL.md"),
        (("resources/read", json!({"uri": "skill://v1.2.0/file-read/SKILL.md"})), "1.2.0"),
        (("resources/directory/read", json!({"uri": "skill://v1.0.0"})), "calculator"),
    ]
    .into_iter()
    .unzip();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    for address in [server.url(), project.path("dist").display().to_string()] {
        let answers = runtime.block_on(answers_over(&address, &requests));
        for (((method, params), mark), answer) in requests.iter().zip(&marks).zip(answers) {
            assert!(answer["result"].to_string().contains(mark), "{params}: {answer}");
            let expected = mcp(&server, method, params.clone());
            for part in ["content", "isError", "contents", "skills", "resources"] {
                assert_eq!(answer["result"][part], expected["result"][part], "{address} {params}");
            }
        }
    }
}
