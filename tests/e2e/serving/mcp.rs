//! MCP on the wire.

use serde_json::{Value, json};
use skillsite_model::{Digest, Sha256};

use super::{Endpoint, InProcess, each, mcp, post_mcp, site_with_two_majors, tool};
use crate::harness::Project;

/// A request of the 2026-07-28 generation.
fn modern(server: &impl Endpoint, method: &str, mut params: Value, more: &[(&str, &str)]) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let headers =
        [&[("mcp-protocol-version", "2026-07-28"), ("mcp-method", method)], more].concat();
    post_mcp(server, method, params, &headers).is(200).json()
}

#[test]
fn both_generations_declare_the_extension() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let client = json!({"name": "test", "version": "1"});
    let opening =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    for answer in
        [mcp(&server, "initialize", opening), modern(&server, "server/discover", json!({}), &[])]
    {
        let extensions = &answer["result"]["capabilities"]["extensions"];
        assert_eq!(extensions, &json!({"io.modelcontextprotocol/skills": {"directoryRead": true}}));
    }
    let uri = "skill://calculator/missing.md";
    assert_eq!(mcp(&server, "resources/read", json!({"uri": uri}))["error"]["code"], -32002);
    let missing = modern(&server, "resources/read", json!({"uri": uri}), &[("mcp-name", uri)]);
    assert_eq!(missing["error"]["code"], -32602);
    assert_eq!(mcp(&server, "skills/get", json!({}))["error"]["code"], -32602);
    assert_eq!(mcp(&server, "initialize", json!({}))["error"]["code"], -32602);
    assert_eq!(mcp(&server, "skills/put", json!({}))["error"]["code"], -32601);
}

#[test]
fn a_wrong_header_gets_a_problem_document() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let form = [("content-type", "application/x-www-form-urlencoded")];
    let refusals = [
        server.connect().request("POST", "/mcp", &form, b"{}").is(415),
        post_mcp(&server, "ping", json!({}), &[("mcp-protocol-version", "1999-01-01")]).is(400),
    ];
    for refusal in refusals {
        assert_eq!(refusal.json()["code"], "invalid_header");
    }
}

#[test]
fn an_entry_describes_the_very_files_that_are_read() {
    let project = site_with_two_majors();
    project.write("skills/file-read-2.0.0/logo.png", b"\x89PNG\0").ok("build");
    let server = InProcess::new(&project);
    let listed = mcp(&server, "skills/list", json!({}))["result"]["skills"].take();
    assert_eq!(each(&listed, "uri"), ["skill://calculator/SKILL.md", "skill://file-read/SKILL.md"]);
    assert_eq!(listed[1]["frontmatter"]["tags"], json!(["Files", "io"]));
    let read = |uri: &str| {
        mcp(&server, "resources/read", json!({"uri": uri}))["result"]["contents"][0].take()
    };
    assert_eq!(read("skill://file-read/logo.png")["blob"], "iVBORwA=");

    let pinned = mcp(&server, "skills/get", json!({"uri": "skill://v1.2.0/file-read/SKILL.md"}));
    let pinned = &pinned["result"]["skill"];
    assert_eq!(pinned["frontmatter"]["version"], "1.2.0");
    let files = [&listed[1], pinned].into_iter().flat_map(|it| it["resources"].as_array().unwrap());
    let texts: Vec<_> = files.filter(|file| !file["uri"].to_string().contains(".png")).collect();
    assert_eq!(texts.len(), 3);
    for file in texts {
        let contents = read(file["uri"].as_str().unwrap());
        let digest = Digest(Sha256::of(contents["text"].as_str().unwrap().as_bytes()));
        assert_eq!(file["digest"], digest.to_string());
    }
}

#[test]
fn a_folder_gives_one_level_and_nothing_else_is_a_folder() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let folder = |uri| mcp(&server, "resources/directory/read", json!({"uri": uri}));
    for (uri, names) in [
        ("skill://file-read", &["SKILL.md", "references"][..]),
        ("skill://file-read/references", &["a b.md"]),
        ("skill://v1.2.0", &["file-read"]),
        ("skill://v1.2.0/file-read", &["SKILL.md"]),
    ] {
        assert_eq!(each(&folder(uri)["result"]["resources"], "name"), names);
    }
    for uri in
        ["skill://file-read/SKILL.md", "skill://file-read/..", "skill://v9.0.0", "skill://", "x"]
    {
        assert_eq!(folder(uri)["error"]["code"], -32602, "{uri}");
    }
}

