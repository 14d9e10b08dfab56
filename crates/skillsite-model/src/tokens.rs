//! An estimate of what text costs a model, without shipping a tokenizer.

/// About how many o200k tokens the text is.
pub fn estimate(text: &[u8]) -> u64 {
    text.len().div_ceil(4) as u64
}
