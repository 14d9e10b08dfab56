//! Hashes by which two versions can be compared when the text of one is gone. Ledgers store them.

use std::{collections::BTreeSet, io};

use heck::ToSnakeCase;
use serde_json::{Value, json};
use skillsite_model::{JsonObject, Sha256, Sha256Writer, to_json};
use skillsite_source::Skill;

use super::powers::OPAQUE_KEYS;

/// The keys by which an agent's host gives a skill powers, and decides who may start it.
const HOST_KEYS: [&str; 5] =
    ["allowed_tools", "tools", "hooks", "disable_model_invocation", "user_invocable"];

/// Beside white space, what a formatter of Markdown may change: the marks of lists and emphasis.
const MARKDOWN_MARKS: &[u8] = b"*_-";

/// All that callers rely on. A version whose hashes include those of another breaks no caller of it.
pub(crate) fn interface(skill: &Skill) -> BTreeSet<Sha256> {
    let definition = &skill.definition;
    let mut binding = skill.extra.clone();
    binding.retain(|key, _| {
        let key = key.to_snake_case();
        OPAQUE_KEYS.contains(&key.as_str()) || HOST_KEYS.contains(&key.as_str())
    });
    let fields = json!([
        definition.inputs,
        definition.outputs,
        definition.endpoint,
        definition.permission_level,
        definition.permissions,
        definition.side_effects,
        binding,
    ]);
    let mut hashes = BTreeSet::from([hash_of_json(fields)]);
    // Apart from the other fields, as ledgers hold the hash of those as it is.
    if let Some(command) = &definition.command {
        hashes.insert(hash_of_json(json!(["command", command])));
    }
    for script in skill.files.iter().filter(|file| file.is_script()) {
        hashes.insert(hash_of_json(json!(["script", script.entry.path])));
        if script.entry.executable {
            hashes.insert(hash_of_json(json!(["executable", script.entry.path])));
        }
    }
    hashes
}

/// One hash for the frontmatter, one for the body and one for each file. Reformatting changes none.
pub(crate) fn wording(skill: &Skill) -> io::Result<BTreeSet<Sha256>> {
    let mut hashes = BTreeSet::from([frontmatter(skill)]);
    hashes.insert(hash_of_words("", skill.body().as_bytes(), MARKDOWN_MARKS));
    for file in &skill.files {
        let path = file.entry.path.as_str();
        let marks = if path.ends_with(".md") { MARKDOWN_MARKS } else { b"" };
        let name = format!("{path} {}", file.entry.executable);
        hashes.insert(hash_of_words(&name, &file.read()?, marks));
    }
    Ok(hashes)
}

/// What the frontmatter means, but for the version, which every release changes.
pub(crate) fn frontmatter(skill: &Skill) -> Sha256 {
    let intent: String = skill.intent.split_whitespace().collect();
    hash_of_json(json!([intent, skill.definition, extra_without_version(skill)]))
}

pub(super) fn extra_without_version(skill: &Skill) -> JsonObject {
    let mut extra = skill.extra.clone();
    if let Some(Value::Object(metadata)) = extra.get_mut("metadata") {
        metadata.remove("version");
    }
    extra
}

pub(super) fn hash_of_json(mut value: Value) -> Sha256 {
    value.sort_all_objects();
    Sha256::of(&to_json(&value))
}

pub(super) fn hash_of_words(name: &str, text: &[u8], marks: &[u8]) -> Sha256 {
    let mut hash = Sha256Writer::default();
    hash.update(format!("{name}\n").as_bytes());
    for word in text.split(|byte| byte.is_ascii_whitespace() || marks.contains(byte)) {
        hash.update(word);
    }
    hash.finish()
}