#[test]
fn pages_give_every_skill_once() {
    let project = Project::new();
    let ids: Vec<String> = (0..201).map(|number| format!("skill-{number:03}")).collect();
    ids.iter().fold(&project, |project, id| project.skill(id, "")).ok("build");
    let server = InProcess::new(&project);
    let first = mcp(&server, "resources/list", json!({}))["result"].take();
    let second =
        mcp(&server, "resources/list", json!({"cursor": first["nextCursor"]}))["result"].take();
    assert_eq!(
        [each(&first["resources"], "name"), each(&second["resources"], "name")].concat(),
        ids
    );
    assert_eq!(second.get("nextCursor"), None);

    let cursor = tool(&server, "list_skills", json!({}))["next_cursor"].take();
    assert_eq!(
        each(&tool(&server, "list_skills", json!({"cursor": cursor}))["skills"], "id"),
        ids[200..]
    );
    assert_eq!(mcp(&server, "skills/list", json!({"cursor": "bogus"}))["error"]["code"], -32602);
}

#[test]
fn tools_give_what_the_api_gives() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    for (arguments, target) in [
        (json!({"id": "file_read", "version": "^1"}), "file-read?version=^1"),
        (json!({"id": "file-read", "version": "^3"}), "file-read?version=^3"),
        (
            json!({"id": "calculator", "fields": ["tags"], "include_deps": true}),
            "calculator?fields=tags&include=deps",
        ),
        (json!({"id": "file-raed"}), "file-raed"),
        (json!({"id": "file-read@^1"}), "file-read@^1"),
        (json!({"id": "file-read@1", "version": "2"}), "file-read@1?version=2"),
        (
            json!({"id": "calculator", "version": "", "fields": [], "include_deps": null}),
            "calculator",
        ),
    ] {
        assert_eq!(
            tool(&server, "get_skill", arguments),
            server.get(&format!("/api/skills/{target}")).json()
        );
    }
    assert_eq!(
        each(&tool(&server, "list_skills", json!({"tag": "math"}))["skills"], "id"),
        ["calculator"]
    );
    for (name, arguments, target) in [
        ("list_skills", json!({"tag": "", "cursor": ""}), "skills"),
        ("list_skills", json!({"tag": "io, files"}), "skills?tag=io,files"),
        ("search_skills", json!({"query": "calculator", "tag": ""}), "search?q=calculator"),
    ] {
        let found = tool(&server, name, arguments)["skills"].take();
        assert!(!each(&found, "id").is_empty(), "{target}");
        assert_eq!(found, server.get(&format!("/api/{target}")).json()["skills"]);
    }

    let call = |arguments| {
        mcp(&server, "tools/call", json!({"name": "get_skill_file", "arguments": arguments}))["result"].take()
    };
    let file = call(json!({"id": "file-read", "path": "./references/a b.md"}));
    assert_eq!(file["content"][0]["text"], "Notes.\n".repeat(100));
    assert_eq!(call(json!({"id": "file-read", "path": "../versions.json"}))["isError"], true);
    assert_eq!(call(json!({"skill": "file-read"}))["isError"], true);
    for tool in mcp(&server, "tools/list", json!({}))["result"]["tools"].as_array().unwrap() {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
    }
}

#[test]
fn a_private_site_is_private_to_mcp_caches() {
    let project = site_with_two_majors();
    let scope = |flags| {
        let token = [("authorization", "Bearer s3cret")];
        modern(&project.serve(flags), "skills/list", json!({}), &token)["result"]["cacheScope"]
            .take()
    };
    project.write("tokens", "s3cret");
    assert_eq!([scope(""), scope("--token-file tokens")], ["public", "private"]);
}

#[test]
fn host_and_origin_are_checked() {
    let project = site_with_two_majors();
    project.write("tokens", "s3cret");
    let (public, page) = (("host", "skills.example.com"), ("origin", "https://app.example.com"));
    for (flags, headers, status) in [
        ("", &[("host", "localhost:1"), ("origin", "http://localhost:6274")][..], 200),
        ("", &[("host", "[::1]:1")], 200),
        ("", &[public], 403),
        ("", &[page], 403),
        ("", &[("origin", "null")], 403),
        ("", &[("origin", "http://localhost.example.com")], 403),
        ("--allow-host skills.example.com:443", &[public], 200),
        ("--allow-host other.example.com", &[public], 403),
        ("--trusted-proxy 127.0.0.1", &[public], 200),
        ("--trusted-proxy 127.0.0.1", &[public, ("origin", "http://skills.example.com")], 403),
        ("--token-file tokens", &[public, ("authorization", "Bearer s3cret")], 200),
        ("--allow-origin https://app.example.com:443/", &[page], 200),
    ] {
        let answer = post_mcp(&project.serve(flags), "tools/list", json!({}), headers);
        assert_eq!(answer.status, status, "{flags} {headers:?}");
    }
}
