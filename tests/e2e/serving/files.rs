//! The files of dist: those in the manifest, and no others.

use std::io::{Read, Write};

use skillsite_model::layout::url_path;

use super::{InProcess, LARGE, etag_of, get_with, site_with_a_large_file, site_with_two_majors};

#[test]
fn every_file_of_the_manifest_is_served_as_it_is() {
    let project = site_with_two_majors();
    project.write("skills/calculator-1.0.0/参考/a+b%20.txt", "odd name").ok("build");
    let server = project.serve("");
    let mut connection = server.connect();
    let manifest = project.json("dist/manifest.json");
    let paths = manifest["files"].as_object().unwrap().keys().map(String::as_str);
    for path in paths.chain(["manifest.json"]) {
        let answer = connection.request("GET", &format!("/{}", url_path(path)), &[], b"").is(200);
        assert!(answer.body == std::fs::read(project.path("dist").join(path)).unwrap(), "{path}");
        assert_eq!(answer.header("etag"), Some(etag_of(&answer.body).as_str()), "{path}");
    }
}

#[test]
fn each_kind_of_file_has_its_type_and_only_text_is_compressed() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    let zip = project.files("dist").into_keys().find(|path| path.ends_with(".zip")).unwrap();
    for (path, media_type) in [
        ("skills/file-read/2.0.0/references/a%20b.md", "text/markdown; charset=utf-8"),
        (".well-known/agent-skills/index.json", "application/json; charset=utf-8"),
        ("llms.txt", "text/plain; charset=utf-8"),
        ("browse/site.css", "text/css; charset=utf-8"),
        ("browse/site.js", "text/javascript; charset=utf-8"),
        (&zip, "application/zip"),
    ] {
        let answer = get_with(&server, &format!("/{path}"), &[("accept-encoding", "gzip")]).is(200);
        assert_eq!(answer.header("content-type"), Some(media_type));
        assert_eq!(answer.header("content-encoding").is_none(), path == zip, "{path}");
    }
}

#[test]
fn no_path_reaches_a_file_outside_the_manifest() {
    let project = site_with_two_majors();
    for path in ["secret", "dist/secret", "dist/skills/calculator/1.0.0/secret", "dist/.git/config"]
    {
        project.write(path, "hidden");
    }
    let server = InProcess::new(&project);
    for target in [
        "/secret",
        "/../secret",
        "/%2e%2e/secret",
        "/..%5csecret",
        "//secret",
        "/.git/config",
        "/skills/calculator/1.0.0/secret",
        "/skills/calculator/secret",
        "/skills/calculator/1.0.0/../../../../secret",
        "/skills/calculator/1.0.0/..%2f..%2f..%2fsecret",
        "/skills/calculator/1.0.0/",
        "/index.json%00",
        "/%ff",
    ] {
        assert!(!server.get(target).is(404).text().contains("hidden"), "{target}");
    }
}

#[test]
fn bundled_pages_cannot_run_and_the_catalogue_can() {
    let project = site_with_two_majors();
    for name in ["page.html", "logo.svg"] {
        project.write(&format!("skills/calculator-1.0.0/{name}"), "<script>alert(1)</script>");
    }
    project.ok("build");
    let server = InProcess::new(&project);
    for folder in ["/skills/calculator/1.0.0", "/.well-known/skills/calculator"] {
        for name in ["page.html", "logo.svg"] {
            let answer = server.get(&format!("{folder}/{name}")).is(200);
            assert!(answer.header("content-security-policy").unwrap().starts_with("sandbox;"));
            assert_eq!(answer.header("x-content-type-options"), Some("nosniff"));
        }
    }
    let browser = get_with(&server, "/", &[("accept", "text/html,*/*;q=0.8")]).is(302);
    assert_eq!(browser.header("location"), Some("browse/"));
    assert_eq!(server.get("/browse").is(302).header("location"), Some("browse/"));
    assert_eq!(server.get("/browse/calculator").header("location"), Some("../browse/calculator/"));
    for target in ["/browse/", "/browse/calculator/"] {
        let page = server.get(target).is(200);
        assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"));
        assert!(page.header("content-security-policy").unwrap().contains("script-src 'self';"));
    }
    assert_eq!(server.get("/browse?tag=io").header("location"), Some("browse/?tag=io"));
    server.get("/_preview/state").is(404);
}

#[test]
fn a_browser_gets_a_page_for_an_unknown_skill() {
    let project = site_with_two_majors();
    let server = project.serve("");
    let visit = |target| get_with(&server, target, &[("accept", "text/html")]).is(404);
    assert!(visit("/browse/file-raed/").text().contains("href=\"../../browse/file-read/\""));
    assert!(visit("/browse/<b>/").text().contains("&lt;b&gt;"));
    assert_eq!(server.get("/browse/file-raed/").is(404).json()["code"], "unknown_skill");
}

#[test]
fn a_large_file_is_streamed_and_never_completed_wrong() {
    let (project, mut bytes) = site_with_a_large_file();
    let server = project.serve("");
    let answer = server.get(&format!("/{LARGE}")).is(200);
    assert!(answer.body == bytes);
    get_with(&server, &format!("/{LARGE}"), &[("if-none-match", &etag_of(&bytes))]).is(304);

    // The socket's buffers fill long before the end of the file, which is then overwritten.
    let mut stream = server.connect().stream;
    write!(stream.get_mut(), "GET /{LARGE} HTTP/1.1\r\nconnection: close\r\n\r\n").unwrap();
    stream.read_exact(&mut [0; 1000]).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    let file = std::fs::File::options().write(true).open(project.path("dist").join(LARGE));
    file.unwrap().write_all(&bytes).unwrap();
    let mut rest = Vec::new();
    let _ = stream.read_to_end(&mut rest);
    assert!(!rest.ends_with(&bytes[bytes.len() - 2..]), "the changed end was sent");
}

#[test]
fn a_file_that_changed_on_disk_is_not_sent() {
    let project = site_with_two_majors();
    let server = InProcess::new(&project);
    project.edit("dist/skills/calculator/1.0.0/SKILL.md", "body", "BODY");
    let answer = server.get("/skills/calculator/1.0.0/SKILL.md").is(503);
    assert_eq!(answer.header("retry-after"), Some("1"));
    assert_eq!(answer.json()["retryable"], true);
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_the_answer_under_way_and_closes_idle_connections() {
    let (project, bytes) = site_with_a_large_file();
    let mut server = project.serve("");
    let (mut idle, mut busy) = (server.connect(), server.connect());
    idle.request("GET", "/healthz", &[], b"").is(200);
    write!(busy.stream.get_mut(), "GET /{LARGE} HTTP/1.1\r\n\r\n").unwrap();
    std::io::BufRead::fill_buf(&mut busy.stream).unwrap();
    super::signal(&server, "TERM");
    assert_eq!(idle.stream.read(&mut [0]).unwrap(), 0);
    assert!(busy.response("GET").is(200).body == bytes);
    assert!(server.process.wait().unwrap().success());
}
