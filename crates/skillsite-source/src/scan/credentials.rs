//! Finds credentials by their shape, and tells them from the placeholders that documentation is
//! full of: a real one is random, and a placeholder is made of words, runs and repeats.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use Evidence::{Context, Prefix, Proof};
use regex::bytes::{Regex, RegexBuilder};

/// How much a shape alone proves.
#[derive(Clone, Copy)]
enum Evidence {
    /// Nothing else looks like it.
    Proof,
    /// An issuer's prefix: real unless it is a placeholder.
    Prefix,
    /// Only where it stands: it may as well be a name in code.
    Context,
}

/// What each shape is called, and its pattern, whose one group is the secret part.
#[rustfmt::skip]
const SHAPES: &[(&str, Evidence, &str)] = &[
    ("a private key", Proof, r"PRIVATE KEY(?: BLOCK)?-----(?:[\s>#*/]|\\[rn]|[A-Z][A-Za-z-]+: .*\n)+([A-Za-z0-9+/]{40,})"),
    ("an AWS access key", Prefix, r"\bA[KS]IA([A-Z0-9]{16})\b"),
    ("a GitHub token", Prefix, r"\b(?:gh[pousr]_|github_pat_)(\w{36,})"),
    ("a GitLab token", Prefix, r"\bglpat-([\w-]{20,})"),
    ("a Slack token", Prefix, r"\bx(?:ox[abeprs]|app)-(?:\d+-)+(?:[A-Z0-9]+-\d+-)?(\w{20,})"),
    ("a Slack webhook", Prefix, r"hooks\.slack\.com/services/\w+/\w+/(\w{20,})"),
    ("a Discord webhook", Prefix, r"/api/webhooks/\d{17,}/([\w-]{60,})"),
    ("a Stripe key", Prefix, r"\b(?:[sr]k_live|whsec)_([A-Za-z0-9]{24,})"),
    ("an Anthropic key", Prefix, r"\bsk-ant-[a-z]+\d*-([\w-]{32,})"),
    ("an OpenAI key", Prefix, r"\bsk-(?:proj|svcacct|admin)-([\w-]{32,})"),
    ("an API key", Prefix, r"\bsk-(?:or-v1-)?([A-Za-z0-9]{32,})"),
    ("a Google API key", Prefix, r"\bAIza([\w-]{35})"),
    ("a Google client secret", Prefix, r"\bGOCSPX-([\w-]{28})"),
    ("a Hugging Face token", Prefix, r"\bhf_([A-Za-z0-9]{34,})"),
    ("an npm token", Prefix, r"\bnpm_([A-Za-z0-9]{36,})"),
    ("a PyPI token", Prefix, r"\bpypi-AgE([\w-]{50,})"),
    ("a SendGrid key", Prefix, r"\bSG\.[\w-]{22}\.([\w-]{43})"),
    ("a password in a URL", Context, r"://[\w.%-]*:([\w.%!~*+=-]{12,})@"),
    ("a bearer token", Context, r"Bearer (?:eyJ[\w-]+\.[\w-]+\.)?([\w+/-]{32,})"),
    ("a secret", Context, r#"(?:(?:[Aa]pi|API|[Aa]ccess|ACCESS|[Ss]ecret|SECRET|Account)[_-]?(?:[Kk]ey|KEY)|[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Pp]assw(?:or)?d|PASSW(?:OR)?D|(?u:密[钥码]|令牌))["']?[ \t]*(?::=?|=>?|(?u:：))[ \t]*["'`]?([\w+/-]{20,})"#),
];

const PLACEHOLDER_WORDS: &[&str] = &[
    "example",
    "sample",
    "placeholder",
    "dummy",
    "redacted",
    "changeme",
    "replace",
    "secret",
    "password",
    "token",
    "your",
    "xxxxx",
    "00000",
    "123456",
    "abcdef",
    "_test_",
];

/// How public values start.
const PUBLIC_STARTS: &[&str] = &[
    "0x",  // an address on a chain
    "eyJ", // the unsigned part of a JWT
    "pk_", // a publishable key
    "phc_",
    "SflKxwRJSMeK", // the signature in the JWT documentation
    "Eby8vdM02xNO", // the keys of Azure's two emulators
    "C2y6yDjf5/R+",
    "550e8400-", // the usual sample UUIDs
    "3fa85f64-",
];

/// Words that make the `token` after them the name of a page or a document, which opens nothing.
#[rustfmt::skip]
const HANDLES: &[&str] = &[
    "page", "Page", "next", "Next", "continuation", "Continuation", "pagination", "sync", "csrf",
    "app", "doc", "file", "folder", "node", "obj", "sheet", "wiki",
];

static ANY_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns: Vec<&str> = SHAPES.iter().map(|(.., pattern)| *pattern).collect();
    RegexBuilder::new(&patterns.join("|"))
        .unicode(false)
        .build()
        .expect("the shapes are valid patterns")
});

