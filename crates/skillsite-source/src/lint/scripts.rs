//! Whether the scripts that a skill tells an agent to run are there, and can be run.

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{Pattern, pattern},
};

pub(super) static LINTS: &[Lint] = &[Lint {
    rule: advice(
        "broken-script",
        "A skill with a `scripts` folder names a script that is not in it, or runs one as `./scripts/NAME` that is not executable. Without that folder, the path may be one of the user's project.",
        "add the script, or correct its name",
    ),
    audience: Audience::All,
    check: broken_script,
}];

static SCRIPT: Pattern = pattern!(
    r"(?m)(?<before>^|[`\x20])(?<dot>\./)?(?<path>scripts/[a-z0-9_/.-]+\.(sh|py|js|mjs|ts|rb|ps1))\b"
);

fn broken_script(subject: &Subject, found: &mut Findings) {
    let files = &subject.skill.files;
    if !files.iter().any(|file| file.entry.path.as_str().starts_with("scripts/")) {
        return;
    }
    for mention in SCRIPT.captures_iter(&subject.skill.file.text) {
        let Some(named) = mention.name("path") else { continue };
        let path = named.as_str();
        let is_command = mention.name("dot").is_some() && &mention["before"] != " ";
        match files.binary_search_by(|file| file.entry.path.as_str().cmp(path)) {
            Err(_) => found.at(named.range(), format!("the skill has no file `{path}`")),
            Ok(at) if is_command && !files[at].entry.executable => {
                found.amended(named.range(), format!("`{path}` is not executable"), |finding| {
                    finding.with_fix("run `chmod +x` on it, or name its interpreter")
                });
            }
            Ok(_) => {}
        }
    }
}
