//! What is wrong with a header that is valid YAML.

use skillsite_frontmatter::{Entry, Node};
use skillsite_model::SkillId;

use crate::{
    Diagnostic, Dialect, MAX_FINDINGS, SourceFile, WorkingSkill,
    fields::{
        self, FieldError, Fields,
        table::{self, Field, Need},
    },
    header::{self, Header, is_key},
    rules,
    skill_md::agent_skill::name_repair,
    yaml,
};

/// The longest description that Agent Skills clients accept, in UTF-16 units.
pub(super) const MAX_DESCRIPTION: usize = 1024;

/// Reports on a header whose fields have all been taken.
pub(super) fn report(
    file: &SourceFile,
    header: &Header,
    fields: &Fields,
    intent: &str,
    found: &mut Vec<Diagnostic>,
) {
    let dialect = Dialect::of(header);
    let intent_key = dialect.intent_key();
    found.extend(unquoted_values(file, header));
    found.extend(header.lost_words(file));
    found.extend(header.mistyped_draft(file));
    let is_read = |entry: &Entry| fields.taken.iter().any(|(taken, _)| taken.key == entry.key);
    found.extend(header.twin_keys(file, is_read));
    report_fields(file, header, fields, found);
    if !fields.errors.iter().any(|(entry, _)| is_key(&entry.key, intent_key)) {
        check_intent(file, header, intent_key, intent, found);
    }
    if dialect == Dialect::Structured {
        found.extend(missing_structured_fields(file, header));
    }
}

pub(super) fn missing_id(file: &SourceFile, header: &Header) -> Diagnostic {
    let message = "no id can be made from the skill's name or from its folder's";
    let fix = "add an id in lowercase letters and hyphens, such as `id: file-read`";
    rules::MISSING_FIELD.at(file, header.opening(), message).with_fix(fix)
}

fn unquoted_values(file: &SourceFile, header: &Header) -> Vec<Diagnostic> {
    let message = "YAML would reject or misread this value, so it was read as text";
    let (shown, others) = header.repairs.split_at(header.repairs.len().min(MAX_FINDINGS));
    let mut found = Vec::new();
    for repair in shown {
        found.push(
            rules::UNQUOTED_VALUE.at(file, repair.span.clone(), message).with_edit(repair.clone()),
        );
    }
    // The repairs that are not shown are still to be made.
    if let Some(last) = found.last_mut() {
        last.edits.extend_from_slice(others);
    }
    found
}

/// Reports the keys of ours that could not be read, and those that stand twice in different case.
fn report_fields(file: &SourceFile, header: &Header, fields: &Fields, found: &mut Vec<Diagnostic>) {
    let dialect = Dialect::of(header);
    let intent_key = dialect.intent_key();
    // What is called must be checked, so then no field may be quietly set aside.
    let has_command = header.value("command").is_some_and(fields::is_command);
    let is_strict = dialect == Dialect::Structured
        || has_command
        || header.value("endpoint").is_some_and(fields::is_endpoint);
    for (entry, FieldError { span, cause }) in &fields.errors {
        let key = &entry.key;
        // The id has other sources to fall back on, and `command` may be another tool's.
        let may_be_kept = is_key(key, "id") || (is_key(key, "command") && !has_command);
        let is_error = (is_strict && !may_be_kept) || is_key(key, intent_key);
        found.push(if is_error {
            rules::INVALID_FIELD.at(file, span.clone(), format!("`{key}` cannot be read: {cause}"))
        } else {
            rules::FIELD_SHAPE.at(
                file,
                span.clone(),
                format!("`{key}` is kept, but has no effect: {cause}"),
            )
        });
    }
    for (first, key) in &fields.taken {
        if let Some(second) = fields.left().iter().find(|entry| is_key(&entry.key, key)) {
            found.push(header::same_key(file, first, second));
        }
    }
}

fn check_intent(
    file: &SourceFile,
    header: &Header,
    key: &str,
    intent: &str,
    found: &mut Vec<Diagnostic>,
) {
    let span = header.entry(key).map_or(header.opening(), |entry| entry.key_span.clone());
    let length = intent.encode_utf16().count();
    if length == 0 {
        let typed = header
            .entries
            .iter()
            .map(|entry| entry.key.as_str())
            .filter(|typed| !is_key(typed, key));
        let fix = match skillsite_model::text::nearest(key, typed, 1).pop() {
            Some(slip) => format!("did you mean `{key}` where it says `{slip}`?"),
            None if is_commented_out(&file.text[span.end..]) => {
                "put the text in double quotes, since `#` starts a comment".to_owned()
            }
            None => format!("add `{key}:` with what the skill does and when to use it"),
        };
        found.push(
            rules::MISSING_FIELD.at(file, span, format!("the skill has no `{key}`")).with_fix(fix),
        );
    } else if length > MAX_DESCRIPTION {
        let message =
            format!("the {key} is {length} characters, and clients accept {MAX_DESCRIPTION}");
        found.push(rules::LONG_DESCRIPTION.at(file, span, message));
    }
}

/// Whether all that follows a key on its line is a comment.
fn is_commented_out(after_key: &str) -> bool {
    after_key.strip_prefix(':').is_some_and(|value| value.trim_start_matches(' ').starts_with('#'))
}

fn missing_structured_fields(file: &SourceFile, header: &Header) -> Option<Diagnostic> {
    let missing = table::FIELDS.iter().filter(|field| is_missing(header, field));
    let missing: Vec<String> = missing.map(|field| format!("`{}`", field.name())).collect();
    if missing.is_empty() {
        return None;
    }
    let span = header.entry("intent")?.key_span.clone();
    let message = format!("a skill with an `intent` also needs {}", missing.join(", "));
    let fix =
        "add what is missing, or write `description` in place of `intent` for a plain Agent Skill";
    Some(rules::MISSING_FIELD.at(file, span, message).with_fix(fix))
}

fn is_missing(header: &Header, field: &Field) -> bool {
    let has_value = field.keys.iter().any(|key| header.value(key).is_some());
    match field.need {
        Need::Optional => false,
        Need::Required => !has_value,
        Need::RequiredMayBeEmpty => !has_value && header.entry(field.name()).is_none(),
        Need::RequiredOrInMetadata => !has_value && header.metadata(field.name()).is_none(),
    }
}

/// The warning for an Agent Skill without a valid name, once its id is settled. A valid name that
/// is not the id is fine: the skill goes by it within its plugin.
pub fn name_changed(skill: &WorkingSkill) -> Option<Diagnostic> {
    let WorkingSkill { file, header, .. } = skill;
    let id = &skill.id;
    let typed = header.value("name").and_then(Node::text);
    if skill.dialect == Dialect::Structured || typed.is_some_and(|it| it.parse::<SkillId>().is_ok())
    {
        return None;
    }
    let repair = name_repair(file, header, id)?;
    let message = match header.entry("name") {
        Some(_) => format!("the name is published as `{id}`"),
        None => format!("the skill has no `name`, and is published as `{id}`"),
    };
    let fix = format!("write `name: {}`", yaml::scalar(id.as_str()));
    let finding = rules::NAME_CHANGED.at(file, skill.span_of("name"), message).with_fix(fix);
    // A title such as `PDF Tools` says more than the id, so only its author may drop it.
    let is_only_spelling = typed.and_then(SkillId::normalize).as_ref() == Some(id);
    let is_safe = is_only_spelling || header.value("name").is_none();
    Some(if is_safe { finding.with_edit(repair) } else { finding })
}
