//! The flags with which a command reaches sites, and the secrets that go with them.

use std::{env, path::PathBuf, sync::Arc, time::Duration};

use clap::{Args, FromArgMatches};
use skillsite_client::{
    Address, Credentials, Error, Options, Ranking, Scope, Secret, Site, Sites,
    named::{self, Keyring, NamedSite, NamedSites, Owner, TokenSource},
    trust::OnOutdated,
};

use super::{Operand, Selection, explain, trust, warn_of_outage};
use crate::{
    console,
    failure::{Failure, Outcome},
};

const TOKEN_VARIABLE: &str = "SKILLSITE_TOKEN";

/// An optional SITE, and how to reach it.
#[derive(Clone, clap::Args)]
pub(crate) struct SiteArgs {
    /// A site's name, the URL of a server or a static host, or a dist folder [default: all named
    /// sites]
    #[arg(help_heading = None)]
    site: Option<Operand>,
    #[command(flatten)]
    pub(crate) access: Access,
}

/// How to reach sites.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reaching the site")]
pub(crate) struct Access {
    /// Accept only what this OpenSSH public key has signed [default: the first key that is met]
    #[arg(long, value_name = "FILE.pub")]
    key: Option<PathBuf>,
    /// A file with the bearer token [default: the token in SKILLSITE_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Send the token as this user's password, by HTTP Basic
    #[arg(long, value_name = "NAME", env = "SKILLSITE_USERNAME")]
    username: Option<String>,
    /// The only origin that gets the token [default: the site on the command line]
    #[arg(long, value_name = "URL", env = "SKILLSITE_TOKEN_FOR")]
    token_for: Option<Address>,
    /// The name under which the site logs and limits these requests
    #[arg(long, value_name = "NAME", env = "SKILLSITE_AGENT_ID", value_parser = header_value)]
    agent_id: Option<String>,
    /// How long the site may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Ask the site even if the cached answer is fresh
    #[arg(long)]
    refresh: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Where answers are kept [default: skillsite in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SKILLSITE_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
    #[arg(skip)]
    on_outdated: OnOutdated,
    #[arg(skip)]
    pub(crate) ranking: Arc<Ranking>,
}

/// The site on the command line.
#[derive(Clone, Copy)]
struct Given<'a> {
    address: &'a Address,
    owner: Owner,
    /// The `user:password@` that its URL had.
    secret: Option<&'a Secret>,
}

impl SiteArgs {
    pub(crate) fn select(&self) -> Outcome<Selection> {
        self.access.select(self.site.as_ref())
    }

    pub(crate) fn open(&self) -> Outcome<Sites> {
        self.select()?.open()
    }
}

impl Access {
    /// What a command has when none of these flags is typed: the defaults and the environment.
    pub(super) fn without_flags() -> Outcome<Self> {
        let command = Self::augment_args(clap::Command::new("skillsite"));
        Ok(Self::from_arg_matches(&command.try_get_matches_from(["skillsite"])?)?)
    }

    /// Asks the site however fresh the cache is.
    pub(crate) fn refresh(&mut self) {
        self.refresh = true;
    }

    /// Asks under this name, unless the user has chosen one.
    pub(crate) fn identify_by_default_as(&mut self, agent_id: &str) {
        self.agent_id.get_or_insert_with(|| agent_id.to_owned());
    }

    /// For an answer that is meant to be what the site has now.
    pub(crate) fn fail_if_outdated(&mut self) {
        self.on_outdated = OnOutdated::Fail;
    }

    /// The cache folder, unless there is to be none.
    pub(crate) fn cache(&self) -> Option<PathBuf> {
        let cache = self.cache_dir.clone().or_else(skillsite_client::default_cache_folder);
        cache.filter(|_| !self.no_cache)
    }

    /// Opens a site and reads from it, with a warning if the cache had to answer.
    pub(crate) fn read<T>(
        &self,
        operand: &Operand,
        read: impl FnOnce(&Site) -> Result<T, Error>,
    ) -> Outcome<(Site, T)> {
        let (address, options) = self.resolve(operand)?;
        let site = Site::new(address, options);
        let value = read(&site);
        if let Some(cause) = site.outage() {
            warn_of_outage(cause);
        }
        Ok((site, value.map_err(explain)?))
    }

