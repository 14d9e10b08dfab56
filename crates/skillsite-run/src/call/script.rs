//! Runs any bundled script for a caller that takes its output as a result, as an MCP host does.

use serde::Serialize;

use super::{Failure, command};
use crate::sandbox::{self, Denial, Ending};

/// A script that has ended by itself. The values of its variables are hidden.
#[derive(Debug, Serialize)]
pub struct ScriptOutput {
    /// Its exit code.
    pub exit_code: u8,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// What the sandbox seems to have refused it.
    #[serde(skip)]
    pub denial: Option<Denial>,
}

/// Runs a script whose streams are captured.
pub fn run_script(request: &sandbox::Request) -> Result<ScriptOutput, Failure> {
    let finished = sandbox::run(request).map_err(command::not_started)?;
    let exit_code = match finished.ending {
        Ending::Exited(code) => code,
        Ending::Signalled(signal) => return Err(command::signalled(signal)),
        Ending::Exceeded(limit) => return Err(command::stopped(limit, request.limits)),
    };
    let secrets = command::granted_values(&request.grants.variables);
    Ok(ScriptOutput {
        exit_code,
        stdout: secrets.hide_in_result(&String::from_utf8_lossy(&finished.stdout)),
        stderr: secrets.hide(&String::from_utf8_lossy(&finished.stderr)),
        denial: finished.denial.filter(|denial| !command::names_secret(denial, &secrets)),
    })
}
