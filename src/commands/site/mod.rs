//! The `site` command, and what the commands that read a site share: flags, warnings and the
//! wording of failures.

mod access;
mod first_read;
pub(crate) mod hints;
mod manage;
mod operand;
mod selection;
mod skill_operand;
pub(crate) mod table;
mod trust;

use std::io::{self, IsTerminal};

use skillsite_client::Error;
use skillsite_model::{Deprecation, SkillId, Version, text};

use crate::{
    console,
    failure::{Failure, Outcome},
};
pub(crate) use access::{Access, SiteArgs, header_value, hide_cache_flag};
pub(crate) use manage::{Args, run};
pub(crate) use operand::Operand;
pub(crate) use selection::{Selection, read, read_owner, warn_of_left_out};
pub(crate) use skill_operand::SkillOperand;

const MAX_LISTED_VERSIONS: usize = 20;
const MAX_QUOTED: usize = 2000;

/// The choice between output for people and for programs.
#[derive(clap::Args)]
pub(crate) struct Output {
    /// How to print [default: a table on a terminal, else JSON]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "text")]
    Table,
    Json,
}

impl Output {
    pub(crate) fn is_table(&self) -> bool {
        self.format.map_or_else(|| io::stdout().is_terminal(), |format| format == Format::Table)
    }
}

/// An error with its hint, and with the versions that can be had instead.
pub(crate) fn explain(error: Error) -> Failure {
    let mut message = quoted(&error.to_string());
    if let Error::Problem(problem) = &error {
        message.extend(problem.reason.iter().map(|it| format!("\nreason: {}", quoted(it))));
        if let Some(available) = problem.available.as_ref().filter(|it| !it.is_empty()) {
            let listed: Vec<_> =
                available.iter().take(MAX_LISTED_VERSIONS).map(Version::to_string).collect();
            let more = if available.len() > listed.len() { " and older ones" } else { "" };
            message += &format!("\navailable: {}{more}", listed.join(", "));
        }
    }
    let failure = Failure::new(message);
    match hints::for_error(&error) {
        Some(hint) => failure.hint(quoted(&hint)),
        None => failure,
    }
}

/// A site's words in a message, where they cannot pass for another one or fill the screen.
pub(crate) fn quoted(words: &str) -> String {
    text::shorten(&text::one_line(words), MAX_QUOTED).into_owned()
}

/// Prints JSON that holds a site's words. Those that could steer a terminal are escaped on one.
pub(crate) fn print_json(json: impl AsRef<[u8]>) -> Outcome {
    if io::stdout().is_terminal() {
        Ok(console::data(text::inert_json(&String::from_utf8_lossy(json.as_ref())))?)
    } else {
        Ok(console::data(json)?)
    }
}

pub(crate) fn warn_of_outage(cause: &str) {
    console::warning(format!("{cause}; this answer is from the cache and may be out of date"));
}

pub(crate) fn warn_if_deprecated(id: &SkillId, version: &Version, notice: Option<&Deprecation>) {
    if let Some(notice) = notice {
        console::warning(notice.warning(id, version));
    }
}