    /// The site that SITE means, or without one every named site, of which there may be none.
    pub(crate) fn select(&self, operand: Option<&Operand>) -> Outcome<Selection> {
        if let Some(operand) = operand {
            let (address, options) = self.resolve(operand)?;
            return Ok(Selection { members: vec![(operand.to_string(), address)], options });
        }
        let named = NamedSites::load()?;
        let members = named.in_use().into_iter();
        let members = members.map(|site| (site.name.to_string(), site.address.clone()));
        let options = self.options_with(&named, None)?;
        Ok(Selection { members: members.collect(), options })
    }

    /// The site that SITE means, and how to reach it.
    pub(crate) fn resolve(&self, operand: &Operand) -> Outcome<(Address, Options)> {
        let named = NamedSites::load()?;
        let (address, owner) = operand.resolve(&named)?;
        let given = Given { address: &address, owner, secret: operand.secret.as_ref() };
        let options = self.options_with(&named, Some(given))?;
        Ok((address, options))
    }

    /// How to reach a named site, even one that the project's site of that name hides.
    pub(super) fn options_for(&self, site: &NamedSite) -> Outcome<Options> {
        let given = Given { address: &site.address, owner: site.owner, secret: None };
        self.options_with(&NamedSites::load()?, Some(given))
    }

    fn options_with(&self, named: &NamedSites, given: Option<Given>) -> Outcome<Options> {
        let defaults = Options::default();
        let address = given.map(|site| site.address);
        Ok(Options {
            cache: self.cache(),
            max_age: if self.refresh { Duration::ZERO } else { defaults.max_age },
            timeout: Duration::from_secs(self.timeout),
            credentials: self.credentials(named, given)?,
            trust: trust::settings(self.key.as_deref(), address, named, self.on_outdated)?,
            locked_versions: skillsite_client::install::locked_versions(),
            agent_id: self.agent_id.clone(),
            ranking: Arc::clone(&self.ranking),
            ..defaults
        })
    }

    /// What was typed for this command comes first, and what is meant for many programs last.
    fn credentials(&self, named: &NamedSites, given: Option<Given>) -> Outcome<Credentials> {
        // Behind a project's name stands an address that the user did not choose.
        let chosen = given.filter(|site| site.owner == Owner::User).map(|site| site.address);
        let in_url = given.and_then(|site| site.secret.cloned());
        let mut credentials = Credentials::default();
        if let (Some(url), Some(secret)) = (chosen.and_then(Address::url), in_url) {
            credentials.add(Scope::Site(url.clone()), secret);
        }
        let keyring = Keyring::load()?;
        // A token that the environment happens to hold is not meant for a site with its own login.
        let is_meant = self.token_file.is_some()
            || self.token_for.is_some()
            || chosen.is_none_or(|site| keyring.get(site).is_none());
        if is_meant && let Some(secret) = self.secret()? {
            let origin = self.token_for.as_ref().or(chosen).and_then(Address::url);
            credentials.add(origin.cloned().map_or(Scope::Nowhere, Scope::Origin), secret);
        }
        keyring.add_to(&mut credentials);

        let own = named.all().iter().filter(|site| site.owner == Owner::User);
        let trusted = own.map(|site| &site.address).chain(chosen).chain(&self.token_for);
        let trusted: Vec<_> = trusted.filter_map(Address::url).collect();
        if let Err(error) = named::add_netrc(&mut credentials, &trusted) {
            console::warning(format!("{error}; its logins are not used"));
        }
        Ok(credentials)
    }

    fn secret(&self) -> Outcome<Option<Secret>> {
        let (source, token) = match &self.token_file {
            Some(path) => {
                let token = TokenSource::File(path.clone()).read().map_err(Failure::new)?;
                (path.display().to_string(), token)
            }
            None => match named::first_token(&env::var(TOKEN_VARIABLE).unwrap_or_default()) {
                Some(token) => (TOKEN_VARIABLE.to_owned(), token),
                None => return Ok(None),
            },
        };
        let secret = Secret { username: self.username.clone(), token };
        secret.check().map_err(|cause| Failure::new(format!("the token in {source} {cause}")))?;
        Ok(Some(secret))
    }
}

/// Hides the cache's flags of [`Access`], for a command that must see what the site has now.
pub(crate) fn hide_cache_flag(flag: clap::Arg) -> clap::Arg {
    let is_of_cache = ["refresh", "no_cache", "cache_dir"].contains(&flag.get_id().as_str());
    if is_of_cache { flag.hide(true) } else { flag }
}

pub(crate) fn header_value(text: &str) -> Result<String, &'static str> {
    let is_plain = text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    is_plain.then(|| text.to_owned()).ok_or("may hold only printable ASCII")
}