/// The secret part of each real-looking credential, and what it is called.
pub(super) fn find(bytes: &[u8]) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    let mut resume = 0;
    std::iter::from_fn(move || {
        loop {
            let groups = ANY_SHAPE.captures_at(bytes, resume)?;
            let mut shapes = groups.iter().skip(1).zip(SHAPES);
            let (secret, (kind, evidence, _)) =
                shapes.find_map(|(group, shape)| Some((group?, shape)))?;
            let text = str::from_utf8(secret.as_bytes()).ok()?;
            let is_real = match evidence {
                Proof => true,
                Prefix => !is_placeholder(text),
                Context => {
                    !(is_placeholder(text)
                        || is_name(text)
                        || PUBLIC_STARTS.iter().any(|start| text.starts_with(start))
                        || is_handle(bytes, groups.get_match().start()))
                }
            };
            // What its context does not prove, as in `token: AKIA...`, its own prefix still may.
            let looks_again = !is_real && matches!(evidence, Context);
            resume = if looks_again { secret.start() } else { secret.end() };
            if is_real {
                return Some((secret.range(), *kind));
            }
        }
    })
}

/// Whether the key that is matched at `at` is one such as `page_token`.
fn is_handle(bytes: &[u8], at: usize) -> bool {
    let (before, key) = bytes.split_at(at);
    let before = before.strip_suffix(b"_").or(before.strip_suffix(b"-")).unwrap_or(before);
    key[1..].starts_with(b"oken") && HANDLES.iter().any(|word| before.ends_with(word.as_bytes()))
}

/// The line with every credential starred out, at the same length.
pub(crate) fn mask(line: &str) -> Cow<'_, str> {
    // A line of a private key shows no sign of being one but its alphabet.
    let is_base64 = |word: &&str| {
        word.len() >= 40 && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(&b))
    };
    let key_line = line.split_whitespace().next_back().filter(is_base64).map(|word| {
        let end = line.trim_end().len();
        end - word.len()..end
    });
    let mut masked = Cow::Borrowed(line);
    for span in find(line.as_bytes()).map(|(span, _)| span).chain(key_line) {
        masked.to_mut().replace_range(span.clone(), &"*".repeat(span.len()));
    }
    masked
}

fn is_placeholder(secret: &str) -> bool {
    let lowercase = secret.to_ascii_lowercase();
    let bytes: Vec<u8> = secret.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let distinct = bytes.iter().fold(0u128, |seen, byte| seen | 1 << byte).count_ones();
    let in_words: usize =
        secret.split(['_', '-', '/', '.']).filter(|part| is_word(part)).map(str::len).sum();
    distinct < 8
        || (in_words < secret.len() && in_words * 2 > secret.len())
        || PLACEHOLDER_WORDS.iter().any(|word| lowercase.contains(word))
        || counts_up(&lowercase.bytes().filter(u8::is_ascii_alphanumeric).collect::<Vec<_>>())
}

/// An identifier such as `getStringFromVars2`.
fn is_name(secret: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes =
        secret.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let in_lowercase_words: usize =
        secret.split(|c: char| !c.is_ascii_lowercase()).map(str::len).filter(|&run| run >= 3).sum();
    let is_hex = secret.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let digits = secret.bytes().filter(u8::is_ascii_digit).count();
    let is_wordy =
        changes * 4 < secret.len() || (in_lowercase_words * 5 > secret.len() * 3 && digits < 3);
    is_wordy && !is_hex
}

fn is_word(part: &str) -> bool {
    let is_all = |test: fn(&u8) -> bool| part.bytes().all(|byte| test(&byte));
    is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase)
}

