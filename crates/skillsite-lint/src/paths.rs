//! Whether the files that a skill names outside of links are there once it is installed.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};
use skillsite_model::link::resolve;
use skillsite_model::text::shorten;
use skillsite_source::SourceFile;

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{Pattern, pattern},
    subject::markdown,
};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "plugin-path",
            "A path starts from `${CLAUDE_PLUGIN_ROOT}`. A skill is installed without its plugin, so the path leads nowhere.",
            "move the file into the skill, and give its path from the skill's folder",
        ),
        audience: Audience::All,
        check: plugin_path,
    },
    Lint {
        rule: advice(
            "missing-file",
            "A path in backticks, such as `references/api.md` or `../shared/rules.md`, names a file that the installed skill does not have. Examples, files to be written and paths that may be the user's are left alone.",
            "add the file to the skill, or correct the path",
        ),
        audience: Audience::All,
        check: missing_file,
    },
];

/// The folders in which skills keep what they bundle. `scripts` has a rule of its own.
const BUNDLE_FOLDERS: [&str; 5] = ["references", "reference", "assets", "templates", "resources"];

/// Outside the skill, any other kind of file is more likely the user's.
const PAGES_AND_SCRIPTS: [&str; 6] = ["md", "sh", "py", "js", "mjs", "ps1"];

const SKILL_FOLDER_VARIABLES: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"];

/// How far around a path its sentence is read.
const REACH: usize = 200;

static PLUGIN_PATH: Pattern =
    pattern!(r#"\$\{?CLAUDE_PLUGIN_ROOT\}?"?/(?<path>[a-z0-9_./-]*[a-z0-9_])"#);

/// Words before a path which show that the file need not exist.
static NOT_A_POINTER: Pattern = pattern!(
    r"(\b(e\.g\.|(for example|such as|like|create|write|save|generate|output|move|put|add|never|avoid)\b)"
    r"|例如|比如|创建|写入|保存|生成)([^.。]|\.[a-z./])*$"
);

fn plugin_path(subject: &Subject, found: &mut Findings) {
    let skill = subject.skill;
    let bundled = subject.bundled_pages().iter().map(|(_, page)| page);
    for page in std::iter::once(&skill.file).chain(bundled) {
        if page.text.contains("CLAUDE_PLUGIN_ROOT") {
            plugin_paths_in(page, subject, found);
        }
    }
}

fn plugin_paths_in(page: &SourceFile, subject: &Subject, found: &mut Findings) {
    let folder = subject.skill.file.path.rsplit('/').nth(1).unwrap_or_default();
    for mention in PLUGIN_PATH.captures_iter(&page.text) {
        let path = &mention["path"];
        let in_skill = path.split_once(&format!("{folder}/")).map_or(path, |(_, rest)| rest);
        let message = format!("`{}` is found only in the plugin", shorten(path, 100));
        found.in_file(page, mention.get_match().range(), message, |finding| {
            if subject.skill.has_path(in_skill) {
                finding.with_fix(format!("write `{in_skill}`, its path from the skill's folder"))
            } else {
                finding
            }
        });
    }
}

fn missing_file(subject: &Subject, found: &mut Findings) {
    let body = subject.skill.body();
    // Parsing is costly, and few skills have anything to complain of.
    let Some(last) = body.rsplit('`').find(|code| problem(subject, code.trim()).is_some()) else {
        return;
    };
    let last_start = last.as_ptr().addr() - body.as_ptr().addr();
    let start = subject.skill.body_start();
    let mut is_in_link = false;
    for (event, span) in markdown(body).take_while(|(_, span)| span.start <= last_start) {
        match event {
            Event::Start(Tag::Link { .. }) => is_in_link = true,
            Event::End(TagEnd::Link) => is_in_link = false,
            Event::Code(code) if !is_in_link && !found.is_full() => {
                if let Some(message) = problem(subject, &code)
                    && !is_excused(subject, &code, span.clone())
                {
                    found.at(start + span.start..start + span.end, message);
                }
            }
            _ => {}
        }
    }
}

/// The rest of a path that starts with the skill's own folder: a variable that stands for it, or
/// the place where an agent installs it, such as `~/.claude/skills/ID/`.
fn after_own_folder<'a>(subject: &Subject, code: &'a str) -> Option<&'a str> {
    if let Some(rest) = SKILL_FOLDER_VARIABLES.iter().find_map(|start| code.strip_prefix(start)) {
        return Some(rest);
    }
    let hidden = code.strip_prefix("~/").unwrap_or(code).strip_prefix('.')?;
    let (agent, installed) = hidden.split_once("/skills/")?;
    let (id, rest) = installed.split_once('/')?;
    let is_agent = !agent.is_empty() && agent.chars().all(|c| c.is_ascii_alphabetic());
    (is_agent && id == subject.skill.id.as_str()).then_some(rest)
}

/// What is wrong with some code, if it is a path to a file that should be there.
fn problem(subject: &Subject, code: &str) -> Option<String> {
    let from_skill = after_own_folder(subject, code);
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '/' | '.' | '_' | '-');
    let whole = from_skill.unwrap_or(code);
    let (typed, rest) = whole.split_at(whole.find(|c| !is_in_path(c)).unwrap_or(whole.len()));
    if !rest.is_empty() && !rest.starts_with('#') {
        return None;
    }
    let (_, extension) =
        typed.rsplit_once('.').filter(|(_, it)| !it.is_empty() && !it.contains('/'))?;
    let Some(path) = resolve("", typed).inside() else {
        let is_ours = from_skill.is_some() || PAGES_AND_SCRIPTS.contains(&extension);
        return (is_ours && !subject.reaches_in_dependency(None, typed))
            .then(|| format!("`{}` is outside the skill", shorten(typed, 100)));
    };
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    let is_ours = from_skill.is_some()
        || (folder == "references" && extension == "md")
        || (BUNDLE_FOLDERS.contains(&folder) && subject.skill.has_path(folder));
    (is_ours && !typed.starts_with('/') && !subject.skill.has_path(&path))
        .then(|| format!("the skill has no file `{}`", shorten(&path, 100)))
}

/// Whether the words around a path make it an example, a file to write, or another skill's file.
fn is_excused(subject: &Subject, path: &str, span: Range<usize>) -> bool {
    let body = subject.skill.body();
    let before = &body[body.ceil_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let after = &body[span.end..body.floor_char_boundary(span.end + REACH)];
    let before = before.rsplit("\n\n").next().unwrap_or_default();
    let after = after.split("\n\n").next().unwrap_or_default();
    // "The `pdf` skill's" names an owner, which need not be in this source.
    let owner = before.trim_end().strip_suffix("'s").unwrap_or_default();
    if owner.trim_end_matches(" skill").ends_with('`') {
        return true;
    }
    let mut lines = before.rsplit('\n');
    let own_line = lines.next();
    let list_heading = lines.find(|line| line.ends_with([':', '：']));
    if own_line.into_iter().chain(list_heading).any(|line| NOT_A_POINTER.is_match(line)) {
        return true;
    }
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '-';
    let words = before.split(is_separator).chain(after.split(is_separator));
    words.filter_map(|word| subject.skill_with_id(word)).any(|other| other.has_path(path))
}
