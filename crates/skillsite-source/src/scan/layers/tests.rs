//! What is found inside encodings and archives.

use std::io::{Cursor, Write};

use ::base64::{Engine, engine::general_purpose::STANDARD};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{Obstacle, obstacle::MAX_DEPTH, search::*};
use crate::scan::credentials::tests::{LETTERS_AND_DIGITS, random};

type Wrap = fn(&[u8]) -> Vec<u8>;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(bytes: &[u8]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap().into_inner()
}

fn tar(bytes: &[u8]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    builder.append_data(&mut header, "a.txt", bytes).unwrap();
    builder.into_inner().unwrap()
}

fn wrapped_base64(bytes: &[u8]) -> Vec<u8> {
    STANDARD.encode(bytes).as_bytes().chunks(64).collect::<Vec<_>>().join(&b'\n')
}

fn ascii85(bytes: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::new();
    for group in bytes.chunks(4) {
        let mut padded = [0; 4];
        padded[..group.len()].copy_from_slice(group);
        let value = u32::from_be_bytes(padded);
        let digits = [4, 3, 2, 1, 0].map(|place| (value / 85_u32.pow(place) % 85) as u8 + b'!');
        encoded.extend(&digits[..=group.len()]);
        encoded.push(b'\n');
    }
    [&encoded, &b"~>"[..]].concat()
}

fn each(bytes: &[u8], spell: fn(u8) -> String) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| spell(byte).into_bytes()).collect()
}

const CONTAINERS: [Wrap; 4] = [gzip, zip, tar, wrapped_base64];

const ENCODINGS: [Wrap; 6] = [
    |text| serde_json::to_vec(str::from_utf8(text).unwrap()).unwrap(),
    |text| each(text, |byte| format!("%{byte:02X}")),
    |text| each(text, |byte| format!("&#{byte};")),
    |text| each(text, |byte| format!("\\u{byte:04x}")),
    |text| text.iter().flat_map(|&byte| [byte, 0]).collect(),
    |text| text.iter().flat_map(|&byte| [0, byte]).collect(),
];

fn problems(bytes: &[u8]) -> Vec<Problem> {
    search(bytes).into_iter().map(|hit| hit.problem).collect()
}

#[test]
fn a_credential_is_found_in_base64_that_has_few_other_capitals() {
    let token = format!("\ntoken ghp_{}\n", random(1, 36, LETTERS_AND_DIGITS));
    for length in [0, 300, 3000] {
        // Three of these bytes encode as four slashes.
        let encoded = STANDARD.encode([&vec![0xFF; length], token.as_bytes()].concat());
        assert_eq!(credential_spans(&encoded).len(), 1, "{length}");
    }
}

#[test]
fn a_credential_is_found_once_through_layers_in_any_order() {
    let text = format!("first\napi_key = \"{}\"", random(1, 32, LETTERS_AND_DIGITS));
    for encode in ENCODINGS {
        let encoded = encode(text.as_bytes());
        assert_eq!(problems(&encoded), [Problem::Credential("a secret")]);
        for inner in CONTAINERS {
            for outer in CONTAINERS {
                assert_eq!(problems(&outer(&inner(&encoded))), [Problem::Credential("a secret")]);
            }
        }
    }
}

