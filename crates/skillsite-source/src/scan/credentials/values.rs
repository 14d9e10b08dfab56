//! Finds where the value of a name starts, without knowing the language of the text.

use std::ops::Range;

use super::judged_run;

/// Where the value starts that is given to the name at `name`.
pub(super) fn value_start(bytes: &[u8], name: &Range<usize>) -> Option<usize> {
    let name_end = skip(bytes, name.end, b"\"'`]*");
    let next = skip(bytes, name_end, b" \t");
    let is_quoted = name_end > name.end;
    let start = if let Some(at) = take(bytes, next, &[":=", "=>", ":", "=", "："]) {
        after_type(bytes, at).unwrap_or(at)
    } else if let Some(at) = take(bytes, next, &[">"]) {
        // An XML element, whose text may stand on a line of its own.
        let at = skip(bytes, at, b" \t\r\n");
        take(bytes, at, &["<![CDATA["]).unwrap_or(at)
    } else if let Some(at) =
        take(bytes, skip(bytes, next, b" \t\r\n,\""), &["value=", "value:", "value\":"])
    {
        at
    } else if is_quoted && let Some(at) = take(bytes, next, &[", \"", ", '", ",\"", ",'"]) {
        // The arguments of a call, as in `setHeader("X-Api-Key", "...")`.
        at
    } else if next > name_end && is_option(bytes, name.start) {
        next
    } else {
        return None;
    };
    Some(skip(bytes, after_code_tag(bytes, skip(bytes, start, b" \t*")), b"\"'`"))
}

/// Whether the word that holds `at` is an option of a command, such as `--api-key`.
fn is_option(bytes: &[u8], at: usize) -> bool {
    let before = bytes[..at].iter().rev().take(32);
    let length = before.take_while(|byte| byte.is_ascii_lowercase() || **byte == b'-').count();
    bytes[at - length..].starts_with(b"--")
}

/// The same where the syntax says less: in prose, a table, a fallback, a Dockerfile's `ENV`, or a
/// YAML block. What stands there is often no value at all.
pub(super) fn likely_value_start(bytes: &[u8], name: &Range<usize>) -> Option<usize> {
    let name_end = skip(bytes, name.end, b"\"'`])*");
    let next = skip(bytes, name_end, b" \t");
    let is_variable = !bytes[name.clone()].iter().any(u8::is_ascii_lowercase);
    let start = if let Some(at) = take(bytes, next, &[": >", ": |"]) {
        skip(bytes, at, b"+- \t\r\n")
    } else if let Some(at) = take(bytes, next, &["||", "??", "|", "or ", "is:", "is ", "是", "为"])
    {
        at
    } else if next > name_end && is_variable {
        next
    } else {
        return None;
    };
    Some(after_code_tag(bytes, skip(bytes, start, b" \t*\"'`")))
}

fn after_code_tag(bytes: &[u8], at: usize) -> usize {
    take(bytes, at, &["<code>"]).unwrap_or(at)
}

/// Where the `=` ends in a declaration with a type, as in `apiKey: string = "..."`.
fn after_type(bytes: &[u8], colon_end: usize) -> Option<usize> {
    let in_type = |byte: u8| byte.is_ascii_alphabetic() || b" &'[]<>|?".contains(&byte);
    let declared = judged_run(bytes, colon_end, in_type);
    // The padding of base64 follows no space.
    if declared.len() > 32 || !declared.ends_with(' ') {
        return None;
    }
    take(bytes, colon_end + declared.len(), &["= "])
}

/// The first place from `at` that holds none of these bytes.
fn skip(bytes: &[u8], at: usize, set: &[u8]) -> usize {
    at + judged_run(bytes, at, |byte| set.contains(&byte)).len()
}

/// Where the first of `options` that stands at `at` ends.
fn take(bytes: &[u8], at: usize, options: &[&str]) -> Option<usize> {
    let option = options.iter().find(|option| bytes[at..].starts_with(option.as_bytes()))?;
    Some(at + option.len())
}
