//! What differs between two served versions: the contract, and then each file.

use std::{borrow::Cow, collections::BTreeMap, io};

use maud::{Markup, html};
use skillsite_model::layout::SKILL_FILE;
use skillsite_source::BundledFile;

use super::{hunks, links::file_href, releases::Release, wording::grouped};

/// A larger file is named, and not compared. This bounds the time that one comparison can take.
const MAX_FILE_BYTES: u64 = 256 << 10;
/// Once a page holds this much of diffs, the larger files are only named.
const MAX_PAGE_BYTES: usize = 1 << 20;
/// A longer diff is folded away, so that a reader gets to the files after it.
const LINES_SHOWN: usize = 500;

/// How the two sides of one file compare.
enum Comparison {
    Hunks(String),
    /// Why there are no lines to show.
    Remark(&'static str),
}

const TOO_LARGE: Comparison = Comparison::Remark("Too large to compare here.");
const ONLY_LINE_ENDS: Comparison = Comparison::Remark("Only the line ends changed.");

/// Writes the differences between `old` and `new`, which are versions of one skill.
pub(super) fn between(old: &Release, new: &Release) -> io::Result<Markup> {
    let mut diff = Diff { old, new, page_bytes: 0 };
    let contract = diff.contract();
    let main_file = diff.main_file();
    let mut files = BTreeMap::new();
    for path in changed_paths(old, new) {
        files.insert(path, diff.bundled_file(path)?);
    }
    Ok(html! {
        @if diff.page_bytes == 0 { p { "The files are the same." } }
        (contract)
        (main_file)
        @for block in files.values() { (block) }
    })
}

/// Smallest first, so that a large table of data cannot crowd one line of a script off the page.
fn changed_paths<'a>(old: &Release<'a>, new: &Release<'a>) -> Vec<&'a str> {
    let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
    for (release, other) in [(old, new), (new, old)] {
        for BundledFile { entry, .. } in &release.skill.files {
            let path = entry.path.as_str();
            if other.file(path).is_none_or(|other| other.entry != *entry) {
                *sizes.entry(path).or_default() += entry.size;
            }
        }
    }
    let mut paths: Vec<&str> = sizes.keys().copied().collect();
    paths.sort_by_key(|path| sizes[path]);
    paths
}

struct Diff<'a> {
    old: &'a Release<'a>,
    new: &'a Release<'a>,
    /// The size of the blocks so far.
    page_bytes: usize,
}

impl Diff<'_> {
    fn contract(&mut self) -> Markup {
        let old = skillsite_diff::contract(&self.old.skill.definition, &self.old.skill.extra);
        let new = skillsite_diff::contract(&self.new.skill.definition, &self.new.skill.extra);
        if old == new {
            return Markup::default();
        }
        self.block(html! { b { "Contract" } }, compare(&old, &new))
    }

    fn main_file(&mut self) -> Markup {
        let old = self.old.skill.published_text(self.old.version());
        let new = self.new.skill.published_text(self.new.version());
        if old == new {
            return Markup::default();
        }
        let title = html! { b { (SKILL_FILE) } (raw_links(SKILL_FILE, &[self.old, self.new])) };
        self.block(title, compare(&old, &new))
    }

    fn bundled_file(&mut self, path: &str) -> io::Result<Markup> {
        let (old, new) = (self.old.file(path), self.new.file(path));
        let was_executable = old.is_some_and(|file| file.entry.executable);
        let is_executable = new.is_some_and(|file| file.entry.executable);
        let mut holders = vec![self.old, self.new];
        holders.retain(|release| release.file(path).is_some());
        let title = html! {
            b { (path) } " "
            @if old.is_none() { span.badge.latest { "added" } " " }
            @if new.is_none() { span.badge.retired { "removed" } " " }
            @if is_executable && !was_executable { span.badge.writes { "now executable" } " " }
            @if was_executable && !is_executable && new.is_some() {
                span.badge { "no longer executable" } " "
            }
            (raw_links(path, &holders))
        };
        let comparison = self.compare_files(old, new)?;
        Ok(self.block(title, comparison))
    }

    fn compare_files(
        &self,
        old: Option<&BundledFile>,
        new: Option<&BundledFile>,
    ) -> io::Result<Comparison> {
        if let (Some(old), Some(new)) = (old, new) {
            if old.entry.sha256 == new.entry.sha256 {
                return Ok(Comparison::Remark("The content is the same."));
            }
            if old.text_hash == new.text_hash {
                return Ok(ONLY_LINE_ENDS);
            }
        }
        if old.iter().chain(&new).any(|file| file.entry.size > MAX_FILE_BYTES) {
            return Ok(TOO_LARGE);
        }
        if self.page_bytes > MAX_PAGE_BYTES {
            return Ok(Comparison::Remark("This page has no room left to compare it."));
        }
        // A file that is not there is an empty text.
        let old = old.map(BundledFile::read).transpose()?.unwrap_or_default();
        let new = new.map(BundledFile::read).transpose()?.unwrap_or_default();
        Ok(match (skillsite_diff::as_text(&old), skillsite_diff::as_text(&new)) {
            (Some(""), Some("")) => Comparison::Remark("It is empty."),
            (Some(old), Some(new)) => compare(old, new),
            _ => Comparison::Remark("It is not UTF-8 text."),
        })
    }

    fn block(&mut self, title: Markup, comparison: Comparison) -> Markup {
        let block = html! {
            .diff {
                p.release { (title) }
                @match comparison {
                    Comparison::Hunks(text) => (folded_if_long(&text)),
                    Comparison::Remark(remark) => p.note { (remark) },
                }
            }
        };
        self.page_bytes += block.0.len();
        block
    }
}

fn folded_if_long(text: &str) -> Markup {
    let lines = text.lines().count();
    if lines <= LINES_SHOWN {
        return hunks::render(text);
    }
    html! { details { summary { (grouped(lines as u64)) " lines" } (hunks::render(text)) } }
}

fn compare(old: &str, new: &str) -> Comparison {
    if old.len().max(new.len()) as u64 > MAX_FILE_BYTES {
        return TOO_LARGE;
    }
    let hunks = skillsite_diff::hunks(&with_lf(old), &with_lf(new), None);
    if hunks.is_empty() { ONLY_LINE_ENDS } else { Comparison::Hunks(hunks) }
}

/// An editor that changes the line ends must not hide the one line that an author changed.
fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

fn raw_links(path: &str, releases: &[&Release]) -> Markup {
    html! {
        span.formats {
            @for release in releases {
                " " a href=(file_href(&release.skill.id, release.version(), path)) {
                    "Raw " (release.version())
                }
            }
        }
    }
}
