//! The publisher's keys: where they are read from, and what to say when they cannot be used.

use std::{
    env,
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use skillsite_client::read_text;
use skillsite_sign::{Error, Handovers, PrivateKey, PublicKey, Signer};

use crate::failure::{Failure, Outcome};

const KEY_VARIABLE: &str = "SKILLSITE_SIGNING_KEY";
/// In the source folder, so that it is committed with the ledger.
const HANDOVERS_FILE: &str = ".handovers";

/// The signer for a source folder, if a key is named or is in the environment.
pub(crate) fn signer(key_file: Option<&Path>, source: &Path) -> Outcome<Option<Signer>> {
    let Some(key) = private_key(key_file, source)? else { return Ok(None) };
    let signer = Signer::new(key, &handovers(source)?);
    signer.map(Some).map_err(|cause| unusable(handovers_path(source).display(), cause))
}

/// The key in that file, or else the one in the environment.
pub(crate) fn private_key(file: Option<&Path>, source: &Path) -> Outcome<Option<PrivateKey>> {
    let (origin, text) = match file {
        // The error for a missing file would print the key, perhaps into a public log.
        Some(file) if file.to_string_lossy().contains("PRIVATE KEY") => {
            let failure = Failure::usage("expected the name of a key file, and not the key itself");
            return Err(failure.hint(format!("{KEY_VARIABLE} may hold the key")));
        }
        Some(file) => (file.display().to_string(), read_text(file)?),
        None => {
            let text = env::var_os(KEY_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
            // CI sets the variable to nothing where there is no such secret.
            if text.is_empty() {
                return Ok(None);
            }
            (KEY_VARIABLE.to_owned(), text)
        }
    };
    let key = text.parse().map_err(|cause| unusable(&origin, cause))?;
    if let Some(file) = file
        && skillsite_source::would_commit(source, file)?
    {
        let message = format!("{origin} is a private key, and git does not ignore it");
        return Err(Failure::new(message).hint(
            "move it out of the repository; if it was ever pushed, hand the site over to a new key",
        ));
    }
    Ok(Some(key))
}

pub(crate) fn public_key(file: &Path) -> Outcome<PublicKey> {
    read_text(file)?.parse().map_err(|cause| unusable(file.display(), cause))
}

pub(crate) fn handovers_path(source: &Path) -> PathBuf {
    source.join(HANDOVERS_FILE)
}

pub(crate) fn handovers(source: &Path) -> Outcome<Handovers> {
    let path = handovers_path(source);
    match read_text(&path) {
        Ok(text) => text.parse().map_err(|cause| unusable(path.display(), cause)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Handovers::default()),
        Err(error) => Err(error.into()),
    }
}

pub(crate) fn unusable(origin: impl Display, cause: Error) -> Failure {
    let failure = Failure::new(format!("cannot use {origin}: {cause}"));
    match cause {
        Error::NotAPrivateKey | Error::NotEd25519 | Error::Encrypted => {
            failure.hint("`ssh-keygen -t ed25519 -N '' -f FILE` makes a key for a site")
        }
        Error::NotTheCurrentKey { .. } => {
            failure.hint("use the key that the site was handed over to")
        }
        _ => failure,
    }
}
