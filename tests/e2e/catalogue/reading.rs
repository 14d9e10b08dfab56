//! The pages of bundled Markdown and of versions, and what a reviewer learns from them.

use std::collections::BTreeMap;

use super::{between, links::follow_links, page, text_of};
use crate::agent::signing::write_key;
use crate::harness::fixtures::{HOSTILE_TEXT, add_version};
use crate::harness::{Project, Run, repository, skill};

const MAIN: &str = "skills/notes/SKILL.md";
const GUIDE: &str = "skills/notes/references/guide.md";

/// A built site. `notes` has 1.0.0, 1.0.1 and 2.0.0, and its `steady.md` never changes.
pub(super) fn reviewed_site() -> Project {
    let project = Project::new();
    let body = "Wait ten seconds. Read [the guide](references/guide.md#第二步), or ask `chart`.";
    project
        .skill("chart", "")
        .skill("notes", "version: 1.0.0")
        .edit(MAIN, "The body of notes.", body)
        .write(
            GUIDE,
            "# 指南\n\nFirst wording. See `steady.md`.\n\n## 第二步\n\nGo [back](../SKILL.md).\n",
        )
        .write("skills/notes/references/steady.md", "---\ntitle: Steady\n---\n\nAlways *true*.\n")
        .ok("release --date 2030-01-01")
        .edit(MAIN, "ten seconds", "nine seconds")
        .edit(GUIDE, "First wording", "Second wording")
        .ok("release --date 2030-01-02 -m Quicker")
        .edit(MAIN, "nine seconds", "two seconds")
        .edit(MAIN, "version: 1.0.1", "version: 2.0.0\nallowed-tools: Bash(git:*)")
        .edit(GUIDE, "Second wording", "Third wording")
        .write("skills/notes/scripts/run.py", format!("print({:?})\n", "long".repeat(60)))
        .ok("release --date 2030-01-03 -m Scripted")
        .ok("build --date 2030-01-04");
    project
}

