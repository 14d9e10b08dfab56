//! Which program runs a script.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader},
    path::Path,
};

use skillsite_model::RelativePath;

use super::error::Error;

const BY_EXTENSION: &[(&str, &str)] = &[
    ("bash", "bash"),
    ("cjs", "node"),
    ("js", "node"),
    ("mjs", "node"),
    ("php", "php"),
    ("pl", "perl"),
    ("py", "python3"),
    ("rb", "ruby"),
    ("sh", "bash"),
];

/// The command line that runs a file of the skill in `folder`.
///
/// The `#!` line is read here and not by the kernel, because many published scripts have no
/// executable bit, or have CRLF line ends.
pub(super) fn command_line(folder: &Path, script: &RelativePath) -> Result<Vec<OsString>, Error> {
    let path = folder.join(script);
    let mut first_line = Vec::new();
    BufReader::new(fs_err::File::open(&path)?).read_until(b'\n', &mut first_line)?;
    let first_line = String::from_utf8_lossy(&first_line);

    let Some(interpreter) = interpreter(&first_line, &path) else {
        return Err(Error::NotAScript(script.clone()));
    };
    let mut words: Vec<OsString> = interpreter.into_iter().map(OsString::from).collect();
    words.push(path.into());
    Ok(words)
}

/// The words before the file's path: none for a compiled program.
fn interpreter<'a>(first_line: &'a str, path: &Path) -> Option<Vec<&'a str>> {
    if first_line.starts_with("\x7fELF") {
        return Some(Vec::new());
    }
    if let Some(line) = first_line.trim_start_matches('\u{feff}').strip_prefix("#!") {
        // Linux would pass the rest as one argument, and so fail a line that works on macOS.
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [] => {}
            // `env` splits this itself, and knows quotes.
            [env, option, ..] if env.ends_with("/env") && option.starts_with("-S") => {
                return Some(vec![env, line.trim()[env.len()..].trim_start()]);
            }
            _ => return Some(words),
        }
    }
    let extension = path.extension()?;
    let (_, program) =
        BY_EXTENSION.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
    Some(vec!["/usr/bin/env", program])
}
