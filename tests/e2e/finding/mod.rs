//! `eval` and `stats`.
