//! What known clients would drop without a word.
//!
//! Names, descriptions and headers are repaired as they are published, so only files are left.

use skillsite_model::discovery::{self, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES};

use crate::{BundledFile, Diagnostic, Level, Rule, Skill};

static NPX_SKILLS: Rule = Rule {
    name: "npx-skills",
    level: Level::Warning,
    adjustable: true,
    explanation: "`npx skills` would not install a skill: it has over 1,000 files or over 50 MiB, or a file's name is in the way.",
    fix: "rename or move the files, or name them in .skillignore",
};

static OPENCODE: Rule = Rule {
    name: "opencode",
    level: Level::Warning,
    adjustable: true,
    explanation: "OpenCode and Hermes cannot ask for a file with `..`, `#`, `?`, `%` or `:` in its path, so its skill is left out of their index.",
    fix: "rename the file, or name it in .skillignore",
};

/// The rules about clients.
pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    [&NPX_SKILLS, &OPENCODE].into_iter()
}

/// Judges one working skill.
pub(crate) fn check_skill(skill: &Skill, found: &mut Vec<Diagnostic>) {
    let findings = [(&NPX_SKILLS, npx_skills(skill)), (&OPENCODE, opencode(skill))];
    for (rule, message) in findings {
        found.extend(message.map(|message| rule.at(&skill.file, skill.span_of("name"), message)));
    }
}

fn npx_skills(skill: &Skill) -> Option<String> {
    if skill.files.is_empty() {
        return None;
    }
    let entries = || skill.files.iter().map(|file| &file.entry);
    let bundled: u64 = entries().map(|file| file.size).sum();
    let bytes = bundled + skill.published_text(&skill.version()).len() as u64;
    let files = skill.files.len() + 1;
    Some(if bytes > MAX_ARCHIVE_BYTES {
        format!(
            "`npx skills` unpacks {} MiB and this skill has {bytes} bytes, so it gets no zip, which Claude Code needs too",
            MAX_ARCHIVE_BYTES >> 20
        )
    } else if files > MAX_ARCHIVE_FILES {
        format!(
            "`npx skills` drops a skill of over {MAX_ARCHIVE_FILES} files, and this has {files}"
        )
    } else if let Some(file) = entries().find(|file| starts_with_drive(file.path.as_str())) {
        format!("`npx skills` drops this skill, as it takes `{}` for a Windows drive", file.path)
    } else {
        let file = entries().find(|file| discovery::displaces_pinned_index(file))?;
        format!("`npx skills` cannot pin this skill, as `{}` is where its index belongs", file.path)
    })
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn opencode(skill: &Skill) -> Option<String> {
    skill.files.iter().find_map(|BundledFile { entry, .. }| {
        let obstacle = discovery::legacy_obstacle(entry)?;
        Some(format!(
            "OpenCode and Hermes are not offered this skill, as `{}` has {obstacle}",
            entry.path
        ))
    })
}
