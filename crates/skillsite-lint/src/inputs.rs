//! Whether an agent can build a valid input by imitation, and trust what it imitates.

use std::{collections::HashSet, ops::Range};

use serde_json::{Value, json};
use skillsite_frontmatter::Node;
use skillsite_model::text::{nearest, shorten};
use skillsite_schema::{Part, Validator, Violation};
use skillsite_source::{Dialect, MAX_FINDINGS};

use super::{
    Audience, Findings, Lint, Subject, advice,
    shape::{Field, Side},
    subject::child,
};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "invalid-schema",
            "`inputs` or `outputs` is not valid JSON Schema, or requires a field that it does not describe. No call can be checked against it.",
            "correct the keyword that the message names",
        ),
        audience: Audience::Tools,
        check: invalid_schema,
    },
    Lint {
        rule: advice(
            "input-type",
            "An input has no type, so an agent guesses between `3` and `\"3\"`.",
            "add `type:` with string, integer, number, boolean, array or object",
        ),
        audience: Audience::Tools,
        check: input_type,
    },
    Lint {
        rule: advice(
            "input-example",
            "An input has neither an example nor a default. An agent copies the form of a value that it sees, and invents one otherwise.",
            "add `example:` with a typical value, or `default:`",
        ),
        audience: Audience::Tools,
        check: input_example,
    },
    Lint {
        rule: advice(
            "missing-example",
            "A skill that is structured or can be called shows no whole call.",
            "add `examples:` with an `input` and the `output` that it gives",
        ),
        audience: Audience::Tools,
        check: missing_example,
    },
    Lint {
        rule: advice(
            "example-mismatch",
            "An example does not fit its schema, lacks a required field, or has one that is not declared. An agent copies the mistake.",
            "correct the example, or the schema",
        ),
        audience: Audience::Tools,
        check: example_mismatch,
    },
    Lint {
        rule: advice(
            "default-mismatch",
            "A default does not fit the schema of its own field.",
            "correct the default, or the schema",
        ),
        audience: Audience::Tools,
        check: default_mismatch,
    },
    Lint {
        rule: advice(
            "enum-meaning",
            "An input lists its allowed values without saying what each means, so an agent picks by the sound of them.",
            "name each value in the field's `description`, with what it does",
        ),
        audience: Audience::Tools,
        check: enum_meaning,
    },
    Lint {
        rule: advice(
            "deep-input",
            "An input lies more than `input_depth` levels deep. Agents drop or misplace the fields of nested objects.",
            "flatten it, as in `address_city` for `address.city`",
        ),
        audience: Audience::Tools,
        check: deep_input,
    },
];

/// Keywords that leave no doubt of a value's type, or hand the question to another schema.
const TYPING: [&str; 7] = ["type", "enum", "const", "$ref", "oneOf", "anyOf", "allOf"];

fn invalid_schema(subject: &Subject, found: &mut Findings) {
    for side in Side::BOTH {
        let Some(schema) = side.schema(subject) else { continue };
        let span = || subject.key_span(side.keys());
        if let Some(Err(violation)) = side.compiled(subject) {
            found.at(span(), format!("the schema of the {side} is not valid: {violation}"));
        } else if schema.child("properties").is_some() {
            let declared = declared_names(schema);
            for name in schema.required().filter(|name| !declared.contains(name)) {
                found.at(span(), format!("the {side} requires `{name}`, and does not describe it"));
            }
        }
    }
}

fn input_type(subject: &Subject, found: &mut Findings) {
    for field in Side::Input.fields(subject).filter(|field| !has_any(field.schema, &TYPING)) {
        found.at(field.span.clone(), format!("the input `{field}` has no type"));
    }
}

fn input_example(subject: &Subject, found: &mut Findings) {
    // An example of a whole object shows its fields too.
    let mut shown_depth = usize::MAX;
    for field in Side::Input.fields(subject) {
        if field.depth() > shown_depth {
            continue;
        }
        let schemas = with_items(field.schema);
        let is_shown =
            schemas.iter().any(|schema| has_any(*schema, &["examples", "default", "const"]));
        shown_depth = if is_shown { field.depth() } else { usize::MAX };
        if !is_shown && !schemas.iter().any(|schema| has_fields(*schema)) {
            found.at(field.span.clone(), format!("the input `{field}` has no example or default"));
        }
    }
}

fn missing_example(subject: &Subject, found: &mut Findings) {
    let (skill, fields) = (subject.skill, &subject.skill.definition);
    let is_due = match skill.dialect {
        // Where the key is absent, the reader has already asked for it.
        Dialect::Structured => subject.value(&["examples"]).is_some_and(|node| !node.is_null()),
        Dialect::AgentSkill => fields.is_callable(),
    };
    if is_due && fields.examples.is_empty() {
        found.at(
            subject.key_span(&["examples", "endpoint", "command"]),
            "the skill has no example of a call",
        );
    }
}

