//! Reads a guide's code blocks as the steps that its reader takes.
//!
//! | The block's info string | Is |
//! |---|---|
//! | `console` | Commands after `$ `, each followed by all that it prints |
//! | `console outside` | The same, where they need Landlock or an outside program |
//! | `LANGUAGE write=PATH`, `LANGUAGE append=PATH` | Text for that file |
//!
//! Any other block is an illustration.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Which of a guide's blocks to run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blocks {
    All,
    /// All but those marked `outside`.
    SelfContained,
}

pub(super) enum Step {
    Run { command: String, output: String },
    Write { path: String, text: String },
    Append { path: String, text: String },
}

pub(super) fn read(page: &str, blocks: Blocks) -> Vec<Step> {
    let mut steps = Vec::new();
    for (info, text) in code_blocks(page) {
        let (language, mark) = info.split_once(' ').unwrap_or((&info, ""));
        match (language, mark.split_once('=')) {
            ("console", _) if mark == "outside" && blocks == Blocks::SelfContained => {}
            ("console", _) => steps.extend(commands(&text)),
            (_, Some(("write", path))) => steps.push(Step::Write { path: path.into(), text }),
            (_, Some(("append", path))) => steps.push(Step::Append { path: path.into(), text }),
            _ => assert!(mark.is_empty(), "a code block has the unknown mark {mark:?}"),
        }
    }
    steps
}

/// The info string and the text of each fenced block.
fn code_blocks(page: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(page);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let mut text = String::new();
            while let Some(Event::Text(part)) = events.next() {
                text += &part;
            }
            blocks.push((info.to_string(), text));
        }
    }
    blocks
}

fn commands(block: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut lines = block.lines().peekable();
    while let Some(line) = lines.next() {
        let mut command = line.strip_prefix("$ ").expect("a command").to_owned();
        while command.ends_with('\\') {
            command = format!("{command}\n{}", lines.next().expect("the rest of the command"));
        }
        let mut output = String::new();
        while let Some(line) = lines.next_if(|line| !line.starts_with("$ ")) {
            output += &format!("{line}\n");
        }
        steps.push(Step::Run { command, output });
    }
    steps
}
