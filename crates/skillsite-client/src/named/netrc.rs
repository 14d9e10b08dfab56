//! The user's `.netrc`, which curl, git and pip read too.

use std::{env, path::PathBuf};

use netrc::Netrc;
use url::Url;

use crate::{Credentials, Error, Result, Scope, Secret, read_text};

/// Adds the logins of the file that `NETRC` names, or else of `~/.netrc`.
///
/// A login names only a host, and any project can ask for that host over plain HTTP. So it goes
/// unencrypted only to the sites in `chosen`, which the user gave. The `default` login would go to
/// any host at all, and is never used.
pub fn add_netrc(credentials: &mut Credentials, chosen: &[&Url]) -> Result<()> {
    let in_home = || Some(etcetera::home_dir().ok()?.join(".netrc"));
    let path = env::var_os("NETRC").map(PathBuf::from).or_else(in_home);
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
    // To the parser only a line feed ends a comment, and only an empty line a macro.
    let text = read_text(&path)?.replace("\r\n", "\n").replace('\r', "\n");
    // Its message would quote a word of the file, which may be a password.
    let netrc: Netrc = text
        .parse()
        .map_err(|_| Error::invalid(path.display(), "it has a word that is no keyword"))?;
    for (host, login) in netrc.hosts {
        if host == "default" {
            continue;
        }
        let secret = Secret { username: Some(login.login), token: login.password };
        for &url in chosen {
            if url.host_str().is_some_and(|own| own.eq_ignore_ascii_case(&host)) {
                credentials.add(Scope::Site(url.clone()), secret.clone());
            }
        }
        credentials.add(Scope::Host(host), secret);
    }
    Ok(())
}
