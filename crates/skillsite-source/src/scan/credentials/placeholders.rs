//! Tells credentials from the placeholders that documentation is full of: a real one is random,
//! and a placeholder is made of words, runs and repeats.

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
    "passw0rd",
    "p@ssw",
    "hmacsha",
    "argon2",
    "chacha20",
];

/// How public values start.
const PUBLIC_STARTS: &[&str] = &[
    "0x",  // an address on a chain
    "eyJ", // the unsigned part of a JWT
    "pk_", // a publishable key
    "phc_",
    "pk.",
    "SflKxwRJSMeK", // the signature in the JWT documentation
    "Eby8vdM02xNO", // the keys of Azure's two emulators
    "C2y6yDjf5/R+",
    "550e8400-", // the usual sample UUIDs
    "3fa85f64-",
    "123e4567-",
    "f47ac10b-",
    "6ba7b810-",
    "2YotnFZFEjr1", // the samples in the OAuth 2.0 standard
    "tGzv3JOkF0XG",
    "7Fjfp0ZBr1Kt",
    "gX1fBat3bV",
    "EPjFWdd5Aufq", // the addresses of the two dollar tokens on Solana
    "Es9vMFrzaCER",
    "ac0974bec39a", // the first test accounts of Hardhat and Anvil
    "59c6995e998f",
    "5de4111afa1a",
];

/// Whether an ASCII value that stands where a credential would is one.
pub(super) fn is_secret(value: &str) -> bool {
    let is_public = PUBLIC_STARTS.iter().any(|start| value.starts_with(start));
    !is_public && !is_placeholder(value) && !is_name(value)
}

/// The same for a password, which may be short or hold punctuation if it is mixed enough.
pub(super) fn is_password(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_mixed =
        has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let is_variable = value.starts_with(['$', '%']) || value.contains(['{', '[', '(']);
    value.len() >= 10 && is_mixed && !is_variable && !has_word(value) && is_secret(value)
}

/// Whether five small letters stand in a row, as in `Winter2024!`.
fn has_word(value: &str) -> bool {
    value.len() < 20 && value.split(|c: char| !c.is_ascii_lowercase()).any(|run| run.len() >= 5)
}

/// Whether an ASCII value was typed by a person, to stand for a real one.
pub(super) fn is_placeholder(secret: &str) -> bool {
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
pub(super) fn is_name(secret: &str) -> bool {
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
