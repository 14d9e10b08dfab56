//! The findings that keep an unresolved merge unreleased, whether git made it or an import.
//!
//! An import's labels are our own, so they count anywhere. Git's markers count only outside Markdown's
//! code fences, since a skill may teach them.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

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
    let fenced = if has_fences { code_blocks(text) } else { Vec::new() };
    let is_fenced = |at: usize| {
        let next = fenced.partition_point(|block| block.end <= at);
        fenced.get(next).is_some_and(|block| block.contains(&at))
    };
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if opens_conflict(line) && !is_fenced(start) {
            let mut lines = text[end..].lines();
            let is_closed = lines.any(|line| line.starts_with("======="))
                && lines.any(|line| line.starts_with(">>>>>>>"));
            return is_closed.then_some(start..end);
        }
        start = end;
    }
    None
}

fn code_blocks(markdown: &str) -> Vec<Range<usize>> {
    let events = Parser::new(markdown).into_offset_iter();
    let blocks = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    blocks.map(|(_, span)| span).collect()
}

/// Prompts ask for edits in a form that borrows the markers, with these labels.
fn opens_conflict(line: &str) -> bool {
    let label = line.trim_start_matches('<').trim();
    line.starts_with(OPENING.trim_end()) && !matches!(label, "SEARCH" | "ORIGINAL")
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
            (format!("```diff\n+```\n```\n{conflict}"), true),
            (format!("```md\n- Run:\n    ```\n```\n{conflict}"), true),
            (format!("- Run:\n  ```sh\n{conflict}  ```\n"), true),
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
