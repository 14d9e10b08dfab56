//! The question that a person is asked before an agent's call.
//!
//! An agent and a skill write parts of it, and must not be able to pass for the rest. So each of
//! their texts is a JSON string with nothing invisible in it, on an indented line, which a host
//! that renders Markdown shows as code.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::json;

use crate::{call::Consent, remembered::Subject, sandbox::Grants};

/// The most characters of a question. None is ever cut short, since its end could be what matters.
pub const MAX_CHARACTERS: usize = 10_000;

/// Characters that show as nothing, break a line or turn the text around.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]").expect("it is valid")
});

/// Asks whether `action` may be done with what `wanted` allows. `None` if it is too long to read.
///
/// What the sandbox is `granted` already is shown too, since to allow the network is another matter
/// for a script that can read a private folder.
pub fn ask(
    subject: &Subject,
    wanted: &Consent,
    granted: &Grants,
    action: &impl Serialize,
) -> Option<String> {
    let Subject { skill, version, site, .. } = subject;
    let granted = Consent { sandbox: granted.clone(), ..Consent::default() };
    let action = format!("{:#}", json!(action));
    let sections = [
        ("An agent wants to use", vec![format!("{skill} {version}, from {}", json!(site))]),
        ("It needs your consent to", needs(wanted)),
        ("You have already let it", needs(&granted)),
        ("It will do this", action.lines().map(str::to_owned).collect()),
    ];
    let mut question = String::new();
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        question.push_str(&format!("{heading}:\n\n{}\n", block(lines)));
    }
    question.push_str("If you allow it for a time, that covers any input to this version.");
    (question.chars().count() <= MAX_CHARACTERS).then_some(question)
}

fn needs(wanted: &Consent) -> Vec<String> {
    let Consent { hosts, keys, sandbox, writes } = wanted;
    let mut needs = Vec::new();
    if *writes {
        needs.push("make a call that may change something".to_owned());
    }
    for host in hosts {
        needs.push(format!("send the input to {}", json!(host)));
    }
    for tie in keys {
        let (variable, origin) = (json!(tie.variable()), json!(tie.origin()));
        needs.push(format!("send the key in your variable {variable} to {origin}"));
    }
    for path in &sandbox.read {
        needs.push(format!("read all of {}", json!(path.to_string_lossy())));
    }
    for path in &sandbox.write {
        needs.push(format!("read, change or delete all of {}", json!(path.to_string_lossy())));
    }
    for variable in &sandbox.variables {
        needs.push(format!("see your variable {}", json!(variable)));
    }
    if sandbox.network {
        needs.push("reach any host on the network".to_owned());
    }
    needs
}

fn block(lines: &[String]) -> String {
    let mut block = String::new();
    for line in lines {
        block.push_str("    ");
        block.push_str(&INVISIBLE.replace_all(line, escape));
        block.push('\n');
    }
    block
}

fn escape(found: &Captures) -> String {
    found[0].encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect()
}

#[cfg(test)]
mod tests {
    use skillsite_client::Address;
    use skillsite_model::Sha256;

    use super::*;

    #[test]
    fn a_question_is_asked_whole_up_to_its_limit_in_characters() {
        let subject = Subject {
            site: Address::Folder("dist".into()),
            skill: "tool".parse().unwrap(),
            version: "1.0.0".parse().unwrap(),
            contents: Sha256::of(b""),
            script: None,
        };
        let length_with = |letters: usize| {
            let action = "é".repeat(letters);
            let question = ask(&subject, &Consent::default(), &Grants::default(), &action)?;
            Some(question.chars().count())
        };
        let room = 10_000 - length_with(0).unwrap();
        assert_eq!([length_with(room), length_with(room + 1)], [Some(10_000), None]);
    }
}