fn pages(project: &Project, id: &str) -> BTreeMap<String, String> {
    let files = project.files(&format!("dist/browse/{id}")).into_iter();
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

/// The page of `notes` to which the first link with that content leads.
#[track_caller]
fn follow(project: &Project, html: &str, label: &str) -> String {
    let before = html.split_once(&format!("\">{label}</a>")).expect(html).0;
    let href = before.rsplit('"').next().unwrap().split('#').next().unwrap();
    let name = if href == "./" { "index.html" } else { href };
    project.read(&format!("dist/browse/notes/{name}"))
}

fn changes(project: &Project, version: &str) -> String {
    let html = project.read(&format!("dist/browse/notes/{version}.html"));
    between(&html, "id=\"skill.changes\"", "</section>").to_owned()
}

#[test]
fn each_version_leads_to_its_own_text_and_files() {
    let project = reviewed_site();
    let latest = page(&project, "notes");
    let guide = follow(&project, &latest, "the guide");
    assert!(guide.contains("Third wording") && guide.contains(r#"<meta charset="utf-8">"#));
    assert!(guide.contains(r#"href="../../skills/notes/2.0.0/references/guide.md""#));
    assert_eq!(follow(&project, &guide, "back"), latest);
    let steady = follow(&project, &guide, "<code>steady.md</code>");
    assert!(steady.contains("<code>title: Steady\n</code>") && steady.contains("<em>true</em>"));

    let first = follow(&project, &latest, "<b>1.0.0</b>");
    assert!(first.contains("Wait ten seconds.") && first.contains(" notes@1.0.0<"));
    assert!(text_of(between(&first, "role=\"note\">", "</p>")).ends_with("The latest is 2.0.0 ."));
    let guide = follow(&project, &first, "the guide");
    assert!(guide.contains("First wording"));
    assert_eq!(follow(&project, &guide, "back"), first);
    assert!(follow_links(&project) > 100);
}

#[test]
fn a_link_to_another_skills_markdown_opens_its_page_while_that_will_last() {
    let project = Project::new();
    let link = "[the axes](../chart/参考/axes%20x.md#scale)";
    project.skill("chart", "").write("skills/chart/参考/axes x.md", "## Scale\n\nFirst.");
    project.skill("notes", "").edit(MAIN, "The body", link).ok("release").ok("build");
    let before = page(&project, "notes");
    assert!(before.contains(".html#scale\">the axes<"), "{before}");
    assert!(follow(&project, &before, "the axes").contains("First."));

    project.write("skills/chart/参考/axes x.md", "Second.").ok("release").ok("build");
    assert_eq!(page(&project, "notes"), before);
    assert!(follow(&project, &before, "the axes").contains("Second."));

    // The file's page will go at the sunset, with no build to mend the link.
    project.ok("deprecate chart --sunset 2099-01-01").ok("build");
    assert!(page(&project, "notes").contains("href=\"../chart/#file."));
}

#[test]
fn nothing_has_two_pages() {
    let project = reviewed_site();
    let notes = pages(&project, "notes");
    // The main page, three versions, three guides and the steady file.
    assert_eq!(notes.len(), 8, "{:?}", notes.keys());
    assert!(!notes["2.0.0.html"].contains("<article>"));
    assert_eq!(pages(&project, "chart").len(), 1);
}

#[test]
fn a_release_shows_its_note_its_contract_and_its_diff() {
    let project = reviewed_site();
    let html = changes(&project, "2.0.0");
    let text = text_of(&html);
    assert!(text.starts_with("Changes since 1.0.1 Scripted it now uses Bash(git:*)"), "{text}");
    assert!(text.contains("Contract @@ -0,0 +1 @@ +allowed-tools: \"Bash(git:*)\""), "{text}");
    assert!(text.contains("scripts/run.py added Raw 2.0.0"), "{text}");
    assert!(html.contains("<del>-Wait <mark>nine </mark>seconds."), "{html}");
    assert!(html.contains("<ins>+<mark>Third </mark>wording."), "{html}");
    assert!(!text.contains("Always"));
}

#[test]
fn a_stable_version_is_not_compared_with_a_prerelease() {
    let project = Project::new();
    for version in ["1.0.0", "1.1.0-beta.1", "1.1.0-beta.2", "1.1.0"] {
        add_version(&project, "notes", version, "");
    }
    project.ok("build");
    assert!(changes(&project, "1.1.0").contains("since 1.0.0<"));
    assert!(changes(&project, "1.1.0-beta.2").contains("since 1.1.0-beta.1<"));
}

#[test]
fn a_retired_text_is_on_no_page() {
    let project = reviewed_site();
    project.ok("retire notes@1.0.1 --date 2030-01-04").ok("build --date 2030-01-04");
    for text in ["nine ", "Second "] {
        project.holds_nowhere("dist/browse", text);
    }
    assert!(!project.has("dist/browse/notes/1.0.1.html"));
    let server = project.serve("");
    let accept = [("accept", "text/html")];
    let gone = server.connect().request("GET", "/browse/notes/1.0.1.html", &accept, b"").is(410);
    assert!(gone.text().contains(r#"href="../../browse/notes/">Other versions of notes<"#));
    assert!(changes(&project, "2.0.0").contains("since 1.0.0<"));
    follow_links(&project);

    // The first major reaches its sunset.
    project.ok("build --date 2030-06-01");
    for text in ["Wait ten", "<mark>", "First wording"] {
        project.holds_nowhere("dist/browse/notes", text);
    }
    follow_links(&project);
}

#[test]
fn no_list_of_changes_quotes_a_retired_version_but_for_what_breaks() {
    let project = Project::new();
    let secrets = "inputs: {path: {type: string}}
failure_modes: [{condition: The `Zebra` deal leaks, action: Stop}]";
    let extra = "skills/notes/Zebra.txt";
    project.skill("notes", "").ok("release --date 2030-01-01");
    project.skill("notes", secrets).edit(MAIN, "The body", "## Zebra terms\n\nThe body");
    project.write(extra, "Text.").ok("release --date 2030-01-02");
    project.skill("notes", "version: 2.0.0").remove(extra).write("skills/notes/new.txt", "New.");
    project.ok("release --date 2030-01-03").ok("build --date 2030-01-04");
    assert!(page(&project, "notes").contains("<code>Zebra terms</code> was removed"));
    assert!(page(&project, "notes").contains("<code>Zebra terms</code> was added"));

    let holds_no_retired_text = |folder: &str| {
        project.holds_nowhere(folder, "Zebra");
        let list = project.read(&format!("{folder}/skills/notes/versions.json"));
        for kept in ["input `path` was removed", "`new.txt` was added", "with a retired version"] {
            assert!(list.contains(kept), "{list}");
        }
    };
    // By its sunset, and then outright.
    project.ok("build --date 2030-06-01 --out later");
    holds_no_retired_text("later");
    project.ok("retire notes@1.1.0 --date 2030-01-04").ok("build --date 2030-01-04");
    holds_no_retired_text("dist");
}

#[test]
fn a_purge_names_the_diffs_and_the_feed_that_held_the_text() {
    let project = reviewed_site();
    let mut holders = project.files("dist/browse");
    holders.retain(|_, bytes| {
        let text = String::from_utf8_lossy(bytes);
        ["nine ", "Second ", "Quicker"].iter().any(|part| text.contains(part))
    });
    assert_eq!(holders.len(), 5, "{:?}", holders.keys());
    let mut run = project.run("retire notes@1.0.1 --purge --date 2030-01-04").ok();
    for path in holders.keys() {
        run = run.says(&format!("  /browse/{path}\n"));
    }
    project.ok("build --date 2030-01-04");
    for text in ["nine ", "Second ", "Quicker"] {
        project.holds_nowhere("dist", text);
    }
}

#[test]
fn an_audience_gets_no_diff_with_a_version_that_is_kept_from_it() {
    let project = Project::new();
    project
        .write("skillsite.toml", "[audiences.team]\ntags = [\"team\"]\n")
        .skill("payroll", "")
        .skill("notes", "")
        .edit(MAIN, "The body", "Internal words")
        .ok("release")
        .skill("notes", "tags: [team]")
        .ok("release")
        .ok("build --audience team --out team");
    for text in ["Internal words", "payroll", "1.0.0.html"] {
        project.holds_nowhere("team/browse", text);
    }
}

#[test]
fn no_file_name_takes_the_place_of_another_page() {
    let project = Project::new();
    let long = format!("{}.md", "n".repeat(200));
    let names =
        ["index.md", "1.0.0.md", "a/index.md", "a_index.md", "参考.md", "指南.MD", "c#?.md", &long];
    project.skill("notes", "").write("skills/notes/index.html", "raw");
    for (number, name) in names.iter().enumerate() {
        project.write(&format!("skills/notes/{name}"), format!("Text {number}."));
    }
    let main = page(project.ok("build"), "notes");
    for (number, name) in names.iter().enumerate() {
        assert!(follow(&project, &main, name).contains(&format!("<p>Text {number}.</p>")));
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    assert!(pages(&project, "notes").keys().all(|name| name.bytes().all(is_plain)));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let project = Project::new();
    let text = "\u{FEFF}# Café\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.skill("notes", "").write("skills/notes/a.md", text).write("skills/notes/b.md", utf16);
    let main = page(project.ok("build"), "notes");
    for name in ["a.md", "b.md"] {
        assert!(follow(&project, &main, name).contains(r#"class="title">Café</h2>"#), "{name}");
    }
}

#[test]
fn what_is_past_a_limit_is_named_and_linked_raw() {
    let project = Project::new();
    let text = |letter: &str, size: usize| format!("{letter:31}\n").repeat(size / 32);
    for (version, letter) in [("1.0.0", "a"), ("1.0.1", "b")] {
        add_version(&project, "notes", version, "");
        let write = |name: &str, text: String| {
            project.write(&format!("skills/notes-{version}/{name}"), text);
        };
        write("at.txt", text("same", (256 << 10) - 32) + &text(letter, 32));
        write("over.txt", text(letter, 256 << 10) + "!");
        write("at.md", text("same", 1 << 20));
        write("over.md", text("same", 1 << 20) + "!");
        write("picture.png", format!("\0{letter}"));
    }
    let diff = text_of(&changes(project.ok("build"), "1.0.1"));
    assert!(diff.contains("same - a + b over.txt Raw 1.0.0 Raw 1.0.1 Too large"), "{diff}");
    assert!(diff.ends_with("picture.png Raw 1.0.0 Raw 1.0.1 It is not UTF-8 text."), "{diff}");
    let main = page(&project, "notes");
    assert!(main.contains(r#".html">at.md<"#) && main.contains(r#"/over.md">over.md<"#));
}

#[test]
fn a_full_page_leaves_out_its_largest_files_and_folds_a_long_diff() {
    let project = Project::new();
    add_version(&project, "notes", "1.0.0", "");
    add_version(&project, "notes", "1.1.0", "");
    let text = format!("{}\n", "word ".repeat(200)).repeat(250);
    for number in 0..6 {
        project.write(&format!("skills/notes-1.1.0/{number}.txt"), &text);
    }
    project.write("skills/notes-1.1.0/lines.txt", "a\n".repeat(500));
    project.write("skills/notes-1.1.0/scripts/run.sh", "echo small\n");
    let html = changes(project.ok("build"), "1.1.0");
    let diff = text_of(&html);
    assert_eq!(diff.matches("no room").count(), 1);
    assert!(diff.contains("5.txt added Raw 1.1.0 This page has no room left to compare it."));
    assert!(diff.ends_with("+echo small"));
    assert_eq!(html.matches("<details>").count(), 1);
    assert!(html.contains("<summary>501 lines</summary>"));
}

#[test]
fn an_authors_text_stays_text() {
    let project = Project::new();
    project.skill("notes", "").write(GUIDE, "Plain.\n").ok("release");
    project.write(GUIDE, format!("---\na: {HOSTILE_TEXT}\n---\n{HOSTILE_TEXT}"));
    project.write("skills/notes/<T>\".md", HOSTILE_TEXT);
    project.run_args(&["release", "-m", HOSTILE_TEXT]).ok();
    for (name, html) in pages(project.ok("build"), "notes") {
        assert_eq!(html.matches("<script").count(), 1, "{name}");
        assert!(!html.contains("<T>") && !html.contains("href=\"javascript"), "{name}");
        assert!(html.matches("AGENT-BRIEF").count() <= 2, "{name}");
    }
}

#[test]
fn the_extra_pages_and_the_feed_can_be_turned_off() {
    let project = reviewed_site();
    let published = project.files("dist/skills");
    project.write("skillsite.toml", "[outputs]\nextra_pages = false\nfeed = false\n");
    project.ok("build --date 2030-01-04");
    assert_eq!(pages(&project, "notes").len(), 1);
    assert!(page(&project, "notes").contains("2.0.0/references/guide.md#第二步\">the guide"));
    assert!(!project.has("dist/browse/feed.xml"));
    assert!(project.files("dist/skills") == published);
    follow_links(&project);
}

#[test]
fn a_page_says_what_the_skill_may_do() {
    let project = Project::new();
    let fields = "allowed-tools: Read, Bash(git add:*)
hooks: {Stop: done}
permissions: [mail:send]
endpoint: {url: 'https://api.example.com:8443/{to}', method: POST, auth: [{type: bearer, env: MAIL_KEY}]}
inputs: {to: {type: string, required: true}}";
    project.skill("mail", fields).write("skills/mail/scripts/a.py", "pass");
    project.skill("count", "command: {script: count.py, arguments: [--all]}\nside_effects: false");
    project.write("skills/count/count.py", "print(1)");
    project.write("skills/mail/.mcp.json", "{}").skill("plain", "").ok("build");
    let powers =
        |id| text_of(between(&page(&project, id), "id=\"skill.permissions\"", "</section>"));
    assert_eq!(
        powers("mail"),
        "What it may do Writes It may change things outside the conversation Scripts scripts/a.py \
         Tools, unasked Bash(git add:*) Read Hooks Stop: \"done\" Run by the agent's host .mcp.json \
         Permissions mail:send Host https://api.example.com:8443 Keys MAIL_KEY"
    );
    assert!(powers("count").contains("A call runs count.py --all Scripts count.py"));
    assert!(powers("plain").contains("no scripts, and declares no tools"));
}

#[test]
fn a_page_names_its_origin_and_the_sites_key() {
    let project = Project::new();
    let origin = |url: &str| {
        format!("metadata: {{origin-url: '{url}', origin-commit: abc123, origin-path: skills/x}}")
    };
    project.skill("a", &origin("https://git.example/a"));
    project.write("skills/b.md", skill("b", &origin("javascript:alert(1)"))).ok("build");
    let facts = |id| between(&page(&project, id), "class=\"provenance\">", "</dl>").to_owned();
    assert_eq!(
        text_of(&facts("a")),
        "Origin https://git.example/a skills/x at abc123 Site key None: this site is not signed"
    );
    assert!(facts("a").contains("href=\"https://git.example/a\"") && !facts("b").contains("href"));

    write_key(&project, "key");
    project.ok("release").ok("build --sign key");
    let public = project.read("key.pub");
    assert!(facts("a").contains(public.split_whitespace().nth(1).unwrap()));
    assert!(facts("a").contains("SHA256:"));
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_browser_follows_the_pages_on_a_server_on_a_private_site_and_under_a_sub_path() {
    let project = reviewed_site();
    let server = project.serve("");
    let private = project.write("tokens", "s3cret").serve("--token-file tokens");
    let (open_url, private_url) = (server.url(), private.url());
    for place in [vec!["dist"], vec![open_url.as_str()], vec![private_url.as_str(), "s3cret"]] {
        let mut node = project.program("node");
        Run::of(node.arg(repository("tests/clients/browser/reading.mjs")).args(place)).ok();
    }
}
