//! Where a PNG keeps compressed text.

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";

/// The zlib stream of each compressed text chunk.
pub(super) fn texts(png: &[u8]) -> Vec<&[u8]> {
    let mut streams = Vec::new();
    let mut rest = &png[SIGNATURE.len()..];
    // A chunk is its length, its type, its data and a checksum of four bytes.
    while let Some((length, after)) = rest.split_first_chunk()
        && let Some((kind, after)) = after.split_first_chunk()
        && let Some((data, after)) = after.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        match (kind, after_field(data)) {
            (b"zTXt", [_method, stream @ ..]) => streams.push(stream),
            // A language and a translated keyword come before the text.
            (b"iTXt", [1, _method, fields @ ..]) => streams.push(after_field(after_field(fields))),
            _ => {}
        }
        rest = after.get(4..).unwrap_or_default();
    }
    streams
}

fn after_field(data: &[u8]) -> &[u8] {
    memchr::memchr(0, data).map_or(&[], |end| &data[end + 1..])
}
