//! Any first line of a script gives a command of whole words that ends with the script, and the
//! same one after the file is saved on Windows.

use std::path::Path;

use crate::{files, sandbox};

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "#!/bin/sh\necho\n",
        "#! /usr/bin/env -S python3 -u\n",
        "\u{feff}#!/usr/bin/env node\r\n",
        "\x7fELF\x02\x01",
        "print(1)\n",
    ])
}

pub(super) fn check(input: &[u8]) {
    let folder = Path::new("skill");
    let script = folder.join("script.py");
    files::write(&script, input);
    let Some(words) = sandbox::command_line(folder, "script.py") else { return };
    assert_eq!(words.last().unwrap(), &script);
    assert!(words.iter().all(|word| !word.is_empty()));
    if input.starts_with(b"#!") {
        assert!(words.len() > 1, "the kernel would be left to read the line");
        let lines: Vec<&[u8]> = input.split(|&byte| byte == b'\n').collect();
        files::write(&script, ["\u{feff}".as_bytes(), &lines.join(&b"\r\n"[..])].concat());
        assert_eq!(sandbox::command_line(folder, "script.py"), Some(words));
    }
}
