//! Words that leave an agent guessing.

use skillsite_model::{
    text::{count, one_line, shorten},
    words::is_han,
};
use skillsite_source::{Level, Rule};

use super::{
    Audience, Findings, Lint, Subject, advice,
    language::{self, Pattern, is_among, is_placeholder, is_verb, own_matches, pattern},
};

pub(super) static LINTS: &[Lint] = &[
    Lint {
        rule: advice(
            "verb-first",
            "The intent or description does not start with a verb. An agent matches a task by its action, and a string of nouns names none.",
            "start with what the skill does, as in \"Read a text file and return its content\"",
        ),
        audience: Audience::Tools,
        check: verb_first,
    },
    Lint {
        rule: Rule {
            level: Level::Off,
            ..advice(
                "verb-id",
                "The id does not start with a verb. `get-weather` says more than `weather`; this is off because many good collections name skills by subject.",
                "put the action first, as in `send-email`",
            )
        },
        audience: Audience::All,
        check: verb_id,
    },
    Lint {
        rule: advice(
            "vague-word",
            "A word such as \"maybe\", \"as needed\", \"etc.\" or 可能 leaves a decision open, and an agent fills the gap by inventing. Code and quotations are not judged. In a plain Agent Skill, only hedges in the description are.",
            "state the exact condition, value or list",
        ),
        audience: Audience::All,
        check: vague_word,
    },
    Lint {
        rule: Rule {
            level: Level::Note,
            ..advice(
                "placeholder",
                "A field still holds the `TODO:` text of a template, which would be published as it is.",
                "replace it with your own words",
            )
        },
        audience: Audience::All,
        check: placeholder,
    },
];

/// An unknown word before one of these is taken for a verb.
const OBJECT_STARTS: &[&str] =
    &["a", "an", "the", "all", "any", "each", "every", "one", "two", "up", "out", "your", "its"];

/// Words that an article can follow although they are no verbs.
const NO_VERBS: &[&str] = &["for", "when", "if", "in", "on", "with", "about", "this", "just"];

/// A name for a kind of thing, such as "File processing utilities", whose first word could be a verb.
static CATEGORY: Pattern = pattern!(
    r"^([a-z-]+ ){1,2}(utilities|utility|helpers?|functionality|toolkit|stuff)\b"
    r"|^[a-z]+[\s-]related\b|^[a-z]+ (processing|handling|management)( (related|functions|tools?|skill)\b|[.]?$)"
);

/// Chinese has no mark for a verb, so only openings and endings that name a thing are judged.
static CHINESE_NOUN: Pattern = pattern!(
    "^(本技能|本工具|该|此|这|一个|一款|一种|一套|关于)"
    "|^[^，。,：:；把将对从给为帮并和]*(相关|功能|工具|模块|技能|助手|能力|工具集|工具箱)([，。,：:；]|$)"
    "|^(文件|数据|文本|天气|图片|图像|邮件|订单|用户|日志|网络|代码|文档|数值|数学)"
);

/// The first characters of common Chinese verbs.
const CHINESE_VERBS: &str =
    "读写查获计发创删生调执运安部检列搜转解分提返打关启停更修添显推测构编选找配注加";

static HEDGE: Pattern = pattern!(
    r"\b(maybe|perhaps|probably|possibly|presumably|hopefully|somehow|more or less|and stuff)\b"
    "|[不尽盡]?可能(性|的|[导導]致|存在)?|大概率?|也[许許]|或[许許]|差不多"
);

static OPEN_END: Pattern = pattern!(
    r"\b(etc|and so (on|forth)|or similar|and the like|various|appropriately|(as|if|when|where) (needed|necessary|appropriate)"
    r"|as you see fit|handle (any |all )?(errors|exceptions) (properly|gracefully|accordingly))\b"
    "|等等|之[类類]|或其他[类類]似|酌情|按需|[适適][当當]|[视視]情[况況]|必要[时時]|各[种種]|若干|[尽盡]量|注意[处處]理"
);

/// These hold a hedge's characters, and are exact: "impossible", "possibility", "a possible cause".
static NO_HEDGE: Pattern = pattern!(".可能|可能.|大概率");

fn verb_first(subject: &Subject, found: &mut Findings) {
    let intent = subject.skill.intent.trim_start_matches(|c: char| !c.is_alphanumeric());
    if intent.is_empty() || is_placeholder(intent) || !language::is_english_or_chinese(intent) {
        return;
    }
    let is_noun = match intent.contains(is_han) {
        true => !intent.starts_with(|c| CHINESE_VERBS.contains(c)) && CHINESE_NOUN.is_match(intent),
        false => !starts_with_english_verb(intent) || CATEGORY.is_match(intent),
    };
    if is_noun {
        let message =
            format!("the {} does not start with a verb", subject.skill.dialect.intent_key());
        found.at(subject.intent_span(), message);
    }
}

fn starts_with_english_verb(text: &str) -> bool {
    let is_adverb = |word: &&str| word.ends_with("ly") && !is_verb(word);
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut words = words.skip_while(is_adverb);
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    // "Fine-tune" ends with its verb.
    first.rsplit(['-', '/']).next().is_some_and(is_verb)
        || (is_among(second, OBJECT_STARTS)
            && !is_among(first, NO_VERBS)
            && !first.ends_with("ing"))
}

fn verb_id(subject: &Subject, found: &mut Findings) {
    let id = &subject.skill.id;
    if !id.as_str().split('-').next().is_some_and(is_verb) {
        found.at(subject.key_span(&["id", "name"]), format!("`{id}` does not start with a verb"));
    }
}

fn vague_word(subject: &Subject, found: &mut Findings) {
    let mut passages = subject.passages(&[subject.skill.dialect.intent_key()]);
    let mut patterns = vec![&HEDGE];
    if subject.is_tool {
        passages.extend(subject.passages(&["when_to_use", "when_not_to_use", "side_effects"]));
        passages.extend(subject.field_descriptions().into_iter().chain(subject.instructions()));
        patterns.push(&OPEN_END);
    }
    for passage in passages {
        for span in patterns.iter().flat_map(|pattern| own_matches(pattern, passage.text)) {
            let word = &passage.text[span.clone()];
            let is_path = passage.text[..span.start].ends_with(['/', '_', '-']);
            if !is_path && !NO_HEDGE.is_match(word) {
                found.at(passage.place(span), format!("\"{}\" is vague", one_line(word)));
            }
        }
    }
}

fn placeholder(subject: &Subject, found: &mut Findings) {
    let keys = [
        subject.skill.dialect.intent_key(),
        "when_to_use",
        "when_not_to_use",
        "steps",
        "failure_modes",
    ];
    let passages = subject.passages(&keys).into_iter().chain(subject.field_descriptions());
    let mut left = passages.filter(|passage| is_placeholder(passage.text));
    if let Some(first) = left.next() {
        let more = match left.count() {
            0 => String::new(),
            others => format!(", like {}", count(others, "other value")),
        };
        let message = format!("\"{}\" is a template's text{more}", shorten(first.text, 40));
        found.at(first.place(0..first.text.len()), message);
    }
}