/// Typed keys such as `a1b2c3d4e5f6` and `abc123def456` mostly follow the alphabet.
fn counts_up(bytes: &[u8]) -> bool {
    let follows = |a: u8, b: u8| a.wrapping_add(1) == b;
    let steps = bytes.windows(3).filter(|run| follows(run[0], run[1]) || follows(run[0], run[2]));
    steps.count() * 2 > bytes.len()
}

#[cfg(test)]
mod tests {
    use skillsite_model::Sha256;

    use super::*;

    const LETTERS_AND_DIGITS: &str =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

    /// Made at run time, so that no scanner takes this file for a leak.
    fn random(seed: usize, length: usize, alphabet: &str) -> String {
        let byte = |index: usize| {
            usize::from(Sha256::of(format!("{seed} {index}").as_bytes()).as_bytes()[0])
        };
        (0..length)
            .map(|index| char::from(alphabet.as_bytes()[byte(index) % alphabet.len()]))
            .collect()
    }

    #[test]
    fn nearly_every_random_credential_is_found() {
        for (template, length, alphabet) in [
            ("AKIA{}", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
            ("token ghp_{}", 36, LETTERS_AND_DIGITS),
            ("sk-ant-api03-{}", 93, LETTERS_AND_DIGITS),
            ("key = 'sk-proj-{}'", 64, LETTERS_AND_DIGITS),
            ("hf_{}", 34, &LETTERS_AND_DIGITS[..52]),
            ("xoxb-2048815162-3429901762-{}", 24, LETTERS_AND_DIGITS),
            ("postgres://app:{}@db.internal/app", 16, LETTERS_AND_DIGITS),
            ("export SERVICE_API_KEY=\"{}\"", 32, "0123456789abcdef"),
            ("accessKey: AKIA{}", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
            ("SLACK_TOKEN=xoxb-2048815162000-3429901762111-{}", 24, LETTERS_AND_DIGITS),
            ("db_passwd    => '{}'", 32, LETTERS_AND_DIGITS),
            ("密钥：`{}`", 32, "0123456789abcdef"),
            ("aws_secret_access_key = {}", 40, LETTERS_AND_DIGITS),
            ("-----BEGIN RSA PRIVATE KEY-----\n{}\n", 64, LETTERS_AND_DIGITS),
            ("\"-----BEGIN PRIVATE KEY-----\\n{}\\n\"", 64, LETTERS_AND_DIGITS),
        ] {
            let is_found = |&seed: &usize| {
                let secret = random(seed, length, alphabet);
                let text = template.replace("{}", &secret);
                find(text.as_bytes()).any(|(span, _)| text[span].ends_with(&secret))
            };
            let found = (0..200).filter(is_found).count();
            assert!(found >= 196, "{template}: {found} of 200");
        }
    }

    #[test]
    fn placeholders_are_not_credentials() {
        for text in [
            "AKIAIOSFODNN7EXAMPLE",
            "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "sk-ant-api03-your-key-goes-here-and-is-long-enough",
            "sk-learn-is-a-library-for-machine-learning-tasks",
            "api_key = \"a1b2c3d4e5f6g7h8i9j0k1l2\"",
            "token = get_credentials_from_vault_v2()",
            "secret: getStringFromSystemVars",
            "password: ${DATABASE_PASSWORD_FROM_ENV}",
            "postgres://user:mysecretpassword@localhost/db",
            "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        ] {
            assert_eq!(find(text.as_bytes()).next(), None, "{text}");
        }
    }

    #[test]
    fn a_random_value_that_opens_nothing_is_no_credential() {
        for start in [
            "nextPageToken: ",
            "\"file_token\": \"",
            "api_key = pk_live_",
            "AccountKey=Eby8vdM02xNO",
        ] {
            let text = format!("{start}{}", random(1, 32, LETTERS_AND_DIGITS));
            assert_eq!(find(text.as_bytes()).next(), None, "{text}");
        }
    }

    #[test]
    fn a_masked_line_keeps_its_length_and_loses_the_secret() {
        let line = format!("令牌 ghp_{} ok", random(1, 36, LETTERS_AND_DIGITS));
        assert_eq!(mask(&line), format!("令牌 ghp_{} ok", "*".repeat(36)));
        assert_eq!(mask(&random(1, 64, LETTERS_AND_DIGITS)), "*".repeat(64));
    }
}
