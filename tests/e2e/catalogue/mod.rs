//! The catalogue and `dev`.
