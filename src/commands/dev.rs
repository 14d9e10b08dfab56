//! `skillsite dev`.

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Outcome {
    Err(Failure::usage("`dev` is not built yet"))
}
