//! Finds what may be a path in a page or a script, and writes another in its place.

use std::{ops::Range, sync::LazyLock};

use regex::{Match, Regex};
use skillsite_frontmatter as frontmatter;

use super::paths;

static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r#"\$\{?CLAUDE_PLUGIN_ROOT\}?(?<quote>"?)/(?<in_plugin>[\w./%@+-]*)"#,
        r"|(?:\$\{CLAUDE_SKILL_DIR\}/|\{baseDir\}/)(?<in_skill>[\w./%@+-]+)",
        r"|\]\(<(?<bracketed>[^<>#\n]+)",
        r"|[\w./%@+-]+",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// Where a path starts from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// `${CLAUDE_PLUGIN_ROOT}`, and the closing quote if one follows it.
    Plugin(&'static str),
    /// A variable for the skill's folder, which is not part of the span.
    Skill,
    /// The folder of the file that it stands in.
    File,
}

pub(super) struct Reference<'a> {
    /// What to replace.
    pub(super) span: Range<usize>,
    pub(super) start: Start,
    pub(super) path: &'a str,
    /// Whether it is the address of a Markdown link.
    pub(super) is_link: bool,
}

pub(super) fn find(text: &str) -> Vec<Reference<'_>> {
    let mut references = Vec::new();
    for found in PATH.find_iter(text) {
        let Some((start, mut at, mut path)) = take_apart(text, found) else { continue };
        // Every kind of path runs to the end of its match, but a full stop ends the sentence.
        let mut end = found.end();
        if !path.ends_with("..")
            && let Some(sentence) = path.strip_suffix('.')
        {
            path = sentence;
            end -= 1;
        }
        if start == Start::File && path.starts_with('/') {
            // In `$(dirname "$0")/lib.sh` the path goes on from an expression. Others are absolute.
            if !text[..at].ends_with([')', '}', '"']) {
                continue;
            }
            path = &path[1..];
            at += 1;
        } else if start == Start::File && text[..at].ends_with('$') {
            // The same for `$HERE/lib.sh`.
            let Some((variable, rest)) = path.split_once('/') else { continue };
            at += variable.len() + 1;
            path = rest;
        }
        let is_link =
            ["](", "](<", "]: ", "src=\"", "href=\""].iter().any(|it| text[..at].ends_with(it));
        references.push(Reference { span: at..end, start, path, is_link });
    }
    references
}

/// What a match starts from, where its replacement would begin, and its path.
fn take_apart<'a>(text: &'a str, found: Match<'a>) -> Option<(Start, usize, &'a str)> {
    // Nearly every match is a bare word, and groups cost many times what finding it did.
    if !found.as_str().starts_with(['$', '{', ']']) {
        return Some((Start::File, found.start(), found.as_str()));
    }
    let groups = PATH.captures_at(text, found.start())?;
    if let Some(path) = groups.name("in_plugin") {
        let quote = if groups["quote"].is_empty() { "" } else { "\"" };
        return Some((Start::Plugin(quote), found.start(), path.as_str()));
    }
    let (start, path) = match groups.name("in_skill") {
        Some(path) => (Start::Skill, path),
        None => (Start::File, groups.name("bracketed")?),
    };
    Some((start, path.start(), path.as_str()))
}

/// How the file `in_skill` must write the way to `target`. `None` in a script whose language we
/// do not know how to ask for its own folder.
pub(super) fn spell(
    reference: &Reference,
    text: &str,
    in_skill: &str,
    target: &str,
) -> Option<String> {
    let from_file = paths::relative(paths::split(in_skill).0, target);
    let from_skill = paths::relative("", target);
    let before = &text[..reference.span.start];
    let mut spelled = match reference.start {
        Start::Skill => from_skill,
        // JavaScript takes a path without a leading dot for a package.
        Start::File if !paths::is_markdown(in_skill) && !from_file.starts_with('.') => {
            format!("./{from_file}")
        }
        Start::File => from_file,
        Start::Plugin(_) if reference.is_link => from_file,
        Start::Plugin(quote) if paths::is_markdown(in_skill) => {
            // Hooks and inline commands run in the user's folder, with no model to find the skill's.
            let is_in_header = frontmatter::split(text).is_ok_and(|it| before.len() < it.body);
            let is_inline_command = before.rsplit('\n').next().is_some_and(|it| it.contains("!`"));
            if is_in_header || is_inline_command || !quote.is_empty() {
                format!("${{CLAUDE_SKILL_DIR}}{quote}/{from_skill}")
            } else {
                from_skill
            }
        }
        Start::Plugin(quote) if is_shell_script(in_skill, text) => {
            format!("$(dirname \"$0\"){quote}/{from_file}")
        }
        Start::Plugin(_) => return None,
    };
    if reference.is_link && !before.ends_with('<') {
        spelled = spelled.replace(' ', "%20");
    }
    if reference.path.ends_with('/') {
        spelled.push('/');
    }
    Some(spelled)
}

fn is_shell_script(path: &str, text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    path.ends_with(".sh") || (first_line.starts_with("#!") && first_line.ends_with("sh"))
}
