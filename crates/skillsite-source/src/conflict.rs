//! The findings that keep an unresolved merge unreleased, whether git made it or an import.
//!
//! An import's labels are our own, so they count anywhere. Git's markers count only outside Markdown's
//! code fences, since a skill may teach them.

use std::ops::Range;

use crate::{Diagnostic, SourceFile, rules};

const OPENING: &str = "<<<<<<< ";
const CLOSING: &str = ">>>>>>> ";

/// The files in which people write code fences.
const FENCED_EXTENSIONS: [&str; 5] = ["md", "mdx", "mdc", "markdown", "txt"];

/// Follows `<<<<<<<`, above the local lines.
pub const LOCAL_LABEL: &str = "your edit (skillsite import)";

/// Follows `>>>>>>>`, below upstream's lines.
pub const UPSTREAM_LABEL: &str = "upstream (skillsite import)";

/// Ends the name of a file that holds upstream's side, where the file itself cannot be marked.
pub const FILE_ENDING: &str = ".upstream-conflict";

/// Where an import's marker stands, if one is left.
pub fn find_marker(bytes: &[u8]) -> Option<Range<usize>> {
    for (arrows, label) in [(OPENING, LOCAL_LABEL), (CLOSING, UPSTREAM_LABEL)] {
        for at in memchr::memmem::find_iter(bytes, label) {
            if bytes[..at].ends_with(arrows.as_bytes()) {
                return Some(at - arrows.len()..at + label.len());
            }
        }
    }
    None
}

pub(crate) fn check(path: &str, bytes: &[u8]) -> Option<Diagnostic> {
    if let Some(file) = path.strip_suffix(FILE_ENDING) {
        let problem =
            rules::IMPORT_CONFLICT.on(path, format!("both you and upstream changed {file}"));
        return Some(problem.with_fix("settle which side to keep, and delete this file"));
    }
    let has = |arrows: &str| memchr::memmem::find(bytes, arrows.as_bytes()).is_some();
    if !has(OPENING) && !has(CLOSING) {
        return None;
    }
    let (file, _) = SourceFile::decode(path, bytes);
    if let Some(span) = find_marker(file.text.as_bytes()) {
        let message = "both you and upstream changed these lines";
        return Some(rules::IMPORT_CONFLICT.at(&file, span, message));
    }
    let span = find_git_conflict(&file).filter(|_| !bytes.contains(&0))?;
    Some(rules::MERGE_CONFLICT.at(&file, span, "a merge conflict starts here"))
}

/// The first opening marker outside a code fence, if the other two follow. The two sides may
/// leave a fence open, so those count anywhere.
fn find_git_conflict(file: &SourceFile) -> Option<Range<usize>> {
    let text = &file.text;
    // Elsewhere a row of tildes underlines a title, and backticks stand in a program's strings.
    let extension = file.path.rsplit('.').next().unwrap_or_default();
    let has_fences = FENCED_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it));
    let mut open_fence: Option<&str> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match (open_fence, fence(line).filter(|_| has_fences)) {
            (None, Some((marks, _))) => open_fence = Some(marks),
            (Some(open), Some((marks, ""))) if marks.starts_with(open) => open_fence = None,
            (None, None) if opens_conflict(line) => {
                let mut lines = text[end..].lines();
                let is_closed = lines.any(|line| line.starts_with("======="))
                    && lines.any(|line| line.starts_with(">>>>>>>"));
                return is_closed.then_some(start..end);
            }
            _ => {}
        }
        start = end;
    }
    None
}

/// Prompts ask for edits in a form that borrows the markers, with these labels.
fn opens_conflict(line: &str) -> bool {
    let label = line.trim_start_matches('<').trim();
    line.starts_with(OPENING.trim_end()) && !matches!(label, "SEARCH" | "ORIGINAL")
}

/// The backticks or tildes of a line that opens or closes a code fence, and what follows them.
fn fence(line: &str) -> Option<(&str, &str)> {
    // A fence may start a list item or stand in a quote.
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let marks = &line[..line.len() - rest.len()];
    (marks.len() >= 3 && !rest.contains('`')).then_some((marks, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gits_markers_count_only_outside_a_code_fence() {
        let conflict = format!("{OPENING}HEAD\n```\n=======\nb\n{CLOSING}topic\n");
        for (text, is_conflict) in [
            (conflict.clone(), true),
            (conflict.replace('\n', "\r\n"), true),
            (format!("- ```sh\n  ls\n  ```\n```a``` b\n{conflict}"), true),
            (format!("````text\n{conflict}````\n"), false),
            (format!("~~~\n{conflict}~~~\n{conflict}"), true),
            (conflict.replace("HEAD", "SEARCH"), false),
            (format!("<<<{OPENING}request\nGET /\n>>>{CLOSING}response\n"), false),
            (format!("Look for `{OPENING}HEAD` and\n{CLOSING}topic"), false),
        ] {
            assert_eq!(check("a.md", text.as_bytes()).is_some(), is_conflict, "{text}");
        }
    }

    #[test]
    fn only_markdown_has_fences() {
        let text = format!("Title\n~~~~~\n{OPENING}HEAD\na\n=======\nb\n{CLOSING}topic\n");
        for path in ["guide.rst", "run.py", "Makefile"] {
            assert!(check(path, text.as_bytes()).is_some(), "{path}");
        }
    }
}
