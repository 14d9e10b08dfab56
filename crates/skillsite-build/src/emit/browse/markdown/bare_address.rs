//! Web addresses that stand bare in a text, which the catalogue turns into links.

/// What ends a sentence or an emphasis rather than the address before it.
const TRAILING_MARKS: [char; 9] = ['.', ',', ':', ';', '!', '?', '\'', '*', ']'];

/// The text before the first address, the address, and the text after it.
pub(super) fn split_at_address(text: &str) -> Option<(&str, &str, &str)> {
    for colon in memchr::memchr_iter(b':', text.as_bytes()) {
        let Some(host) = text[colon..].strip_prefix("://") else { continue };
        let head = &text[..colon];
        let Some(before) = head.strip_suffix("https").or(head.strip_suffix("http")) else {
            continue;
        };
        if host.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let rest = &text[before.len()..];
            let address = leading_address(rest).trim_end_matches(TRAILING_MARKS);
            return Some((before, address, &rest[address.len()..]));
        }
    }
    None
}

/// The text up to a character that no address holds, or a bracket that was opened before it.
fn leading_address(text: &str) -> &str {
    let mut open_brackets = 0;
    for (position, character) in text.char_indices() {
        match character {
            '(' => open_brackets += 1,
            ')' if open_brackets > 0 => open_brackets -= 1,
            ')' | '<' | '>' | '"' | '`' => return &text[..position],
            _ if !character.is_ascii_graphic() => return &text[..position],
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::split_at_address;

    #[test]
    fn a_bare_address_ends_where_the_sentence_goes_on() {
        for (text, expected) in [
            ("See: https://a.example/b?c=1.", Some("https://a.example/b?c=1")),
            ("(http://a.example/b_(c)), too", Some("http://a.example/b_(c)")),
            ("见https://a.example/b。然后", Some("https://a.example/b")),
            ("https://<host>/a or https:// or ftp://a.example", None),
        ] {
            assert_eq!(split_at_address(text).map(|(_, address, _)| address), expected);
        }
    }
}
