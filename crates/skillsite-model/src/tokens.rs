//! An estimate of what text costs a model, without shipping a tokenizer.
//!
//! Each byte has a price, and so has the start of each word, number or run of marks, where a
//! tokenizer cuts. The prices are hundredths of a token: a least-squares fit to o200k over public
//! skills and program messages in 21 languages.

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Word,
    Number,
    Marks,
    Spaces,
    Other,
}

/// The kind of run that a byte belongs to, what starting that run costs, and what the byte costs.
const fn price(byte: u8) -> (Run, u8, u8) {
    let letter = match byte {
        // Letters that English uses less mark the languages and names that split into more pieces.
        b'j' | b'k' | b'q' | b'z' => 70,
        b'a' | b'i' | b'o' | b'u' => 25,
        _ => 5,
    };
    match byte {
        b'a'..=b'z' => (Run::Word, 39, letter),
        b'0'..=b'9' => (Run::Number, 79, 30),
        b' ' | b'\t' => (Run::Spaces, 7, 7),
        b'A'..=b'Z' => (Run::Other, 0, 26),
        b'\n' => (Run::Other, 0, 10),
        0..=0x7f => (Run::Marks, 52, 31),
        _ => (Run::Other, 0, character_price(byte)),
    }
}

/// In UTF-8 the first byte of a character tells its script, and pays for all of it.
const fn character_price(byte: u8) -> u8 {
    match byte {
        ..=0xc1 => 0,
        0xc2..=0xcd => 63, // accented Latin
        0xce..=0xdf => 33, // Greek, Cyrillic, Hebrew, Arabic
        0xe0 => 39,        // Indic, Thai
        0xe1 => 30,        // Vietnamese
        0xe2 => 47,        // dashes, arrows, boxes
        0xe3 => 68,        // kana
        0xe4..=0xe9 => 78, // Han
        0xea..=0xee => 68, // Hangul
        0xef => 150,       // full-width punctuation
        0xf0.. => 180,     // emoji
    }
}

static PRICES: [(Run, u8, u8); 256] = {
    let mut prices = [(Run::Other, 0, 0); 256];
    let mut byte = 0;
    while byte < prices.len() {
        prices[byte] = price(byte as u8);
        byte += 1;
    }
    prices
};

/// About how many o200k tokens the UTF-8 text is.
pub fn estimate(text: &[u8]) -> u64 {
    let (mut hundredths, mut current) = (0, Run::Other);
    for &byte in text {
        let (run, to_start, each) = PRICES[usize::from(byte)];
        hundredths += u64::from(each) + u64::from(to_start) * u64::from(run != current);
        current = run;
    }
    hundredths.div_ceil(100)
}
