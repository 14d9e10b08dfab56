//! `npx skills` and OpenCode. Both drop a skill in silence, so the installed files are compared.

use serde_json::json;

use super::{
    built_from_corpus, files_of, items, latest,
    outside::{Host, client, isolated},
    released, text,
};
use crate::harness::{Project, Run, Server, eventually, shared};

fn npx_skills(user: &Project, args: &[&str]) {
    Run::of(client(user, "skills/node_modules/.bin/skills").args(args)).ok();
}

/// A user who has installed every skill at a URL.
fn user_of(url: &str) -> Project {
    let user = Project::new();
    // `update` forgets the agent that was named, and goes by those that it finds.
    user.write(".home/.claude/settings.json", "{}");
    npx_skills(&user, &["add", url, "-y", "-a", "claude-code"]);
    user
}

fn installed(user: &Project, id: &str) -> super::Files {
    user.files(&format!(".claude/skills/{id}"))
}

/// Every skill must have arrived, with the bytes that its author wrote.
fn assert_has_the_whole_collection(user: &Project) {
    let sources = Project::new();
    sources.copy(&shared("corpus/wshobson"), "skills");
    let paths = sources.files("skills").into_keys();
    let folders: Vec<String> = paths
        .filter_map(|path| Some(format!("skills/{}", path.strip_suffix("/SKILL.md")?)))
        .collect();
    assert_eq!(folders.len(), 181);
    assert_eq!(std::fs::read_dir(user.path(".claude/skills")).unwrap().count(), 181);
    for folder in folders {
        let main = sources.read(&format!("{folder}/SKILL.md"));
        let name = main.lines().find_map(|line| line.strip_prefix("name: ")).unwrap();
        assert!(installed(user, name) == sources.files(&folder), "{name} differs");
    }
}

fn rebuild(project: &Project, server: &Server) {
    project.ok("build");
    let manifest = project.read("dist/manifest.json");
    eventually("the server has reloaded", || server.get("/manifest.json").text() == manifest);
}

