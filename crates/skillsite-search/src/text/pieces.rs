//! Cuts a long text at its spaces and ASCII punctuation, 64 bytes at a time.
//!
//! Going byte by byte mispredicts a branch at both ends of every word. Here each byte becomes a
//! bit, and the ends are where the bits change. Most pieces are then known to be one plain word,
//! and only the rest need the rules of [`super::words`].

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 64;

/// What a piece is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Piece {
    /// ASCII letters and digits, and not in camelCase.
    Plain,
    /// It may be several words, or none.
    Other,
}

/// Gives the place of each piece, in order. No word reaches over the end of a piece.
pub(super) fn split(text: &str, mut found: impl FnMut(Range<usize>, Piece)) {
    let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    // The padding ends the last piece.
    let mut last = [b' '; BLOCK];
    last[..rest.len()].copy_from_slice(rest);

    // Starts and ends, in turns.
    let mut edges = Vec::with_capacity(text.len() / 2);
    let mut special_places = Vec::new();
    let mut previous = Bits::default();
    for (number, block) in blocks.iter().chain([&last]).enumerate() {
        let bits = Bits::of(block);
        let after_piece = bits.in_piece << 1 | previous.in_piece >> (BLOCK - 1);
        let after_lower = bits.lower << 1 | previous.lower >> (BLOCK - 1);
        edges.extend(places(bits.in_piece ^ after_piece, number));
        special_places.extend(places(bits.special | (bits.upper & after_lower), number));
        previous = bits;
    }

    let mut special_places = special_places.into_iter().peekable();
    for &[start, end] in edges.as_chunks().0 {
        let mut piece = Piece::Plain;
        while special_places.next_if(|&place| place < end).is_some() {
            piece = Piece::Other;
        }
        found(start..end, piece);
    }
}

/// One bit for each byte of a block, the first byte's lowest.
#[derive(Default)]
struct Bits {
    in_piece: u64,
    lower: u64,
    upper: u64,
    /// What is not ASCII, and the signs of `C++` and `C#`.
    special: u64,
}

impl Bits {
    fn of(block: &[u8; BLOCK]) -> Self {
        let lower = bytes_between(block, b'a', b'z');
        let upper = bytes_between(block, b'A', b'Z');
        let special = bytes_between(block, 0x80, 0xFF)
            | bytes_between(block, b'+', b'+')
            | bytes_between(block, b'#', b'#');
        let in_piece = lower | upper | special | bytes_between(block, b'0', b'9');
        Self { in_piece, lower, upper, special }
    }
}

#[inline]
fn bytes_between(block: &[u8; BLOCK], first: u8, last: u8) -> u64 {
    let mut bits = 0;
    for (number, &bytes) in block.as_chunks::<16>().0.iter().enumerate() {
        // The subtraction wraps, so a byte before `first` comes out large.
        let offsets = u8x16::from(bytes) - u8x16::splat(first);
        let is_between = offsets.min(u8x16::splat(last - first)).simd_eq(offsets);
        bits |= u64::from(is_between.to_bitmask()) << (16 * number);
    }
    bits
}

/// The place in the text of each bit that is set, in the block with that number.
fn places(mut bits: u64, block_number: usize) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        block_number * BLOCK + lowest
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{super::words::split_with_parts, *};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_pieces_have_the_words_of_the_whole(text in r"([azAZ09@\[`{/:+# é字か—\n]|\+\+|word){0,150}") {
            let mut expected = Vec::new();
            split_with_parts(&text, |word| expected.push(word.text));
            let mut words = Vec::new();
            split(&text, |place, piece| match piece {
                Piece::Plain => words.push(&text[place]),
                Piece::Other => split_with_parts(&text[place], |word| words.push(word.text)),
            });
            prop_assert_eq!(words, expected);
        }
    }
}
