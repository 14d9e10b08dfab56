//! From text to words, and what is known of words apart from any catalogue.

pub(crate) mod body;
pub(crate) mod language;
pub(crate) mod lexicon;
mod pieces;
pub(crate) mod spelling;
pub(crate) mod stop_words;
pub(crate) mod words;
