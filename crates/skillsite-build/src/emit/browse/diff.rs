//! What differs between two served versions: the contract, and then each file.

use std::{borrow::Cow, collections::BTreeSet, io};

use maud::{Markup, PreEscaped, html};
use skillsite_model::layout::SKILL_FILE;
use skillsite_source::BundledFile;

use super::{hunks, links::file_href, releases::Release};

/// A larger file is named, and not compared. This bounds the time that one comparison can take.
const MAX_FILE_BYTES: u64 = 256 << 10;
/// Once a page holds this much of diffs, further files are only named.
const MAX_PAGE_BYTES: usize = 1 << 20;

/// How the two sides of one file compare.
enum Comparison {
    Hunks(String),
    /// Why there are no lines to show.
    Remark(&'static str),
}

const TOO_LARGE: Comparison = Comparison::Remark("Too large to compare here.");

/// Writes the differences between `old` and `new`, which are versions of one skill.
pub(super) fn between(old: &Release, new: &Release) -> io::Result<Markup> {
    let mut diff = Diff { old, new, html: String::new() };
    diff.contract();
    diff.main_file();
    let files = old.skill.files.iter().chain(&new.skill.files);
    let paths: BTreeSet<&str> = files.map(|file| file.entry.path.as_str()).collect();
    for path in paths {
        diff.bundled_file(path)?;
    }
    if diff.html.is_empty() {
        return Ok(html! { p { "The files are the same." } });
    }
    Ok(PreEscaped(diff.html))
}

struct Diff<'a> {
    old: &'a Release<'a>,
    new: &'a Release<'a>,
    html: String,
}

impl Diff<'_> {
    fn contract(&mut self) {
        let old = skillsite_diff::contract(&self.old.skill.definition, &self.old.skill.extra);
        let new = skillsite_diff::contract(&self.new.skill.definition, &self.new.skill.extra);
        if old != new {
            self.add(html! { b { "Contract" } }, compare(&old, &new));
        }
    }

    fn main_file(&mut self) {
        let old = self.old.skill.published_text(self.old.version());
        let new = self.new.skill.published_text(self.new.version());
        if old != new {
            let title = html! { b { (SKILL_FILE) } (raw_links(SKILL_FILE, &[self.old, self.new])) };
            self.add(title, compare(&old, &new));
        }
    }

    fn bundled_file(&mut self, path: &str) -> io::Result<()> {
        let (old, new) = (self.old.file(path), self.new.file(path));
        if old.map(|file| &file.entry) == new.map(|file| &file.entry) {
            return Ok(());
        }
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
        self.add(title, comparison);
        Ok(())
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
                return Ok(Comparison::Remark("Only the line ends changed."));
            }
        }
        let is_too_large = old.iter().chain(&new).any(|file| file.entry.size > MAX_FILE_BYTES);
        if is_too_large || self.html.len() > MAX_PAGE_BYTES {
            return Ok(TOO_LARGE);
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

    fn add(&mut self, title: Markup, comparison: Comparison) {
        let block = html! {
            .diff {
                p.release { (title) }
                @match comparison {
                    Comparison::Hunks(text) => (hunks::render(&text)),
                    Comparison::Remark(remark) => p.note { (remark) },
                }
            }
        };
        self.html += &block.0;
    }
}

fn compare(old: &str, new: &str) -> Comparison {
    if old.len().max(new.len()) as u64 > MAX_FILE_BYTES {
        return TOO_LARGE;
    }
    Comparison::Hunks(skillsite_diff::hunks(&with_lf(old), &with_lf(new), None))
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
