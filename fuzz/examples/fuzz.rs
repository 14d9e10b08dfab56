//! The one program that libFuzzer drives. `fuzz/run` builds it and names its target.

#![no_main]

use std::sync::LazyLock;

use skillsite_fuzz::Target;

static TARGET: LazyLock<Target> = LazyLock::new(Target::from_environment);

libfuzzer_sys::fuzz_target!(init: TARGET.write_seeds(), |input: &[u8]| (TARGET.check)(input));
