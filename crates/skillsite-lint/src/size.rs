//! What a skill costs the agent that loads it.

use skillsite_model::{tokens, words::words};
use skillsite_source::Dialect;

use super::{Audience, Findings, Lint, Subject, advice};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "context-budget",
            "The body costs more tokens than the skill's `context_budget` promises, and agents plan by that number.",
            "move detail into a file beside the skill and link to it, or raise `context_budget`",
        ),
        audience: Audience::Tools,
        check: context_budget,
    },
    Lint {
        rule: advice(
            "long-body",
            "A body with no `context_budget` is over `body_lines` or `body_tokens`, which default to what the Agent Skills standard recommends, or in a structured skill over `structured_body_words`. All of it is loaded whenever the skill is.",
            "move detail into a file beside the skill and link to it, or declare a `context_budget`",
        ),
        audience: Audience::All,
        check: long_body,
    },
    Lint {
        rule: advice(
            "empty-body",
            "An Agent Skill has no body, steps, endpoint or command, so an agent that loads it learns nothing.",
            "write the instructions below the frontmatter",
        ),
        audience: Audience::All,
        check: empty_body,
    },
];

fn context_budget(subject: &Subject, found: &mut Findings) {
    if let Some(budget) = subject.skill.definition.context_budget
        && let Some(cost) = tokens_over(subject.skill.body(), budget)
    {
        let message = format!("the body is about {cost} tokens, and its budget is {budget}");
        found.at(subject.skill.span_of("context_budget"), message);
    }
}

fn long_body(subject: &Subject, found: &mut Findings) {
    let (skill, limits) = (subject.skill, subject.settings);
    if skill.definition.context_budget.is_some() {
        return;
    }
    let body = skill.body().trim();
    let over = |size: usize, unit: &str, setting: &str, limit: usize| {
        (size > limit).then(|| format!("the body is {size} {unit}, and `{setting}` allows {limit}"))
    };
    let message = match skill.dialect {
        Dialect::Structured => over(
            words(body).count(),
            "words",
            "structured_body_words",
            limits.structured_body_words,
        ),
        Dialect::AgentSkill => {
            let lines = memchr::memchr_iter(b'\n', body.as_bytes()).count() + 1;
            over(lines, "lines", "body_lines", limits.body_lines).or_else(|| {
                let (cost, limit) = (tokens_over(body, limits.body_tokens)?, limits.body_tokens);
                Some(format!("the body is about {cost} tokens, and `body_tokens` allows {limit}"))
            })
        }
    };
    if let Some(message) = message {
        let start = skill.file.text.len() - skill.body().trim_start().len();
        found.at(start..start + body.len(), message);
    }
}

/// The cost of a text, if it is over the limit.
fn tokens_over(text: &str, limit: u64) -> Option<u64> {
    // No token is shorter than a byte, so a short text needs no estimate.
    (text.len() as u64 > limit)
        .then(|| tokens::estimate(text.as_bytes()))
        .filter(|cost| *cost > limit)
}

fn empty_body(subject: &Subject, found: &mut Findings) {
    let (skill, fields) = (subject.skill, &subject.skill.definition);
    let is_described = !fields.steps.is_empty() || fields.is_callable() || fields.inputs.is_some();
    if skill.dialect == Dialect::AgentSkill && !is_described && skill.body().trim().is_empty() {
        let fence = skill.header.split.header.end;
        found.at(fence..fence + 3, "the skill has no instructions");
    }
}
