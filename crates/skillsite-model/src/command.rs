//! How a skill is called as a program.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{RelativePath, Timeouts, text::shell_word};

/// A bundled script that reads the input as JSON on stdin, and prints the output as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Command {
    /// The script's path inside the skill.
    pub script: RelativePath,
    /// Its arguments, which are the same in every call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// How long a call may take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeouts: Option<Timeouts>,
}

impl Command {
    /// The script and its arguments, as a shell would take them.
    pub fn line(&self) -> String {
        let mut words = vec![shell_word(self.script.as_str())];
        words.extend(self.arguments.iter().map(|argument| shell_word(argument)));
        words.join(" ")
    }
}
