//! `skillsite eval`.

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Outcome {
    Err(Failure::usage("`eval` is not built yet"))
}
