//! The Atom feed.

use std::collections::BTreeSet;

use super::{between, reading::reviewed_site};
use crate::harness::Project;

const FEED: &str = "dist/browse/feed.xml";

/// What each entry has in an element of that name.
fn each(feed: &str, name: &str) -> Vec<String> {
    let (start, end) = (format!("<{name}>"), format!("</{name}>"));
    feed.split("<entry>").skip(1).map(|entry| between(entry, &start, &end).to_owned()).collect()
}

#[test]
fn it_lists_releases_deprecations_and_sunsets_newest_first() {
    let project = reviewed_site();
    let before = project.read(FEED);
    assert!(before.contains("Its sunset is on 2030-02-02.") && before.contains("Quicker"));
    let after = project.ok("build --date 2030-06-01").read(FEED);
    assert_eq!(
        each(&after, "title"),
        [
            "notes 1.0.0 to 1.0.1 retired",
            "notes 1.0.0 to 1.0.1 deprecated",
            "notes 2.0.0 released",
            "notes 1.0.1 released",
            "chart 1.0.0 released",
            "notes 1.0.0 released",
        ]
    );
    assert_eq!(between(&after, "<updated>", "</updated>"), "2030-02-02T00:00:00Z");
    assert!(after.contains("Scripted") && !after.contains("Quicker"));
    assert_eq!(each(&after, "id")[1..], each(&before, "id"));
    assert_eq!(each(&after, "id").iter().collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn a_rebuild_changes_nothing_and_a_move_only_the_addresses() {
    let project = reviewed_site();
    let first = project.read(FEED);
    assert!(first.contains(r#"<link href="./notes/#version.2.0.0">"#));
    assert_eq!(project.ok("build --date 2030-01-20").read(FEED), first);
    let moved = project.ok("build --date 2030-01-20 --base-url https://example.com/s").read(FEED);
    assert!(moved.contains(r#"<link href="https://example.com/s/browse/notes/#version.2.0.0">"#));
    assert_eq!(each(&moved, "id"), each(&first, "id"));
}

#[test]
fn it_keeps_the_newest_two_hundred_events() {
    let project = Project::new();
    for number in 0..200 {
        project.skill(&format!("s{number}"), "released: 2020-01-01");
    }
    project.skill("z", "released: 2020-01-02").ok("build");
    let titles = each(&project.read(FEED), "title");
    assert_eq!((titles.len(), titles[0].as_str()), (200, "z 0.0.0 released"));
}

#[test]
fn a_note_is_text_that_xml_allows() {
    let project = Project::new();
    project.skill("a", "").run_args(&["release", "-m", "<b>]]> \u{1}\u{FFFF}"]).ok();
    let feed = project.ok("build").read(FEED);
    assert!(feed.contains("&amp;lt;b&amp;gt;]]&amp;gt; \u{FFFD}\u{FFFD}"), "{feed}");
}
