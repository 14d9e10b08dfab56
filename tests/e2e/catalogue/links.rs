//! A body's Markdown, and where links lead.

use std::path::Path;

use super::{between, page, site_with_a_structured_skill};
use crate::harness::fixtures::built_from_corpus;
use crate::harness::{Project, skill};

/// Renders each Markdown as the body of a skill with some files, beside a skill `other`.
fn assert_rendered(cases: &[(&str, &str)]) {
    let project = Project::new();
    project.skill("other", "").write("skills/other/references/s1.md", "text");
    project.write("skills/other/a.py", "pass");
    for (number, (markdown, _)) in cases.iter().enumerate() {
        let id = format!("s{number}");
        let text = skill(&id, "").replace(&format!("The body of {id}."), markdown);
        project.write(&format!("skills/{id}/SKILL.md"), text);
        for file in ["docs/a b#.md", "docs-2/图.png", "docs.md"] {
            project.write(&format!("skills/{id}/{file}"), "text");
        }
    }
    // Bundled Markdown is then linked as it is, at an address that is easy to tell.
    project.write("skillsite.toml", "[outputs]\nextra_pages = false\n").ok("build");
    for (number, (markdown, expected)) in cases.iter().enumerate() {
        let html = page(&project, &format!("s{number}"));
        let html = html.replace(&format!("../../skills/s{number}/0.0.0"), "FILES");
        let body = between(&html, "<article>", "</article>").replace('\n', "");
        let body = body.strip_prefix("<p>").and_then(|it| it.strip_suffix("</p>")).unwrap_or(&body);
        assert_eq!(body, *expected, "{markdown}");
    }
}

