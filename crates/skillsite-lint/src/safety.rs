//! Whether a skill that changes something says so, and lets the user decide.

use skillsite_model::Write;

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{self, Pattern, lead_in, pattern},
};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "undeclared-side-effects",
            "A skill writes, going by its permissions, its method (any but GET) or its verb, and does not declare its side effects; or it is read-only and has some. An agent needs to know which steps cannot be undone or repeated.",
            "list what changes under `side_effects`, or write `side_effects: none`",
        ),
        audience: Audience::Tools,
        check: undeclared_side_effects,
    },
    Lint {
        rule: advice(
            "missing-confirmation",
            "A skill writes or has side effects, and nothing in it tells the agent to ask the user first.",
            "add a step such as \"Show the user what will change, and wait for confirmation\"",
        ),
        audience: Audience::Tools,
        check: missing_confirmation,
    },
    Lint {
        rule: advice(
            "broad-permission",
            "A permission such as `*` or `network` grants far more than one skill needs.",
            "name the service or the folder, as in `network:api.example.com`",
        ),
        audience: Audience::Tools,
        check: broad_permission,
    },
];

static CHANGES_THINGS: Pattern = pattern!(
    r"^((delete|deploy|publish|upload|overwrite|pay|refund)s?\b|sends? (an? |the )?(e-?mail|message|notification|sms))"
    "|^(删除|部署|发布|上传|写入|支付|退款|发送(邮件|消息|通知|短信))"
);

static CONFIRMATION: Pattern = pattern!(
    r"\b(confirmation|approval|consent|go-ahead|confirm (with|before|first)"
    r"|(user|them|they|person)( [a-z]+){0,2} (confirm|approve|agree)(s|e?d)?"
    r"|ask(s|ing)?( the user)? (first|before|whether|for permission))\b"
    "|(用[户戶]|人工).{0,12}([确確][认認]|同意|批准|授[权權])|[确確][认認]([后後再]|[无無][误誤])"
    "|([得收]到|[获獲征徵]得|等待|二次).{0,4}([确確][认認]|同意|批准)"
);

static WAIVED: Pattern = pattern!(
    r"\b(without|no|skip|not (need|ask|require|wait)|never (ask|wait))\b|[无無][需须]|不[需用必]"
);

/// Turns a waiver back into a demand, as in "never send without confirmation".
static FORBIDDEN: Pattern = pattern!(r"\b(never|not|nothing)\b.*\bwithout\b|n[’']t\b.*\bwithout\b");

static BROAD: Pattern = pattern!(
    r"^(\*|all|any|everything|admin|root|full([\s_-]access)?|(network|internet|filesystem)([\s_-]access|:\*)?"
    "|(访问)?(外部)?网络|(所有|全部)(权限)?)$"
);

fn undeclared_side_effects(subject: &Subject, found: &mut Findings) {
    let fields = &subject.skill.definition;
    let level = subject.key_span(&["permission_level"]);
    match fields.why_it_writes() {
        Some(Write::SideEffects) if fields.has_reading_level() => {
            found.amended(level, "the skill is read-only, and has side effects", |finding| {
                finding.with_fix("write `permission_level: write`, or drop the side effects")
            });
        }
        Some(Write::Level) => {
            found.amended(level, "the skill writes, and declares no side effects", |finding| {
                finding.with_fix("list what changes under `side_effects`, or make it `read-only`")
            });
        }
        _ if fields.side_effects.is_some() => {}
        Some(Write::Permission(permission)) => {
            let message = format!("the skill needs `{permission}`, and declares no side effects");
            found.at(subject.find("permissions", permission), message);
        }
        Some(Write::Method(method)) => {
            let message = format!("the skill calls {method}, and declares no side effects");
            found.at(subject.find("endpoint", method), message);
        }
        Some(Write::Command) => {
            let message = "the skill runs a command, and declares no side effects";
            found.at(subject.key_span(&["command"]), message);
        }
        None if !fields.has_reading_level() && CHANGES_THINGS.is_match(&subject.skill.intent) => {
            let message = "the skill changes something, and declares no side effects";
            found.at(subject.intent_span(), message);
        }
        _ => {}
    }
}

fn missing_confirmation(subject: &Subject, found: &mut Findings) {
    let (skill, fields) = (subject.skill, &subject.skill.definition);
    if !fields.writes() || !language::is_english_or_chinese(&skill.intent) {
        return;
    }
    let text = &skill.file.text;
    let is_demand = |mention: regex::Match| {
        let clause = lead_in(text, mention.end());
        !WAIVED.is_match(clause) || FORBIDDEN.is_match(clause)
    };
    let has_flag = skill
        .extra
        .iter()
        .any(|(key, value)| key.to_ascii_lowercase().contains("confirm") && *value == true);
    if !has_flag && !CONFIRMATION.find_iter(text).any(is_demand) {
        found.at(
            subject.key_span(&[
                "permission_level",
                "side_effects",
                "permissions",
                "endpoint",
                "command",
            ]),
            "the skill writes, and never asks the user to confirm",
        );
    }
}

fn broad_permission(subject: &Subject, found: &mut Findings) {
    let permissions = subject.skill.definition.permissions.iter();
    for permission in
        permissions.filter(|it| BROAD.is_match(it)).take(skillsite_source::MAX_FINDINGS)
    {
        let message = format!("the permission `{permission}` is too wide");
        found.at(subject.find("permissions", permission), message);
    }
}