fn example_mismatch(subject: &Subject, found: &mut Findings) {
    for side in Side::BOTH {
        for field in side.fields(subject) {
            for example in
                field.schema.keyword("examples").and_then(Value::as_array).into_iter().flatten()
            {
                check_sample(subject, side, &field, "example", example, found);
            }
        }
        let Some((schema, Ok(compiled))) = side.schema(subject).zip(side.compiled(subject)) else {
            continue;
        };
        let nothing = json!({});
        let declares_error = declared_names(schema).contains("error");
        for (example, node) in
            subject.skill.definition.examples.iter().zip(subject.items("examples"))
        {
            let (value, keys) = match side {
                Side::Input => (example.input.as_ref().or(Some(&nothing)), ["input", "request"]),
                // An example may show how a call fails.
                Side::Output => (
                    example
                        .output
                        .as_ref()
                        .filter(|it| it.get("error").is_none() || declares_error),
                    ["output", "response"],
                ),
            };
            let Some(value) = value.filter(|_| !found.is_full()) else { continue };
            let node = keys.iter().find_map(|key| child(node, key)).unwrap_or(node);
            for (span, fault) in faults(schema, compiled, value, node) {
                found.at(span, format!("this example's {side} does not fit: {fault}"));
            }
        }
    }
}

/// All that is wrong with a whole input or output, and where.
fn faults(
    schema: Part,
    compiled: &Validator,
    value: &Value,
    node: &Node,
) -> Vec<(Range<usize>, String)> {
    let violation = |violation: Violation| {
        let at = violation.path.split('/').skip(1).try_fold(node, |node, key| node.get(key));
        (at.unwrap_or(node).span.clone(), violation.to_string())
    };
    let mut faults: Vec<_> = compiled.check(value).into_iter().map(violation).collect();
    let missing = schema.required().filter(|name| value.is_object() && value.get(name).is_none());
    faults.extend(
        missing
            .take(MAX_FINDINGS)
            .map(|name| (node.span.clone(), format!("it lacks the required `{name}`"))),
    );

    let is_open = has_any(schema, &["additionalProperties", "patternProperties", "oneOf", "anyOf"]);
    if !is_open && has_any(schema, &["properties"]) {
        let declared = declared_names(schema);
        let entries = node.entries().unwrap_or_default().iter();
        for entry in
            entries.filter(|entry| !declared.contains(entry.key.as_str())).take(MAX_FINDINGS)
        {
            let meant = nearest(&entry.key, declared.iter().copied(), 1).pop();
            let advice =
                meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            faults
                .push((entry.key_span.clone(), format!("`{}` is not declared{advice}", entry.key)));
        }
    }
    faults
}

fn default_mismatch(subject: &Subject, found: &mut Findings) {
    for field in Side::Input.fields(subject) {
        if let Some(default) = field.schema.default_value() {
            check_sample(subject, Side::Input, &field, "default", default, found);
        }
    }
}

/// Checks one field's value within the whole schema, so that a `$ref` keeps its meaning.
fn check_sample(
    subject: &Subject,
    side: Side,
    field: &Field,
    what: &str,
    sample: &Value,
    found: &mut Findings,
) {
    let Some(Ok(compiled)) = side.compiled(subject).filter(|_| !found.is_full()) else { return };
    let (whole, pointer) = field.alone(sample);
    let is_own = |violation: &Violation| violation.path.starts_with(&pointer);
    if let Some(violation) = compiled.check(&whole).into_iter().find(is_own) {
        let node =
            field.node.and_then(|node| child(node, what).or(child(node, &format!("{what}s"))));
        let span = node.map_or(field.span.clone(), |node| node.span.clone());
        found.at(span, format!("the {what} of `{field}` does not fit: {}", violation.message));
    }
}

fn enum_meaning(subject: &Subject, found: &mut Findings) {
    for field in Side::Input.fields(subject) {
        let schemas = with_items(field.schema);
        let Some(values) = schemas.iter().find_map(|schema| schema.keyword("enum")?.as_array())
        else {
            continue;
        };
        let has_table =
            |schema: &Part| has_any(*schema, &["enumDescriptions", "x-enum-descriptions"]);
        if values.len() < 2 || schemas.iter().any(has_table) {
            continue;
        }
        let descriptions = schemas.iter().filter_map(|it| it.keyword("description")?.as_str());
        let description = descriptions.collect::<Vec<_>>().join(" ").to_lowercase();
        let names = values.iter().filter(|value| !value.is_null());
        let names =
            names.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let unexplained: Vec<String> = (names
            .filter(|name| !mentions(&description, &name.to_lowercase())))
        .map(|name| format!("`{name}`"))
        .take(MAX_FINDINGS)
        .collect();
        if !unexplained.is_empty() {
            let values = unexplained.join(", ");
            found.at(
                field.span.clone(),
                format!("the input `{field}` does not explain {}", shorten(&values, 100)),
            );
        }
    }
}

/// Whether the text holds the name, other than as a part of a longer word.
fn mentions(text: &str, name: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
    }) || name.is_empty()
}

fn deep_input(subject: &Subject, found: &mut Findings) {
    let limit = subject.settings.input_depth;
    if let Some(field) = Side::Input.fields(subject).find(|field| field.depth() > limit) {
        let message =
            format!("`{field}` is {} levels deep, and `input_depth` allows {limit}", field.depth());
        found.at(field.span, message);
    }
}

/// The schema of a field, and that of its items if it is an array.
fn with_items(schema: Part<'_>) -> Vec<Part<'_>> {
    [schema].into_iter().chain(schema.items()).collect()
}

fn has_any(schema: Part, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| schema.keyword(keyword).is_some())
}

/// Whether there are fields within it to look at instead, or a broken `$ref` that may hide some.
fn has_fields(schema: Part) -> bool {
    let is_broken = schema.child("$ref").is_some() && schema.target().is_none();
    is_broken || has_any(schema, &["properties"]) || !schema.fields().is_empty()
}

fn declared_names(schema: Part<'_>) -> HashSet<&str> {
    schema.fields().iter().map(|field| field.name).collect()
}