#[test]
fn formatting_within_a_line_hides_no_credential() {
    let secret = random(1, 36, LETTERS_AND_DIGITS);
    let (start, end) = secret.split_at(9);
    let next_run = r#"</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">"#;
    for text in [
        format!("\x1B[1;32mghp_{secret}\x1B[0m"),
        format!(r#"{{"text": "\u001b[32mghp_{secret}"}}"#),
        format!("<w:t>a &amp; ghp_{start}{next_run}{end}</w:t>"),
    ] {
        assert_eq!(problems(text.as_bytes()), [Problem::Credential("a GitHub token")], "{text}");
    }
    let two_paragraphs = format!("<w:t>ghp_{start}</w:t></w:p><w:p><w:t>{end}</w:t>");
    assert_eq!(problems(two_paragraphs.as_bytes()), []);
}

#[test]
fn the_compressed_text_of_a_picture_or_a_pdf_is_searched() {
    let zlib = |text: &str| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
        encoder.write_all(format!("{text}{}", " and so on".repeat(50)).as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let png = |kind: &[u8], fields: &[u8], text: &[u8]| {
        let length = u32::try_from(fields.len() + text.len()).unwrap().to_be_bytes();
        [b"\x89PNG\r\n\x1A\n", &length[..], kind, fields, text, b"\0\0\0\0"].concat()
    };
    let pdf_with = |entries: &str, stream: &[u8]| {
        let start = format!("%PDF-1.4\r1 0 obj\n<<{entries}>>stream\r\n");
        [start.as_bytes(), stream, b"\nendstream"].concat()
    };
    let pdf = |stream: &[u8]| pdf_with("/Filter/FlateDecode", stream);
    let hex =
        |text: &str| String::from_utf8(each(text.as_bytes(), |it| format!("{it:02x}"))).unwrap();
    let secret = random(1, 36, LETTERS_AND_DIGITS);
    let token = format!("ghp_{secret}");
    for file in [
        png(b"tEXt", b"Comment\0", token.as_bytes()),
        png(b"zTXt", b"Comment\0\0", &zlib(&token)),
        png(b"iTXt", b"Comment\0\x01\0en\0\0", &zlib(&token)),
        pdf(&zlib(&format!("[(Use)-333(ghp_{})-20({})] TJ", &secret[..9], &secret[9..]))),
        pdf(&zlib(&format!("[<{}> 20 <{}>] TJ", hex(&token[..9]), hex(&token[9..])))),
        pdf_with("/Title(upstream notes)/Subtype/application#2Foctet-stream", &zlib(&token)),
        pdf_with("/Filter [/ASCII85Decode /FlateDecode]", &ascii85(&zlib(&token))),
    ] {
        assert_eq!(problems(&file), [Problem::Credential("a GitHub token")]);
    }
    assert_eq!(problems(&pdf(b"in another encoding")), []);
    assert_eq!(problems(&pdf(&zlib("BT /F1 9 Tf\r(\x08 e\x0Ecient) Tj\nET\n"))), []);
}

#[test]
fn what_stays_closed_is_reported() {
    let bomb = gzip(&vec![0; 1 << 20]).repeat(17);
    assert_eq!(problems(&zip(&bomb)), [Problem::Closed(Obstacle::TooLarge(MIN_BUDGET))]);
    let nested = |layers| (0..layers).fold(b"text".to_vec(), |bytes, _| gzip(&bytes));
    assert_eq!(problems(&nested(MAX_DEPTH)), []);
    assert_eq!(problems(&nested(MAX_DEPTH + 1)), [Problem::Closed(Obstacle::TooDeep)]);
    assert_eq!(problems(b"\xFD7zXZ\0"), [Problem::Closed(Obstacle::Unsupported("xz"))]);
    let cut = &zip(b"text")[..40];
    assert!(matches!(problems(cut)[..], [Problem::Closed(Obstacle::Unreadable(_))]));
}

#[test]
fn escapes_may_name_invisible_characters_but_not_spell_with_them() {
    for (text, hits) in [
        ("a&#xE0068;&#xE0069;", 1),
        ("invoice&#8238;fdp", 1),
        ("a&zwnj;&ZeroWidthSpace;&zwnj;&zwnj;", 1),
        (r#"x = "\udb40\udc68\udb40\udc69\udb40\udc68\udb40\udc6f""#, 1),
        (r"/\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0077}\u{E006C}\u{E0073})/", 0),
        (r#"{"name": "a\u202eb"}"#, 1),
        (r"strip('[\u200b\u200c\u200d\ufeff\u202a-\u202e\U000E0000-\U000E007F]')", 0),
        (r#"{"output": "1/9\r2/9\u0008\u001b[2K\n"}"#, 0),
        ("Look for `&#x202E;`.", 0),
        (r#"{"family": "\ud83d\udc68\u200d\ud83d\udc69"}"#, 0),
    ] {
        assert_eq!(problems(text.as_bytes()).len(), hits, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_span_lies_in_the_text_and_masking_keeps_its_length(
        text in r"(\\u202e|\\|%E2|%|&#x202E;|&amp;|token=|://|eyJ|\.|字|…|\n|ghp_|[a-zA-Z0-9]{36}){0,20}"
    ) {
        for span in search(text.as_bytes()).into_iter().filter_map(|hit| hit.span) {
            prop_assert!(span.start <= span.end && span.end <= text.len());
        }
        prop_assert_eq!(crate::scan::Mask::default().apply(&text).len(), text.len());
    }
}
