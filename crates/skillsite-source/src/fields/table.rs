//! The one table of the frontmatter's fields: their names, aliases, readers and sections.
//!
//! Reading, the check for what a structured skill lacks, its published SKILL.md and the lint for
//! mistyped keys all follow from it. A test holds the schema for editors to it.

use std::collections::BTreeMap;

use skillsite_frontmatter::Node;
use skillsite_model::Definition;

use super::{
    command,
    definition::{depends_on, error_codes, evals, examples, failure_modes, side_effects, steps},
    endpoint,
    item_keys::{self, Key},
    schema,
    sections::{self, Section},
    values::{FieldResult, Fields, count, sentences, terms, text},
};

/// A top-level key that has a meaning here or in the Agent Skills standard.
#[derive(Debug)]
pub struct Field {
    /// Its name, and then its aliases.
    pub keys: &'static [&'static str],
    pub(crate) need: Need,
}

impl Field {
    /// The spelling that messages and documents use.
    pub fn name(&self) -> &'static str {
        self.keys[0]
    }

    /// Whether a structured skill must give it a value, at the top of its frontmatter.
    pub fn needs_value(&self) -> bool {
        matches!(self.need, Need::Required)
    }
}

/// Whether a structured skill must have a field.
#[derive(Debug)]
pub(crate) enum Need {
    Optional,
    Required,
    /// The bare key will do, as for a skill that takes no input.
    RequiredMayBeEmpty,
    /// It may stand under `metadata` instead.
    RequiredOrInMetadata,
}

/// A row is `CONSTANT: [name, aliases], need;`. A field of the [`Definition`] also has
/// `=> member = reader` before the semicolon, and then `, Section = writer` if a structured
/// skill's SKILL.md shows it. The writers are in [`sections`].
macro_rules! fields {
    ($($constant:ident: [$name:literal $(, $alias:literal)*], $need:ident $(=> $member:ident = $reader:expr $(, $section:ident = $writer:ident)?)?;)*) => {
        $(
            #[doc = concat!("The field `", $name, "`.")]
            pub const $constant: Field = Field { keys: &[$name $(, $alias)*], need: Need::$need };
        )*

        /// Every field, in the order in which messages list them.
        pub const FIELDS: &[Field] = &[$($constant),*];

        /// Takes the structured and optional fields.
        pub(crate) fn definition(fields: &mut Fields) -> Definition {
            Definition { $($($member: take_member(fields, &$constant, $reader),)?)* }
        }

        /// The Markdown of each section. Fields that share one follow each other.
        pub(crate) fn sections(definition: &Definition) -> BTreeMap<Section, String> {
            let mut written: BTreeMap<Section, String> = BTreeMap::new();
            $($($(
                let text = sections::$writer(&definition.$member);
                written.entry(Section::$section).or_default().push_str(&text);
            )?)?)*
            written
        }
    };
}

fields! {
    ID: ["id"], Required;
    NAME: ["name"], Required;
    DESCRIPTION: ["description"], Optional;
    INTENT: ["intent"], Optional;

    DISPLAY_NAME: ["display_name"], Optional => display_name = alone(text);
    WHEN_TO_USE: ["when_to_use"], Required => when_to_use = sentences, WhenToUse = bullets;
    WHEN_NOT_TO_USE: ["when_not_to_use"], Required => when_not_to_use = sentences, WhenNotToUse = bullets;
    TRIGGER_KEYWORDS: ["trigger_keywords"], Optional => trigger_keywords = terms, Keywords = bullets;
    TAGS: ["tags"], Optional => tags = terms, Tags = bullets;
    LICENSE: ["license"], Optional => license = alone(text);
    CONTEXT_BUDGET: ["context_budget"], Optional => context_budget = alone(count);
    PERMISSION_LEVEL: ["permission_level"], Optional => permission_level = alone(text), Permissions = permission_level;
    PERMISSIONS: ["permissions"], Optional => permissions = terms, Permissions = permissions;
    SIDE_EFFECTS: ["side_effects"], Optional => side_effects = side_effects, Permissions = side_effects;
    INPUTS: ["inputs", "input_schema", "parameters"], RequiredMayBeEmpty => inputs = alone(schema::inputs), Inputs = json_block;
    OUTPUTS: ["outputs", "output_schema", "returns"], RequiredMayBeEmpty => outputs = alone(schema::outputs), Outputs = json_block;
    STEPS: ["steps"], Required => steps = steps, Steps = steps;
    EXAMPLES: ["examples"], Required => examples = examples, Examples = examples;
    FAILURE_MODES: ["failure_modes"], Required => failure_modes = failure_modes, FailureModes = failure_modes;
    ERROR_CODES: ["error_codes"], Optional => error_codes = error_codes, ErrorCodes = error_codes;
    ENDPOINT: ["endpoint"], Optional => endpoint = endpoint::read, Endpoint = json_block;
    COMMAND: ["command"], Optional => command = command::read, Command = json_block;
    DEPENDS_ON: ["depends_on"], Optional => depends_on = alone(depends_on), DependsOn = depends_on;
    EVALS: ["evals"], Optional => evals = evals;

    VERSION: ["version"], RequiredOrInMetadata;
    DRAFT: ["draft"], Optional;
    RELEASED: ["released"], Optional;
    DEPRECATED: ["deprecated"], Optional;
    SUNSET: ["sunset"], Optional;
    RETIRED: ["retired"], Optional;
    SUCCESSOR: ["successor"], Optional;

    // The standard's other keys, which are published among the author's own.
    COMPATIBILITY: ["compatibility"], Optional;
    METADATA: ["metadata"], Optional;
    ALLOWED_TOOLS: ["allowed-tools"], Optional;
}

/// The fields that are lists of maps, each with the keys of an item.
pub const LISTS: [(Field, &[Key]); 4] = [
    (STEPS, &item_keys::STEP),
    (EXAMPLES, &item_keys::EXAMPLE),
    (FAILURE_MODES, &item_keys::FAILURE_MODE),
    (ERROR_CODES, &item_keys::ERROR_CODE),
];

/// Reads a field into a member that is an `Option` or a collection, which is empty if it is absent.
fn take_member<T, Member: From<T> + Default>(
    fields: &mut Fields,
    field: &Field,
    read: impl FnOnce(&str, &Node) -> FieldResult<T>,
) -> Member {
    let source = fields.text;
    fields.take(field.keys, |node| read(source, node)).map(Member::from).unwrap_or_default()
}

/// Adapts a reader that needs the value alone, and not the text of the file around it.
fn alone<T>(read: fn(&Node) -> FieldResult<T>) -> impl FnOnce(&str, &Node) -> FieldResult<T> {
    move |_, node| read(node)
}
