//! Percent-encodes what people leave raw in a request target, before hyper sees it.
//!
//! `curl 'HOST/api/skills/a?version=>=1'` sends its `>` as it is, and hyper answers that with an
//! empty 400. To change targets and nothing else, the fixer follows the framing of HTTP/1. At
//! anything that it does not fully understand, HTTP/2 included, it stops changing the connection.

use std::borrow::Cow;

/// Longer than any ordinary line that decides the framing.
const KEPT_OF_LINE: usize = 64;

/// Fixes the request targets in the bytes of one connection, however they are cut into reads.
#[derive(Debug, Default)]
pub struct TargetFixer {
    state: State,
    /// The state that follows the head being read.
    after_head: State,
    /// The start of a line that began in an earlier read.
    line: Vec<u8>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    RequestLine,
    Headers,
    Body(u64),
    ChunkSize,
    /// The rest of a chunk and its line end.
    Chunk(u64),
    Trailers,
    Http2,
    Opaque,
}

impl TargetFixer {
    /// The next bytes of the connection, with `"`, `<`, `>`, a backtick and all that is not ASCII
    /// percent-encoded where they stand in a request line.
    pub fn fix<'a>(&mut self, input: &'a [u8]) -> Cow<'a, [u8]> {
        let mut output = Cow::Borrowed(input);
        let mut position = 0;
        while position < input.len() {
            let in_request_line = self.state == State::RequestLine;
            let piece = &input[position..][..self.advance(&input[position..])];
            if in_request_line && needs_fixing(piece) {
                if let Cow::Borrowed(_) = output {
                    output = Cow::Owned(input[..position].to_vec());
                }
                escape_into(output.to_mut(), piece);
            } else if let Cow::Owned(output) = &mut output {
                output.extend_from_slice(piece);
            }
            position += piece.len();
        }
        output
    }

    /// Whether an HTTP/1 client has sent only a part of its request.
    pub(super) fn is_mid_request(&self) -> bool {
        match self.state {
            State::RequestLine => !self.line.is_empty(),
            State::Http2 | State::Opaque => false,
            _ => true,
        }
    }

    pub(super) fn is_http2(&self) -> bool {
        self.state == State::Http2
    }

    /// Takes the bytes that belong to the present state, and says how many those are.
    fn advance(&mut self, input: &[u8]) -> usize {
        let skip = |left: u64, unfinished: fn(u64) -> State, next: State| {
            let taken = left.min(input.len() as u64);
            (if taken < left { unfinished(left - taken) } else { next }, taken as usize)
        };
        let (state, taken) = match self.state {
            State::Http2 | State::Opaque => (self.state, input.len()),
            State::Body(left) => skip(left, State::Body, State::RequestLine),
            State::Chunk(left) => skip(left, State::Chunk, State::ChunkSize),
            _ => self.read_line(input),
        };
        self.state = state;
        taken
    }

    fn read_line(&mut self, input: &[u8]) -> (State, usize) {
        let end = memchr::memchr(b'\n', input);
        let text = &input[..end.unwrap_or(input.len())];
        let text = &text[..text.len().min(KEPT_OF_LINE - self.line.len())];
        let Some(end) = end else {
            self.line.extend_from_slice(text);
            return (self.state, input.len());
        };
        if self.line.is_empty() {
            return (self.after_line(text), end + 1);
        }
        let line = [&std::mem::take(&mut self.line), text].concat();
        (self.after_line(&line), end + 1)
    }

    fn after_line(&mut self, line: &[u8]) -> State {
        let is_whole = line.len() < KEPT_OF_LINE;
        match (self.state, line.strip_suffix(b"\r").unwrap_or(line)) {
            (State::RequestLine | State::Trailers, b"") => State::RequestLine,
            (State::RequestLine, b"PRI * HTTP/2.0") => State::Http2,
            (State::RequestLine, _) => State::Headers,
            (State::Headers, b"") => std::mem::take(&mut self.after_head),
            (State::Headers, header) => {
                if let Some(framing) = framing(header) {
                    let is_plain = is_whole && self.after_head == State::RequestLine;
                    self.after_head = if is_plain { framing } else { State::Opaque };
                }
                State::Headers
            }
            (State::ChunkSize, line) if is_whole => {
                match line.split(|&byte| byte == b';').next().and_then(|size| number(size, 16)) {
                    Some(0) => State::Trailers,
                    Some(size) => State::Chunk(size.saturating_add(2)),
                    None => State::Opaque,
                }
            }
            _ => State::Opaque,
        }
    }
}

