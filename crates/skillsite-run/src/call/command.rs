//! Runs a declared command in the sandbox: the input goes to its stdin, and its stdout is the result.

use std::{env, ffi::OsString, time::Duration};

use serde::Serialize;
use serde_json::Value;
use skillsite_client::Site;
use skillsite_model::{Command, Document, RelativePath, to_json};

use super::{
    Code, Failure,
    context::Context,
    failure::advice,
    output::{self, Verdict},
    secrets::Secrets,
};
use crate::{
    fetch_skill,
    sandbox::{self, Ending, Finished, Limit, Limits, SkillFolder, Streams},
};

/// What a call starts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Invocation {
    /// The bundled file.
    pub script: RelativePath,
    /// The arguments that the skill fixes. No input becomes one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// What the script reads from its standard input.
    pub input: Value,
}

/// A command, with the verified files of its skill.
pub(super) struct PreparedCommand {
    command: Command,
    folder: SkillFolder,
}

impl PreparedCommand {
    pub(super) fn new(site: &Site, skill: &Document, command: &Command) -> Result<Self, Failure> {
        if !skill.files.iter().any(|file| file.path == command.script) {
            let detail = format!("The command's script, {}, is not in the skill.", command.script);
            return Err(Failure::new(Code::NotCallable, detail));
        }
        let folder = fetch_skill(site, skill).map_err(|cause| {
            Failure::new(Code::FilesUnavailable, format!("The skill's files are needed: {cause}."))
        })?;
        Ok(Self { command: command.clone(), folder })
    }

    pub(super) fn invocation(&self, input: Value) -> Invocation {
        let Command { script, arguments, .. } = self.command.clone();
        Invocation { script, arguments, input }
    }

    /// Runs it once. Unlike a request, it would only fail again in the same way.
    pub(super) fn run(
        &self,
        invocation: &Invocation,
        context: &Context,
    ) -> Result<String, Failure> {
        let allowed = context.options.limits;
        let limits = Limits {
            time: allowed.time.min(context.timeout(1)),
            output_bytes: allowed.output_bytes.min(output::MAX_BYTES),
            ..allowed
        };
        let arguments: Vec<OsString> = invocation.arguments.iter().map(OsString::from).collect();
        let mut input = to_json(&invocation.input);
        // A shell's `read` fails on a line without an end.
        input.push(b'\n');
        let request = sandbox::Request {
            skill: &self.folder,
            script: &invocation.script,
            arguments: &arguments,
            working_folder: context.options.working_folder.as_deref(),
            streams: Streams::Captured(&input),
            grants: &context.consent.sandbox,
            limits,
            cancelled: context.options.cancelled.as_deref(),
        };
        let finished = context.watch(|| sandbox::run(&request)).map_err(not_started)?;
        judge(&finished, limits, context)
            .map_err(|failure| failure.with(|it| it.attempts = Some(1)))
    }
}

pub(super) fn not_started(error: sandbox::Error) -> Failure {
    let code = match error {
        sandbox::Error::NotAScript(_) => Code::NotCallable,
        _ => Code::NoSandbox,
    };
    Failure::new(code, format!("The command was not started: {error}."))
}

/// The result as JSON text, or why there is none.
fn judge(finished: &Finished, limits: Limits, context: &Context) -> Result<String, Failure> {
    let exit_code = match finished.ending {
        Ending::Exited(code) => code,
        Ending::Signalled(signal) => return Err(signalled(signal)),
        Ending::Exceeded(Limit::Time) if limits.time == context.timeout(1) => {
            return Err(timed_out(limits.time, context));
        }
        Ending::Exceeded(limit) => {
            return Err(stopped(limit, limits).advised_by_code(&context.definition.error_codes));
        }
    };
    let secrets = granted_values(&context.consent.sandbox.variables);
    let (printed, _, is_garbled) = encoding_rs::UTF_8.decode(&finished.stdout);
    let stdout = secrets.hide_in_result(&printed);
    let json = if stdout.trim().is_empty() { "null" } else { stdout.trim() };
    let parsed = serde_json::from_str::<Value>(json);
    let with_output = |failure: Failure| {
        failure.with(|it| {
            it.exit_code = Some(exit_code);
            it.response = output::quote(&stdout, &secrets);
            it.stderr = output::quote_ends(&finished.stderr, &secrets);
        })
    };

    let known = &context.definition.error_codes;
    let verdict = if exit_code == 0 { Verdict::Succeeded } else { Verdict::Failed };
    let declared = output::declared_error(parsed.as_ref().ok(), verdict, known);
    if verdict == Verdict::Failed || declared.is_some() {
        let detail = match verdict {
            Verdict::Failed => format!("The command failed, with the exit code {exit_code}."),
            Verdict::Succeeded => "The command printed an error.".to_owned(),
        };
        let for_exit_code = advice(known, &[exit_code.to_string(), format!("exit {exit_code}")]);
        let failure = Failure::new(Code::CommandError, detail).advised(declared.or(for_exit_code));
        // A denial quotes the script's own words.
        let denial = finished.denial.clone().filter(|denial| !names_secret(denial, &secrets));
        return Err(with_output(failure).with(|it| {
            it.denial = denial;
            it.is_declared = declared.is_some();
        }));
    }
    let invalid = |detail: String| with_output(Failure::new(Code::InvalidOutput, detail));
    if is_garbled {
        return Err(invalid("The command's output is not UTF-8.".to_owned()));
    }
    let result =
        parsed.map_err(|cause| invalid(format!("The command's output is not JSON: {cause}.")))?;
    output::check(&result, &printed, context.outputs, &secrets).map_err(with_output)?;
    Ok(json.to_owned())
}

fn timed_out(limit: Duration, context: &Context) -> Failure {
    let writes = context.definition.writes();
    let doubt = if writes { " It may have taken effect." } else { "" };
    let detail = format!("The command gave no result in {} ms.{doubt}", limit.as_millis());
    let failure = Failure::new(Code::Timeout, detail).with(|it| it.retryable = !writes);
    failure.advised_by_code(&context.definition.error_codes)
}

pub(super) fn signalled(signal: u8) -> Failure {
    Failure::new(Code::CommandError, format!("The command was ended by signal {signal}."))
}

pub(super) fn stopped(limit: Limit, limits: Limits) -> Failure {
    let detail = format!("The command was stopped at its limit of {}.", limits.describe(limit));
    // No caller can raise the limit on a result.
    let is_fixed = limit == Limit::Output && limits.output_bytes == output::MAX_BYTES;
    Failure::new(Code::LimitExceeded, detail).with(|it| it.limit = (!is_fixed).then_some(limit))
}

/// Any variable that a command is given may hold a key.
pub(super) fn granted_values(variables: &[String]) -> Secrets {
    let mut secrets = Secrets::default();
    for name in variables {
        let value = env::var_os(name).unwrap_or_default();
        secrets.add_named(name, value.to_string_lossy().trim());
    }
    secrets
}

pub(super) fn names_secret(denial: &sandbox::Denial, secrets: &Secrets) -> bool {
    let (sandbox::Denial::Read(path) | sandbox::Denial::Write(path)) = denial else {
        return false;
    };
    let path = path.to_string_lossy();
    secrets.hide_in_result(&path) != path
}
