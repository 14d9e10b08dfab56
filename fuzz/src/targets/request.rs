//! The request-target fixer gives the same bytes however a connection is cut into reads.

use skillsite_serve::TargetFixer;

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "\x03GET /skills/a?version=>=1.0 <2 HTTP/1.1\r\nHost: a\r\n\r\nGET / HTTP/1.1\r\n\r\n",
        "\x00POST /mcp HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}GET /?q=\"a\" HTTP/1.1\r\n\r\n",
    ])
}

pub(super) fn check(input: &[u8]) {
    let Some((&cut, bytes)) = input.split_first() else { return };
    let whole = TargetFixer::default().fix(bytes);
    let mut fixer = TargetFixer::default();
    let pieces = bytes.chunks(usize::from(cut) + 1).flat_map(|piece| fixer.fix(piece).into_owned());
    assert_eq!(pieces.collect::<Vec<u8>>(), *whole);
}
