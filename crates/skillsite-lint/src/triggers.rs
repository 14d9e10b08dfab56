//! Whether an agent can tell when a skill is the right one.

use skillsite_model::{
    text::shorten,
    words::{is_han, words},
};
use skillsite_source::Dialect;

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{self, Pattern, is_among, is_placeholder, pattern},
};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "missing-trigger",
            "Nothing says when to use the skill. An agent chooses from the index alone, so it needs the situation as well as the subject.",
            "end the description with \"Use when ...\", or list the situations under `when_to_use`",
        ),
        audience: Audience::All,
        check: missing_trigger,
    },
    Lint {
        rule: advice(
            "missing-exclusion",
            "Nothing says when not to use the skill, so an agent loads it for tasks that only look alike.",
            "list the nearest wrong uses under `when_not_to_use`, or add \"Not for ...\" to the description",
        ),
        audience: Audience::Tools,
        check: missing_exclusion,
    },
    Lint {
        rule: advice(
            "long-trigger",
            "An item of `when_to_use` is over `trigger_words` long; a Chinese character counts as a word. Triggers stand in the index, which every agent pays for on every task.",
            "name one situation in a few words, and move the rest to the body",
        ),
        audience: Audience::All,
        check: long_trigger,
    },
    Lint {
        rule: advice(
            "broad-trigger",
            "A trigger or keyword holds only general words, such as \"process data\", and so matches almost any task.",
            "name the action and its object, as in \"filter the rows of a CSV file\"",
        ),
        audience: Audience::All,
        check: broad_trigger,
    },
];

static SAYS_WHEN: Pattern = pattern!(
    r"\b(when|whenever|if|after|before|during|while|trigger(s|ed)?|use cases?|in case)\b"
    r"|\b(use[ds]?|using|invoke[ds]?|activate[ds]?|load|run|apply)( (this|it|the|only|skill|proactively))*"
    r"(:| (for|to|on|as|with|in|at|once|any|every|where)\b)"
    r"|\b(ideal|useful|best|perfect|great|good|suitable|suited|designed|intended|meant) (for|to)\b"
    r"|(^|[.!] )for\b"
    r"|[时時]([，。,.；;]|$|[使调調应應可请請用加启啟触觸])|[适適]用|[用适適][于於合]|[触觸][发發]|[场場]景|如果"
    "|[之以][前后後]|期[间間]|[过過]程中|[时時]候|每[当當次逢]|一旦|用在|前[，,]?[请請先应應]?([使调調启啟]用|[运運执執]行)"
    "|用[来來]|[关關][键鍵][词詞字]|[当當](用[户戶]|你|需要)|用[户戶](提到|[说說问問]|要求|想|需要)|[后後即就才][使调調启啟]用"
);

static SAYS_WHEN_NOT: Pattern = pattern!(
    r"\b(not|never|n[’']t|avoid)( (be|ever))? (for|when|if|use[ds]?|using|suit[a-z]*|meant|intended|trigger|invoke|apply|handle|cover|support)\b"
    r"|n[’']t (use|trigger|handle|cover|support)\b|\b(instead|unless|except|excludes?|only (for|when|if)|out of scope|skip (for|when|if))\b"
    r"|\bfor [^.]+, (see|use)\b"
    r"|不([适適][用合]|用[于於]|支[持援]|[处處]理|[负負][责責]|包[括含])|(不要|不[应應][该該]?|不能|不可|勿|禁止)使?用|[仅僅][用限适適]|除非|改用"
);

/// A heading or label in the body that says when not to use the skill.
static EXCLUSION_SECTION: Pattern =
    pattern!(r"\b(when not to|do not use (this|it|when|for)|not for)\b|不[适適]用|何时不");

static ANY_TASK: Pattern = pattern!(
    r"\buse[ds]?( (this|it|skill))* (for|on|with) ((any|every|all) (task|request|question)s?|(any|every)thing)([.!]|$)"
    r"|[适用]+于(任何|所有|一切)(任务|场景|问题)([。！]|$)"
);

