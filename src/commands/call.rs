//! `skillsite call`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Instant,
};

use serde_json::json;
use skillsite_client::call::{self, Call, Consent, Log, Progress};
use skillsite_model::{Document, SkillRef, to_json};

use super::site::{self, SiteArgs};
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The input as JSON, @FILE to read it from a file, or - for stdin
    #[arg(long, value_name = "JSON", default_value = "{}", allow_hyphen_values = true)]
    input: String,
    /// Check the input and print the request, without sending it
    #[arg(long)]
    dry_run: bool,
    /// Agree to a call that writes or has side effects
    #[arg(long, short)]
    yes: bool,
    /// Allow an endpoint on this host, besides the site's own origin
    #[arg(long, value_name = "HOST[:PORT]")]
    allow_host: Vec<String>,
    /// Send this header to the endpoint
    #[arg(long, value_name = "NAME: VALUE", value_parser = header)]
    header: Vec<(String, String)>,
    /// Append the skill, version, outcome and time to this file, for `stats`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    site: SiteArgs,
    /// The skill, and an npm range of versions [default: the latest]
    #[arg(value_name = "ID[@RANGE]", help_heading = None)]
    skill: SkillRef,
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once(':').ok_or("a header is written `Name: value`")?;
    Ok((site::header_value(name.trim())?, site::header_value(value.trim())?))
}

pub(crate) fn run(args: Args) -> Outcome {
    let input = match args.input.strip_prefix('@') {
        Some(path) => skillsite_client::read_text(path.as_ref())?,
        None if args.input == "-" => skillsite_client::read_text("-".as_ref())?,
        None => args.input.clone(),
    };
    let (site, skill) = args.site.read(|site| {
        site.skill(&args.skill).inspect_err(|error| print_error(&error.to_problem()))
    })?;
    let skill = &skill.document;
    site::warn_if_deprecated(&skill.id, &skill.version, skill.deprecated.as_ref());
    let mut log = args.log.as_deref().filter(|_| !args.dry_run).map(Log::open).transpose()?;

    let call = Call::prepare(&site, skill, &input);
    if let (Ok(call), true) = (&call, args.dry_run) {
        return preview(&args, call);
    }
    let confirmed = args.yes || call.as_ref().is_ok_and(|call| ask(&args, skill, call));
    let started = Instant::now();
    let result = call.and_then(|mut call| {
        args.header.iter().for_each(|(name, value)| call.set_header(name, value));
        call.send(&Consent { hosts: &args.allow_host, confirmed }, report)
    });
    let recorded =
        log.as_mut().map(|log| log.record(skill, result.as_ref().err(), started.elapsed()));
    // The call has happened, so its result matters more than its record.
    if let Some(Err(error)) = recorded {
        console::warning(error);
    }
    Ok(console::data(result.map_err(fail)?)?)
}

fn preview(args: &Args, call: &Call) -> Outcome {
    console::data(to_json(&call.request))?;
    if !call.may_reach(&args.allow_host) {
        console::hint(format!("sending it needs --allow-host {}", call.request.host()));
    }
    if call.needs_confirmation() && !args.yes {
        console::hint("sending it needs a confirmation, or --yes");
    }
    Ok(())
}

/// Asks the person at the terminal, if there is one and nothing else stops the call.
fn ask(args: &Args, skill: &Document, call: &Call) -> bool {
    let is_attended = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !(is_attended && call.needs_confirmation() && call.may_reach(&args.allow_host)) {
        return false;
    }
    let request = json!(call.request);
    console::note(format!("{} writes or has side effects:\n{request:#}\nSend it? [y/N]", skill.id));
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

fn report(progress: Progress) {
    console::warning(match progress {
        Progress::Slow(soft) => format!("no answer after {} ms; still waiting", soft.as_millis()),
        Progress::Retrying(why, pause) => {
            format!("{why} Trying again in {} ms.", pause.as_millis())
        }
    });
}

fn fail(failure: call::Failure) -> Failure {
    print_error(&failure);
    Failure::new(&failure).hint(&failure.hint)
}

fn print_error(error: &impl serde::Serialize) {
    // The same failure goes to stderr and into the exit code, should stdout be gone.
    let _ = console::data(to_json(&json!({ "error": error })));
}