#[test]
fn a_relative_link_leads_to_what_is_published_or_is_text() {
    assert_rendered(&[
        ("[a](./docs/a%20b%23.md?x#top)", r#"<a href="FILES/docs/a%20b%23.md#top">a</a>"#),
        ("[a](docs/../docs.md 'T')", r#"<a href="FILES/docs.md" title="T">a</a>"#),
        ("[a](#Setup)", r##"<a href="#setup">a</a>"##),
        ("[a](../other/SKILL.md#Setup)", r#"<a href="../other/#setup">a</a>"#),
        ("[a](docs.md#L10)", r#"<a href="FILES/docs.md#L10">a</a>"#),
        ("[a](skill.md)", r#"<a href="FILES/SKILL.md">a</a>"#),
        ("[a](SKILL.md#use)", r##"<a href="#use">a</a>"##),
        ("[a](docs/)", r##"<a href="#skill.files">a</a>"##),
        ("[a](../other/SKILL.md#use)", r#"<a href="../other/#use">a</a>"#),
        ("[a](other.md)", r#"<a href="../other/">a</a>"#),
        ("`docs.md`", r#"<a href="FILES/docs.md"><code>docs.md</code></a>"#),
        ("[a](missing.md)", r#"a <span class="address">(missing.md)</span>"#),
        ("[`x.py`](./x.py)", "<code>x.py</code>"),
        ("[a](../docs.md)", r#"a <span class="address">(../docs.md)</span>"#),
        ("[a](/docs.md)", r#"a <span class="address">(/docs.md)</span>"#),
    ]);
}

#[test]
fn a_path_out_of_the_skill_leads_to_the_skill_that_holds_it() {
    assert_rendered(&[
        ("[a](../other/references/s1.md)", r#"<a href="../other/#file.references/s1.md">a</a>"#),
        ("[a](../other/references/)", r##"<a href="../other/#skill.files">a</a>"##),
        ("[a](../other/none.md)", r#"a <span class="address">(../other/none.md)</span>"#),
        ("[a](../other/)", r#"<a href="../other/">a</a>"#),
        ("[a](../s4/docs.md)", r#"<a href="FILES/docs.md">a</a>"#),
        ("[a](../../plugin/skills/other/a.py)", r#"<a href="../other/#file.a.py">a</a>"#),
        ("[a](../../group/other/SKILL.md)", r#"<a href="../other/">a</a>"#),
        ("[a](../tools/other.md)", r#"a <span class="address">(../tools/other.md)</span>"#),
        ("[a](../../other.md)", r#"a <span class="address">(../../other.md)</span>"#),
    ]);
}

#[test]
fn a_file_or_a_skill_that_is_only_named_is_a_link() {
    assert_rendered(&[
        ("`s0`", "<code>s0</code>"),
        ("`other`", r#"<a href="../other/"><code>other</code></a>"#),
        ("`other@^1`", r#"<a href="../other/"><code>other@^1</code></a>"#),
        ("**other**", r#"<strong><a href="../other/">other</a></strong>"#),
        ("`../other/SKILL.md`", r#"<a href="../other/"><code>../other/SKILL.md</code></a>"#),
        ("`./docs.md`", r#"<a href="FILES/docs.md"><code>./docs.md</code></a>"#),
        ("`{baseDir}/docs.md`", r#"<a href="FILES/docs.md"><code>{baseDir}/docs.md</code></a>"#),
        ("[`other`](#b)", r##"<a href="#b"><code>other</code></a>"##),
        ("`other@e.example`", "<code>other@e.example</code>"),
        (
            "`other.md` `docs` `/docs.md`",
            "<code>other.md</code> <code>docs</code> <code>/docs.md</code>",
        ),
    ]);
}

#[test]
fn a_field_that_names_a_skill_links_to_it() {
    let project = Project::new();
    let fields = "when_not_to_use: [For `other`]\nsteps: [Ask `other`]
failure_modes: [{condition: It fails, action: Try `other`}]";
    project.skill("other", "").skill("a", fields).ok("build");
    let link = r#"<a href="../other/"><code>other</code></a>"#;
    assert_eq!(page(&project, "a").matches(link).count(), 3);
}

#[test]
fn only_the_web_and_mail_are_linked_outside() {
    assert_rendered(&[
        ("[a](HTTPS://e.example/\"x)", r#"<a href="HTTPS://e.example/&quot;x">a</a>"#),
        ("[](http://e.example)", r#"<a href="http://e.example">http://e.example</a>"#),
        ("https://e.example/a_b.", r#"<a href="https://e.example/a_b">https://e.example/a_b</a>."#),
        ("<me@e.example>", r#"<a href="mailto:me@e.example">me@e.example</a>"#),
        ("<javascript:alert(1)>", "javascript:alert(1)"),
        ("[a](JaVa&#115;cript:x)", r#"a <span class="address">(JaVascript:x)</span>"#),
        ("[a][r]\n\n[r]: data:text/html,x", r#"a <span class="address">(data:text/html,x)</span>"#),
        ("[a](//e.example)", r#"a <span class="address">(//e.example)</span>"#),
    ]);
}

#[test]
fn only_a_skills_own_images_are_loaded() {
    assert_rendered(&[
        (
            "![a *\"b*](docs-2/图.png)",
            r#"<img loading="lazy" src="FILES/docs-2/%E5%9B%BE.png" alt="a &quot;b">"#,
        ),
        ("![a](https://e.example/a.png)", r#"<a href="https://e.example/a.png">Image: a</a>"#),
        ("[![a](https://e.example/a.png)](#b)", r##"<a href="#b">a</a>"##),
        ("![a](//e.example/a.png)", r#"a <span class="address">(//e.example/a.png)</span>"#),
        ("a <img src=docs.md>", "a &lt;img src=docs.md&gt;"),
    ]);
}

#[test]
fn githubs_markdown_is_rendered() {
    assert_rendered(&[
        (
            "# A\n## A `b`\n### A",
            r#"<h2 id="a" class="title">A</h2><h2 id="a-b">A <code>b</code></h2><h3 id="a-1">A</h3>"#,
        ),
        (
            "3. ~~a~~\n4. [ ] b",
            r#"<ol start="3"><li><del>a</del></li><li><span class="task">☐</span> b</li></ol>"#,
        ),
        (
            "a|b\n-|-:\n1|2",
            r#"<div class="scroll" tabindex="0"><table><tr><th>a</th><th class="right">b</th></tr><tr><td>1</td><td class="right">2</td></tr></table></div>"#,
        ),
        (
            "```c\"x y\nhttp://e.example <a>\n```",
            r#"<pre tabindex="0" data-language="c&quot;x"><code>http://e.example &lt;a&gt;</code></pre>"#,
        ),
        ("> [!TIP]\n> a", r#"<blockquote class="hint"><b>Tip</b><p>a</p></blockquote>"#),
        ("<!-- a -->", r#"<p class="raw">&lt;!-- a --&gt;</p>"#),
        (
            "a[^N]\n\n[^n]: b",
            r##"<p>a<sup><a href="#note.n">[N]</a></sup></p><div class="footnote" id="note.n">[n]<p>b</p></div>"##,
        ),
    ]);
}

/// Follows every relative link of every page, and gives their number.
pub(super) fn follow_links(project: &Project) -> usize {
    let mut pages = project.files("dist/browse");
    pages.retain(|path, _| path.ends_with(".html"));
    pages.insert("../index.html".to_owned(), project.read("dist/index.html").into());
    let mut count = 0;
    for (path, html) in pages {
        let folder = project.path("dist/browse").join(Path::new(&path).parent().unwrap());
        let html = String::from_utf8(html).unwrap();
        let values = [" href=\"", " src=\""].into_iter().flat_map(|name| html.split(name).skip(1));
        let targets = values.filter_map(|rest| rest.split(['"', '#', '?']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains(':')) {
            let file = if target.ends_with('/') { "index.html" } else { "" };
            assert!(folder.join(format!("{target}{file}")).is_file(), "{path} links to {target}");
            count += 1;
        }
    }
    count
}

#[test]
fn no_link_dangles() {
    assert!(follow_links(&site_with_a_structured_skill()) > 70);
}

#[test]
#[ignore = "needs the shared corpus"]
fn no_link_of_the_corpus_dangles() {
    let project = built_from_corpus("");
    assert!(follow_links(&project) > 3000);
}
