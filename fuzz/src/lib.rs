//! Properties that each parser must hold on any input. `fuzz/run` has libFuzzer look for an input
//! that breaks one.
//!
//! A target is a file in `targets/` with two functions: `seeds` gives real inputs to start from,
//! and `check` panics if its input breaks the property. It works in the current folder, which is
//! also the home folder, and never follows an address that the input names.

mod files;
mod sandbox;
mod targets;

use std::{env, fs, path::PathBuf};

/// One parser's property.
#[derive(Clone, Copy)]
pub struct Target {
    name: &'static str,
    seeds: fn() -> Vec<Vec<u8>>,
    /// Panics if the input breaks the property.
    pub check: fn(&[u8]),
}

impl Target {
    /// The target that `FUZZ_TARGET` names.
    pub fn from_environment() -> Self {
        let name = env::var("FUZZ_TARGET").expect("start this through fuzz/run");
        // Targets overwrite the user's settings, so those must be in a folder of their own.
        assert!(fs::read_dir(".").unwrap().next().is_none(), "the current folder must be empty");
        assert!(env::var_os("XDG_CONFIG_HOME").is_none());
        assert_eq!(env::home_dir().unwrap().canonicalize().ok(), env::current_dir().ok());
        *targets::ALL.iter().find(|target| target.name == name).expect("there is no such target")
    }

    /// Adds its seeds to the folder that `FUZZ_CORPUS` names.
    pub fn write_seeds(&self) {
        let corpus = PathBuf::from(env::var_os("FUZZ_CORPUS").unwrap());
        for (number, seed) in (self.seeds)().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
        }
    }
}
