//! Any bytes are scanned within the limits, a mask keeps their length, and a token after them is
//! found however the whole is packed.

use std::io::{Cursor, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use skillsite_source::{Mask, unpublishable};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::files;

type Packer = fn(&[u8]) -> Vec<u8>;

const PACKERS: [Packer; 5] = [gzip, zip, tar, base64, png];

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = files::read_all("tests/fixtures/format-2/dist", ".zip");
    seeds.extend(files::texts(&[
        r#"{"a": "\u200b\\u0041 %41%2541 &#x41;&amp;\x41"}"#,
        "password = \"correct\"\nhttps://me:word@example.com/?key=1\n\u{202e}\u{e0041}",
        "name,password\nann,\"a b\"\n\n| user | token |\n|---|---|\n| a | b |\n",
        "\u{feff}sep=;\r\nLogins;;\r\nuser;API key (prod)\r\n\"a\"\"\rb\";Zq8Lw3\r\n",
        "# Logins\nuser\tsecret\nann\tZq8Lw3\n",
        "```csv\nLogins\nkey,value\nAPI_KEY,<code>Zq8Lw3</code>\n```\n| a | Value |\n|-|-|\n| \\| token | b |\n",
        "1/9\r2/9\u{8}\u{1b}[2K\u{1b}]8;;a\u{7}\n",
        "Load 5%\rLoad 9%\n\u{1b}[38;5;1;8ma\u{1b}]8;;${url}\u{1b}\\\u{2}\u{1}\u{2}\u{1}\u{2}\u{1}\u{2}\u{1}\n",
        "[(Use)-333<746f>-20(ken)] TJ",
        "%PDF-1.4\n1 0 obj\n<</Filter[/ASCII85Decode/FlateDecode]>>stream\nGb!4g/Pahq#g!,J$=!X<~>\nendstream",
    ]));
    let text = b"A line of text that is long enough to be a string.\n";
    seeds.push(pdf(text));
    seeds.push(png_with(b"iTXt", &[b"a\0\x01\0en\0a\0", &zlib(text)[..]].concat()));
    for outer in PACKERS {
        seeds.push(outer(text));
        seeds.extend(PACKERS.map(|inner| outer(&inner(text))));
    }
    seeds
}

pub(super) fn check(input: &[u8]) {
    skillsite_source::credential_in(input);
    // A fuzzer seldom changes a compressed stream without breaking it, so the input is a page too.
    skillsite_source::credential_in(&pdf(input));
    if let Ok(text) = str::from_utf8(input) {
        let mut mask = Mask::default();
        mask.learn(text);
        assert_eq!(mask.apply(text).len(), text.len());
    }

    // In two parts, so that this file holds no token.
    let token = concat!("\n\ntoken gh", "p_Zq8Lw3Kd7Vx1Rb5Nm9Tc2Hy6Jf4Gs0PaUeXo\n");
    let text = [b"Text.\n", input, token.as_bytes()].concat();
    let packed = BASE64_STANDARD.encode(PACKERS[input.len() % PACKERS.len()](&text));
    assert!(unpublishable(&packed).is_some());
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn pdf(page: &[u8]) -> Vec<u8> {
    [b"%PDF-1.4\n1 0 obj\n<<>>stream\n", &zlib(page)[..], b"\nendstream"].concat()
}

fn png(text: &[u8]) -> Vec<u8> {
    png_with(b"zTXt", &[b"a\0\0", &zlib(text)[..]].concat())
}

/// A picture of one chunk.
fn png_with(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let length = (data.len() as u32).to_be_bytes();
    [b"\x89PNG\r\n\x1A\n", &length[..], kind, data, &[0; 4]].concat()
}

fn zip(bytes: &[u8]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("member", SimpleFileOptions::default()).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap().into_inner()
}

fn tar(bytes: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_ustar();
    header.set_size(bytes.len() as u64);
    let mut builder = tar::Builder::new(Vec::new());
    builder.append_data(&mut header, "member", bytes).unwrap();
    builder.into_inner().unwrap()
}

fn base64(bytes: &[u8]) -> Vec<u8> {
    BASE64_STANDARD.encode(bytes).into_bytes()
}
