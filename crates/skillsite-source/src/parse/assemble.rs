//! Builds a skill, whole, from its header, its text and its bundled files.

use std::sync::Arc;

use skillsite_frontmatter::Node;
use skillsite_model::{Sha256, SkillId, Version, manual, text::shorten};

use super::findings::{self, MAX_DESCRIPTION};
use crate::{
    BundledFile, Diagnostic, Dialect, Skill, SkillMd, SourceFile, WorkingSkill,
    fields::{self, FieldError, FieldResult, Fields, table},
    header::Header,
    skill::{amended_digest, digest},
    skill_md::{
        agent_skill, canonical,
        structured::{self, Structured},
    },
};

/// Where a skill's id comes from.
pub(crate) enum Naming<'a> {
    /// From its header, or else from this name of its folder or file.
    Derived(&'a str),
    /// It was settled before, among the other skills.
    Settled(&'a SkillId),
    /// From a release that the ledger holds as text, to be read as it was then.
    Released(&'a SkillId),
}

/// The fields that came after the ledger last held releases as text. In such a release they are
/// the author's own keys, and what is published for it must not change.
const LATER_FIELDS: &[&str] = &["command"];

/// Reads a skill. `None` if it has no id.
pub(crate) fn skill(
    file: SourceFile,
    mut header: Header,
    files: Vec<BundledFile>,
    naming: Naming,
    found: &mut Vec<Diagnostic>,
) -> Option<WorkingSkill> {
    // What skillsite 0.1.0 released keeps its bytes. It lost a leading `&word`, left a long
    // description whole and did not mark a manual structured skill.
    let is_released = matches!(naming, Naming::Released(_));
    let mut is_amended = !is_released && header.restore_first_words(&file) > 0;

    let dialect = Dialect::of(&header);
    let mut fields = Fields::new(&file.text, &header.entries);
    if is_released {
        fields.passed_over = LATER_FIELDS;
    }
    let intent = fields.take(&[dialect.intent_key()], fields::text).unwrap_or_default();
    let declared_name = fields.take(table::NAME.keys, fields::text).filter(|name| !name.is_empty());
    let declared_id = fields.take(table::ID.keys, read_id);
    let declared_version = take_version(&mut fields, &header);
    // Discovery has acted on it already. Taking it keeps it out of the author's own keys.
    fields.take(table::DRAFT.keys, fields::flag);
    let definition = table::definition(&mut fields);
    let lifecycle = fields::lifecycle(&mut fields);
    let extra = fields.extra();
    findings::report(&file, &header, &fields, &intent, found);

    let id = match naming {
        Naming::Settled(id) | Naming::Released(id) => Some(id.clone()),
        Naming::Derived(place) => {
            declared_id.clone().or_else(|| derive_id(declared_name.as_deref(), place))
        }
    };
    let Some(id) = id else {
        found.push(findings::missing_id(&file, &header));
        return None;
    };
    let name = declared_name.clone().unwrap_or_else(|| id.to_string());

    let description = match dialect {
        Dialect::AgentSkill => intent.clone(),
        Dialect::Structured => structured::description(&intent, &definition),
    };
    let description = shorten(&description, MAX_DESCRIPTION).into_owned();
    let text = canonical::text(&file, &header);
    let skill_md = match dialect {
        Dialect::AgentSkill => {
            let is_cut = description != intent && !is_released;
            is_amended |= is_cut;
            let shortened = is_cut.then_some(description.as_str());
            let published = agent_skill::text(&file, &header, &fields, &id, shortened);
            if *published == *text {
                SkillMd::AsWritten
            } else {
                SkillMd::Fixed(published.into_owned())
            }
        }
        Dialect::Structured => {
            let parts = Structured {
                id: &id,
                name: &name,
                intent: &intent,
                description: &description,
                definition: &definition,
                extra: &extra,
                is_manual: manual::is_declared(&extra) && !is_released,
            };
            is_amended |= parts.is_manual;
            parts.skill_md(&file, &header)
        }
    };

    let body_length = file.text.len() - header.split.body;
    let text_hash = Sha256::of(text.as_bytes());
    let digest_of = if is_amended { amended_digest } else { digest };
    let skill = Skill {
        digest: digest_of(text_hash, &files),
        is_amended,
        body_offset: text.len() - body_length,
        id,
        declared_id,
        declared_name,
        declared_version,
        name,
        intent,
        description,
        definition,
        extra,
        lifecycle,
        text,
        text_hash,
        skill_md,
        files,
    };
    Some(WorkingSkill { skill: Arc::new(skill), file, header, dialect, as_written: None })
}

/// A name that is an id but for its spelling comes before one that has to be transliterated or cut.
fn derive_id(name: Option<&str>, place: &str) -> Option<SkillId> {
    name.and_then(SkillId::normalize)
        .or_else(|| SkillId::normalize(place))
        .or_else(|| name.and_then(SkillId::slug))
        .or_else(|| SkillId::slug(place))
}

fn read_id(node: &Node) -> FieldResult<SkillId> {
    let typed = fields::text(node)?;
    let cause = format!("`{typed}` is not an id of letters, digits and hyphens");
    SkillId::normalize(&typed).ok_or(FieldError { span: node.span.clone(), cause })
}

/// The version stands at the top, or else under `metadata`, where the standard allows it.
fn take_version<'a>(fields: &mut Fields<'a>, header: &'a Header) -> Option<Version> {
    let read = |node: &Node| {
        let version = Version::parse_loose(&fields::text(node)?);
        version.map_err(|error| FieldError { span: node.span.clone(), cause: error.to_string() })
    };
    let declared = fields.take(table::VERSION.keys, read);
    if header.value("version").is_some() {
        return declared;
    }
    let metadata = header.entry("metadata")?;
    read(header.metadata("version")?)
        .map_err(|problem| fields.errors.push((metadata, problem)))
        .ok()
}
