//! Embeds the starter project that `skillsite init` writes.

fn main() {}
