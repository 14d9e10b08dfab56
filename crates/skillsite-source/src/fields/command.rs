//! `command`: how a skill is called as a program.

use skillsite_frontmatter::Node;
use skillsite_model::{Command, RelativePath};

use super::{
    endpoint::timeouts,
    values::{FieldResult, Fields, invalid, list, text},
};
use crate::header;

const KNOWN: &str = "`script`, `arguments` and `timeouts`";

/// Whether a value is meant as our `command`, even if it cannot be read. Other tools use the key
/// for the name of a slash command.
pub(crate) fn is_command(node: &Node) -> bool {
    header::find(node.entries().unwrap_or_default(), "script").is_some()
}

pub(super) fn read(source: &str, node: &Node) -> FieldResult<Command> {
    let mut fields = Fields::nested(source, node, &format!("a map with {KNOWN}"))?;
    let script = fields.take(&["script"], script);
    let arguments = fields.take(&["arguments"], |node| list(node, argument)).unwrap_or_default();
    let timeouts = fields.take(&["timeouts"], |node| timeouts(source, node));
    fields.finish_closed(KNOWN)?;
    match script {
        Some(script) => Ok(Command { script, arguments, timeouts }),
        None => invalid(node, "expected a `script`"),
    }
}

fn script(node: &Node) -> FieldResult<RelativePath> {
    let path = text(node)?.trim_start_matches("./").parse::<RelativePath>();
    path.or_else(|_| invalid(node, "expected a path inside the skill, such as `scripts/run.py`"))
}

/// Spaces are kept, as an argument may be nothing else.
fn argument(node: &Node) -> FieldResult<String> {
    match node.text() {
        Some(text) => Ok(text.to_owned()),
        None => invalid(node, "expected text"),
    }
}
