//! Finds, reads, lints and releases agent skills.
