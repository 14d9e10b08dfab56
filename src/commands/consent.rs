//! The flags that give consent, and the remembered grants, for `call`, `run`, `mcp` and `grants`.

use std::path::PathBuf;

use skillsite_model::{Document, text::shell_word};
use skillsite_run::{
    call::{Consent, KeyTie},
    remembered::{Grant, GrantFile, Lifetime, Subject},
    sandbox::Grants,
};

use crate::{
    console,
    failure::{Failure, Outcome},
};

/// What a call may do.
#[derive(clap::Args)]
pub(crate) struct CallArgs {
    /// Agree to a call that writes or has side effects
    #[arg(long, short)]
    yes: bool,
    /// Allow an endpoint on this host, besides the site's own origin
    #[arg(long, value_name = "HOST[:PORT]")]
    allow_host: Vec<String>,
    /// Let this origin have the key in this environment variable, if the skill asks for it
    #[arg(long, value_name = "VARIABLE=ORIGIN")]
    allow_key: Vec<String>,
}

impl CallArgs {
    /// What these flags and those of the sandbox allow.
    pub(crate) fn consent(&self, sandbox: &Grants) -> Outcome<Consent> {
        let mut keys = Vec::new();
        // Parsed here, since clap would quote a key that was typed in place of the origin.
        for argument in &self.allow_key {
            keys.push(argument.parse().map_err(|_| {
                Failure::usage("an --allow-key is written like PETS_KEY=https://api.example.com")
            })?);
        }
        let hosts = self.allow_host.clone();
        Ok(Consent { hosts, keys, sandbox: sandbox.resolved()?, writes: self.yes })
    }
}

/// What a script or a command may reach.
#[derive(clap::Args)]
#[command(next_help_heading = "Sandbox")]
pub(crate) struct ReachArgs {
    /// Let it read this file or folder
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// Let it read and change this file or folder
    #[arg(long, value_name = "PATH")]
    allow_write: Vec<PathBuf>,
    /// Let it use the network
    #[arg(long)]
    allow_net: bool,
    /// Let it see this environment variable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow_env: Vec<String>,
}

impl ReachArgs {
    pub(crate) fn grants(&self) -> Grants {
        Grants {
            read: self.allow_read.clone(),
            write: self.allow_write.clone(),
            network: self.allow_net,
            variables: self.allow_env.clone(),
        }
    }
}

/// The flags that give this consent, quoted for a shell.
pub(crate) fn flags(consent: &Consent) -> Vec<String> {
    let Consent { hosts, keys, sandbox, writes } = consent;
    let with = |flag: &str, value: &str| format!("{flag} {}", shell_word(value));
    let mut flags = Vec::new();
    flags.extend(hosts.iter().map(|host| with("--allow-host", host)));
    flags.extend(keys.iter().map(|tie| with("--allow-key", &tie.to_string())));
    flags.extend(sandbox.read.iter().map(|path| with("--allow-read", &path.to_string_lossy())));
    flags.extend(sandbox.write.iter().map(|path| with("--allow-write", &path.to_string_lossy())));
    flags.extend(sandbox.variables.iter().map(|name| with("--allow-env", name)));
    flags.extend(sandbox.network.then(|| "--allow-net".to_owned()));
    flags.extend(writes.then(|| "--yes".to_owned()));
    flags
}

/// What the user has allowed before: their grants and, for an endpoint with a key, their ties.
pub(crate) fn standing(subject: &Subject, skill: &Document) -> Outcome<Consent> {
    let mut consent = Consent::default();
    // Without its grants a call is only asked about again, so a damaged file need not stop it.
    match GrantFile::of_user().map(|file| file.recall(subject)) {
        Some(Ok(granted)) => consent = granted,
        Some(Err(error)) => console::warning(format!("{error}; its grants are not used")),
        None => {}
    }
    let has_key = skill.definition.endpoint.as_ref().is_some_and(|it| !it.auth.is_empty());
    if has_key
        && subject.script.is_none()
        && let Some(path) = KeyTie::user_file()
    {
        consent.keys.extend(KeyTie::read_all(&path)?);
    }
    Ok(consent)
}

/// Keeps a consent for later calls, and says until when.
pub(crate) fn remember(subject: &Subject, consent: &Consent, lifetime: Lifetime) -> Outcome {
    if consent.is_empty() {
        return Err(Failure::usage("there is nothing to remember, as nothing was allowed")
            .hint("pass --yes or an --allow flag"));
    }
    let Grant { expires, .. } = grant_file()?.remember(subject, consent, lifetime)?;
    let Subject { skill, version, .. } = subject;
    console::note(format!("{skill} {version} has {} until {expires}", flags(consent).join(" ")));
    Ok(())
}

pub(crate) fn grant_file() -> Outcome<GrantFile> {
    GrantFile::of_user().ok_or_else(|| Failure::new("there is no home folder to keep grants in"))
}
