//! The sections of a skill's page that come from its frontmatter.

use maud::{Markup, html};
use serde_json::Value;
use skillsite_model::{Command, Definition, Endpoint, Example, JsonObject, Step, Timeouts};

use super::{
    links::{linked_prose, skill_link},
    outline::Outline,
    releases::Releases,
    schema,
    wording::{self, grouped, note, notes, prose},
};

pub(super) fn sections(
    definition: &Definition,
    releases: &Releases,
    outline: &mut Outline,
) -> Markup {
    let schema = |schema: &Option<Value>| schema.as_ref().map(schema::table).unwrap_or_default();
    let sections = [
        ("skill.when", "When to use", when_to_use(definition, releases)),
        ("skill.inputs", "Inputs", schema(&definition.inputs)),
        ("skill.outputs", "Outputs", schema(&definition.outputs)),
        ("skill.steps", "Steps", steps(&definition.steps, releases)),
        ("skill.examples", "Examples", examples(&definition.examples)),
        ("skill.failures", "Failure modes", failure_modes(definition, releases)),
        (
            "skill.endpoint",
            "Endpoint",
            definition.endpoint.as_ref().map(endpoint).unwrap_or_default(),
        ),
        ("skill.command", "Command", definition.command.as_ref().map(command).unwrap_or_default()),
        ("skill.errors", "Error codes", error_codes(definition)),
    ];
    html! { @for (anchor, title, content) in sections { (outline.section(anchor, title, content)) } }
}

/// The frontmatter keys that skillsite does not interpret.
pub(super) fn extra(extra: &JsonObject) -> Markup {
    html! {
        @if !extra.is_empty() {
            dl.pairs {
                @for (key, value) in extra {
                    @match value.as_object() {
                        Some(own) if key == "metadata" => @for (key, value) in own {
                            dt { (key) } dd { (wording::value(value)) }
                        },
                        _ => { dt { (key) } dd { (wording::value(value)) } }
                    }
                }
            }
        }
    }
}

fn when_to_use(definition: &Definition, releases: &Releases) -> Markup {
    let Definition { when_to_use, when_not_to_use, trigger_keywords, .. } = definition;
    let lists = [("yes", "Use it when", when_to_use), ("no", "Not when", when_not_to_use)];
    html! {
        @if !when_to_use.is_empty() || !when_not_to_use.is_empty() {
            .pair {
                @for (class, title, cases) in lists {
                    @if !cases.is_empty() {
                        .cases.(class) {
                            h3 lang="en" { (title) }
                            ul { @for case in cases { li { (linked_prose(releases, case)) } } }
                        }
                    }
                }
            }
        }
        @if !trigger_keywords.is_empty() { (note("Keywords", words(trigger_keywords))) }
    }
}

fn steps(steps: &[Step], releases: &Releases) -> Markup {
    html! {
        @if !steps.is_empty() {
            ol.steps {
                @for step in steps {
                    li {
                        @if let Some(action) = &step.action { (text_with_code(action, releases)) }
                        @if let Some(skill) = &step.skill { (note("Skill", skill_link(releases, skill))) }
                        @if let Some(expected) = &step.expected { (note("Expected", prose(expected))) }
                        (notes(&step.extra))
                    }
                }
            }
        }
    }
}

/// A step's text, in which a fenced block is code to copy. The stylesheet keeps the line breaks.
fn text_with_code(text: &str, releases: &Releases) -> Markup {
    let mut blocks = Vec::new();
    let mut rest = text;
    while let Some(Fenced { before, language, code, after }) = Fenced::first_in(rest) {
        blocks.push(html! {
            (paragraph(before, releases))
            pre tabindex="0" data-language=(language) { code { (code) } }
        });
        rest = after;
    }
    html! { @for block in blocks { (block) } (paragraph(rest, releases)) }
}

fn paragraph(text: &str, releases: &Releases) -> Markup {
    let text = text.trim_matches('\n');
    html! { @if !text.is_empty() { p { (linked_prose(releases, text)) } } }
}

