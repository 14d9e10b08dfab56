//! `skillsite site`.

use std::path::PathBuf;

use serde::Serialize;
use skillsite_client::{
    Address,
    named::{Keyring, Login, NamedSite, NamedSites, Owner, SiteName, TokenSource},
};
use skillsite_model::{layout, to_json};

use super::{
    Operand, Output, first_read, print_json,
    table::{self, optional, row},
};
use crate::{
    console,
    failure::{Failure, Outcome},
    signing,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give a site a name, in the project's skillsite.toml
    Add(Box<Add>),
    /// List the named sites
    List(Output),
    /// Forget a named site; what was installed from it stays
    Remove(Remove),
}

#[derive(clap::Args)]
struct Add {
    /// What to call it
    name: SiteName,
    /// Its URL or dist folder. A `user:password@` is kept among your own settings
    site: Operand,
    /// Accept from it only what this OpenSSH public key has signed
    #[arg(long, value_name = "FILE.pub")]
    key: Option<PathBuf>,
    /// Name it for all your projects
    #[arg(long)]
    global: bool,
    /// Send this site the token in that variable
    #[arg(long, value_name = "VARIABLE", group = "token", value_parser = variable_name)]
    token_env: Option<String>,
    /// Send this site the token in that file
    #[arg(long, value_name = "FILE", group = "token")]
    token_file: Option<PathBuf>,
    /// Send the token as this user's password, by HTTP Basic
    #[arg(long, value_name = "NAME", requires = "token")]
    username: Option<String>,
}

#[derive(clap::Args)]
struct Remove {
    /// Its name
    name: SiteName,
    /// Remove it from your own sites, and not from the project's
    #[arg(long)]
    global: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let named = NamedSites::load()?;
    match args.action {
        Action::Add(args) => add(&args, &named),
        Action::List(output) => list(&output, &named),
        Action::Remove(args) => remove(&args, &named),
    }
}

fn variable_name(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err("expected the name of a variable, such as TEAM_TOKEN, and not its value");
    }
    Ok(text.to_owned())
}

fn owner(global: bool) -> Owner {
    if global { Owner::User } else { Owner::Project }
}

fn add(args: &Add, named: &NamedSites) -> Outcome {
    let (name, address, owner) = (&args.name, &args.site.address, owner(args.global));
    if let Address::Folder(folder) = address
        && !folder.join(layout::INDEX).is_file()
    {
        return Err(super::explain(skillsite_client::Error::NoSite { site: address.to_string() }));
    }
    let earlier = named.all().iter().find(|site| site.name == *name && site.owner == owner);
    if let Some(earlier) = earlier.filter(|site| !site.address.is_same(address)) {
        let flag = if args.global { " --global" } else { "" };
        let failure = Failure::new(format!("{name} is already the name of {}", earlier.address));
        return Err(failure.hint(format!("to change that, first `site remove {name}{flag}`")));
    }
    let key = args.key.as_deref().map(signing::public_key).transpose()?;
    if let Some(login) = args.login()? {
        Keyring::store(address, &login)?;
        console::note(format!("Kept the login for {address} in {}", Keyring::file()?.display()));
    }
    let site = NamedSite { name: name.clone(), address: address.clone(), key, owner };
    named.add(&site)?;
    console::note(format!("Added the site {name} ({address}) to {}", named.file(owner)?.display()));
    first_read::warn_if_unreadable(&site);
    Ok(())
}

impl Add {
    fn login(&self) -> Outcome<Option<Login>> {
        let in_url = self.site.secret.clone();
        let source = match (&self.token_env, &self.token_file, &in_url) {
            (Some(variable), ..) => TokenSource::Variable(variable.clone()),
            (_, Some(path), _) => TokenSource::File(fs_err::canonicalize(path)?),
            (.., Some(secret)) => TokenSource::Text(secret.token.clone()),
            (None, None, None) => return Ok(None),
        };
        if self.site.address.url().is_none() {
            return Err(Failure::usage("a dist folder needs no token"));
        }
        let username = self.username.clone().or_else(|| in_url?.username);
        Ok(Some(Login { username, source }))
    }
}

fn remove(args: &Remove, named: &NamedSites) -> Outcome {
    let (name, owner) = (&args.name, owner(args.global));
    let file = named.file(owner)?;
    let Some(site) = named.all().iter().find(|site| site.name == *name && site.owner == owner)
    else {
        let hint = match named.get(name.as_str()).map(|site| site.owner) {
            Some(Owner::User) => "it is one of your own; pass --global",
            Some(Owner::Project) => "it is the project's; leave out --global",
            None => "`skillsite site list` shows the names",
        };
        return Err(Failure::new(format!("{} has no site {name}", file.display())).hint(hint));
    };
    named.remove(site)?;
    console::note(format!("Removed {name} from {}", file.display()));
    // Other projects may name the same site, and there is no telling from here.
    if Keyring::load()?.get(&site.address).is_some() {
        console::hint(format!("its login is still in {}", Keyring::file()?.display()));
    }
    Ok(())
}

/// One site, as `site list` shows it.
#[derive(Serialize)]
struct Listed {
    name: String,
    url: Address,
    scope: &'static str,
    /// The fingerprint of its key.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    /// Where its secret comes from, and never the secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    login: Option<String>,
}

fn list(output: &Output, named: &NamedSites) -> Outcome {
    let keyring = Keyring::load()?;
    let mut sites = Vec::new();
    for site in named.all() {
        let is_hidden = named.get(site.name.as_str()).is_some_and(|it| it.owner != site.owner);
        let scope = match site.owner {
            Owner::Project => "project",
            Owner::User if is_hidden => "user, hidden by the project's",
            Owner::User => "user",
        };
        let login = keyring.get(&site.address).map(describe);
        let key = site.key.map(|key| key.fingerprint().to_string());
        let (name, url) = (site.name.to_string(), site.address.clone());
        sites.push(Listed { name, url, scope, key, login });
    }
    if sites.is_empty() {
        console::hint("name a site with `skillsite site add NAME SITE`");
    }
    if !output.is_table() {
        return print_json(to_json(&serde_json::json!({ "sites": sites })));
    }
    let rows = sites
        .into_iter()
        .map(|it| row![it.name, it.url, it.scope, optional(it.key), optional(it.login)]);
    Ok(console::data(table::table(["name", "site", "scope", "key", "login"], rows))?)
}

fn describe(login: &Login) -> String {
    let kind = if login.username.is_some() { "password" } else { "token" };
    match &login.source {
        TokenSource::Text(_) => format!("kept {kind}"),
        TokenSource::Variable(name) => format!("{kind} in ${name}"),
        TokenSource::File(path) => format!("{kind} in {}", path.display()),
    }
}
