//! `skillsite completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{cli::Cli, console, failure::Outcome};

#[derive(clap::Args)]
#[command(after_help = "\
Save the script where your shell looks for it:
  skillsite completions bash > ~/.local/share/bash-completion/completions/skillsite
  skillsite completions zsh > \"${fpath[1]}/_skillsite\"
  skillsite completions fish > ~/.config/fish/completions/skillsite.fish")]
pub(crate) struct Args {
    /// The shell to print a script for
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "skillsite", &mut script);
    Ok(console::data(script)?)
}
