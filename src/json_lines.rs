//! JSON Lines files, read a line at a time so that a log may be larger than memory.

use std::{
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::failure::{Failure, Outcome};

const MAX_LINE: u64 = 1 << 20;

/// Gives each line that is not blank, with its number. The path `-` is stdin.
pub(crate) fn read(path: &Path, mut visit: impl FnMut(usize, &[u8]) -> Outcome) -> Outcome {
    let bytes: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(fs_err::File::open(path)?) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let (mut text, mut line) = (BufReader::with_capacity(1 << 16, text), Vec::new());
    for number in 1.. {
        line.clear();
        match text.by_ref().take(MAX_LINE + 1).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            length if length > MAX_LINE => {
                let place = format!("{}:{number}", path.display());
                return Err(Failure::new(format!("{place}: the line is over {MAX_LINE} bytes")));
            }
            _ if line.trim_ascii().is_empty() => {}
            _ => visit(number, line.trim_ascii())?,
        }
    }
    Ok(())
}
