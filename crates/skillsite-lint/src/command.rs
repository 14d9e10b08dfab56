//! Whether a declared command can be called.

use skillsite_source::{Level, Rule};

use super::{Audience, Findings, Lint, Subject, advice};

pub(super) static LINTS: &[Lint] = &[Lint {
    rule: Rule {
        level: Level::Error,
        ..advice(
            "broken-command",
            "A `command` names a script that is not published with the skill, or stands beside an `endpoint`. Every call would fail.",
            "name a file in the skill's folder as `script`",
        )
    },
    audience: Audience::Tools,
    check: broken_command,
}];

fn broken_command(subject: &Subject, found: &mut Findings) {
    let skill = subject.skill;
    let Some(command) = &skill.definition.command else { return };
    if skill.definition.endpoint.is_some() {
        let message = "the skill has both a command and an endpoint";
        found.amended(subject.key_span(&["command"]), message, |finding| {
            finding.with_fix("remove one, or make it a skill of its own")
        });
    }
    if !skill.files.iter().any(|file| file.entry.path == command.script) {
        let message = format!("the skill has no file `{}`", command.script);
        found.at(subject.find("command", command.script.as_str()), message);
    }
}
