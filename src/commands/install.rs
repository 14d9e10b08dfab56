//! `skillsite install`.

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Outcome {
    Err(Failure::usage("`install` is not built yet"))
}