/// A text, cut around a block between two lines that start with three backticks.
struct Fenced<'a> {
    before: &'a str,
    language: &'a str,
    code: &'a str,
    after: &'a str,
}

impl<'a> Fenced<'a> {
    fn first_in(text: &'a str) -> Option<Self> {
        let (before, rest) = match text.strip_prefix("```") {
            Some(rest) => ("", rest),
            None => text.split_once("\n```")?,
        };
        let (language, rest) = rest.split_once('\n')?;
        let (code, after) = rest.split_once("\n```")?;
        let is_plain = !language.contains('`') && (after.is_empty() || after.starts_with('\n'));
        is_plain.then_some(Self { before, language: language.trim(), code, after })
    }
}

fn examples(examples: &[Example]) -> Markup {
    html! {
        @for Example { input, output, extra } in examples {
            .example {
                (notes(extra))
                .pair {
                    @for (title, value) in [("Input", input), ("Output", output)] {
                        @if let Some(value) = value {
                            figure { figcaption lang="en" { (title) } (block(value)) }
                        }
                    }
                }
            }
        }
    }
}

fn block(value: &Value) -> Markup {
    html! {
        @match value {
            Value::String(text) => pre tabindex="0" { code { (text) } },
            _ => pre tabindex="0" data-language="json" { code { (format_args!("{value:#}")) } },
        }
    }
}

fn failure_modes(definition: &Definition, releases: &Releases) -> Markup {
    let rows = html! {
        @for mode in &definition.failure_modes {
            tr {
                td { (optional(&mode.condition)) }
                td { (linked_prose(releases, mode.action.as_deref().unwrap_or_default())) (notes(&mode.extra)) }
            }
        }
    };
    table(&["If", "Then"], rows)
}

fn error_codes(definition: &Definition) -> Markup {
    let rows = html! {
        @for error in &definition.error_codes {
            tr {
                th scope="row" { code { (error.code) } }
                td { (optional(&error.meaning)) }
                td { (optional(&error.action)) (notes(&error.extra)) }
            }
        }
    };
    table(&["Code", "Meaning", "Then"], rows)
}

fn command(command: &Command) -> Markup {
    html! {
        dl.pairs lang="en" {
            dt { "Runs" } dd { code { (command.line()) } }
            (timeouts(command.timeouts))
        }
    }
}

fn timeouts(timeouts: Option<Timeouts>) -> Markup {
    let Timeouts { soft_ms, hard_ms, total_ms } = timeouts.unwrap_or_default();
    let limits = [("Slow after", soft_ms), ("Cut off after", hard_ms), ("In all", total_ms)];
    html! {
        @for (name, limit) in limits {
            @if let Some(limit) = limit { dt { (name) } dd { (grouped(limit)) " ms" } }
        }
    }
}

fn endpoint(endpoint: &Endpoint) -> Markup {
    html! {
        dl.pairs lang="en" {
            dt { "Request" } dd { code { (endpoint.method) " " (endpoint.url) } }
            @for auth in &endpoint.auth {
                dt { "Key" } dd { code { (auth.env) } @if auth.optional { " (optional)" } }
            }
            (timeouts(endpoint.timeouts))
            @if let Some(retries) = endpoint.retries { dt { "Retries" } dd { (retries) } }
            @if let Some(is_idempotent) = endpoint.idempotent {
                dt { "Safe to repeat" } dd { (yes_or_no(is_idempotent)) }
            }
        }
    }
}

fn table(titles: &[&str], rows: Markup) -> Markup {
    html! {
        @if !rows.0.is_empty() {
            table.advice {
                thead lang="en" { tr { @for title in titles { th { (title) } } } }
                tbody { (rows) }
            }
        }
    }
}

fn optional(text: &Option<String>) -> Markup {
    prose(text.as_deref().unwrap_or_default())
}

fn words(words: &[String]) -> Markup {
    html! { @for word in words { code { (word) } " " } }
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}
