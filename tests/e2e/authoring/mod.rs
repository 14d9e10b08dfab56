//! `check`, `init` and `new`.