/// Words that would fit any skill.
const GENERAL: &[&str] = &[
    "a",
    "about",
    "all",
    "always",
    "an",
    "and",
    "any",
    "anything",
    "are",
    "as",
    "ask",
    "asked",
    "asks",
    "assistance",
    "content",
    "data",
    "deal",
    "do",
    "doing",
    "every",
    "everything",
    "for",
    "general",
    "handle",
    "handling",
    "has",
    "help",
    "i",
    "if",
    "in",
    "info",
    "information",
    "input",
    "is",
    "it",
    "manage",
    "me",
    "misc",
    "necessary",
    "need",
    "needed",
    "needs",
    "of",
    "on",
    "or",
    "perform",
    "please",
    "problem",
    "problems",
    "process",
    "processing",
    "question",
    "questions",
    "related",
    "request",
    "requests",
    "some",
    "something",
    "stuff",
    "task",
    "tasks",
    "the",
    "thing",
    "things",
    "this",
    "to",
    "use",
    "user",
    "users",
    "various",
    "want",
    "wants",
    "when",
    "whenever",
    "with",
    "work",
    "working",
    "you",
];

static GENERAL_CHINESE: Pattern = pattern!(
    "处理|数据|信息|内容|任务|问题|事情|东西|操作|工作|请求|用户|需要|帮助|帮忙|任何|所有|各种|相关|通用|一般"
    "|进行|执行|使用|时候|情况|场景|[当时的有要想帮我请]"
);

fn missing_trigger(subject: &Subject, found: &mut Findings) {
    let (skill, fields) = (subject.skill, &subject.skill.definition);
    // A skill that only a person can start is never chosen by its description.
    let is_manual = skillsite_model::manual::is_declared(&skill.extra);
    let is_said = !fields.when_to_use.is_empty()
        || !fields.trigger_keywords.is_empty()
        || skill.entry("triggers").is_some()
        || SAYS_WHEN.is_match(&skill.intent);
    if !is_said && !is_manual && is_judged(subject, "when_to_use") {
        let message =
            format!("the {} does not say when to use the skill", skill.dialect.intent_key());
        found.at(subject.intent_span(), message);
    }
}

fn missing_exclusion(subject: &Subject, found: &mut Findings) {
    let skill = subject.skill;
    let is_said = !skill.definition.when_not_to_use.is_empty()
        || SAYS_WHEN_NOT.is_match(&skill.intent)
        || EXCLUSION_SECTION.is_match(skill.body());
    if !is_said && is_judged(subject, "when_not_to_use") {
        found.at(subject.intent_span(), "nothing says when not to use the skill");
    }
}

/// False where the wording cannot be judged, or the reader has already asked for the field.
fn is_judged(subject: &Subject, field: &str) -> bool {
    let skill = subject.skill;
    let is_reported = skill.dialect == Dialect::Structured && skill.header.value(field).is_none();
    !is_reported
        && !skill.intent.is_empty()
        && !is_placeholder(&skill.intent)
        && language::is_english_or_chinese(&skill.intent)
}

fn long_trigger(subject: &Subject, found: &mut Findings) {
    // To Claude Code, `when_to_use` is one paragraph that continues the description.
    let is_list = subject.value(&["when_to_use"]).is_some_and(|node| node.items().is_some());
    let limit = subject.settings.trigger_words;
    for trigger in
        subject.skill.definition.when_to_use.iter().filter(|_| is_list || subject.is_tool)
    {
        // `file_name.txt` and "don't" are one word each.
        let length: usize = trigger
            .split_whitespace()
            .map(|part| if part.contains(is_han) { words(part).count() } else { 1 })
            .sum();
        if length > limit && !found.is_full() {
            let message =
                format!("this trigger is {length} words, and `trigger_words` allows {limit}");
            found.at(subject.find("when_to_use", trigger), message);
        }
    }
}

fn broad_trigger(subject: &Subject, found: &mut Findings) {
    let fields = &subject.skill.definition;
    let complaint = |text| format!("\"{}\" fits almost any task", shorten(text, 60));
    for (key, triggers) in
        [("when_to_use", &fields.when_to_use), ("trigger_keywords", &fields.trigger_keywords)]
    {
        for trigger in triggers
            .iter()
            .filter(|trigger| is_general(trigger))
            .take(skillsite_source::MAX_FINDINGS)
        {
            found.at(subject.find(key, trigger), complaint(trigger));
        }
    }
    if let Some(claim) = ANY_TASK.find(&subject.skill.intent).map(|claim| claim.as_str()) {
        found.at(subject.find(subject.skill.dialect.intent_key(), claim), complaint(claim));
    }
}

fn is_general(trigger: &str) -> bool {
    let rest =
        if trigger.is_ascii() { trigger.into() } else { GENERAL_CHINESE.replace_all(trigger, " ") };
    words(&rest).all(|word| is_among(word, GENERAL))
}