#[test]
#[ignore = "needs the shared corpus and tests/clients/skills"]
fn npx_skills_installs_a_whole_collection_from_the_server_and_is_never_limited() {
    isolated(|| {
        let project = built_from_corpus("wshobson");
        let server = project.serve("");
        assert_has_the_whole_collection(&user_of(&server.url()));
        let metrics = server.get("/metrics");
        assert!(metrics.text().contains(r#"status="200""#), "{}", metrics.text());
        assert!(!metrics.text().contains(r#"status="429""#), "{}", metrics.text());
    });
}

#[test]
#[ignore = "needs the shared corpus, nginx and tests/clients/skills"]
fn npx_skills_installs_a_whole_collection_from_nginx_under_a_sub_path() {
    isolated(|| {
        let project = built_from_corpus("wshobson");
        let _nginx = Host::nginx_under_a_sub_path(&project);
        assert_has_the_whole_collection(&user_of(&format!("http://{}/team", Host::ADDRESS)));
    });
}

#[test]
#[ignore = "needs nginx and tests/clients/skills"]
fn npx_skills_installs_a_pinned_old_version() {
    isolated(|| {
        let project = released();
        project.edit("skills/notes/SKILL.md", "The body", "The newer body");
        project.ok("release").ok("build");
        let (server, _nginx) = (project.serve(""), Host::nginx_under_a_sub_path(&project));
        for site in [server.url(), format!("http://{}/team", Host::ADDRESS)] {
            for (id, version) in [("file-read", "1.2.0"), ("notes", "1.0.0")] {
                let user = user_of(&format!("{site}/skills/{id}/{version}"));
                assert_eq!(installed(&user, id), files_of(&project, id, version));
                assert!(!user.read(&format!(".claude/skills/{id}/SKILL.md")).contains("newer"));
            }
        }
    });
}

#[test]
#[ignore = "needs tests/clients/skills"]
fn npx_skills_update_picks_up_an_edit_and_leaves_a_pin_alone() {
    isolated(|| {
        let project = released();
        let server = project.ok("build").serve("");
        let follower = user_of(&server.url());
        let pinned = user_of(&format!("{}/skills/file-read/1.3.0", server.url()));

        project.write("skills/file-read/references/a b+c.md", "Edited.");
        project.edit("skills/notes/SKILL.md", "The body", "The edited body").ok("release");
        rebuild(&project, &server);
        for user in [&follower, &pinned] {
            npx_skills(user, &["update", "-p", "-y"]);
        }
        assert_eq!(installed(&follower, "file-read"), files_of(&project, "file-read", "1.3.1"));
        assert_eq!(installed(&follower, "notes"), files_of(&project, "notes", "1.0.1"));
        assert_eq!(installed(&pinned, "file-read"), files_of(&project, "file-read", "1.3.0"));
    });
}

#[test]
#[ignore = "needs tests/clients/skills and tests/clients/opencode"]
fn both_installers_take_skills_that_they_would_drop_as_written() {
    isolated(|| {
        let project = super::headers::written_carelessly();
        let server = project.serve("");
        let (user, listed) = (user_of(&server.url()), opencode_lists(&Project::new(), &server));
        for (id, version) in latest(&project) {
            assert_eq!(installed(&user, &id), files_of(&project, &id, &version), "{id}");
            assert!(listed.iter().any(|(name, _)| *name == id), "OpenCode lacks {id}");
        }
    });
}

/// The name and folder of each skill that OpenCode has from the site.
fn opencode_lists(user: &Project, server: &Server) -> Vec<(String, String)> {
    let url = format!("{}/.well-known/skills/", server.url());
    user.write("opencode.json", json!({"skills": {"urls": [url]}}).to_string());
    let mut opencode = client(user, "opencode/opencode");
    opencode.args(["debug", "skill"]).env("OPENCODE_PURE", "1");
    for feature in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"] {
        opencode.env(format!("OPENCODE_DISABLE_{feature}"), "1");
    }
    // It exits before a pipe has taken a long answer.
    Run::of(opencode.stdout(std::fs::File::create(user.path("listed.json")).unwrap())).ok();
    let listed = user.json("listed.json");
    let mut skills: Vec<(String, String)> = (items(&listed).iter())
        .filter_map(|skill| {
            let folder = text(&skill["location"]).strip_suffix("/SKILL.md")?;
            Some((text(&skill["name"]).to_owned(), folder.to_owned()))
        })
        .collect();
    skills.sort();
    skills
}

#[test]
#[ignore = "needs the shared corpus and tests/clients/opencode"]
fn opencode_lists_a_whole_collection() {
    isolated(|| {
        let project = built_from_corpus("wshobson");
        let listed = opencode_lists(&Project::new(), &project.serve(""));
        let ids = latest(&project).into_iter().map(|(id, _)| id);
        assert_eq!(listed.len(), 181);
        assert!(listed.into_iter().map(|(name, _)| name).eq(ids));
    });
}

#[test]
#[ignore = "needs tests/clients/opencode"]
fn opencode_refreshes_after_an_edit_that_kept_the_version() {
    isolated(|| {
        let (project, user) = (Project::new(), Project::new());
        project.skill("kept", "version: 1.0.0").write("skills/kept/参考/a b+c.md", "One.");
        project.skill("odd", "").write("skills/odd/c#.md", "Text.");
        let server = project.ok("build").serve("");
        let assert_is_current = || {
            let listed = opencode_lists(&user, &server);
            let [(name, folder)] = &listed[..] else { panic!("{listed:?}") };
            let mut files = user.files(folder);
            files.remove(".opencode-version");
            assert_eq!((name.as_str(), files), ("kept", project.files("skills/kept")));
        };
        assert_is_current();
        project.edit("skills/kept/SKILL.md", "The body", "The edited body");
        project.write("skills/kept/参考/a b+c.md", "Two.");
        rebuild(&project, &server);
        assert_is_current();
    });
}
