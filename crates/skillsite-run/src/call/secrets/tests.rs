//! The forms in which a key is hidden, and what is left as it came.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::Value;

use super::*;

fn hidden(secret: &str, text: &str) -> String {
    let mut secrets = Secrets::default();
    secrets.add(secret);
    secrets.hide_in_result(text)
}

#[test]
fn a_key_is_hidden_however_it_is_escaped_and_the_rest_stays() {
    for echoed in [
        "pa ss+&wö/🔑",
        r"pa ss+&wö\/🔑",
        r"pa ss\u002B\u0026w\u00f6/\ud83d\udd11",
        "pa%20ss%2B%26w%C3%B6/%F0%9F%94%91",
        "pa+ss%2b%26w%c3%b6%2f%f0%9f%94%91",
        "pa%2520ss%252B%2526wö%252F🔑",
        "pa ss &wö/🔑",
        "pa ss&#43;&amp;w&#xF6;&#x2f;&#128273;",
        r"pa ss+\\u0026amp;w\\u00f6\\\/🔑",
    ] {
        let around = |key: &str| format!(r#"["\u00f6%41{key}", 1.50, "\\{key}{key}&lt;"]"#);
        assert_eq!(hidden("pa ss+&wö/🔑", &around(echoed)), around(HIDDEN), "{echoed}");
    }
}

#[test]
fn json_stays_valid_around_a_key_that_seems_to_hold_escapes() {
    for key in [r"open-sesame\", r#""open-sesame"#, r#"open%41\n"sesame&lt;"#] {
        let nested = |key: &str| Value::from(Value::from(key).to_string()).to_string();
        assert_eq!(hidden(key, &nested(key)), nested(HIDDEN), "{key}");
    }
}

#[test]
fn a_key_is_hidden_in_base64_wherever_it_starts() {
    let key = "sesame~~~???-42";
    assert_eq!(hidden(key, &BASE64_STANDARD.encode(key)), HIDDEN);
    for before in ["", "k", "k=", "key", "key="] {
        for alphabet in [&BASE64_STANDARD, &BASE64_URL_SAFE_NO_PAD] {
            let text = alphabet.encode(format!("{before}{key}&more"));
            let shown = hidden(key, &text).replace(HIDDEN, "");
            assert!(text.len() - shown.len() >= 19, "{text} {shown}");
        }
    }
}

#[test]
fn a_key_is_hidden_in_hex_and_a_long_one_in_another_case() {
    assert_eq!(hidden("sesame-z", "736573616d652d7a 736573616D652D7A"), "[hidden] [hidden]");
    assert_eq!(hidden("0123456789abcdef", "0123456789ABCDEF"), HIDDEN);
    assert_eq!(hidden("production", "PRODUCTION"), "PRODUCTION");
}

#[test]
fn no_mix_of_escapes_in_or_around_a_key_lets_it_through() {
    let pieces = ["", "%", "%C3", "%A9", "%25", "41", "é", r"\", r"\u00e9", "n", "&", "amp;", "\""];
    for (first, second) in pieces.iter().flat_map(|a| pieces.map(|b| (*a, b))) {
        let key = format!("{first}open-sesame{second}");
        let quoted = Value::from(key.as_str()).to_string();
        for around in pieces {
            let shown = hidden(&key, &format!("{around}{key}{around} {around}{quoted}{around}"));
            assert!(!shown.contains("sesame"), "{key} {around}: {shown}");
        }
    }
}

#[test]
fn broken_escapes_and_an_empty_key_change_nothing() {
    let text = r"%FF%C3 %4 \ud83d \udd11\u12 &#0; &#9999999; &#xFFFFFF; &amp \";
    assert_eq!(hidden("open-sesame", &format!("{text}open-sesame")), format!("{text}{HIDDEN}"));
    let mut secrets = Secrets::default();
    secrets.add("");
    assert_eq!(secrets.hide(text), text);
}

#[test]
fn a_line_break_is_hidden_only_within_a_key() {
    let wrapped = "a:\n  b3Blbi1z\r\n  ZXNhbWU=\n  b";
    assert_eq!(hidden("open-sesame", wrapped), "a:\n  [hidden]\n  b");
    assert_eq!(hidden("open-sesame", r"\nb3Blbi1z\nZXNhbWU=\n"), r"\n[hidden]\n");
}

#[test]
fn a_number_that_holds_a_key_becomes_a_string() {
    assert_eq!(
        hidden("12345678", r#"{"a\"1": 12345678, "b": [-9123456789.5e+3, 1.50, "x12345678"]}"#),
        r#"{"a\"1": "[hidden]", "b": ["[hidden]", 1.50, "x[hidden]"]}"#
    );
    assert_eq!(hidden("12345678", "12345678\n"), "\"[hidden]\"\n");
    assert_eq!(hidden("12345678", "No account 12345678"), "No account [hidden]");
}

#[test]
fn a_short_key_is_hidden_where_it_stands_as_a_word() {
    for (key, text, shown) in [
        ("demo", "demo demos k%3Ddemo 钥demo", "[hidden] demos k%3D[hidden] 钥[hidden]"),
        ("demo", r#""a\ndemo\nb""#, r#""a\n[hidden]\nb""#),
        ("demo", "ZGVtbw== 64656d6f", "[hidden] [hidden]"),
        ("1234", "[1234, 12345, 3.1234, 1234.5]", r#"["[hidden]", 12345, 3.1234, 1234.5]"#),
        ("null", "[null, true]", r#"["[hidden]", true]"#),
        ("7", r#"{"k7": 7, "n": 37}"#, r#"{"k7": "[hidden]", "n": 37}"#),
    ] {
        assert_eq!(hidden(key, text), shown);
    }
}

#[test]
fn a_short_value_stays_in_results_unless_its_name_announces_a_key() {
    let mut secrets = Secrets::default();
    for (name, value) in [("DB_PASSWORD", "tiger"), ("UNITS", "metric"), ("MAX_TOKENS", "100")] {
        secrets.add_named(name, value);
    }
    assert_eq!(secrets.hide_in_result("tiger metric 100"), "[hidden] metric 100");
    assert_eq!(secrets.hide("tiger metric"), "[hidden] [hidden]");
}

/// Whole and broken escapes, in any order.
const DEBRIS: &str =
    r#"(%|%25|%C3|\\|\\x|\\u|\\ud83d|\\udd11|&|&#|&#x|amp;|;|[0-9aAnr]|\r|\n| |"|é|🔑){0,30}"#;
const KEY: &str = r#"[-a-zA-Z0-9 +/=%&;#"'\\ö字🔑]{16,40}"#;
const FORMS: usize = 6;

/// One layer of escapes, with the characters in the given forms in turn. Form 0 is a character
/// itself, where that starts no escape.
fn escaped(text: &str, forms: &[usize]) -> String {
    let mut escaped = String::new();
    for (character, form) in text.chars().zip(forms.iter().cycle()) {
        let itself = character.to_string();
        escaped += &match form {
            0 if !"%\\&\r\n".contains(character) => itself,
            0 | 1 => itself.bytes().map(|byte| format!("%{byte:02X}")).collect(),
            2 => itself.bytes().map(|byte| format!("\\x{byte:02x}")).collect(),
            3 => itself.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
            4 => format!("&#{};", u32::from(character)),
            _ => format!("&#x{:X};", u32::from(character)),
        };
    }
    escaped
}

fn wrapped(ascii: &str, width: usize, line_break: &str) -> String {
    let lines: Vec<&[u8]> = ascii.as_bytes().chunks(width).collect();
    String::from_utf8(lines.join(line_break.as_bytes())).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_key_is_hidden_whole_in_any_mix_of_forms(
        key in KEY,
        spelling in 0..4_usize,
        width in 4..80_usize,
        line_break in select(vec!["\n", "\r\n", "\n    "]),
        layers in vec(vec(0..FORMS, 1..8), 0..LAYERS),
    ) {
        let mut echoed = match spelling {
            0 => key.clone(),
            1 => key.to_uppercase(),
            2 => wrapped(&const_hex::encode(&key), width, line_break),
            _ => wrapped(&BASE64_STANDARD.encode(&key), width, line_break),
        };
        for forms in &layers {
            echoed = escaped(&echoed, forms);
        }
        let around = |key: &str| format!("%41\n|{key}|\\x41");
        prop_assert_eq!(hidden(&key, &around(&echoed)), around(HIDDEN));
    }

    #[test]
    fn text_without_the_key_is_unchanged(text in DEBRIS) {
        prop_assert_eq!(hidden("open-sesame", &text), text);
    }

    #[test]
    fn any_key_is_hidden_amid_any_escapes(before in DEBRIS, key in DEBRIS, after in DEBRIS) {
        let mut secrets = Secrets::default();
        // Its bare debris also matches here and there, in the middle of other escapes.
        secrets.add(&key);
        secrets.add(&format!("{key}sesame"));
        let shown = secrets.hide(&format!("{before}{key}sesame{after}"));
        prop_assert!(!shown.contains("sesame"), "{}", shown);
    }

    #[test]
    fn json_stays_json_without_a_key_of_digits(
        key in "[1-9][0-9]{7,30}",
        sign in "-?[1-9]?",
        end in r"[0-9]?(\.5)?(e-3)?",
    ) {
        let number = format!("{sign}{key}{end}");
        let shown = hidden(&key, &format!(r#"{{"{key}": [{number}, "\"{number}", 7]}}"#));
        prop_assert!(is_json(&shown) && !shown.contains(&key), "{}", shown);
    }
}
