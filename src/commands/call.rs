//! `skillsite call`.

use std::{
    env,
    io::{self, IsTerminal},
    path::PathBuf,
    time::Instant,
};

use serde_json::json;
use skillsite_model::{Document, to_json};
use skillsite_run::{
    call::{self, Call, Callable, Code, Consent, Log, Options, Progress},
    remembered::{Lifetime, Subject},
    sandbox,
};

use super::{
    consent::{self, CallArgs},
    run::{SandboxArgs, denial_hint, limit_flag},
    site::{self, SiteArgs, SkillOperand, hints},
};
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub(crate) struct Args {
    /// The input as JSON, @FILE to read it from a file, or - for stdin
    #[arg(long, value_name = "JSON", default_value = "{}", allow_hyphen_values = true)]
    input: String,
    /// Check the input and print the request or the command, without making the call
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    consent: CallArgs,
    /// Remember what these flags allow for this version, for a time such as 30m, 8h or 7d
    #[arg(long, value_name = "TIME", conflicts_with = "dry_run")]
    remember: Option<Lifetime>,
    /// Send this header to the endpoint, or @FILE to send each line of a file
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Append the skill, version, outcome and time to this file, for `stats`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    site: SiteArgs,
    /// The skill, and an npm range of versions [default: the locked version, or else the latest]
    #[arg(value_name = "ID[@RANGE]", help_heading = None)]
    skill: SkillOperand,
}

/// The argument itself, or the text of the file that it names as `@FILE`.
fn text_of(argument: &str) -> io::Result<String> {
    let path = argument.strip_prefix('@').or((argument == "-").then_some("-"));
    path.map_or_else(|| Ok(argument.to_owned()), |path| skillsite_client::read_text(path.as_ref()))
}

/// A header often holds a key, so no message quotes one.
fn headers(arguments: &[String]) -> Outcome<Vec<(String, String)>> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let header = |line: &str| {
        let (name, value) =
            line.split_once(':').map(|(name, value)| (name.trim(), value.trim()))?;
        let value = site::header_value(value).ok()?;
        (!name.is_empty() && name.bytes().all(is_in_name)).then(|| (name.to_owned(), value))
    };
    let texts = arguments.iter().map(|it| text_of(it)).collect::<io::Result<Vec<_>>>()?;
    let lines = texts.iter().flat_map(|text| text.split(['\r', '\n']));
    let headers = lines.filter(|line| !line.trim().is_empty()).map(header).collect::<Option<_>>();
    headers.ok_or_else(|| Failure::usage("a --header is written `Name: value`, in printable ASCII"))
}

pub(crate) fn run(args: Args) -> Outcome {
    let (input, headers) = (text_of(&args.input)?, headers(&args.header)?);
    let sites = args.site.open()?;
    let (site, document) = args.skill.fetch(&sites, print_site_error)?;
    let skill = &document;
    site::warn_if_deprecated(&skill.id, &skill.version, skill.deprecated.as_ref());
    let mut log = args.log.as_deref().filter(|_| !args.dry_run).map(Log::open).transpose()?;

    let subject = Subject::new(site.address(), skill, None);
    let grants = args.sandbox.grants().resolved().map_err(fail_to_grant)?;
    let mut given = args.consent.consent(&grants)?;
    let mut consent = consent::standing(&subject, skill)?;
    consent.add(&given);
    let options = Options {
        headers,
        limits: args.sandbox.limits(),
        working_folder: env::current_dir().ok(),
        ..Options::default()
    };
    let call = Callable::prepare(site, skill.clone()).and_then(|it| it.check(&input, options));
    if let Ok(call) = &call {
        if args.dry_run {
            return preview(call, &consent);
        }
        if ask(skill, call, &consent) {
            (given.writes, consent.writes) = (true, true);
        }
        if let Some(lifetime) = args.remember
            && call.missing(&consent).is_empty()
        {
            consent::remember(&subject, &given, lifetime)?;
        }
    }
    let started = Instant::now();
    let result = call.and_then(|call| call.send_reporting(&consent, &report));
    let recorded =
        log.as_mut().map(|log| log.record(skill, result.as_ref().err(), started.elapsed()));
    // The call has happened, so its result matters more than its record.
    if let Some(Err(error)) = recorded {
        console::warning(error);
    }
    site::print_json(result.map_err(fail)?)
}

fn preview(call: &Call, consent: &Consent) -> Outcome {
    site::print_json(to_json(&call.action()))?;
    let missing = call.missing(consent);
    let needs_confirmation = missing.writes;
    for flag in consent::flags(&Consent { writes: false, ..missing }) {
        console::hint(format!("sending it needs {flag}"));
    }
    if needs_confirmation {
        console::hint("sending it needs a confirmation, or --yes");
    }
    Ok(())
}

/// Asks the person at the terminal, if there is one and nothing else stops the call.
fn ask(skill: &Document, call: &Call, consent: &Consent) -> bool {
    let is_attended = io::stdin().is_terminal() && io::stderr().is_terminal();
    let only_confirmation = Consent { writes: true, ..Consent::default() };
    if !is_attended || call.missing(consent) != only_confirmation {
        return false;
    }
    let action = json!(call.action());
    console::note(format!("{} writes or has side effects:\n{action:#}\nSend it? [y/N]", skill.id));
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

fn print_site_error(error: &skillsite_client::Error) {
    let mut problem = error.to_problem();
    if let Some(hint) = hints::for_error(error) {
        problem.hint = hint;
    }
    print_error(&problem);
}

fn fail(mut failure: call::Failure) -> Failure {
    if let Some(hint) = hint_for(&failure) {
        failure = failure.with_hint(&hint);
    }
    print_error(&failure);
    Failure::new(site::quoted(&failure.detail)).hint(site::quoted(&failure.hint))
}

fn fail_to_grant(error: sandbox::Error) -> Failure {
    fail(call::Failure::bad_grant(&error).with_hint("Correct that --allow flag and call again."))
}

/// The hint for a failed call, where a command or a flag is the remedy.
fn hint_for(failure: &call::Failure) -> Option<String> {
    if let Some(denial) = &failure.denial {
        return Some(denial_hint(denial));
    }
    if let Some(limit) = failure.limit
        && !failure.has_advice()
    {
        return Some(format!("If the user agrees, raise the limit with {}.", limit_flag(limit)));
    }
    let hint = match failure.code {
        Code::NotCallable => "Read the skill with `get` and follow it.",
        Code::HostNotAllowed => "If the user trusts that host, pass it to --allow-host.",
        Code::KeyNotAllowed => "If the user agrees to that, pass --allow-key VARIABLE=ORIGIN.",
        Code::NotConfirmed => "Ask the user, and pass --yes if they agree.",
        _ => return None,
    };
    Some(hint.to_owned())
}

fn print_error(error: &impl serde::Serialize) {
    // The same failure goes to stderr and into the exit code, should stdout be gone.
    let _ = site::print_json(to_json(&json!({ "error": error })));
}
