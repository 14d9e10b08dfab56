//! The `skillsite` command: arguments, printing and exit codes.
//!
//! The work is done by the libraries. Data goes to stdout and everything else to stderr.

mod cli;
mod commands;
mod console;
mod failure;
mod findings;
mod json_lines;
mod progress;
mod signing;

use std::process::ExitCode;

// A build makes many small allocations on every core, which the system allocator serialises.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if let Some(code) = skillsite_run::sandbox::act_as_helper() {
        return code;
    }
    match cli::Cli::from_arguments().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
