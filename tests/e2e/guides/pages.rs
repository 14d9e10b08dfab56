//! The manual as a whole: its links, and its length.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use walkdir::WalkDir;

use crate::harness::repository;

/// A newcomer should be able to read all of docs/ in two hours.
const MAX_WORDS: usize = 22_000;

fn files_under(folder: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(repository(folder)).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn manual_pages() -> Vec<PathBuf> {
    files_under("docs").into_iter().filter(|path| is_markdown(path)).collect()
}

/// The targets of a page's links and images, apart from those on the web.
fn local_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut links = Vec::new();
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains("://")
        {
            links.push(dest_url.to_string());
        }
    }
    links
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut anchors = BTreeSet::new();
    let mut heading = String::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(part) | Event::Code(part) => heading += &part,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = heading.to_lowercase().replace(' ', "-");
                anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
                anchors.insert(anchor);
            }
            _ => {}
        }
    }
    anchors
}

/// Whether a link that stands in this file leads to a file, and to a heading if it names one.
fn leads_somewhere(file: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { file.to_owned() } else { file.with_file_name(path) };
    target.exists() && (anchor.is_empty() || anchors(&target).contains(anchor))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = manual_pages();
    pages.extend(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(repository));
    let mut broken = Vec::new();
    for page in pages {
        for link in local_links(&page) {
            if !leads_somewhere(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_pages_that_messages_and_starter_files_name_exist() {
    let mention = Regex::new(r"\bdocs/[a-z/]+\.md(#[a-z-]+)?").unwrap();
    let readme = repository("README.md");
    for file in [files_under("src"), files_under("starter")].concat() {
        for link in mention.find_iter(&fs::read_to_string(&file).unwrap()) {
            let link = link.as_str();
            assert!(leads_somewhere(&readme, link), "{}: {link}", file.display());
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let links = local_links(&repository("README.md"));
    let linked: Vec<PathBuf> = links.iter().map(|link| repository(link)).collect();
    for page in manual_pages() {
        assert!(linked.contains(&page), "README.md has no link to {}", page.display());
    }
}

#[test]
fn the_manual_stays_short() {
    let mut words = 0;
    for page in manual_pages() {
        words += fs::read_to_string(page).unwrap().split_whitespace().count();
    }
    assert!(words < MAX_WORDS, "docs/ has {words} words; cut what repeats before you add more");
}
