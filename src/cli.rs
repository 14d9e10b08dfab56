//! The command line. Each command's flags are defined beside its code, and feed the help, the
//! manual page and the completions alike.

use clap::{
    Parser, Subcommand,
    error::{ContextKind, ContextValue},
};

use crate::{commands::*, failure::Outcome};

/// Publishes agent skills like packages: checked, versioned and cheap to fetch.
#[derive(Parser)]
#[command(name = "skillsite", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 done, 1 the input or the answer has a problem, 2 wrong usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

/// Commands that other package managers have, and what does their job here.
const EQUIVALENTS: [(&str, &str); 7] = [
    ("add", "install"),
    ("login", "site add"),
    ("publish", "release"),
    ("remove", "install --remove"),
    ("uninstall", "install --remove"),
    ("update", "install --update"),
    ("upgrade", "install --update"),
];

impl Cli {
    /// Parses the arguments, or exits with the help or a usage error.
    pub(crate) fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|error| suggest_equivalent(error).exit())
    }
}

/// clap suggests by spelling, which takes `update` for `outdated`.
fn suggest_equivalent(mut error: clap::Error) -> clap::Error {
    let typed = std::env::args_os().nth(1).unwrap_or_default();
    if let Some((_, command)) = EQUIVALENTS.iter().find(|(word, _)| typed == *word) {
        error.insert(ContextKind::SuggestedSubcommand, ContextValue::String((*command).to_owned()));
    }
    error
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Start a project, or adopt the skills that are already there
    Init(init::Args),
    /// Write a starter skill
    New(new::Args),
    /// Bring skills in from elsewhere
    Import(import::Args),
    /// Lint the skills
    Check(check::Args),
    /// Serve a preview that rebuilds on every save
    Dev(dev::Args),
    /// Test that requests find the right skill
    Eval(eval::Args),
    /// Record changed skills as new versions
    Release(release::Args),
    /// Mark released versions as on their way out
    Deprecate(deprecate::Args),
    /// Stop serving released versions
    Retire(retire::Args),
    /// Make deprecated or retired versions active again
    Restore(restore::Args),
    /// Compile a folder of skills into a static site
    Build(build::Args),
    /// Have the site's signing key name its successor
    HandOver(hand_over::Args),
    /// Hash all that a site sends, and hold it to its signatures and to the ledger
    Verify(verify::Args),
    /// Serve a built site, with version ranges, search and MCP
    Serve(serve::Args),
    /// Report on access logs, call logs and audit logs
    Stats(stats::Args),
    /// Name sites, so that the commands below need no SITE
    Site(site::Args),
    /// List the skills of a site
    List(list::Args),
    /// Find the skills of a site that fit a request
    Search(search::Args),
    /// Print the document of a skill
    Get(get::Args),
    /// Install skills into a folder and lock their versions
    Install(install::Args),
    /// List the installed skills that have newer versions or are on their way out
    Outdated(outdated::Args),
    /// Show what changes between two versions of a skill
    Diff(diff::Args),
    /// Check an input and give it to a skill's endpoint or command
    Call(call::Args),
    /// Run a skill's script in a sandbox
    Run(run::Args),
    /// Remember, list and forget what skills are allowed to do
    Grants(grants::Args),
    /// Give an MCP host the skills of any site, over stdin and stdout
    Mcp(mcp::Args),
    /// Call skills for a team's agents, so that they hold no keys
    Gateway(gateway::Args),
    /// Print shell completions
    Completions(completions::Args),
    /// Print the manual page
    Man(man::Args),
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Init(args) => init::run(args),
            Self::New(args) => new::run(args),
            Self::Import(args) => import::run(args),
            Self::Check(args) => check::run(args),
            Self::Dev(args) => dev::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Release(args) => release::run(args),
            Self::Deprecate(args) => deprecate::run(args),
            Self::Retire(args) => retire::run(args),
            Self::Restore(args) => restore::run(args),
            Self::Build(args) => build::run(args),
            Self::HandOver(args) => hand_over::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Stats(args) => stats::run(args),
            Self::Site(args) => site::run(args),
            Self::List(args) => list::run(args),
            Self::Search(args) => search::run(args),
            Self::Get(args) => get::run(args),
            Self::Install(args) => install::run(args),
            Self::Outdated(args) => outdated::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Call(args) => call::run(args),
            Self::Run(args) => run::run(args),
            Self::Grants(args) => grants::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Gateway(args) => gateway::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}