/// How the body is framed, if this header says so.
fn framing(header: &[u8]) -> Option<State> {
    let value_of = |name: &[u8]| {
        let (start, value) = header.split_at_checked(name.len())?;
        start.eq_ignore_ascii_case(name).then(|| value.trim_ascii())
    };
    if let Some(length) = value_of(b"content-length:") {
        return Some(match number(length, 10) {
            Some(0) => State::RequestLine,
            Some(length) => State::Body(length),
            None => State::Opaque,
        });
    }
    let is_chunked = value_of(b"transfer-encoding:")?.eq_ignore_ascii_case(b"chunked");
    Some(if is_chunked { State::ChunkSize } else { State::Opaque })
}

fn number(digits: &[u8], radix: u32) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// Whether a part of a request line has anything to percent-encode.
pub(super) fn needs_fixing(part: &[u8]) -> bool {
    // Without an early exit, this test is vectorised.
    part.iter().fold(false, |any, &byte| any | is_refused(byte))
}

fn is_refused(byte: u8) -> bool {
    matches!(byte, b'"' | b'<' | b'>' | b'`' | 0x80..)
}

fn escape_into(output: &mut Vec<u8>, piece: &[u8]) {
    for &byte in piece {
        if is_refused(byte) {
            output.extend_from_slice(percent_encoding::percent_encode_byte(byte).as_bytes());
        } else {
            output.push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const DECOY: &str = "GET /?<> HTTP/1.1\r\n\r\n";

    fn fixed(input: &str, read_size: usize) -> String {
        let mut fixer = TargetFixer::default();
        let pieces = input.as_bytes().chunks(read_size).map(|piece| fixer.fix(piece).into_owned());
        String::from_utf8(pieces.flatten().collect()).unwrap()
    }

    /// All of a request that follows its first line.
    fn rest_of_request() -> impl Strategy<Value = String> {
        let body = || prop_oneof!["[<>\r\na0]{1,80}", Just(DECOY.to_owned())];
        prop_oneof![
            Just("if-none-match: \"<a>\"\r\n\r\n".to_owned()),
            Just("content-length: 0\n\n\r\n".to_owned()),
            body().prop_map(|body| format!("Content-Length:  {}\r\n\r\n{body}", body.len())),
            prop::collection::vec(body(), 0..3).prop_map(|chunks| {
                let chunks = chunks.iter().map(|it| format!("{:X};a=<\r\n{it}\r\n", it.len()));
                format!("transfer-encoding: Chunked\r\n\r\n{}0\r\n\r\n", String::from_iter(chunks))
            }),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_target_is_fixed_and_nothing_else(
            requests in prop::collection::vec(rest_of_request(), 1..5),
            read_size in 1..200_usize,
        ) {
            let stream = |target: &str| -> String {
                requests.iter().map(|rest| format!("POST {target} HTTP/1.1\r\n{rest}")).collect()
            };
            let output = fixed(&stream("/a?v=>=1+<2&q=\"é\""), read_size);
            prop_assert_eq!(output, stream("/a?v=%3E=1+%3C2&q=%22%C3%A9%22"));
        }
    }

    #[test]
    fn nothing_changes_after_framing_that_is_in_doubt() {
        let padded = format!("content-length: {}21", "0".repeat(KEPT_OF_LINE));
        for headers in [
            "content-length: 1\r\ntransfer-encoding: chunked",
            "content-length: 1, 1",
            "transfer-encoding: gzip, chunked",
            "transfer-encoding: chunked\r\n\r\n0\r\ntrailer: a",
            &padded,
        ] {
            let input = format!("POST / HTTP/1.1\r\n{headers}\r\n\r\n{DECOY}{DECOY}");
            assert_eq!(fixed(&input, 7), input);
        }
        let http2 = format!("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n{DECOY}");
        assert_eq!(fixed(&http2, 7), http2);
    }
}
