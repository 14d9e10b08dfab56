//! Whether an agent knows what to do when something goes wrong, and when to give up.

use std::ops::Range;

use skillsite_model::text::count;
use skillsite_source::Dialect;

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{Pattern, lead_in, own_matches, pattern},
    subject::child,
};

const MIN_FAILURE_MODES: usize = 2;

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "few-failure-modes",
            "A skill with steps, an endpoint or a command names fewer than two ways to fail; `error_codes` count too. An agent that meets an unlisted failure makes up a remedy.",
            "list at least two under `failure_modes`, each with a `condition` and an `action`",
        ),
        audience: Audience::Tools,
        check: few_failure_modes,
    },
    Lint {
        rule: advice(
            "incomplete-failure-mode",
            "A failure mode lacks its condition or its action, or an error code has no action. \"Handle errors\" gives an agent nothing to do.",
            "give both `condition:` and `action:`, or write \"If ..., then ...\"",
        ),
        audience: Audience::Tools,
        check: incomplete_failure_mode,
    },
    Lint {
        rule: advice(
            "unbounded-retry",
            "An instruction says to retry and sets no limit, so an agent keeps calling a service that is down.",
            "say how often and what follows, as in \"retry at most twice, then tell the user\"",
        ),
        audience: Audience::Tools,
        check: unbounded_retry,
    },
    Lint {
        rule: advice(
            "endpoint-limits",
            "An endpoint asks for more than two retries, or for retries of a call that is not idempotent; or the timeouts of a call are not in the order soft, hard, total.",
            "correct `retries`, `idempotent` or `timeouts`",
        ),
        audience: Audience::Tools,
        check: endpoint_limits,
    },
];

static IF_THEN: Pattern = pattern!(
    r"^(if|when|on)\b[^,:]+(,|:|\bthen\b) ?[a-z]|(如果|若|当).+[则就，,].|[时则就，].{2}|(->|→|: |：).{2}"
);

static RETRY: Pattern = pattern!(r"\b(retry|try( it)? again|keep (re)?trying)\b|重[试試]|再[试試]");

static LIMIT: Pattern = pattern!(
    r"\b(once|twice|at most|up to|no more than|max(imum)?|max_[a-z]+)\b|[0-9]x\b"
    r"|\b([0-9]+|one|two|three|four|five|a single) (more |further )?(times?|attempts?|retry|retries|tries)\b"
    "|最多|至多|不超[过過]|([0-9]|[一两兩二三四五]) ?次"
);

/// What, before "retry", makes it something other than an order to the agent.
static NO_ORDER: Pattern = pattern!(
    r"\b(not|never|no|without|nor|avoid|users?|them|a|the|each|every|to)\b( (ever|blindly|automatically))? $"
    r"|n[’']t $|\b(not|never)\b.*\b(or|and) $|[-_]$|(不|禁止|勿|[无無]需|每次)[^则就时]{0,4}$|用[户戶]"
);

/// What, after "retry", makes it a noun or a part of a name such as `Retry-After`.
static NOUN: Pattern = pattern!(
    r"^([-_=]| (logic|polic|strateg|rate|budget|loop|schedule|count|attempts|settings|behaviou?r|timing|storm|mechanism|[0-9]+:)"
    "|策略|机制|逻辑|间隔|次数)"
);

/// A body also talks about retries. It orders one after a condition or another order, or until
/// something happens.
static OCCASION: Pattern = pattern!(
    r"(?s)\b(if|when|on|wait|[45][0-9x]{2})\b.*([,:;|.] |\b(then|and|just|you (can|may|should)) )(retry|try( it)? again)\b"
    r"|(^|[,:;.] |\b(then|and) )(retry|try( it)? again) (it )?(until|forever|if|when|on (failure|error|timeout))"
    r"|\bkeep (re)?trying|(如果|若|[时時则則后後]|失[败敗]|[45][0-9x]{2}).*[重再][试試]|[重再][试試].*直[到至]"
);

fn few_failure_modes(subject: &Subject, found: &mut Findings) {
    let (skill, fields) = (subject.skill, &subject.skill.definition);
    let listed = fields.failure_modes.len() + fields.error_codes.len();
    let is_due = match skill.dialect {
        // Where the key is absent, the reader has already asked for it.
        Dialect::Structured => subject.value(&["failure_modes"]).is_some_and(|it| !it.is_null()),
        Dialect::AgentSkill => listed > 0 || fields.is_callable() || !fields.steps.is_empty(),
    };
    if is_due && listed < MIN_FAILURE_MODES {
        found.at(
            subject.key_span(&["failure_modes", "error_codes", "steps", "endpoint", "command"]),
            format!("the skill names {}, and needs two", count(listed, "failure mode")),
        );
    }
}

fn incomplete_failure_mode(subject: &Subject, found: &mut Findings) {
    let fields = &subject.skill.definition;
    let is_given = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
    for (mode, node) in fields.failure_modes.iter().zip(subject.items("failure_modes")) {
        let sentence = mode.condition.as_deref().filter(|_| child(node, "condition").is_none());
        if !is_given(&mode.condition) {
            found.at(node.span.clone(), "this failure mode has no condition");
        } else if !is_given(&mode.action) && !sentence.is_some_and(|text| IF_THEN.is_match(text)) {
            found.at(node.span.clone(), "this failure mode has no action");
        }
    }
    for error in fields
        .error_codes
        .iter()
        .filter(|it| !is_given(&it.action))
        .take(skillsite_source::MAX_FINDINGS)
    {
        let message = format!("the error `{}` has no action", error.code);
        found.amended(subject.find("error_codes", &error.code), message, |finding| {
            finding.with_fix("add `action:` with what to do: retry, change the input, or stop")
        });
    }
}

fn unbounded_retry(subject: &Subject, found: &mut Findings) {
    for passage in subject.instructions() {
        let text = passage.text;
        let is_order = |span: &Range<usize>| {
            !NOUN.is_match(&text[span.end..]) && !NO_ORDER.is_match(lead_in(text, span.start))
        };
        if let Some(span) = own_matches(&RETRY, text).find(is_order)
            && !LIMIT.is_match(text)
            && (passage.start < subject.skill.body_start() || OCCASION.is_match(text))
        {
            found.at(passage.place(span), "this retry has no limit");
        }
    }
}

fn endpoint_limits(subject: &Subject, found: &mut Findings) {
    let fields = &subject.skill.definition;
    if let Some(endpoint) = &fields.endpoint {
        let mut report = |message| found.at(subject.find("endpoint", "retries"), message);
        match endpoint.retries.unwrap_or_default() {
            1.. if endpoint.idempotent == Some(false) => {
                report("a call that is not idempotent is never retried");
            }
            3.. => report("more than two retries add load to a service that is failing"),
            _ => {}
        }
    }
    let declared = [
        ("endpoint", fields.endpoint.as_ref().and_then(|it| it.timeouts)),
        ("command", fields.command.as_ref().and_then(|it| it.timeouts)),
    ];
    for (key, timeouts) in declared {
        let limits = timeouts.iter().flat_map(|it| [it.soft_ms, it.hard_ms, it.total_ms]);
        if !limits.flatten().is_sorted() {
            let message = "the timeouts are not in the order soft, hard, total";
            found.at(subject.find(key, "timeouts"), message);
        }
    }
}
