//! `skillsite run`.

use std::{env, ffi::OsString, time::Duration};

use skillsite_model::{
    Document, RelativePath,
    text::{nearest, shell_word},
};
use skillsite_run::{
    call::Consent,
    fetch_skill,
    remembered::{Lifetime, Subject},
    sandbox::{self, Denial, Ending, Grants, Limit, Limits, Request, Streams},
};

use super::{
    consent::{self, ReachArgs},
    site::{self, Access, Operand, SkillOperand},
};
use crate::failure::{Failure, Outcome};

const MEBIBYTE: u64 = 1 << 20;
/// The exit code of a script that was stopped at a limit, as `timeout` gives it.
const STOPPED: u8 = 124;
/// A shell adds this to a signal's number to make an exit code.
const SIGNALLED: u8 = 128;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Remember what these flags allow for this version, for a time such as 30m, 8h or 7d
    #[arg(long, value_name = "TIME")]
    remember: Option<Lifetime>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    access: Access,
    /// A site's name, URL or dist folder, which may be left out; then the skill and its range
    /// [default: the locked version, or else the latest]
    #[arg(value_name = "[SITE] ID[@RANGE]", required = true, help_heading = None)]
    operands: Vec<String>,
    /// A file of the skill, and its arguments
    #[arg(value_name = "SCRIPT", last = true, required = true, help_heading = None)]
    command_line: Vec<OsString>,
}

/// What a script may reach and use.
#[derive(clap::Args)]
#[command(next_help_heading = "Sandbox")]
pub(crate) struct SandboxArgs {
    #[command(flatten)]
    reach: ReachArgs,
    /// Stop it after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::DEFAULT.time.as_secs())]
    max_time: u64,
    /// Stop it when it uses more memory
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.memory_bytes / MEBIBYTE)]
    max_memory: u64,
    /// Stop it when it has printed more
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.output_bytes / MEBIBYTE)]
    max_output: u64,
    /// Stop it when its temporary files, or one file elsewhere, take more
    #[arg(long, value_name = "MIB", default_value_t = Limits::DEFAULT.disk_bytes / MEBIBYTE)]
    max_disk: u64,
    /// Stop it when it has more processes and threads
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.processes)]
    max_processes: u64,
}

impl SandboxArgs {
    pub(crate) fn grants(&self) -> Grants {
        self.reach.grants()
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_secs(self.max_time),
            memory_bytes: self.max_memory.saturating_mul(MEBIBYTE),
            output_bytes: self.max_output.saturating_mul(MEBIBYTE),
            disk_bytes: self.max_disk.saturating_mul(MEBIBYTE),
            processes: self.max_processes,
        }
    }
}

pub(crate) fn run(args: Args) -> Outcome {
    let (operand, wanted) = site_and_skill(&args.operands)?;
    let sites = args.access.select(operand.as_ref())?.open()?;
    let (site, document) = wanted.fetch(&sites, |_| {})?;
    site::warn_if_deprecated(&document.id, &document.version, document.deprecated.as_ref());
    let script = find_script(&document, &args.command_line[0].to_string_lossy())?;

    let subject = Subject::new(site.address(), &document, Some(script));
    let given = Consent { sandbox: args.sandbox.grants().resolved()?, ..Consent::default() };
    if let Some(lifetime) = args.remember {
        consent::remember(&subject, &given, lifetime)?;
    }
    let mut allowed = consent::standing(&subject, &document)?;
    allowed.add(&given);

    let skill = fetch_skill(site, &document).map_err(site::explain)?;
    let limits = args.sandbox.limits();
    let finished = sandbox::run(&Request {
        skill: &skill,
        script,
        arguments: &args.command_line[1..],
        working_folder: Some(&env::current_dir()?),
        streams: Streams::Inherited,
        grants: &allowed.sandbox,
        limits,
        cancelled: None,
    })?;

    match (finished.ending, finished.denial) {
        (Ending::Exited(0), _) => Ok(()),
        (Ending::Exited(code), None) => Err(Failure::REPORTED.with_code(code)),
        (Ending::Exited(code), Some(denial)) => {
            Err(Failure::REPORTED.with_code(code).hint(denial_hint(&denial)))
        }
        (Ending::Signalled(signal), _) => Err(Failure::REPORTED.with_code(SIGNALLED + signal)),
        (Ending::Exceeded(limit), _) => {
            let cause =
                format!("the script was stopped at its limit of {}", limits.describe(limit));
            let hint = format!("{} raises it", limit_flag(limit));
            Err(Failure::new(cause).hint(hint).with_code(STOPPED))
        }
    }
}

/// clap can skip only the last operand but one, and here the script comes last.
fn site_and_skill(operands: &[String]) -> Outcome<(Option<Operand>, SkillOperand)> {
    let (site, skill) = match operands {
        [skill] => (None, skill),
        [site, skill] => (Some(site.parse().map_err(Failure::usage)?), skill),
        _ => return Err(Failure::usage("name one skill, and put `--` before its script")),
    };
    Ok((site, skill.parse().map_err(Failure::usage)?))
}

pub(super) fn find_script<'a>(document: &'a Document, typed: &str) -> Outcome<&'a RelativePath> {
    let typed = typed.trim_start_matches("./");
    let paths = || document.files.iter().map(|file| &file.path);
    if let Some(path) = paths().find(|path| path.as_str() == typed) {
        return Ok(path);
    }
    let in_a_folder = paths().find(|path| path.as_str().ends_with(&format!("/{typed}")));
    let meant = match in_a_folder {
        Some(path) => Some(path.as_str()),
        None => nearest(typed, paths().map(RelativePath::as_str), 1).pop(),
    };
    let hint = match meant {
        Some(path) => format!("did you mean {path}?"),
        None => {
            "name one of the skill's own files; its `#!` line or ending says what runs it".into()
        }
    };
    let Document { id, version, .. } = document;
    Err(Failure::new(format!("{id} {version} has no file {typed}")).hint(hint))
}

/// The flag that sets a limit.
pub(crate) fn limit_flag(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "--max-time",
        Limit::Memory => "--max-memory",
        Limit::Output => "--max-output",
        Limit::Disk => "--max-disk",
        Limit::Processes => "--max-processes",
    }
}

/// Names the flag that would allow what a script seems to have been refused.
pub(crate) fn denial_hint(denial: &Denial) -> String {
    let flag = match denial {
        Denial::Read(path) => format!("--allow-read {}", shell_word(&path.to_string_lossy())),
        Denial::Write(path) => format!("--allow-write {}", shell_word(&path.to_string_lossy())),
        Denial::Network => "--allow-net".to_owned(),
        Denial::Variable(name) => format!("--allow-env {name}"),
    };
    format!("the sandbox seems to have refused it something; if it should have that, pass {flag}")
}
